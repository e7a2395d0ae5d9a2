"""The library's fights. A character is in one unfinished fight at most, which owns its state."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from itertools import filterfalse
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from tablekeep.workspace.alone import Alone
from tablekeep.workspace.stages import RunningFight, Stage
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.kinds import RULES_KINDS
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.fight.saving import Saver, resumed
from tablekeep_rules.errors import TablekeepError

if TYPE_CHECKING:
    from tablekeep.workspace.workspace import Workspace


class Fights(QObject):
    """Starts and opens fights, and keeps the open ones in step with the library."""

    # The id of a fight whose state has changed.
    changed = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._running: dict[str, RunningFight] = {}
        workspace.changed.connect(self._follow)
        workspace.kind_changed.connect(self._follow_kind)

    def unfinished(self) -> list[SavedFight]:
        """Returns the fights that can go on. Of two files for one fight, the older is left out."""
        files, is_copy = self._workspace.documents(SavedFight), self._workspace.library.is_copy
        return [each for each in files if not (each.ended or is_copy(each) or self._obstacle(each))]

    def _obstacle(self, file: SavedFight) -> str:
        """Returns why a fight's game cannot be played, or "" if it can."""
        return self._workspace.games[file.system].obstacle

    def last_played(self) -> SavedFight | None:
        """Returns the unfinished fight that was saved last, other campaigns' fights aside."""
        own = filterfalse(self.is_elsewhere, self.unfinished())
        return max(own, key=self._saved_at, default=None)

    def _saved_at(self, file: SavedFight) -> float:
        """Prefers the time that the file states, since a copy or a sync keeps that."""
        if stated := self._workspace.library.index_of(file).saved_at(file.id):
            return stated / 1000
        with suppress(OSError, KeyError):
            return self._workspace.library.path_of(file).stat().st_mtime
        return 0

    def is_elsewhere(self, file: SavedFight) -> bool:
        """Returns whether one campaign is open, and the fight belongs to another."""
        opened, own = self._workspace.campaign, self._workspace.campaign_of(file)
        return bool(opened and own and opened.id != own.id)

    def open(self, file: SavedFight) -> RunningFight:
        if obstacle := self._obstacle(file):
            raise TablekeepError(obstacle)
        if file.id not in self._running:
            running = self._running[file.id] = RunningFight(self._workspace, file)
            running.changed.connect(lambda: self.changed.emit(file.id))
        return self._running[file.id]

    def holding(self, character_id: str) -> RunningFight | None:
        for file in self.unfinished():
            if any(each.id == character_id for each in file.combatants):
                return self.open(file)
        return None

    def as_it_stands(self, character: Character) -> Character:
        running = self.holding(character.id)
        return character.changed(state=running.fight[character.id].state) if running else character

    def require_free(self, who: Document, but_for: RunningFight | None = None) -> None:
        if (other := self.holding(who.id)) and other is not but_for:
            raise TablekeepError(
                f"{who.shown_name} is in “{other.file.name}”. End that fight first."
            )

    def stage_for(self, character: Character) -> Stage:
        """Returns the stage to which the character's sheet sends its commands."""
        return self.holding(character.id) or Alone(self._workspace, character)

    def start(self, blank: SavedFight, joining: Iterable[commands.Command] = ()) -> RunningFight:
        """Sets a fight up, ready for initiative. `blank` gives its name, game and campaign."""
        if obstacle := self._obstacle(blank):
            raise TablekeepError(obstacle)
        fight = resumed(blank, self._workspace.rulebook_for(blank), lambda _: None)
        for add in joining:
            if isinstance(add, commands.Add):
                self.require_free(add.source)
            fight = Draft(fight, add).after
        while fusion := self._formed_by(fight):
            fight = Draft(fight, commands.Add(fusion)).after
        file = Saver().saved(blank, fight, 0)
        self._workspace.save(file)
        return self.open(file)

    def _formed_by(self, fight: Fight) -> Character | None:
        """Returns a fusion that has yet to join, though one of its members is in the fight."""
        for each in self._workspace.documents(Character) if fight.rulebook.game.merging else ():
            is_formed = not each.state.is_apart and each.system == fight.rulebook.system
            is_due = is_formed and any(m.id in fight.combatants for m in each.fused_from)
            if is_due and each.id not in fight.combatants and not self.holding(each.id):
                return each
        return None

    def _follow(self, kind: str, item_id: str) -> None:
        if kind == "fight" and (running := self._running.get(item_id)):
            file = self._workspace.get(SavedFight, item_id)
            if file is None:
                self._running.pop(item_id).deleteLater()
                self.changed.emit(item_id)
            elif file is not running.file and file != running.file:
                running.load(file)

    def _follow_kind(self, kind: str) -> None:
        if kind in ("character", "campaign", *RULES_KINDS):
            for fight_id, running in list(self._running.items()):
                if self._obstacle(running.file):
                    self._running.pop(fight_id).deleteLater()
                    self.changed.emit(fight_id)
                elif not running.fight.ended and running.catch_up():
                    running.changed.emit()
