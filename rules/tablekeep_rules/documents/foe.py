"""A foe's stat block. Its numbers are final: nothing is derived and added to them."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.syntax import MAX_NUMBER
from tablekeep_rules.documents.document import DiceText, Document, Record, Whole
from tablekeep_rules.limits import MAX_COMBATANTS, MAX_LEVELS

Rank = Literal["normal", "elite", "boss"]
Renewal = Literal["day", "combat", "turn"]
RENEWALS: dict[Renewal, str] = {"day": "day", "combat": "fight", "turn": "turn"}
MAX_PHASES = 9


OptionalDice = Literal[""] | DiceText

# The label of the detail that holds a stat block's dice for HP, as they were written.
HIT_DICE = "Hit Dice"


class Save(Record):
    """The check that the target of an attack makes against it."""

    check: str
    # With 0, the check is against its own number, such as a stat to roll under.
    needs: Whole
    # A success halves the save's own damage or, where it has none, the attack's.
    half: bool = False
    # What a failure adds to the attack, as dice and in words.
    damage: OptionalDice = ""
    effect: str = ""

    def __str__(self) -> str:
        failure = " and ".join(filter(None, (self.damage and f"{self.damage} damage", self.effect)))
        joined = f" {failure}" if failure.startswith("to ") else f" or {failure}" * bool(failure)
        half = ", half on a success" * self.half
        dc = f"DC {self.needs} " if self.needs else ""
        return f"{dc}{self.check.capitalize()} save{joined}{half}"


class FoeAttack(Record):
    """Holds one attack of a stat block."""

    name: str = "Attack"
    damage: DiceText = "0"
    to_hit: Whole = 0
    # Melee unless tagged ranged or magic.
    tags: tuple[str, ...] = ()
    note: str = ""
    # Dice that are added to the roll to hit.
    to_hit_dice: OptionalDice = ""
    area: bool = False
    save: Save | None = None
    # How often it can be used before `per` renews it, or 0 for no limit.
    uses: Annotated[Whole, Field(ge=0)] = 0
    per: Renewal = "day"
    # It can be used once in this many rounds, or 0 for no wait.
    recharge: Annotated[Whole, Field(ge=0)] = 0
    # How many the simulator takes an area to catch, or 0 for its usual number.
    catches: Annotated[Whole, Field(ge=0)] = 0

    @property
    def is_only_saved_against(self) -> bool:
        """Says whether its targets' saves take the place of a roll to hit."""
        return bool(self.area and self.save and not self.to_hit and not self.to_hit_dice)

    @property
    def described(self) -> str:
        """Returns its area, uses, note and save in words."""
        uses = f"{self.uses}/{RENEWALS[self.per]}" * bool(self.uses)
        rounds = f"{self.recharge} rounds" if self.recharge > 1 else "round"
        limits = (uses, f"once every {rounds}" * bool(self.recharge))
        parts = ("Area" * self.area, *limits, self.note, str(self.save or ""))
        return "; ".join(filter(None, parts))


class Summons(Record):
    """Names the foes that another calls in: a copy of their stat block, or a bestiary's name."""

    foe: "Foe | str"
    count: DiceText = "1"
    # How often in a fight, where it takes an action.
    uses: Annotated[Whole, Field(ge=1)] = 1

    def __str__(self) -> str:
        name = self.foe if isinstance(self.foe, str) else self.foe.shown_name
        return name if self.count == "1" else f"{name} ×{self.count}"


class Phase(Record):
    """Holds how a foe changes once it is hurt enough. Earlier phases' changes stay."""

    name: str = ""
    # It begins at this percentage of the foe's HP, or under it.
    at: int = Field(default=50, ge=1, le=99)
    # What the table is told.
    text: str = ""
    values: dict[str, Whole | DiceText] = Field(default_factory=dict)
    # Each takes the place of an earlier one of its name or, with `only_these`, they replace all.
    attacks: tuple[FoeAttack, ...] = ()
    only_these: bool = False
    summons: tuple[Summons, ...] = ()


class Foe(Document):
    """Holds the stat block of one sort of foe."""

    kind: Literal["foe"] = "foe"
    level: int = Field(1, ge=0, le=MAX_LEVELS)
    # How many usually come together.
    count: int = Field(1, ge=1, le=MAX_COMBATANTS)
    # Where these are given, `count` and `max_hp` hold a typical number for planning.
    count_dice: OptionalDice = ""
    hp_dice: OptionalDice = ""
    hp_each: tuple[Annotated[Whole, Field(ge=1)], ...] = ()
    # By the ids of a character's sheet: max_hp and the rest.
    values: dict[str, Whole | DiceText] = Field(default_factory=dict)
    attacks: tuple[FoeAttack, ...] = ()
    phases: tuple[Phase, ...] = Field(default=(), max_length=MAX_PHASES)
    summons: tuple[Summons, ...] = ()
    rank: Rank = "normal"
    tags: tuple[str, ...] = ()
    immunities: tuple[str, ...] = ()
    abilities: tuple[str, ...] = ()
    choices: dict[str, str] = Field(default_factory=dict)
    # Lines that are shown and not calculated, such as Movement, Special and Alignment.
    details: dict[str, str] = Field(default_factory=dict)
    notes: str = ""
    # What each one carries, as it was typed.
    treasure: str = ""
    homebrew: tuple[dict[str, Any], ...] = ()

    @property
    def hp_of_each(self) -> str:
        """Returns the copies' HP as a list or as dice, or nothing if they are all alike."""
        return ", ".join(map(str, self.hp_each)) or self.hp_dice

    def phase_name(self, number: int) -> str:
        """Returns a phase's name. The foe starts in phase 1, so the first listed is phase 2."""
        return self.phases[number - 2].name or str(number)

    @property
    def every_attack(self) -> list[FoeAttack]:
        return [*self.attacks, *(each for phase in self.phases for each in phase.attacks)]

    @property
    def every_summons(self) -> list[Summons]:
        return [*self.summons, *(each for phase in self.phases for each in phase.summons)]

    def rolled_count(self, random: Callable[[], float]) -> int:
        """Returns how many come this time."""
        rolled = _rolled(self.count_dice, random) if self.count_dice else self.count
        return min(rolled, MAX_COMBATANTS)

    def with_own_hp(self, place: int, random: Callable[[], float] | None) -> Self:
        """Returns one copy, with the HP listed at that place or, given `random`, rolled."""
        if self.hp_each:
            hp = self.hp_each[place % len(self.hp_each)]
        elif self.hp_dice and random:
            hp = _rolled(self.hp_dice, random)
        else:
            return self
        return self.changed(values=self.values | {"max_hp": hp}, hp_each=(), hp_dice="")


def _rolled(text: str, random: Callable[[], float]) -> int:
    dice = plain_dice(text)
    return min(max(dice.roll(random) + dice.bonus, 1), MAX_NUMBER)
