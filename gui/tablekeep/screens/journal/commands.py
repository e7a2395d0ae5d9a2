"""What the Journal screen's menus offer."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit

from tablekeep import widgets as w
from tablekeep.screens.journal.picture_files import copied_file
from tablekeep.shell.desktop import open_in_desktop
from tablekeep.widgets.file_dialogs import PICTURES, files_to_open
from tablekeep_rules.editing.journal import arranging
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.journal import Journal
from tablekeep_rules.pages.model import is_page, name_of

if TYPE_CHECKING:
    from tablekeep.screens.journal.screen import JournalScreen


def additions(screen: JournalScreen) -> w.MenuItems:
    yield "Page", screen.add_page
    yield "Person", partial(screen.add_page, "Someone", "People")
    yield "Place", partial(screen.add_page, "Somewhere", "Places")
    yield (
        "Folder…",
        partial(_ask_name, screen, "New folder", "", partial(screen.add_page, "Untitled")),
    )
    yield None
    yield "Import a folder of Markdown…", partial(screen.run_command, "import-pages")
    if journal := screen.workspace.pages.journal:
        yield "Deleted pages…", partial(_versions, screen, journal, "")
        if journal.files:
            yield "Show the journal’s folder", partial(open_in_desktop, journal.folder)


def for_path(screen: JournalScreen, path: str) -> w.MenuItems:
    """Yields what can be done to a page or a folder."""
    if not (path and (journal := screen.workspace.pages.journal)):
        return
    if path in journal.children:
        yield "New page here", partial(screen.add_page, "Untitled", path)
    else:
        yield "Add a picture…", partial(add_pictures, screen)
        yield "Give it a stat block", partial(_give_stat_block, screen, path)
        yield "Earlier versions…", partial(_versions, screen, journal, path)
    yield None
    yield "Rename…", partial(ask_to_rename, screen, path)
    yield "Move to a folder…", partial(_ask_folder, screen, journal, path)
    yield "Move up", partial(screen.pages.step, path, -1)
    yield "Move down", partial(screen.pages.step, path, 1)
    yield None
    yield "Delete", partial(delete, screen, path)


def delete(screen: JournalScreen, path: str) -> None:
    w.commit_edits(screen)
    pages, name = screen.workspace.pages, name_of(path)
    if not (path and (journal := pages.journal)):
        return
    if pages.change(journal, f"Delete {name}", partial(arranging.deleting, journal, path)):
        screen.undo_offered.emit(f"Deleted {name}.")


def rename(screen: JournalScreen, path: str, name: str) -> None:
    new = posixpath.join(posixpath.dirname(path), name + ".md" * is_page(path))
    _move(screen, f"Rename {name_of(path)}", path, new)


def move(screen: JournalScreen, path: str, folder: str, place: int | None = None) -> None:
    new = posixpath.join(folder, posixpath.basename(path))
    _move(screen, f"Move {name_of(path)}", path, new, place)


def _move(screen: JournalScreen, label: str, old: str, new: str, place: int | None = None) -> None:
    w.commit_edits(screen)
    pages = screen.workspace.pages
    if (journal := pages.journal) and (old != new or place is not None):
        pages.change(journal, label, partial(arranging.moving, journal, old, new, place))


def ask_to_rename(screen: JournalScreen, path: str) -> None:
    if path:
        _ask_name(screen, "Rename", name_of(path), partial(rename, screen, path))


def _ask_name(screen: JournalScreen, title: str, name: str, use: Callable[[str], object]) -> None:
    field = QLineEdit(name)
    field.setAccessibleName("Name")
    field.selectAll()

    def check(text: str) -> None:
        try:
            arranging.checked_name(text)
            dialog.confirm.disable_because("")
            w.withdraw_refusal(field)
        except TablekeepError as error:
            dialog.confirm.disable_because(str(error))
            if text.strip():
                w.refuse(field, str(error))

    dialog = w.Dialog(screen, title, w.labelled(field), action=title.replace("New", "Add"))
    field.textChanged.connect(check)
    check(name)
    w.open_once(dialog, lambda: use(arranging.checked_name(field.text())))


def _ask_folder(screen: JournalScreen, journal: Journal, path: str) -> None:
    folders = (each for each in sorted(journal.children) if not f"{each}/".startswith(f"{path}/"))
    options = [(each, each or "No folder") for each in folders]
    choice = w.DropDown("Folder", options, posixpath.dirname(path))
    dialog = w.Dialog(screen, f"Move {name_of(path)}", w.labelled(choice), action="Move")
    w.open_once(dialog, lambda: move(screen, path, choice.value or ""))


def _versions(screen: JournalScreen, journal: Journal, path: str) -> None:
    from tablekeep.screens.journal.versions import VersionsDialog

    w.commit_edits(screen)
    w.open_once(VersionsDialog(screen, screen.workspace, journal, path))


def add_pictures(screen: JournalScreen) -> None:
    if (page := screen.shown) and (files := files_to_open(screen, "Add a picture", PICTURES)):
        screen.insert("".join(copied_file(page, each) for each in files), "Add a picture")


def _give_stat_block(screen: JournalScreen, path: str) -> None:
    """Shows the foe of the page's name on the page, making one if need be, and goes to it."""
    from tablekeep_rules.editing.prep.foe_form import blank_foe

    workspace, name = screen.workspace, name_of(path)
    if not ((targets := workspace.pages.targets) and targets.rulebook):
        return
    known = targets.named(f"foe:{name}")
    new = blank_foe(targets.rulebook).changed(name=name)
    embed = f"![[foe:{name}]]"
    if not known or embed not in targets.folder.text_if_readable(path):
        with workspace.one_undo_step(label := f"Give {name} a stat block"):
            if not known:
                workspace.save(new, label=label)
            if embed not in targets.folder.text_if_readable(path):
                screen.insert(embed, label)
    workspace.navigate.emit("foes", (known or new).id)
