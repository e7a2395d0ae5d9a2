"""The simulator's charts show who drops, how long a fight takes and what the party has left."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from tablekeep import widgets as w
from tablekeep.screens.simulator.verdict import ChanceBar
from tablekeep.theme import Space, scaled
from tablekeep.widgets.chart import Bar, BarChart
from tablekeep_rules.dice.odds import percent
from tablekeep_rules.documents.campaign import RESTS, Encounter
from tablekeep_rules.packs.game import Game
from tablekeep_rules.simulation.results import BANDS, Results

_MOST_LISTED = 24
_CHART_HEIGHT = 112


class Drops(w.Card):
    """This card shows each party member's chance to drop."""

    def __init__(self) -> None:
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(Space.S)
        self._grid.setVerticalSpacing(Space.XS)
        self._grid.setColumnStretch(0, 2)
        self._grid.setColumnStretch(1, 3)
        super().__init__(self._grid, title="Chance to drop", margin=Space.M)
        self._party: dict[str, str] = {}
        self.rows: dict[str, tuple[ChanceBar, QLabel]] = {}

    def show_value(self, party: dict[str, str], results: Results) -> None:
        if party != self._party:
            self._lay_out(party)
        for key, (bar, figure) in self.rows.items():
            chance = results.share(results.dropped[key])
            bar.show_value(chance, "danger" if chance >= 0.5 else "warn")
            figure.setText(percent(chance))

    def _lay_out(self, party: dict[str, str]) -> None:
        self._party, self.rows = party, {}
        w.clear(self._grid)
        for line, (key, name) in enumerate(list(party.items())[:_MOST_LISTED]):
            bar, figure = self.rows[key] = ChanceBar(f"{name} drops"), w.body()
            figure.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            figure.setMinimumWidth(scaled(48))
            for place, widget in enumerate((w.elided(name), bar, figure)):
                self._grid.addWidget(widget, line, place)


class Stages(w.Card):
    """This card follows an evening from one encounter to the next."""

    def __init__(self) -> None:
        self._column = w.column(gap=Space.XS)
        super().__init__(self._column, title="By the end of each", margin=Space.M)
        self._encounters: tuple[Encounter, ...] = ()
        self._figures: list[QLabel] = []

    def show_value(self, encounters: tuple[Encounter, ...], results: Results) -> None:
        if encounters != self._encounters:
            self._encounters, self._figures = encounters, [w.muted() for _ in encounters]
            w.clear(self._column)
            for each, figure in zip(encounters, self._figures, strict=True):
                w.add(self._column, w.elided(each.shown_name), figure)
                if each.rest_after and each is not encounters[-1]:
                    w.add(self._column, w.caption(RESTS[each.rest_after], tone="accent"))
        for place, figure in enumerate(self._figures):
            wins, dies = (percent(each, places=0) for each in results.through(place))
            figure.setText(f"{wins} all won · {dies} that someone has died")


class _Chart(w.Card):
    def __init__(self, title: str) -> None:
        self.chart, self.aside = BarChart(title), w.caption()
        self.chart.setFixedHeight(scaled(_CHART_HEIGHT))
        super().__init__(self.chart, title=title, margin=Space.M)
        w.add(self.header, self.aside)


class Charts(QWidget):
    """This charts the length of the fights, and what is left of each of the party's resources."""

    def __init__(self) -> None:
        super().__init__()
        self.rounds = _Chart("Rounds")
        self.left: dict[str, _Chart] = {}
        self._column = w.column(self.rounds)
        self.setLayout(self._column)

    def show_value(self, results: Results, game: Game) -> None:
        rounds = range(min(results.rounds), max(results.rounds) + 1)
        self.rounds.chart.show_value(
            [_bar(str(n), results.share(results.rounds[n])) for n in rounds]
        )
        self.rounds.aside.setText(f"{results.mean_rounds:.1f} on average")
        for resource in results.resources:
            if resource not in self.left:
                self.left[resource] = _Chart(f"Party’s {game.name_of(resource)} left")
                w.add(self._column, self.left[resource])
            bands = enumerate(results.bands(resource))
            self.left[resource].chart.show_value([_bar(_band(n), share) for n, share in bands])
        for resource, card in self.left.items():
            card.setVisible(resource in results.resources)


def _band(number: int) -> str:
    return f"{100 * number // BANDS}–{100 * (number + 1) // BANDS}%"


def _bar(label: str, share: float) -> Bar:
    return Bar(label, share, percent(share, places=0) if share else "")
