"""The small drawings that widgets and item delegates share."""

from functools import lru_cache

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetrics, QImage, QPainter, QPen, QTransform

from tablekeep.theme import RADIUS, Space, TypeSize, colour, font, paint_icon, scaled, wash
from tablekeep.theme.dice import die_outline

Area = QRect | QRectF
LEFT = Qt.AlignmentFlag.AlignLeft
CENTRE = Qt.AlignmentFlag.AlignHCenter
RIGHT = Qt.AlignmentFlag.AlignRight
_PORTRAIT_PIXELS = 256


def paint_text(
    painter: QPainter,
    area: Area,
    text: str,
    tone: str = "text",
    *,
    size: int = TypeSize.BODY,
    bold: bool = False,
    align: Qt.AlignmentFlag = LEFT,
) -> None:
    """Paints one line, centred vertically, with an ellipsis if it is too long."""
    painter.setFont(font(size, bold=bold))
    painter.setPen(colour(tone))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(
        area, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown
    )


def text_width(text: str, size: int = TypeSize.BODY, *, bold: bool = False) -> int:
    # The advance is rounded, and may fall just short of what eliding asks for.
    return QFontMetrics(font(size, bold=bold)).horizontalAdvance(text) + 1


def paint_rounded(
    painter: QPainter,
    area: Area,
    radius: float,
    fill: QBrush | QColor | Qt.BrushStyle = Qt.BrushStyle.NoBrush,
    *,
    edge: QPen | QColor | Qt.PenStyle = Qt.PenStyle.NoPen,
) -> None:
    """Paints a box with smooth, rounded corners."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(edge)
    painter.setBrush(fill)
    painter.drawRoundedRect(area, radius, radius)


def paint_card(
    painter: QPainter,
    area: Area,
    *,
    selected: bool = False,
    hovered: bool = False,
    focused: bool = False,
) -> None:
    width = 2 if focused else 1
    edge = "accent" if selected or focused else "outline" if hovered else "line"
    inset = width / 2
    inside = QRectF(area).adjusted(inset, inset, -inset, -inset)
    ground = wash("accent") if selected else colour("card")
    paint_rounded(painter, inside, RADIUS, ground, edge=QPen(colour(edge), width))


def health_tone(current: int, maximum: int) -> str:
    return "good" if current * 2 > maximum else "warn" if current * 4 > maximum else "danger"


def paint_bar(
    painter: QPainter, area: Area, current: int, maximum: int, tone: str = "", *, track: bool = True
) -> None:
    """Paints a bar. Without a tone, it goes from green to red as it empties."""
    bar = QRectF(area)
    if track:
        _fill_pill(painter, bar, QBrush(wash("muted", 0.22)))
    if current > 0 and maximum > 0:
        bar.setWidth(max(bar.height(), bar.width() * min(1, current / maximum)))
        _fill_pill(painter, bar, QBrush(colour(tone or health_tone(current, maximum))))


def paint_die(painter: QPainter, area: Area, sides: int, text: str, tone: str = "accent") -> None:
    """Paints a die in its shape, filling a square, with a number on it."""
    box = QRectF(area)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour(tone), 4, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(colour(tone))
    painter.drawPolygon(die_outline(sides, box.adjusted(2, 2, -2, -2)))
    lettering = font(bold=True)
    lettering.setPixelSize(max(1, round(box.height() * 0.9 / max(len(text), 2))))
    painter.setFont(lettering)
    painter.setPen(colour("on_accent"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def pip_areas(area: Area, count: int) -> list[QRectF]:
    """Returns where each pip goes. They shrink when there are too many for the width."""
    box = QRectF(area)
    step = min(box.height() * 1.3, box.width() / max(1, count - 0.23))
    side = step / 1.3
    top = box.center().y() - side / 2
    return [QRectF(box.left() + step * index, top, side, side) for index in range(count)]


def paint_pips(
    painter: QPainter, area: Area, current: int, maximum: int, tone: str = "accent"
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for index, pip in enumerate(pip_areas(area, maximum)):
        full = index < current
        painter.setPen(QPen(colour(tone if full else "disabled"), 1.5))
        painter.setBrush(colour(tone) if full else Qt.BrushStyle.NoBrush)
        painter.drawEllipse(pip.adjusted(1, 1, -1, -1))


def chip_size(text: str) -> QSize:
    return QSize(text_width(text, TypeSize.SMALL) + 2 * Space.S, scaled(22))


def paint_chip(painter: QPainter, area: Area, text: str, tone: str = "muted") -> None:
    _fill_pill(painter, QRectF(area), QBrush(wash(tone)))
    inner = QRectF(area).adjusted(Space.XS, 0, -Space.XS, 0)
    paint_text(painter, inner, text, tone, size=TypeSize.SMALL, align=CENTRE)


def initials(name: str) -> str:
    letters = (next((c for c in word if c.isalnum()), "") for word in name.split())
    return "".join(letters)[:2].upper() or "?"


def paint_avatar(
    painter: QPainter,
    area: Area,
    name: str,
    portrait: bytes = b"",
    tone: str = "accent",
    icon: str = "",
) -> None:
    """Paints the portrait if there is one, or else the icon, or else the name's initials."""
    box = QRectF(area)
    image = _square(portrait)
    brush = QBrush(wash(tone, 0.16))
    if not image.isNull():
        side = round(box.width() * painter.deviceTransform().m11())
        smooth = Qt.TransformationMode.SmoothTransformation
        brush = QBrush(image.scaledToWidth(side, smooth))
        scale = box.width() / side
        brush.setTransform(QTransform(scale, 0, 0, scale, box.left(), box.top()))
    paint_rounded(painter, box, box.width() * 0.28, brush)
    if not image.isNull():
        return
    if icon:
        inset = box.width() * 0.23
        paint_icon(painter, box.adjusted(inset, inset, -inset, -inset), icon, tone)
    else:
        lettering = font(bold=True)
        lettering.setPixelSize(max(1, round(box.height() * 0.38)))
        painter.setFont(lettering)
        painter.setPen(colour(tone))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, initials(name))


@lru_cache(maxsize=64)
def _square(portrait: bytes) -> QImage:
    image = QImage.fromData(portrait) if portrait else QImage()
    if image.isNull():
        return image
    side = min(image.width(), image.height())
    # A face is nearer the top of a tall picture than the middle.
    cropped = image.copy((image.width() - side) // 2, (image.height() - side) // 4, side, side)
    return cropped.scaledToWidth(_PORTRAIT_PIXELS, Qt.TransformationMode.SmoothTransformation)


def _fill_pill(painter: QPainter, area: QRectF, brush: QBrush) -> None:
    paint_rounded(painter, area, area.height() / 2, brush)
