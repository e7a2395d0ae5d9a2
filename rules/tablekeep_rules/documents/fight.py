"""A fight as a file. A character in it is named by id, and the fight holds its state of play."""

import json
from functools import cached_property
from typing import Any, Literal, NamedTuple

from pydantic import Field

from tablekeep_rules.documents.campaign import Cue, Side
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document, Record
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.limits import MAX_COMBATANTS

# How a fight ended for the party.
Outcome = Literal["won", "fled", "lost"]


class Threat(NamedTuple):
    """An attack or ability that calls for a save, and the number that the save needs."""

    name: str
    needs: int
    text: str
    # Whom it struck, until they have saved or the turn has passed.
    target: str


class SavedCombatant(Record):
    """A combatant as its fight's file holds it. The engine's `Combatant` explains the fields."""

    side: Side = "party"
    group: str = ""
    initiative: int | None = None
    hidden: bool = False
    arrives: int = 1
    cue: Cue | None = None
    began: int = 0
    finished: int = 0
    actions_taken: int = 0
    used_this_turn: tuple[str, ...] = ()
    part_of: str = ""
    note: str = ""
    earlier_awards: int = 0
    felled_by: str = ""
    unseen_killer: tuple[str, str] | None = None
    id: str
    name: str
    # For a character, its choices as a fallback for when its own file is gone.
    source: Character | Foe = Field(discriminator="kind")
    state: PlayState = Field(default_factory=PlayState)
    # These two show what has changed since the fight was saved. The first files lack them.
    max_hp: int | None = None
    sheet_state: PlayState | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SavedCombatant) and self.to_json() == other.to_json()

    def to_json(self) -> bytes:
        return self._json

    @cached_property
    def _json(self) -> bytes:
        fields: dict[str, Any] = {"id": self.id, "name": self.name}
        fields |= self.model_dump(mode="json", exclude_defaults=True)
        fields["source"] = {"kind": self.source.kind, **fields["source"]}
        return json.dumps(fields, ensure_ascii=False).encode()


class SavedFight(Document):
    """Holds a fight, under way or ended, without its log."""

    kind: Literal["fight"] = "fight"
    campaign: str = ""
    encounter: str = ""
    round: int = Field(0, ge=0)
    acting: str = ""
    ended: bool = False
    outcome: Outcome | None = None
    # A checksum of the house rules and homebrew that it was last played under.
    rules: str | None = None
    hours: int = 0
    serial: int = 0
    threat: Threat | None = None
    later_threats: tuple[Threat, ...] = ()
    # How many entries of the log beside this file belong to it.
    log_length: int = Field(0, ge=0)
    combatants: tuple[SavedCombatant, ...] = Field((), max_length=MAX_COMBATANTS)

    def to_json(self) -> bytes:
        """Returns the file, with a line for each combatant. Only changed ones are encoded anew."""
        head = Document.to_json(self.changed(combatants=())).rstrip().removesuffix(b"}").rstrip()
        lines = b",\n    ".join(each.to_json() for each in self.combatants)
        return b'%s,\n  "combatants": [\n    %s\n  ]\n}\n' % (head, lines)
