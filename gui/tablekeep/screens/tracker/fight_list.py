"""The Fight screen shows this list while no fight is open."""

from functools import partial

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtWidgets import QMenu

from tablekeep import widgets as w
from tablekeep.play.rest import RestPanel
from tablekeep.screens.encounters.playing import encounters_in, play
from tablekeep.theme import Space
from tablekeep.widgets.pool import Option, OptionButtons
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Character, attending, by_player, living
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.engine.commands import Add
from tablekeep_rules.packs.registry import Games

_LARGEST_PARTY = 8


class FightList(w.LivePage):
    """This page lists the fights to open and the encounters to run, beside the party's rest."""

    opened = Signal(str)
    rename_asked = Signal(str)
    undo_offered = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.fights = w.CardList[SavedFight](
            "Fights",
            w.ObjectListModel(lambda fight: _describe(workspace.games, fight), parent=self),
        )
        self._new = w.button("New fight", self.start_new, kind="primary", icon="plus")
        self._games = QMenu(self)
        self._list_games()
        self._other_game = w.button("Choose the game", kind="quiet")
        self._other_game.setMenu(self._games)
        self._first = w.button("New fight", self.start_new, kind="primary", icon="plus")
        self._empty = w.EmptyState(
            "swords",
            "No fight yet",
            "Start one with the party and type the foes in as they come, or run an encounter.",
            self._first,
        )
        resume = w.button("Open", lambda: self._with_current(self.opened), icon="play")
        rename = w.button("Rename", lambda: self._with_current(self.rename_asked), kind="quiet")
        delete = w.button("Delete", self._delete, kind="quiet", icon="trash")
        tools = w.row(resume, rename, w.STRETCH, delete)
        self._listed = w.panel(w.column((self.fights, 1), tools))
        self._encounters, self.rest = OptionButtons(icon="play"), RestPanel(workspace)
        self._prepared = w.Card(self._encounters, title="Run an encounter")
        self._party = w.Card(self.rest, title="The party")
        self._side = w.ScrollPage(self._prepared, self._party, gap=Space.M, margin=0)
        halves = w.row((self._listed, 1), (self._empty, 1), (self._side, 1), gap=Space.L)
        header = w.PageHeader(
            "Fights", "A fight waits where you leave it.", self._other_game, self._new
        )
        self.setLayout(w.centred(w.column(header, (halves, 1), gap=Space.L, margin=Space.L)))
        w.shortcut_within(self, "Ctrl+N", self.start_new)
        w.shortcut_within(self.fights, "F2", rename.click)
        w.on_delete_key(self.fights, self._delete)
        self.setFocusProxy(self._new)
        self.fights.opened.connect(lambda: self._with_current(self.opened))
        self._encounters.picked.connect(self._run)
        self.rest.done.connect(lambda label: self.undo_offered.emit(f"{label}: done."))
        workspace.kind_changed.connect(self._follow)
        workspace.campaign_changed.connect(self._follow)
        workspace.packs_changed.connect(self._list_games)

    def _list_games(self) -> None:
        self._games.clear()
        for game in self._workspace.games:
            self._games.addAction(w.literal(game.name), partial(self._start, game.id))

    def start_new(self) -> None:
        """Starts a fight, asking which game only if no campaign or character settles that."""
        workspace, campaign = self._workspace, self._workspace.campaign
        games = {
            each.system for each in ([campaign] if campaign else workspace.documents(Character))
        }
        if len(games) == 1:
            self._start(games.pop())
        else:
            w.drop_down(self._games, self._new if self._new.isVisible() else self._first)

    def _follow(self, kind: str = "campaign") -> None:
        if kind in ("fight", "encounter", "campaign", "character", "game"):
            self.fall_behind()

    def refresh(self) -> None:
        workspace, campaign = self._workspace, self._workspace.campaign
        here = ("", campaign.id if campaign else "")
        fights = [f for f in workspace.documents(SavedFight) if not f.ended or f.campaign in here]
        self.fights.source.set_items(sorted(fights, key=lambda fight: fight.ended))
        if self.fights.current is None:
            self.fights.select_first()
        self._other_game.setVisible(campaign is None)
        self._listed.setVisible(bool(fights))
        self._empty.setVisible(not fights)
        self._new.setVisible(bool(fights))
        self.setFocusProxy(self._new if fights else self._first)
        prepared = encounters_in(workspace, campaign) if campaign else []
        self._encounters.show_options([Option(each.id, each.name) for each in prepared])
        self._prepared.setVisible(bool(prepared))
        party = workspace.party(campaign)
        self._party.setVisible(bool(party))
        self._side.setVisible(bool(party or prepared))
        self.rest.show_party(party, campaign)

    def _run(self, encounter_id: str) -> None:
        if encounter := self._workspace.get(Encounter, encounter_id):
            play(self._workspace, encounter)

    def _start(self, system: str) -> None:
        workspace, campaign = self._workspace, self._workspace.campaign
        party = attending(workspace.party(campaign) if campaign else self._unattached(system))
        free = [each for each in party if not workspace.fights.holding(each.id)]
        taken = {each.name for each in workspace.documents(SavedFight)}
        numbered = next(
            name for n in range(1, len(taken) + 2) if (name := f"Fight {n}") not in taken
        )
        named = {"system": system, "name": numbered, "campaign": campaign.id if campaign else ""}
        running = workspace.fights.start(SavedFight.model_validate(named), map(Add, free))
        self.opened.emit(running.id)
        if busy := [each.name for each in party if each not in free]:
            workspace.told.emit(f"Left out, since they are in another fight: {', '.join(busy)}.")

    def _unattached(self, system: str) -> list[Character]:
        """Returns the game's characters outside any campaign, if few enough to be a party."""
        workspace = self._workspace
        taken = {each for campaign in workspace.documents(Campaign) for each in campaign.party}
        found = by_player(
            living(
                c
                for c in workspace.documents(Character)
                if c.system == system and c.id not in taken
            )
        )
        return [each for own in found for each in own] if len(found) <= _LARGEST_PARTY else []

    def _with_current(self, signal: SignalInstance) -> None:
        if fight := self.fights.current:
            signal.emit(fight.id)

    def _delete(self) -> None:
        if fight := self.fights.current:
            self._workspace.delete(fight, label=f"Delete {fight.name}")
            kept = "" if fight.ended else " Its characters are as they were before it."
            self.undo_offered.emit(f"Deleted {fight.name}.{kept}")


def _describe(games: Games, fight: SavedFight) -> w.Row:
    badge = "Finished" if fight.ended else f"Round {fight.round}" if fight.round else "Setting up"
    return w.Row(
        fight.name,
        ", ".join(each.name for each in fight.combatants[:12]) or "No one yet",
        badge,
        "muted" if fight.ended else "good",
        tone=games.tone_of(fight),
        icon="check" if fight.ended else "swords",
    )
