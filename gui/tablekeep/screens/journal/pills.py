"""Dice, checks and XP stand in a page's text as pills, which a click plays."""

from functools import lru_cache

from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter

from tablekeep.screens.journal.shown_page import ShownPage, follow, html_of
from tablekeep.theme import Look, TypeSize, current_look, paint_icon, scaled, wash
from tablekeep.widgets.painting import paint_rounded, paint_text, text_width
from tablekeep_rules.editing.journal.rolls import AwardSpan, CheckSpan, DiceSpan


@html_of.register
def _pill_html(span: DiceSpan | CheckSpan | AwardSpan) -> str:
    icon = {DiceSpan: "dice", CheckSpan: "target", AwardSpan: "star"}[type(span)]
    ratio = max((each.devicePixelRatio() for each in QGuiApplication.screens()), default=1)
    if isinstance(span, AwardSpan) and span.is_awarded:
        return _pill(f"{span.text} awarded", "check", "good", ratio, current_look())
    return _pill(span.text, icon, "accent", ratio, current_look())


@follow.register
def _roll(span: DiceSpan | CheckSpan | AwardSpan, page: ShownPage) -> None:
    page.workspace.pages.roll_asked.emit(span)


@lru_cache(maxsize=256)
def _pill(text: str, icon: str, tone: str, ratio: float, look: Look) -> str:
    """Returns a picture of the pill, since rich text has no rounded corners."""
    height, edge, side = scaled(21), scaled(7), scaled(14)
    words = min(text_width(text, TypeSize.BODY, bold=True), scaled(300))
    area = QRectF(0, 0, words + side + 2 * edge + scaled(4), height)
    image = QImage((area.size() * ratio).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        paint_rounded(painter, area, height / 2, wash(tone))
        paint_icon(painter, QRectF(edge, (height - side) / 2, side, side), icon, tone)
        lettered = QRectF(area.width() - edge - words, 0, words, height)
        paint_text(painter, lettered, text, tone, bold=True)
    file = QBuffer()
    image.save(file, "PNG")  # type: ignore[call-overload]
    source = f"data:image/png;base64,{file.data().toBase64().toStdString()}"
    size = f'width="{area.width():.0f}" height="{height}"'
    return f'<img src="{source}" {size} style="vertical-align: middle">'
