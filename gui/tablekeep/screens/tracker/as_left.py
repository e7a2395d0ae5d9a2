"""How the Fight screen was left is kept on this machine: folds, dice and the players' screen."""

from __future__ import annotations

import json
from contextlib import suppress
from functools import cached_property

from tablekeep.shell.preferences import Preferences, Setting, make_folder_for, settings_folder
from tablekeep.workspace.handout import Handout, picture_in
from tablekeep_rules.library.atomic import write_atomically

_FOLDS, _TEXT = Setting("folds"), Setting("handout")
_START, _PLAYERS = Setting("start"), Setting("players-screen")
_WHOSE = Setting("handout-campaign")
_PICTURE = "handout-picture"


class FightScreenMemory:
    """Keeps the latest fight's folds and opening dice, and what the players were shown."""

    @cached_property
    def _saved(self) -> Preferences:
        return Preferences("fight-screen.json")

    def folds(self, fight_id: str) -> dict[str, bool]:
        with suppress(ValueError, TypeError, LookupError):
            return {
                key: bool(is_folded) for key, is_folded in json.loads(self._saved[_FOLDS])[fight_id]
            }
        return {}

    def keep_folds(self, fight_id: str, folds: dict[str, bool]) -> None:
        self._saved[_FOLDS] = json.dumps({fight_id: list(folds.items())})

    def start(self, fight_id: str) -> str:
        """Returns the record of what was answered for a fight that has yet to start."""
        whose, _, record = self._saved[_START].partition("\n")
        return record if whose == fight_id else ""

    def keep_start(self, fight_id: str, record: str) -> None:
        if record != self.start(fight_id):
            self._saved[_START] = f"{fight_id}\n{record}"

    @property
    def shows_players(self) -> bool:
        return bool(self._saved[_PLAYERS])

    def keep_showing_players(self, is_open: bool) -> None:
        if is_open != self.shows_players:
            self._saved[_PLAYERS] = "open" * is_open

    def handout(self, campaign_id: str) -> Handout:
        """Returns the last handout, unless it was for another campaign's players."""
        if self._saved[_WHOSE] != campaign_id:
            return Handout()
        with suppress(OSError):
            file = (settings_folder() / _PICTURE).read_bytes()
            return Handout(self._saved[_TEXT], picture_in(file), file)
        return Handout(self._saved[_TEXT])

    def keep_handout(self, handout: Handout, campaign_id: str) -> None:
        self._saved[_WHOSE] = campaign_id
        self._saved[_TEXT], path = handout.text, settings_folder() / _PICTURE
        with suppress(OSError):
            path.unlink(missing_ok=True)
            if handout.picture:
                make_folder_for(path)
                write_atomically(path, handout.picture_file)
