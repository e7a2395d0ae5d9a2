"""Fills in what a kind says about its entries: their names, captions, tags and rules."""

from __future__ import annotations

import re
from typing import Any

from tablekeep_rules.dice.formula import Formula, formula
from tablekeep_rules.packs.base import Content
from tablekeep_rules.packs.entries import BaseEntry, id_of, spoken
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.kinds import GENERAL_KINDS, FieldSpec, FieldValue, Kind
from tablekeep_rules.packs.steps import Apply
from tablekeep_rules.patterns import pattern

_OWN = pattern(r"\{own\.([\w-]+)\}")
# The fields of a rule that hold ids, and not words for people to read.
_IDS = ("id", "tag", "tags", "beside", "entry", "effect")
# A formula's length is limited, and a player's name for something is not.
_LONGEST_WORD = 200
_UNDECLARED = Kind.model_construct(listed="no")


def kind_names(*games: Game) -> dict[str, str]:
    """Returns the name of each kind of entry in the games, in the order of listing."""
    declared = {key: kind.name or spoken(key) for g in games for key, kind in g.kinds.items()}
    own = {key: name for key, name in declared.items() if key not in GENERAL_KINDS}
    return {"ability": "", "class": ""} | own | GENERAL_KINDS


def plural_of_kind(kind_id: str, game: Game) -> str:
    """Returns what several entries of a kind are called."""
    kind = game.kinds.get(kind_id, _UNDECLARED)
    return kind.plural or f"{kind.name or spoken(kind_id)}s"


def kind_of(entry: BaseEntry, game: Game) -> Kind:
    """Returns what the game declares about the entry's kind. A general kind is never `listed`."""
    return game.kinds.get(entry.kind, _UNDECLARED)


def shown(value: FieldValue, spec: FieldSpec, game: Game) -> str:
    """Returns a field's value as people read it."""
    if isinstance(value, str):
        is_stat = spec.type == "stat" and value in game.stats
        return game.name_of(value) if is_stat else spec.options.get(value, value)
    if isinstance(value, bool):
        return "Yes" if value else ""
    return ", ".join(value) if isinstance(value, tuple) else f"{value:g}"


def filled_text(text: str, entry: BaseEntry, game: Game) -> str:
    """Returns the text with {own.name} and each {own.field} replaced by the entry's own."""
    fields = kind_of(entry, game).fields

    def word(found: re.Match[str]) -> str:
        if spec := fields.get(found[1]):
            return shown(entry.own.get(found[1], spec.blank), spec, game)
        return {"name": entry.name, "id": entry.id}.get(found[1], found[0])

    return _OWN.sub(word, text)


def caption_of(entry: BaseEntry, game: Game) -> str:
    """Returns the few words that go with the entry's name, such as "Level 2"."""
    return filled_text(kind_of(entry, game).caption, entry, game)


def details_of(entry: BaseEntry, game: Game) -> list[tuple[str, str]]:
    """Returns the name and value of each filled-in field that the kind has sheets show."""
    return [
        (spec.name or spoken(key), text)
        for key, spec in kind_of(entry, game).fields.items()
        if spec.shown and (text := shown(entry.own.get(key, spec.blank), spec, game))
    ]


def lines_of(entry: BaseEntry) -> tuple[str, ...]:
    """Returns the entry's first list field, which sheets show as numbered lines."""
    return next((each for each in entry.own.values() if isinstance(each, tuple)), ())


def from_kind(entry: BaseEntry, game: Game) -> tuple[tuple[str, ...], tuple[Any, ...]]:
    """Returns the tags and rules of the entry's kind, with the entry's fields filled in."""
    kind, values = kind_of(entry, game), {"name": entry.name, "id": entry.id, **entry.own}

    def in_ids(text: str) -> str:
        return _OWN.sub(lambda found: id_of(str(values.get(found[1], "")))[:_LONGEST_WORD], text)

    def filled(part: Any, field: str = "", holder: object = None) -> Any:
        match part:
            case Content():
                return part.model_copy(update={key: filled(each, key, part) for key, each in part})
            case Formula():
                return formula(in_ids(part.text))
            case tuple():
                return tuple(made for each in part if (made := filled(each, field)))
            case str() if field in _IDS:
                # An id that names an empty field is left out.
                named = (id_of(str(values.get(each) or "")) for each in _OWN.findall(part))
                return in_ids(part) if all(named) else ""
            # Scope fills in the rest when it is shown, so a player's braces are never a formula.
            case str() if field == "label" and not isinstance(holder, Apply):
                return filled_text(part, entry, game)
        return part

    variant = kind.variants.get(kind.variant_of(entry.own))
    return filled(kind.tags, "tags"), filled((variant or kind).rules)
