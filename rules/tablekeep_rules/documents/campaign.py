"""A campaign and its encounters, as they are saved."""

from collections.abc import Iterable
from typing import Literal, Self

from pydantic import Field

from tablekeep_rules.documents.diary import Diary, Line, with_lines
from tablekeep_rules.documents.document import Document, Record, Whole
from tablekeep_rules.documents.evening import Evening, Treasure
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.limits import MAX_COMBATANTS
from tablekeep_rules.wording import dotted

Side = Literal["party", "foes"]
Rest = Literal["", "hour", "night"]
RESTS: dict[Rest, str] = {"": "No rest", "hour": "An hour’s pause", "night": "A night’s rest"}


class Campaign(Document):
    """Holds a party, with the house rules, homebrew and clock that it plays under."""

    kind: Literal["campaign"] = "campaign"
    # Character ids.
    party: tuple[str, ...] = ()
    house_rules: dict[str, str] = Field(default_factory=dict)
    # The ids of the homebrew packs that are switched on.
    packs: tuple[str, ...] = ()
    # The ids of built-in entries that hold here although one of those packs replaces them.
    restored: tuple[str, ...] = ()
    hours_passed: int = Field(0, ge=0)
    notes: str = ""
    evenings: tuple[Evening, ...] = ()
    # What happened at the table that no character's diary tells.
    diary: Diary = Field(default_factory=dict)
    stash: Treasure = Field(default_factory=Treasure)
    # The keys of the treasure and pages' XP that have been handed out, so that none is given twice.
    handed_out: tuple[str, ...] = ()

    @property
    def day(self) -> int:
        return self.hours_passed // 24 + 1

    @property
    def hours_into_day(self) -> int:
        return self.hours_passed % 24

    def noting(self, *lines: Line) -> Self:
        """Returns a copy with these lines in its diary."""
        return self.changed(diary=with_lines(self.diary, lines))

    def on_day(self, day: int) -> Self:
        return self.changed(hours_passed=24 * (day - 1) + self.hours_into_day)

    def playing(self, system: str) -> Self:
        """Returns the campaign in another game, without its house rules and homebrew."""
        return self.changed(system=system, house_rules={}, packs=(), restored=())


class Cue(Record):
    """Says what a wave waits for: a foe's phase, its fall or, with no foe, the GM's word."""

    # The id of a stat block, and the number of its phase. With none, all its copies must fall.
    foe: str = ""
    phase: int = Field(default=0, ge=0)

    def described(self, foes: Iterable[Foe]) -> str:
        """Returns words such as "when Gnoll falls", given the foes of its encounter."""
        foe = next((each for each in foes if each.id == self.foe), None)
        if foe and not self.phase:
            return f"when {foe.shown_name} falls"
        if foe and 2 <= self.phase <= len(foe.phases) + 1:
            return f"when {foe.shown_name} enters phase {foe.phase_name(self.phase)}"
        return "when you bring them in"


class Group(Record):
    """Holds some foes of one sort. The foe is a copy, so tuning one encounter changes no other."""

    foe: Foe
    count: int = Field(1, ge=1, le=MAX_COMBATANTS)
    side: Side = "foes"
    hidden: bool = False
    # The round in which the group joins the fight.
    arrives: int = Field(1, ge=1)
    # What it waits for, in place of a round.
    cue: Cue | None = None
    # Whether the foe's dice decide how many come. If so, `count` is a number to plan with.
    rolled: bool = False

    @property
    def count_dice(self) -> str:
        """Returns the dice that are rolled for its number when the fight starts, if any."""
        return self.foe.count_dice if self.rolled else ""


class Hazard(Record):
    """Holds a hazard or a clock that joins an encounter's order."""

    name: str = Field(min_length=1, max_length=120)
    initiative: Whole = 0
    countdown: Whole = 0
    note: str = ""
    hidden: bool = False

    @property
    def described(self) -> str:
        countdown = f"counts down from {self.countdown}" * bool(self.countdown)
        return dotted(f"initiative {self.initiative}", countdown, self.note)


class Encounter(Document):
    """Holds a prepared fight: its groups of foes and its rewards."""

    kind: Literal["encounter"] = "encounter"
    campaign: str = ""
    groups: tuple[Group, ...] = ()
    hazards: tuple[Hazard, ...] = ()
    notes: str = ""
    xp: Whole = 0
    rewards: str = ""
    # The name that it shares with the encounters that are played on the same evening.
    evening: str = ""
    # Its place in the GM's order, from 1. Those with none come last, by evening and name.
    place: Whole = 0
    rest_after: Rest = ""
