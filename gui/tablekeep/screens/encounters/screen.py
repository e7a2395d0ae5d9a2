"""The Encounters screen lists the encounters of the open campaign."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent

from tablekeep import widgets as w
from tablekeep.screens.encounters import playing
from tablekeep.screens.encounters.builder import EncounterBuilder
from tablekeep.screens.encounters.evening_bar import EveningBar
from tablekeep.screens.encounters.logs import LogDialog
from tablekeep.shell.screen import NEW, LibraryScreen
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import RESTS, Encounter
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.editing.prep.encounters import Status, blank_encounter, status_of
from tablekeep_rules.editing.prep.evenings import in_order, moved, put_in_evening

if TYPE_CHECKING:
    from tablekeep.screens.simulator.panel import SimulatorPanel

_KEYS = {
    "Ctrl+N": "New encounter",
    "Ctrl+Return": "Start or resume the fight",
    "Alt+Up": "Move the encounter earlier",
    "Alt+Down": "Move it later",
    "Ctrl+D": "Duplicate the encounter",
}
# Below this, the list gives way to a drop-down so that the verdict stays beside the builder.
_ROOM_FOR_LIST = 1000
# Long enough for an encounter to be painted before its simulation is set up.
_SIMULATOR_MS = 20


class EncountersScreen(LibraryScreen):
    """This screen shows the chosen encounter's builder, with the simulator beside it."""

    watches = ("encounter", "fight", "character", "foe")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._fights: list[SavedFight] = []
        self._shown_id = ""
        self._search = w.SearchField("Search encounters")
        self.list = w.CardList(
            "Encounters", w.ObjectListModel(self._row), avatars=False, empty="None matches."
        )
        headings = w.UnderHeadings(self.list, lambda each: each.evening.strip(), avatars=False)
        self.list.setItemDelegate(headings)
        self._name = w.title_field("Name of the encounter")
        self._play = w.button("Run", self._start, kind="primary", icon="play")
        self._log = w.button("Log", self._read_log, icon="note")
        self._switch = w.with_menu(w.icon_button("map", "Other encounters"), self._others)
        self._stray = w.Banner("", w.button("Move it here", self._adopt))
        self.builder, self._beside = EncounterBuilder(workspace), w.column()
        set_rest = partial(self.builder.set_field, "rest_after")
        self._evening = EveningBar(self._set_evening, set_rest, self._move)
        self._simulate_soon = QTimer(self, singleShot=True, interval=_SIMULATOR_MS)
        self._simulate_soon.timeout.connect(self._simulate)
        self._lay_out()
        self._name.committed.connect(partial(self.builder.set_field, "name"))
        self._name.returnPressed.connect(self.builder.setFocus)
        self._search.textChanged.connect(self._narrow)
        self.workspace.all_read.connect(self.fall_behind)
        self.list.current_changed.connect(self._show_current)
        self.list.opened.connect(lambda: self.builder.setFocus())
        moves = partial(self._move, -1), partial(self._move, 1)
        slots: list[Callable[[], None]] = [self._new, self._start, *moves, self._duplicate]
        for key, slot in zip(_KEYS, slots, strict=True):
            w.shortcut_within(self, key, slot)
        w.on_delete_key(self.list, self._delete)

    def _lay_out(self) -> None:
        new = w.icon_button("plus", "New encounter", self._new, kind="primary")
        self._side = w.panel(w.column(w.row(self._search, new, gap=Space.XS), self.list))
        self._side.setFixedWidth(scaled(224))
        header = w.row(
            self._switch,
            (self._name, 1),
            w.icon_button("print", "Print the GM’s page", partial(self.run_command, "print")),
            w.with_menu(w.icon_button("more", "More for this encounter"), self._menu),
            self._log,
            self._play,
        )
        halves = w.row(
            (w.ScrollPage(self.builder, margin=0), 1), (w.panel(self._beside), 1), gap=Space.M
        )
        self._page = w.panel(w.column(header, self._evening, self._stray, (halves, 1), gap=Space.M))
        start = partial(self.workspace.navigate.emit, "campaign", NEW)
        to_campaigns = w.button("New campaign", start, kind="primary", icon="plus")
        plan = w.button("New encounter", self._new, kind="primary", icon="plus")
        self._no_campaign = w.EmptyState(
            "map",
            "An encounter needs a party",
            "Start a campaign, or open a sample: each comes with three encounters.",
            to_campaigns,
        )
        self._none_yet = w.EmptyState(
            "map",
            "Plan a fight",
            "Choose the foes, and see how it would go for your party before anyone rolls.",
            plan,
        )
        self._no_campaign.setFocusProxy(to_campaigns)
        self._none_yet.setFocusProxy(plan)
        # Shown all at once, even for a moment, they would force a small window wider.
        for each in (self._side, self._page, self._no_campaign, self._none_yet):
            each.hide()
        pages = ((each, 1) for each in (self._page, self._no_campaign, self._none_yet))
        self.setLayout(w.centred(w.row(self._side, *pages, gap=Space.L, margin=Space.L)))

    @cached_property
    def simulator(self) -> SimulatorPanel:
        """Builds the simulator's panel late, since it takes as long as the rest of the screen."""
        from tablekeep.screens.simulator.panel import SimulatorPanel

        panel = SimulatorPanel(self.workspace)
        panel.count_suggested.connect(self.builder.set_count)
        self._beside.addWidget(panel)
        return panel

    def _simulate(self) -> None:
        self.simulator.show_encounter(self.workspace.get(Encounter, self._shown_id))

    def shortcuts(self) -> Mapping[str, str]:
        return _KEYS | {"Del": "Delete the encounter chosen in the list"}

    def current_documents(self) -> Sequence[Encounter]:
        return [encounter] if (encounter := self.workspace.get(Encounter, self._shown_id)) else []

    def reveal(self, target_id: str) -> None:
        if target_id == NEW:
            self._new()
        elif encounter := self.workspace.get(Encounter, target_id):
            home, campaign = self.workspace.campaign_of(encounter), self.workspace.campaign
            if home or (campaign and campaign.system != encounter.system):
                self.workspace.set_campaign(home.id if home else None)
            self._search.clear()
            self.refresh()
            self.list.select(target_id)

    def refresh(self) -> None:
        if (fights := self.workspace.documents(SavedFight)) != self._fights:
            self._fights = fights
            self.list.source.refresh()
        listed = in_order(filter(self._belongs, self.workspace.documents(Encounter)))
        before = self.list.source.items
        if {each.id for each in listed} != {each.id for each in before}:
            self._search.clear()
        self.list.setUniformItemSizes(not any(each.evening for each in listed))
        self.list.source.set_items(listed)
        if [each.evening for each in listed] != [each.evening for each in before]:
            self.list.doItemsLayout()
        if self.list.current is None:
            self.list.select_first()
        self._show_current()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_list()

    def _place_list(self) -> None:
        roomy = self.width() >= scaled(_ROOM_FOR_LIST)
        self._side.setVisible(roomy and bool(self.list.source.rowCount()))
        self._switch.setVisible(not roomy)
        leads = {self._side: self.list, self._page: self.builder, self._none_yet: self._none_yet}
        shown = (lead for part, lead in leads.items() if not part.isHidden())
        self.setFocusProxy(next(shown, self._no_campaign))

    def _belongs(self, encounter: Encounter) -> bool:
        """Returns whether to list it. One in no campaign shows wherever it could be played."""
        campaign, home = self.workspace.campaign, self.workspace.campaign_of(encounter)
        if home:
            return home is campaign
        return campaign is None or campaign.system == encounter.system

    def _status(self, encounter: Encounter) -> Status:
        return status_of(encounter, self._fights)

    def _row(self, encounter: Encounter) -> w.Row:
        row = playing.encounter_row(encounter, self._status(encounter))
        if encounter.evening and encounter.rest_after:
            return replace(
                row, subtitle=f"Then {RESTS[encounter.rest_after].lower()} · {row.subtitle}"
            )
        return row

    def _narrow(self, query: str) -> None:
        self.list.proxy.search(query)
        if self.list.current is None:
            self.list.select_first()

    def _show_current(self) -> None:
        encounter, campaign = self.list.current, self.workspace.campaign
        if encounter is None and self._search.text():
            # A search that matches nothing leaves the page as it was.
            encounter = self.workspace.get(Encounter, self._shown_id)
        if encounter is None or encounter.id != self._shown_id:
            w.leave_item(self)
        self._shown_id = encounter.id if encounter else ""
        self._page.setVisible(encounter is not None)
        self._none_yet.setVisible(encounter is None and campaign is not None)
        self._no_campaign.setVisible(encounter is None and campaign is None)
        self._place_list()
        self._simulate_soon.start()
        if encounter is None:
            return
        status, is_stray = self._status(encounter), campaign and encounter.campaign != campaign.id
        self._name.show_value(encounter.name)
        self._play.set_text(playing.PLAY_WORDS[status])
        self._play.disable_because(playing.why_not_playable(encounter, status))
        self._log.setVisible(status != "planned")
        self._stray.show_value("This is in no campaign, so it has no party." if is_stray else "")
        self._evening.show_value(encounter, self.list.source.items)
        self.builder.show_value(encounter)

    def _add(self, encounter: Encounter, label: str) -> None:
        if self.workspace.save(encounter, label=label):
            self.reveal(encounter.id)
            self._name.setFocus()
            self._name.selectAll()

    def _new(self) -> None:
        if campaign := self.workspace.campaign:
            self._add(blank_encounter(campaign), "New encounter")
        else:
            self.workspace.told.emit("Open a campaign first.")

    def _adopt(self) -> None:
        if campaign := self.workspace.campaign:
            self.builder.set_field("campaign", campaign.id)

    def _as_typed(self) -> Sequence[Encounter]:
        w.commit_edits(self)
        return self.current_documents()

    def _start(self) -> None:
        for encounter in self._as_typed():
            if not playing.why_not_playable(encounter, self._status(encounter)):
                playing.play(self.workspace, encounter)

    def _read_log(self) -> None:
        for encounter in self._as_typed():
            w.open_once(LogDialog(self, self.workspace, encounter))

    def _set_evening(self, name: str) -> None:
        for encounter in self.current_documents():
            if name != encounter.evening:
                listed = filter(self._belongs, self.workspace.documents(Encounter))
                placed = put_in_evening(encounter, name, listed)
                self.workspace.save(*placed, label=f"Edit {encounter.name}")

    def _move(self, step: int) -> None:
        for encounter in self._as_typed():
            listed = filter(self._belongs, self.workspace.documents(Encounter))
            if placed := moved(encounter, step, listed):
                self.workspace.save(*placed, label=f"Move {encounter.name}")

    def _duplicate(self) -> None:
        for encounter in self._as_typed():
            self._add(encounter.duplicated(), f"Duplicate {encounter.name}")

    def _delete(self) -> None:
        for encounter in self._as_typed():
            if self._status(encounter) == "running":
                self.workspace.told.emit("This encounter is still running. End its fight first.")
            else:
                self.workspace.delete(encounter, label=f"Delete {encounter.name}")
                self.undo_offered.emit(f"Deleted {encounter.name}.")

    def _menu(self) -> w.MenuItems:
        yield "Duplicate", self._duplicate
        yield "Delete", self._delete

    def _others(self) -> w.MenuItems:
        for encounter in self.list.source.items:
            title = ": ".join(filter(None, (encounter.evening, self._row(encounter).title)))
            yield title, partial(self.reveal, encounter.id)
        yield None
        yield "New encounter", self._new
