"""Abilities and spells as poker-size cards."""

from __future__ import annotations

from PySide6.QtCore import QRectF

from tablekeep.printing import motifs
from tablekeep.printing.abilities import manner, price, uses_row, wording
from tablekeep.printing.cutting import CutPages
from tablekeep.printing.drawing import Drawing, Piece, Shape, stacked
from tablekeep.printing.lettering import Run, fitted, set_lines, set_text, shortened, width_of
from tablekeep.printing.options import PAPERS, Options
from tablekeep.printing.pen import Pen
from tablekeep.printing.sheets import name_of
from tablekeep_rules.views.sheet import Ability, Sheet

# 2.5 by 3.5 inches.
WIDTH, HEIGHT = 180, 252
_EDGE, _INSET, _FOOT = 7, 16, 30
_ROOM = WIDTH - 2 * _INSET
_TEXT_SIZES = (11, 10, 9, 8)


class Deck(CutPages):
    def __init__(self, options: Options) -> None:
        super().__init__(PAPERS[options.paper], WIDTH, HEIGHT, across=3)
        self._colour = options.colour

    def add(self, sheet: Sheet) -> list[Drawing]:
        pen = Pen(sheet.who.rulebook, colour=self._colour)
        abilities = (*sheet.abilities, *sheet.spells)
        return self.gather(
            [card for each in abilities for card in _cards(pen, each, name_of(sheet))]
        )


def _cards(pen: Pen, ability: Ability, owner: str) -> list[Drawing]:
    """One card, or as many as its words need at the smallest size."""
    for size in _TEXT_SIZES:
        lines = _head(pen, ability) + _words(pen, ability, size, owner)
        if stacked(lines).height <= HEIGHT - _INSET - _FOOT:
            break
    faces = [Drawing()]
    for line in lines:
        if faces[-1].height + line.gap + line.drawing.height > HEIGHT - _INSET - _FOOT:
            again = pen.title._replace(size=9, colour=pen.accent)
            faces.append(
                set_text(shortened(ability.entry.name, again, _ROOM), again, _ROOM, "centre")
            )
            faces[-1].height += 3
        faces[-1].append(line.drawing, line.gap)
    counts = [f"{n} of {len(faces)}" for n in range(1, len(faces) + 1)] if faces[1:] else [""]
    return [_framed(pen, face, owner, count) for face, count in zip(faces, counts, strict=True)]


def _head(pen: Pen, ability: Ability) -> list[Piece]:
    entry = ability.entry
    title = fitted(entry.name, pen.title.sized(15), _ROOM, least=12)
    head = [Piece(line) for line in set_lines([(entry.name, title)], _ROOM, "centre")]
    kinds = (ability.origin, manner(ability), "Homebrew" if entry.pack else "")
    about = " · ".join(filter(None, kinds)) or entry.kind.capitalize()
    head += map(Piece, set_lines([(about, pen.quiet)], _ROOM, "centre"))
    bar, cost, style = Drawing(height=17), price(ability), pen.worked.sized(10)
    medal = width_of(cost, style) + 16 if cost else 11
    if cost and medal <= _ROOM:
        area = QRectF((_ROOM - medal) / 2, 0, medal, 17)
        bar.marks.append(Shape(pen.motif.frame(area), pen.accent, 0.8, pen.tint))
        bar.put(pen.centred(cost, style, area))
    else:
        head += map(Piece, set_lines([(cost, style)], _ROOM, "centre"))
        bar.marks.append(pen.emblem((_ROOM - (medal := 11)) / 2, 3, medal))
    arm = max(0, (_ROOM - medal) / 2 - 4)
    for x in (0, _ROOM - arm):
        bar.marks.append(Shape(motifs.segment(x, 8.5, x + arm, 8.5), pen.accent, 0.6))
    return [*head, Piece(bar, 5)]


def _words(pen: Pen, ability: Ability, size: float, owner: str) -> list[Piece]:
    text: list[Run] = [
        (words, style.sized(size)) for words, style in wording(pen, ability._replace(worked=""))
    ]
    worked = [(ability.worked, pen.worked.sized(size * 1.2 // 1))]
    blocks = [set_lines(text, _ROOM), set_lines(worked, _ROOM, "centre")]
    if ability.uses:
        row, width = uses_row(pen, ability.uses, f"{owner} {ability.entry.name} used")
        blocks.append([Drawing().put(row, (_ROOM - width) / 2)])
    if not any(blocks):
        blocks = [[pen.ruled(_ROOM, 135)]]
    return [Piece(line, 0 if n else size - 3) for lines in blocks for n, line in enumerate(lines)]


def _framed(pen: Pen, face: Drawing, owner: str, count: str) -> Drawing:
    card = pen.frame(QRectF(_EDGE, _EDGE, WIDTH - 2 * _EDGE, HEIGHT - 2 * _EDGE), double=True)
    card.put(face, _INSET, _INSET)
    y, right = HEIGHT - _FOOT + 6, count or pen.game.short
    card.marks.append(pen.rule(_ROOM, y - 2, _INSET))
    whose = shortened(owner, pen.quiet, _ROOM - width_of(right, pen.quiet) - 6)
    card.put(set_text(whose, pen.quiet, _ROOM), _INSET, y)
    return card.put(set_text(right, pen.quiet, _ROOM, "right"), _INSET, y)
