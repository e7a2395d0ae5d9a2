"""The Assumed tab says what the simulation took for granted and what it left out."""

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep_rules.dice.odds import percent
from tablekeep_rules.simulation.caveats import Caveats
from tablekeep_rules.simulation.results import Results
from tablekeep_rules.wording import first_few

_FIGHTS = [(0, "Until settled"), *((n, f"{n:,}") for n in (500, 2_000, 10_000, 50_000))]
_MOST_NAMED = 60


class _Bullets(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._lines: list[str] = []
        self._column = w.column(gap=Space.XS)
        self.setLayout(self._column)

    def show_value(self, lines: list[str]) -> None:
        if (lines := first_few(lines, _MOST_NAMED, "and {:,} more")) != self._lines:
            self._lines = lines
            w.clear(self._column)
            for line in lines:
                bullet = w.column(w.muted("•"), w.STRETCH)
                w.add(self._column, w.row(bullet, (w.body(line, wrap=True), 1)))


class Assumptions(QWidget):
    """This lists the simulation's assumptions, above its number of fights and its seed."""

    def __init__(self) -> None:
        super().__init__()
        self.fights = w.DropDown("Fights", _FIGHTS)
        self.seed = w.NumberField("Seed", 1, high=999_999)
        self.not_modelled, self.assumed, self.chosen = _Bullets(), _Bullets(), _Bullets()
        self.targets = w.body(wrap=True)
        titled = {
            "Not modelled": self.not_modelled,
            "Targets": self.targets,
            "Assumed": self.assumed,
            "Abilities chosen": self.chosen,
        }
        cards = [w.Card(text, title=title, margin=Space.M) for title, text in titled.items()]
        settings = w.row((w.labelled(self.fights), 1), (w.labelled(self.seed), 1))
        self.setLayout(w.column(*cards, settings, w.STRETCH))

    def forget(self) -> None:
        """Empties the lists, which were about another encounter."""
        for bullets in (self.not_modelled, self.assumed, self.chosen):
            bullets.show_value([])
        self.targets.clear()

    def show_value(self, caveats: Caveats, results: Results) -> None:
        self.not_modelled.show_value(caveats.not_modelled or ["Nothing in this fight."])
        self.targets.setText(caveats.targets)
        self.assumed.show_value(caveats.assumed)
        chosen = [
            f"{name}: in {percent(results.share(fights))} of fights"
            for name, fights in sorted(results.used.items(), key=lambda pair: (-pair[1], pair[0]))
        ]
        never = [f"{name}: never" for name in caveats.never_chosen(results)]
        self.chosen.show_value(chosen + never or ["No one has any to choose from."])
