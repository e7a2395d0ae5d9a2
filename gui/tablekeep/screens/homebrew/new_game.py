"""The dialog that names a new game and chooses what it starts from."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep_rules.editing.new_game import free_id, new_game, starters
from tablekeep_rules.packs.game_pack import GamePack

_PLAIN = "plain"
_CHECK_MS = 300


class NewGameDialog(w.Dialog):
    """Saves the game when it is accepted."""

    # The game's id.
    made = Signal(str)

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        self._workspace = workspace
        self._name = w.TextField("Name", placeholder="My game")
        self._cards: dict[GamePack, w.OptionCard] = {}
        small = sorted(starters(), key=lambda each: each.id != _PLAIN)
        groups = {
            "Start from a small game": small,
            "Or copy a whole one": workspace.games.playable(),
        }
        page = w.ScrollPage(gap=Space.S, margin=0)
        for title, games in groups.items():
            cards = w.FlowLayout(*map(self._card, games), cell_width=scaled(250))
            w.add(page.body, w.section(title), cards, Space.XS)
        super().__init__(parent, "New game", w.labelled(self._name), (page, 1), action="Create")
        self.resize(scaled(900), scaled(580))
        self._choose(small[0])
        self._name.setFocus()
        self.accepted.connect(self._create)
        # The first game that a run checks is slow, so that is done while the name is chosen.
        QTimer.singleShot(_CHECK_MS, self, lambda: self._original.obstacle)

    def _card(self, game: GamePack) -> w.OptionCard:
        easiest = [w.Chip("Easiest to change", "good")] if game.id == _PLAIN else []
        about = w.caption(game.about, wrap=True)
        card = self._cards[game] = w.OptionCard(
            game.name, w.row((w.heading(game.name), 1), *easiest), about, w.STRETCH
        )
        card.clicked.connect(partial(self._choose, game))
        return card

    def _choose(self, original: GamePack) -> None:
        self._original = original
        for game, card in self._cards.items():
            card.set_selected(game is original)

    def _create(self) -> None:
        name, games = (
            self._name.text().strip() or self._name.placeholderText(),
            self._workspace.games,
        )
        file = new_game(free_id(name, games), self._original, games, name)
        if self._workspace.save(file, label=f"Create {name}"):
            self.made.emit(file.id)
