"""The menu bar, made from the table of commands."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from tablekeep.shell.commands import MENUS, Command
from tablekeep.widgets import commit_edits, literal, tooltip

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow


def build_menus(window: MainWindow) -> None:
    for title in MENUS:
        name = title.replace("&", "")
        commands = [each for each in window.commands.values() if each.menu == name]
        window.menuBar().addMenu(_Menu(title, commands, window))


class _Menu(QMenu):
    """Items are greyed only while the menu is open, so a shortcut never meets a stale state."""

    def __init__(self, title: str, commands: list[Command], window: MainWindow) -> None:
        super().__init__(title, window)
        self._window = window
        self._commands: dict[QAction, Command] = {}
        self.setToolTipsVisible(True)
        for place in dict.fromkeys(command.place for command in commands):
            if self._commands:
                self.addSeparator()
            for command in commands:
                if command.place == place:
                    self._add(command)
        self.aboutToShow.connect(self._describe)
        self.aboutToHide.connect(self._enable)

    def _add(self, command: Command) -> None:
        action = QAction(literal(command.title), self)
        action.setObjectName(command.id)
        action.setShortcuts(command.shortcuts)
        action.setMenuRole(command.role)
        action.triggered.connect(partial(self._window.run, command.id))
        self.addAction(action)
        self._commands[action] = command

    def _describe(self) -> None:
        commit_edits(self._window)
        for action, command in self._commands.items():
            reason, detail = command.blocked(self._window), command.detail(self._window)
            action.setEnabled(not reason)
            action.setToolTip(tooltip(reason))
            action.setText(literal(f"{command.title}: {detail}" if detail else command.title))

    def _enable(self) -> None:
        for action in self._commands:
            action.setEnabled(True)
