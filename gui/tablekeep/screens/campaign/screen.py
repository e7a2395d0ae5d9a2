"""The Campaign screen shows the open campaign, or else the page that starts one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QStackedLayout, QTabWidget, QWidget

from tablekeep import widgets as w
from tablekeep.screens.campaign.cards import CalendarCard, EncountersCard
from tablekeep.screens.campaign.graveyard import Graveyard
from tablekeep.screens.campaign.party import PartyPanel
from tablekeep.screens.campaign.start import CampaignStart
from tablekeep.screens.encounters.playing import encounters_in
from tablekeep.shell.screen import NEW, LibraryScreen
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.fight import SavedFight

if TYPE_CHECKING:
    from tablekeep.screens.homebrew.house_rules import HouseRulesPanel


class CampaignScreen(LibraryScreen):
    """This screen shows a campaign's party, calendar, encounters and house rules."""

    watches = ("campaign", "character", "encounter", "fight")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._starting = False
        self._shown_id = ""
        self._start: CampaignStart | None = None
        self._rules_panel: HouseRulesPanel | None = None
        self._name, self._game = w.title_field("Name of the campaign"), w.Chip(tone="accent")
        self._party = PartyPanel(self)
        self._calendar, self._encounters = CalendarCard(workspace), EncountersCard(workspace)
        self._graveyard, self._house_rules = Graveyard(self), w.column()
        self._house_rules.setContentsMargins(0, Space.M, 0, 0)
        self._tabs = QTabWidget()
        self._pages = QStackedLayout()
        self.setLayout(w.centred(self._pages))
        self._pages.addWidget(self._lay_out())
        self._name.committed.connect(self._rename)
        self._calendar.passed.connect(self.undo_offered)
        self._tabs.currentChanged.connect(self._build_house_rules)
        workspace.campaign_changed.connect(self._follow_switch)

    def _lay_out(self) -> QWidget:
        left = w.panel(w.column(self._calendar, w.STRETCH, gap=0))
        columns = w.FlowLayout(
            left, self._encounters, gap=Space.M, cell_width=scaled(390), columns=2
        )
        overview = w.ScrollPage(self._party, columns, gap=Space.M, margin=0)
        overview.body.setContentsMargins(0, Space.S, 0, 0)
        self._tabs.addTab(overview, "Overview")
        self._tabs.addTab(w.panel(self._house_rules), "House rules")
        self._tabs.addTab(self._graveyard, "Graveyard")
        header = w.row(
            (self._name, 1),
            self._game,
            w.button("Journal", partial(self.run_command, "go-journal"), icon="note"),
            w.button("Print the party", partial(self.run_command, "print"), icon="print"),
            w.with_menu(w.icon_button("more", "More for this campaign"), self._menu),
        )
        return w.panel(w.column(header, (self._tabs, 1), gap=0, margin=Space.L))

    def reveal(self, target_id: str) -> None:
        if self.workspace.get(Campaign, target_id):
            self.workspace.set_campaign(target_id)
        self._starting = target_id == NEW
        self.refresh()
        self.setFocus()

    def drop_spare_parts(self) -> None:
        if self._rules_panel:
            self._rules_panel.drop_hidden_cards(self)

    def current_documents(self) -> Sequence[Document]:
        campaign = self.workspace.campaign
        return [campaign] if campaign else []

    def refresh(self) -> None:
        campaign = self.workspace.campaign
        if campaign is None or campaign.id != self._shown_id:
            w.commit_edits(self)
            self._shown_id = campaign.id if campaign else ""
        if campaign is None or self._starting:
            self._show_start()
            return
        self._pages.setCurrentIndex(0)
        self.setFocusProxy(self._tabs)
        self._name.show_value(campaign.name)
        self._game.show_value(self.workspace.games[campaign.system].short)
        for part in (self._party, self._calendar, self._encounters, self._graveyard):
            part.show_value(campaign)

    def _show_start(self) -> None:
        if self._start is None:
            self._start = CampaignStart(self.workspace)
            self._start.finished.connect(partial(self.reveal, ""))
            self._pages.addWidget(self._start)
        self._start.refresh()
        self._pages.setCurrentWidget(self._start)
        self.setFocusProxy(self._start)

    def _follow_switch(self) -> None:
        self._starting = False

    def _build_house_rules(self) -> None:
        from tablekeep.screens.homebrew.house_rules import HouseRulesPanel

        if self._tabs.currentIndex() == 1 and self._rules_panel is None:
            self._rules_panel = HouseRulesPanel(self.workspace)
            w.add(self._house_rules, self._rules_panel)

    def _rename(self, name: str) -> None:
        if campaign := self.workspace.get(Campaign, self._shown_id):
            changed, key = campaign.changed(name=name), (campaign.id, "name")
            self.workspace.save(changed, label="Rename the campaign", merge_key=key)

    def _menu(self) -> w.MenuItems:
        yield "New campaign, or a sample…", partial(self.reveal, NEW)
        yield (
            "Export this campaign, with your secrets…",
            partial(self.run_command, "export-campaign"),
        )
        campaign = self.workspace.campaign
        if campaign and not (campaign.party or encounters_in(self.workspace, campaign)):
            for game in (each for each in self.workspace.games if each.id != campaign.system):
                changed = campaign.playing(game.id)
                switch = partial(self.workspace.save, changed, label="Change the game")
                yield f"Play {game.short} instead", switch
        yield None
        yield "Delete this campaign", self._delete

    def _delete(self) -> None:
        w.commit_edits(self)
        workspace, campaign = self.workspace, self.workspace.campaign
        if campaign is None:
            return
        fights = [each for each in workspace.documents(SavedFight) if each.campaign == campaign.id]
        if running := [each for each in fights if not each.ended]:
            workspace.told.emit(f"“{running[0].name}” is still running. End that fight first.")
            return
        encounters = encounters_in(workspace, campaign)
        workspace.delete(campaign, *encounters, *fights, label=f"Delete {campaign.name}")
        self.undo_offered.emit(f"Deleted {campaign.name}. Its characters are kept.")
