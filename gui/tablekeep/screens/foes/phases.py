"""The parts of the stat-block editor for a foe's phases, and for whom it summons."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.foes.dice_field import DiceField
from tablekeep.screens.foes.fields import Attacks, Numbers, go_to_new, replaced
from tablekeep.theme import Space, scaled
from tablekeep.widgets.pool import WidgetPool
from tablekeep.widgets.word_picker import Suggester
from tablekeep_rules.documents.foe import MAX_PHASES, Foe, Phase, Summons
from tablekeep_rules.editing.prep import foe_form
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.rulebook import Rulebook

Bestiary = Callable[[], list[Foe]]

_SUMMONS_HINT = "Summon a foe: a name, or Imp x2, HP 4, 1d4"
_PHASES_HINT = "A phase begins as the foe loses HP. Its attacks replace those of the same name."


class _SummonsRow(QWidget):
    # The summons as changed, or None to remove it.
    edited = Signal(object)

    def __init__(self, whose: str, *, has_uses: bool) -> None:
        super().__init__()
        self._name = w.elided()
        self._count = DiceField(f"How many come for {whose}", blank="1")
        self._count.setFixedWidth(scaled(84))
        self._uses = w.NumberField(f"Uses a fight of {whose}", low=1, high=99)
        remove = w.icon_button("trash", f"Remove {whose}", partial(self.edited.emit, None))
        uses = [self._uses, w.muted("a fight")] if has_uses else []
        self.setLayout(w.row((self._name, 1), w.muted("×"), self._count, *uses, remove))
        self._count.accepted.connect(lambda count: self._edit(count=count))
        self._uses.valueChanged.connect(lambda uses: self._edit(uses=uses))

    def show_value(self, summons: Summons) -> None:
        self._summons = summons
        self._name.setText(str(summons.changed(count="1")))
        self._count.show_value(summons.count)
        self._uses.show_value(summons.uses)

    def _edit(self, **fields: object) -> None:
        self.edited.emit(self._summons.changed(**fields))


class SummonsList(QWidget):
    """Lists whom a foe summons as an action or, with `owner`, as one of its phases begins."""

    edited = Signal(object)

    def __init__(self, bestiary: Bestiary, owner: str = "") -> None:
        super().__init__()
        self._bestiary, self._owner = bestiary, owner
        self._rows: WidgetPool[_SummonsRow] = WidgetPool(self._new_row, w.column())
        self._adder = Suggester(f"Summon a foe{owner}", _SUMMONS_HINT)
        self.setLayout(w.column(self._rows, self._adder))
        self._adder.wanted.connect(lambda: self._adder.offer(foe.name for foe in bestiary()))
        self._adder.picked.connect(self._add)

    def show_value(self, summons: tuple[Summons, ...], rulebook: Rulebook) -> None:
        self._adder.setPlaceholderText(rulebook.game.worded(_SUMMONS_HINT))
        self._summons, self._rulebook = summons, rulebook
        for row, each in self._rows.paired_with(summons):
            row.show_value(each)

    def _new_row(self) -> _SummonsRow:
        place = len(self._rows.shown)
        row = _SummonsRow(f"summons {place + 1}{self._owner}", has_uses=not self._owner)
        row.edited.connect(partial(self._set, place))
        return row

    def _set(self, place: int, summons: Summons | None) -> None:
        if summons is None:
            w.commit_edits(self)
        self.edited.emit(replaced(self._summons, place, summons))

    def _add(self, typed: str) -> None:
        from tablekeep_rules.editing.prep.name_lookup import called_for

        try:
            called = called_for(typed, self._bestiary(), self._rulebook)
        except TablekeepError as error:
            self._adder.setText(typed)
            w.remark(self._adder, f"No one was added. {error}")
            return
        foe = called.source
        count = str(called.copies or foe.count_dice or 1)
        # The summoned summon no one, so their own summons need not be kept.
        phases = tuple(each.changed(summons=()) for each in foe.phases)
        summons = Summons(foe=foe.changed(summons=(), phases=phases), count=count)
        self.edited.emit((*self._summons, summons))


class _PhaseRow(QWidget):
    # The phase as changed, or None to remove it.
    edited = Signal(object)

    def __init__(self, number: int, bestiary: Bestiary) -> None:
        super().__init__()
        owner = f" in phase {number}"
        self._name = w.TextField(f"Name of phase {number}", placeholder="Enraged")
        self.setFocusProxy(self._name)
        self._at = w.NumberField(f"Percent of HP for phase {number}", low=1, high=99)
        self._number, self._at_label = number, w.caption("")
        self._text = w.TextField(f"Announcement of phase {number}", placeholder="What they see")
        self._numbers, self._attacks = Numbers(owner), Attacks(owner)
        self._only = w.check_box("It loses its earlier attacks")
        self._only.setAccessibleName(f"It loses its earlier attacks{owner}")
        self._summons = SummonsList(bestiary, owner)
        remove = w.icon_button("trash", f"Remove phase {number}", partial(self.edited.emit, None))
        self.setLayout(
            w.column(
                w.row(w.heading(f"Phase {number}"), w.STRETCH, remove),
                w.row(
                    (w.labelled(self._name, "Name"), 1),
                    w.column(self._at_label, self._at, gap=Space.XS),
                ),
                w.labelled(self._text, "Announcement"),
                self._numbers,
                self._attacks,
                w.row(self._attacks.adder, w.STRETCH, self._only),
                self._summons,
            )
        )
        for field, signal in {
            "name": self._name.committed,
            "at": self._at.valueChanged,
            "text": self._text.committed,
            "attacks": self._attacks.edited,
            "summons": self._summons.edited,
        }.items():
            signal.connect(partial(self._set, field))
        self._only.clicked.connect(lambda: self._set("only_these", self._only.isChecked()))
        self._numbers.edited.connect(self._set_value)

    def show_value(self, phase: Phase, before: Foe, rulebook: Rulebook) -> None:
        """Shows a phase. `before` has the numbers that hold until it begins."""
        self._phase, self._before = phase, before
        self._name.show_value(phase.name)
        self._at.show_value(phase.at)
        self._at.setAccessibleName(rulebook.game.worded(f"Percent of HP for phase {self._number}"))
        self._at_label.setText(rulebook.game.worded("At % of HP"))
        self._text.show_value(phase.text)
        slots = foe_form.slots_of(before.changed(values=before.values | phase.values), rulebook)
        self._numbers.show_value([each for each in slots if each.id != "max_hp"])
        self._attacks.show_value(phase.attacks, rulebook)
        self._only.setChecked(phase.only_these)
        self._summons.show_value(phase.summons, rulebook)

    def _set_value(self, value: str, amount: int | str) -> None:
        values = self._phase.values | {value: amount}
        if self._before.values.get(value) == amount:
            del values[value]
        self._set("values", values)

    def _set(self, field: str, value: object) -> None:
        self.edited.emit(self._phase.changed(**{field: value}))


class Phases(QWidget):
    """Lists a foe's phases, each with the numbers, attacks and summons that it brings."""

    edited = Signal(object)

    def __init__(self, bestiary: Bestiary) -> None:
        super().__init__()
        self._bestiary = bestiary
        self._rows: WidgetPool[_PhaseRow] = WidgetPool(self._new_row, w.column(gap=Space.L))
        self.adder = w.button("Add phase", self._add, kind="quiet", icon="plus")
        self._about = w.caption("", wrap=True)
        self.setLayout(w.column(self._about, self._rows))

    def show_value(self, foe: Foe, rulebook: Rulebook) -> None:
        self._phases, before = foe.phases, foe.changed(phases=())
        self._about.setText(rulebook.game.worded(_PHASES_HINT))
        self.adder.setVisible(len(foe.phases) < MAX_PHASES)
        for row, phase in self._rows.paired_with(foe.phases):
            row.show_value(phase, before, rulebook)
            before = before.changed(values=before.values | phase.values)

    def _new_row(self) -> _PhaseRow:
        place = len(self._rows.shown)
        row = _PhaseRow(place + 2, self._bestiary)
        row.edited.connect(partial(self._set, place))
        return row

    def _add(self) -> None:
        last = self._phases[-1].at if self._phases else 100
        self.edited.emit((*self._phases, Phase(at=max(last // 2, 1))))
        go_to_new(self._rows.shown[-1])

    def _set(self, place: int, phase: Phase | None) -> None:
        if phase is None:
            w.commit_edits(self)
        self.edited.emit(replaced(self._phases, place, phase))
