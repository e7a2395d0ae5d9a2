"""A line of the turn order is laid out and drawn here."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from tablekeep.screens.sheet.portraits import portrait_bytes
from tablekeep.theme import RADIUS, Space, TypeSize, colour, paint_icon, scaled, wash
from tablekeep.widgets import painting
from tablekeep.widgets.models import Index
from tablekeep.widgets.painting import CENTRE, RIGHT, paint_text, text_width
from tablekeep_rules.engine.creature.foe_entries import PHASE
from tablekeep_rules.views.order import OrderChip, OrderColumn, OrderRow
from tablekeep_rules.views.order_groups import FALLEN, OrderGroup, OrderLine
from tablekeep_rules.wording import counted

if TYPE_CHECKING:
    from tablekeep.screens.tracker.order_view import OrderView

_LINE, _ICON, _CROSS, _LEAST_CHIP, _GAP = 26, 17, 14, 62, 4
# A chip shrinks to its first letters before the name is cut.
_SHRUNK_CHIP, _LEGIBLE_CHIP, _ROOM_OF_MORE = 36, 100, 18
# In a narrower list the bar goes under the figures.
_ROOM_FOR_A_BAR = 380
_ROOM_OF_NUMBERS = 56


class LineAreas(NamedTuple):
    """These are the rectangles in which the parts of one line are drawn and clicked."""

    card: QRect
    initiative: QRect
    # On a heading, the arrow that folds it.
    emblem: QRect
    # All the room for the name and what follows it.
    words: QRect
    cells: dict[str, QRect]
    bar: QRect
    box: QRect


class WordAreas(NamedTuple):
    """These share out a row's room for words. `rest` holds the aside, or counts unseen chips."""

    name: QRect
    chips: list[tuple[OrderChip, QRect]]
    rest: QRect


