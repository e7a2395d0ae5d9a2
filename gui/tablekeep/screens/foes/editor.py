"""The stat-block editor. It saves nothing: whoever hosts it decides where the foe goes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import get_args

from PySide6.QtCore import QSize, QTimer, Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.foes.dice_field import DiceField
from tablekeep.screens.foes.fields import Abilities, Attacks, Numbers
from tablekeep.screens.foes.phases import Phases, SummonsList
from tablekeep.theme import Space, scaled
from tablekeep.widgets.word_picker import WordPicker
from tablekeep_rules.documents.foe import Foe, Rank
from tablekeep_rules.editing.prep import foe_form
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.limits import MAX_COMBATANTS, MAX_LEVELS
from tablekeep_rules.packs.bestiary import bestiary
from tablekeep_rules.packs.entries import Choice, id_of, spoken
from tablekeep_rules.packs.rulebook import Rulebook

_WHOLE_DAMAGE = "Type the whole damage, with any bonus from a stat in it. None is added."
# Long enough for the top of a dialog to have been painted.
_LOWER_CARDS_MS = 50


class FoeEditor(QWidget):
    """A tall column for a scrolling page. `edited` carries the foe after each change."""

    edited = Signal(object)

    def __init__(self, foe: Foe, rulebook: Rulebook, *, in_parts: bool = False) -> None:
        """With `in_parts`, the cards under the attacks come once the rest has been painted."""
        super().__init__()
        self.name = w.TextField("Name")
        self._rank = w.DropDown("Rank", [(rank, rank.capitalize()) for rank in get_args(Rank)])
        self._level = w.NumberField("Level", high=MAX_LEVELS)
        self._count = w.NumberField("Usual number", low=1, high=MAX_COMBATANTS)
        self._count_dice = DiceField("Number, as dice", blank="")
        self._hp_of_each = w.TextField("HP of each", placeholder="7, 5, 9 or 2d8")
        self._hp_label = w.caption("")
        self._numbers, self._abilities = Numbers(), Abilities()
        self._attacks = Attacks()
        # The GM's own foes, which can be summoned as well as the game's.
        self.own_foes: Callable[[], Iterable[Foe]] = list
        self._phases, self._summons = Phases(self._bestiary), SummonsList(self._bestiary)
        self._tags = WordPicker("Tags", "What it is or wears")
        self._immunities = WordPicker("Immunities", "What cannot hurt it")
        self._detail_fields: dict[str, w.TextField] = {}
        self._choice_fields: dict[str, w.DropDown[str]] = {}
        self._details = w.column()
        self._notes = w.TextArea("Notes", placeholder="How it looks, and how it fights")
        self._notes.setFixedHeight(scaled(92))
        self._treasure = w.TextField("Treasure", placeholder="What each one carries, with any dice")
        self._lay_out()
        self._listen()
        self.setFocusProxy(self.name)
        self.show_value(foe, rulebook)
        if in_parts:
            QTimer.singleShot(_LOWER_CARDS_MS, self, self._add_lower_cards)
        else:
            self._add_lower_cards()

    def _lay_out(self) -> None:
        self._level_box = w.panel(w.labelled(self._level))
        facts = (w.labelled(self._rank), self._level_box, w.labelled(self._count))
        own_hp = w.column(self._hp_label, self._hp_of_each, gap=Space.XS)
        varying = w.row((w.labelled(self._count_dice), 1), (own_hp, 2))
        identity = w.Card(w.labelled(self.name), w.row(*facts, w.STRETCH), self._numbers, varying)
        attacks = w.Card(w.caption(_WHOLE_DAMAGE, wrap=True), self._attacks, title="Attacks")
        w.add(attacks.header, self._attacks.adder)
        phases = w.Card(self._phases, title="Phases")
        w.add(phases.header, self._phases.adder)
        traits = [
            (w.column(w.section(name), picker, w.STRETCH), 1)
            for name, picker in (("Tags", self._tags), ("Immunities", self._immunities))
        ]
        self._waiting = [
            phases,
            w.Card(self._summons, title="Summons, as an action"),
            w.Card(self._abilities, title="Abilities"),
            w.Card(w.row(*traits, gap=Space.L)),
            w.Card(self._details, self._notes, w.labelled(self._treasure), title="Notes"),
        ]
        self._cards = w.column(identity, attacks, gap=Space.M)
        self.setLayout(self._cards)

    def _add_lower_cards(self) -> None:
        cards, self._waiting = self._waiting, []
        self._show_lower_cards()
        w.add(self._cards, *cards)

    def _listen(self) -> None:
        for field, signal in {
            "name": self.name.committed,
            "rank": self._rank.chosen,
            "level": self._level.valueChanged,
            "count_dice": self._count_dice.accepted,
            "attacks": self._attacks.edited,
            "phases": self._phases.edited,
            "summons": self._summons.edited,
            "abilities": self._abilities.edited,
            "immunities": self._immunities.edited,
            "notes": self._notes.committed,
            "treasure": self._treasure.committed,
        }.items():
            signal.connect(partial(self._set, field))
        self._tags.edited.connect(self._set_tags)
        self._count.valueChanged.connect(self._set_count)
        self._numbers.edited.connect(self._set_value)
        self._hp_of_each.committed.connect(self._set_hp_of_each)
        self._abilities.answered.connect(partial(self._set_within, "choices"))
        self._abilities.described.connect(self._set_special)

    def show_value(self, foe: Foe, rulebook: Rulebook) -> None:
        """Shows a foe. Call `leave_item` first when it is another foe."""
        self.foe, self._rulebook = foe, rulebook
        self.name.show_value(foe.name)
        self._rank.show_value(foe.rank)
        self._level.show_value(foe.level)
        self._level_box.setVisible(rulebook.game.has_levels)
        self._count.show_value(foe.count)
        self._count_dice.show_value(foe.count_dice)
        self._hp_label.setText(rulebook.game.worded("HP of each"))
        self._hp_of_each.setAccessibleName(self._hp_label.text())
        if not self._hp_of_each.hasFocus():
            self._hp_of_each.show_value(foe.hp_of_each)
        self._numbers.show_value(foe_form.slots_of(foe, rulebook))
        self._attacks.show_value(foe.attacks, rulebook)
        if not self._waiting:
            self._show_lower_cards()

    def _show_lower_cards(self) -> None:
        foe, rulebook = self.foe, self._rulebook
        offered = foe_form.suggestions(rulebook)
        self._phases.show_value(foe, rulebook)
        self._summons.show_value(foe.summons, rulebook)
        self._abilities.show_value(foe, rulebook)
        self._tags.show_value(foe.tags, offered.tags)
        self._immunities.show_value(foe.immunities, offered.immunities)
        self._show_details()
        self._notes.show_value(foe.notes)
        self._treasure.show_value(foe.treasure)

    def _bestiary(self) -> list[Foe]:
        return bestiary(self.own_foes(), self._rulebook.game_pack)

    def _show_details(self) -> None:
        choices = foe_form.stated_choices(self.foe, self._rulebook)
        details = foe_form.with_tags(self.foe, self.foe.tags, self._rulebook).details
        details = {label: text for label, text in details.items() if label != foe_form.SPECIAL}
        names = [choice.name for choice, _ in choices]
        if [*self._choice_fields, *self._detail_fields] != [*names, *details]:
            w.clear(self._details)
            self._choice_fields = {choice.name: self._choice_field(choice) for choice, _ in choices}
            self._detail_fields = {label: w.TextField(label) for label in details}
            for label, field in self._detail_fields.items():
                field.committed.connect(partial(self._set_within, "details", label))
                w.add(self._details, w.labelled(field, label[:40]))
        for label, text in details.items():
            self._detail_fields[label].show_value(text)
        for choice, answer in choices:
            self._choice_fields[choice.name].show_value(answer)

    def _choice_field(self, choice: Choice) -> w.DropDown[str]:
        field = w.DropDown(choice.name, [(each, spoken(each)) for each in choice.options])
        field.chosen.connect(partial(self._answer, choice))
        w.add(self._details, w.labelled(field))
        return field

    def _answer(self, choice: Choice, answer: str) -> None:
        self._set_tags((*(t for t in self.foe.tags if id_of(t) not in choice.options), answer))

    def _set_count(self, count: int) -> None:
        """Sets a fixed number, which takes the place of dice."""
        self._become(self.foe.changed(count=count, count_dice=""))

    def _set_value(self, value: str, amount: int | str) -> None:
        """Sets one of its numbers. HP that are typed here hold for every copy."""
        foe = foe_form.with_hp_of_each(self.foe, "") if value == "max_hp" else self.foe
        self._become(foe.changed(values=foe.values | {value: amount}))

    def _set_hp_of_each(self, text: str) -> None:
        try:
            foe = foe_form.with_hp_of_each(self.foe, text)
        except TablekeepError as error:
            w.refuse(self._hp_of_each, f"Not saved. {error}")
        else:
            w.withdraw_refusal(self._hp_of_each)
            self._become(foe)

    def _set_tags(self, tags: tuple[str, ...]) -> None:
        self._become(foe_form.with_tags(self.foe, tags, self._rulebook))

    def _other_details(self) -> dict[str, str]:
        return {k: text for k, text in self.foe.details.items() if k != foe_form.SPECIAL}

    def _set_special(self, text: str) -> None:
        if text.strip():
            self._set_within("details", foe_form.SPECIAL, text)
        else:
            self._set("details", self._other_details())

    def _set_within(self, field: str, key: str, value: object) -> None:
        self._set(field, {**getattr(self.foe, field), key: value})

    def _set(self, field: str, value: object) -> None:
        self._become(self.foe.changed(**{field: value}))

    def _become(self, foe: Foe) -> None:
        if foe != self.foe:
            self.show_value(foe, self._rulebook)
            self.edited.emit(self.foe)


class FoeDialog(w.Dialog):
    """The editor in a window of its own. Read `foe` once it is accepted."""

    def __init__(self, parent: QWidget, foe: Foe, rulebook: Rulebook, title: str) -> None:
        self.editor = FoeEditor(foe, rulebook, in_parts=bool(foe.phases))
        super().__init__(parent, title, (w.ScrollPage(self.editor, margin=0), 1), action="Done")
        # Enter belongs to the fields.
        self.confirm.setDefault(False)
        self.confirm.setShortcut("Ctrl+Return")
        self.confirm.setToolTip(w.tooltip("Ctrl+Enter"))
        self.resize(parent.window().size().boundedTo(QSize(scaled(680), scaled(680))))

    @property
    def foe(self) -> Foe:
        w.commit_edits(self)
        return self.editor.foe
