"""Draws abilities as poker-size cards."""

from __future__ import annotations

from PySide6.QtCore import QRectF

from tablekeep.printing.abilities import cost_label, use_label, uses_row, wording
from tablekeep.printing.cut_pages import CutPages
from tablekeep.printing.drawing import Drawing, Piece, Shape, stacked
from tablekeep.printing.options import PAPERS, Options
from tablekeep.printing.owned import PrintedAbility, owned
from tablekeep.printing.pen import FAINT, Pen
from tablekeep.printing.sheets import name_of
from tablekeep.printing.text_layout import fitted, set_lines, set_text, shortened, width_of
from tablekeep_rules.views.sheet import Ability, Sheet
from tablekeep_rules.wording import dotted

# 2.5 by 3.5 inches.
WIDTH, HEIGHT = 180, 252
_EDGE, _INSET, _FOOT = 7, 16, 30
_ROOM, _TALL = WIDTH - 2 * _INSET, HEIGHT - _INSET - _FOOT
_TEXT_SIZES = (11, 10, 9, 8)


class Deck(CutPages):
    """Gathers the cards of several sheets, nine to a page."""

    def __init__(self, options: Options) -> None:
        super().__init__(PAPERS[options.paper], WIDTH, HEIGHT, across=3)
        self._colour = options.colour

    def add(self, sheet: Sheet) -> list[Drawing]:
        pen = Pen(sheet.rulebook, colour=self._colour, tone=sheet.tone)
        abilities = owned(sheet, sheet.all_abilities)
        cards = [card for each in abilities for card in _cards(pen, each, name_of(sheet))]
        return self.gather([card.owned_by(sheet.source.system, sheet.source.id) for card in cards])


def _cards(pen: Pen, own: PrintedAbility, owner: str) -> list[Drawing]:
    """Returns an ability's card, or as many as its text needs at the smallest size."""
    ability = own.ability
    head = _head(pen, ability)
    for size in _TEXT_SIZES:
        text, numbers = _words(pen, ability, size), _numbers(pen, own, size)
        if (spare := _TALL - stacked([*head, *text, *numbers]).height) >= 0:
            face = stacked([*head, *text, Piece(_filler(pen, spare, ruled=not text)), *numbers])
            return [_framed(pen, face, owner, "")]
    faces, again = [Drawing()], pen.title._replace(size=9, colour=pen.accent)
    for line in (*head, *text, *numbers):
        if faces[-1].height + line.gap + line.drawing.height > _TALL:
            name = shortened(ability.entry.name, again, _ROOM)
            faces.append(set_text(name, again, _ROOM, "centre").append(Drawing(height=3)))
        faces[-1].append(line.drawing, line.gap)
    return [_framed(pen, face, owner, f"{n} of {len(faces)}") for n, face in enumerate(faces, 1)]


def _filler(pen: Pen, height: float, *, ruled: bool) -> Drawing:
    """Fills a card's spare height with lines to write on, or with the game's emblem."""
    if ruled or height < 44:
        return pen.ruled(_ROOM, height) if ruled else Drawing(height=height)
    side = min(height - 18, 54)
    area = QRectF((_ROOM - side) / 2, (height - side) / 2, side, side)
    rings = [area.adjusted(n, n, -n, -n) for n in (0, side * 0.16)]
    return Drawing(*(Shape(pen.motif.emblem(ring), FAINT, 0.4) for ring in rings), height=height)


def _head(pen: Pen, ability: Ability) -> list[Piece]:
    entry = ability.entry
    title = fitted(entry.name, pen.title.sized(15), _ROOM, least=12)
    head = [Piece(line) for line in set_lines([(entry.name, title)], _ROOM, "centre")]
    kinds = (
        ability.rule_name or ability.origin,
        use_label(ability),
        "Homebrew" if entry.pack else "",
    )
    about = dotted(*kinds) or entry.kind.capitalize()
    head += map(Piece, set_lines([(about, pen.quiet)], _ROOM, "centre"))
    bar, cost, style = Drawing(height=17), cost_label(ability), pen.worked.sized(10)
    medal = width_of(cost, style) + 16 if cost else 11
    if cost and medal <= _ROOM:
        area = QRectF((_ROOM - medal) / 2, 0, medal, 17)
        bar.marks.append(Shape(pen.motif.frame(area), pen.accent, 0.8, pen.tint))
        bar.put(pen.centred(cost, style, area))
    else:
        head += map(Piece, set_lines([(cost, style)], _ROOM, "centre"))
        bar.marks.append(pen.emblem((_ROOM - (medal := 11)) / 2, 3, medal))
    arm = max(0, (_ROOM - medal) / 2 - 4)
    bar.marks += [pen.accent_rule(arm, 8.5, 0.6, x) for x in (0, _ROOM - arm)]
    return [*head, Piece(bar, 5)]


def _words(pen: Pen, ability: Ability, size: float) -> list[Piece]:
    runs = [(text, style.sized(size)) for text, style in wording(pen, ability._replace(worked=""))]
    return [
        Piece(line, 0 if n else size - 3) for n, line in enumerate(set_lines(runs, _ROOM, "start"))
    ]


def _numbers(pen: Pen, own: PrintedAbility, size: float) -> list[Piece]:
    """Draws the owner's own dice and uses, which stand at the foot of a card."""
    ability, style = own.ability, pen.worked.sized(size * 1.2 // 1)
    rolls = {(each.roll, each.damage): each.plan.name for each in own.attacks}
    # A line that only gives an attack's damage would say it twice.
    said_below = any(ability.worked == f"{damage} damage." for _, damage in rolls)
    lines = [] if said_below else set_lines([(ability.worked, style)], _ROOM, "centre")
    for (roll, damage), name in rolls.items():
        runs = [(f"{name}\n", pen.aside)] * (len(rolls) > 1)
        runs += [(roll, style), (" to hit  ", pen.quiet)] * bool(roll)
        lines += set_lines([*runs, (damage, style), (" damage", pen.quiet)], _ROOM, "centre")
    if ability.uses:
        row, width = uses_row(pen, ability.uses, ability.entry.name)
        lines.append(Drawing().put(row, (_ROOM - width) / 2, 2))
    return [Piece(line, 0 if n else 4) for n, line in enumerate(lines)]


def _framed(pen: Pen, face: Drawing, owner: str, count: str) -> Drawing:
    card = pen.frame(QRectF(_EDGE, _EDGE, WIDTH - 2 * _EDGE, HEIGHT - 2 * _EDGE), double=True)
    card.put(face, _INSET, _INSET)
    y, right = HEIGHT - _FOOT + 6, count or pen.game.short
    card.marks.append(pen.rule(_ROOM, y - 2, _INSET))
    whose = shortened(owner, pen.quiet, _ROOM - width_of(right, pen.quiet) - 6)
    card.put(set_text(whose, pen.quiet, _ROOM), _INSET, y)
    return card.put(set_text(right, pen.quiet, _ROOM, "right"), _INSET, y)
