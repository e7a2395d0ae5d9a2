"""How a game rolls its attacks and checks, takes armour off damage and orders its turns.

A procedure is a list of steps. It may use any step of an ability, and the further ones here, which
give names to their results for later steps and for triggers to read.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from pydantic import Field

from tablekeep_rules.dice.formula import Formula, formula
from tablekeep_rules.packs import steps as do
from tablekeep_rules.packs.base import (
    ZERO,
    Content,
    KindId,
    Names,
    ResourceId,
    Rolled,
    Template,
    ValueId,
)
from tablekeep_rules.packs.rules import EventName, Tagging

# What every procedure may read, besides the names that its own steps give.
GIVEN_NAMES = {
    "strike": "Which strike of the attack this is, from 1",
    "action": "Which action of the turn this is, from 1",
    "own_die": "The die of an extra attack",
    "hits": "The roll hit, or was ruled to",
    "total": "The total of the roll to hit, or of the check",
    "margin": "By how much the roll to hit beat what it was against",
    "critical": "The hit is a critical one",
    "fumble": "The miss is a fumble",
    "fumbled_before": "An earlier strike of this attack was a fumble",
}
Name = Annotated[str, Field(pattern=r"^([a-z][a-z0-9_]*)?$")]
TableName = Annotated[Template, Names("entries", "table")]


class Naming(do.BaseStep):
    """A step whose result later steps read by its `name`. It is 0 if the step was skipped."""

    name: Name = ""


class Rolling(Naming):
    """A step that rolls dice. With `once`, all the targets of a strike share one roll."""

    label: str = ""
    once: bool = False


class ProcedureRoll(Rolling):
    """Rolls dice. A roll with a table or with no name is also written in the log."""

    do: Literal["roll"] = "roll"
    dice: Rolled
    table: TableName = ""
    # A name for what the dice show without their bonus.
    face: Name = ""
    # In a sum it is written as a plain number under this word.
    called: str = ""
    # While this holds, the face is kept and used again until its owner's next turn.
    keep: Formula | None = None


class RollBest(Rolling):
    """Rolls one of the checks that have all the tags `among`, suggesting the best."""

    do: Literal["roll-best"] = "roll-best"
    to: Literal["self", "target"] = "self"
    among: tuple[str, ...]
    # If none fits, the first check with this tag is rolled.
    otherwise: str = ""
    plus: Rolled = ZERO
    asks: str = "rolls"
    # Whether the check that was chosen last time is suggested again.
    remember: bool = False


class Let(Naming):
    """Names a number, a text, or both."""

    do: Literal["let"] = "let"
    be: Formula = ZERO
    called: str = ""
    text: Template = ""
    # House rules that the log names beside it, if the table has changed them.
    credits: tuple[Annotated[str, Names("entries", "house-rule", needed=False)], ...] = ()


class Ask(Naming):
    """Names the GM's yes or no about the target."""

    do: Literal["ask"] = "ask"
    text: Template
    default: Formula = ZERO


class Spend(Naming):
    """Lets a player spend points once the dice are seen, and names what they add."""

    do: Literal["spend"] = "spend"
    resource: ResourceId
    each: Rolled
    on: Template
    # The first ally with this tag may spend points too.
    shared_by: str = ""


class Hit(do.BaseStep):
    """Decides whether the attack hits, which the GM may overrule. With no total it always does."""

    do: Literal["hit"] = "hit"
    total: Formula | None = None
    against: Formula = ZERO
    under: bool = False
    wins_ties: Formula | None = None
    # These four are passed over for a roll that was typed as a final total, all but a
    # `miss_when` that reads the margin.
    hit_when: Formula | None = None
    miss_when: Formula | None = None
    critical: Formula | None = None
    fumble: Formula | None = None


class Deal(do.BaseStep):
    """Lands the blow: its damage, and then its riders."""

    do: Literal["deal"] = "deal"
    amount: Formula
    # The least that it comes to before armour, if the attack does any damage at all.
    least: int = 0


class Emit(Naming):
    """Lets triggers answer an event of the roller's, and names whether one negated it."""

    do: Literal["emit"] = "emit"
    event: EventName = "mishap"
    tags: tuple[str, ...] = ()


class LookUp(Naming):
    """Names a table's cell, or a line of one of the entry's own lists.

    Its text is the cell, and its number is the one that the cell starts with.
    """

    do: Literal["look-up"] = "look-up"
    table: TableName = ""
    field: str = ""
    row: Formula
    column: Formula = ZERO
    # Whether the window shows the table with this cell lit.
    show: bool = False


class CallForSave(do.BaseStep):
    """Offers the target a saving throw against this number."""

    do: Literal["call-for-save"] = "call-for-save"
    needs: Formula
    text: Template = ""


class Refund(do.BaseStep):
    """Gives back the use of a limited rider."""

    do: Literal["refund"] = "refund"


class RunProcedure(do.BaseStep):
    """Runs one of the game's named procedures, which shares this one's names."""

    do: Literal["run"] = "run"
    procedure: Annotated[str, Names("procedures")]


class NamedDamage(do.Damage):
    """Deals damage besides the blow, under a name of its own."""

    label: Template = ""


