"""Sets text in lines. It is always plain text, and it wraps rather than clips."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextLine,
    QTextOption,
)

from tablekeep.printing.drawing import Drawing, one_under_another, side_by_side
from tablekeep.theme.look import font_family, load_styles, load_typeface

SMALLEST = 8
MEDIUM, BOLD, HEAVY = 600, 700, 900
LEADING = 1.2
_BASELINE = 0.92
# Qt sizes a font in whole pixels, so text is set larger and painted smaller.
_GRAIN = 10
# Qt measures all the rest of a word for each line that it fills, so an endless one is given breaks.
_ENDLESS_WORD = re.compile(r"(?<![^ \t\n])[^ \t\n]{2000,}")
_LETTERS_TO_A_BREAK = 1000

Align = Literal["left", "centre", "right", "start"]
_SLACK_BEFORE = {"left": 0, "centre": 0.5, "right": 1}


class Style(NamedTuple):
    """How text looks. `tracking` is extra space between letters."""

    size: float
    colour: str
    weight: int = 400
    italic: bool = False
    tracking: float = 0
    # A game's typeface for titles, which has a weight of its own.
    typeface: str = "plain"
    struck: bool = False
    # A colour behind the letters.
    shade: str = ""

    def sized(self, size: float) -> Style:
        return self._replace(size=size)


Run = tuple[str, Style]


class _Line(NamedTuple):
    # A line is only a view of its layout, which must outlive it.
    layout: QTextLayout
    line: QTextLine
    corner: QPointF

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.scale(1 / _GRAIN, 1 / _GRAIN)
        self.line.draw(painter, self.corner)
        painter.restore()


def set_lines(
    runs: Sequence[Run], width: float, align: Align = "left", *, clear: float = 0
) -> list[Drawing]:
    """Wraps the runs into lines, leaving `clear` free at the end of the first.

    "start" aligns them to the side that their script is read from.
    """
    if not (runs := [run for run in runs if run[0]]):
        return []
    layout, size = _layout(runs), max(style.size for _, style in runs)
    if align == "start":
        align = "right" if reads_leftward(layout.text()) else "left"
    lines: list[Drawing] = []
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth((width if lines else width - clear) * _GRAIN)
        x = (width * _GRAIN - line.naturalTextWidth()) * _SLACK_BEFORE[align]
        corner = QPointF(x, size * _BASELINE * _GRAIN - line.ascent())
        lines.append(Drawing(_Line(layout, line, corner), height=size * LEADING))
    layout.endLayout()
    lines[0].text = "".join(text for text, _ in runs)
    return lines


def set_text(text: str, style: Style, width: float, align: Align = "left") -> Drawing:
    return one_under_another(set_lines([(text, style)], width, align))


def name_and_figure(name: Run, figure: Run, width: float) -> list[Drawing]:
    """Returns lines with the name at the left and the figure at the right."""
    room = min(width_of(*figure), max(width / 2, width - width_of(*name) - 2))
    return side_by_side(
        (0, set_lines([name], width - room - 2)), (width - room, set_lines([figure], room, "right"))
    )


def width_of(text: str, style: Style) -> float:
    """Returns the text's width, with enough to spare that it is sure to fit on such a line."""
    return _metrics(style).horizontalAdvance(text) / _GRAIN + 0.5


def fitted(text: str, style: Style, width: float, least: float = SMALLEST) -> Style:
    """Returns the style, shrunk to fit the text on one line but no smaller than `least`."""
    fitting = int(style.size * (width - 1) / width_of(text, style))
    return style if fitting >= style.size else style.sized(max(least, fitting))


def shortened(text: str, style: Style, width: float) -> str:
    """Returns the text on one line, with an ellipsis if it is too long."""
    one_line = " ".join(text.split())
    return _metrics(style).elidedText(one_line, Qt.TextElideMode.ElideRight, (width - 1) * _GRAIN)


def reads_leftward(text: str) -> bool:
    """Returns whether most of the letters are of a script such as Arabic or Hebrew."""
    kinds = [] if text.isascii() else [unicodedata.bidirectional(letter) for letter in text]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def letters_without_a_font(texts: Iterable[str]) -> list[str]:
    unusual = {letter for text in texts if not text.isascii() for letter in text}
    return [each for each in sorted(unusual) if each.isprintable() and not _has_glyph(each)]


@cache
def _has_glyph(letter: str) -> bool:
    layout = _layout([(letter, Style(SMALLEST, "black"))])
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(0 not in run.glyphIndexes() for run in layout.glyphRuns())


def _layout(runs: Sequence[Run]) -> QTextLayout:
    text, ranges, start = "", [], 0
    for words, style in runs:
        words = _ENDLESS_WORD.sub(_broken, words.replace("\r", ""))
        words = words.replace("\t", " ").replace("\n", "\N{LINE SEPARATOR}")
        span = QTextLayout.FormatRange()
        # Qt counts in UTF-16.
        length = len(words.encode("utf-16-le", "surrogatepass")) // 2
        span.start, span.length, span.format = start, length, _format(style)
        ranges.append(span)
        text, start = text + words, start + length
    layout = QTextLayout(text, _font(runs[0][1]))
    layout.setTextOption(_option(reads_leftward(text)))
    layout.setFormats(ranges)
    layout.setCacheEnabled(True)
    return layout


def _broken(word: re.Match[str]) -> str:
    letters, step = word[0], _LETTERS_TO_A_BREAK
    return "\n".join(letters[start : start + step] for start in range(0, len(letters), step))


@cache
def _option(leftward: bool) -> QTextOption:
    option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    if leftward:
        option.setTextDirection(Qt.LayoutDirection.RightToLeft)
    return option


@cache
def _family() -> str:
    load_styles("Black", "BlackIt")
    return font_family()


@cache
def _font(style: Style) -> QFont:
    font = QFont(_family())
    if style.typeface != "plain":
        family, weight = load_typeface(style.typeface)
        font.setFamilies([family, _family()])
        font.setStyleName({400: "Regular", 600: "SemiBold", 700: "Bold"}[weight])
        # A closely kerned pair would be read from the PDF as two words.
        font.setKerning(False)
    elif style.weight == HEAVY:
        # Asked for by weight, it would be thickened in a PDF by writing each word twice.
        font.setStyleName("Black Italic" if style.italic else "Black")
    else:
        font.setWeight(QFont.Weight(style.weight))
        font.setItalic(style.italic)
    font.setStrikeOut(style.struck)
    font.setPixelSize(round(style.size * _GRAIN))
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, style.tracking * _GRAIN)
    # These swap in glyphs that stand for no letter, so "fire" would be copied as "re".
    for feature in ("liga", "clig", "calt", "locl"):
        font.setFeature(QFont.Tag(feature), 0)
    return font


@cache
def _metrics(style: Style) -> QFontMetricsF:
    return QFontMetricsF(_font(style))


@cache
def _format(style: Style) -> QTextCharFormat:
    made = QTextCharFormat()
    made.setFont(_font(style))
    made.setForeground(QColor(style.colour))
    if style.shade:
        made.setBackground(QColor(style.shade))
    return made
