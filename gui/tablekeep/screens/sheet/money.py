"""The purse: its coins, and a line that gains or spends a sum."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QLineEdit

from tablekeep import widgets as w
from tablekeep.screens.sheet.tab import CharacterTab
from tablekeep.theme import Space, scaled
from tablekeep.widgets.remarks import insisted
from tablekeep.workspace import Workspace
from tablekeep_rules.building import purse
from tablekeep_rules.dice.syntax import MAX_NUMBER
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.coins import rates_text, sum_and_reason, sum_text
from tablekeep_rules.packs.entries import spoken


class MoneyCard(CharacterTab):
    """Shows a character's coins. Every change made here is a line of the ledger."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._coins: dict[str, w.NumberField] = {}
        self._purse, self._rates = w.row(), w.caption()
        self._debt = w.caption(tone="warn", wrap=True)
        self._line = QLineEdit()
        self._line.setAccessibleName("Sum and reason")
        self._line.textChanged.connect(lambda: w.withdraw_refusal(self._line))
        self._line.returnPressed.connect(self._move)
        w.for_one_item(self._line)
        spend = w.button("Spend", partial(self._move, "-"), icon="minus", tip="Enter")
        gain = w.button("Gain", partial(self._move, "+"), icon="plus", tip="Or begin with +")
        self._moves = w.panel(w.column(self._line, w.row((spend, 1), (gain, 1))))
        card = w.Card(self._purse, self._debt, self._moves, title="Money", margin=Space.M)
        card.header.addWidget(self._rates)
        self.setLayout(w.column(card))

    def refresh(self) -> None:
        game = self.sheet.game
        money = purse.with_gear_money_moved(self.character, game).money
        coins = list(dict.fromkeys((*game.coins, *money)))
        if coins != list(self._coins):
            w.clear(self._purse)
            self._coins = {
                coin: w.NumberField(spoken(coin), low=-MAX_NUMBER, high=MAX_NUMBER, signed=False)
                for coin in coins
            }
            for coin, field in self._coins.items():
                field.setMinimumWidth(scaled(60))
                field.valueChanged.connect(partial(self._count, coin))
                w.add(self._purse, (w.labelled(field, coin), 1))
        for coin, field in self._coins.items():
            field.show_value(money.get(coin, 0))
        in_debt = any(count < 0 for count in money.values())
        w.show_text(self._debt, purse.balance_text(self.character, game) * in_debt)
        self._rates.setText(rates_text(game))
        self._line.setPlaceholderText(f"12 {''.join(game.coins[:1])} at the market")
        self._moves.setVisible(bool(game.coins))
        self.setVisible(bool(coins))

    def _count(self, coin: str, count: int) -> None:
        game = self.sheet.game
        self.edit(f"Change {coin}", lambda own: purse.recounted(own, coin, count, game), coin)

    def _move(self, sign: str = "") -> None:
        typed, game = self._line.text().strip().replace("−", "-"), self.sheet.game
        typed_sign = typed[0] if typed.startswith(("+", "-")) else ""
        self._line.setFocus()
        try:
            coins, why = sum_and_reason(typed.removeprefix(typed_sign), game)
        except TablekeepError as error:
            w.refuse(self._line, str(error))
            return
        verb, move = (
            ("Gain", purse.gained) if (sign or typed_sign) == "+" else ("Spend", purse.spent)
        )
        debt = "" if verb == "Gain" else purse.shortfall(self.character, coins, game)
        if insisted(self._line, debt and f"{debt} Press again to owe it."):
            self.edit(f"{verb} {sum_text(coins, game)}", lambda own: move(own, coins, why, game))
            self._line.clear()
