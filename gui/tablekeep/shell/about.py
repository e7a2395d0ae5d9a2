"""The About box and the list of shortcuts."""

from __future__ import annotations

from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, app_icon, scaled

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow

_ABOUT = {
    "Unofficial": (
        "Tablekeep is a fan's tool. The games' authors, their publishers and the owners of "
        "their settings have not made or approved it."
    ),
    "Licences": (
        "Tablekeep is free software under the MIT licence. It is built on Qt and PySide6, under "
        "the LGPL, and on other people's libraries, typefaces and icons."
    ),
}


def show_about(window: MainWindow) -> None:
    logo = QLabel()
    logo.setPixmap(app_icon().pixmap(scaled(64)))
    release = w.column(
        w.STRETCH,
        w.heading(f"Version {version('tablekeep')}"),
        w.muted("Character sheets and fights for your games, all offline."),
        w.STRETCH,
        gap=0,
    )
    credits = " ".join(filter(None, (game.look.credit for game in window.workspace.games)))
    topics = [
        w.column(w.section(title), w.body(text, wrap=True), gap=Space.XS)
        for title, text in {"The games": credits, **_ABOUT}.items()
    ]
    dialog = w.Dialog(window, "Tablekeep", w.row(logo, (release, 1), gap=Space.M), *topics)
    dialog.footer.insertWidget(0, w.button("Licences…", lambda: _show_licences(dialog)))
    w.open_once(dialog)


def _show_licences(about: QWidget) -> None:
    from tablekeep.shell.licences import LicencesDialog

    w.open_once(LicencesDialog(about))


def show_keys(window: MainWindow) -> None:
    groups: dict[str, dict[str, str]] = {}
    if keys := window.current_screen.shortcuts():
        groups["On this screen"] = dict(keys)
    for command in window.commands.values():
        if command.shortcut_text:
            groups.setdefault(command.menu, {})[command.shortcut_text] = command.title.rstrip("…")
    cards = [_card(title, keys) for title, keys in groups.items()]
    page = w.ScrollPage(w.FlowLayout(*cards, cell_width=scaled(280)), margin=0)
    dialog = w.Dialog(window, "Keyboard shortcuts", page)
    dialog.resize(window.size() * 0.8)
    # Not modal, so that the keys can be tried while it is open.
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.show()


def _card(title: str, keys: dict[str, str]) -> QWidget:
    lines = [w.row((w.body(does, wrap=True), 1), w.Chip(key)) for key, does in keys.items()]
    return w.Card(*lines, w.STRETCH, title=title)
