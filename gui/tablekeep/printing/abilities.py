"""Draws abilities in full, with pips for their uses."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from PySide6.QtCore import QRectF

from tablekeep.printing.drawing import Drawing, Piece, side_by_side, together
from tablekeep.printing.pen import PIP, Pen
from tablekeep.printing.text_layout import Run, set_lines, set_text, width_of
from tablekeep_rules.packs.templates import details_of, lines_of
from tablekeep_rules.views.sheet import Ability, Uses
from tablekeep_rules.wording import ordinal

_PERIODS = {"combat": "per fight", "day": "per day"}
_MOST_PIPS = 10


class UsesRow(NamedTuple):
    """The drawing of an ability's uses, with the width that it takes."""

    drawing: Drawing
    width: float


class Tick(NamedTuple):
    """A pip beside an entry: its word, such as "lost", its field's key, and whether it is so."""

    word: str
    key: str
    is_set: bool


def cost_label(ability: Ability) -> str:
    return ability.caption or ability.cost


def use_label(ability: Ability) -> str:
    return "" if ability.caption or ability.is_mode else ability.use


def wording(pen: Pen, ability: Ability, *, brief: bool = False) -> list[Run]:
    entry = ability.entry
    runs = [(entry.text, pen.body), (f" {ability.worked}" if ability.worked else "", pen.worked)]
    for name, text in details_of(entry, pen.game):
        start = "  " * any(words for words, _ in runs)
        runs += [(f"{start}{name}:\N{NO-BREAK SPACE}", pen.aside), (text, pen.body)]
    results = lines_of(entry)
    if brief and (parts := _as_one_sentence(results)):
        before, each, after = parts
        runs.append((" By result: ", pen.aside))
        return [*runs, (f"{before} ".lstrip(), pen.body), (each, pen.worked), (after, pen.body)]
    for nth, result in enumerate(results, 1):
        if result:
            start = ("  " if pen.snug else "\n") * any(text for text, _ in runs)
            runs += [(f"{start}{ordinal(nth)}:\N{NO-BREAK SPACE}", pen.worked), (result, pen.body)]
    return runs


def _as_one_sentence(results: Sequence[str]) -> tuple[str, str, str] | None:
    """Joins results that differ in few words, as "It lasts", "2 / 4 / 6" and " rounds."."""
    words = [result.split() for result in results]
    if len(words) < 2 or not all(words):
        return None
    start = _shared(words)
    end = _shared([each[start:][::-1] for each in words])
    middles = [" ".join(each[start : len(each) - end]) for each in words]
    if start + end < 3 or not all(middles) or any("/" in each for each in middles):
        return None
    after = "".join(f" {word}" for word in words[0][len(words[0]) - end :])
    middles[:-1] = [each.rstrip(".") for each in middles[:-1]]
    return " ".join(words[0][:start]), " / ".join(middles), after


def _shared(sentences: list[list[str]]) -> int:
    """Counts the words that all the sentences begin with."""
    return len(list(takewhile(lambda same: len(set(same)) == 1, zip(*sentences, strict=False))))


def uses_row(pen: Pen, uses: Uses, name: str) -> UsesRow:
    """Draws a pip for each use, or a box to write in where there would be too many."""
    words = _PERIODS.get(uses.per, "")
    if uses.per == "supply":
        # What has been used up never comes back.
        uses = uses._replace(allowed=uses.left)
    if uses.allowed > _MOST_PIPS:
        words, room = f"of {uses.allowed} {words}".strip(), 26.0
        row = pen.pencil_box(
            QRectF(0, 0, room - 3, 10), f"left:{uses.key}", f"{name} left", str(uses.left)
        )
    else:
        room = pen.pips_width(max(uses.allowed, 1)) + 1
        row, spent = Drawing(), uses.allowed - uses.left
        for pips in pen.pips(uses.allowed, 999, f"used:{uses.key}", f"{name} used", spent):
            row.put(pips)
    if uses.left != uses.allowed or not words:
        words = ", ".join(filter(None, (words, f"{uses.left} left")))
    needed = width_of(words, pen.quiet)
    return UsesRow(row.put(set_text(words, pen.quiet, needed), room), room + needed)


def ability_pieces(
    pen: Pen, ability: Ability, width: float, tick: Tick | None, *, brief: bool = True
) -> list[Piece]:
    """Draws an ability, with its uses or else with any pip to tick."""
    text, name = wording(pen, ability, brief=brief), ability.entry.name
    tally = uses_row(pen, ability.uses, name) if ability.uses else None
    if not tally and tick:
        pip = pen.pips(1, width, tick.key, f"{name} {tick.word}", tick.is_set)[0]
        room = width_of(tick.word, pen.quiet)
        tally = UsesRow(pip.put(set_text(tick.word, pen.quiet, room), PIP + 2), PIP + 2 + room)
    lines = (_run_in if pen.snug else _under_its_name)(pen, ability, text, tally, width)
    pieces = together(
        lines, pen.gap * (1 if brief else 1.5), whole=4 if pen.snug else 7 if brief else 20
    )
    # A mode heads the abilities that it grants.
    return [*pieces[:-1], pieces[-1]._replace(clings=ability.is_mode)]


def _run_in(
    pen: Pen, ability: Ability, text: list[Run], tally: UsesRow | None, width: float
) -> list[Drawing]:
    terms = (cost_label(ability), "" if ability.use == "Passive" else use_label(ability).lower())
    said = ", ".join(filter(None, (ability.rule_name, *terms)))
    runs = [*pen.named(ability.entry), (f" ({said})" if said else "", pen.worked), (" ", pen.body)]
    if tally is None:
        return set_lines(runs + text, width)
    lines = set_lines(runs + text, width, clear=tally.width + 4)
    lines[0].put(tally.drawing, width - tally.width)
    return lines


def _under_its_name(
    pen: Pen, ability: Ability, text: list[Run], tally: UsesRow | None, width: float
) -> list[Drawing]:
    cost, origin = cost_label(ability), ability.rule_name or ability.origin
    terms = [(use_label(ability), pen.quiet), (f"  {cost}" if cost else " ", pen.worked)]
    name = [*pen.named(ability.entry), (f"  {origin}" if origin else "", pen.aside)]
    room = min(sum(width_of(*run) for run in terms), width / 2)
    head = side_by_side(
        (0, set_lines(name, width - room - 4)), (width - room, set_lines(terms, room, "right"))
    )
    lines = head + set_lines(text, width, "start")
    if tally and sum(width_of(*run) for run in name) + tally.width + room + 16 < width:
        y = head[0].height - tally.drawing.height - 0.6
        head[0].put(tally.drawing, width - room - tally.width - 8, y)
    elif tally:
        lines.append(tally.drawing)
    return lines
