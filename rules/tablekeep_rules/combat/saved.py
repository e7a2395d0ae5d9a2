"""A fight as a file. A character in it is named by id, and the fight holds its state of play."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any, Literal

from pydantic import Field, PrivateAttr

from tablekeep_rules.character.character import Character
from tablekeep_rules.character.creature import Creature
from tablekeep_rules.character.foe import Foe
from tablekeep_rules.character.profile import Profile, Source
from tablekeep_rules.character.state import PlayState
from tablekeep_rules.combat.fight import Combatant, Fight, Place, Threat
from tablekeep_rules.content.rulebook import Rulebook
from tablekeep_rules.document import Document, Record
from tablekeep_rules.limits import MAX_COMBATANTS


class SavedCombatant(Record, Place):
    id: str
    name: str
    # For a character, its choices as a fallback for when its own file is gone.
    source: Character | Foe = Field(discriminator="kind")
    state: PlayState = Field(default_factory=PlayState)
    _json: bytes = PrivateAttr(b"")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SavedCombatant) and self.to_json() == other.to_json()

    def to_json(self) -> bytes:
        if not self._json:
            fields: dict[str, Any] = {"id": self.id, "name": self.name}
            fields |= self.model_dump(mode="json", exclude_defaults=True)
            fields["source"] = {"kind": self.source.kind, **fields["source"]}
            self._json = json.dumps(fields, ensure_ascii=False).encode()
        return self._json


_AS_IN_PLAY = [name for name in SavedCombatant.model_fields if name not in ("source", "state")]


class SavedFight(Document):
    kind: Literal["fight"] = "fight"
    campaign: str = ""
    encounter: str = ""
    round: int = Field(0, ge=0)
    acting: str = ""
    ended: bool = False
    hours: int = 0
    serial: int = 0
    threat: Threat | None = None
    # How many entries of the log beside this file belong to it.
    log_length: int = Field(0, ge=0)
    combatants: tuple[SavedCombatant, ...] = Field((), max_length=MAX_COMBATANTS)

    def to_json(self) -> bytes:
        """A line for each combatant, of which only those that changed are written anew."""
        head = Document.to_json(self.changed(combatants=())).rstrip().removesuffix(b"}").rstrip()
        lines = b",\n    ".join(each.to_json() for each in self.combatants)
        return b'%s,\n  "combatants": [\n    %s\n  ]\n}\n' % (head, lines)

    def resumed(self, rulebook: Rulebook, character: Callable[[str], Character | None]) -> Fight:
        rulebook = rulebook.carrying(character(each.id) or each.source for each in self.combatants)
        fight = Fight(rulebook, {}, self.round, "", self.ended, self.hours, self.serial)
        fight.threat = self.threat
        profiles: dict[str, Profile] = {}
        for saved in self.combatants:
            source: Source = character(saved.id) or saved.source
            profile = profiles.get(source.id)
            if profile is None or profile.source != source:
                profile = profiles[source.id] = Profile(source, rulebook)
            combatant = Combatant.joining(Creature.in_state(profile, saved.state), saved.side)
            for name in _AS_IN_PLAY:
                setattr(combatant, name, getattr(saved, name))
            combatant.name = saved.name if source.kind == "foe" else source.name or saved.name
            fight.combatants[combatant.id] = combatant
            fight.listen_to(combatant)
        for combatant in fight:
            if combatant.part_of not in fight.combatants:
                combatant.part_of = ""
        fight.acting = self.acting if self.acting in fight.combatants else ""
        return fight


class Saver:
    """Turns snapshots into files, keeping the work done for combatants that they share."""

    def __init__(self) -> None:
        self._done: dict[Combatant, SavedCombatant] = {}

    def saved(self, file: SavedFight, fight: Fight, log_length: int) -> SavedFight:
        self._done = {each: self._done.get(each) or _saved(each) for each in fight}
        return file.changed(
            round=fight.round,
            acting=fight.acting,
            ended=fight.ended,
            hours=fight.hours,
            serial=fight.serial,
            threat=fight.threat,
            log_length=log_length,
            combatants=tuple(self._done.values()),
        )


def _saved(combatant: Combatant) -> SavedCombatant:
    source = combatant.profile.source
    if isinstance(source, Character):
        source = source.changed(
            portrait="", notes="", background="", gm_notes="", state=PlayState()
        )
    fields = {name: getattr(combatant, name) for name in _AS_IN_PLAY}
    return SavedCombatant.model_construct(source=source, state=combatant.state, **fields)
