"""The odds of the dice in the tray are charted as they are typed."""

from collections.abc import Callable
from math import ceil

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedLayout

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep.widgets.chart import Bar, BarChart
from tablekeep_rules.dice.odds import Odds, percent

_EVERY_BAR_UP_TO = 30
_MOST_BARS = 300
_LARGEST_TARGET = 999_999_999
_LARGEST_DENOMINATOR = 10**9


def _bars_of(odds: Odds) -> list[tuple[int, float]]:
    """Returns the outcomes and chances to chart. A wide spread loses its tails and is sampled."""
    chances = [(outcome, chance) for outcome, chance, _ in odds.table()]
    if len(chances) > _EVERY_BAR_UP_TO:
        faintest = max(chance for _, chance in chances) / 2000
        visible = [index for index, (_, chance) in enumerate(chances) if chance >= faintest]
        chances = chances[visible[0] : visible[-1] + 1]
    step = ceil(len(chances) / _MOST_BARS)
    groups = (chances[start : start + step] for start in range(0, len(chances), step))
    return [max(group, key=lambda pair: pair[1]) for group in groups]


class OddsCard(w.Card):
    """This card charts a roll's odds, and gives the chance of reaching a number."""

    def __init__(self, count: Callable[[], None]) -> None:
        super().__init__(title="Odds")
        self.odds: Odds | None = None
        self._charted: list[tuple[int, float]] = []
        self._wanted: int | None = None
        self.summary = w.elided(tone="muted")
        w.add(self.header, self.summary)

        self.target = w.NumberField(
            "At least", low=-_LARGEST_TARGET, high=_LARGEST_TARGET, signed=False
        )
        self.target.setKeyboardTracking(True)
        self.target.valueChanged.connect(self._want)
        self.chance, self.fraction = w.number(tone="accent"), w.muted()
        self.chart = BarChart("Chance of each total")
        self.chart.bar_clicked.connect(self._aim_at_bar)
        at_least = w.row(
            w.body("At least"), self.target, self.chance, self.fraction, w.STRETCH, gap=Space.M
        )

        self.notice = w.muted(wrap=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.count = w.button("Work out the odds", count, icon="chart")
        self._pages = QStackedLayout()
        w.add(self.body, (self._pages, 1))
        self._pages.addWidget(w.panel(w.column(at_least, (self.chart, 1))))
        offer = w.row(w.STRETCH, self.count, w.STRETCH)
        self._pages.addWidget(w.panel(w.column(w.STRETCH, self.notice, offer, w.STRETCH)))

    def show_value(self, text: str, odds: Odds) -> None:
        """Charts the odds against the target that the user set, or else against their mean."""
        self.odds, self._charted = odds, _bars_of(odds)
        self.summary.setText(f"{text}: {odds.summary}")
        self._aim_at(ceil(odds.mean) if self._wanted is None else self._wanted)
        self._pages.setCurrentIndex(0)

    def show_notice(self, notice: str, *, offer_to_count: bool = False) -> None:
        self.odds = None
        self.summary.clear()
        self.notice.setText(notice)
        self.count.setVisible(offer_to_count)
        self._pages.setCurrentIndex(1)

    def _want(self, outcome: int) -> None:
        self._wanted = outcome
        self._aim_at(outcome)

    def _aim_at_bar(self, index: int) -> None:
        self._want(self._charted[index][0])

    def _aim_at(self, outcome: int) -> None:
        self.target.show_value(max(-_LARGEST_TARGET, min(outcome, _LARGEST_TARGET)))
        if not self.odds:
            return
        least = self.target.value()
        chance = self.odds.at_least(least)
        self.chance.setText(percent(chance))
        ways, rolls = chance.as_integer_ratio()
        self.fraction.setText(f"{ways:,} in {rolls:,}" if 1 < rolls <= _LARGEST_DENOMINATOR else "")
        self.chart.show_value(
            [Bar(str(total), each, percent(each), total >= least) for total, each in self._charted]
        )
