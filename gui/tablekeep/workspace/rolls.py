"""The one history of rolls, from the sheets and the Dice screen, and the favourite rolls."""

import time
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import ConfigDict, TypeAdapter
from PySide6.QtCore import QObject, Signal

from tablekeep_rules.documents.diary import ROLL, Line
from tablekeep_rules.library.atomic import write_atomically

HISTORY_LENGTH = 500


class PastRoll(NamedTuple):
    """One roll. `who` is a character's id, or "" for a roll on the Dice screen."""

    id: int
    when: float
    who: str
    title: str
    result: str
    total: str
    faces: str = ""

    def as_line(self) -> Line:
        """Returns the roll as a diary would have it."""
        at = datetime.fromtimestamp(self.when).isoformat()
        return Line(at, f"roll {self.id}", ROLL, self.title, self.result)


class Favourite(NamedTuple):
    """Some dice that are kept under a name, or else one character's attack or ability."""

    name: str
    dice: str
    who: str = ""
    kind: Literal["", "attack", "action", "check"] = ""
    key: str = ""
    # The key and the amount of each.
    riders: tuple[tuple[str, int], ...] = ()


class Unfinished(NamedTuple):
    """Something that was begun on a sheet, and still waits for a die or a choice."""

    who: str
    title: str
    # Its command and its answers so far.
    record: str
    typing: bool


_WHEN_USED = ConfigDict(defer_build=True)
_HISTORY = TypeAdapter(list[PastRoll], config=_WHEN_USED)
_FAVOURITES = TypeAdapter(list[Favourite], config=_WHEN_USED)
_UNFINISHED = TypeAdapter(dict[str, Unfinished], config=_WHEN_USED)


class RollHistory(QObject):
    """Keeps its lists in the library's folder. The history has the latest roll first."""

    changed = Signal()
    favourites_changed = Signal()
    unfinished_changed = Signal()

    def __init__(self, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._history_file = folder / ".rolls"
        self._favourites_file = folder / ".favourite-rolls"
        self.history: list[PastRoll] = []
        self.favourites: list[Favourite] = []
        with suppress(OSError, ValueError):
            self.history = _HISTORY.validate_json(self._history_file.read_bytes())
        with suppress(OSError, ValueError):
            self.favourites = _FAVOURITES.validate_json(self._favourites_file.read_bytes())
        self._unfinished_file = folder / ".unfinished-rolls"
        self.unfinished: dict[str, Unfinished] = {}
        with suppress(OSError, ValueError):
            self.unfinished = _UNFINISHED.validate_json(self._unfinished_file.read_bytes())
        self._last_id = max((each.id for each in self.history), default=0)

    def of(self, character_id: str) -> list[PastRoll]:
        """Returns a character's own rolls. Those from a page or Dice may be the GM's secrets."""
        return [each for each in self.history if each.who == character_id]

    def made(self, who: str, title: str, result: str, total: str, faces: str = "") -> PastRoll:
        """Returns a roll of this moment, for `add`."""
        self._last_id += 1
        return PastRoll(self._last_id, time.time(), who, title, result, total, faces)

    def add(self, *rolls: PastRoll) -> None:
        self._keep([*reversed(rolls), *self.history][:HISTORY_LENGTH])

    def forget(self, *rolls: PastRoll) -> None:
        gone = {each.id for each in rolls}
        self._keep([each for each in self.history if each.id not in gone])

    def _keep(self, history: list[PastRoll]) -> None:
        self.history = history
        with suppress(OSError):
            write_atomically(self._history_file, _HISTORY.dump_json(history))
        self.changed.emit()

    def keep_unfinished(self, key: str, unfinished: Unfinished | None) -> None:
        """Keeps what is unfinished under a key, or with None forgets it."""
        if unfinished == self.unfinished.get(key):
            return
        if unfinished:
            self.unfinished[key] = unfinished
        else:
            del self.unfinished[key]
        with suppress(OSError):
            write_atomically(self._unfinished_file, _UNFINISHED.dump_json(self.unfinished))
        self.unfinished_changed.emit()

    def add_favourite(self, new: Favourite) -> None:
        """Adds a favourite, in place of any that it cannot be told from."""
        others = [each for each in self.favourites if (each.name, each.who) != (new.name, new.who)]
        self.keep_favourites([*others, new])

    def keep_favourites(self, favourites: list[Favourite]) -> None:
        self.favourites = favourites
        with suppress(OSError):
            write_atomically(self._favourites_file, _FAVOURITES.dump_json(favourites))
        self.favourites_changed.emit()
