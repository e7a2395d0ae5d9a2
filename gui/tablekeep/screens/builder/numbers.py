"""The builder's views of points to spend and dice to roll."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.builder.section import SectionHost, SectionView
from tablekeep.theme import Space, scaled
from tablekeep.widgets.pool import Recycler
from tablekeep.widgets.tabbing import focus_on
from tablekeep_rules.building.sections import PointsSection, RollField, RollSection, Stat
from tablekeep_rules.errors import TablekeepError

_CHANGES_SHOWN = 3
# With more points than this, they are typed.
_MOST_PIPS = 12


class _StatRow(w.Card):
    def __init__(self, stat: Stat, host: SectionHost) -> None:
        self._stat, self._host = stat, host
        self._total, self._hint = w.number(tone="accent"), w.Chip(tone="accent")
        self._total.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._total.setMinimumWidth(scaled(48))
        self._more = w.elided(small=True)
        self._more.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.pips = w.Pips(f"Points in {stat.name}")
        self.pips.requested.connect(self._spend)
        self._lower = w.icon_button(
            "minus", f"Lower {stat.name}", lambda: self._step(-1), kind="plain"
        )
        higher = w.icon_button("plus", f"Raise {stat.name}", lambda: self._step(1), kind="plain")
        words = w.column(
            w.row(w.heading(stat.name), self._hint, w.STRETCH),
            w.elided(stat.about, tone="muted", small=True),
            gap=0,
        )
        self._typed = w.NumberField(f"Points in {stat.name}", low=-999, high=999)
        self._typed.valueChanged.connect(self._spend)
        is_typed = stat.usual_most is None or stat.usual_most > _MOST_PIPS
        self.control: QWidget = self._typed if is_typed else self.pips
        buttons = w.row(w.STRETCH, self._lower, self.pips, higher, self._typed)
        controls = w.column(buttons, self._more, gap=0)
        for unused in (self._lower, self.pips, higher) if is_typed else (self._typed,):
            unused.hide()
        super().__init__(w.row(self._total, (words, 1), (controls, 1), gap=Space.M), margin=Space.S)

    def show_stat(self, stat: Stat, *, points_left: bool) -> None:
        self._stat = stat
        self._total.setText(stat.total)
        self._hint.show_value(stat.hint)
        self._hint.setHidden(not stat.hint)
        if self.control is self.pips:
            self.pips.show_value(stat.spent, max(stat.usual_most or 0, stat.spent))
        else:
            self._typed.show_value(stat.spent)
        self._lower.disable_because("" if stat.spent > 0 else "No points are spent on it.")
        self._more.setText("")
        if points_left:
            more = stat.make_preview()
            # The first change is the stat's own.
            follows = ", ".join(map(str, more.changes[1 : 1 + _CHANGES_SHOWN]))
            said = "At its cap" if more.objections else follows and f"One more: {follows}"
            self._more.setText(said)
            self._more.setToolTip(w.tooltip("\n".join(more.objections) or follows))
            w.restyle(self._more, tone="muted" if more.objections else "good")

    def _step(self, by: int) -> None:
        self._spend(self._stat.spent + by)

    def _spend(self, points: int) -> None:
        put = self._stat.put
        self._host.apply(lambda who: put(who, points), f"Change {self._stat.name}", None)


class PointsView(SectionView[PointsSection]):
    """Shows a row for each value on which points can be spent."""

    def build(self) -> None:
        self._rows = [_StatRow(stat, self.host) for stat in self.section.stats]
        w.add(self.body, *self._rows)

    def fill(self) -> None:
        for row, stat in zip(self._rows, self.section.stats, strict=True):
            row.show_stat(stat, points_left=self.section.left > 0)

    def first_open(self) -> QWidget | None:
        stats = self.section.stats
        is_open = self.section.left or not any(stat.spent for stat in stats)
        return self._rows[0].control if stats and is_open else None


class _RollBox(QWidget):
    # Enter was pressed on something that could be read.
    entered = Signal()

    _roll: RollField

    def __init__(self, host: SectionHost, *, tile: bool) -> None:
        super().__init__()
        self._host = host
        self._name, self._note = w.heading(), w.caption(wrap=True)
        self.field = w.TextField("")
        self.field.committed.connect(self._typed)
        self.field.returnPressed.connect(self._enter)
        self.field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._button = w.button("" if tile else "Roll", self._throw, icon="dice")
        # Tab goes from score to score, and Enter rolls one that is empty.
        self._button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        entry = w.row(self.field, self._button)
        if tile:
            w.restyle(self.field, role="score")
            self.setLayout(
                w.row(w.Card(self._name, entry, self._note, gap=Space.XS, margin=Space.M))
            )
        else:
            self.field.setFixedWidth(scaled(72))
            self.setLayout(entry)

    def show_roll(self, roll: RollField) -> None:
        self._roll = roll
        self._name.setText(roll.name)
        self.field.setAccessibleName(f"{roll.name} roll")
        self.field.setPlaceholderText(roll.dice)
        self.field.show_value("" if roll.value is None else str(roll.value))
        self._button.setAccessibleName(f"Roll {roll.name}")
        self._button.setToolTip(w.tooltip(f"Roll {roll.dice} (Enter in the empty box)"))
        self._say(roll.note)

    def _say(self, note: str, *, invalid: bool = False) -> None:
        self._note.setText(note)
        self._note.setVisible(bool(note) and self.isAncestorOf(self._note))
        self.field.setToolTip(w.tooltip(note))
        w.restyle(self._note, tone="danger" if invalid else "muted")
        w.restyle(self.field, invalid=invalid)

    def _typed(self, text: str) -> None:
        roll = self._roll
        try:
            value = roll.read(text)
        except TablekeepError as unreadable:
            self._say(str(unreadable), invalid=True)
        else:
            self._say(roll.note)
            self._host.apply(lambda who: roll.put(who, value), f"Set {roll.name}", roll.name)

    def _enter(self) -> None:
        if self.field.property("invalid"):
            self.field.selectAll()
            return
        if not self.field.text().strip():
            self._throw()
        self.entered.emit()

    def _throw(self) -> None:
        roll, random = self._roll, self._host.random
        self._host.apply(lambda who: roll.rolled(who, random), f"Roll {roll.name}", None)


class RollsView(SectionView[RollSection]):
    """Shows a box for each roll, which takes typed dice or rolls them."""

    def build(self) -> None:
        self._fields = Recycler[_RollBox]()
        self._holder = w.row() if self.section.inline else w.FlowLayout(cell_width=scaled(180))
        (self.tools if self.section.inline else self.body).insertLayout(0, self._holder)

    def fill(self) -> None:
        for field, roll in self._fields.matched(self.section.rolls, self._holder, self._new_field):
            field.show_roll(roll)

    def first_open(self) -> QWidget | None:
        rolls = zip(self._fields, self.section.rolls, strict=True)
        return next((each.field for each, roll in rolls if roll.value is None), None)

    def _new_field(self) -> _RollBox:
        def go_on() -> None:
            if later := self._fields[self._fields.index(made) + 1 :]:
                focus_on(later[0].field)
            else:
                self.host.move_on()

        made = _RollBox(self.host, tile=not self.section.inline)
        made.entered.connect(go_on)
        return made
