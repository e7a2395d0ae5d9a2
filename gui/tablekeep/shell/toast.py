"""A message that floats over the window for a few seconds."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QAbstractButton, QApplication, QFrame, QLineEdit, QWidget

from tablekeep.theme import Space, scaled
from tablekeep.widgets import announce, body, button, row
from tablekeep.widgets.tree import shown_inside

_LEAST_MS, _MS_PER_LETTER, _UNDO_MS = 3_000, 50, 5_000


class Toast(QFrame):
    """Shows a message at its parent's foot, or at its head if it would hide what is needed.

    Its Undo goes as soon as it would undo something else.
    """

    def __init__(self, parent: QWidget, undo_stack: QUndoStack, undo: Callable[[], None]) -> None:
        super().__init__(parent)
        self.setObjectName("toast")
        self._host = parent
        self.message = body()
        self.undo = button("Undo", undo, kind="primary")
        self.undo.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row((self.message, 1), self.undo, gap=Space.L)
        layout.setContentsMargins(Space.L, Space.S, Space.L, Space.S)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        # What has just taken the keyboard may not have been laid out yet.
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._give_way)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._look_again)
        undo_stack.indexChanged.connect(self._withdraw_undo)
        parent.installEventFilter(self)
        self.hide()

    def tell(self, message: str, *, undo: bool = False) -> None:
        self.message.setText(message)
        self.undo.setVisible(undo)
        # With nothing to press, it must not take a click meant for what is under it.
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not undo)
        self._timer.start(_LEAST_MS + _MS_PER_LETTER * len(message) + _UNDO_MS * undo)
        self.show()
        self._place()
        self.raise_()
        announce(self, f"{message} You can undo it." if undo else message)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False

    def _place(self) -> None:
        self.message.setWordWrap(False)
        width = min(self.sizeHint().width(), scaled(640), self._host.width() - 2 * Space.XL)
        self.message.setWordWrap(True)
        height = max(self.heightForWidth(width), scaled(44))
        left, top = (self._host.width() - width) // 2, self._host.height() - height - Space.XL
        self.setGeometry(left, top, width, height)
        self._look_again()

    def _look_again(self) -> None:
        if self.isVisible():
            self._soon.start()

    def _give_way(self) -> None:
        shown = shown_inside(self._host, QWidget)
        controls = (each for each in shown if isinstance(each, QAbstractButton | QLineEdit))
        if any(map(self._hides_needed, controls)):
            self.move(self.x(), Space.M)

    def _hides_needed(self, control: QWidget) -> bool:
        needed = control.hasFocus() or control.property("kind") == "primary"
        if not needed or control is self.undo or not control.isVisible():
            return False
        area = QRect(control.mapTo(self._host, QPoint()), control.size())
        return area.intersects(self.geometry())

    def _withdraw_undo(self) -> None:
        if not self.undo.isHidden():
            self.hide()
