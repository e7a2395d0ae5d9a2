"""The Abilities screen browses every entry of every game."""

from __future__ import annotations

from collections.abc import Mapping
from time import perf_counter
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStackedWidget

from tablekeep import widgets as w
from tablekeep.screens.browser.detail import Detail, ForCharacter
from tablekeep.screens.browser.results import SearchResults
from tablekeep.screens.browser.rows import row_of
from tablekeep.shell.screen import LibraryScreen
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep.workspace.game_choice import GameChoice
from tablekeep_rules.documents.character import Character
from tablekeep_rules.editing.lookup.filters import COSTS, Filter, sources_in
from tablekeep_rules.editing.lookup.listing import Listing, index_of, kinds_in
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.wording import counted

if TYPE_CHECKING:
    from tablekeep_rules.editing.lookup.for_character import Prospects

_BEFORE_TYPING_MS = 100
_SECONDS_AT_A_TIME = 0.015


class BrowserScreen(LibraryScreen):
    """This screen searches and filters the entries, and shows the chosen one in full."""

    watches = ("character", "pack", "campaign")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        playing = workspace.campaign.system if workspace.campaign else ""
        self.search = w.SearchField("Search abilities, items and rules")
        self.game = GameChoice(workspace, playing, short=True, everything="All games")
        self.kind: w.DropDown[str] = w.DropDown("Kind")
        self.source: w.DropDown[str] = w.DropDown("Source")
        self.cost = w.DropDown("Cost", [("", "Any cost"), *COSTS.items()])
        self.character: w.DropDown[str] = w.DropDown("Character")
        self.open_now = w.toggle_chip("Can take it now", lambda _: self._list())
        self.results = SearchResults("Results", row_of, self.search)
        self.count = w.caption()
        self.for_character = ForCharacter(workspace)
        self.detail = Detail(self.for_character)
        self._shown: Listing | None = None
        self._prospects: Prospects | None = None
        # Keys that are already waiting are answered before the pane is drawn.
        self._pause = QTimer(self, singleShot=True, interval=0)
        # The results that are yet to be tried on the character, last first.
        self._unjudged: list[Listing] = []
        self._judging = QTimer(self, singleShot=True, interval=2)
        self._lay_out()
        self._connect()
        self.refresh()
        self.setFocusProxy(self.search)

    def _lay_out(self) -> None:
        clear = w.button("Clear the search and filters", self.clear, kind="primary")
        self._pane = QStackedWidget()
        self._pane.addWidget(self.detail)
        self._pane.addWidget(w.EmptyState("search", "Nothing matches", "Try fewer words.", clear))
        self._to_homebrew = w.button("", self._take_to_homebrew, kind="quiet", icon="flask")
        w.add(self.detail.body, w.row(self._to_homebrew, w.STRETCH))
        self.results.setMinimumWidth(scaled(240))
        filters = w.FlowLayout(
            self.game, self.kind, self.source, self.cost, self.character, self.open_now
        )
        listed = w.column((self.results, 1), self.count)
        page = w.column(
            w.row(w.set_typeface(w.number("Abilities"), ""), Space.L, (self.search, 1)),
            filters,
            (w.row((listed, 2), (self._pane, 3), gap=Space.L), 1),
            gap=Space.M,
            margin=Space.L,
        )
        # Narrower than other pages, so that lines of rules text stay easy to read.
        self.setLayout(w.centred(page, 1360))

    def _connect(self) -> None:
        self.search.textChanged.connect(lambda: self._list())
        self.search.returnPressed.connect(self.results.setFocus)
        self.game.chosen.connect(self._game_chosen)
        for choice in (self.kind, self.source, self.cost):
            choice.chosen.connect(lambda: self._list())
        self.character.chosen.connect(self._character_chosen)
        self.results.current_changed.connect(lambda: self._pause.start())
        self._pause.timeout.connect(self._show_current)
        self._judging.timeout.connect(self._judge_more)
        self.detail.followed.connect(self.reveal)
        self.for_character.added.connect(self.undo_offered)
        self.for_character.added.connect(lambda: self.search.setFocus())
        self.workspace.campaign_changed.connect(self._follow_campaign)
        self.workspace.all_read.connect(self._list_characters)

    def shortcuts(self) -> Mapping[str, str]:
        return {
            "Up, Down": "Move through the results while typing",
            "Enter": "Go to the results, past the filters",
            "Esc": "Clear the search",
        }

    def reveal(self, target_id: str) -> None:
        system = target_id.partition("/")[0]
        if self.game.value not in ("", system):
            self.game.choose(system)
        if all(each.id != target_id for each in self.results.source.items):
            self.clear()
        self._list(target_id)

    def clear(self) -> None:
        for choice in (self.kind, self.source, self.cost):
            choice.show_value("")
        self.open_now.setChecked(False)
        self.search.clear()
        self._list()

    def _follow_campaign(self) -> None:
        campaign = self.workspace.campaign
        if campaign and not self._chosen_character():
            self.game.show_value(campaign.system)

    def _rulebooks(self) -> list[Rulebook]:
        systems = [self.game.value] if self.game.value else self.workspace.games.ids
        return [
            self.workspace.rulebooks.for_game(each, self.workspace.campaign) for each in systems
        ]

    def _chosen_character(self) -> Character | None:
        return self.workspace.get(Character, self.character.value or "")

    def _judge_for(self, character: Character | None) -> None:
        self._prospects = None
        if character:
            from tablekeep_rules.editing.lookup.for_character import Prospects

            self._prospects = Prospects(character, self.workspace.rulebook_for(character))
        self.open_now.disable_because("" if character else "Choose a character first.")

    def refresh(self) -> None:
        self.stale = False
        index = index_of(*self._rulebooks())
        QTimer.singleShot(_BEFORE_TYPING_MS, self, index.prepare)
        sources = sources_in(index.items)
        self.kind.set_options([("", "Any kind"), *kinds_in(self._rulebooks()).items()])
        self.source.set_options([("", "Any source"), *sources.items()])
        self._list_characters()
        self._judge_for(self._chosen_character())
        self._shown = None
        self._list(current.id if (current := self.results.current) else "")

    def _list_characters(self) -> None:
        party = {*campaign.party} if (campaign := self.workspace.campaign) else set()
        everyone = self.workspace.documents_so_far(Character, party)
        party_first = sorted(everyone, key=lambda each: each.id not in party)
        characters = [(each.id, each.shown_name) for each in party_first]
        self.character.set_options([("", "For no character"), *characters])

    def _game_chosen(self) -> None:
        self.character.show_value("")
        self.refresh()

    def _character_chosen(self) -> None:
        if character := self._chosen_character():
            self.game.show_value(character.system)
        self.refresh()

    def _list(self, keep: str = "") -> None:
        wanted = Filter(self.kind.value or "", self.source.value or "", self.cost.value or "")
        found = wanted.kept(index_of(*self._rulebooks()).search(self.search.text()))
        self._unjudged = []
        if (prospects := self._prospects) and self.open_now.isChecked():
            self._unjudged = found[::-1]
            self._judge_some()
            waiting = {each.id for each in self._unjudged}
            # What was just added stays in view.
            found = [
                each
                for each in found
                if each.id == keep or (each.id not in waiting and prospects.is_open(each.entry))
            ]
        row = next((n for n, each in enumerate(found) if each.id == keep), 0) if keep else 0
        self.results.show_items(found, row)
        so_far = " so far" if self._unjudged else ""
        self.count.setText(counted(len(found), "entry", "entries") + so_far)

    def _judge_some(self) -> None:
        """Tries entries on the character for a moment, and leaves the rest for between events."""
        until = perf_counter() + _SECONDS_AT_A_TIME
        while self._prospects and self._unjudged and perf_counter() < until:
            self._prospects.is_open(self._unjudged.pop().entry)
        if self._unjudged:
            self._judging.start()

    def _judge_more(self) -> None:
        if self._unjudged:
            self._judge_some()
            if not self._unjudged:
                self._list(current.id if (current := self.results.current) else "")

    def _show_current(self) -> None:
        listing = self.results.current
        self._pane.setCurrentIndex(0 if listing else 1)
        if listing and (self._shown is None or listing.entry is not self._shown.entry):
            self.detail.show_listing(listing)
            self.for_character.show_value(listing.entry, self._prospects)
            own = listing.entry.pack
            self._to_homebrew.set_text("Edit this homebrew" if own else "Make homebrew from this")
            self._to_homebrew.setVisible(listing.entry.kind not in ("ruling", "house-rule"))
        self._shown = listing

    def _take_to_homebrew(self) -> None:
        if self._shown:
            self.workspace.navigate.emit("homebrew", self._shown.id)
