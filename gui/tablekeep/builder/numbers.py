"""Points to spend and dice to roll."""

from __future__ import annotations

from PySide6.QtCore import Qt

from tablekeep import widgets as w
from tablekeep.builder.section import Desk, SectionView, matched, show_text
from tablekeep.theme import Space, scaled
from tablekeep_rules.building.sections import Points, Roll, Rolls, Stat
from tablekeep_rules.errors import TablekeepError

_CHANGES_SHOWN = 3


class _StatRow(w.Card):
    def __init__(self, stat: Stat, desk: Desk) -> None:
        self._stat, self._desk = stat, desk
        self._total, self._hint = w.number(tone="accent"), w.Chip(tone="accent")
        self._total.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._total.setMinimumWidth(scaled(48))
        self._more = w.elided(small=True)
        self._more.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._pips = w.Pips(f"Points in {stat.name}")
        self._pips.requested.connect(self._spend)
        self._lower = w.icon_button(
            "minus", f"Lower {stat.name}", lambda: self._step(-1), kind="plain"
        )
        higher = w.icon_button("plus", f"Raise {stat.name}", lambda: self._step(1), kind="plain")
        words = w.column(
            w.row(w.heading(stat.name), self._hint, w.STRETCH),
            w.elided(stat.about, tone="muted", small=True),
            gap=0,
        )
        controls = w.column(w.row(w.STRETCH, self._lower, self._pips, higher), self._more, gap=0)
        super().__init__(w.row(self._total, (words, 1), (controls, 1), gap=Space.M), margin=Space.S)

    def show_stat(self, stat: Stat) -> None:
        self._stat = stat
        self._total.setText(stat.total)
        self._hint.show_value(stat.hint)
        self._hint.setHidden(not stat.hint)
        self._pips.show_value(stat.spent, max(stat.usual_most, stat.spent))
        self._lower.disable_because("" if stat.spent > 0 else "No points are spent on it.")
        # The first change is the stat's own.
        follows = ", ".join(map(str, stat.more.changes[1 : 1 + _CHANGES_SHOWN]))
        said = next(iter(stat.more.objections), follows)
        self._more.setText(f"One more: {said}" if said else "")
        self._more.setToolTip(w.tooltip(said))
        w.restyle(self._more, tone="muted" if stat.more.objections else "text")

    def _step(self, by: int) -> None:
        self._spend(self._stat.spent + by)

    def _spend(self, points: int) -> None:
        put = self._stat.put
        self._desk.apply(lambda who: put(who, points), f"Change {self._stat.name}", None)


class PointsView(SectionView[Points]):
    def build(self) -> None:
        self._rows = [_StatRow(stat, self.desk) for stat in self.section.stats]
        w.add(self.body, *self._rows)

    def fill(self) -> None:
        for row, stat in zip(self._rows, self.section.stats, strict=True):
            row.show_stat(stat)


class _RollTile(w.Card):
    _roll: Roll

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._name, self._note = w.heading(), w.caption(wrap=True)
        self._field = w.TextField("")
        self._field.committed.connect(self._typed)
        self._field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        w.restyle(self._field, role="score")
        self._button = w.icon_button("dice", "Roll", self._throw, kind="plain")
        super().__init__(
            self._name, w.row(self._field, self._button), self._note, gap=Space.XS, margin=Space.M
        )

    def show_roll(self, roll: Roll) -> None:
        self._roll = roll
        self._name.setText(roll.name)
        self._field.setAccessibleName(f"{roll.name} roll")
        self._field.setPlaceholderText(roll.dice)
        self._field.show_value("" if roll.value is None else str(roll.value))
        self._button.setAccessibleName(f"Roll {roll.name}")
        self._button.setToolTip(w.tooltip(f"Roll {roll.dice}"))
        self._say(roll.note)

    def _say(self, note: str, *, invalid: bool = False) -> None:
        show_text(self._note, note)
        w.restyle(self._note, tone="danger" if invalid else "muted")
        w.restyle(self._field, invalid=invalid)

    def _typed(self, text: str) -> None:
        roll = self._roll
        try:
            value = roll.read(text)
        except TablekeepError as unreadable:
            self._say(str(unreadable), invalid=True)
        else:
            self._say(roll.note)
            self._desk.apply(lambda who: roll.put(who, value), f"Set {roll.name}", roll.name)

    def _throw(self) -> None:
        roll, random = self._roll, self._desk.random
        self._desk.apply(lambda who: roll.rolled(who, random), f"Roll {roll.name}", None)


class RollsView(SectionView[Rolls]):
    def build(self) -> None:
        self._tiles: list[_RollTile] = []
        self._grid = w.FlowLayout(cell_width=scaled(180))
        w.add(self.body, self._grid)

    def fill(self) -> None:
        rolls = self.section.rolls
        for tile, roll in matched(self._tiles, rolls, self._grid, lambda: _RollTile(self.desk)):
            tile.show_roll(roll)
