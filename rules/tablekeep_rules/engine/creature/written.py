"""Reads and edits the entries that a player writes into a template."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from tablekeep_rules.documents.character import Character
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.entries import AUTOMATED, Entry, Plain, id_of, spoken
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.kinds import Kind
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.templates import filled_text, kind_names, lines_of
from tablekeep_rules.patterns import pattern

# One written entry as the character file holds it: its name, and the fields that were filled in.
Written = dict[str, Any]

_SIGNED = r"\(?([-+−] ?\d{1,3})\)?"
_NUMBER_IN_A_NAME = pattern(rf"^{_SIGNED} +|(?:[ ,:]+|(?=[+(])){_SIGNED}$")


def write_steps(game: Game) -> dict[str, str]:
    """Returns the kind of entry that each of the game's write steps asks for, by the step's id."""
    return {step.id: step.template for step in game.build if step.kind == "write"}


def _kind(kind_id: str, rulebook: Rulebook) -> Kind:
    return rulebook.game.kinds.get(kind_id) or Kind()


def _name(answer: Written) -> str:
    return str(answer.get("name", ""))


@lru_cache(maxsize=8)
def suggestions(kind_id: str, rulebook: Rulebook) -> list[Entry]:
    """Returns the stock entries of a kind."""
    return [each for each in rulebook.among(kind_id) if each.kind == kind_id]


@lru_cache(maxsize=8)
def _by_name(kind_id: str, rulebook: Rulebook) -> dict[str, Entry]:
    """Returns the stock entries by name. A renamed one also answers to its id."""
    stock = suggestions(kind_id, rulebook)
    return {each.id: each for each in stock} | {id_of(each.name): each for each in stock}


@lru_cache(maxsize=8)
def _installed_ids(kind_id: str, rulebook: Rulebook) -> dict[str, str]:
    """Returns by name the ids of every pack's entries of a kind, whether in play or not."""
    every = (each for pack in rulebook.installed for each in pack.entry_sources)
    own = [each for each in every if each.kind == kind_id]
    return {each.id: each.id for each in own} | {id_of(each.name): each.id for each in own}


def lost_stock(answer: Written, kind_id: str, rulebook: Rulebook) -> str:
    """Returns the id of the entry that a written one follows, if that is now out of play."""
    key = str(answer.get("id", ""))
    has_own_words = answer.get("text") or any(isinstance(each, list) for each in answer.values())
    if rulebook.installed and not (key or has_own_words):
        key = _installed_ids(kind_id, rulebook).get(id_of(_name(answer)), "")
    return key if key and not stock_for(answer, kind_id, rulebook) else ""


def stock_for(answer: Written, kind_id: str, rulebook: Rulebook) -> Entry | None:
    """Returns the stock entry that a written one follows, if its id or name points to one."""
    kind, name = _kind(kind_id, rulebook), id_of(_name(answer))
    held = rulebook.entries.get(str(answer["id"])) if "id" in answer else None
    if held and held.kind == kind_id:
        return held
    if kind.matching == "name":
        return _by_name(kind_id, rulebook).get(name)
    needed = {key: answer.get(key) for key, spec in kind.fields.items() if spec.needed}
    words = f"{name}-"
    # The name may begin with where it is filed, as in "Skill (Dodge)".
    for value in needed.values():
        words = words.removeprefix(f"{value}-")
    for entry in suggestions(kind_id, rulebook):
        if all(entry.own[key] == value for key, value in needed.items()) and (
            words.startswith(f"{id_of(entry.name)}-")
            or any(f"-{tag}-" in f"-{words}" for tag in entry.tags)
        ):
            return entry
    return None


def filled_in(answer: Written, kind_id: str, rulebook: Rulebook) -> Written:
    """Returns the name and every field: the player's own, or else the stock entry's."""
    kind, stock = _kind(kind_id, rulebook), stock_for(answer, kind_id, rulebook)
    given, _ = kind.read_leniently(answer)
    own = kind.blanks | given
    for key, value in stock.own.items() if stock else ():
        spec, written = kind.fields[key], own[key]
        if spec.copied or spec.unless in given:
            continue
        if isinstance(value, tuple) and isinstance(written, tuple):
            own[key] = tuple(a or b for a, b in zip_longest(written, value, fillvalue=""))
        elif key not in given:
            own[key] = value
    return {"name": _name(answer)} | own


