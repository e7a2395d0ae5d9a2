"""Draws the framed numbers across the top of a sheet. A blank sheet has only the frames."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from tablekeep.printing import motifs
from tablekeep.printing.drawing import Drawing, Piece, Shape
from tablekeep.printing.pen import WHITE, Pen
from tablekeep.printing.pools import pool_frame
from tablekeep.printing.text_layout import fitted, set_text, shortened, width_of
from tablekeep.theme.dice import die_outline
from tablekeep_rules.engine.procedures.checks import best_checks
from tablekeep_rules.packs.entries import spoken
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.views.sheet import Sheet, SheetValue
from tablekeep_rules.views.status import Pool

GAP = 7


class Tile(NamedTuple):
    """A framed number or pool, with its least size and its share of a row's spare width."""

    width: float
    height: float
    # Takes its area, which is larger than it asked for if its row has room to share.
    draw: Callable[[QRectF], Drawing]
    stretch: float = 1


def in_rows(tiles: Sequence[Tile], width: float, gap: float) -> list[Piece]:
    rows: list[list[Tile]] = []
    for tile in tiles:
        if not rows or sum(each.width + GAP for each in rows[-1]) + tile.width > width:
            rows.append([])
        rows[-1].append(tile)
    if rows[1:] and not any(tile.stretch for tile in rows[-1]):
        rows[-2:] = _shared_out(rows[-2], rows[-1], width)
    return [Piece(_row(row, width), gap) for row in rows]


def _shared_out(above: list[Tile], last: list[Tile], width: float) -> list[list[Tile]]:
    """Brings a tile that stretches down to a last row which would otherwise be mostly empty."""
    start = max((n for n, tile in enumerate(above) if tile.stretch), default=0)
    longer = above[start:] + last
    fits = sum(tile.width + GAP for tile in longer) - GAP <= width
    return [above[:start], longer] if start and fits else [above, last]


def _row(tiles: list[Tile], width: float) -> Drawing:
    spare = width + GAP - sum(tile.width + GAP for tile in tiles)
    share = spare / (sum(tile.stretch for tile in tiles) or 1)
    row, x = Drawing(height=max(tile.height for tile in tiles)), 0.0
    height = row.height
    for tile in tiles:
        area = QRectF(0, 0, tile.width + share * tile.stretch, height)
        row.put(tile.draw(area), x)
        x += area.width() + GAP
    return row


def cut(pen: Pen, outer: list[QPointF], inner: list[QPointF]) -> Drawing:
    """Draws a bevelled stone or die."""
    return Drawing(
        Shape(motifs.polygon(outer), pen.accent, 1.2, pen.tint),
        Shape(motifs.polygon(inner), "", fill=WHITE),
        Shape(motifs.facets(outer, inner), pen.accent, 0.45),
    )