def line_areas(top: int, width: int, columns: tuple[OrderColumn, ...]) -> LineAreas:
    height, icon, roomy = scaled(_LINE), scaled(_ICON), width >= scaled(_ROOM_FOR_A_BAR)
    box = QRect(0, top, scaled(96 if roomy else 56), height)
    box.moveRight(width - Space.S)
    bar = QRect(box.left() + Space.S, top + height // 2 - 2, scaled(36), scaled(6))
    if not roomy:
        bar = QRect(bar.left(), box.bottom() - scaled(3), box.width() - Space.S, scaled(3))
    cells, left = {}, box.left()
    for column in reversed(columns):
        room = min(max(text_width(column.title, TypeSize.SMALL) + Space.S, scaled(30)), scaled(60))
        left -= room
        cells[column.id] = QRect(left, top, room, height)
    initiative = QRect(_GAP, top, scaled(22), height)
    emblem = QRect(initiative.right() + Space.S, top + (height - icon) // 2, icon, icon)
    words = QRect(QPoint(emblem.right() + Space.S, top), QPoint(left, box.bottom()))
    return LineAreas(QRect(0, top, width, height), initiative, emblem, words, cells, bar, box)


def word_areas(row: OrderRow, words: QRect) -> WordAreas:
    """Lays out the name and the chips. Chips lose their durations, then letters, and then go."""
    if row.hp.maximum is None:
        # A hazard has no numbers, so its words take their room.
        words = words.adjusted(0, 0, scaled(_ROOM_OF_NUMBERS), 0)
    # The target's mark always has its room, so that aiming moves no chip.
    marks = (1 + row.hidden + bool(row.note)) * scaled(_ICON)
    least = scaled(_LEAST_CHIP) if row.chips else 0
    name = QRect(words)
    for_chips = scaled(_SHRUNK_CHIP + _ROOM_OF_MORE * bool(row.chips[1:])) if row.chips else 0
    for_name = max(words.width() - marks - for_chips, least)
    name.setWidth(min(text_width(row.name, bold=True), for_name))
    rest = words.adjusted(name.width() + marks + _GAP, 0, 0, 0)
    shown = row.chips[: max(rest.width() // least, 1)] if least else ()
    while shown[1:] and _legible(shown, row) > rest.width():
        shown = shown[:-1]
    room = rest.width() - scaled(_ROOM_OF_MORE) * (shown != row.chips)
    widths = [_chip_width(chip.text) for chip in shown]
    if sum(widths) > room:
        widths = [_chip_width(chip.name) for chip in shown]
    chips, wanted = [], sum(widths)
    for chip, width in zip(shown, widths, strict=True):
        share = min(width, width * room // wanted)
        chips.append((chip, QRect(rest.left(), rest.top() + 3, share - _GAP, rest.height() - 6)))
        rest.setLeft(rest.left() + share)
    return WordAreas(name, chips, rest)


def _legible(shown: tuple[OrderChip, ...], row: OrderRow) -> int:
    """Returns the width in which these chips can be told apart, with the count of any others."""
    widths = (min(_chip_width(chip.name), scaled(_LEGIBLE_CHIP)) for chip in shown)
    return sum(widths) + scaled(_ROOM_OF_MORE) * (shown != row.chips)


def _chip_width(text: str) -> int:
    return text_width(text, TypeSize.SMALL) + Space.M + _GAP


def shortened(text: str, width: int) -> str:
    """Returns small text that fits. A number at its end is the last thing to go."""
    ending = re.fullmatch(r"(.+?)( \(?[0-9][0-9d+]*\)?)", text)
    if not ending or text_width(text, TypeSize.SMALL) <= width:
        return text
    words, number = ending.groups()
    if ": " in words and words.count(" ") > 2:
        # The number at the end of a long label means nothing without it.
        return words.partition(": ")[0]
    first, last = words.partition(" ")[0], words.rpartition(" ")[2]
    # "Arrives in round 3" is best cut to its end, and "Disapproval range 2" to its start.
    whole_word = last.capitalize() if last.islower() and words.count(" ") > 1 else first
    cut = (f"{words[:length]}…" for length in range(len(words), 0, -1))
    tries = (each + number for each in (whole_word, *cut))
    return next((t for t in tries if text_width(t, TypeSize.SMALL) <= width), number.strip())


def chip_text(chip: OrderChip, width: int) -> str:
    """Returns as much of a chip's words as will fit. Of "Phase: Molten", the name says more."""
    if text_width(chip.text, TypeSize.SMALL) <= width:
        return chip.text
    return shortened(chip.effect.label if chip.effect.entry == PHASE else chip.name, width)


def fitted_name(name: str, width: int) -> str:
    """Returns a name that fits, cut at its end but with the letter that tells copies apart."""
    if text_width(name, bold=True) <= width:
        return name
    letter = found[0] if (found := re.search(r" (?:[A-Z]{1,2}|[0-9]+)$", name)) else ""
    words = name.removesuffix(letter)
    tries = (f"{words[:length].rstrip()}…{letter}" for length in range(len(words), 0, -1))
    return next((each for each in tries if text_width(each, bold=True) <= width), letter.strip())


def closer_of(chip: QRect) -> QRect:
    """Returns the area of the cross that ends a chip's effect. It shows under the mouse."""
    return chip.adjusted(chip.width() - scaled(_CROSS), 0, 0, 0)


class OrderDelegate(QStyledItemDelegate):
    """This draws a heading, or a combatant's initiative, emblem, name, effects and numbers."""

    def __init__(self, view: OrderView) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, scaled(_LINE))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, state = self._view, option.state
        line, areas = view.rows.item(index.row()), view.areas_at(option.rect.top())
        hovered = QStyle.StateFlag.State_MouseOver in state
        selected = view.is_selected(line)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if isinstance(line, OrderGroup):
            folded = view.is_folded(line)
            _paint_ground(painter, areas.card, line.acting and folded, selected, shaded=True)
            aimed_at = folded and any(each.id in view.targets for each in line.members)
            _paint_heading(painter, areas, line, folded, aimed_at)
        else:
            _paint_ground(painter, areas.card, line.acting, selected, shaded=hovered or selected)
            _paint_words(painter, areas, line, line.id in view.targets, hovered)
            _paint_numbers(painter, areas, line, hovered)
        group = view.group_of.get(line.id)
        if line.initiative is not None and (group is None or group.initiative is None):
            tone = "accent" if line.acting else "muted"
            text = _figure(line.initiative)
            paint_text(painter, areas.initiative, text, tone, bold=True, align=RIGHT)
        if QStyle.StateFlag.State_HasFocus in state:
            _rounded(painter, areas.card, None, "accent", 2)


def _figure(number: int) -> str:
    return str(number).replace("-", "−")


def _rounded(painter: QPainter, area: QRect, fill: QColor | None, edge: str, width: int) -> None:
    painter.setPen(QPen(colour(edge), width) if edge else Qt.PenStyle.NoPen)
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else fill)
    inset = width / 2
    painter.drawRoundedRect(QRectF(area).adjusted(inset, inset, -inset, -inset), RADIUS, RADIUS)


def _paint_ground(
    painter: QPainter, area: QRect, acting: bool, selected: bool, *, shaded: bool
) -> None:
    if acting or shaded:
        edge = "accent" if acting else "outline" if selected else ""
        _rounded(painter, area, wash("accent") if acting else colour("raised"), edge, 1)
    if selected:
        bar = QRect(area.left() + 1, area.top() + _GAP, _GAP, area.height() - 2 * _GAP)
        _rounded(painter, bar, colour("text"), "", 0)


def _paint_name(painter: QPainter, area: QRect, line: OrderLine, tone: str, *marks: str) -> int:
    """Draws a name and the marks that follow it, and returns where they end."""
    paint_text(painter, area, fitted_name(line.name, area.width()), tone, bold=True)
    side = scaled(_ICON) - 2
    place = QRect(area.right() + _GAP, area.center().y() - side // 2 + 1, side, side)
    for mark in filter(None, marks):
        paint_icon(painter, place, mark, "accent" if mark == "target" else "muted")
        place.translate(scaled(_ICON), 0)
    return place.left()


def _paint_heading(
    painter: QPainter, areas: LineAreas, group: OrderGroup, folded: bool, aimed_at: bool
) -> None:
    paint_icon(painter, areas.emblem, "right" if folded else "down")
    name, rest = QRect(areas.words), areas.words.united(areas.box)
    name.setWidth(min(text_width(group.name, bold=True), name.width()))
    marks = ("hidden" * group.hidden, "target" * aimed_at)
    tone = "muted" if group.id == FALLEN else "text"
    rest.setLeft(_paint_name(painter, name, group, tone, *marks) + _GAP)
    summary = shortened(group.summary(folded=folded), rest.width())
    paint_text(painter, rest, summary, "muted", size=TypeSize.SMALL)


def _paint_words(
    painter: QPainter, areas: LineAreas, row: OrderRow, aimed_at: bool, hovered: bool
) -> None:
    out, words = row.down or row.away, word_areas(row, areas.words)
    tone = "muted" if out else row.tone or ("accent" if row.in_party else "danger")
    if portrait := not out and portrait_bytes(row.portrait):
        painting.paint_avatar(painter, areas.emblem.adjusted(-2, -2, 2, 2), row.name, portrait)
    else:
        emblem = "emblem:grave-stone" if row.gone and not row.out else row.emblem
        paint_icon(painter, areas.emblem, emblem, tone)
    marks = ("hidden" * row.hidden, "note" * bool(row.note), "target" * aimed_at)
    _paint_name(painter, words.name, row, "muted" if out else row.tone or "text", *marks)
    for chip, area in words.chips:
        _paint_chip(painter, area, chip, hovered)
    unseen = len(row.chips) - len(words.chips)
    if unseen or words.rest.width() > scaled(_LINE):
        # A bare "+1" after a condition would read as a bonus, and "1 more" as a turn left.
        more = counted(unseen, "other")
        more = more if text_width(more, TypeSize.SMALL) <= words.rest.width() else "…"
        text = more if unseen else shortened(row.aside, words.rest.width())
        paint_text(painter, words.rest, text, "muted", size=TypeSize.SMALL)


def _paint_numbers(painter: QPainter, areas: LineAreas, row: OrderRow, hovered: bool) -> None:
    if (hp := row.hp).maximum is None:
        return
    for key, area in areas.cells.items():
        if (number := row.numbers.get(key)) is not None:
            paint_text(painter, area, _figure(number), align=CENTRE)
    if hovered:
        _rounded(painter, areas.box.adjusted(2, 1, _GAP, -1), colour("field"), "outline", 1)
    if not row.away:
        painting.paint_bar(painter, areas.bar, hp.current, hp.maximum or 0)
    figures = f"{_figure(hp.current)}/{hp.maximum}"
    size = TypeSize.BODY if len(figures) < 7 else TypeSize.SMALL
    tone = "danger" if hp.current <= 0 else "muted" if row.away else "text"
    paint_text(painter, areas.box, figures, tone, size=size, bold=True, align=RIGHT)


def _paint_chip(painter: QPainter, area: QRect, chip: OrderChip, hovered: bool) -> None:
    tone = "muted" if chip.effect.paused else "danger" if chip.is_grave else "warn"
    painter.setPen(
        QPen(colour(tone), 1, Qt.PenStyle.DashLine) if chip.effect.paused else Qt.PenStyle.NoPen
    )
    painter.setBrush(Qt.BrushStyle.NoBrush if chip.effect.paused else wash(tone))
    painter.drawRoundedRect(area, area.height() / 2, area.height() / 2)
    words = area.adjusted(Space.M // 2, 0, 0, 0)
    paint_text(painter, words, chip_text(chip, words.width()), tone, size=TypeSize.SMALL)
    if hovered:
        # The cross sits on the corner, so that it takes no room from the name.
        cross = QRect(0, 0, scaled(12), scaled(12))
        cross.moveTopRight(area.topRight() + QPoint(2, -2))
        _rounded(painter, cross, colour("card"), tone, 1)
        paint_icon(painter, cross.adjusted(2, 2, -2, -2), "close", tone)