def written_entry(answer: Written, kind_id: str, rulebook: Rulebook) -> Entry:
    """Returns a written entry, with the text and rules of the stock one that it follows.

    It is tagged with its kind or variant, and "stock-<field>" for each list that the pack gives.
    """
    kind, stock = _kind(kind_id, rulebook), stock_for(answer, kind_id, rulebook)
    own = filled_in(answer, kind_id, rulebook)
    name, form = own.pop("name"), kind.variant_of(own) or kind_id
    needed = [str(own[key]) for key, spec in kind.fields.items() if spec.needed]
    key = id_of(" ".join((form, *needed, name)))
    fields = {"kind": kind_id, "id": key, "name": name, "own": own, "tags": (form,)}
    entry = Plain.model_construct(**fields, repeats=kind.repeats)
    changes: dict[str, Any] = {}
    if variant := kind.variants.get(form):
        title = filled_text(variant.title, entry, rulebook.game)
        changes |= {"name": title, "repeats": variant.repeats}
    if stock:
        lists = [f"stock-{k}" for k, each in stock.own.items() if each and isinstance(each, tuple)]
        # The stock rules do not do what a player's own lines say.
        if AUTOMATED in stock.tags and lines_of(entry) == lines_of(stock):
            lists.append(AUTOMATED)
        changes |= {"text": stock.text, "pack": stock.pack, "rules": stock.rules}
        # An effect is found again by its entry's id.
        changes |= {"tags": (form, *lists), "id": stock.id if stock.effect else key}
    if text := answer.get("text"):
        changes["text"] = str(text)
    return entry.model_copy(update=changes)


def written_entries(
    character: Character, step_id: str, kind_id: str, rulebook: Rulebook
) -> list[Entry]:
    """Returns the entries that the character has written under one step."""
    return [_entry_from(json.dumps(each), kind_id, rulebook) for each in character.written(step_id)]


@lru_cache(maxsize=256)
def _entry_from(answer: str, kind_id: str, rulebook: Rulebook) -> Entry:
    """Returns a written entry, kept because the builder reads it again for each card."""
    return written_entry(json.loads(answer), kind_id, rulebook)


def misfilled(character: Character, rulebook: Rulebook) -> Iterator[tuple[str, str]]:
    """Yields the step and a sentence for each written field that cannot be used."""
    for step_id, kind_id in write_steps(rulebook.game).items():
        kind = _kind(kind_id, rulebook)
        for answer in character.written(step_id):
            lacking = [
                key for key, spec in kind.fields.items() if spec.needed and key not in answer
            ]
            for key in (*kind.read_leniently(answer)[1], *lacking):
                field = (kind.fields[key].name or spoken(key)).lower()
                yield step_id, f"“{_name(answer):.60}” has no usable {field}."


def _typed(name: str, kind: Kind) -> tuple[str, Written]:
    """Splits a typed name such as "Climbing +1" into the name and the fields that it fills."""
    words = f"-{id_of(name)}-"
    filled: Written = {}
    for key, spec in kind.fields.items():
        meant = [
            v for v, own in spec.named_by.items() if any(f"-{id_of(w)}-" in words for w in own)
        ]
        if len(meant) == 1:
            filled[key] = meant[0]
    field = next((key for key, spec in kind.fields.items() if spec.in_name), "")
    if not (field and (found := _NUMBER_IN_A_NAME.search(name.strip()))):
        return name, filled
    number = int((found[1] or found[2]).replace("−", "-").replace(" ", ""))
    return name.replace(found[0], "").strip(), filled | {field: number}


def _is_followed_by_id(stock: Entry, rulebook: Rulebook) -> bool:
    """Says whether it has rules that a name alone would lose, were it renamed or deleted."""
    return bool(stock.rules and (stock.pack or rulebook.game_pack.file))