class TileMaker:
    """Makes the tiles of one sheet."""

    def __init__(self, pen: Pen, sheet: Sheet, *, blank: bool) -> None:
        self.pen, self.sheet, self.blank = pen, sheet, blank
        self._height = pen.density.frame
        self._shown: set[str] = set()

    def tiles(self, block: SheetBlock) -> Iterator[Tile]:
        # A blank sheet has every block, even those that stand in for each other.
        fresh = [key for key in block.shows if key in self.sheet.values and key not in self._shown]
        values, height = [self.sheet.values[key] for key in fresh], self._height
        self._shown.update(fresh)
        for value in values:
            match block.block:
                case "dice":
                    yield Tile(96, min(height * 1.6, 90), partial(self._stat_die, value))
                case "scores":
                    yield Tile(78, max(52, height + 3), partial(self._score, value))
                case "big-die":
                    yield Tile(height + 58, height, partial(self._big_die, value), 0)
                case "numbers" if value.id == self.pen.game.armor:
                    yield Tile(height + 6, height, partial(self._armor, value), 0.5)
                case "numbers":
                    yield Tile(56, height, partial(self._number, value), 0.5)
        if block.block == "pools":
            hp, *rest = self.pools()
            yield self.pool(hp, 200, stretch=3)
            for pool in rest:
                yield self.pool(pool, 108, 0) if pool.maximum is None else self.pool(pool, 208, 1)

    def defences(self) -> Iterator[Tile]:
        """Yields the roll that the target of an attack makes, in a game that has one."""
        if step := self.pen.game.best_roll("target"):
            for check in best_checks(self.sheet.who, step, frozenset())[:1]:
                title = step.label or spoken(step.name)
                draw = partial(self._defence, title, check.name, check.roll.dice.short)
                yield Tile(60, self._height, draw, 0.5)

    def pool(self, pool: Pool, width: float, stretch: float) -> Tile:
        draw = partial(pool_frame, self.pen, pool, blank=self.blank)
        return Tile(width, self._height, draw, stretch)

    def pools(self) -> list[Pool]:
        """Returns HP, then the scores that are spent in play, then the other pools."""
        shown = self.pen.game.shown_by("pools")
        spent = [each for each in self.sheet.worn_scores(shown) if each.id in shown]
        hp, *rest = self.sheet.pools
        if not self.blank:
            return [hp, *spent, *rest]
        return [each._replace(maximum=0) for each in (hp, *spent)] + [
            Pool(key, spec.name, 0, (spec.maximum.fixed or 0) if spec.maximum else None)
            for key, spec in self.pen.game.pools.items()
        ]

    def _figure(self, key: str, label: str, text: str, area: QRectF, size: float) -> Drawing:
        style = self.pen.figure.sized(size)
        return self.pen.entered(key, label, "" if self.blank else text, style, area)

    def _value(self, value: SheetValue, area: QRectF, size: float, text: str = "") -> Drawing:
        return self._figure(f"value:{value.id}", value.spec.name, text or value.text, area, size)

    def _die(self, value: SheetValue, sides: int, text: str, area: QRectF) -> Drawing:
        sides, bevel, size = 20 if self.blank else sides, area.width() * 0.1, area.width() * 0.32
        if die_outline(sides, area).size() == 3:
            # A triangle fills little of its circle, so it is drawn larger and lower.
            area = area.adjusted(-1.3 * bevel, 0, 1.3 * bevel, 2.6 * bevel)
            bevel, size = bevel * 1.4, size * 0.9
        elif sides == 6:
            area = area.adjusted(-bevel, -bevel, bevel, bevel)
        inside = area.adjusted(bevel, bevel, -bevel, -bevel)
        die = cut(self.pen, die_outline(sides, area).toList(), die_outline(sides, inside).toList())
        face = inside.adjusted(bevel / 2, 0, -bevel / 2, 0)
        return die.put(self._value(value, face, size // 1, text)) if text or self.blank else die

    def _stat_die(self, value: SheetValue, area: QRectF) -> Drawing:
        side, pen = area.height() - 12, self.pen
        square = QRectF(area.center().x() - side / 2, 0, side, side)
        die = self._die(value, value.explained.number, f"d{value.text}", square)
        name = pen.tag.sized(9.5)
        label = set_text(value.spec.name.upper(), name, area.width(), "centre")
        return die.put(label, 0, area.height() - label.height)

    def _big_die(self, value: SheetValue, area: QRectF) -> Drawing:
        side, pen, dice = area.height() + 2, self.pen, value.explained.dice.dice
        sides = dice[0].sides if dice else 0
        face = f"d{sides}" if value.text.startswith(f"d{sides}") else ""
        tile = Drawing().put(self._die(value, sides, face, QRectF(0, 0, side, side)), 1, -1)
        name, x = value.spec.name.upper(), side + 7
        words, room = Drawing(), area.width() - x
        if (rest := value.text.removeprefix(face)) and not self.blank:
            words.append(set_text(rest, fitted(rest, pen.figure, room), room))
        words.append(set_text(name, fitted(name, pen.tag.sized(10), room), room))
        return tile.put(words, x, (area.height() - words.height) / 2)

    def _score(self, value: SheetValue, area: QRectF) -> Drawing:
        pen, width = self.pen, area.width()
        worn = (each for each in self.sheet.worn_scores() if each.id == value.id)
        whole = "" if self.blank else next((f"of {each.maximum}" for each in worn), "")
        if not value.aside:
            tile = pen.frame(area, double=True).put(pen.caption(value.spec.name, width), 0, 5.5)
            inside = area.adjusted(6, 15, -6, -4)
            tile.put(set_text(whole, pen.aside, width - 6, "right"), 0, area.height() - 14)
            return tile.put(self._value(value, inside, min(inside.height() * 0.7 // 1, 30)))
        tile = pen.frame(area.adjusted(0, 0, 0, -7), double=True)
        tile.put(pen.caption(value.spec.name, width), 0, 4.5)
        middle = QRectF(6, 15, width / 2 - 6, area.height() - 30)
        tile.put(self._value(value, middle, middle.height() * 0.8 // 1 + 2))
        now = middle.translated(middle.width(), 0).adjusted(3, 1, -4, -2)
        tile.put(pen.pencil_box(now, f"pool:{value.id}", f"{value.spec.name} now"))
        tile.put(pen.centred(whole, pen.aside, now))
        medal = QRectF(width / 2 - 15, area.height() - 14, 30, 14)
        tile.put(Drawing(Shape(motifs.rounded(medal), pen.accent, 0.8, pen.tint or WHITE)))
        label, face = f"{value.spec.name} modifier", medal.adjusted(3, 0, -3, 0)
        return tile.put(self._figure(f"aside:{value.id}", label, value.aside, face, 11))

    def _number(self, value: SheetValue, area: QRectF) -> Drawing:
        area = self._level_with_frames(area)
        roomy = width_of(value.spec.name.upper(), self.pen.label) < area.width() - 4
        name = self.pen.caption(value.spec.name if roomy else value.spec.brief, area.width())
        figure = self._value(value, area.adjusted(4, 13, -4, -1), self._height * 0.38 // 1)
        return self.pen.frame(area).put(name, 0, area.top() + 5).put(figure)

    def _defence(self, title: str, check: str, roll: str, area: QRectF) -> Drawing:
        pen, area = self.pen, self._level_with_frames(area)
        tile = pen.frame(area, double=True).put(pen.caption(title, area.width()), 0, area.top() + 5)
        if not self.blank:
            how = shortened(check, pen.aside, area.width() - 10)
            tile.put(set_text(how, pen.aside, area.width(), "centre"), 0, area.bottom() - 14)
        inside = area.adjusted(5, 14, -5, -13)
        return tile.put(self._figure("check", title, roll, inside, self._height * 0.36 // 1))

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
        return tile.put(self._value(value, area.adjusted(7, 9, -7, -2), half * 0.8 // 1))

    def _level_with_frames(self, area: QRectF) -> QRectF:
        """Trims the area, so that a frame keeps its own height beside taller dice."""
        slack = max(0, area.height() - self._height - 10) / 2
        return area.adjusted(0, slack, 0, -slack)
