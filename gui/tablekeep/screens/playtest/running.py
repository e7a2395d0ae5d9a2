"""The progress bar and Stop button of a playtest, and the dialog in which its fights are read."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from tablekeep import widgets as w
from tablekeep.screens.simulator.background import Background
from tablekeep.screens.simulator.logs import log_dialog, write_log
from tablekeep_rules.packs.game import Game
from tablekeep_rules.simulation.playtest.plan import PlaytestPlan
from tablekeep_rules.simulation.playtest.playtester import Playtester
from tablekeep_rules.simulation.playtest.report import Finding, Report
from tablekeep_rules.simulation.pool import ProcessPool

_STEPS, _MS_BETWEEN_STEPS, _MS_BETWEEN_SKETCHES = 1000, 200, 4000
_HIGHEST_LEVEL_LISTED = 20


def levels_of(game: Game) -> list[tuple[int, str]]:
    """Returns the levels to list. One with nothing to choose, such as level 0, comes last."""
    levels = range(game.levels.lowest, min(game.levels.highest, _HIGHEST_LEVEL_LISTED) + 1)
    return [(level, f"Level {level}") for level in sorted(levels, key=lambda level: not level)]


class PlaytestProgress(QWidget):
    """This plays playtests one after another, and is on show only while it does."""

    reported = Signal(object)
    # Every few seconds, a report of what has been played so far.
    sketched = Signal(object)
    failed = Signal(str)
    ended = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._tester, self._waiting = Playtester(), list[PlaytestPlan]()
        self._background = Background(self, self._tester)
        self._background.arrived.connect(self._take)
        self._background.failed.connect(self._fail)
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setAccessibleName("Progress of the playtest")
        self._doing, self._stop = w.muted(), w.button("Stop", self.stop)
        self.setFocusProxy(self._stop)
        self._timer = QTimer(self, interval=_MS_BETWEEN_STEPS)
        self._timer.timeout.connect(self._move_the_bar)
        self._sketching = QTimer(self, interval=_MS_BETWEEN_SKETCHES)
        self._sketching.timeout.connect(self._sketch)
        self.ended.connect(self._sketching.stop)
        self.setLayout(w.row(self._doing, (self._bar, 1), self._stop))
        self.hide()

    @property
    def busy(self) -> bool:
        return self._tester.busy

    def play(self, plans: Sequence[PlaytestPlan]) -> None:
        """Takes these plans, which have been checked, in place of any that are under way."""
        plan, *self._waiting = plans
        self._tester.begin(plan)
        self._doing.setText("Playing" + f" level {plan.level}" * plan.rulebook.game.has_levels)
        self._bar.setValue(0)
        self._background.watch()
        self._timer.start()
        self._sketching.start()
        self.show()

    def stop(self) -> None:
        self._waiting = []
        if report := self._tester.stop():
            self._take(report)

    def _move_the_bar(self) -> None:
        self._bar.setValue(round(self._tester.progress * _STEPS))

    def _sketch(self) -> None:
        if self.isVisible() and (report := self._tester.so_far()) and report.rankings:
            self.sketched.emit(report)

    def _take(self, report: Report) -> None:
        self.reported.emit(report)
        if self._waiting:
            self.play(self._waiting)
        elif not self.busy:
            self._end()

    def _fail(self, reason: str) -> None:
        self._tester.close()
        self.failed.emit(reason)
        self._end()

    def _end(self) -> None:
        self._timer.stop()
        self.ended.emit()
        self.hide()


def fight_button(finding: Finding, parent: QWidget) -> list[QWidget]:
    """Returns the button that opens a finding's fight, if it has one."""
    if not finding.fight:
        return []
    opening = partial(_open_fight, parent, finding.sentence, finding.fight)
    button = w.button("Read the fight", opening, kind="quiet", icon="note")
    button.setAccessibleDescription(finding.sentence)
    return [button]


def _open_fight(parent: QWidget, sentence: str, fight: Callable[[], list[str]]) -> None:
    dialog, text = log_dialog(parent, "A fight to read", sentence)
    pool = ProcessPool()
    background = Background(dialog, pool)
    background.arrived.connect(partial(write_log, text))
    background.failed.connect(text.setPlainText)
    pool.give(fight)
    background.watch()
    w.open_once(dialog)
