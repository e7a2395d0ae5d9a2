"""Draws the head of a first page: the title, the portrait and a row of facts."""

from __future__ import annotations

from base64 import b64decode
from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage

from tablekeep.printing.drawing import BlankSpace, ClippedImage, Drawing, Piece
from tablekeep.printing.facts import Fact
from tablekeep.printing.pen import FAINT, Pen
from tablekeep.printing.text_layout import (
    HEAVY,
    LEADING,
    MEDIUM,
    Style,
    fitted,
    set_lines,
    set_text,
    width_of,
)
from tablekeep_rules.documents.portraits import full_portrait

_PORTRAIT_PIXELS = 360


def masthead(
    pen: Pen,
    title: str,
    subtitle: str,
    width: float,
    *,
    portrait: str | None = None,
    facts: Sequence[Fact] = (),
) -> list[Piece]:
    """Draws the head. An empty `portrait` leaves a frame, and an empty title or fact a line."""
    side = pen.density.frame * 1.45
    indent = 0 if portrait is None else side + 12
    mark = Style(11, pen.accent, HEAVY, pen.motif.slanted)
    mark_width = min(width_of(pen.game.name, mark), 84)
    room = width - indent - mark_width - 36
    style = fitted(title, pen.title, room, least=14)
    lines = set_lines([(title, style)], room)
    if not lines:
        name = BlankSpace("name", "Name", QRectF(0, 8, room, 22), align="left")
        line = Drawing(pen.rule(room, 30), height=31).with_blank(name)
        lines = [line, set_text("NAME", pen.label, room)]
    lines += set_lines([(subtitle, Style(11, pen.accent, MEDIUM))], width - indent)
    head = Drawing()
    for line in lines[:3]:
        head.append(line, x=indent)
    if facts:
        # Lines to write on need more room than printed facts do.
        half = (len(facts) + 1) // 2 if len(facts) > 6 else len(facts)
        row = fact_row(pen, facts[:half], width - indent)
        row.append(fact_row(pen, facts[half:], width - indent))
        head.put(row, indent, max(head.height + 1, side - row.height + 2))
    if portrait is not None:
        head.put(portrait_frame(pen, portrait, side))
    wordmark = set_text(pen.game.name, mark, mark_width, "right")
    head.put(wordmark, width - mark_width - 26, 13 - wordmark.height / 2)
    head.marks += [pen.emblem(width - 22, 2, 22, solid=False), pen.emblem(width - 16, 8, 10)]
    pieces = [Piece(head), *(Piece(Drawing().put(line, indent)) for line in lines[3:])]
    if portrait is None:
        pieces.append(Piece(Drawing(pen.accent_rule(width, 1, 1.2), height=2), 4))
    return pieces


def fact_row(pen: Pen, facts: Sequence[Fact], width: float) -> Drawing:
    row, x = Drawing(), 0.0
    wanted = [fact_width(pen, fact) for fact in facts]
    for (key, label, value), room in zip(facts, wanted, strict=True):
        room += (width + 10 - sum(wanted)) / len(facts) - 10
        row.put(set_text(value, pen.body, room), x, 12 - pen.body.size * LEADING)
        row.put(set_text(label.upper(), pen.label, room), x, 13)
        row.marks.append(pen.rule(room, 12.5, x))
        row.blanks.append(BlankSpace(key, label, QRectF(x, 0, room, 12), value, "left", True))
        x += room + 10
    return row


def fact_width(pen: Pen, fact: Fact) -> float:
    return max(width_of(fact.label.upper(), pen.label), width_of(fact.value, pen.body), 22) + 10


def fitting_facts(pen: Pen, facts: Sequence[Fact], width: float) -> tuple[list[Fact], list[Fact]]:
    """Returns the facts that fit in one row, and then the rest."""
    row, longer = [], []
    for fact in facts:
        if (needed := fact_width(pen, fact)) <= width and "\n" not in fact.value:
            row.append(fact)
            width -= needed
        else:
            longer.append(fact)
    return row, longer


def portrait_frame(pen: Pen, encoded: str, side: float) -> Drawing:
    area, image = QRectF(0, 0, side, side), QImage()
    with suppress(ValueError):
        image = QImage.fromData(b64decode(full_portrait(encoded)))
    if image.isNull():
        hint = set_text("PORTRAIT", pen.label._replace(colour=FAINT), side, "centre")
        return pen.frame(area, double=True).put(hint, 0, side - 15)
    least = min(image.width(), image.height())
    # A face is more often near the top than in the middle.
    image = image.copy((image.width() - least) // 2, (image.height() - least) // 4, least, least)
    if least > _PORTRAIT_PIXELS:
        image = image.scaledToWidth(_PORTRAIT_PIXELS, Qt.TransformationMode.SmoothTransformation)
    image = pen.in_ink(image)
    inside = pen.motif.frame(area.adjusted(2.2, 2.2, -2.2, -2.2))
    return Drawing(ClippedImage(image, inside)).put(pen.frame(area, double=True))
