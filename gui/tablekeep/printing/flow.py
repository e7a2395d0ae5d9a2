"""Pours pieces down columns and on to further pages."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from tablekeep.printing.drawing import Drawing, Piece, stacked
from tablekeep.printing.options import Paper

MARGIN = 30
FOOT = 40
GUTTER = 16
# Room for the running head, on each page but the first.
HEAD = 26
# How many gaps taller columns may be, so that none starts in the middle of a section.
_TIDINESS = 8

# Makes a drawing of about the height that it is given.
Filler = Callable[[float], Drawing]


class Flow:
    def __init__(self, paper: Paper, gap: float) -> None:
        self.paper = paper
        self.width = paper.width - 2 * MARGIN
        self._gap = gap
        self._pages: list[list[Drawing]] = [[]]
        self._room = paper.height - MARGIN - FOOT
        self._spring: tuple[Drawing, Filler] | None = None

    @property
    def page_count(self) -> int:
        return len(self._pages)

    def column_width(self, count: int) -> float:
        return (self.width - GUTTER * (count - 1)) / count

    def pour(self, pieces: Sequence[Piece], columns: int = 1, pad: Filler | None = None) -> None:
        """The last page's columns are balanced, and `pad` fills the foot of the shorter ones."""
        tallest = self.paper.height - MARGIN - FOOT - HEAD
        chunks = _chunks(pieces, tallest)
        while chunks:
            ends = _fill(chunks, columns, self._room)
            if ends[-1] == len(chunks):
                ends = _balance(chunks, columns, self._room, _TIDINESS * self._gap)
            elif not ends[-1] and not self._pages[-1]:
                raise ValueError("A piece is taller than the page.")
            if ends[-1]:
                stacks = [stacked(chunks[start:end]) for start, end in pairwise([0, *ends])]
                self._add(self._side_by_side(stacks, pad))
            if chunks := chunks[ends[-1] :]:
                self._turn_page()

    def stretch(self, least: float, filler: Filler) -> None:
        """Takes whatever height is left on its page once the rest has been poured."""
        if least and least > self._room:
            self._turn_page()
        self._spring = Drawing(height=least), filler
        self._add(self._spring[0])

    def pages(self) -> list[Drawing]:
        self._release_spring()
        made = []
        for n, bands in enumerate(self._pages):
            body = stacked(Piece(band, self._gap) for band in bands)
            made.append(Drawing().put(body, MARGIN, MARGIN + (HEAD if n else 0)))
        return made

    def _side_by_side(self, stacks: list[Drawing], pad: Filler | None) -> Drawing:
        band, height = Drawing(), max(stack.height for stack in stacks)
        for n, stack in enumerate(stacks):
            if pad:
                stack.append(pad(height - stack.height))
            band.put(stack, n * (self.column_width(len(stacks)) + GUTTER))
        return band

    def _add(self, band: Drawing) -> None:
        self._pages[-1].append(band)
        self._room -= band.height + self._gap

    def _turn_page(self) -> None:
        self._release_spring()
        self._pages.append([])
        self._room = self.paper.height - MARGIN - FOOT - HEAD

    def _release_spring(self) -> None:
        if self._spring:
            place, filler = self._spring
            place.height += self._room + self._gap
            place.put(filler(place.height))
            self._spring = None


def _chunks(pieces: Sequence[Piece], tallest: float) -> list[Piece]:
    """Joins the pieces that cling to each other, as far as a column can hold them."""
    chunks, run, height = [], list[Piece](), 0.0
    for piece, following in pairwise([*pieces, None]):
        assert piece is not None
        run.append(piece)
        height += piece.gap + piece.drawing.height
        if not (following and piece.clings and height + following.drawing.height < tallest / 2):
            chunks.append(run[0]._replace(drawing=stacked(run)))
            run, height = [], 0
    return chunks


def _fill(chunks: Sequence[Piece], columns: int, room: float, tidy: bool = False) -> list[int]:
    """Where each column ends. A tidy one ends only where a section does."""
    ends, start = [], 0
    for _ in range(columns):
        end, rest = start, chunks[start:]
        heights = accumulate(chunk.gap + chunk.drawing.height for chunk in rest)
        for n, height in enumerate(heights, start + 1):
            if height - rest[0].gap > room:
                break
            if not tidy or n == len(chunks) or chunks[n].opens_section:
                end = n
        ends.append(start := end)
    return ends


def _balance(chunks: Sequence[Piece], columns: int, room: float, leeway: float) -> list[int]:
    low, high = 0.0, room
    while high - low > 1:
        middle = (low + high) / 2
        fits = _fill(chunks, columns, middle)[-1] == len(chunks)
        low, high = (low, middle) if fits else (middle, high)
    # Most of the room that is left is kept for what follows.
    for extra in range(0, int(min(leeway, (room - high) / 4)), 5):
        ends = _fill(chunks, columns, high + extra, tidy=True)
        if ends[-1] == len(chunks) and len(set(ends)) == columns:
            return ends
    return _fill(chunks, columns, high)
