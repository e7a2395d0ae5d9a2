"""The things that an action or a trigger can do, one after another.

A `text` or `label` may hold formulas in braces, which are worked out when it is shown.
"""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.documents.state import Lasts
from tablekeep_rules.packs.base import (
    ONE,
    ZERO,
    Content,
    EntryId,
    ResourceId,
    Rolled,
    TableId,
    Template,
)

# "source" put this effect on its bearer. The GM picks a "friend", "another" enemy or any "others".
Who = Literal[
    "target", "self", "attacker", "source", "party", "allies", "ally", "friend", "another", "others"
]


class BaseStep(Content):
    """Holds what every step has: a condition."""

    when: Formula | None = None


class Aimed(BaseStep):
    """Represents a step that is done to someone."""

    to: Who = "target"


class Damage(Aimed):
    """Deals damage."""

    do: Literal["damage"] = "damage"
    amount: Rolled
    tags: tuple[str, ...] = ()


class Heal(Aimed):
    """Restores HP."""

    do: Literal["heal"] = "heal"
    amount: Rolled


class AssignHp(Aimed):
    """Sets HP to a number."""

    do: Literal["set-hp"] = "set-hp"
    amount: Formula


class Adjust(Aimed):
    """Changes a pool or a score, within its bounds."""

    do: Literal["adjust"] = "adjust"
    resource: ResourceId
    amount: Rolled


class Burn(BaseStep):
    """Pays an amount that the player splits over several scores."""

    do: Literal["burn"] = "burn"
    amount: Formula
    among: tuple[ResourceId, ...] = Field(min_length=1)


class Apply(Aimed):
    """Puts an entry's `effect` rules on someone: this entry's own, unless `effect` names one."""

    do: Literal["apply"] = "apply"
    effect: EntryId = ""
    lasts: Lasts = "turns"
    # 0 turns is the rest of this turn.
    duration: Rolled = ONE
    power: Rolled = ZERO
    stacks: bool = False
    label: Template = ""


class Remove(Aimed):
    """Ends this entry's own effect, or one or all of those `tagged` (by id or tag).

    If there is not "one" to remove, the steps stop.
    """

    do: Literal["remove"] = "remove"
    which: Literal["own", "one", "all"] = "own"
    tagged: str = ""


class Strike(Aimed):
    """A free attack: the best one tagged `using`, or else the one just made."""

    do: Literal["attack"] = "attack"
    using: str = ""


class Invoke(Aimed):
    """Lands the on-hit steps of the user's riders that are `tagged`, with no attack."""

    do: Literal["invoke"] = "invoke"
    tagged: str


class Summon(BaseStep):
    """Brings foes in on the user's side: one that its stat block holds, or the bestiary's."""

    do: Literal["summon"] = "summon"
    foe: str
    count: Rolled = ONE


class Pay(BaseStep):
    """Takes coins out of the user's purse. With no `coin`, they are the game's first."""

    do: Literal["pay"] = "pay"
    amount: Formula
    coin: str = ""


class Rewind(BaseStep):
    """Offers to take the fight back by some rounds, or with 0 by the action before."""

    do: Literal["rewind"] = "rewind"
    rounds: Formula = ZERO


class Alter(BaseStep):
    """Changes what is happening.

    negate: it fails. On "would-drop", the creature stays at 1 HP.
    succeed: the check passes unrolled.
    retype: the damage type becomes the option just chosen.
    switch: the option just chosen becomes the active mode of its kind.
    """

    do: Literal["negate", "succeed", "retype", "switch"]


class Divert(Aimed):
    """Moves the whole attack to someone else (redirect), or only its damage (absorb)."""

    do: Literal["redirect", "absorb"]


class Scale(BaseStep):
    """Multiplies the amount that is on its way."""

    do: Literal["scale"] = "scale"
    by: Formula


class Mark(BaseStep):
    """Adds a tag to the attack under way."""

    do: Literal["tag"] = "tag"
    tag: str


class MakeRoll(BaseStep):
    """Rolls dice, whose total later steps read as `roll`. A `table` is consulted with it."""

    do: Literal["roll"] = "roll"
    dice: Rolled
    label: str = ""
    table: TableId = ""
    # Whether all the targets share the one roll.
    once: bool = False


class MakeCheck(Aimed):
    """Rolls a check, which later steps read as `passed`. Among several, `prefer` leads."""

    do: Literal["check"] = "check"
    check: str
    prefer: str = ""
    needs: Formula | None = None


class Confirm(BaseStep):
    """Asks the GM, and stops the steps on a no."""

    do: Literal["confirm"] = "confirm"
    text: Template
    default: Formula = ONE


class Choose(BaseStep):
    """Asks for a choice, which later steps test with chose(). By default it is of known modes."""

    do: Literal["choose"] = "choose"
    text: str
    options: tuple[str, ...] = ()
    default: str = ""


class Tell(BaseStep):
    """Writes a line in the log."""

    do: Literal["note"] = "note"
    text: Template


def general_name(do: str) -> str:
    """Returns the step's own name. `switch` may also be written with a kind: switch-stance."""
    return "switch" if do.startswith("switch-") else do


def _with_general_name(step: object) -> object:
    if isinstance(step, dict) and isinstance(do := step.get("do"), str):
        return step | {"do": general_name(do)}
    return step


Step = Annotated[
    Damage
    | Heal
    | AssignHp
    | Adjust
    | Burn
    | Apply
    | Remove
    | Strike
    | Invoke
    | Summon
    | Pay
    | Rewind
    | Alter
    | Divert
    | Scale
    | Mark
    | MakeRoll
    | MakeCheck
    | Confirm
    | Choose
    | Tell,
    Field(discriminator="do"),
    BeforeValidator(_with_general_name),
]
