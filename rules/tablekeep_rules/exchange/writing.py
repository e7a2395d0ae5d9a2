"""Writes documents as JSON, and foes as CSV, to hand to someone else."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence

from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.foe import Foe, FoeAttack
from tablekeep_rules.exchange.foe_labels import ATTACK_FIELDS
from tablekeep_rules.exchange.spreadsheet import FORMULA
from tablekeep_rules.exchange.text import DICE
from tablekeep_rules.packs.game import ValueSpec
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.packs.registry import Games

Cell = str | int
_FIRST = ("Name", "Game", "Count", "Level", "HP")
_ATTACK = ("Attack", "Damage", "To hit")
# All that has no column goes in the last one, so that a new field cannot be lost.
_ATTACK_COLUMNS = {"name", "damage", "to_hit", "tags", "note"}
_COLUMNS = {
    *Document.model_fields,
    *("count", "level", "values", "attacks", "rank", "tags", "immunities", "abilities"),
    *("details", "choices", "notes", "treasure"),
}
_LAST = ("Notes", "Tablekeep id", "Tablekeep data")


def as_json(documents: Sequence[Document]) -> bytes:
    """Writes one document as it is saved, or several as a list."""
    if len(documents) == 1:
        return documents[0].to_json()
    return b"[\n" + b",\n".join(each.to_json().rstrip() for each in documents) + b"\n]\n"


def as_csv(foes: Sequence[Foe], games: Games) -> bytes:
    """Writes a row for each foe, with only the columns that some foe fills."""
    rows = [
        {label: _guarded(cell) for label, cell in _cells(foe, games[foe.system]) if cell != ""}
        for foe in foes
    ]
    used = dict.fromkeys(label for row in rows for label in row)
    played = [games[system].game for system in dict.fromkeys(foe.system for foe in foes)]
    first = (*_FIRST, *(game.values[game.armor].brief for game in played if game.armor), *_ATTACK)
    middle = [label for label in used if label not in first + _LAST]
    labels = [label for label in dict.fromkeys((*first, *middle, *_LAST)) if label in used]
    out = io.StringIO()
    # Quotes keep a cell whole where a spreadsheet splits at semicolons too.
    writer = csv.DictWriter(out, labels, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    writer.writerows(rows)
    # Excel takes a file for UTF-8 only if it has the byte order mark.
    return out.getvalue().encode("utf-8-sig")


def _guarded(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _cells(foe: Foe, pack: GamePack) -> Iterator[tuple[str, Cell]]:
    # Two of the user's games may share a name, so those go by their ids.
    game, game_name = pack.game, pack.short if pack.is_built_in else pack.id
    yield from zip(_FIRST, (foe.shown_name, game_name, foe.count, foe.level), strict=False)
    others = {}
    for value, amount in ({"max_hp": 1} | foe.values).items():
        spec = game.values.get(value)
        if spec and spec.foe is not None and _reads_back(amount, spec):
            named = isinstance(amount, int) and 0 <= amount < len(spec.names)
            label = spec.brief if value in ("max_hp", game.armor) else spec.name
            yield label, spec.names[int(amount)] if named and amount else amount
        else:
            others[value] = amount
    for number, attack in enumerate(foe.attacks, 1):
        yield from _attack_cells(attack, f" {number}" if number > 1 else "")
    yield "Rank", "" if foe.rank == "normal" else foe.rank
    yield "Treasure", foe.treasure
    yield "Tags", ", ".join(foe.tags)
    yield "Immunities", ", ".join(foe.immunities)
    yield "Abilities", ", ".join(foe.abilities)
    yield from ((f"Detail: {name}", text) for name, text in foe.details.items())
    yield from ((f"Choice: {key}", answer) for key, answer in foe.choices.items())
    rules = [a.model_dump(exclude=_ATTACK_COLUMNS, exclude_defaults=True) for a in foe.attacks]
    more = {"values": others, "attacks": rules if any(rules) else []}
    more = {key: each for key, each in more.items() if each}
    more |= foe.model_dump(mode="json", exclude=_COLUMNS, exclude_defaults=True)
    # The mark stops a spreadsheet from taking an id for a number.
    yield from zip(_LAST, (foe.notes, f"#{foe.id}", json.dumps(more) if more else ""), strict=True)


def _reads_back(amount: Cell, spec: ValueSpec) -> bool:
    if isinstance(amount, str):
        return spec.dice and bool(re.fullmatch(DICE, amount)) and " " not in amount
    return spec.minimum is None or amount >= spec.minimum


def _attack_cells(attack: FoeAttack, suffix: str) -> Iterator[tuple[str, Cell]]:
    labels = (spellings.partition(",")[0] + suffix for spellings in ATTACK_FIELDS.values())
    cells = (attack.name, attack.damage, attack.to_hit or "", ", ".join(attack.tags), attack.note)
    return zip(labels, cells, strict=True)
