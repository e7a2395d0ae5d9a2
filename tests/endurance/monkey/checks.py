"""What must be true whenever the window is at rest."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QAbstractButton, QLabel, QLayout, QLayoutItem, QMenu, QTabBar, QWidget
from shiboken6 import Shiboken

from tablekeep.screens.sheet.page import CharacterPage
from tablekeep.screens.tracker.page import FightPage
from tablekeep.widgets import CardList
from tablekeep.widgets.tree import shown_inside
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.kinds import FOLDERS, bytes_of
from tablekeep_rules.engine.fight.saving import resumed
from tablekeep_rules.library.library import Library

from .words import AMPERSAND


def check_everything(window):
    workspace = window.workspace
    assert workspace.retry(), f"The library was not saved: {workspace.library.failure}"
    disk = Library(workspace.library.folder)
    _check_memory(workspace.library, disk)
    _check_lists(window, disk)
    _check_sheets(window, disk)
    _check_fights(window, disk)
    _check_layout_items()
    check_escaping(window)


def check_escaping(root):
    """Buttons, tabs and menus need an ampersand doubled, and tooltips need it as markup."""
    doubled, as_markup = AMPERSAND.replace("&", "&&"), AMPERSAND.replace("&", "&amp;")
    for widget in (root, *shown_inside(root, QWidget)):
        plain, escaped = [widget.accessibleName()], []
        if isinstance(widget, QLabel):
            is_rich = widget.textFormat() == Qt.TextFormat.RichText
            read = (
                QTextDocumentFragment.fromHtml if is_rich else QTextDocumentFragment.fromPlainText
            )
            plain.append(read(widget.text()).toPlainText())
        elif isinstance(widget, QAbstractButton):
            escaped = [widget.text()]
        elif isinstance(widget, QTabBar):
            escaped = list(map(widget.tabText, range(widget.count())))
        elif isinstance(widget, QMenu):
            escaped = [each.text() for each in widget.actions()]
        for text in plain:
            assert doubled not in text and as_markup not in text, f"{widget} shows {text!r}"
        for text in (*escaped, widget.toolTip()):
            wrong = AMPERSAND in text or doubled.replace("&", "&&") in text
            assert not wrong, f"{widget} has {text!r}"


def _check_same(held, stored, where):
    assert stored is not None, f"{where} has {held.name!r}, which is not on disk"
    assert bytes_of(held) == bytes_of(stored), f"{where} has\n{held}\nand the disk\n{stored}"


def _check_memory(library, disk):
    for kind in FOLDERS:
        held, stored = library.folder_index(kind).items, disk.folder_index(kind).items
        assert not disk.bad_files, f"The library cannot read what it wrote: {disk.bad_files}"
        assert held.keys() == stored.keys(), f"{kind}: {held.keys() ^ stored.keys()} differ"
        for item in held.values():
            _check_same(item, stored[item.id], "The workspace")


def _check_lists(window, disk):
    """A list may also hold what is not the library's, such as the built-in foes."""
    for cards in shown_inside(window.current_screen, CardList):
        for item in cards.source.items:
            if isinstance(item, Document) and (stored := disk.find(item.kind, item.id)):
                assert item.name == stored.name, f"{stored.name!r} is listed as {item.name!r}"


def _check_sheets(window, disk):
    for page in shown_inside(window, CharacterPage):
        if page.sheet:
            who = page.sheet.who
            stored = disk.get(Character, who.id)
            assert stored, f"The sheet shows {who.name!r}, who is not on disk"
            _check_same(page.sheet.source.changed(state=stored.state), stored, "The sheet")


def _check_fights(window, disk):
    for page in shown_inside(window, FightPage):
        file, fight = page.running.file, page.running.fight
        stored = disk.get(SavedFight, file.id)
        _check_same(file, stored, "The fight")
        shown = (fight.round, [(each.id, each.state) for each in fight])
        kept = (stored.round, [(each.id, each.state) for each in stored.combatants])
        if shown != kept:
            # An edited sheet changes a fight without saving it, and a restart does so again.
            rulebook = window.workspace.rulebook_for(stored)
            again = resumed(stored, rulebook, partial(disk.get, Character))
            kept = (again.round, [(each.id, each.state) for each in again])
        assert shown == kept, f"The fight shows\n{shown}\nand the disk has\n{kept}"


def _check_layout_items():
    """Qt frees an item unseen, so a wrapper that a layout has adopted is a crash in waiting."""
    for wrapper in Shiboken.getAllValidWrappers():
        if isinstance(wrapper, QLayoutItem) and not isinstance(wrapper, QLayout):
            about = Shiboken.dump(wrapper)
            assert "parent." not in about, f"This wrapper can outlive its item:\n{about}"
