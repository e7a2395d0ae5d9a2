"""Banners that stay until something is put right, and toasts that pass."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QUndoStack
from PySide6.QtWidgets import QFrame, QWidget

from tablekeep.theme import Space, scaled
from tablekeep.widgets import Banner, add, body, button, clear, column, icon_button, row, tooltip
from tablekeep.workspace import Notice, Workspace

_TOAST_MS = 3_000
_TOAST_MS_PER_LETTER = 50
_UNDO_MS = 5_000
# The button on each topic's banner, and the command that it runs.
_REMEDIES = {
    "damaged": ("Recover…", "recover"),
    "too-new": ("Recover…", "recover"),
    "copy": ("Show folder", "library"),
}


def open_in_desktop(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


class NoticeBoard(QWidget):
    """One banner for each topic, however many files it concerns."""

    # A command's id.
    asked = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._dismissed: set[Notice] = set()
        self._error: tuple[str, Path | None] | None = None
        self._banners = column()
        self._banners.setContentsMargins(Space.XL, Space.M, Space.XL, 0)
        self.setLayout(self._banners)
        self.hide()
        workspace.notices_changed.connect(self.refresh)

    def show_error(self, message: str, log: Path | None) -> None:
        if (message, log) != self._error:
            self._error = (message, log)
            self.refresh()

    def refresh(self) -> None:
        clear(self._banners)
        topics: dict[str, list[Notice]] = {}
        for notice in self._workspace.notices:
            if notice not in self._dismissed:
                topics.setdefault(notice.topic, []).append(notice)
        add(self._banners, *map(self._banner_for, topics.values()))
        if self._error:
            message, log = self._error
            opener = [button("Open the log", partial(open_in_desktop, log))] if log else []
            add(self._banners, Banner(message, *opener, _closer(self._forget), tone="danger"))
        self.setVisible(self._banners.count() > 0)

    def _banner_for(self, notices: list[Notice]) -> Banner:
        first, *others = notices
        if first.topic == "unsaved":
            return Banner(first.text, button("Try again", self._workspace.retry), tone="danger")
        label, command_id = _REMEDIES[first.topic]
        remedy = button(label, lambda: self.asked.emit(command_id))
        more = f" ({len(others)} more like this.)" if others else ""
        banner = Banner(first.text + more, remedy, _closer(partial(self._dismiss, notices)))
        banner.setToolTip(tooltip("\n".join(notice.text for notice in others)))
        return banner

    def _dismiss(self, notices: list[Notice]) -> None:
        self._dismissed.update(notices)
        self.refresh()

    def _forget(self) -> None:
        self._error = None
        self.refresh()


def _closer(dismiss: Callable[[], None]) -> QWidget:
    return icon_button("close", "Dismiss", dismiss)


class Toast(QFrame):
    """Floats at the foot of its parent. Its Undo goes as soon as it would undo something else."""

    def __init__(self, parent: QWidget, undo_stack: QUndoStack) -> None:
        super().__init__(parent)
        self.setObjectName("toast")
        self._host = parent
        self.message = body()
        self.undo = button("Undo", undo_stack.undo, kind="primary")
        self.undo.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        layout = row((self.message, 1), self.undo, gap=Space.L)
        layout.setContentsMargins(Space.L, Space.S, Space.L, Space.S)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        undo_stack.indexChanged.connect(self._withdraw_undo)
        parent.installEventFilter(self)
        self.hide()

    def tell(self, message: str, *, undo: bool = False) -> None:
        self.message.setText(message)
        self.undo.setVisible(undo)
        # With nothing to press, it must not take a click meant for what is under it.
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not undo)
        self._timer.start(_TOAST_MS + _TOAST_MS_PER_LETTER * len(message) + _UNDO_MS * undo)
        self.show()
        self._place()
        self.raise_()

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

    def _withdraw_undo(self) -> None:
        if not self.undo.isHidden():
            self.hide()
