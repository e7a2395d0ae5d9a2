"""The Recover window: earlier versions, deleted things and the backups of damaged files."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress

from PySide6.QtCore import QDateTime, QLocale
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, scaled
from tablekeep.workspace.version_preview import VersionPreview
from tablekeep.workspace.workspace import Workspace
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.kinds import FOLDERS, Item
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.atomic import cause_of
from tablekeep_rules.library.folder_index import BadFile
from tablekeep_rules.library.history import Version

Subject = Item | Version | BadFile


_VERSIONS, _DELETED, _DAMAGED = range(3)
# Each tab's name, with the icon, title and advice that it shows while it is empty.
_TABS = {
    "Earlier versions": ("clock", "Nothing here yet", "Versions are kept as you make changes."),
    "Deleted": ("trash", "Nothing has been deleted", "What you delete waits here for you."),
    "Damaged files": ("check", "Every file is sound", "Damaged files would be listed here."),
}
KIND_ICONS = {
    "foe": "skull",
    "campaign": "flag",
    "encounter": "map",
    "fight": "swords",
    "pack": "flask",
    "game": "book",
}


class RecoveryDialog(w.Dialog):
    """The Recover window. It opens on the versions of `item`, or else on any damaged files."""

    def __init__(
        self, workspace: Workspace, parent: QWidget | None = None, *, item: Item | None = None
    ) -> None:
        super().__init__(parent, "Recover")
        self._workspace, self._library = workspace, workspace.library
        self._chosen: Item | None = None
        self._build()
        workspace.retry()
        self._library.read_all()
        self.tabs.setCurrentIndex(_DAMAGED if self._library.bad_files and not item else _VERSIONS)
        self.tabs.currentChanged.connect(self._turn_page)
        self._turn_page()
        if item:
            self.subjects.select(_key(item))
        self.resize(scaled(1000), scaled(620))

    def _build(self) -> None:
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("What to recover")
        self._pages = QStackedWidget()
        self.search = w.SearchField()
        self.subjects: w.CardList[Subject] = w.CardList(
            "Files", w.ObjectListModel(_describe, key=_key, parent=self), empty="No match"
        )
        self.versions: w.CardList[Version] = w.CardList(
            "Versions",
            w.ObjectListModel(self._describe_version, key=lambda each: each.path, parent=self),
            avatars=False,
            empty="None kept",
        )
        self.preview = VersionPreview(self._library)
        self.restore = w.button("Restore", self._restore, kind="primary", icon="undo")
        self.erase = w.button("Delete for good…", self._ask_to_erase, kind="danger", icon="trash")
        self.set_aside = w.button(
            "Set aside",
            self._set_aside,
            icon="folder",
            tip="Moves the file, unchanged, to the library's “damaged” folder.",
        )
        columns = w.row(
            (w.column(self.search, self.subjects), 5),
            (w.column(w.section("Versions"), self.versions), 4),
            (self.preview, 8),
            gap=Space.L,
        )
        self._pages.addWidget(w.panel(columns))
        for name, wording in _TABS.items():
            self.tabs.addTab(name)
            self._pages.addWidget(w.EmptyState(*wording))
        w.add(self.body, self.tabs, (self._pages, 1))
        self.confirm.hide()
        w.add(self.footer, self.erase, self.set_aside, w.button("Close", self.accept), self.restore)
        self.search.textChanged.connect(self._search)
        self.subjects.current_changed.connect(self._show_versions)
        self.versions.current_changed.connect(self._show_preview)

    def _turn_page(self) -> None:
        self.search.clear()
        self._reload()

    def _reload(self) -> None:
        library, tab = self._library, self.tabs.currentIndex()
        subjects: list[Subject] = []
        if tab == _VERSIONS:
            for index in map(library.folder_index, FOLDERS):
                subjects += sorted(index.items.values(), key=lambda item: item.name.casefold())
        else:
            subjects += library.trash() if tab == _DELETED else library.bad_files
        self.subjects.source.set_items(subjects)
        self._pages.setCurrentIndex(0 if subjects else tab + 1)
        self._search(self.search.text())

    def _search(self, query: str) -> None:
        self.subjects.proxy.search(query)
        if self.subjects.current is None:
            self.subjects.select_first()
        self._show_versions()

    def _show_versions(self) -> None:
        subject = self.subjects.current
        if isinstance(subject, BadFile):
            versions = self._library.backups(subject)
        elif isinstance(subject, Version):
            versions = subject.siblings()
        else:
            versions = self._library.versions(subject) if subject else []
        self.versions.source.set_items(versions)
        self.versions.source.refresh()
        self.versions.select_first()
        self.erase.setVisible(isinstance(subject, Version))
        self.set_aside.setVisible(isinstance(subject, BadFile) and not subject.too_new)
        self._show_preview()

    def _describe_version(self, version: Version) -> w.Row:
        return w.Row(when(version), self.preview.summary(version))

    def _show_preview(self) -> None:
        subject, version = self.subjects.current, self.versions.current
        trouble = subject.message if isinstance(subject, BadFile) else ""
        self._chosen = None
        try:
            self._chosen = version.read() if version else None
        except TablekeepError as error:
            trouble = str(error)
        self.preview.show_item(self._chosen, trouble)
        self.restore.disable_because(self._obstacle())

    def _obstacle(self) -> str:
        subject, chosen = self.subjects.current, self._chosen
        if chosen is None:
            return "There is no version to restore."
        present = self._library.find(chosen.kind, chosen.id)
        if not isinstance(subject, BadFile) and chosen == present:
            return "This version is the same as the one you have."
        if isinstance(chosen, SavedFight) and not chosen.ended and self._has_ended(chosen):
            return "This fight is over. Ending it again would give the party its result twice."
        return ""

    def _has_ended(self, fight: SavedFight) -> bool:
        latest = self._library.get(SavedFight, fight.id)
        with suppress(TablekeepError):
            last_kept = latest or self._library.versions(fight)[0].read()
            return isinstance(last_kept, SavedFight) and last_kept.ended
        return False

    def _restore(self) -> None:
        subject, chosen = self.subjects.current, self._chosen
        if chosen is None:
            return
        if isinstance(subject, BadFile) and not subject.too_new:
            self._set_aside()
        if self._workspace.replace(chosen, label=f"Restore {chosen.name}"):
            self._workspace.told.emit(f"Restored {chosen.name}.")
        self._reload()

    def _set_aside(self) -> None:
        if isinstance(bad := self.subjects.current, BadFile):
            try:
                self._workspace.set_aside(bad)
            except OSError as error:
                self.preview.show_item(None, f"{bad.file_name} cannot be moved: {cause_of(error)}.")
            else:
                self._reload()

    def _ask_to_erase(self) -> None:
        if isinstance(deleted := self.subjects.current, Version):
            question = w.Dialog(
                self, f"Delete {_describe(deleted).title} for good?", action="Delete"
            )
            w.open_once(question, lambda: self._erase(deleted))

    def _erase(self, deleted: Version) -> None:
        try:
            self._library.erase(deleted)
        except OSError as error:
            self.preview.show_item(None, f"It cannot be deleted: {cause_of(error)}.")
        else:
            self._reload()


def _key(subject: Subject) -> Hashable:
    return subject if isinstance(subject, BadFile | Version) else (subject.kind, subject.id)


def _describe(subject: Subject) -> w.Row:
    kind, icon = subject.kind.capitalize(), KIND_ICONS.get(subject.kind, "person")
    if isinstance(subject, BadFile):
        state = "from a newer Tablekeep" if subject.too_new else "cannot be read"
        name = subject.file_name or FOLDERS[subject.kind]
        return w.Row(name, f"{kind} · {state}", tone="warn", icon="warning", tip=subject.message)
    if isinstance(subject, Version):
        return w.Row(_name_in(subject), f"{kind} · {when(subject)}", tone="muted", icon=icon)
    return w.Row(subject.shown_name, kind, icon=icon)


def _name_in(version: Version) -> str:
    try:
        return version.read().shown_name
    except TablekeepError:
        return version.file_name


def when(version: Version) -> str:
    moment, locale = QDateTime.fromMSecsSinceEpoch(version.milliseconds), QLocale()
    days_ago = moment.daysTo(QDateTime.currentDateTime())
    day = {0: "Today", 1: "Yesterday"}.get(days_ago) or locale.toString(moment, "d MMM yyyy")
    return f"{day}, {locale.toString(moment, 'HH:mm')}"
