"""Qt's text fields swallow Undo and Redo even when they have nothing to undo."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QPlainTextEdit, QWidget

_FIELDS = (QLineEdit, QPlainTextEdit, QAbstractSpinBox)


class UndoKeys(QObject):
    """Lets those keys through to the menu, unless the focused field has typing to take back."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        undo = event.matches(QKeySequence.StandardKey.Undo)
        redo = event.matches(QKeySequence.StandardKey.Redo)
        if isinstance(watched, QPlainTextEdit):
            text = watched.document()
            return (undo and not text.isUndoAvailable()) or (redo and not text.isRedoAvailable())
        # A box that was emptied on Enter, as the damage box is, has done its work.
        if isinstance(watched, QLineEdit) and watched.text():
            return (undo and not watched.isUndoAvailable()) or (
                redo and not watched.isRedoAvailable()
            )
        return undo or redo

    def _watch(self, left: QWidget | None, entered: QWidget | None) -> None:
        if isinstance(entered, _FIELDS):
            entered.installEventFilter(self)
