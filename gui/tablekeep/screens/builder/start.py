"""The first page: which game, which level, and whether to build or to roll."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, scaled
from tablekeep.widgets.buttons import ENTER
from tablekeep.workspace import Workspace
from tablekeep_rules.building.funnel import players_in
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.game_pack import GamePack

_MOST_AT_ONCE, _MOST_DEALT = 24, 60
# Keeps a batch of very high level from holding up the window.
_MOST_LEVELS_AT_ONCE = 240
# Each player brings several characters of level 0, since few of them last.
_USUAL_BATCH = 4
_WIDEST = 1240


class Request(NamedTuple):
    """What the user asked for on the first page."""

    system: str
    level: int
    # The player of each character that is wanted, or "" for one who has none.
    players: list[str]
    # The campaign whose party the character joins.
    campaign: Campaign | None


class StartView(QWidget):
    """Asks for a game and a level, and whether to build a character or to roll one."""

    build_asked = Signal(object)
    random_asked = Signal(object)
    cancelled = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._system = workspace.games.ids[0]
        self._campaign: Campaign | None = None
        self._games: dict[str, w.OptionCard] = {}
        self._cards = w.FlowLayout(gap=Space.M, cell_width=scaled(220), columns=3)
        self._list_games()
        workspace.packs_changed.connect(self._follow_games)
        workspace.campaign_changed.connect(self._follow_campaign)
        self._level_label = w.heading("Level")
        self._level = w.NumberField("Level", 1, low=1)
        self._level.valueChanged.connect(self._suit_level)
        self._level_note = w.elided(tone="muted")
        self._count = w.NumberField("How many", 1, low=1, high=_MOST_AT_ONCE)
        self._count.valueChanged.connect(self._name_roll)
        self._count_label = w.muted("How many")
        self._players = w.TextField("Players", placeholder="Deal them to players: Ann, Bo, Cy x3")
        self._players.textChanged.connect(self._name_roll)
        self._players.returnPressed.connect(self._ask_random)
        self._joins = w.check_box("Joins the party", checked=True)
        self._roll = w.button("Random character", self._ask_random, icon="dice")
        self._build = w.button("Start building", self._ask_build, kind="primary")
        ways = (
            _way(
                "Step by step",
                "A few choices, each explained as you go. You need not have read the rules.",
                w.row(self._build, w.STRETCH),
            ),
            _way(
                "Leave it to the dice",
                "Legal, named and ready to play. Anything can be changed afterwards.",
                self._players,
                w.row(self._roll, self._count_label, self._count, w.STRETCH),
            ),
        )
        cancel = w.button("Cancel", self.cancelled.emit, kind="quiet")
        page = w.ScrollPage(
            w.PageHeader("New character", "Which game are you playing?", cancel),
            self._cards,
            w.row(self._level_label, self._level, (self._level_note, 1), self._joins, gap=Space.M),
            w.row(*((way, 1) for way in ways), gap=Space.M),
        )
        self.setLayout(w.centred(w.column(page), _WIDEST))

    def show_campaign(self, campaign: Campaign | None, system: str = "") -> None:
        """Starts afresh in the given game, or else the campaign's, or else the last one."""
        self._campaign = campaign
        self._joins.setChecked(True)
        self._joins.setToolTip(w.tooltip(campaign.name if campaign else ""))
        self._level.setValue(1)
        self._count.setValue(1)
        self._players.clear()
        wanted = system or (campaign.system if campaign else "")
        self._choose(wanted if wanted in self._games else self._system)
        self.setFocusProxy(self._build if wanted else self._games[self._system])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter on level 0 goes on to the players, since such characters come in batches."""
        if event.key() in ENTER and self._level.hasFocus() and not self._level.value():
            self._players.setFocus()
        else:
            super().keyPressEvent(event)

    def _list_games(self) -> None:
        w.clear(self._cards)
        self._games = {game.id: self._game_card(game) for game in self._workspace.games}
        for card in self._games.values():
            self._cards.addWidget(card)

    def _follow_campaign(self) -> None:
        """Keeps a form that was left open from making characters for another campaign."""
        was, now = self._campaign, self._workspace.campaign
        if (was and was.id) != (now and now.id):
            self.show_campaign(now)

    def _follow_games(self) -> None:
        self.setFocusProxy(self._build)
        self._list_games()
        self._choose(self._system if self._system in self._games else next(iter(self._games)))

    def _game_card(self, game: GamePack) -> w.OptionCard:
        system = game.id
        card = w.OptionCard(
            game.name,
            w.row(w.Avatar(icon=game.look.icon, tone=game.look.tone, side=48), w.STRETCH),
            w.heading(game.name, tone=game.look.tone, wrap=True),
            w.muted(game.about, wrap=True),
            w.STRETCH,
            gap=Space.S,
            margin=Space.L,
        )
        card.clicked.connect(partial(self._choose, system))
        card.clicked.connect(lambda: self._build.setFocus())
        return card

    def _choose(self, system: str) -> None:
        self._system, game = system, self._workspace.games[system].game
        for each, card in self._games.items():
            card.set_selected(each == system)
        if game.has_levels:
            self._level.setRange(game.levels.lowest, game.levels.highest)
        else:
            self._level.setValue(1)
        self._level_note.setText(game.levels.advice * game.has_levels)
        for part in (self._level_label, self._level):
            part.setHidden(not game.has_levels)
        self._joins.setVisible(self._campaign is not None and self._campaign.system == system)

    def _suit_level(self, level: int) -> None:
        self._count.setMaximum(min(_MOST_AT_ONCE, _MOST_LEVELS_AT_ONCE // max(level, 1)))
        if self._count.value() in (1, _USUAL_BATCH):
            self._count.setValue(1 if level else _USUAL_BATCH)

    def _dealt_to(self) -> list[str]:
        most = min(_MOST_DEALT, _MOST_LEVELS_AT_ONCE // max(self._level.value(), 1))
        return players_in(self._players.text(), self._count.value(), most)

    def _name_roll(self, _: object) -> None:
        self._count_label.setText("For each" if self._players.text().strip() else "How many")
        with suppress(TablekeepError):
            count = len(self._dealt_to())
            self._roll.set_text("Random character" if count == 1 else f"{count} random characters")

    def _request(self, players: list[str]) -> Request:
        joins = self._joins.isChecked() and not self._joins.isHidden()
        campaign = self._campaign if joins else None
        return Request(self._system, self._level.value(), players, campaign)

    def _ask_build(self) -> None:
        if w.all_understood(self):
            self.build_asked.emit(self._request([]))

    def _ask_random(self) -> None:
        w.withdraw_refusal(self._players)
        if not w.all_understood(self):
            return
        try:
            players = self._dealt_to()
        except TablekeepError as error:
            w.refuse(self._players, str(error))
        else:
            self.random_asked.emit(self._request(players))


def _way(title: str, about: str, *controls: w.Part) -> w.Card:
    text = w.muted(about, wrap=True)
    return w.Card(w.heading(title), text, w.STRETCH, *controls)
