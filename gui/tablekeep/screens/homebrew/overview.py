"""The installed packs, and the entries and mistakes of the one that is selected."""

from __future__ import annotations

from collections.abc import Iterator
from time import perf_counter

from PySide6.QtCore import QSignalBlocker, QTimer, Signal

from tablekeep import widgets as w
from tablekeep.screens.browser.rows import icon_of
from tablekeep.shell.desktop import open_in_desktop
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep.workspace.packs import carriers_updated, still_carried_by
from tablekeep.workspace.saving_as import save_as
from tablekeep_rules.documents.kinds import OTHER_COPY
from tablekeep_rules.editing.homebrew.campaign_packs import switched
from tablekeep_rules.editing.homebrew.review import Review
from tablekeep_rules.packs import describe
from tablekeep_rules.packs.mistakes import Mistake
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.packs.source import EntrySource
from tablekeep_rules.packs.templates import (
    kind_names,
)
from tablekeep_rules.wording import counted, dotted

# How much is checked between two looks at the user's input.
_SECONDS_AT_A_TIME, _FEWEST_AT_A_TIME = 0.004, 10
_MISTAKES_SHOWN = 2


class Overview(w.LivePage):
    """Lists the installed packs beside the entries and mistakes of the selected one."""

    opened = Signal(object, object)
    undo_offered = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._review: Review | None = None
        self._unchecked: Iterator[EntrySource] = iter(())
        self._mistakes: list[Mistake] = []
        self._checking = QTimer(self, interval=0)
        self._checking.timeout.connect(self._check_more)
        self.packs = w.CardList("Packs", w.ObjectListModel(self._pack_row), avatars=False)
        self.packs.setFixedWidth(scaled(240))
        entry_sources = w.ObjectListModel[EntrySource](self._entry_row, key=lambda each: each.key)
        self.entries = w.CardList("Entries", entry_sources, empty="No entries here.")
        self._name = w.TextField("Pack name")
        w.restyle(self._name, role="title")
        self._on = w.check_box("On in this campaign", self._switch)
        self._where = w.caption(wrap=True)
        self._banner = w.Banner(tone="danger")
        self._search = w.SearchField("Search entries")
        self._only_mistakes = w.toggle_chip("Only mistakes", self._filter)
        items = [("Open in a text editor", self._open_file), ("Delete pack", self._delete)]
        more = w.with_menu(w.icon_button("more", "More for this pack"), lambda: items)
        export = w.button("Export…", self._export, icon="export")
        detail = w.column(
            w.row((self._name, 1), export, more),
            w.row(self._on, (self._where, 1)),
            self._banner,
            w.row((self._search, 1), self._only_mistakes),
            (self.entries, 1),
        )
        self.setLayout(w.row(self.packs, (detail, 1), gap=Space.L))
        self.packs.current_changed.connect(self._show_pack)
        self._name.committed.connect(self._rename)
        self._search.textChanged.connect(self.entries.proxy.search)
        self._search.returnPressed.connect(self._open_first)
        self.entries.opened.connect(self._open)
        self.entries.clicked.connect(self._open)
        workspace.packs_changed.connect(self.fall_behind)
        workspace.campaign_changed.connect(self.fall_behind)

    def refresh(self) -> None:
        self.packs.source.set_items(self._workspace.rulebooks.packs)
        self.packs.source.refresh()
        if self.packs.current is None:
            campaign = self._workspace.campaign
            if not (campaign and any(map(self.packs.select, campaign.packs))):
                self.packs.select_first()
        else:
            self._show_pack()

    def _pack_row(self, pack: Pack) -> w.Row:
        if not pack.system:
            return w.Row(pack.name, pack.file_name, "Mistake", "danger")
        if self._workspace.games[pack.system].obstacle:
            return w.Row(pack.name, f"Needs the game {pack.system}", "Waiting", "warn")
        campaign, count = self._workspace.campaign, len(pack.entry_sources)
        about = f"{self._workspace.games[pack.system].short} · {counted(count, 'entry', 'entries')}"
        name = pack.name + OTHER_COPY * bool(pack.file.copy_of)
        if campaign is None or campaign.system != pack.system:
            return w.Row(name, about)
        badge = ("On", "good") if pack.id in campaign.packs else ("Off", "muted")
        return w.Row(name, about, *badge)

    def _entry_row(self, entry_source: EntrySource) -> w.Row:
        review, name = self._review, entry_source.name or "Unnamed"
        kind, games = entry_source.kind, [review.rulebook.game] if review else []
        icon, about = icon_of(kind, *games), [kind_names(*games).get(kind, kind)]
        if review and (mistakes := review.mistakes(entry_source)):
            badge = ("Loose end", "warn") if review.entry(entry_source) else ("Mistake", "danger")
            return w.Row(name, mistakes[0].advice, *badge, icon=icon, tip=str(mistakes[0]))
        if review and (entry := review.entry(entry_source)):
            if entry.kind == "ability":
                about += [describe.use_text(entry), describe.cost_text(entry, review.rulebook.game)]
            about.append(entry.text.partition("\n")[0])
        replaces = "Replaces a built-in" if review and review.replaced(entry_source) else ""
        if review and review.is_set_aside(entry_source):
            replaces = "Off in this campaign"
        return w.Row(name, dotted(*about), replaces, "accent", icon=icon)

    def show_entry(self, pack: Pack, entry_source: EntrySource) -> None:
        """Selects an entry, and clears a search that would hide it."""
        self.packs.select(pack.id)
        if not self.entries.select(entry_source.key):
            self._search.clear()
            self.entries.select(entry_source.key)
        self.entries.setFocus()

    def _show_pack(self) -> None:
        pack, campaign = self.packs.current, self._workspace.campaign
        if pack is None:
            return
        if self._review and self._review.pack.id != pack.id:
            self._search.clear()
        obstacle = pack.system and self._workspace.games[pack.system].obstacle
        usable = bool(pack.system) and not obstacle
        self._review = Review(pack, self._workspace.rulebooks, campaign) if usable else None
        self._name.show_value(pack.name)
        self._name.setReadOnly(not usable)
        fits = bool(campaign and campaign.system == pack.system)
        self._on.setVisible(fits)
        if campaign:
            with QSignalBlocker(self._on):
                self._on.setChecked(pack.id in campaign.packs)
        self._where.clear()
        if pack.system and not fits:
            game = self._workspace.games[pack.system].short
            advice = f"On for characters in no campaign. Open a {game} one to switch it on there."
            self._where.setText(obstacle or advice)
        entry_sources = pack.entry_sources if usable else []
        had_rows = self.entries.source.rowCount()
        self.entries.source.set_items(entry_sources)
        if had_rows:
            self.entries.source.refresh()
        self._mistakes, self._unchecked = list(pack.mistakes), iter(entry_sources)
        self._checking.start()
        self._check_more()

    def _check_more(self) -> None:
        until, more_to_come = perf_counter() + _SECONDS_AT_A_TIME, False
        for count, entry_source in enumerate(self._unchecked, 1):
            self._mistakes += self._review.mistakes(entry_source) if self._review else ()
            if more_to_come := count >= _FEWEST_AT_A_TIME and perf_counter() > until:
                break
        if not (more_to_come and self.isVisible()):
            self._checking.stop()
            # What is left is checked when it is next on show.
            self.stale |= more_to_come
        lines = [str(mistake) for mistake in self._mistakes[:_MISTAKES_SHOWN]]
        if more := len(self._mistakes) - len(lines):
            lines.append(f"And {more:,} more.")
        self._banner.show_value("\n".join(lines))
        self._only_mistakes.setVisible(bool(lines) or self._only_mistakes.isChecked())

    def _filter(self, only_mistakes: bool) -> None:
        self.entries.proxy.filter_by(self._is_mistaken if only_mistakes else None)

    def _is_mistaken(self, entry_source: EntrySource) -> bool:
        return bool(self._review and self._review.mistakes(entry_source))

    def _open_first(self) -> None:
        self.entries.select_first()
        self._open()

    def _open(self) -> None:
        if self.isVisible() and self.entries.current:
            self.opened.emit(self.packs.current, self.entries.current)

    def _switch(self, on: bool) -> None:
        if pack := self.packs.current:
            label = f"Switch {pack.name} {'on' if on else 'off'}"
            self._workspace.save(*switched(self._workspace.campaign, pack, on=on), label=label)

    def _rename(self, name: str) -> None:
        from tablekeep_rules.packs import writing

        if (pack := self._review and self._review.pack) and name.strip():
            renamed = writing.renamed(pack, name)
            self._workspace.save(renamed, label="Rename the pack", merge_key=(pack.id, "name"))

    def _export(self) -> None:
        if pack := self.packs.current:
            save_as(self._workspace, self, pack.name, "Homebrew pack", ".toml", pack.file.to_toml())

    def _open_file(self) -> None:
        if pack := self.packs.current:
            path = self._workspace.library.path_of(pack.file)
            if not open_in_desktop(path):
                self._workspace.told.emit(f"Open {path} in any text editor.")

    def _delete(self) -> None:
        if pack := self.packs.current:
            workspace = self._workspace
            if workspace.library.successor(pack.file):
                result = "Its other copy takes its place."
            elif carriers := carriers_updated(workspace, pack.file, None):
                result = still_carried_by(carriers)
            else:
                result = "Characters keep their choices from it."
            workspace.delete(pack.file, label=f"Delete {pack.name}")
            self.undo_offered.emit(f"Deleted {pack.name}. {result}")
