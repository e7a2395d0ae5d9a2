"""The typed rules that an entry or an effect is made of."""

from typing import Annotated, Literal

from pydantic import Field

from tablekeep_rules.dice.formula import Formula
from tablekeep_rules.packs.base import ZERO, Content, EntryId, ResourceId, Rolled, Template, ValueId
from tablekeep_rules.packs.steps import Step

# `engine.resolver.Resolver.emit` says when each of these happens, and to whom.
EventName = Literal[
    "combat-start",
    "combat-end",
    "turn-start",
    "turn-end",
    "targeted",
    "incoming",
    "would-drop",
    "dropped",
    "damaged",
    "hit",
    "resolved",
    "healing",
    "revived",
    "checking",
    "mishap",
    "effect-gained",
    "effect-lost",
    "expired",
    "removed",
    "hour",
    "day",
    "rest",
]
Period = Literal["action", "turn", "combat", "day", "supply"]
Targets = Literal[
    "self", "friend", "ally", "enemy", "anyone", "enemies", "several", "party", "allies"
]


class BaseRule(Content):
    """Holds what most rules have: a condition and a label."""

    when: Formula | None = None
    # Shown in place of the entry's name.
    label: str = ""


class Modifier(BaseRule):
    """Changes a value. Over all modifiers the order is: set, at_least, add, multiply, override."""

    kind: Literal["modifier"] = "modifier"
    target: ValueId
    set: Formula | None = None
    at_least: Formula | None = None
    add: Formula | None = None
    multiply: Formula | None = None
    override: Formula | None = None


class Grant(Content):
    """Gives the owner another entry."""

    kind: Literal["grant"] = "grant"
    entry: EntryId


class Tagging(BaseRule):
    """Adds a tag to the owner's attacks."""

    kind: Literal["tag"] = "tag"
    tag: str


class Weapon(BaseRule):
    """A way to attack. With no `damage`, the game supplies the dice."""

    kind: Literal["attack"] = "attack"
    tags: tuple[str, ...] = ("melee",)
    damage: Rolled | None = None
    bonus: Rolled = ZERO
    to_hit: Rolled = ZERO
    # In place of the turn's action die. Such an attack is an extra one, once a turn.
    own_die: Rolled | None = None
    # What else a hit does, for the GM to play out.
    note: str = ""


class Addend(Content):
    """A labelled part of a check's total."""

    label: str
    add: Rolled


class CheckRule(BaseRule):
    """Gives the owner a check to roll."""

    kind: Literal["check"] = "check"
    dice: Rolled
    tags: tuple[str, ...] = ()
    needs: Formula | None = None
    # Passes at or under `needs`, and not at or over it.
    under: bool = False
    # What commands call it, where that is not made from its label.
    id: str = ""
    adds: tuple[Addend, ...] = ()
    # It is listed after the other checks that have this tag.
    beside: str = ""
    # With these, a group can make one roll for all. They run for each member, and read `passed`.
    together: tuple[Step, ...] = ()


class Caution(BaseRule):
    """Says `text` on the sheet, before an attack, or before this entry's action is used."""

    kind: Literal["warning"] = "warning"
    about: Literal["sheet", "attack", "use"] = "sheet"
    text: Template


class Note(BaseRule):
    """A reminder that leaves the numbers to the GM."""

    kind: Literal["note"] = "note"
    text: Template


class Usable(BaseRule):
    """Holds steps and their cost. With `targets`, the steps run once for each of them."""

    cost: dict[ResourceId, Formula] = {}
    # Replaces the cost as it would be printed: "4 or more".
    cost_text: str = ""
    limit: Formula | None = None
    per: Period = "combat"
    # When a simulation takes a situation to be so, or takes an option whatever it is worth.
    assumed: Formula | None = None
    steps: tuple[Step, ...] = ()


class Action(Usable):
    """Something that its owner decides to do.

    action: takes one of the turn's actions. free: does not. reaction: out of turn.
    rider: declared with an attack; its `steps` land on a hit.
    situation: a rider that states a fact, such as attacking from stealth.
    option: the table's to take, whatever state the creature is in.
    """

    kind: Literal["action"] = "action"
    use: Literal["action", "free", "reaction", "rider", "situation", "option"] = "action"
    targets: Targets = "self"
    # Why it cannot be used while `when` is false.
    needs: str = ""
    tags: tuple[str, ...] = ()
    # The name of a number that the user sets, which formulas read as `x`, and its bounds.
    variable: str = ""
    most: Formula | None = None
    usual: int = 1
    modifiers: tuple[Modifier, ...] = ()
    before: tuple[Step, ...] = ()
    # A rider otherwise counts for an attack's first roll alone.
    every_roll: bool = False

    @property
    def rides(self) -> bool:
        return self.use in ("rider", "situation")


class Trigger(Usable):
    """Something that follows from an event. A reaction or an option is offered first."""

    kind: Literal["trigger"] = "trigger"
    on: EventName
    # Whom it happens to, or "mine" for what the owner does to others.
    whose: Literal["self", "ally", "party", "enemy", "mine"] = "self"
    use: Literal["automatic", "reaction", "option"] = "automatic"
    targets: Targets | None = None
    # In an effect: its source pays and acts, and not its bearer.
    by_source: bool = False
    # Lower goes first among all who answer one event.
    order: int = 0


class FoeWeapon(Weapon):
    """An attack that is made from a stat block. Packs cannot write one."""

    # Its area, uses, note and save in words.
    described: str = ""
    # Counts its uses, if they are limited.
    limited: Action | None = None
    # These are as the stat block's attack gives them.
    recharge: int = 0
    catches: int = 0
    # What a failed save leads to, for the simulator to weigh.
    failure: tuple[Step, ...] = ()


Rule = Annotated[
    Modifier | Grant | Tagging | Weapon | CheckRule | Caution | Note | Action | Trigger,
    Field(discriminator="kind"),
]
