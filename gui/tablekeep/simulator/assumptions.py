"""What the simulation took for granted and left out, and the settings that it ran with."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep_rules.dice.odds import percent
from tablekeep_rules.simulation.caveats import Caveats
from tablekeep_rules.simulation.results import USUAL_FIGHTS, Results

_FIGHTS = (500, USUAL_FIGHTS, 10_000, 50_000)
_MOST_NAMED = 60


class Assumptions(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.fights = w.Choice("Fights", [(n, f"{n:,}") for n in _FIGHTS], USUAL_FIGHTS)
        self.seed = w.NumberField("Seed", 1, high=999_999)
        self.not_modelled, self.targets, self.assumed, self.chosen = (
            w.body(wrap=True) for _ in range(4)
        )
        titled = {
            "Not modelled": self.not_modelled,
            "Targets": self.targets,
            "Assumed": self.assumed,
            "Abilities chosen": self.chosen,
        }
        cards = [w.Card(text, title=title, margin=Space.M) for title, text in titled.items()]
        settings = w.row((w.labelled(self.fights), 1), (w.labelled(self.seed), 1))
        self.setLayout(w.column(*cards, settings))

    def show_value(self, caveats: Caveats, results: Results) -> None:
        self.not_modelled.setText(_listed(caveats.not_modelled, "Nothing in this fight."))
        self.targets.setText(caveats.targets)
        self.assumed.setText(_listed(caveats.assumed, ""))
        chosen = [
            f"{name}: in {percent(results.share(fights))} of fights"
            for name, fights in sorted(results.used.items(), key=lambda pair: (-pair[1], pair[0]))
        ]
        never = [f"{name}: never worth it" for name in caveats.never_chosen(results)]
        self.chosen.setText(_listed(chosen + never, "No one has any to choose from."))


def _listed(lines: list[str], otherwise: str) -> str:
    rest = [f"and {len(lines) - _MOST_NAMED} more"] if len(lines) > _MOST_NAMED else []
    return "\n".join(f"•  {line}" for line in (*lines[:_MOST_NAMED], *rest)) or otherwise
