"""Draws level 0 characters and blank sheets four to a page."""

from __future__ import annotations

from PySide6.QtCore import QRectF

from tablekeep.printing import sheets
from tablekeep.printing.cut_pages import CutPages
from tablekeep.printing.drawing import BlankSpace, Drawing, Piece, one_under_another, stacked
from tablekeep.printing.facts import Fact, blank_facts, facts_of
from tablekeep.printing.masthead import fact_row, fitting_facts
from tablekeep.printing.options import PAPERS, Options
from tablekeep.printing.pen import SNUG, Pen
from tablekeep.printing.sections import Sections
from tablekeep.printing.text_layout import fitted, set_lines, set_text
from tablekeep.printing.tiles import TileMaker, in_rows
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.outline import details, figure_of
from tablekeep_rules.views.sheet import Sheet

_MARGIN, _INSET = 18, 11


class FourUpPages(CutPages):
    """Gathers quarter-page sheets."""

    def __init__(self, options: Options) -> None:
        paper = PAPERS[options.paper]
        width, height = paper.width / 2 - _MARGIN, paper.height / 2 - _MARGIN
        super().__init__(paper, width, height, across=2)
        self._options = options
        self._width, self._height = width - 2 * _INSET, height - 2 * _INSET

    def add(self, sheet: Sheet, *, blank: bool = False) -> list[Drawing]:
        """Adds a character. One that does not fit a quarter gets a full sheet."""
        pen = Pen(sheet.rulebook, colour=self._options.colour, density=SNUG, tone=sheet.tone)
        quarter = stacked(_pieces(pen, sheet, self._width, blank))
        if (spare := self._height - quarter.height - 6) < 0:
            return sheets.pages(sheet, self._options, blank=blank)
        quarter.append(pen.notes_space(self._width, spare), 6)
        quarter.owned_by(sheet.source.system, sheet.source.id)
        return self.gather([Drawing().put(quarter, _INSET, _INSET)])


def blank_four_up(rulebook: Rulebook, options: Options) -> list[Drawing]:
    quarters, blanks = FourUpPages(options), (sheets.blank_sheet(rulebook, n) for n in (1, 2, 3, 4))
    return [page for sheet in blanks for page in quarters.add(sheet, blank=True)]


def _pieces(pen: Pen, sheet: Sheet, width: float, blank: bool) -> list[Piece]:
    if blank:
        player, *asked = blank_facts(sheet)
        rows, pieces = [[Fact("name", "Name"), player], *fitting_facts(pen, asked, width)], []
    else:
        name = sheets.name_of(sheet)
        title = set_text(name, fitted(name, pen.title.sized(17), width - 20, least=11), width - 20)
        title.marks.append(pen.emblem(width - 14, 3, 14))
        pieces = [Piece(title), Piece(set_text(sheet.headline, pen.worked.sized(9), width))]
        calling = f"choice:{sheet.game.look.instead_of_class}"
        facts = [each for each in facts_of(sheet) if not (each.key == calling and each.value)]
        rows = [fitting_facts(pen, facts, width)[0]]
    pieces += [Piece(fact_row(pen, row, width), 1) for row in rows if row]
    for block in sheet.blocks:
        if sheets.is_framed(block) and block.block != "pools":
            pieces.append(Piece(_small_frames(pen, sheet, block, width, blank), 4))
    maker = TileMaker(pen, sheet, blank=blank)
    # Pools that only some characters have are left off a blank quarter.
    hp, *pools = (each for each in maker.pools() if not blank or each.maximum is not None)
    tiles = [maker.pool(hp, 80, 1), *(maker.pool(each, 80, 0.1) for each in pools)]
    pieces += in_rows([*maker.defences(), *(each._replace(height=38) for each in tiles)], width, 4)
    sections = Sections(pen, sheet, width, blank=blank)
    pieces.append(Piece(stacked(sections.attacks(2 if blank else 0)), 5))
    if blank:
        skills = (block for block in sheet.blocks if block.block == "skills")
        pieces += [piece for block in skills for piece in sections.pieces(block)]
        return pieces + pen.section("Gear", sections.purse() + sections.gear(3), width)
    titled = (each for each in sheet.blocks if each.block in ("numbers", "skills") and each.title)
    numbers = [(each.spec.name, each.text) for block in titled for each in sheet.values_in(block)]
    numbers += [(f"{e.spec.name} roll", e.rolls) for e in sheet.values.values() if e.rolls]
    pieces += pen.paragraph(pen.run_in(numbers), width)
    pieces += sections.abilities(sheet.abilities + sheet.listed_apart) + sections.effects()
    pieces += [Piece(Drawing(), 2), *sections.purse(), *sections.gear()]
    shown = {"Money", *(fact.label for fact in rows[0])}
    told = [
        (term, text)
        for term, text in details(sheet)
        if term not in shown and text not in sheet.headline
    ]
    runs = [run for term, text in told for run in ((term, pen.strong), (f" {text}  ", pen.body))]
    return pieces + pen.paragraph(runs, width)


def _small_frames(pen: Pen, sheet: Sheet, block: SheetBlock, width: float, blank: bool) -> Drawing:
    values, row = sheet.values_in(block), Drawing()
    for n, value in enumerate(values):
        each = (width + 3) / len(values) - 3
        frame = pen.frame(QRectF(0, 0, each, 30)).put(pen.caption(value.spec.brief, each), 0, 2.5)
        figure = (figure_of(value, block), pen.figure.sized(13))
        runs = [] if blank else [figure, (f" {value.aside}".rstrip(), pen.worked)]
        frame.put(one_under_another(set_lines(runs, each, "centre")), 0, 12)
        typed = "" if blank else figure[0]
        area = QRectF(4, 13, each - 8, 14)
        frame.blanks.append(
            BlankSpace(f"value:{value.id}", value.spec.name, area, typed, inked=True)
        )
        row.put(frame, n * (each + 3))
    return row
