"""The menu bar, made from the table of commands."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu

from tablekeep.shell.commands import MENUS, SUBMENUS, MenuCommand
from tablekeep.widgets import OwnWindow, commit_edits, literal, tooltip

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow


def build_menus(window: MainWindow) -> None:
    for title in MENUS:
        name = title.replace("&", "")
        commands = [each for each in window.commands.values() if each.menu == name]
        window.menuBar().addMenu(_Menu(title, commands, window))


def _own_commands() -> Mapping[str, Callable[[], object]]:
    """Returns what the window in front does itself. On a Mac, one menu bar serves every window."""
    front = QApplication.activeWindow()
    return front.commands if isinstance(front, OwnWindow) else {}


class _Menu(QMenu):
    """A menu that greys items only while it is open, so a shortcut never meets a stale state."""

    def __init__(self, title: str, commands: list[MenuCommand], window: MainWindow) -> None:
        super().__init__(title, window.menuBar())
        self._window = window
        self._commands: dict[QAction, MenuCommand] = {}
        for place in dict.fromkeys(command.place for command in commands):
            if self._commands:
                self.addSeparator()
            menu = self.addMenu(SUBMENUS[place]) if place in SUBMENUS else self
            menu.setToolTipsVisible(True)
            menu.addActions([self._action(each) for each in commands if each.place == place])
        self.aboutToShow.connect(self._describe)
        self.aboutToHide.connect(self._enable)

    def _action(self, command: MenuCommand) -> QAction:
        action = QAction(literal(command.title), self)
        action.setObjectName(command.id)
        action.setShortcuts(command.shortcuts)
        action.setMenuRole(command.role)
        action.triggered.connect(partial(self._run, command.id))
        self._commands[action] = command
        return action

    def _run(self, command_id: str) -> None:
        _own_commands().get(command_id, partial(self._window.run, command_id))()

    def _describe(self) -> None:
        # The menu bar of a Mac opens without the window seeing a click.
        self._window.filling.finish()
        commit_edits(self._window)
        for action, command in self._commands.items():
            reason, detail = command.blocked(self._window), command.detail(self._window)
            if command.id in _own_commands():
                reason = detail = ""
            action.setEnabled(not reason)
            action.setToolTip(tooltip(reason))
            action.setText(literal(f"{command.title}: {detail}" if detail else command.title))

    def _enable(self) -> None:
        for action in self._commands:
            action.setEnabled(True)
