"""The parts of the stat-block editor: its numbers, an attack, and its abilities."""

from __future__ import annotations

from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.foes.attack_rules import AttackRules
from tablekeep.screens.foes.dice_field import DiceField
from tablekeep.theme import Space, scaled
from tablekeep.widgets.pool import WidgetPool
from tablekeep.widgets.tabbing import pages_around
from tablekeep.widgets.word_picker import Suggester, WordPicker
from tablekeep_rules.dice.pool import as_dice
from tablekeep_rules.documents.foe import Foe, FoeAttack
from tablekeep_rules.editing.prep import foe_form
from tablekeep_rules.editing.prep.foe_form import Slot
from tablekeep_rules.engine.creature.problems import answers_to
from tablekeep_rules.engine.creature.profile import PendingChoice
from tablekeep_rules.packs import describe
from tablekeep_rules.packs.entries import id_of, spoken
from tablekeep_rules.packs.rulebook import Rulebook

_HIGHEST = 99_999
# Long enough for nested layouts to settle.
_SETTLING_MS = 50
T = TypeVar("T")


class Numbers(QWidget):
    """A field for each value that the game declares for a foe."""

    # A value's id, and its number or dice.
    edited = Signal(str, object)

    def __init__(self, owner: str = "") -> None:
        super().__init__()
        self._owner = owner
        self._shape: list[object] = []
        self._fields: dict[str, DiceField | w.NumberField | w.DropDown[int]] = {}
        self._grid = w.FlowLayout(cell_width=scaled(84))
        self.setLayout(self._grid)

    def show_value(self, slots: list[Slot]) -> None:
        shape: list[object] = [(slot.id, slot.spec, slot.takes_dice) for slot in slots]
        if shape != self._shape:
            self._shape = shape
            w.clear(self._grid)
            self._fields = {slot.id: self._field(slot) for slot in slots}
        for slot in slots:
            field = self._fields[slot.id]
            if not isinstance(field, DiceField):
                field.show_value(as_dice(slot.value).bonus)
            elif not field.hasFocus():
                field.show_value(slot.spec.shown(slot.value))

    def _field(self, slot: Slot) -> DiceField | w.NumberField | w.DropDown[int]:
        spec, edit = slot.spec, partial(self.edited.emit, slot.id)
        field: DiceField | w.NumberField | w.DropDown[int]
        if slot.takes_dice:
            field = DiceField(spec.name)
            field.accepted.connect(edit)
        elif spec.names:
            field = w.DropDown(spec.name, enumerate(spec.names))
            field.chosen.connect(edit)
        else:
            low = -_HIGHEST if spec.minimum is None else spec.minimum
            field = w.NumberField(spec.name, low=low, high=_HIGHEST, signed=spec.signed)
            field.valueChanged.connect(edit)
        field.setAccessibleName(spec.name + self._owner)
        field.setMinimumWidth(scaled(60))
        self._grid.addWidget(w.panel(w.labelled(field, spec.brief)))
        return field


