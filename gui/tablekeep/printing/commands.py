"""The File menu's ways into the preview. None of them needs anything to be selected."""

from tablekeep.printing.dialog import open_printing
from tablekeep.printing.options import Kind
from tablekeep.shell.window import MainWindow
from tablekeep.widgets import commit_edits


def show(window: MainWindow, kind: Kind | None = None, *, exporting: bool = False) -> None:
    commit_edits(window)
    documents = window.current_screen.current_documents()
    open_printing(window.workspace, window, documents, kind, exporting=exporting)


def export(window: MainWindow) -> None:
    show(window, exporting=True)


def blank(window: MainWindow) -> None:
    show(window, "blank")


def reference(window: MainWindow) -> None:
    show(window, "reference")
