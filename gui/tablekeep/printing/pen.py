"""Holds the colours and text styles of a game's pages, and draws their common parts."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from tablekeep.printing import motifs
from tablekeep.printing.drawing import (
    BlankSpace,
    Drawing,
    Piece,
    Shape,
    side_by_side,
    stacked,
    together,
)
from tablekeep.printing.text_layout import (
    BOLD,
    HEAVY,
    MEDIUM,
    SMALLEST,
    Run,
    Style,
    fitted,
    reads_leftward,
    set_lines,
    set_text,
    width_of,
)
from tablekeep.theme import Look
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.templates import kind_of

BLACK, GREY, FAINT, WHITE = "#000000", "#4d4d4d", "#b4b4b4", "#ffffff"
# The height of a line to write on.
RULING = 15
LEAST_NOTES, _MOST_NOTES = 28, 330
PIP, _PIP_GAP, _FIVES_GAP = 7, 2, 4


class Density(NamedTuple):
    """How closely a page is set."""

    type_size: float
    # Between paragraphs.
    gap: float
    # The height of a framed number.
    frame: float
    # Scales the number of lines that are left to write on.
    spare: float


GENEROUS, USUAL, CLOSE = Density(10, 7, 62, 2), Density(9, 5, 52, 1), Density(8.5, 3.5, 44, 0)
# It also runs each ability's name into its text.
SNUG = Density(SMALLEST, 2.5, 42, 0)
DENSITIES = (GENEROUS, USUAL, CLOSE, SNUG)


class Pen:
    """Draws frames, headings, paragraphs and pips in one game's look, at one density."""

    def __init__(
        self, rulebook: Rulebook, *, colour: bool, density: Density = USUAL, tone: str = ""
    ) -> None:
        look = Look(accent=tone or rulebook.game.look.tone)
        self.rulebook, self.game = rulebook, rulebook.game
        self.colour, self.density, self.snug = colour, density, density == SNUG
        self.motif = motifs.motif_of(self.game.look)
        self.accent = look.colour("accent").name() if colour else BLACK
        # A fusion has each of its members' colours.
        self.accents = [self.accent]
        self.tint = look.wash("accent", 0.09).name() if colour else ""
        self.gap = density.gap
        self.body = Style(density.type_size, BLACK)
        self.strong = self.body._replace(weight=BOLD)
        self.worked = self.strong._replace(colour=self.accent)
        self.quiet = Style(SMALLEST, GREY)
        self.aside = self.quiet._replace(italic=True)
        self.label = Style(SMALLEST, GREY, MEDIUM, tracking=0.35)
        self.mark = self.label._replace(colour=self.accent)
        self.tag = self.mark._replace(weight=HEAVY)
        self.title = Style(
            density.frame // 2, BLACK, HEAVY, self.motif.slanted, typeface=self.game.look.typeface
        )
        self.figure = Style(20, BLACK, BOLD)

    def use_tones(self, tones: Sequence[str]) -> None:
        if self.colour:
            self.accents = [Look(accent=tone).colour("accent").name() for tone in tones]

    def in_ink(self, image: QImage) -> QImage:
        """Returns a picture as it is printed: in grey, unless the page is in colour."""
        if self.colour:
            return image
        grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
        grey.setAlphaChannel(image.convertToFormat(QImage.Format.Format_Alpha8))
        return grey

    def band(self, width: float) -> Drawing:
        """Draws a stripe with an equal stretch of each colour."""
        each = width / len(self.accents)
        parts = (
            Shape(motifs.rounded(QRectF(n * each, 0, each, 3), 0), "", fill=accent)
            for n, accent in enumerate(self.accents)
        )
        return Drawing(*parts, height=3)

    def frame(self, area: QRectF, *, double: bool = False) -> Drawing:
        outline = self.motif.frame
        marks = [Shape(outline(area), self.accent, 1 if self.colour else 0.7)]
        if double:
            inner = outline(area.adjusted(2.2, 2.2, -2.2, -2.2))
            marks.append(Shape(inner, self.accents[-1], 0.3 if len(self.accents) == 1 else 1))
        return Drawing(*marks, height=area.bottom())

    def emblem(self, x: float, y: float, side: float, *, solid: bool = True) -> Shape:
        fill = self.accent if solid and self.colour else self.tint
        return Shape(self.motif.emblem(QRectF(x, y, side, side)), self.accent, 0.6, fill)

    def rule(self, width: float, y: float = 0, x: float = 0) -> Shape:
        return Shape(motifs.segment(x, y, x + width, y), FAINT, 0.4)

    def accent_rule(self, width: float, y: float, weight: float, x: float = 0) -> Shape:
        return Shape(motifs.segment(x, y, x + width, y), self.accents[-1], weight)

    def upright(self, x: float, y: float, height: float) -> Shape:
        return Shape(motifs.segment(x, y, x, y + height), FAINT, 0.4)

    def caption(self, text: str, width: float) -> Drawing:
        return set_text(text.upper(), self.label, width, "centre")

    def centred(self, text: str, style: Style, area: QRectF) -> Drawing:
        """Sets text in the middle of the area, on one line if it can be."""
        block = set_text(text, fitted(text, style, area.width()), area.width(), "centre")
        return Drawing().put(block, area.left(), area.center().y() - block.height / 2)

    def entered(self, key: str, label: str, text: str, style: Style, area: QRectF) -> Drawing:
        """Sets a figure in the middle of the area, where a form can type another over it."""
        place = QRectF(area)
        if text:
            # The field's white ground must keep clear of any frame around the figure.
            width = min(max(width_of(text, style) + 2, style.size * 1.5), area.width())
            place = QRectF(0, 0, width, min(style.size, area.height()))
            place.moveCenter(area.center())
        blank = BlankSpace(key, label, place, text, inked=True)
        return self.centred(text, style, area).with_blank(blank)

    def heading(self, title: str, width: float, *, capitals: bool = True) -> list[Piece]:
        """Draws a heading. Turn `capitals` off for a name that the user typed."""
        style = Style(
            10 if capitals else 11, self.accent, HEAVY, self.motif.slanted, 0.45 * capitals
        )
        title = title.upper() if capitals else title
        lines = set_lines([(title, style)], width - 13)
        first, *rest = side_by_side((13, lines or [Drawing(height=12)]))
        first.marks.append(self.emblem(0, 1.4, 9))
        if (start := 19 + width_of(title, style)) < width:
            first.marks.append(self.accent_rule(width - start, 6, 0.7, start))
        opening = Piece(first, 2 * self.gap + 1, clings=True, opens_section=True)
        return [opening, *(Piece(line, clings=True) for line in rest)]

    def section(
        self, title: str, pieces: Sequence[Piece], width: float, *, capitals: bool = True
    ) -> list[Piece]:
        """Puts a heading over the pieces, or returns nothing if there are none."""
        if not pieces:
            return []
        heading = self.heading(title, width, capitals=capitals)
        return [*heading, pieces[0]._replace(gap=2), *pieces[1:]]

    def paragraph(self, runs: Sequence[Run], width: float, whole: int = 7) -> list[Piece]:
        return together(set_lines(runs, width, "start"), self.gap, whole)

    def defined(self, term: str, meaning: str, width: float) -> list[Piece]:
        parts = ["\n".join(lines) for _, lines in groupby(meaning.split("\n"), reads_leftward)]
        opening = "" if reads_leftward(parts[0]) else parts.pop(0)
        pieces = self.paragraph([(f"{term}  ", self.strong), (opening, self.body)], width)
        return pieces + [p for part in parts for p in self.paragraph([(part, self.body)], width)]

    def named(self, entry: Entry, name: str = "") -> list[Run]:
        mark = "  HOMEBREW" if entry.pack else ""
        exclusive = kind_of(entry, self.game).exclusive
        style = self.worked._replace(weight=HEAVY) if exclusive else self.strong
        return [(name or entry.name, style), (mark, self.mark)]

    def run_in(self, facts: Sequence[tuple[str, str]]) -> list[Run]:
        """Joins short facts into the runs of one paragraph."""
        runs: list[Run] = []
        for term, value in facts:
            unbreakable = f"{term} ".replace(" ", "\N{NO-BREAK SPACE}")
            runs += [(unbreakable, self.quiet), (f"{value}    ", self.strong)]
        return runs

    def ruled(self, width: float, height: float, key: str = "notes", label: str = "") -> Drawing:
        """Draws lines to write on. Each is a field, unless the key is empty."""
        lines = Drawing(height=height)
        for n in range(int(height / RULING)):
            lines.marks.append(self.rule(width, RULING * (n + 1)))
            area = QRectF(0, RULING * n + 1, width, RULING - 1)
            lines.blanks += [BlankSpace(key, label or "Notes", area, align="left")] * bool(key)
        return lines

    def notes_space(self, width: float, height: float) -> Drawing:
        """Returns lines headed "Notes", or an empty drawing if there is too little room."""
        if height < LEAST_NOTES:
            return Drawing()
        height, space = min(height, _MOST_NOTES), stacked(self.heading("Notes", width))
        area = QRectF(0, space.height, width, height - space.height)
        space.blanks.append(BlankSpace("notes", "Notes", area, align="lines"))
        return space.append(self.ruled(width, area.height(), key=""))

    def with_spare_lines(
        self, pieces: list[Piece], count: int, width: float, label: str, key: str = "ability"
    ) -> list[Piece]:
        """Adds lines for more abilities, kept with the last piece so that their use is plain."""
        if not count:
            return pieces
        last = [piece._replace(clings=True) for piece in pieces[-1:]]
        ruled = partial(self.ruled, width, key=key, label=label)
        return [*pieces[:-1], *last, Piece(ruled(RULING * count), filler=ruled)]

    def pips(
        self, count: int, width: float, key: str, label: str, spent: int = 0, side: float = PIP
    ) -> list[Drawing]:
        """Draws even rows of empty rings in fives, which a form can tick."""
        step = side + _PIP_GAP
        most = 5 * max(1, int((width + _FIVES_GAP + _PIP_GAP) / (5 * step + _FIVES_GAP)))
        fits = self.pips_width(count, side) <= width + _PIP_GAP
        across = max(count, 1) if fits else _to_a_row(count, most)
        rows = [Drawing(height=step + 0.6) for _ in range(0, count, across)]
        for n in range(count):
            row, place = rows[n // across], n % across
            area = QRectF(place * step + place // 5 * _FIVES_GAP, 1.3, side, side)
            row.marks.append(Shape(motifs.rounded(area), GREY, 0.6))
            row.blanks.append(BlankSpace(key, f"{label} {n + 1}", area, n < spent))
        return rows

    @staticmethod
    def pips_width(count: int, side: float = PIP) -> float:
        return count * (side + _PIP_GAP) + (count - 1) // 5 * _FIVES_GAP

    def pencil_box(self, area: QRectF, key: str, label: str, value: str | bool = "") -> Drawing:
        """Draws an empty box. Only a form shows the value in it."""
        return self.box(area).with_blank(BlankSpace(key, label, area, value))

    def box(self, area: QRectF) -> Drawing:
        return Drawing(Shape(motifs.rounded(area, 2.5), GREY, 0.5), height=area.bottom())


def _to_a_row(count: int, most: int) -> int:
    """Returns the pips to a row: whole fives, unless the last row would be under half full."""
    rows = max(ceil(count / most), 1)
    even = max(ceil(count / rows), 1)
    fives = 5 * ceil(even / 5)
    return fives if 2 * (count - (rows - 1) * fives) >= fives else even