class NamedScale(do.Scale):
    """Multiplies the blow on its way, under a name of its own."""

    label: Template = ""


OwnStep = (
    ProcedureRoll | RollBest | Let | Ask | Spend | Hit | Deal | Emit | LookUp | CallForSave | Refund
) | RunProcedure
AbilityStep = (
    (NamedDamage | do.Heal | do.AssignHp | do.Adjust | do.Burn | do.Apply | do.Remove | do.Strike)
    | (
        do.Invoke
        | do.Alter
        | do.Divert
        | NamedScale
        | do.Mark
        | do.MakeCheck
        | do.Confirm
        | do.Choose
    )
    | do.Tell
)
ProcedureStep = Annotated[OwnStep | AbilityStep, Field(discriminator="do")]
Steps = tuple[ProcedureStep, ...]


class Procedure(Content):
    """A list of steps that other procedures call by name."""

    steps: Steps = ()
    # Words such as "to cast". With them, an attack's odds include the chance that this is run.
    chance: str = ""

    def gives(self) -> Iterable[str]:
        """Returns the names that the steps give to their results."""
        for step in self.steps:
            if isinstance(step, Naming) and step.name:
                yield from (step.name + end for end in ("", ".typed", ".found", ".text", ".nth"))
            if isinstance(step, ProcedureRoll) and step.face:
                yield step.face


class SecondWeapon(Content):
    """While `when` holds, later strikes use another weapon that has all these tags."""

    when: Formula
    tags: tuple[str, ...] = ()


class AttackProcedure(Procedure):
    """What one strike does to one target. Unless a game says more, it hits and deals its damage."""

    # The game's own tags, added in order after those of the attacker's rules.
    tagging: tuple[Tagging, ...] = ()
    # Names that are worked out in order before any die is rolled.
    let: dict[Name, Rolled] = {}
    second_weapon: SecondWeapon | None = None
    # By a kind of entry, the procedure that its riders run after each strike, hit or miss.
    after_rider: dict[KindId, Annotated[str, Names("procedures")]] = {}
    steps: Steps = (
        Hit.model_construct(),
        ProcedureRoll.model_construct(
            name="harm", dice=formula("damage"), label="Damage", once=True, when=formula("hits")
        ),
        Deal.model_construct(amount=formula("harm"), when=formula("hits")),
    )
    # What the game leaves to the GM or the players, and a simulation leaves out.
    left_to_the_table: tuple[str, ...] = ()

    def gives(self) -> Iterable[str]:
        """Returns the names that the steps and `let` give, and those that are always there."""
        return (*super().gives(), *self.let, *GIVEN_NAMES)


class CheckProcedure(Procedure):
    """What every rolled check has besides its dice. `steps` follow it, and can read `passed`."""

    spend: tuple[Spend, ...] = ()


class UsualDice(Content):
    """The damage dice of an attack that names none."""

    label: str
    dice: Rolled
    when: Formula | None = None


class DamageRules(Content):
    """How an attack's damage dice are put together, and what armour takes off."""

    usual: tuple[UsualDice, ...] = ()
    # Each names a value that changes the dice, in this order.
    larger: ValueId = ""
    more: ValueId = ""
    halved: ValueId = ""
    extra_halves: ValueId = ""
    all_halved: ValueId = ""
    # These are read for whoever takes the damage. The armour is the game's `soak` unless given.
    armor: Formula | None = None
    armor_first: Formula | None = None
    least: Formula | None = None
    # Tags that a player who is attacked can give the blow, besides those that their rules test.
    kinds: tuple[str, ...] = ()

    @property
    def shaping(self) -> tuple[str, ...]:
        """The values that change the dice."""
        return self.larger, self.more, self.halved, self.extra_halves, self.all_halved


class TurnRules(Content):
    """Who acts when, and how much they can do."""

    # The `initiative` value unless given. tag() tests the weapon that hits hardest.
    initiative: Rolled | None = None
    by_side: Formula | None = None
    # Whether one player's characters share a roll.
    by_player: Formula = formula("1")
    # Among equal initiatives the higher goes first, by each of these in turn.
    ties: tuple[Formula, ...] = ()
    actions: Formula = formula("1")
    takes_turns: Formula | None = None
    # The length of a round, or 0 if the game does not say.
    seconds: int = Field(default=0, ge=0, le=3600)
    # What "a turn" means in a stat block or a spell's text, or 0 if it is one creature's turn.
    written_turn_minutes: int = Field(default=0, ge=0, le=60)


def steps_reached(steps: Steps, procedures: dict[str, Procedure]) -> Iterator[ProcedureStep]:
    """Yields the steps, and once each those of every procedure that they may run."""
    waiting, unseen = [steps], dict(procedures)
    while waiting:
        for step in waiting.pop():
            yield step
            if isinstance(step, RunProcedure) and step.procedure in unseen:
                waiting.append(unseen.pop(step.procedure).steps)


def formulas_of(steps: Iterable[Content]) -> list[Formula]:
    """Returns the formulas in the steps' own fields."""
    return [each for step in steps for each in vars(step).values() if isinstance(each, Formula)]
