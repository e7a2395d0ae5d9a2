"""Draws a character's full sheet, or a blank one."""

from __future__ import annotations

from functools import partial

from tablekeep.printing.drawing import Drawing, Piece
from tablekeep.printing.facts import blank_facts, facts_of
from tablekeep.printing.flow import Flow, on_fewest_pages
from tablekeep.printing.masthead import fitting_facts, masthead
from tablekeep.printing.options import Options
from tablekeep.printing.pen import DENSITIES, GENEROUS, LEAST_NOTES, RULING, USUAL, Pen
from tablekeep.printing.sections import Sections
from tablekeep.printing.stat_checks import stat_panels
from tablekeep.printing.tiles import Tile, TileMaker, in_rows
from tablekeep_rules.documents.character import Character
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.special_blocks import stat_groups
from tablekeep_rules.work import Work, finished

# What can run long comes last, so that the first page has all that a turn needs.
_LATE_BLOCKS = ("gear", "table", "entries", "abilities")
_BOOK_BLOCKS = ("table", "entries")
_PORTRAIT_ROOM = 102


def pages(sheet: Sheet, options: Options, *, blank: bool = False) -> list[Drawing]:
    return finished(pages_in_steps(sheet, options, blank=blank))


def pages_in_steps(sheet: Sheet, options: Options, *, blank: bool = False) -> Work[list[Drawing]]:
    """Lays out a sheet. Spells and their like get a page of their own rather than be cramped."""
    rulebook, write = sheet.rulebook, partial(_write, sheet, blank)
    lay_out = partial(on_fewest_pages, rulebook, options, tone=sheet.tone)
    has_book = any(block.block == "entries" and sheet.listed_in(block) for block in sheet.blocks)
    # A beginner is kept to one page, however close the type.
    roomy = has_book and sheet.who.profile.level > 1
    flow = yield from lay_out(write, (GENEROUS, USUAL) if roomy else DENSITIES)
    if has_book and flow.page_count > 1:
        flow = yield from lay_out(partial(write, without=_BOOK_BLOCKS))
        flow.follow_with((yield from lay_out(partial(_write_book, sheet), DENSITIES[:-1])))
    drawn = flow.pages("" if blank else name_of(sheet))
    return [page.owned_by(rulebook.system, sheet.source.id) for page in drawn]


def blank_sheet(rulebook: Rulebook, nth: int = 1) -> Sheet:
    """Returns nobody's sheet. `nth` keeps its form fields apart from those of others."""
    return Sheet.of(
        Character.model_validate({"system": rulebook.system, "id": f"new{nth}"}), rulebook
    )


def blank_pages(rulebook: Rulebook, options: Options) -> list[Drawing]:
    return pages(blank_sheet(rulebook), options, blank=True)


def name_of(sheet: Sheet) -> str:
    return sheet.source.name.strip() or "Unnamed"


def is_framed(block: SheetBlock) -> bool:
    tiles = ("dice", "scores", "stat-checks", "big-die", "pools")
    return block.block in tiles or (block.block == "numbers" and not block.title)


def _write(sheet: Sheet, blank: bool, flow: Flow, without: tuple[str, ...] = ()) -> None:
    pen, width, column = flow.pen, flow.width, flow.column_width(2)
    source = sheet.source
    assert isinstance(source, Character)
    facts, longer = fitting_facts(pen, facts_of(sheet), width - _PORTRAIT_ROOM)
    if blank:
        facts, longer = blank_facts(sheet), []
    title, subtitle = ("", "") if blank else (name_of(sheet), sheet.headline)
    pen.use_tones(sheet.tones)
    flow.pour(masthead(pen, title, subtitle, width, portrait=source.portrait, facts=facts))
    if len(pen.accents) > 1:
        flow.pour([Piece(pen.band(width))])

    blocks = sheet.game.sheet if blank else [b for b in sheet.blocks if b.block not in without]
    maker, tiles, body = TileMaker(pen, sheet, blank=blank), list[Tile](), list[Piece]()
    pools = list[Tile]()
    for block in sorted(filter(is_framed, blocks), key=lambda block: block.block == "pools"):
        if block.block == "stat-checks" and (groups := stat_groups(sheet, block)):
            panels, overflow = stat_panels(pen, groups, block.caption, width, column, blank=blank)
            flow.pour(panels)
            body += overflow
        (pools if block.block == "pools" else tiles).extend(maker.tiles(block))
    tiles += maker.defences()
    rows = partial(in_rows, width=width, gap=pen.gap + 2.5)
    # The pools keep together, unless that would take another row.
    flow.pour(min(rows(tiles) + rows(pools), rows(tiles + pools), key=len))

    sections = Sections(pen, sheet, column, blank=blank)
    body += sections.effects()
    wide = [block for block in blocks if block.block == "tree"]
    for block in sorted(blocks, key=_lateness):
        body += [] if is_framed(block) or block in wide else sections.pieces(block)
    body += sections.henchmen(source)
    told = {fact.label: fact.value for fact in longer}
    told |= {"Background": source.background, "Notes": source.notes}
    told["Left out, as no pack has them"] = ", ".join(sheet.who.profile.missing)
    story = [p for term, text in told.items() if text for p in pen.defined(term, text, column)]
    flow.pour(body + pen.section("Story", story, column), 2, partial(pen.ruled, column))
    for block in wide:
        flow.pour(Sections(pen, sheet, width, blank=blank).pieces(block))
    flow.leave_notes(LEAST_NOTES + RULING if pen.density == GENEROUS else 0)
    _how_to_play(pen, flow)


def _write_book(sheet: Sheet, flow: Flow) -> None:
    """Writes the entries that are listed apart, each in full, after the tables that they use."""
    column = flow.column_width(2)
    flow.pen.use_tones(sheet.tones)
    sections = Sections(flow.pen, sheet, column)
    blocks = sorted((each for each in sheet.blocks if each.block in _BOOK_BLOCKS), key=_lateness)
    body = [piece for block in blocks for piece in sections.pieces(block, brief=False)]
    flow.turn_page()
    flow.pour(body, 2, partial(flow.pen.ruled, column))
    flow.leave_notes()


def _lateness(block: SheetBlock) -> int:
    return _LATE_BLOCKS.index(block.block) if block.block in _LATE_BLOCKS else -1


def _how_to_play(pen: Pen, flow: Flow) -> None:
    """Adds the core rules and the house rules, so that the page is enough to play from."""
    rulebook = pen.rulebook
    told = [
        (each.name, each.text)
        for each in rulebook.basics
        if "character" in each.tags and "derived" not in each.tags and each.text
    ]
    for rule in rulebook.house_rules.values():
        if rulebook.house[rule.id] != rule.default:
            told.append((f"House rule: {rule.name}", f"{rule.text} {rulebook.answer_to(rule)}."))
    notes = [[(f"{name}  ", pen.worked.sized(8)), (f"{text}  ", pen.quiet)] for name, text in told]
    if pen.density != GENEROUS:
        flow.pour(pen.paragraph([run for note in notes for run in note], flow.width))
    else:
        columns = 2 if len(notes) == 4 else min(len(notes), 3) or 1
        width = flow.column_width(columns)
        flow.pour([piece for note in notes for piece in pen.paragraph(note, width)], columns)