class AttackRow(QWidget):
    """Edits one of a foe's attacks."""

    # The attack as changed, or None to remove it.
    edited = Signal(object)

    def __init__(self, whose: str) -> None:
        super().__init__()
        self._attack = FoeAttack()
        self._name = w.TextField(f"Name of {whose}")
        self.setFocusProxy(self._name)
        self._damage = DiceField(f"Damage of {whose}")
        self._to_hit = w.NumberField(f"Bonus to hit of {whose}", low=-99, high=99)
        ranges = [(each, spoken(each)) for each in ("melee", "ranged", "magic")]
        self._range = w.DropDown(f"Range of {whose}", ranges)
        self._tags = WordPicker(f"Tags of {whose}", "Add a tag")
        self._note = w.TextField(f"Note on {whose}", placeholder="What else a hit does")
        self._understood = w.caption(wrap=True)
        self._aim = w.panel(w.labelled(self._to_hit, "To hit"))
        remove = w.icon_button("trash", f"Remove {whose}", partial(self.edited.emit, None))
        numbers = w.row(
            (w.labelled(self._name, "Name"), 2),
            (w.labelled(self._damage, "Damage"), 1),
            self._aim,
            w.labelled(self._range, "Range"),
        )
        words = w.row(
            (w.column(self._note, w.STRETCH), 3), (self._tags, 2), w.column(remove, w.STRETCH)
        )
        self._rules = AttackRules(whose)
        self._rules.edited.connect(self.edited)
        self.setLayout(w.column(numbers, words, self._understood, self._rules))
        self._name.committed.connect(lambda name: self._edit(name=name))
        self._damage.accepted.connect(lambda damage: self._edit(damage=damage))
        self._to_hit.valueChanged.connect(lambda bonus: self._edit(to_hit=bonus))
        self._note.committed.connect(lambda note: self._edit(note=note))
        self._range.chosen.connect(lambda reach: self._edit(tags=(reach, *self._tags.words)))
        self._tags.edited.connect(lambda tags: self._edit(tags=(self._range.value, *tags)))

    def show_value(self, attack: FoeAttack, rulebook: Rulebook) -> None:
        self._attack = attack
        self._name.show_value(attack.name)
        self._damage.show_value(attack.damage)
        self._to_hit.show_value(attack.to_hit)
        self._aim.setVisible(foe_form.rolls_to_hit(rulebook))
        reach, tags = foe_form.reach_and_tags(attack)
        self._range.show_value(reach)
        self._tags.show_value(tags, foe_form.suggestions(rulebook).attack_tags)
        self._note.show_value(attack.note)
        w.show_text(self._understood, foe_form.note_as_read(attack, rulebook))
        self._rules.show_value(attack, rulebook)

    def _edit(self, **fields: object) -> None:
        self.edited.emit(self._attack.changed(**fields))


class Attacks(QWidget):
    """A row for each attack of a foe or, with `owner`, of one of its phases."""

    edited = Signal(object)

    def __init__(self, owner: str = "") -> None:
        super().__init__()
        self._owner = owner
        self._attacks: tuple[FoeAttack, ...] = ()
        self._rows: WidgetPool[AttackRow] = WidgetPool(self._new_row, w.column(gap=Space.L))
        self.adder = w.button("Add attack", self._add, kind="quiet", icon="plus")
        self.adder.setAccessibleName(f"Add attack{owner}")
        self.setLayout(w.column(self._rows))

    def show_value(self, attacks: tuple[FoeAttack, ...], rulebook: Rulebook) -> None:
        self._attacks = attacks
        for row, attack in self._rows.paired_with(attacks):
            row.show_value(attack, rulebook)

    def _new_row(self) -> AttackRow:
        place = len(self._rows.shown)
        row = AttackRow(f"attack {place + 1}{self._owner}")
        row.edited.connect(partial(self._set, place))
        return row

    def _add(self) -> None:
        self.edited.emit((*self._attacks, FoeAttack(damage="1d6")))
        go_to_new(self._rows.shown[-1])

    def _set(self, place: int, attack: FoeAttack | None) -> None:
        if attack is None:
            # What is half typed belongs to an attack that is about to move up a row.
            w.commit_edits(self)
        self.edited.emit(replaced(self._attacks, place, attack))


def go_to_new(row: QWidget) -> None:
    """Gives a row that has just been added the keyboard, and scrolls to it once it is laid out."""

    def scroll() -> None:
        for page in pages_around(row):
            page.ensureWidgetVisible(row)
            page.ensureWidgetVisible(row.focusWidget() or row)

    row.setFocus(Qt.FocusReason.TabFocusReason)
    QTimer.singleShot(_SETTLING_MS, row, scroll)


def replaced(things: tuple[T, ...], place: int, thing: T | None) -> tuple[T, ...]:
    """Returns the things with one of them changed or, for None, taken out."""
    return (*things[:place], *([] if thing is None else [thing]), *things[place + 1 :])


