"""Every command of the menu bar, in order."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QAction, QKeySequence

from tablekeep.shell import actions

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow

Key = QKeySequence.StandardKey
Role = QAction.MenuRole
MENUS = ("&File", "&Edit", "&View", "&Go", "&Help")
# Groups that open to the side, so that each menu fits a small screen.
SUBMENUS = {"File/export": "Export"}


class MenuCommand(NamedTuple):
    """One item of the menu bar, with its keys and what it does."""

    id: str
    # A menu, and after a slash the group of items that this one is in.
    place: str
    title: str
    run: Callable[[MainWindow], object]
    keys: tuple[str | Key, ...] = ()
    # Gives the reason why the command cannot be run just now, or "".
    blocked: Callable[[MainWindow], str] = lambda window: ""
    # Gives words to follow the title, such as what Undo would undo.
    detail: Callable[[MainWindow], str | None] = lambda window: None
    # Where macOS moves it.
    role: Role = Role.NoRole

    @property
    def menu(self) -> str:
        return self.place.partition("/")[0]

    @property
    def shortcuts(self) -> list[QKeySequence]:
        """Returns each of the command's keys once, since Qt ignores a key that is bound twice."""
        found = {
            sequence.toString(): sequence
            for key in self.keys
            for sequence in (
                [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            )
        }
        return list(found.values())

    @property
    def shortcut_text(self) -> str:
        native = QKeySequence.SequenceFormat.NativeText
        return next((sequence.toString(native) for sequence in self.shortcuts), "")


def needs_documents(window: MainWindow) -> str:
    return "" if window.current_screen.current_documents() else "Select something first."


def needs_campaign(window: MainWindow) -> str:
    return "" if window.workspace.campaign else "Open a campaign first."


COMMANDS: tuple[MenuCommand, ...] = (
    MenuCommand("import", "File/import", "Import…", actions.choose_files, (Key.Open,)),
    MenuCommand(
        "paste",
        "File/import",
        "Import from clipboard",
        actions.paste,
        # The first also works from a text field, which keeps the second for itself.
        ("Ctrl+Shift+V", Key.Paste),
    ),
    MenuCommand("merge-copies", "File/import", "Merge two copies…", actions.merge_copies),
    MenuCommand(
        "import-pages",
        "File/import",
        "Import a folder of Markdown…",
        actions.import_pages,
        blocked=needs_campaign,
    ),
    MenuCommand(
        "export-file",
        "File/export",
        "Export as a file…",
        actions.export_file,
        blocked=needs_documents,
    ),
    MenuCommand(
        "export-markdown",
        "File/export",
        "Export as Markdown…",
        actions.export_markdown,
        blocked=needs_documents,
    ),
    MenuCommand(
        "copy-markdown",
        "File/export",
        "Copy as Markdown",
        actions.copy_markdown,
        ("Ctrl+Shift+C",),
        blocked=needs_documents,
    ),
    MenuCommand(
        "export-bestiary", "File/export", "Export bestiary as CSV…", actions.export_bestiary
    ),
    MenuCommand("print", "File/print", "Print…", actions.print_preview, (Key.Print, "Ctrl+P")),
    MenuCommand(
        "export-pdf",
        "File/print",
        "Export PDF…",
        lambda w: actions.print_preview(w, exporting=True),
        ("Ctrl+Shift+P",),
    ),
    MenuCommand(
        "print-blank",
        "File/print",
        "Print a blank sheet…",
        lambda w: actions.print_preview(w, "blank"),
    ),
    MenuCommand(
        "print-reference",
        "File/print",
        "Print the rules…",
        lambda w: actions.print_preview(w, "reference"),
    ),
    MenuCommand(
        "export-campaign",
        "File/export",
        "Export campaign…",
        actions.export_archive,
        blocked=needs_campaign,
    ),
    MenuCommand(
        "export-library",
        "File/export",
        "Export library…",
        lambda w: actions.export_archive(w, whole=True),
    ),
    MenuCommand("restore", "File/library", "Restore from archive…", actions.restore),
    MenuCommand("recover", "File/library", "Recover…", actions.recover),
    MenuCommand(
        "library", "File/library", "Show library folder", lambda w: w.show_library_folder()
    ),
    MenuCommand(
        "quit", "File/quit", "Quit", lambda w: w.close(), ("Ctrl+Q", Key.Quit), role=Role.QuitRole
    ),
    MenuCommand(
        "undo",
        "Edit/history",
        "Undo",
        lambda w: w.undo(),
        (Key.Undo,),
        blocked=lambda w: (
            w.current_screen.nothing_to_undo() if w.current_screen.undo_label() is None else ""
        ),
        detail=lambda w: w.current_screen.undo_label(),
    ),
    MenuCommand(
        "redo",
        "Edit/history",
        "Redo",
        lambda w: w.redo(),
        (Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y"),
        blocked=lambda w: "Nothing to redo." if w.current_screen.redo_label() is None else "",
        detail=lambda w: w.current_screen.redo_label(),
    ),
    MenuCommand("search", "Edit/find", "Search", actions.search, ("Ctrl+K",)),
    MenuCommand(
        "find",
        "Edit/find",
        "Find on this screen",
        lambda w: w.focus_search(),
        (Key.Find,),
        blocked=lambda w: "" if w.search_field() else "This screen has nothing to search.",
    ),
    MenuCommand(
        "preferences",
        "Edit/preferences",
        "Preferences…",
        actions.preferences,
        ("Ctrl+,",),
        role=Role.PreferencesRole,
    ),
    MenuCommand("type-blocks", "Edit/type", "Type stat blocks…", actions.type_stat_blocks),
    MenuCommand(
        "larger", "View/text", "Larger text", lambda w: w.step_text(1), (Key.ZoomIn, "Ctrl+=")
    ),
    MenuCommand("smaller", "View/text", "Smaller text", lambda w: w.step_text(-1), (Key.ZoomOut,)),
    MenuCommand("theme", "View/look", "Switch light and dark", lambda w: w.switch_theme()),
    MenuCommand(
        "full", "View/look", "Full screen", lambda w: w.switch_full_screen(), (Key.FullScreen,)
    ),
    MenuCommand("players", "View/players", "Players’ screen", actions.players_screen),
    MenuCommand("help", "Help/help", "Tablekeep help", actions.manual, ("F1",)),
    MenuCommand("keys", "Help/help", "Keyboard shortcuts", actions.keys, ("Ctrl+/",)),
    MenuCommand("about", "Help/about", "About Tablekeep", actions.about, role=Role.AboutRole),
)
