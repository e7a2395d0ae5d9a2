"""What the menu's commands do. Each imports its part of the app when it is first run."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from tablekeep.widgets import open_once

if TYPE_CHECKING:
    from tablekeep.printing.options import Kind
    from tablekeep.shell.window import MainWindow


def choose_files(window: MainWindow) -> None:
    from tablekeep.screens.exchange import importing

    importing.choose_files(window)


def paste(window: MainWindow) -> None:
    from tablekeep.screens.exchange import importing

    importing.paste(window)


def merge_copies(window: MainWindow) -> None:
    from tablekeep.screens.exchange import merging

    if not merging.merge_copies(window):
        window.tell("No character has two files in the library. To merge another file, import it.")


def import_files(window: MainWindow, files: list[Path]) -> None:
    from tablekeep.screens.exchange import importing

    importing.offer(window, files)


def import_pages(window: MainWindow, folder: Path | None = None) -> None:
    from tablekeep.screens.journal import importing

    importing.import_folder(window, folder)


def type_stat_blocks(window: MainWindow) -> None:
    from tablekeep.screens.exchange import importing

    importing.ask_for_text(window)


def import_text(window: MainWindow, text: str) -> None:
    from tablekeep.screens.exchange import importing

    importing.offer_text(window, text)


def export_file(window: MainWindow) -> None:
    from tablekeep.screens.exchange import exporting

    exporting.export_file(window)


def export_markdown(window: MainWindow) -> None:
    from tablekeep.screens.exchange import exporting

    exporting.export_markdown(window)


def copy_markdown(window: MainWindow) -> None:
    from tablekeep.screens.exchange import exporting

    exporting.copy_markdown(window)


def export_bestiary(window: MainWindow) -> None:
    from tablekeep.screens.exchange import exporting

    exporting.export_bestiary(window)


def print_preview(window: MainWindow, kind: Kind | None = None, *, exporting: bool = False) -> None:
    from tablekeep.printing.dialog import open_printing

    screen = window.current_screen
    documents, page = screen.current_documents(), screen.current_page()
    open_printing(window.workspace, window, documents, kind, exporting=exporting, page=page)


def export_archive(window: MainWindow, *, whole: bool = False) -> None:
    from tablekeep.workspace.archives import export_to_archive

    export_to_archive(window.workspace, window, None if whole else window.workspace.campaign)


def restore(window: MainWindow) -> None:
    from tablekeep.workspace.archives import restore_from_archive

    restore_from_archive(window.workspace, window)


def recover(window: MainWindow) -> None:
    from tablekeep.workspace.recovery import RecoveryDialog

    open_once(RecoveryDialog(window.workspace, window))


def search(window: MainWindow) -> None:
    from tablekeep.screens.browser.palette import show_palette

    show_palette(window)


def players_screen(window: MainWindow) -> None:
    from tablekeep.screens.tracker.screen import FightScreen

    if isinstance(screen := window.build("fight"), FightScreen):
        screen.show_player_view()


def preferences(window: MainWindow) -> None:
    from tablekeep.shell.preferences_dialog import PreferencesDialog

    open_once(PreferencesDialog(window))


def manual(window: MainWindow) -> None:
    from tablekeep.shell.manual import show_help

    show_help(window)


def keys(window: MainWindow) -> None:
    from tablekeep.shell.about import show_keys

    show_keys(window)


def about(window: MainWindow) -> None:
    from tablekeep.shell.about import show_about

    show_about(window)
