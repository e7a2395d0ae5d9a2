"""The game editor's Abilities and Foes tabs, which lead to the usual editors of each."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.foes.editor import FoeEditor
from tablekeep.screens.homebrew.game_forms import ApplyChange, Change
from tablekeep.theme import Space
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.editing.game_foes import put_foe, remove_foe
from tablekeep_rules.editing.prep.foe_form import blank_foe
from tablekeep_rules.packs import describe
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.packs.pack import GameAsPack
from tablekeep_rules.wording import dotted

_ABOUT_ABILITIES = "An ability can add to a number, spend a pool or answer a blow."
_ABOUT_FOES = "The playtest fights these. They go wherever the game does, even to its players."


def abilities(game: GamePack, choose: Callable[[str], None]) -> Iterator[w.Part]:
    """Yields a card for each of the game's abilities. `choose` gets its id, or "" for a new one."""
    new = w.button("New ability…", lambda: choose(""), icon="plus")
    yield w.row((w.muted(_ABOUT_ABILITIES, wrap=True), 1), new)
    for source in (each for each in GameAsPack(game).entry_sources if each.kind == "ability"):
        about = "Has a mistake"
        if entry := game.entries.get(source.id):
            about = dotted(
                describe.use_text(entry), describe.cost_text(entry, game.game), entry.text
            )
        words = w.elided(about, tone="muted" if entry else "danger", small=True)
        card = w.OptionCard(source.name, w.heading(source.name), words, gap=0, margin=Space.S)
        card.clicked.connect(partial(choose, source.id))
        yield card


class GameFoes(QWidget):
    """Edits one at a time of the foes that are written in the game's file."""

    def __init__(self, workspace: Workspace, game_id: str, apply: ApplyChange) -> None:
        super().__init__()
        self._workspace, self._game_id, self._apply = workspace, game_id, apply
        self._which = w.DropDown[str]("Foe to edit")
        self._which.chosen.connect(self._draw)
        rulebook = workspace.games.rulebook(game_id)
        self._editor = FoeEditor(blank_foe(rulebook), rulebook)
        self._editor.edited.connect(self._keep)
        self._remove = w.icon_button("trash", "Remove this foe", self._take_out)
        add = w.with_menu(w.button("Add a foe", icon="plus"), self._on_offer)
        choice = w.row((self._which, 1), self._remove, add)
        self.setLayout(w.column(w.muted(_ABOUT_FOES, wrap=True), choice, self._editor))
        self._list()

    @property
    def _foes(self) -> dict[str, Foe]:
        """The game's foes, each as it was last edited here or on the Foes screen."""
        written = self._workspace.games[self._game_id].foes
        return {key: self._workspace.get(Foe, key) or foe for key, foe in written.items()}

    def _list(self, chosen: str | None = None) -> None:
        self._which.set_options([(key, foe.shown_name) for key, foe in self._foes.items()], chosen)
        self._draw()

    def _draw(self) -> None:
        foe = self._foes.get(self._which.value or "")
        for each in (self._which, self._remove, self._editor):
            each.setHidden(foe is None)
        if foe:
            self._editor.show_value(foe, self._workspace.games.rulebook(self._game_id))

    def _on_offer(self) -> w.MenuItems:
        blank = blank_foe(self._workspace.games.rulebook(self._game_id))
        yield "A new foe", partial(self._keep, blank)
        for foe in self._workspace.documents(Foe):
            if foe.system == self._game_id and foe.id not in self._foes:
                yield f"Move {foe.shown_name} into the game", partial(self._keep, foe)

    def _keep(self, foe: Foe) -> None:
        self._write(foe.id, partial(put_foe, foe=foe))

    def _take_out(self) -> None:
        if key := self._which.value:
            self._write(key, partial(remove_foe, foe_id=key))

    def _write(self, key: str, change: Change) -> None:
        """Changes the game. The library's copy of the foe goes, since it would hide the change."""
        self._apply(self, change, redraws=False, replaces=self._workspace.get(Foe, key))
        self._list(key)
