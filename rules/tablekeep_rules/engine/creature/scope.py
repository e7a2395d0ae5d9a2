"""Says what the names in a formula mean, for one creature at one moment."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mypy_extensions import mypyc_attr

from tablekeep_rules.dice.formula import FormulaScope, Value, formula
from tablekeep_rules.dice.pool import Amount, Dice
from tablekeep_rules.engine.creature.active_rules import ActiveRules, OwnedRule
from tablekeep_rules.engine.creature.explained import Explained
from tablekeep_rules.engine.creature.formula_readers import NAMES, QUERIES, choices_in, own_field
from tablekeep_rules.packs.entries import spoken
from tablekeep_rules.packs.rulebook import HALF_DICE, ROUNDING
from tablekeep_rules.packs.rules import Action, BaseRule, Modifier
from tablekeep_rules.packs.templates import filled_text
from tablekeep_rules.packs.vocabulary import PLACEHOLDER
from tablekeep_rules.wording import ordinal

if TYPE_CHECKING:
    from tablekeep_rules.documents.state import Effect
    from tablekeep_rules.engine.creature.creature import Creature
    from tablekeep_rules.engine.creature.profile import Feature
    from tablekeep_rules.engine.fight.event import Event
    from tablekeep_rules.engine.fight.fight import Fight

_NO_RULE = BaseRule.model_construct()


@mypyc_attr(allow_interpreted_subclasses=True)
class Scope(FormulaScope):
    """Reads names for a creature. What is absent, such as a target on the sheet, reads as 0."""

    def __init__(
        self,
        me: Creature,
        tags: frozenset[str] = frozenset(),
        target: Creature | None = None,
        fight: Fight | None = None,
        event: Event | None = None,
    ) -> None:
        self.me: Creature = me
        self.tags: frozenset[str] = tags
        self.target: Creature | None = target
        self.fight: Fight | None = fight
        self.event: Event | None = event
        self.owned: OwnedRule[BaseRule] | None = None
        self.riders: Sequence[OwnedRule[Action]] = ()
        # What the procedure under way has named so far.
        self.named: dict[str, Amount] = {}
        # What the earlier steps of an ability have rolled, checked and chosen.
        self.roll: int = 0
        self.passed: bool = False
        self.choice: str = ""
        # The house rules that were consulted for the rule being read.
        self.consulted: tuple[str, ...] = ()

    def reading(self, owned: OwnedRule[BaseRule]) -> Scope:
        """Turns to reading this rule, and returns the scope itself."""
        self.owned = owned
        self.consulted = ()
        return self

    def within(self, feature: Feature, effect: Effect | None = None, x: int = 0) -> Scope:
        """Turns to reading an entry's own text, which belongs to none of its rules."""
        return self.reading(OwnedRule(_NO_RULE, feature.key, feature, effect, x))

    def allows(self, owned: OwnedRule[BaseRule]) -> bool:
        """Turns to reading this rule, and returns whether its condition holds."""
        self.owned = owned
        return owned.rule.when is None or owned.rule.when.holds(self)

    def with_riders(self, active_rules: ActiveRules, value: str) -> list[OwnedRule[Modifier]]:
        own = active_rules.modifiers.get(value, [])
        if not self.riders:
            return own
        return own + [
            OwnedRule(modifier, rider.key, rider.feature, rider.effect, rider.x)
            for rider in self.riders
            for modifier in rider.rule.modifiers
            if modifier.target == value
        ]

    def credited(self, label: str) -> str:
        return self.me.rulebook.credit(label, *self.consulted) if self.consulted else label

    def lookup(self, name: str) -> Value:
        if name in self.named:
            return self.named[name]
        me = self.me
        if known := me.active_rules.values.get(name):
            return known.value
        game = me.profile.rulebook.game
        if name in game.values:
            return me.explain(name).value
        if term := NAMES.get(name):
            me.active_rules.volatile_reads += term.volatile
            return term.read(self)
        if name in game.pools:
            me.active_rules.volatile_reads += 1
            return me.amount_of(name)
        if name in game.result_names:
            me.active_rules.volatile_reads += 1
            return self.event.named.get(name, 0) if self.event else 0
        owner, _, inner = name.rpartition(".")
        if owner == "target":
            return self._of_target(inner)
        if owner == "natural":
            if not me.base(inner) and (usual := me.profile.tabled.get(inner)):
                return usual[1].amount(self)
            return Explained.of(me.base(inner)).value
        if owner == "own":
            return own_field(self, inner)
        if owner == "lost":
            return -me.changes.get(inner, 0)
        if owner == "burned":
            return -max(me.changes.get(name, 0), me.changes.get(inner, 0))
        counted = (key for key, kind in game.kinds.items() if kind.counter == name)
        return len(me.profile.modes.get(next(counted, ""), ()))

    def _of_target(self, name: str) -> Value:
        mine, target = self.me.active_rules, self.target
        mine.volatile_reads += 1
        if target is None:
            return 0
        value = Scope(target).lookup(name)
        mine.steady_target_reads += name in target.active_rules.values
        return value

    def query(self, function: str, words: tuple[str, ...]) -> Value:
        return QUERIES[function](self, words)

    def whole(self, number: float) -> int:
        if number % 1:
            self.consulted += (ROUNDING,)
        return self.me.profile.rulebook.whole(number)

    def half(self, dice: Dice) -> Dice:
        self.consulted += (HALF_DICE,)
        return self.me.rulebook.half(dice)

    def fill(self, template: str) -> str:
        """Returns the text with each {formula} or {word} worked out."""
        return PLACEHOLDER.sub(lambda found: self._filled(found[1]), template)

    def _filled(self, inner: str) -> str:
        match inner:
            case "name":
                return self.me.name
            case "target":
                return self.target.name if self.target else "the target"
            case "event":
                return self.event.label if self.event else ""
            case "choice" | "choice.last":
                made = list(choices_in(self)) or [""]
                chosen = made[0 if inner == "choice" else -1]
                return spoken(self.me.rulebook.name_of(chosen)) or "(not chosen)"
        if self.owned and inner.startswith("own.") and inner[4:].isidentifier():
            return filled_text(f"{{{inner}}}", self.owned.entry, self.me.rulebook.game)
        name, _, form = inner.rpartition(".")
        if name and form == "text":
            return self._in_words(name)
        if name and form == "nth":
            return ordinal(formula(name).number(self))
        return str(formula(inner).amount(self))

    def _in_words(self, name: str) -> str:
        """Returns a choice, a value or a procedure's named result as the log writes it."""
        event = self.event
        if name == "choice":
            return self.choice
        if spec := self.me.rulebook.game.values.get(name):
            return spec.shown(self.me.explain(name).value)
        if event and name not in event.texts and name in event.workings:
            working, shown = event.workings[name]
            return working.worked_out(shown)
        return event.texts.get(name, "") if event else ""
