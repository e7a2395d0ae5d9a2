"""The GM's header tells how a fight is likely to end, from where it stands."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.shell.preferences import Preferences, Setting
from tablekeep.widgets.overrides import raises_safely
from tablekeep.workspace.stages import RunningFight

if TYPE_CHECKING:
    from tablekeep.screens.simulator.forecast import Forecaster
    from tablekeep_rules.simulation.run import Run

# Nothing is imported, sent or played until the fight has stood still for this long. The first
# wait is longer, since the window may still be starting.
PAUSE_MS = 700
_SHOWN = Setting("from-here", default="yes")
_NAME = "Chance to win"
_ABOUT = "The simulator plays on from here. The players’ screen never shows it. Click to {} it."
# An estimate from fewer fights than this would jump about.
_FEWEST_FIGHTS = 60


class WinChance(QWidget):
    """This shows the party's chance to win, which another process works out between actions."""

    def __init__(self, running: RunningFight) -> None:
        super().__init__()
        self._running, self._started, self._surprised = running, False, ""
        # The latest run, and the ids of those who were in the fight then.
        self._run: Run | None = None
        self._fighters: set[str] = set()
        # Whether that run goes on only to find the party's tactics, since the fight has moved on.
        self._is_behind = False
        self._saved = Preferences("from-here.json")
        self.button = w.button(_NAME, self._switch, kind="quiet", icon="chart")
        w.focus_by_tab_only(self.button)
        self.setLayout(w.row(self.button))
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._play)
        running.changed.connect(self._follow)
        self._follow()

    @raises_safely
    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    @raises_safely
    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()

    @cached_property
    def _forecaster(self) -> Forecaster:
        from tablekeep.screens.simulator.forecast import Forecaster

        self._started, forecaster = True, Forecaster(self, in_background=True)
        forecaster.arrived.connect(self._show_run)
        forecaster.failed.connect(self._show_failure)
        return forecaster

    def expect_surprise(self, side: str) -> None:
        """Takes in the side that will be surprised once the fight starts."""
        if side != self._surprised:
            self._surprised = side
            self._follow()

    def _switch(self) -> None:
        self._saved[_SHOWN] = "no" if self._saved[_SHOWN] == "yes" else "yes"
        self._follow()

    def _stop(self) -> None:
        self._soon.stop()
        self._is_behind = False
        if self._started:
            self._forecaster.stop()

    def _follow(self) -> None:
        """Drops the last figure at once, since it is of a fight that has moved on."""
        fight = self._running.fight
        contested = {each.side for each in fight if not (each.down or each.cue)}
        self.button.setVisible(len(contested) == 2 and not fight.ended)
        is_wanted = self._saved[_SHOWN] == "yes"
        self._say("… to win" if is_wanted else "", _ABOUT.format("hide" if is_wanted else "show"))
        if not is_wanted or self.button.isHidden():
            self._stop()
        elif self._is_finding_tactics():
            # Begun again at each action, a long search would never end.
            self._is_behind = True
        else:
            self._stop()
            self._soon.start(PAUSE_MS if self._started else 3 * PAUSE_MS)

    def _is_finding_tactics(self) -> bool:
        if self._run is None or self._fighters != set(self._running.fight.combatants):
            return False
        return self._run.awaits_pilot and self._forecaster.workers.busy

    def _play(self) -> None:
        from tablekeep_rules.simulation.run import Run
        from tablekeep_rules.simulation.setup import Setup

        if self.isVisible():
            setup = Setup.from_here(self._running.file, self._running.fight.rulebook.own)
            setup = setup._replace(surprised=self._surprised)
            run, fighters = Run(setup), set(self._running.fight.combatants)
            # Tactics take a while to find, so they are kept until someone joins or leaves.
            if self._run and self._run.plan and fighters == self._fighters:
                run.follow(self._run.plan)
            self._run, self._fighters = run, fighters
            self._forecaster.play([run])

    def _show_run(self, run: Run) -> None:
        if self._is_behind:
            self._follow()
        elif (results := run.results).fights >= _FEWEST_FIGHTS:
            about = f"{results.chances}. Likely {results.likely_range} to win."
            self._say(results.to_win, f"{about}\n{_ABOUT.format('hide')}")

    def _show_failure(self, reason: str) -> None:
        self._say("No forecast", reason)

    def _say(self, text: str, tip: str) -> None:
        self.button.set_text(text)
        self.button.setAccessibleName(_NAME)
        self.button.setAccessibleDescription(text)
        self.button.setToolTip(w.tooltip(tip, _NAME))