class Abilities(QWidget):
    """Any ability of the game, with no prerequisite asked, and the choices that it calls for.

    A name that the game does not have is kept as words, for the GM to rule on.
    """

    edited = Signal(object)
    # The key of a choice, and its answer.
    answered = Signal(str, str)
    # All the abilities that are only words, as one text.
    described = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._taken: tuple[str, ...] = ()
        self._shape: object = None
        self._ids: dict[str, str] = {}
        self._held: set[str] = set()
        self._answers: dict[str, w.TextField | w.DropDown[str]] = {}
        self._adder = Suggester("Add an ability", "Add an ability of the game, or your own")
        self._special = w.TextField("Special")
        self._special.committed.connect(self.described)
        self._own = w.panel(
            w.labelled(self._special, "Special: shown on the stat block, for you to rule on")
        )
        self._adder.picked.connect(self._add)
        self._rows = w.column(gap=Space.M)
        self.setLayout(w.column(self._rows, self._own, self._adder, gap=Space.M))

    def show_value(self, foe: Foe, rulebook: Rulebook) -> None:
        self._taken, pending_choices = foe.abilities, foe_form.asks_of(foe, rulebook)
        special = foe.details.get(foe_form.SPECIAL, "")
        self._special.show_value(special)
        self._own.setVisible(bool(special) or self._special.hasFocus())
        shape = (foe.abilities, rulebook, [pending.key for pending in pending_choices])
        if shape != self._shape:
            self._shape = shape
            self._rebuild(pending_choices, rulebook)
        for pending in pending_choices:
            self._answers[pending.key].show_value(pending.answer or pending.choice.default)

    def _rebuild(self, pending_choices: list[PendingChoice], rulebook: Rulebook) -> None:
        entries = rulebook.among(*foe_form.ability_kinds(rulebook.game))
        self._ids = {e.name: e.id for e in entries if e.repeats or e.id not in self._taken}
        self._held = {id_of(rulebook.name_of(each)) for each in self._taken}
        self._adder.offer(sorted(self._ids))
        w.clear(self._rows)
        for place, entry_id in enumerate(self._taken):
            entry, name = rulebook.entries.get(entry_id), rulebook.name_of(entry_id)
            cost = describe.cost_text(entry, rulebook.game) if entry else ""
            text = entry.text if entry else "Not in any pack that is switched on. It is kept."
            remove = w.icon_button("close", f"Remove {name}", partial(self._remove, place))
            top = w.row(w.heading(name), w.caption(cost, tone="accent"), w.STRETCH, remove)
            w.add(self._rows, w.column(top, w.caption(text, wrap=True), gap=0))
        self._answers = {
            pending.key: self._question(pending, rulebook) for pending in pending_choices
        }

    def _question(
        self, pending: PendingChoice, rulebook: Rulebook
    ) -> w.TextField | w.DropDown[str]:
        name, answer = (
            f"{pending.entry.name}: {pending.choice.name}",
            partial(self.answered.emit, pending.key),
        )
        field: w.TextField | w.DropDown[str]
        if pending.choice.free == "dice":
            field = dice = DiceField(name)
            dice.accepted.connect(answer)
        elif pending.choice.free:
            field = w.TextField(name, placeholder=", ".join(pending.choice.options[:3]))
            field.committed.connect(answer)
        else:
            offered = answers_to(pending, rulebook)
            field = w.DropDown(name, [(each, spoken(rulebook.name_of(each))) for each in offered])
            field.chosen.connect(answer)
        w.add(self._rows, w.labelled(field))
        return field

    def _add(self, typed: str) -> None:
        """Adds the ability with this whole name, or else keeps the words as a special ability.

        Part of a name does not count, since "Bite" is not a request for Frostbite.
        """
        if name := next((name for name in self._ids if id_of(name) == id_of(typed)), None):
            self.edited.emit((*self._taken, self._ids[name]))
        elif id_of(typed) in self._held:
            w.remark(self._adder, "It has that ability already.")
        else:
            self.described.emit("; ".join(filter(None, (self._special.text().strip(), typed))))

    def _remove(self, place: int) -> None:
        self.edited.emit(self._taken[:place] + self._taken[place + 1 :])
