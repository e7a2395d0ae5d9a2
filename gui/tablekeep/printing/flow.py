"""Pours pieces down columns and on to further pages."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from tablekeep.printing.drawing import Drawing, Filler, Piece, stacked
from tablekeep.printing.options import PAPERS, Options
from tablekeep.printing.pen import DENSITIES, Density, Pen
from tablekeep.printing.text_layout import set_text, shortened
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.wording import dotted
from tablekeep_rules.work import Work

MARGIN = 30
FOOT = 40
GUTTER = 16
# Room for the running head, on each page but the first.
HEAD = 26
# How many gaps taller columns may be, so that none starts in the middle of a section.
_TIDINESS = 8


class Flow:
    """A document that is being written, as bands of columns down numbered pages."""

    def __init__(self, pen: Pen, options: Options, gap: float) -> None:
        self.pen, self._paper, self._gap = pen, PAPERS[options.paper], gap
        self.width = self._paper.width - 2 * MARGIN
        self._pages: list[list[Drawing]] = [[]]
        # The height that is left on this page, and that a later page has in all.
        self.room = self._paper.height - MARGIN - FOOT
        self._later_room = self.room - HEAD
        # The space for notes on this page.
        self._notes: Drawing | None = None

    @property
    def page_count(self) -> int:
        return len(self._pages)

    def column_width(self, count: int) -> float:
        return (self.width - GUTTER * (count - 1)) / count

    def pour(self, pieces: Sequence[Piece], columns: int = 1, pad: Filler | None = None) -> None:
        """Adds pieces in columns. The last are balanced, and `pad` fills the shorter ones."""
        chunks = _chunks(pieces, self._later_room)
        while chunks:
            ends = _fill(chunks, columns, self.room)
            if ends[-1] == len(chunks):
                ends = _balance(chunks, columns, self.room, _TIDINESS * self._gap)
            elif not ends[-1] and not self._pages[-1]:
                raise ValueError("A piece is taller than the page.")
            if ends[-1]:
                filled = [chunks[start:end] for start, end in pairwise([0, *ends])]
                self._add(self._side_by_side(filled, pad))
            if chunks := chunks[ends[-1] :]:
                self.turn_page()

    def leave_notes(self, least: float = 0) -> None:
        """Adds a space for notes, which takes whatever height is left once its page is done."""
        if least and least > self.room:
            self.turn_page()
        self._notes = Drawing(height=least)
        self._add(self._notes)

    def follow_with(self, other: Flow) -> None:
        """Takes on the later pages of another flow, which may be set at another density."""
        other._rule_notes()
        self._pages += other._pages[1:]

    def pages(self, name: str, series: str | None = None) -> list[Drawing]:
        """Returns the finished pages, each with the name, its number and the series or game."""
        self._rule_notes()
        pen, width, pages = self.pen, self.width, []
        names = dict.fromkeys((name, pen.game.name if series is None else series))
        whose = shortened(dotted(*names), pen.quiet, width * 0.6)
        for n, bands in enumerate(self._pages):
            body = stacked(Piece(band, self._gap) for band in bands)
            page = Drawing().put(body, MARGIN, MARGIN + (HEAD if n else 0))
            number = f"Tablekeep · Page {n + 1} of {self.page_count}"
            foot = set_text(whose, pen.quiet, width).put(
                set_text(number, pen.quiet, width, "right")
            )
            pages.append(page.put(foot, MARGIN, self._paper.height - FOOT + 9))
            if n:
                style = pen.title.sized(13)
                head = set_text(shortened(name, style, width - 30), style, width)
                head.marks += [pen.accent_rule(width, 18, 1.2), pen.emblem(width - 13, 1, 13)]
                page.put(head, MARGIN, MARGIN)
        return pages

    def _side_by_side(self, columns: list[list[Piece]], pad: Filler | None) -> Drawing:
        stacks = [stacked(column) for column in columns]
        band, height = Drawing(), max(stack.height for stack in stacks)
        for n, (column, stack) in enumerate(zip(columns, stacks, strict=True)):
            if pad:
                filler = (column[-1].filler if column else None) or pad
                stack.append(filler(height - stack.height))
            band.put(stack, n * (self.column_width(len(stacks)) + GUTTER))
        return band

    def _add(self, band: Drawing) -> None:
        self._pages[-1].append(band)
        self.room -= band.height + self._gap

    def turn_page(self) -> None:
        self._rule_notes()
        self._pages.append([])
        self.room = self._later_room

    def _rule_notes(self) -> None:
        if place := self._notes:
            place.height += self.room + self._gap
            place.put(self.pen.notes_space(self.width, place.height))
            self._notes = None


def on_fewest_pages(
    rulebook: Rulebook,
    options: Options,
    write: Callable[[Flow], None],
    densities: Sequence[Density] = DENSITIES,
    tone: str = "",
) -> Work[Flow]:
    """Returns the document at the loosest density that needs no more pages than the closest."""
    attempts = []
    for density in densities:
        yield 0
        pen = Pen(rulebook, colour=options.colour, density=density, tone=tone)
        attempts.append(flow := Flow(pen, options, gap=2 * pen.gap))
        write(flow)
        if flow.page_count == 1:
            break
    return min(attempts, key=lambda flow: flow.page_count)


def _chunks(pieces: Sequence[Piece], tallest: float) -> list[Piece]:
    """Joins the pieces that cling to each other, as far as a column can hold them."""
    chunks, run, height = [], list[Piece](), 0.0
    for piece, following in pairwise([*pieces, None]):
        assert piece is not None
        run.append(piece)
        height += piece.gap + piece.drawing.height
        if not (following and piece.clings and height + following.drawing.height < tallest / 2):
            chunks.append(run[0]._replace(drawing=stacked(run), filler=piece.filler))
            run, height = [], 0
    return chunks


def _fill(chunks: Sequence[Piece], columns: int, room: float, tidy: bool = False) -> list[int]:
    """Returns where each column ends. A tidy one ends only where a section does."""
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
