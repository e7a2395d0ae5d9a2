"""The list of characters, with its search, its filter and its order."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QActionGroup, QShowEvent
from PySide6.QtWidgets import QMenu, QWidget

from tablekeep import widgets as w
from tablekeep.screens.sheet.portraits import portrait_bytes
from tablekeep.theme import Space
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character, by_player, living
from tablekeep_rules.library.contents import FILES_AT_A_TIME

EVERYONE, UNATTACHED = "", "+none"
# How many characters stand in for the list while it is put away.
MOST_FACES = 6
_ORDERS: dict[str, Callable[[Character], Any]] = {
    "Name": lambda each: w.fold(each.name),
    "Level": lambda each: (-each.level, w.fold(each.name)),
    "Game": lambda each: (each.system, w.fold(each.name)),
    "Player": lambda each: (not each.player, w.fold(each.player), w.fold(each.name)),
}


class Roster(QWidget):
    """Lists the library's characters, with the open campaign's party first."""

    new_requested = Signal()
    refreshed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._headline: Callable[[Character], str] = lambda each: ""
        self._emblem: Callable[[Character], str] = lambda each: ""
        self._campaign_id: str | None = None
        self._party: tuple[str, ...] = ()
        self.order, self._was_shown = "Name", False
        self._campaigns: list[Campaign] = []
        model = w.ObjectListModel(self._describe, parent=self)
        self.list = w.CardList("Characters", model, empty="No one matches")
        # By a character's id, the heading that it is listed under.
        self._groups: dict[str, str] = {}
        self.list.setItemDelegate(w.UnderHeadings(self.list, lambda c: self._groups.get(c.id, "")))
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.search = w.SearchField("Search characters")
        self.search.textChanged.connect(self._find)
        self.search.returnPressed.connect(self._open_found)
        self._filter = w.DropDown[str]("Campaign")
        self._filter.chosen.connect(self._narrow)
        sort = w.icon_button("settings", "Sort by")
        self._sorting = QActionGroup(self)
        sort.setMenu(self._sort_menu())
        new = w.icon_button("plus", "New character", self.new_requested.emit, kind="primary")
        finding = w.row((self._filter, 1), sort, gap=Space.XS)
        layout = w.column(w.row(self.search, new, gap=Space.XS), finding, (self.list, 1))
        layout.setContentsMargins(Space.L, Space.L, 0, Space.L)
        self.setLayout(layout)
        self._stale = QTimer(self, singleShot=True)
        self._stale.timeout.connect(self.refresh)
        workspace.changed.connect(self._follow)
        workspace.campaign_changed.connect(self._follow_campaign)
        workspace.all_read.connect(self._refresh_soon)
        workspace.packs_changed.connect(model.refresh)
        self.refresh()

    def use_headlines(
        self, headline: Callable[[Character], str], emblem: Callable[[Character], str]
    ) -> None:
        """Starts to show headlines. They need the packs, which the first paint does not."""
        self._headline, self._emblem = headline, emblem
        self.list.source.refresh()

    @property
    def is_behind(self) -> bool:
        """Says whether a campaign has been opened that the list has yet to follow."""
        campaign = self._workspace.campaign
        return (campaign.id if campaign else "") != self._campaign_id

    def refresh(self) -> None:
        self._stale.stop()
        workspace, campaign = self._workspace, self._workspace.campaign
        party = campaign.party if campaign else ()
        opened = self.is_behind
        self._campaign_id = campaign.id if campaign else ""
        campaigns = workspace.documents(Campaign)
        regrouped, self._campaigns, self._party = campaigns != self._campaigns, campaigns, party
        if opened or regrouped:
            named = [(each.id, each.name) for each in campaigns]
            self._filter.set_options(
                [(EVERYONE, "Everyone"), *named, (UNATTACHED, "In no campaign")]
            )
        if opened:
            self._filter.show_value(campaign.id if campaign and party else EVERYONE)
        first = FILES_AT_A_TIME if self._was_shown else MOST_FACES
        everyone = workspace.documents_so_far(Character, {*party}, first)
        hands = [own for own in by_player(living(everyone)) if own[0].player]
        grouped = self.order == "Player" or (self.order == "Name" and any(own[1:] for own in hands))
        groups = {each.id: each.player for own in hands for each in own if grouped}
        groups |= {each.id: "The dead" for each in everyone if each.state.is_dead}
        moved, self._groups = groups != self._groups, groups
        self.list.setUniformItemSizes(not groups)
        self.list.source.set_items(sorted(everyone, key=self._party_first))
        if moved:
            self.list.doItemsLayout()
        if opened or regrouped:
            self._narrow()
        elif self.list.current is None:
            self.list.select_first()
        self.refreshed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._was_shown:
            self._was_shown = True
            self._refresh_soon()

    def include(self, character_id: str) -> None:
        """Brings the list up to date, with this character even if others are still unread."""
        if character_id:
            self._workspace.get(Character, character_id)
        self.refresh()

    def select(self, character_id: str) -> None:
        """Chooses a character, and clears the search and the filter if they hide it."""
        self.include(character_id)
        if character_id and not self.list.select(character_id):
            self.search.clear()
            self._filter.choose(EVERYONE)
            self.list.select(character_id)

    def _party_first(self, character: Character) -> tuple[Any, ...]:
        group, is_dead = self._groups.get(character.id, ""), character.state.is_dead
        return (
            is_dead,
            character.id not in self._party,
            not group,
            w.fold(group),
            _ORDERS[self.order](character),
        )

    def _describe(self, character: Character) -> w.Row:
        tone = self._workspace.games.tone_of(character)
        return w.Row(
            character.shown_name,
            self._headline(character),
            "Party" * (character.id in self._party and not self._filter.value),
            tone,
            tone,
            partial(portrait_bytes, character.portrait),
            self._emblem(character),
            keywords=f"{character.player} {character.system}",
        )

    def _narrow(self) -> None:
        chosen, proxy = self._filter.value, self.list.proxy
        members = {id_ for c in self._campaigns if chosen in (c.id, UNATTACHED) for id_ in c.party}
        with self.list.as_one_change():
            wanted = chosen != UNATTACHED
            proxy.filter_by((lambda c: (c.id in members) == wanted) if chosen else None)
            self.list.source.refresh()
            self._find()

    def _find(self) -> None:
        self.list.proxy.search(self.search.text())
        if self.list.current is None:
            self.list.select_first()
        self.list.scrollTo(self.list.currentIndex())

    def _open_found(self) -> None:
        if found := self.list.current:
            self.list.opened.emit(found)

    def _sort_menu(self) -> QMenu:
        menu = QMenu(self)
        for name in _ORDERS:
            action = menu.addAction(f"By {name.lower()}", partial(self.sort_by, name))
            action.setCheckable(True)
            action.setChecked(name == self.order)
            self._sorting.addAction(action)
        return menu

    def sort_by(self, order: str) -> None:
        if order == self.order or order not in _ORDERS:
            return
        self.order = order
        self._sorting.actions()[list(_ORDERS).index(order)].setChecked(True)
        self.refresh()
        self._find()

    def _refresh_soon(self) -> None:
        self._stale.start(self._workspace.redraw_ms)

    def _follow_campaign(self) -> None:
        # If this waited, the last campaign's sheet would first be painted in the new colours.
        if self.is_behind:
            self.refresh()
        else:
            self._refresh_soon()

    def _follow(self, kind: str, item_id: str) -> None:
        if kind not in ("character", "campaign") or self._stale.isActive():
            return
        listed = self.list.source.items
        old = next((each for each in listed if each.id == item_id), None)
        new = old and self._workspace.get(Character, item_id)
        # Most changes are made in play, and are no reason to sort a long list again.
        if old and new and _listed_by(old) == _listed_by(new):
            self.list.source.set_items([new if each is old else each for each in listed])
        else:
            self._refresh_soon()


def _listed_by(each: Character) -> tuple[object, ...]:
    """Returns all that decides a character's place in the list, and its face."""
    looks = each.portrait, each.colours
    return each.name, each.level, each.system, each.player, each.state.is_dead, looks
