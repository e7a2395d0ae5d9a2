"""The line icons and the emblems, tinted to a tone."""

from functools import cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPainterPath, QPixmap, QRawFont
from PySide6.QtSvg import QSvgRenderer

from tablekeep.theme.look import colour
from tablekeep_resources import ROOT
from tablekeep_resources.emblems import EMBLEM, emblem_file, emblem_letter

ICONS = ROOT / "icons"
# Large enough for a button at 300%; Qt scales it down smoothly.
_PIXELS = 72
_EMBLEM_PIXELS = 512


def icon(name: str, tone: str = "muted") -> QIcon:
    """Returns an icon in the present theme's colours. Ask again when those change."""
    return _icon(name, colour(tone).name())


def paint_icon(painter: QPainter, area: QRect | QRectF, name: str, tone: str = "muted") -> None:
    _paint(painter, QRectF(area), name, colour(tone).name())


def app_icon() -> QIcon:
    return QIcon(str(ICONS / "tablekeep.svg"))


def _paint(painter: QPainter, area: QRectF, name: str, ink: str) -> None:
    if not name.startswith(EMBLEM):
        _drawing(name, ink).render(painter, area)
        return
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(area.center())
    painter.scale(area.width() / _EMBLEM_PIXELS, area.width() / _EMBLEM_PIXELS)
    painter.fillPath(_outline(name), QColor(ink))
    painter.restore()


@cache
def _outline(emblem: str) -> QPainterPath:
    """Returns an emblem's shape, centred on the origin."""
    font = _emblem_font()
    letter = emblem_letter(emblem.removeprefix(EMBLEM))
    path = font.pathForGlyph(font.glyphIndexesForString(letter)[0])
    return path.translated(-path.boundingRect().center())


@cache
def _emblem_font() -> QRawFont:
    unhinted = QFont.HintingPreference.PreferNoHinting
    return QRawFont(str(emblem_file(".ttf")), _EMBLEM_PIXELS, unhinted)


@cache
def _drawing(name: str, ink: str) -> QSvgRenderer:
    source = (ICONS / f"{name}.svg").read_bytes()
    return QSvgRenderer(source.replace(b"currentColor", ink.encode()))


@cache
def _icon(name: str, ink: str) -> QIcon:
    pixmap = QPixmap(_PIXELS, _PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        _paint(painter, QRectF(pixmap.rect()), name, ink)
    return QIcon(pixmap)
