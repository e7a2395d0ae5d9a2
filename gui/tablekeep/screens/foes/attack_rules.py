"""The part of the stat-block editor for an attack's area, uses and save."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QWidget

from tablekeep import widgets as w
from tablekeep.screens.foes.dice_field import DiceField
from tablekeep.theme import Space
from tablekeep_rules.documents.foe import RENEWALS, FoeAttack, Save
from tablekeep_rules.editing.prep import foe_form
from tablekeep_rules.engine.creature.foe_entries import is_rolled_under_a_stat
from tablekeep_rules.packs.entries import spoken
from tablekeep_rules.packs.rulebook import Rulebook


class AttackRules(QWidget):
    """Stays folded behind a button until the attack has such rules or the GM asks for them."""

    # The attack as changed.
    edited = Signal(object)

    def __init__(self, whose: str) -> None:
        super().__init__()
        self._whose = whose
        self._shown: tuple[FoeAttack, Rulebook] | None = None
        self._fields: _Fields | None = None
        self._unfold = w.button("Area, save or uses", self._open, kind="quiet", icon="plus")
        self._unfold.setAccessibleName(f"Area, save or uses of {whose}")
        self._column = w.column(w.row(self._unfold, w.STRETCH), gap=0)
        self.setLayout(self._column)

    def show_value(self, attack: FoeAttack, rulebook: Rulebook) -> None:
        self._shown = attack, rulebook
        if self._fields:
            self._fields.show_value(attack, rulebook)
        elif attack.save or attack.area or attack.uses or attack.recharge or attack.to_hit_dice:
            self._open()

    def _open(self) -> None:
        if self._shown and not self._fields:
            self._fields = _Fields(self._whose)
            self._fields.edited.connect(self.edited)
            self._fields.show_value(*self._shown)
            self._column.addWidget(self._fields)
            self._fields.show()
            self._unfold.hide()


class _Fields(QWidget):
    """The controls themselves, which most attacks never need."""

    # The attack as changed.
    edited = Signal(object)

    def __init__(self, whose: str) -> None:
        super().__init__()
        self._attack = FoeAttack()
        self._rulebook: Rulebook | None = None
        self._area = w.check_box("Area")
        self._area.setAccessibleName(f"Area of {whose}")
        self._uses = w.NumberField(f"Uses of {whose}", high=999)
        periods = [(key, f"a {word}") for key, word in RENEWALS.items()]
        self._per = w.DropDown(f"Renewal of {whose}", periods)
        self._recharge = w.NumberField(f"Recharge of {whose}", high=99)
        self._catches = w.NumberField(f"Number caught by {whose}", high=999)
        self._catches.setToolTip(w.tooltip("How many the simulator takes this area to catch"))
        self._crowd = w.panel(w.row(w.labelled(self._catches, "Catches (0: usual)")))
        self._understood = w.caption(wrap=True)
        self._dice = DiceField(f"Dice added to hit of {whose}", blank="")
        self._check = w.DropDown[str](f"Save against {whose}", [])
        self._needs = w.NumberField(f"DC of {whose}", high=999)
        self._dc = w.panel(w.row(w.labelled(self._needs, "DC")))
        self._half = w.check_box("Half on a save")
        self._half.setAccessibleName(f"Half on a save against {whose}")
        self._damage = DiceField(f"Damage on a failed save against {whose}", blank="")
        self._effect = w.TextField(
            f"Effect of a failed save against {whose}", placeholder="stunned 1d4 rounds"
        )
        self._save = w.panel(
            w.column(
                w.row(
                    self._dc,
                    _level(self._half),
                    (w.labelled(self._damage, "Failure adds"), 1),
                ),
                w.labelled(self._effect, "Failure also means"),
                self._understood,
            )
        )
        limits = w.row(
            w.labelled(self._uses, "Uses (0: any)"),
            w.labelled(self._per, "Counted in"),
            w.labelled(self._recharge, "Recharge, in rounds"),
            (w.labelled(self._dice, "Dice added to hit"), 1),
        )
        reach = w.row(w.labelled(self._check, "Save"), _level(self._area), self._crowd, w.STRETCH)
        self.setLayout(w.column(limits, reach, self._save))
        self._area.clicked.connect(lambda: self._edit(area=self._area.isChecked()))
        self._uses.valueChanged.connect(lambda uses: self._edit(uses=uses))
        self._recharge.valueChanged.connect(lambda rounds: self._edit(recharge=rounds))
        self._catches.valueChanged.connect(lambda catches: self._edit(catches=catches))
        self._per.chosen.connect(lambda per: self._edit(per=per))
        self._dice.accepted.connect(lambda dice: self._edit(to_hit_dice=dice))
        self._check.chosen.connect(self._choose_save)
        self._needs.valueChanged.connect(lambda needs: self._edit_save(needs=needs))
        self._half.clicked.connect(lambda: self._edit_save(half=self._half.isChecked()))
        self._damage.accepted.connect(lambda damage: self._edit_save(damage=damage))
        self._effect.committed.connect(lambda effect: self._edit_save(effect=effect))

    def show_value(self, attack: FoeAttack, rulebook: Rulebook) -> None:
        self._attack, save, checks = attack, attack.save, foe_form.saves(rulebook)
        self._rulebook = rulebook
        offered = dict.fromkeys(("", *checks, save.check if save else ""))
        self._check.set_options([(each, spoken(each) or "None") for each in offered])
        self._check.show_value(save.check if save else "")
        self._area.setChecked(attack.area)
        self._uses.show_value(attack.uses)
        self._per.show_value(attack.per)
        self._recharge.show_value(attack.recharge)
        self._catches.show_value(attack.catches)
        self._crowd.setVisible(attack.area)
        self._dice.show_value(attack.to_hit_dice)
        self._save.setVisible(save is not None)
        if save:
            self._needs.show_value(save.needs)
            self._dc.setVisible(not is_rolled_under_a_stat(save.check, rulebook))
            self._half.setChecked(save.half)
            self._damage.show_value(save.damage)
            self._effect.show_value(save.effect)
            w.show_text(self._understood, foe_form.effect_as_read(save.effect, rulebook))

    def _edit(self, **fields: object) -> None:
        self.edited.emit(self._attack.changed(**fields))

    def _choose_save(self, check: str) -> None:
        if not check:
            self._edit(save=None)
        elif self._attack.save:
            self._edit_save(check=check)
        elif self._rulebook:
            self._edit(save=Save(check=check, needs=foe_form.usual_dc(check, self._rulebook)))

    def _edit_save(self, **fields: object) -> None:
        if save := self._attack.save:
            self._edit(save=save.changed(**fields))


def _level(tick_box: QWidget) -> QLayout:
    """Leaves a caption's room above a tick box, so that it is level with the fields beside it."""
    return w.column(w.caption(" "), (tick_box, 1), gap=Space.XS)
