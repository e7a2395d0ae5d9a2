"""The Logs tab shows any one of the simulated fights."""

from functools import partial

from PySide6.QtGui import QFont, QShowEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tablekeep import widgets as w
from tablekeep.screens.simulator.background import Background
from tablekeep.theme import scaled
from tablekeep.widgets.overrides import raises_safely
from tablekeep_rules.simulation.pilot import Plan
from tablekeep_rules.simulation.pool import ProcessPool
from tablekeep_rules.simulation.results import MOST_FIGHTS, Outcome, Results
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Replay
from tablekeep_rules.simulation.workers import replay

_EXAMPLES: dict[Outcome, str] = {"win": "A win", "loss": "A loss", "stalemate": "A stalemate"}


class Logs(QWidget):
    """This replays a simulated fight by its number, in another process, and shows its log."""

    def __init__(self) -> None:
        super().__init__()
        self.number = w.NumberField("Fight number", 1, low=1, high=MOST_FIGHTS)
        self.number.setPrefix("Fight ")
        self.examples = {
            outcome: w.button(words, partial(self._show_example, outcome), kind="quiet")
            for outcome, words in _EXAMPLES.items()
        }
        self.summary = w.heading()
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("Log of the simulated fight")
        self.text.setMinimumHeight(scaled(240))
        choosing = w.FlowLayout(self.number, *self.examples.values(), gap=0)
        self.setLayout(w.column(choosing, self.summary, (self.text, 1)))
        self._setup: Setup | None = None
        self._plan: Plan | None = None
        self._firsts: dict[Outcome, int] = {}
        self.worker = ProcessPool()
        self._background = Background(self, self.worker)
        self._background.arrived.connect(self._write)
        self._background.failed.connect(self.summary.setText)
        self.number.valueChanged.connect(self._replay)

    def show_setup(self, setup: Setup) -> None:
        self._setup, self._plan = setup, None
        self._replay()

    def show_results(self, results: Results, plan: Plan | None) -> None:
        self._firsts, self._plan = results.examples, plan
        for outcome, button in self.examples.items():
            button.setVisible(outcome in results.examples)

    @raises_safely
    def showEvent(self, event: QShowEvent) -> None:
        self._replay()

    def _show_example(self, outcome: Outcome) -> None:
        self.number.setValue(self._firsts.get(outcome, 1))

    def _replay(self) -> None:
        if self._setup and self.isVisible():
            self.worker.give(partial(replay, self._setup, self.number.value(), self._plan))
            self._background.watch()

    def _write(self, replay: Replay) -> None:
        self.summary.setText(replay.summary)
        write_log(self.text, replay.lines)


def write_log(text: QPlainTextEdit, lines: list[str]) -> None:
    """Fills a text box with a fight's log, with a heading for each round."""
    text.clear()
    cursor = QTextCursor(text.document())
    plain, bold = QTextCharFormat(), QTextCharFormat()
    bold.setFontWeight(QFont.Weight.Bold)
    cursor.beginEditBlock()
    for line in lines:
        opens_round = line.removeprefix("Round ").removesuffix(".").isdigit()
        cursor.insertText(f"\n{line}" if opens_round else line, bold if opens_round else plain)
        cursor.insertBlock()
    cursor.endEditBlock()
    text.moveCursor(QTextCursor.MoveOperation.Start)
