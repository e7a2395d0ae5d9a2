"""The framed stats across the top of a sheet. On a blank sheet the figures are left out."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from tablekeep.printing import motifs
from tablekeep.printing.drawing import Drawing, Piece, Shape, stacked
from tablekeep.printing.lettering import HEAVY, fitted, set_text, width_of
from tablekeep.printing.pen import GREY, PIP, WHITE, Pen
from tablekeep.theme.dice import die_outline
from tablekeep_rules.content.game import Block
from tablekeep_rules.views.sheet import Pool, Sheet, SheetValue

GAP = 7
_BLANK_PIPS, _MOST_PIPS = 40, 150


class Tile(NamedTuple):
    width: float
    height: float
    # Takes its area, which is larger than it asked for if its row has room to share.
    draw: Callable[[QRectF], Drawing]
    greed: float = 1


def in_rows(tiles: Sequence[Tile], width: float, gap: float = GAP) -> list[Piece]:
    rows: list[list[Tile]] = []
    for tile in tiles:
        if not rows or sum(each.width + GAP for each in rows[-1]) + tile.width > width:
            rows.append([])
        rows[-1].append(tile)
    return [Piece(_row(row, width), gap) for row in rows]


def _row(tiles: list[Tile], width: float) -> Drawing:
    spare = width + GAP - sum(tile.width + GAP for tile in tiles)
    share = spare / (sum(tile.greed for tile in tiles) or 1)
    row, x = Drawing(height=max(tile.height for tile in tiles)), 0.0
    height = row.height
    for tile in tiles:
        area = QRectF(0, 0, tile.width + share * tile.greed, height)
        row.put(tile.draw(area), x)
        x += area.width() + GAP
    return row


def cut(pen: Pen, outer: list[QPointF], inner: list[QPointF]) -> Drawing:
    """A bevelled stone or die."""
    return Drawing(
        Shape(motifs.polygon(outer), pen.accent, 1.2, pen.tint),
        Shape(motifs.polygon(inner), "", fill=WHITE),
        Shape(motifs.facets(outer, inner), pen.accent, 0.45),
    )


class Face:
    """Makes the tiles of one sheet."""

    def __init__(self, pen: Pen, sheet: Sheet, *, blank: bool) -> None:
        self.pen, self.sheet, self.blank = pen, sheet, blank
        self._height = pen.setting.frame
        self._shown: set[str] = set()

    def tiles(self, block: Block) -> Iterator[Tile]:
        # A blank sheet has every block, even those that stand in for each other.
        fresh = [key for key in block.shows if key in self.sheet.values and key not in self._shown]
        values, height = [self.sheet.values[key] for key in fresh], self._height
        self._shown.update(fresh)
        match block.block:
            case "stat-dice":
                for value in values:
                    yield Tile(96, min(height * 1.6, 90), partial(self._stat_die, value))
            case "scores":
                yield from (
                    Tile(78, max(52, height + 3), partial(self._score, each)) for each in values
                )
            case "big-die":
                yield from (
                    Tile(height + 58, height, partial(self._big_die, each), 0) for each in values
                )
            case "numbers":
                for value in values:
                    if value.id == self.pen.game.armor:
                        yield Tile(height + 6, height, partial(self._armor, value), 0.5)
                    else:
                        yield Tile(56, height, partial(self._number, value), 0.5)
            case "pools":
                spent = [
                    each for each in self.sheet.worn_scores(block.shows) if each.id in block.shows
                ]
                first, *rest = self._pools()
                yield Tile(200, height, partial(self.pool, first), 3)
                for pool in (*spent, *rest):
                    counted = pool.maximum is not None
                    yield Tile(208 if counted else 108, height, partial(self.pool, pool), counted)

    def _pools(self) -> list[Pool]:
        if not self.blank:
            return self.sheet.pools
        return self.sheet.pools[:1] + [
            Pool(key, spec.name, 0, 0 if spec.maximum else None)
            for key, spec in self.pen.game.pools.items()
        ]

    def _figure(self, text: str, area: QRectF, size: float = 20) -> Drawing:
        return self.pen.centred("" if self.blank else text, self.pen.figure.sized(size), area)

    def _die(self, sides: int, text: str, area: QRectF) -> Drawing:
        sides, bevel, size = 20 if self.blank else sides, area.width() * 0.1, area.width() * 0.32
        if die_outline(sides, area).size() == 3:
            # A triangle fills little of its circle, so it is drawn larger and lower.
            area = area.adjusted(-1.3 * bevel, 0, 1.3 * bevel, 2.6 * bevel)
            bevel, size = bevel * 1.4, size * 0.9
        elif sides == 6:
            area = area.adjusted(-bevel, -bevel, bevel, bevel)
        inside = area.adjusted(bevel, bevel, -bevel, -bevel)
        die = cut(self.pen, die_outline(sides, area).toList(), die_outline(sides, inside).toList())
        return die.put(self._figure(text, inside.adjusted(bevel / 2, 0, -bevel / 2, 0), size // 1))

    def _stat_die(self, value: SheetValue, area: QRectF) -> Drawing:
        side, pen = area.height() - 12, self.pen
        square = QRectF(area.center().x() - side / 2, 0, side, side)
        die = self._die(value.explained.number, f"d{value.text}", square)
        name = pen.label._replace(size=9.5, colour=pen.accent, weight=HEAVY)
        label = set_text(value.spec.name.upper(), name, area.width(), "centre")
        return die.put(label, 0, area.height() - label.height)

    def _big_die(self, value: SheetValue, area: QRectF) -> Drawing:
        side, pen, dice = area.height() + 2, self.pen, value.explained.dice.dice
        sides = dice[0].sides if dice else 0
        face = f"d{sides}" if value.text.startswith(f"d{sides}") else ""
        tile = Drawing().put(self._die(sides, face, QRectF(0, 0, side, side)), 1, -1)
        name, x = pen.label._replace(size=10, colour=pen.accent, weight=HEAVY), side + 7
        words, room = Drawing(), area.width() - x
        if (rest := value.text.removeprefix(face)) and not self.blank:
            words.append(set_text(rest, fitted(rest, pen.figure, room), room))
        words.append(
            set_text(value.spec.name.upper(), fitted(value.spec.name.upper(), name, room), room)
        )
        return tile.put(words, x, (area.height() - words.height) / 2)

    def _score(self, value: SheetValue, area: QRectF) -> Drawing:
        pen, width = self.pen, area.width()
        tile = pen.frame(area.adjusted(0, 0, 0, -7), double=True)
        tile.put(pen.caption(value.spec.name, width), 0, 4.5)
        middle = QRectF(6, 15, width / 2 - 6, area.height() - 30)
        tile.put(self._figure(value.text, middle, middle.height() * 0.8 // 1 + 2))
        now = middle.translated(middle.width(), 0).adjusted(3, 1, -4, -2)
        tile.put(pen.pencil_box(now, self._field(f"{value.spec.name} now")))
        medal = QRectF(width / 2 - 15, area.height() - 14, 30, 14)
        tile.put(Drawing(Shape(motifs.rounded(medal), pen.accent, 0.8, pen.tint or WHITE)))
        return tile.put(self._figure(value.aside, medal, 11))

    def _number(self, value: SheetValue, area: QRectF) -> Drawing:
        area = self._level_with_frames(area)
        name = value.spec.name
        name = (
            name if width_of(name.upper(), self.pen.label) < area.width() - 4 else value.spec.brief
        )
        tile = self.pen.frame(area).put(self.pen.caption(name, area.width()), 0, area.top() + 5)
        return tile.put(
            self._figure(value.text, area.adjusted(4, 13, -4, -1), self._height * 0.38 // 1)
        )

    def _armor(self, value: SheetValue, area: QRectF) -> Drawing:
        pen, area = self.pen, self._level_with_frames(area)
        half = area.height() * 0.46
        area = QRectF(area.center().x() - half, area.top(), 2 * half, area.height())
        tile = Drawing(
            Shape(motifs.shield(area), pen.accent, 1.2, pen.tint),
            Shape(motifs.shield(area.adjusted(3, 3.2, -3, -3.6)), pen.accent, 0.4, WHITE),
        )
        top = area.top() + area.height() * 0.15
        tile.put(pen.caption(value.spec.brief, area.width()), area.left(), top)
        return tile.put(self._figure(value.text, area.adjusted(7, 9, -7, -2), half * 0.8 // 1))

    def _level_with_frames(self, area: QRectF) -> QRectF:
        """Beside the taller dice, a frame keeps its own height."""
        slack = max(0, area.height() - self._height - 10) / 2
        return area.adjusted(0, slack, 0, -slack)

    def pool(self, pool: Pool, area: QRectF) -> Drawing:
        pen = self.pen
        name = (
            pen.game.values[key].name if (key := f"max_{pool.id}") in pen.game.values else pool.name
        )
        tile = pen.frame(area, double=True)
        title = pen.label._replace(colour=pen.accent, weight=HEAVY)
        tile.put(set_text(name.upper(), title, area.width() - 12), 10, 4.5)
        box = QRectF(10, 16, 36, area.height() - 22)
        tile.put(
            pen.pencil_box(box, self._field(pool.name), "" if self.blank else str(pool.current))
        )
        beside = QRectF(box.right() + 3, box.top(), 42, box.height())
        if pool.maximum is None:
            tile.put(self._figure(f"at {pool.current}", beside, 13))
            return tile
        if self.blank:
            tile.put(
                set_text("/", pen.figure._replace(colour=GREY, weight=400), 12),
                48.5,
                box.center().y() - 12,
            )
            tile.put(pen.pencil_box(box.translated(48, 0)))
        tile.put(self._figure(f"/ {pool.maximum}", beside, 18))
        if pool.current != pool.maximum and not self.blank:
            now = set_text(f"{pool.current} when printed", pen.aside, area.width() - 11, "right")
            tile.put(now, 0, 4.5)
        return tile.put(self._tally(pool, area.adjusted(102 if self.blank else 94, 14, -7, -5)))

    def _tally(self, pool: Pool, area: QRectF) -> Drawing:
        """Pips to cross off, as large as fit; or room for sums where there would be too many."""
        count = _BLANK_PIPS if self.blank else max(0, pool.maximum or 0)
        sides = (PIP,) if self.blank else (11, 9, PIP) if count <= _MOST_PIPS else ()
        fitting = []
        for side in sides:
            rows = self.pen.pips(count, area.width(), side=side)[: 2 if self.blank else None]
            tally = stacked(map(Piece, rows))
            narrow = self.pen.pips_width(min(count, 5), side) > area.width() + 4
            if tally.height <= area.height() + 4 and not narrow:
                fitting.append((len(rows), tally))
        if not fitting:
            area = area.adjusted(0, 2, -1, -1)
            hint = set_text("lost and regained", self.pen.aside, area.width() - 4, "right")
            return self.pen.pencil_box(area).put(hint, area.left(), area.bottom() - 11)
        _, tally = min(fitting, key=lambda option: option[0])
        return Drawing().put(tally, area.left(), area.center().y() - tally.height / 2)

    def _field(self, name: str) -> str:
        return f"{self.sheet.source.name} {name}".strip()
