"""The window in which a page's earlier versions, or the deleted pages, are brought back."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep.workspace.recovery import when
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.history import Version
from tablekeep_rules.library.journal import Journal
from tablekeep_rules.library.parse_document import read_file
from tablekeep_rules.pages.folder import as_text
from tablekeep_rules.pages.model import name_of


class VersionsDialog(w.Dialog):
    """Lists the versions of the page at `path` or, given none, the last of each deleted page."""

    def __init__(
        self, parent: QWidget, workspace: Workspace, journal: Journal, path: str = ""
    ) -> None:
        super().__init__(parent, "Earlier versions" if path else "Deleted pages", action="Restore")
        self._workspace, self._journal = workspace, journal
        found = (
            [(path, each) for each in journal.versions(path)]
            if path
            else [
                (each, version)
                for each in journal.deleted()
                for version in journal.versions(each)[:1]
            ]
        )
        model: w.ObjectListModel[tuple[str, Version]] = w.ObjectListModel(
            lambda each: w.Row(when(each[1]), name_of(each[0])), key=lambda each: each, parent=self
        )
        model.set_items(sorted(found, key=lambda each: -each[1].milliseconds))
        self.versions = w.CardList("Versions", model, avatars=False, empty="None kept")
        self.preview = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.preview.setAccessibleName("The page as it was")
        w.add(self.body, (w.row((self.versions, 1), (self.preview, 2), gap=Space.L), 1))
        self.versions.current_changed.connect(self._show)
        self.accepted.connect(self._restore)
        self.versions.select_first()
        self._show()
        self.resize(scaled(860), scaled(500))

    def _show(self) -> None:
        chosen, obstacle = self.versions.current, "There is no version to restore."
        try:
            self._data = read_file(chosen[1].path) if chosen else b""
        except TablekeepError as error:
            self._data, obstacle = b"", str(error)
        self.preview.setPlainText(as_text(self._data))
        self.confirm.disable_because("" if self._data else obstacle)

    def _restore(self) -> None:
        if chosen := self.versions.current:
            path, journal = chosen[0], self._journal
            label = f"Restore {name_of(path)}"
            if self._workspace.pages.change(
                journal, label, lambda: journal.putting({path: self._data})
            ):
                self._workspace.navigate.emit("journal", path)