def with_written(
    character: Character, step_id: str, name: str, rulebook: Rulebook, given: Written | None = None
) -> Character:
    """Returns the character with one more written entry.

    One of that name that it has already lends its fields, or else a stock one does.
    """
    kind_id, held = write_steps(rulebook.game)[step_id], character.written(step_id)
    kind = _kind(kind_id, rulebook)
    name, typed = _typed(name, kind)
    if not id_of(name):
        raise TablekeepError(f"Give the {kind_names(rulebook.game)[kind_id].lower()} a name.")
    new: Written = {"name": name.strip()}
    if like := next((each for each in held if id_of(_name(each)) == id_of(name)), None):
        new = {key: value for key, value in like.items() if key not in kind.variants}
    elif stock := _by_name(kind_id, rulebook).get(id_of(name)):
        copied = [key for key, spec in kind.fields.items() if spec.copied or spec.needed]
        new = {"name": stock.name}
        if _is_followed_by_id(stock, rulebook):
            new["id"] = stock.id
        new |= {key: stock.own[key] for key in copied if stock.own[key] != kind.blanks[key]}
    for key, spec in kind.fields.items():
        if spec.needed:
            stats = rulebook.game.stats if spec.type == "stat" else ()
            new.setdefault(key, next(iter(stats), spec.blank))
    new |= typed | (given or {})
    if new in held and not written_entry(new, kind_id, rulebook).repeats:
        raise TablekeepError(f"{character.shown_name} has {new['name']} already.")
    return character.with_answer(step_id, [*held, new])


def with_written_changed(
    character: Character, step_id: str, index: int, changes: Written
) -> Character:
    """Returns the character with some fields of one written entry changed. None leaves one open."""
    held = character.written(step_id)
    changed = held[index] | changes
    held[index] = {key: value for key, value in changed.items() if value not in (None, [], ())}
    return character.with_answer(step_id, held)


def with_pasted(
    character: Character, step_id: str, pasted: Written, usual: int, rulebook: Rulebook
) -> tuple[Character, int]:
    """Fills in the entry of that name, added if need be, or with no name the one at `usual`.

    The entry's place is returned too.
    """
    fields, held = dict(pasted), character.written(step_id)
    name = fields.pop("name", "")
    names = [id_of(_name(each)) for each in held] + [id_of(name)]
    if (index := names.index(id_of(name)) if name else usual) == len(held):
        character = with_written(character, step_id, name, rulebook)
    return with_written_changed(character, step_id, index, fields), index


def with_written_line(
    character: Character, step_id: str, index: int, field: str, nth: int, text: str
) -> Character:
    """Returns the character with one line of a list field changed, counting from 0."""
    before = character.written(step_id)[index].get(field)
    lines = [*(before if isinstance(before, list) else ()), *[""] * (nth + 1)]
    lines[nth] = text
    while lines and not lines[-1]:
        lines.pop()
    return with_written_changed(character, step_id, index, {field: lines})


def with_written_renamed(
    character: Character, step_id: str, index: int, name: str, rulebook: Rulebook
) -> Character:
    """Returns the character with one renamed. It keeps what a stock entry had lent to it."""
    kind_id, answer = write_steps(rulebook.game)[step_id], character.written(step_id)[index]
    kind, filled = _kind(kind_id, rulebook), filled_in(answer, kind_id, rulebook)
    kept = {key: filled[key] for key, blank in kind.blanks.items() if filled[key] != blank}
    name, typed = _typed(name, kind)
    stock = _by_name(kind_id, rulebook).get(id_of(name)) or stock_for(answer, kind_id, rulebook)
    if stock:
        is_lost_by_name = kind.matching == "name" and id_of(name) != id_of(stock.name)
        needs_id = _is_followed_by_id(stock, rulebook) or (stock.rules and is_lost_by_name)
        kept["id"] = stock.id if needs_id else None
    return with_written_changed(character, step_id, index, kept | typed | {"name": name})


def without_written(
    character: Character, step_id: str, index: int, rulebook: Rulebook
) -> Character:
    """Returns the character without one. Of several alike, one that is used up goes first."""
    held, state = character.written(step_id), character.state
    gone = written_entry(held.pop(index), write_steps(rulebook.game)[step_id], rulebook)
    if (key := supply_key(gone.id)) in state.uses:
        uses = state.uses | {key: state.uses[key] - 1}
        state = replace(state, uses={each: n for each, n in uses.items() if n})
    return character.with_answer(step_id, held).changed(state=state)


def supply_key(entry_id: str) -> str:
    """Returns the key under which the state of play counts how many of an entry are used up."""
    return f"supply:{entry_id}"
