"""Draws the blocks of a journal's page. A kind that it does not know is drawn as its words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage

from tablekeep.printing import motifs
from tablekeep.printing.drawing import ClippedImage, Drawing, Piece, Shape, together, unbroken
from tablekeep.printing.gm_page import foe_block, foe_groups, stat_block
from tablekeep.printing.pen import GREY, Pen
from tablekeep.printing.tables import TableColumn, table
from tablekeep.printing.text_layout import BOLD, Align, Run, Style, set_lines, set_text, width_of
from tablekeep.screens.journal.picture_files import image_of
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.editing.journal.clocks import Clock, count_in
from tablekeep_rules.editing.journal.reading import Comment
from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.editing.journal.treasure import TreasureTitle
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.pages import model
from tablekeep_rules.pages.model import SECRET, Block, Span, name_of
from tablekeep_rules.views.sheet import Sheet

_INSET, _INDENT, _TALLEST_PICTURE = 8, 15, 400
# Boxes and lists stop moving inwards here, however deeply they are nested.
_NARROWEST = 110
# A table with columns narrower than this is written out row by row.
_NARROWEST_CELL = 26
# The longest side of a picture in a table.
_THUMBNAIL = 72
_POINTS_TO_A_PIXEL = 0.75
_SHADE, _MARKED = "#efefef", "#d9cdee"
_ALIGNS: dict[str, Align] = {"center": "centre", "right": "right"}


class BlockWriter:
    """Turns blocks into pieces. It draws each stat block only once."""

    def __init__(self, pen: Pen, targets: Targets, *, for_players: bool) -> None:
        self.pen, self._targets, self._for_players = pen, targets, for_players
        self._drawn: list[Foe | Character | Encounter] = []

    def blocks(self, blocks: Iterable[Block], width: float, style: Style) -> list[Piece]:
        return [piece for block in blocks for piece in self.block(block, width, style)]

    def block(self, block: Block, width: float, style: Style) -> list[Piece]:
        pen = self.pen
        match block:
            case model.Heading():
                return self._heading(block, width)
            case model.Quote():
                return self._quotation(block.blocks, width)
            case model.Callout():
                return self._callout(block, width)
            case model.ListItem():
                return self._list_item(block, width, style)
            case model.Table():
                return self._table(block, width)
            case model.Picture():
                return self._picture(block, width)
            case model.Embed() if block.link.kind != "page":
                runs = [
                    (block.text, pen.strong),
                    ("  See above." * bool(block.link.kind), pen.aside),
                ]
                return self.thing(block.link, width) or pen.paragraph(runs, width)
            case model.Embed() if block.blocks:
                # A page's name may tell the players more than the part that they were given.
                source = f"FROM {name_of(block.link.id).upper()}" * (not self._for_players)
                lines = together(set_lines([(source, pen.label)], width), pen.gap) if source else []
                head = [each._replace(clings=True) for each in lines]
                return head + self.blocks(block.blocks, width, style)
            case model.Property():
                runs = [(f"{block.name.upper()}  ", pen.label), (block.text, pen.quiet)]
                return together(set_lines(runs, width), 1)
            case Comment():
                return pen.paragraph([("COMMENT  ", pen.label), (block.text, pen.aside)], width)
            case model.Divider():
                return [Piece(Drawing(pen.emblem(width / 2 - 4, 2, 8), height=12), pen.gap)]
        words = pen.paragraph(self._runs(block.spans, style), width, whole=3)
        return words + self.blocks(block.blocks, width, style)

    def _runs(self, spans: Iterable[Span], base: Style) -> list[Run]:
        runs = []
        for span in spans:
            # Links, dice and checks are what a GM's eye hunts for.
            stands_out = type(span) not in (Span, model.WebLink) or "mark" in span.styles
            style = base._replace(
                weight=BOLD if stands_out or "strong" in span.styles else base.weight,
                colour=self.pen.accent if stands_out else base.colour,
                italic=base.italic != ("em" in span.styles),
                struck="s" in span.styles,
            )
            if SECRET in span.styles:
                # It must stand out from read-aloud text too, which is in italics on a tint.
                style = style._replace(italic="em" in span.styles)
                style = (
                    style._replace(shade=_MARKED)
                    if self.pen.colour
                    else style._replace(colour=GREY)
                )
            runs.append((span.text, style))
        return runs

    def title(self, text: str, size: float, width: float) -> list[Piece]:
        """Draws a heading in the game's typeface, over a rule."""
        pen = self.pen
        lines = set_lines([(text, pen.title._replace(size=size, colour=pen.accent))], width)
        rule = Drawing(pen.accent_rule(width, 1, 0.6), height=1)
        first, *rest = (Piece(line, clings=True) for line in (*lines, rule))
        return [first._replace(gap=size, opens_section=True), *rest]

    def _heading(self, heading: model.Heading, width: float) -> list[Piece]:
        if heading.level <= 2:
            return self.title(heading.text, 17 - 2 * heading.level, width)
        lines = set_lines([(heading.text, self.pen.worked.sized(10.5))], width)
        return [piece._replace(clings=True) for piece in together(lines, 9)]

    def _quotation(self, blocks: Sequence[Block], width: float) -> list[Piece]:
        inside = self.blocks(blocks, _within(width), self.pen.body._replace(italic=True))
        return self._boxed(inside, width, self.pen.accent, self.pen.tint)

    def _callout(self, callout: model.Callout, width: float) -> list[Piece]:
        pen, room, is_secret = self.pen, _within(width), callout.gm_only
        if callout.blocks and isinstance(name := callout.blocks[0], TreasureTitle):
            listed = model.Paragraph(spans=callout.spans)
            callout = replace(callout, spans=name.spans, blocks=(listed, *callout.blocks[1:]))
        colour = GREY if is_secret else pen.accent
        title, pips = self._runs(callout.spans, pen.strong), []
        if isinstance(callout, Clock) and (count := count_in(callout.text)):
            title, pips = [(count.name, pen.strong)], [self._clock(count.filled, count.size, room)]
        # Its own title says more than "note" or "quote" does.
        is_plain = title and callout.kind in ("note", "info", "quote", "cite") and not is_secret
        tag = (
            "" if is_plain else f"{callout.kind_in_words.upper()}  ",
            pen.tag._replace(colour=colour),
        )
        head = [Piece(line, clings=True) for line in set_lines([tag, *title], room)]
        inside = self.blocks(callout.blocks, room, pen.body)
        inside[:1] = [each._replace(gap=2) for each in inside[:1]]
        return self._boxed(head + pips + inside, width, colour, _SHADE * (is_secret and pen.colour))

    def _clock(self, filled: int, size: int, width: float) -> Piece:
        step, accent = min(13, width / size), self.pen.accent
        rings = (motifs.rounded(QRectF(n * step, 0, step - 3, step - 3)) for n in range(size))
        marks = (Shape(ring, accent, 0.8, accent * (n < filled)) for n, ring in enumerate(rings))
        return Piece(Drawing(*marks, height=step), 3, clings=True)

    def _boxed(self, inside: list[Piece], width: float, edge: str, fill: str) -> list[Piece]:
        """Gives each piece its own strip of the box, so that the box can run on to a new column."""
        strips = []
        for n, piece in enumerate(inside):
            is_last = n == len(inside) - 1
            strip = Drawing().put(
                piece.drawing, (width - _within(width)) / 2, piece.gap if n else 6
            )
            strip.height += 5 * is_last
            # Strips overlap a little, or a viewer would show the seams.
            area = QRectF(0, 0, width, strip.height + 0.5 * (not is_last))
            strip.marks.append(Shape(motifs.rounded(area, 0), "", fill=fill))
            sides = [(area.topLeft(), area.bottomLeft()), (area.topRight(), area.bottomRight())]
            sides += [(area.topLeft(), area.topRight())] * (not n)
            sides += [(area.bottomLeft(), area.bottomRight())] * is_last
            strip.marks += [Shape(motifs.polygon(side), edge, 0.6) for side in sides]
            strips.append(Piece(strip, 0 if n else self.pen.gap + 2))
        return unbroken([*strips, Piece(Drawing(height=2))])

    def _list_item(self, item: model.ListItem, width: float, style: Style) -> list[Piece]:
        pen, marker = self.pen, "×" * item.done if item.done is not None else item.marker
        indent = max(_INDENT, width_of(marker, pen.worked) + 3) * (width > _NARROWEST)
        inside = self.blocks(item.blocks, width - indent, style) or [Piece(Drawing())]
        pieces = [each._replace(drawing=Drawing().put(each.drawing, indent)) for each in inside]
        pieces[0].drawing.put(set_text(marker, pen.worked, max(indent, _INDENT) - 3, "centre"))
        if item.done is not None:
            pieces[0].drawing.put(pen.box(QRectF(2, 1.5, 8, 8)))
        return [pieces[0]._replace(gap=2.5), *pieces[1:]]

    def _table(self, block: Block, width: float) -> list[Piece]:
        pen = self.pen
        grid = list(zip_longest(*(row.blocks for row in block.blocks), fillvalue=model.Cell()))
        rows = list(zip(*grid, strict=True))[1:]
        if not grid or width / len(grid) < _NARROWEST_CELL:
            return [piece for row in rows for piece in self._row_in_words(grid, row, width)]
        wanted = [max(width_of(cell.text[:80], pen.strong) for cell in each) + 8 for each in grid]
        # Short columns keep their room, and the wordy ones share the rest.
        fair = width / len(grid)
        rest, wordy = width - sum(r for r in wanted if r <= fair), sum(r > fair for r in wanted)
        columns = [
            TableColumn(head.text, room if room <= fair else rest / wordy, _align(head))
            for (head, *_), room in zip(grid, wanted, strict=True)
        ]
        points = width / sum(column.share for column in columns)
        rooms = [column.share * points - _INSET for column in columns]
        cells = [list(map(self._cell, row, rooms)) for row in rows]
        pieces = table(pen, columns, cells, width)
        return [*(each._replace(gap=pen.gap) for each in pieces[:1]), *pieces[1:]]

    def _row_in_words(
        self, grid: Sequence[Sequence[Block]], row: Sequence[Block], width: float
    ) -> list[Piece]:
        words = ("".join(e.text for e in cell.spans if not _is_picture(e)) for cell in row)
        facts = [(column[0].text, text) for column, text in zip(grid, words, strict=True)]
        pictures = (piece for cell in row for piece in self._thumbnails(cell, width))
        return [*self.pen.paragraph(self.pen.run_in(facts), width), *pictures]

    def _cell(self, cell: Block, width: float) -> list[Run | Drawing]:
        words = self._runs((each for each in cell.spans if not _is_picture(each)), self.pen.body)
        return [*words, *(each.drawing for each in self._thumbnails(cell, width))]

    def _thumbnails(self, cell: Block, width: float) -> list[Piece]:
        pictures = (model.Picture(spans=(each,)) for each in cell.spans if _is_picture(each))
        room = min(width, _THUMBNAIL)
        return [piece for each in pictures for piece in self._picture(each, room, _THUMBNAIL)]

    def _image(self, picture: model.Picture) -> QImage:
        link = picture.link
        return image_of(self._targets.folder, link.id) if link.kind == "picture" else QImage()

    def wants_the_whole_width(self, block: Block) -> bool:
        if isinstance(block, model.Picture):
            image = self._image(block)
            return image.width() > image.height() and (block.width or image.width()) >= 700
        return any(isinstance(b, model.TableRow) and len(b.blocks) > 4 for b in block.walk())

    def _picture(
        self, picture: model.Picture, width: float, tallest: float = _TALLEST_PICTURE
    ) -> list[Piece]:
        pen = self.pen
        if (image := self._image(picture)).isNull():
            return pen.paragraph([("A picture is missing here.", pen.aside)], width)
        widest = min(width, (picture.width or image.width()) * _POINTS_TO_A_PIXEL)
        keep = Qt.AspectRatioMode.KeepAspectRatio
        size = QSizeF(image.size()).scaled(widest, tallest, keep)
        image = pen.in_ink(image)
        area = QRectF((width - size.width()) / 2, 0, size.width(), size.height())
        return [
            Piece(Drawing(ClippedImage(image, motifs.rounded(area, 0)), height=area.height()), 8)
        ]

    def thing(self, link: model.Link, width: float) -> list[Piece]:
        """Draws what a link names, unless it is a stat block that has been drawn already."""
        pen, thing = self.pen, self._targets.thing(link)
        if isinstance(thing, Entry):
            return pen.defined(thing.name, thing.text, width)
        if not isinstance(thing, Foe | Character | Encounter) or thing in self._drawn:
            return []
        self._drawn.append(thing)
        if isinstance(thing, Encounter):
            return self._encounter(thing, width)
        sheet = Sheet.of(thing, pen.rulebook.carrying([thing]))
        is_foe = isinstance(thing, Foe)
        return foe_block(pen, sheet, width) if is_foe else stat_block(pen, sheet, (), width)

    def _encounter(self, encounter: Encounter, width: float) -> list[Piece]:
        pen, room = self.pen, _within(width)
        groups = foe_groups(encounter, pen.rulebook)
        self._drawn += (group.foe for group in encounter.groups)
        worth = f"  {encounter.xp:,} XP" * bool(encounter.xp)
        head = [("ENCOUNTER  ", pen.tag), (encounter.shown_name, pen.strong), (worth, pen.quiet)]
        foes = (
            f"{sheet.source.shown_name} × {len(copies)}" + f" ({entrance})" * bool(entrance)
            for sheet, copies, entrance in groups
        )
        facts = [
            ("Foes", ", ".join(foes)),
            *((each.name, each.described) for each in encounter.hazards),
            ("Running it", encounter.notes),
            ("Rewards", encounter.rewards),
        ]
        inside = pen.paragraph(head, room)
        inside += (p for term, text in facts if text for p in pen.defined(term, text, room))
        blocks = (stat_block(pen, sheet, copies, width) for sheet, copies, _ in groups)
        box = self._boxed(inside, width, pen.accent, pen.tint)
        return box + [piece for block in blocks for piece in block]


def _is_picture(span: Span) -> bool:
    return isinstance(span, model.Link) and span.embeds and span.kind == "picture"


def _within(width: float) -> float:
    return width - 2 * _INSET * (width > _NARROWEST)


def _align(cell: Block) -> Align:
    return _ALIGNS.get(cell.align, "left") if isinstance(cell, model.Cell) else "left"
