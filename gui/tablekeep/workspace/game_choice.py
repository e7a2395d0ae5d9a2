"""The drop-down list of games."""

from __future__ import annotations

from collections import Counter

from tablekeep import widgets as w
from tablekeep.workspace.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.foe import Foe


def by_likelihood(workspace: Workspace) -> list[str]:
    """Returns the games' ids: the open campaign's, then the most played, then the user's own."""
    games, playing = workspace.games, workspace.campaign and workspace.campaign.system
    kinds = (Character, Campaign, Foe)
    played = Counter(each.system for kind in kinds for each in workspace.documents_so_far(kind))
    return sorted(games.ids, key=lambda key: (key != playing, -played[key], games[key].is_built_in))


class GameChoice(w.DropDown[str]):
    """Lists every game, and follows the user's own as they are added, renamed and removed.

    With `everything`, that label comes first and has the value "". With `also`, a game that is
    missing is listed too while the library has something of that type which needs it.
    """

    def __init__(
        self,
        workspace: Workspace,
        chosen: str | None = None,
        *,
        short: bool = False,
        everything: str = "",
        also: type[Document] | None = None,
    ) -> None:
        super().__init__("Game")
        self._workspace, self._short, self._also = workspace, short, also
        self._first = [("", everything)] if everything else []
        self._list_games(chosen)
        workspace.packs_changed.connect(self._list_games)
        if also:
            workspace.all_read.connect(self._list_games)

    def show_value(self, value: str | None) -> None:
        """Shows a game, or leaves the choice as it is if that game is not listed."""
        if not value or value in self._values:
            super().show_value(value)

    def _list_games(self, chosen: str | None = None) -> None:
        games = self._workspace.games
        options = [(game.id, game.short if self._short else game.name) for game in games]
        documents = self._workspace.documents_so_far(self._also) if self._also else ()
        needed = {each.system for each in documents}
        options += [(each, f"{each} (missing)") for each in sorted(needed) if each not in games]
        self.set_options([*self._first, *options], chosen)
