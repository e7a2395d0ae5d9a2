"""Draws HP and other pools, each as a box to write in and pips to cross off."""

from __future__ import annotations

from PySide6.QtCore import QRectF

from tablekeep.printing.drawing import Drawing, one_under_another
from tablekeep.printing.pen import GREY, PIP, Pen
from tablekeep.printing.text_layout import set_text, width_of
from tablekeep_rules.views.status import Pool

_BLANK_PIPS, _MOST_PIPS = 40, 150
_PIP_SIDES = (11, 9, PIP)
# The least width that has room for pips.
_ROOMY = 140


def pool_frame(pen: Pen, pool: Pool, area: QRectF, *, blank: bool) -> Drawing:
    spec, roomy = pen.game.values.get(f"max_{pool.id}"), area.width() >= _ROOMY
    title = (spec.name if spec and roomy else pool.name).upper()
    tile = pen.frame(area, double=True).put(set_text(title, pen.tag, area.width() - 12), 10, 4.5)
    box = QRectF(10, 16, min(36, area.width() / 2 - 14), area.height() - 22)
    beside = QRectF(box.right() + 3, box.top(), box.width() + 6, box.height())
    current = "" if blank else str(pool.current)
    tile.put(pen.pencil_box(box, f"pool:{pool.id}", pool.name, current))
    if pool.maximum is None:
        beside.setRight(area.width() - 6)
        if current and box.height() >= 20:
            beside.setBottom(box.bottom() - 8)
            then = set_text("when printed", pen.aside, beside.width(), "centre")
            tile.put(then, beside.left(), beside.bottom())
        return tile.put(pen.centred(current, pen.figure.sized(13), beside))
    if blank and not pool.maximum:
        stroke = set_text("/", pen.figure._replace(colour=GREY, weight=400), 12)
        tile.put(stroke, box.right() + 2, box.center().y() - stroke.height / 2)
        key = f"value:max_{pool.id}" if spec else f"value:{pool.id}"
        tile.put(pen.pencil_box(box.translated(box.width() + 11, 0), key, f"Full {pool.name}"))
        rows = pen.pips(_BLANK_PIPS * roomy, area.width() - 109, f"pip:{pool.id}", pool.name)
        pips = one_under_another(rows[:2])
        return tile.put(pips, 102, box.center().y() - pips.height / 2)
    tile.put(pen.centred(f"/ {pool.maximum}", pen.figure.sized(18), beside))
    words = ""
    if not blank and pool.current != (0 if pool.counts_up else pool.maximum):
        words = f"{current} when printed" if area.width() >= 190 else f"now {current}"
    legend = f"{words}    × = {'gained' if pool.counts_up else 'lost'}".strip()
    if roomy and width_of(title, pen.tag) + width_of(legend, pen.aside) < area.width() - 26:
        words = legend
    tile.put(set_text(words, pen.aside, area.width() - 11, "right"), 0, 4.5)
    return tile.put(_tally(pen, pool, area.adjusted(94, 14, -7, -5), blank)) if roomy else tile


def _tally(pen: Pen, pool: Pool, area: QRectF, blank: bool) -> Drawing:
    """Draws pips in the fewest rows and as large as fit, or a box if there are too many."""
    count, fitting = max(pool.maximum or 0, 0), []
    marked = 0 if blank else pool.current if pool.counts_up else count - pool.current
    for side in _PIP_SIDES if count <= _MOST_PIPS else ():
        rows = pen.pips(count, area.width(), f"pip:{pool.id}", pool.name, marked, side)
        if (pips := one_under_another(rows)).height <= area.height() + 4:
            fitting.append((len(rows), pips))
    if not fitting:
        area = area.adjusted(0, 2, -1, -1)
        hint = set_text("tally", pen.aside, area.width() - 4, "right")
        box = pen.pencil_box(area, f"tally:{pool.id}", f"{pool.name} tally")
        return box.put(hint, area.left(), area.bottom() - 11)
    _, pips = min(fitting, key=lambda option: option[0])
    # Pips that overfill their area do so below it, clear of the caption.
    top = max(area.center().y() - pips.height / 2, area.top() - 0.5)
    return Drawing().put(pips, area.left(), top)
