"""Banners that stay until something is put right."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.shell.desktop import open_in_desktop
from tablekeep.theme import Space
from tablekeep.workspace import Notice, Workspace

# The button on each topic's banner, and the command that it runs.
_REMEDIES = {
    "damaged": ("Recover…", "recover"),
    "too-new": ("Recover…", "recover"),
    "copy": ("Show folder", "library"),
    "merge": ("Merge…", "merge-copies"),
    "displaced": ("Recover…", "recover"),
    "game": ("Import…", "import"),
}


class NoticeBoard(QWidget):
    """Shows one banner for each topic of notice, however many files it concerns."""

    # A command's id.
    asked = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._dismissed: set[Notice] = set()
        self._error: tuple[str, Path | None] | None = None
        self._banners = w.column()
        self._banners.setContentsMargins(Space.XL, Space.M, Space.XL, 0)
        self.setLayout(self._banners)
        self.hide()
        workspace.notices_changed.connect(self.refresh)
        workspace.notices_changed.connect(self._read_out)

    def show_error(self, message: str, log: Path | None) -> None:
        if (message, log) != self._error:
            self._error = (message, log)
            w.announce(self, message)
            self.refresh()

    def refresh(self) -> None:
        w.clear(self._banners)
        topics: dict[str, list[Notice]] = {}
        for notice in self._workspace.notices:
            if notice not in self._dismissed:
                topics.setdefault(notice.topic, []).append(notice)
        w.add(self._banners, *map(self._banner_for, topics.values()))
        if self._error:
            message, log = self._error
            opener = [w.button("Open the log", partial(open_in_desktop, log))] if log else []
            w.add(self._banners, w.Banner(message, *opener, _closer(self._forget), tone="danger"))
        self.setVisible(self._banners.count() > 0)

    def _read_out(self) -> None:
        for notice in [n for n in self._workspace.notices if n not in self._dismissed][:1]:
            w.announce(self, notice.text)

    def _banner_for(self, notices: list[Notice]) -> w.Banner:
        first, *others = notices
        if first.topic == "missing":
            again = w.button("Make a new one…", self._ask_to_start_again)
            return w.Banner(first.text, again, tone="danger")
        if first.topic == "unsaved":
            return w.Banner(first.text, w.button("Try again", self._workspace.retry), tone="danger")
        label, command_id = _REMEDIES[first.topic]
        remedy = w.button(label, lambda: self.asked.emit(command_id))
        more = f" ({len(others)} more like this.)" if others else ""
        banner = w.Banner(first.text + more, remedy, _closer(partial(self._dismiss, notices)))
        banner.setToolTip(w.tooltip("\n".join(notice.text for notice in others)))
        return banner

    def _ask_to_start_again(self) -> None:
        advice = (
            "Do this only if the folder is gone for good. The new one will hold just what "
            "Tablekeep shows now, without earlier versions or the logs of fights."
        )
        question = w.Dialog(
            self, "Make a new library folder?", w.body(advice, wrap=True), action="Make it"
        )
        w.open_once(question, self._workspace.start_again)

    def _dismiss(self, notices: list[Notice]) -> None:
        self._dismissed.update(notices)
        self.refresh()

    def _forget(self) -> None:
        self._error = None
        self.refresh()


def _closer(dismiss: Callable[[], None]) -> QWidget:
    return w.icon_button("close", "Dismiss", dismiss)
