"""Puts pages in a journal, and reads and clicks the page on show."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support.prepping import choose_from_menu
from support.screens import named, press, showing
from tablekeep.screens.journal.shown_page import Prose
from tablekeep.widgets import Button, Dialog


def write_files(folder, files):
    """Writes as another program would."""
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def open_page(window, text, path="Page.md", others=None):
    """Shows a page with this text in the open campaign's journal, and returns the screen."""
    write_files(window.workspace.pages.journal.folder, {path: text, **(others or {})})
    window.workspace.pages.look_again()
    return window.go("journal", path)


def words(screen):
    return [each.accessibleName() for each in showing(screen.reader, Prose)]


def click(screen, text):
    """Follows the first link, or other span that can be clicked, with these words."""
    for prose in showing(screen.reader, Prose):
        for number, span in enumerate(prose.links):
            if span.text == text:
                prose.linkActivated.emit(str(number))
                return
    raise AssertionError(f"Nothing on the page reads {text!r} and can be clicked.")


def save_picture(path, width=40, height=20):
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(0x336699)
    path.parent.mkdir(parents=True, exist_ok=True)
    assert image.save(str(path))
    return path


def tick_everything(dialog):
    """Ticks every passage on offer, so that only the page's marks keep anything back."""
    for step in ("Tick the prose", "Tick the asides"):
        if step in [each.accessibleName() for each in showing(dialog, Button)]:
            press(dialog, step)


def copy_everything(screen):
    """Returns what a chat gets of the open page once every passage is ticked."""
    choose_from_menu(screen, "More for this page", "Copy for chat")
    for dialog in showing(screen.window(), Dialog):
        tick_everything(dialog)
        press(dialog, "Copy")
    return QApplication.clipboard().text()


def tick_page(dialog, path):
    """Ticks a page in the print dialog's list of those that the players may have."""
    offered = named(dialog, "Pages for the players")
    [item] = offered.findItems(path[:-3].replace("/", " › "), Qt.MatchFlag.MatchExactly)
    offered.setCurrentItem(item)
    QTest.keyClick(offered, Qt.Key.Key_Space)
