"""Holds the whole state of a fight at one moment."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields
from operator import attrgetter

from tablekeep_rules.documents.campaign import Cue, Side
from tablekeep_rules.documents.fight import Outcome, Threat
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.packs.rulebook import Rulebook

# The id and the tag of whatever a player attacks when the GM keeps the foes.
STAND_IN = "stand-in"
# The ids of the friend whom that player heals or wards, and of any other friend.
ALLY, BYSTANDER = "stand-in/ally", "stand-in/bystander"
# The id of a second foe, whom only an ability that reaches past its target can touch.
ANOTHER = "stand-in/another"
STAND_INS = (STAND_IN, ALLY, BYSTANDER, ANOTHER)


@dataclass(eq=False, init=False)
class Combatant(Creature):
    """A combatant is a creature with its place in one fight."""

    side: Side
    # Those of one group share an initiative roll.
    group: str
    initiative: int | None
    hidden: bool
    arrives: int
    # What it is still waiting for before it arrives.
    cue: Cue | None
    # The last round in which its turn began, and the last in which it ended.
    began: int
    finished: int
    actions_taken: int
    used_this_turn: tuple[str, ...]
    # The combatant that it has merged into.
    part_of: str
    note: str
    # How many awards of XP a character had when it joined.
    earlier_awards: int
    # What brought it down, in words that the players may read.
    felled_by: str
    # The id of a hidden foe that did so, and the words for when it is revealed.
    unseen_killer: tuple[str, str] | None

    # This and `clone` are written out because a dataclass's own methods are not compiled.
    def __init__(self, like: Creature, side: Side) -> None:
        self.profile, self.active_rules = like.profile, like.active_rules
        self.wounds, self.uses, self.habits = like.wounds, like.uses, like.habits
        self._changes, self._effects, self._modes = like._changes, like._effects, like._modes
        self.id, self.name, self.unknown_fields = like.id, like.name, like.unknown_fields
        self.side, self.group, self.initiative, self.hidden = side, "", None, False
        self.arrives, self.cue, self.began, self.finished = 1, None, 0, 0
        self.actions_taken, self.used_this_turn, self.part_of = 0, (), ""
        self.note, self.earlier_awards, self.felled_by = "", 0, ""
        self.unseen_killer = None

    @staticmethod
    def joining(creature: Creature, side: Side) -> Combatant:
        return Combatant(creature, side)

    @property
    def player(self) -> str:
        source = self.profile.source
        return source.player if source.kind == "character" else ""

    @property
    def is_stand_in(self) -> bool:
        return self.id in STAND_INS

    def clone(self) -> Combatant:
        copy = Combatant(self, self.side)
        copy.group, copy.initiative, copy.hidden = self.group, self.initiative, self.hidden
        copy.arrives, copy.cue, copy.part_of = self.arrives, self.cue, self.part_of
        copy.began, copy.finished, copy.note = self.began, self.finished, self.note
        copy.actions_taken, copy.used_this_turn = self.actions_taken, self.used_this_turn
        copy.earlier_awards, copy.felled_by = self.earlier_awards, self.felled_by
        copy.unseen_killer = self.unseen_killer
        return copy

    def same_as(self, other: Combatant) -> bool:
        return bool(_combatant_fields(self) == _combatant_fields(other))


_combatant_fields = attrgetter(*(each.name for each in fields(Combatant)))


@dataclass
class Fight:
    """Holds the combatants and the time. Round 0 is before, after or outside any combat."""

    rulebook: Rulebook
    # In turn order.
    combatants: dict[str, Combatant] = field(default_factory=dict)
    round: int = 0
    acting: str = ""
    ended: bool = False
    # The clock, in hours. Each multiple of 24 is a morning.
    hours: int = 0
    serial: int = 0
    # From the latest attack or ability.
    threat: Threat | None = None
    outcome: Outcome | None = None
    # The saves that a group's other hits call for, which are prompted after `threat`.
    later_threats: tuple[Threat, ...] = ()

    def __getitem__(self, combatant_id: str) -> Combatant:
        return self.combatants[combatant_id]

    def __iter__(self) -> Iterator[Combatant]:
        return iter(self.combatants.values())

    def clone(self) -> Fight:
        combatants = {key: combatant.clone() for key, combatant in self.combatants.items()}
        return Fight(
            self.rulebook,
            combatants,
            self.round,
            self.acting,
            self.ended,
            self.hours,
            self.serial,
            self.threat,
            self.outcome,
            self.later_threats,
        )

    def await_saves(self, threats: Iterable[Threat | None]) -> None:
        """Queues the threats whose targets are still standing and have yet to save."""
        given = [each for each in threats if each]
        due = [t for t in given if (who := self.combatants.get(t.target)) and not who.down]
        self.threat, self.later_threats = next(iter(due or given[-1:]), None), tuple(due[1:])

    def note_save(self, who: str, needs: int) -> None:
        """Takes the first such save off the queue, so that the next one is prompted."""
        queue = [each for each in (self.threat, *self.later_threats) if each]
        for place, threat in enumerate(queue):
            if (threat.target, threat.needs) == (who, needs):
                queue[place] = threat._replace(target="")
                self.await_saves(queue)
                return

    def share_with(self, earlier: Fight) -> None:
        """Takes over the combatants that did not change, so that a snapshot costs little."""
        for key, combatant in self.combatants.items():
            if (before := earlier.combatants.get(key)) and combatant.same_as(before):
                self.combatants[key] = before

    def is_present(self, combatant: Combatant) -> bool:
        return not (combatant.part_of or combatant.cue) and combatant.arrives <= (self.round or 1)

    def is_unseen(self, combatant: Combatant) -> bool:
        """Returns whether the combatant is hidden from the players or has yet to arrive."""
        arrived = combatant.began or combatant.finished or combatant.arrives <= (self.round or 1)
        return combatant.hidden or not arrived or combatant.cue is not None

    def present(self) -> list[Combatant]:
        return [each for each in self.combatants.values() if self.is_present(each)]

    @property
    def winners(self) -> str:
        """Returns the side that is left standing once the other is down, and otherwise ""."""
        standing = {each.side for each in self if not (each.part_of or each.down or each.cue)}
        fallen = {each.side for each in self if not each.cue} - standing
        return standing.pop() if fallen and standing else ""

    def foes_left(self) -> list[Combatant]:
        """Returns the party's foes who are not down, with those due in a later round."""
        return [c for c in self if c.side == "foes" and not (c.down or c.part_of or c.cue)]

    def side_of(self, combatant: Combatant) -> list[Combatant]:
        side = combatant.side
        return [c for c in self.combatants.values() if c.side == side and self.is_present(c)]

    def enemies_of(self, combatant: Combatant) -> list[Combatant]:
        """Returns the combatant's enemies who are present and still standing."""
        side, everyone = combatant.side, self.combatants.values()
        return [c for c in everyone if c.side != side and not c.down and self.is_present(c)]
