"""The block for what changes in play: HP, other pools, and the effects in force."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep import widgets as w
from tablekeep.screens.sheet.block import EFFECT, BlockView, OpenForm, RequestHandler
from tablekeep.screens.sheet.figures import MaximumButton
from tablekeep.theme import Space, scaled
from tablekeep.widgets.painting import health_tone
from tablekeep.widgets.remarks import insisted
from tablekeep_rules.dice.typed_number import split_sign
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.fight.harm_kinds import typed_harm
from tablekeep_rules.engine.fight.shorthand import WorkedOut
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.look import SheetBlock
from tablekeep_rules.views.adjusting import AdjustedNumber, adjusted_out_of_sight
from tablekeep_rules.views.emblems import effect_emblem
from tablekeep_rules.views.figures import value_figure
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.special_blocks import Lit
from tablekeep_rules.views.status import EffectChip, Pool, chips_of
from tablekeep_rules.wording import cut_short, dotted

_MOST_PIPS, _LONGEST_CHIP = 20, 34


def _chips_on_anyone(sheet: Sheet) -> list[tuple[str, EffectChip]]:
    """Returns the character's effects and those that it has put on stand-ins, by bearer."""
    return [(sheet.who.id, chip) for chip in sheet.effects] + [
        (other.id, chip._replace(name=f"{chip.name} on {other.name}"))
        for other in sheet.fight
        if other.is_stand_in
        for chip in chips_of(sheet.fight, other)
    ]


class _Gauge(QWidget):
    """Shows a pool as a count with − and +, and as pips where they fit."""

    def __init__(self, pool: Pool, block: PoolsBlock) -> None:
        super().__init__()
        self._pool, self._block = pool, block
        self._pips, self._count = w.Pips(pool.name), w.heading()
        self._count.setMinimumWidth(scaled(48))
        self._count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pips.requested.connect(self._set)
        self._pips.setEnabled(block.ask is not None)
        self._maximum = MaximumButton(block.ask)
        name = w.section(pool.name)
        name.setWordWrap(True)
        layout = w.row(name, self._pips, w.STRETCH, gap=Space.XS)
        if block.ask:
            less = w.icon_button("minus", f"Lower {pool.name}", partial(self._step, -1))
            more = w.icon_button("plus", f"Raise {pool.name}", partial(self._step, 1))
            w.add(layout, less, self._count, self._maximum, more)
        else:
            w.add(layout, self._count, self._maximum)
        self.setLayout(layout)

    def show_pool(self, sheet: Sheet, pool: Pool) -> None:
        self._pool, tone = pool, sheet.tone
        self._pips.tone = tone
        self._pips.show_value(pool.current, min(pool.maximum or 0, _MOST_PIPS))
        self._pips.setVisible(0 < (pool.maximum or 0) <= _MOST_PIPS)
        explained = f"max_{pool.id}" in sheet.values
        self._maximum.setVisible(explained)
        if explained:
            self._maximum.show_value(value_figure(sheet, f"max_{pool.id}"), tone)
        bare = explained or pool.maximum is None
        self._count.setText(f"{pool.current}" if bare else f"{pool.current} / {pool.maximum}")
        self._count.setMinimumWidth(scaled(20 if explained else 48))

    def _set(self, amount: int) -> None:
        self._step(amount - self._pool.current)

    def _step(self, by: int) -> None:
        if self._block.ask:
            self._block.ask(commands.AdjustPool(self._block.who, self._pool.id, by))


