"""The Logs tab shows any one of the simulated fights."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QFont, QShowEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tablekeep import widgets as w
from tablekeep.screens.simulator.background import Background
from tablekeep.theme import scaled
from tablekeep.widgets.overrides import raises_safely
from tablekeep_rules.simulation.pilot import Plan
from tablekeep_rules.simulation.pool import ProcessPool
from tablekeep_rules.simulation.results import Outcome, Results
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Replay
from tablekeep_rules.simulation.workers import MOST_FIGHTS, replay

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
        self._lines: list[str] = []
        self._enlarge = w.button("Read in a window…", self._open_in_a_window, kind="quiet")
        choosing = w.FlowLayout(self.number, *self.examples.values(), self._enlarge, gap=0)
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
        self.worker.cancel()
        self._show_lines("Playing it again…", [])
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
        self._show_lines(replay.summary, replay.lines)

    def _show_lines(self, summary: str, lines: list[str]) -> None:
        self._lines = lines
        self.summary.setText(summary)
        self._enlarge.setVisible(bool(lines))
        write_log(self.text, lines)

    def _open_in_a_window(self) -> None:
        dialog, text = log_dialog(self, self.number.text(), self.summary.text())
        write_log(text, self._lines)
        w.open_once(dialog)


def log_dialog(parent: QWidget, title: str, sentence: str) -> tuple[w.Dialog, QPlainTextEdit]:
    """Returns a window that is large enough to read a fight in, and its empty text box."""
    text = QPlainTextEdit(readOnly=True, placeholderText="Playing it again…")
    text.setAccessibleName("Log of the fight")
    dialog = w.Dialog(parent, title, w.body(sentence, wrap=True), (text, 1))
    dialog.resize(QSize(scaled(760), scaled(640)).boundedTo(parent.window().size() * 0.9))
    return dialog, text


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
