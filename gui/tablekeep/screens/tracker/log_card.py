"""A fight's log is shown, copied and exported here."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFont, QGuiApplication, QMouseEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tablekeep import widgets as w
from tablekeep.theme import scaled
from tablekeep.workspace import Workspace
from tablekeep.workspace.stages import RunningFight
from tablekeep_rules.engine.fight.history import LogEntry
from tablekeep_rules.views.secrets import FightLog, for_players

_MOST_IN_PROSE, _THREE_LINES = 5, 66
# The fight's own name may give away who is hiding in it.
_PLAYERS_TITLE = "Fight log"


class LogView(QPlainTextEdit):
    """This shows a paragraph for each log entry, and redraws only those that come or go."""

    # The place in the log of an entry that was double-clicked.
    opened = Signal(int)

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self._shown: list[tuple[LogEntry, int]] = []
        self.setAccessibleName("Log")
        self.setPlaceholderText("Every number is explained here as it happens.")
        self.setMinimumHeight(scaled(_THREE_LINES))
        self.document().setDocumentMargin(0)
        # With no margin a wrapped line can overhang, and the two bars then toggle each other.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Following the caret to such an overhang would cut off the first letter of each line.
        self.horizontalScrollBar().valueChanged.connect(self._to_the_left)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setProperty("role", "log")
        # False while someone has scrolled up to read, which lasts until the log next changes.
        self._following = True
        self.verticalScrollBar().rangeChanged.connect(self._to_the_end)
        self.verticalScrollBar().actionTriggered.connect(self._scrolled)

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def show_log(self, log: Sequence[LogEntry]) -> None:
        cursor, shown = QTextCursor(self.document()), self._shown
        if len(shown) == len(log) and (not log or shown[-1][0] is log[-1]):
            return
        cursor.beginEditBlock()
        cursor.movePosition(QTextCursor.MoveOperation.End)
        while shown and (len(shown) > len(log) or shown[-1][0] is not log[len(shown) - 1]):
            cursor.setPosition(shown.pop()[1], QTextCursor.MoveMode.KeepAnchor)
        cursor.removeSelectedText()
        plain, strong = QTextCharFormat(), QTextCharFormat()
        strong.setFontWeight(QFont.Weight.DemiBold)
        for entry in log[len(shown) :]:
            shown.append((entry, cursor.position()))
            cursor.insertText(entry.label if cursor.atStart() else f"\n{entry.label}", strong)
            cursor.insertText(_after_the_label(entry), plain)
        cursor.endEditBlock()
        self.setTextCursor(cursor)
        self._following = True
        self._to_the_end()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        position = self.cursorForPosition(event.position().toPoint()).position()
        if self._shown:
            self.opened.emit(sum(start < position for _, start in self._shown[1:]))

    def _scrolled(self) -> None:
        bar = self.verticalScrollBar()
        self._following = bar.sliderPosition() == bar.maximum()

    def _to_the_left(self) -> None:
        self.horizontalScrollBar().setValue(0)

    def _to_the_end(self) -> None:
        if self._following:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())


def _after_the_label(entry: LogEntry) -> str:
    """Returns an entry's lines without its label, as prose or, if they are many, as a list."""
    text = ("\N{LINE SEPARATOR}" if len(entry.lines) > _MOST_IN_PROSE else " ").join(entry.lines)
    return text.removeprefix(entry.label) if text.startswith(entry.label) else f".  {text}"


def log_text(name: str, log: Sequence[LogEntry]) -> str:
    lines, last_round = [name], 0
    for entry in log:
        if entry.round and entry.round != last_round:
            lines += ["", f"Round {entry.round}"]
        last_round = entry.round
        lines += filter(None, [entry.label, *(f"    {line}" for line in entry.lines)])
    return "\n".join(lines) + "\n"


class LogCard(QWidget):
    """This shows the log beside its buttons to correct an action, copy and export."""

    def __init__(
        self, workspace: Workspace, running: RunningFight, correct: Callable[..., None]
    ) -> None:
        super().__init__()
        self._workspace, self._running = workspace, running
        self.view = LogView()
        self._change = w.icon_button("edit", "Correct an action", correct)
        self._change.setToolTip(
            w.tooltip("Or double-click it in the log, or press Shift+O.", "Correct an action")
        )
        self.view.opened.connect(correct)
        exports = (
            ("For the players…", self.export),
            ("Whole, with your secrets…", partial(self.export, whole=True)),
        )
        tools = (
            self._change,
            w.icon_button("copy", "Copy the log for the players", self.copy),
            w.with_menu(w.icon_button("export", "Export the log"), lambda: exports),
        )
        beside = w.column(w.row(*tools, gap=0), w.STRETCH, gap=0)
        self.setLayout(w.row((self.view, 1), beside, gap=2))

    def refresh(self) -> None:
        self.view.show_log(self._running.history.log)
        self._change.setEnabled(bool(self._running.history.log))

    def copy(self) -> None:
        QGuiApplication.clipboard().setText(self._text())
        self._workspace.told.emit("The log is copied, without hidden foes or a foe’s numbers.")

    def export(self, *, whole: bool = False) -> None:
        from tablekeep.workspace.saving_as import save_as

        name = self._running.file.name if whole else _PLAYERS_TITLE
        save_as(self._workspace, self, name, "Text", ".txt", self._text(whole=whole).encode())

    def _text(self, *, whole: bool = False) -> str:
        log = FightLog(self._running.fight, self._running.history.log)
        if whole:
            return log_text(self._running.file.name, log.entries)
        return log_text(_PLAYERS_TITLE, for_players(log).entries)