class PoolsBlock(BlockView):
    """Shows the pools and effects, with the controls for damage and healing."""

    def __init__(self, block: SheetBlock, ask: RequestHandler | None) -> None:
        super().__init__(block, ask)
        self.who = ""
        self._fight: Fight | None = None
        self._worded: Callable[[str], str] = str
        self._hp, self._max_hp = w.number(), MaximumButton(ask)
        self._bar = w.PoolBar("HP", figures=False)
        self._gauges: dict[str, _Gauge] = {}
        self._gauge_rows = w.column(gap=0)
        self._chips: tuple[list[tuple[str, EffectChip]], dict[AdjustedNumber, str]] | None = None
        self._effects = w.FlowLayout(gap=Space.XS)
        self._enders: dict[tuple[str, str], QWidget] = {}
        self._hp_name = w.section()
        top = w.row(self._hp_name, Space.XS, self._hp, self._max_hp, w.STRETCH, gap=Space.XS)
        self.amount = QLineEdit()
        if ask:
            # The banner has the bar.
            wounds = w.FlowLayout(w.panel(top), w.panel(w.row(*self._wound_controls(), gap=4)))
            card = w.Card(wounds, self._effects, self._gauge_rows, gap=6, margin=Space.M)
            self.setLayout(w.column(w.section("On me"), card, gap=6))
        else:
            parts = (top, self._bar, self._gauge_rows, self._effects)
            self.setLayout(w.column(w.Card(*parts, gap=2, margin=Space.M)))

    def _wound_controls(self) -> tuple[QWidget, ...]:
        amount = self.amount
        amount.setAccessibleName("Damage or healing")
        amount.setPlaceholderText("0")
        amount.setAlignment(Qt.AlignmentFlag.AlignCenter)
        amount.setFixedWidth(scaled(60))
        amount.returnPressed.connect(self._wound)
        amount.textChanged.connect(self._withdraw_refusal)
        self._hurt = w.button("Damage", partial(self._wound, ""), kind="danger")
        return amount, self._hurt, w.button("Heal", partial(self._wound, "+"))

    def show_sheet(self, sheet: Sheet, lit: Lit | None) -> bool:
        if self.who != sheet.who.id:
            self.who, self._chips = sheet.who.id, None
            self.amount.clear()
        self._fight = sheet.fight
        hp, *pools = [*sheet.pools, *sheet.worn_scores(self.block.shows)]
        self._hp_name.setText(hp.name.upper())
        self._hp.setText(str(hp.current).replace("-", "−"))
        w.restyle(self._hp, tone=health_tone(hp.current, hp.maximum or 1))
        self._max_hp.show_value(value_figure(sheet, "max_hp"), sheet.tone)
        self._bar.show_value(hp.current, hp.maximum or 0)
        if self.ask:
            self._worded = sheet.game.worded
            hint = "5 or 2d6 is damage, 5! ignores armour, +5 heals and =5 sets HP."
            hint += " A word can follow, as in +5 temp or 4 sub, or the start of a score’s name."
            self.amount.setToolTip(w.tooltip(self._worded(hint)))
            soak = sheet.game.values.get(sheet.game.soak)
            self._hurt.setToolTip(w.tooltip(f"{soak.name} is taken off for you." if soak else ""))
        for place, pool in enumerate(pools):
            if pool.id not in self._gauges:
                self._gauges[pool.id] = _Gauge(pool, self)
            if self._gauge_rows.indexOf(self._gauges[pool.id]) != place:
                self._gauge_rows.insertWidget(place, self._gauges[pool.id])
            self._gauges[pool.id].show_pool(sheet, pool)
        for key, gauge in self._gauges.items():
            gauge.setVisible(any(pool.id == key for pool in pools))
        if (chips := (_chips_on_anyone(sheet), adjusted_out_of_sight(sheet))) != self._chips:
            self._chips = chips
            self._show_chips(*chips, sheet)
        return True

    def _show_chips(
        self, chips: list[tuple[str, EffectChip]], adjusted: dict[AdjustedNumber, str], sheet: Sheet
    ) -> None:
        w.clear(self._effects)
        self._enders.clear()
        if self.ask:
            # These go first, so that a new chip never takes their place under the pointer.
            adding: tuple[tuple[str, str, OpenForm | AdjustedNumber], ...] = (
                ("Effect", "Add an effect", EFFECT),
                ("Modifier", "Adjust any number", AdjustedNumber("check_bonus")),
            )
            for text, name, request in adding:
                add = w.button(text, partial(self.ask, request), kind="chip", icon="plus", tip=name)
                add.setAccessibleName(name)
                self._effects.addWidget(add)
        for bearer, chip in chips:
            lasting = chip.worked if chip.effect.lasts == "removed" else ""
            text = dotted(chip.name, lasting or chip.ends)
            if self.ask:
                end = partial(self._end, bearer, chip)
                tip = f"{text}\n{chip.about}\n\nClick{' twice' * chip.is_permanent} to end it."
                room = max(_LONGEST_CHIP - len(chip.name), _LONGEST_CHIP // 2)
                left = chip.time_left or cut_short(lasting, room)
                short = dotted(cut_short(chip.name, _LONGEST_CHIP - len(left)), left)
                emblem = effect_emblem(sheet.rulebook, chip.effect)
                button = w.button(f"{short}  ×", end, kind="chip", icon=emblem, tip=tip)
                button.setAccessibleName(f"End {chip.name}")
                self._effects.addWidget(button)
                self._enders[bearer, chip.name] = button
            else:
                self._effects.addWidget(w.Chip(text, sheet.tone, tip=chip.about))
        if self.ask:
            for number, text in adjusted.items():
                adjust = partial(self.ask, number)
                self._effects.addWidget(w.button(text, adjust, kind="chip", icon="edit"))

    def _end(self, bearer: str, chip: EffectChip) -> None:
        doubt = f"{chip.about} Click again to remove it." * chip.is_permanent
        if self.ask and insisted(self._enders[bearer, chip.name], doubt):
            self.ask(commands.RemoveEffect(bearer, chip.effect))

    def _withdraw_refusal(self) -> None:
        w.withdraw_refusal(self.amount)

    def _wound(self, sign: str | None = None) -> None:
        """Applies the typed damage or healing. A button's sign replaces a typed one."""
        typed = self.amount.text().strip()
        self.amount.setFocus()
        if not (self.ask and self._fight and typed):
            return
        if sign is not None:
            typed = sign + split_sign(typed)[1]
        try:
            command = typed_harm(typed, self._fight, (self.who,))
        except TablekeepError as error:
            w.refuse(self.amount, self._worded(str(error)))
            return
        self.amount.clear()
        w.remark(self.amount, command.working if isinstance(command, WorkedOut) else "")
        self.ask(command)
