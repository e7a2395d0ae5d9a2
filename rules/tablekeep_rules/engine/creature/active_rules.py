"""Indexes the rules that are in force on a creature right now.

Creatures of one profile under the same effects share these, and with them every number and
attack plan that was worked out before. That is what keeps a simulation quick.
"""

from __future__ import annotations

from collections.abc import Iterable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from tablekeep_rules.documents.state import HAZARD, Effect
from tablekeep_rules.engine.creature.explained import Explained
from tablekeep_rules.engine.creature.generated_entries import typed_effect
from tablekeep_rules.engine.creature.profile import Feature, Profile
from tablekeep_rules.packs.entries import Entry, id_of
from tablekeep_rules.packs.rules import (
    Action,
    BaseRule,
    Caution,
    CheckRule,
    Modifier,
    Note,
    Rule,
    Tagging,
    Trigger,
    Weapon,
)

if TYPE_CHECKING:
    from tablekeep_rules.engine.procedures.plan import Plan

R_co = TypeVar("R_co", bound=BaseRule, covariant=True)
# Before an attack's key among a character's own names.
ATTACK = "attack:"
_MOST_KEPT = 1024
_what_matters = attrgetter(
    "entry", "label", "power", "source", "mark", "choice", "paused", "adds", "harm"
)


class OwnedRule(Generic[R_co]):
    """Pairs a rule with the feature or effect that it comes from. Commands name it by `key`."""

    def __init__(
        self, rule: R_co, key: str, feature: Feature, effect: Effect | None = None, x: int = 0
    ) -> None:
        self.rule: R_co = rule
        self.key: str = key
        self.feature: Feature = feature
        self.effect: Effect | None = effect
        self.x: int = x
        self.entry: Entry = feature.entry
        # What the player calls this one attack.
        self.own_name: str = ""

    def with_x(self, x: int) -> OwnedRule[R_co]:
        return self if x == self.x else OwnedRule(self.rule, self.key, self.feature, self.effect, x)

    @property
    def name(self) -> str:
        name = self.rule.label or self.entry.name
        if self.feature.own_name:
            name = name.replace(self.entry.name, self.feature.own_name)
        label = self.effect.label if self.effect else ""
        return f"{name} ({label})" if label and label != name else name


class ActiveRules:
    """Holds a creature's rules by kind. It shares the lists of `base`, and never alters them."""

    def __init__(self, base: ActiveRules | None = None) -> None:
        self.modifiers: dict[str, list[OwnedRule[Modifier]]] = {**base.modifiers} if base else {}
        self.triggers: dict[str, list[OwnedRule[Trigger]]] = {**base.triggers} if base else {}
        self.actions: dict[str, OwnedRule[Action]] = {**base.actions} if base else {}
        self.weapons: dict[str, OwnedRule[Weapon]] = {**base.weapons} if base else {}
        self.checks: dict[str, OwnedRule[CheckRule]] = {**base.checks} if base else {}
        self.taggings: list[OwnedRule[Tagging]] = [*base.taggings] if base else []
        self.cautions: list[OwnedRule[Caution]] = [*base.cautions] if base else []
        self.notes: list[OwnedRule[Note]] = [*base.notes] if base else []
        self.traits: frozenset[str] = base.traits if base else frozenset()
        # The events that it answers even when they happen to someone else.
        self.watches: set[str] = {*base.watches} if base else set()
        # The ids of those whom its effects are aimed at.
        self.marks: set[str] = set()
        self.is_hazard = False
        self.values: dict[str, Explained] = {}
        # The same as plain numbers, which play asks for hundreds of times a round.
        self.numbers: dict[str, int] = {}
        # The values that are being worked out just now.
        self.working: set[str] = set()
        # Volatile values by creature, kept only until `working` is empty. Without this, a chain
        # that reads each link twice would double its work at every link.
        self.just_worked: dict[tuple[int, str], Explained] = {}
        self.plans: dict[object, Plan] = {}
        self.kept: dict[object, Any] = {}
        # Counts readings of HP, the round and the like, so `Creature` can tell what may be kept.
        self.volatile_reads = 0
        # Those of them that read a value of the target's which only its own rules can change.
        self.steady_target_reads = 0

    def add_features(self, profile: Profile, modes: tuple[str, ...]) -> None:
        traits = set(profile.traits)
        for feature in profile.features:
            if not feature.mode or feature.mode in modes:
                traits.add(feature.entry.id)
                if feature.entry.kind != "basics":
                    traits.update(feature.entry.tags)
                self._index(feature.entry.rules, feature, None)
        self.traits |= traits
        for key, weapon in self.weapons.items():
            weapon.own_name = profile.own_names.get(ATTACK + key, "")

    def add_effects(self, profile: Profile, effects: Iterable[Effect]) -> None:
        traits = set()
        for effect in effects:
            self.marks.add(effect.mark)
            self.is_hazard |= effect.entry == HAZARD
            entry = profile.rulebook.entries.get(effect.entry)
            if effect.paused:
                continue
            traits.add(id_of(f"{effect.entry} {effect.label}"))
            if effect.adds or effect.harm:
                entry = typed_effect(effect, profile.rulebook)
            if entry:
                traits.update(entry.tags if entry.kind == "condition" else ())
                traits.add(entry.id)
                key = id_of(f"effect {entry.id} {effect.label}")
                self._index(entry.effect, Feature(entry, None, (effect.choice,), key=key), effect)
        self.traits |= traits

    def _index(self, rules: Iterable[Rule], feature: Feature, effect: Effect | None) -> None:
        """Files rules by kind. The first of a kind has the entry's key; later ones add /2, /3."""
        seen: dict[str, int] = {}
        for rule in rules:
            nth = seen[rule.kind] = seen.get(rule.kind, 0) + 1
            # Copies of one entry share their actions and uses, and each has its own attacks.
            stem = feature.key if effect or isinstance(rule, Weapon) else feature.entry.id
            key = stem if nth == 1 else f"{stem}/{nth}"
            match rule:
                case Modifier():
                    owned = OwnedRule(rule, key, feature, effect)
                    self.modifiers[rule.target] = [*self.modifiers.get(rule.target, ()), owned]
                case Trigger():
                    trigger = OwnedRule(rule, key, feature, effect)
                    self.triggers[rule.on] = [*self.triggers.get(rule.on, ()), trigger]
                    if rule.whose != "self":
                        self.watches.add(rule.on)
                case Action():
                    self.actions.setdefault(key, OwnedRule(rule, key, feature, effect))
                case Weapon():
                    self.weapons[key] = OwnedRule(rule, key, feature, effect)
                case CheckRule():
                    key = id_of(rule.id or rule.label) or key
                    self.checks[key] = OwnedRule(rule, key, feature, effect)
                case Tagging():
                    self.taggings.append(OwnedRule(rule, key, feature, effect))
                case Caution():
                    self.cautions.append(OwnedRule(rule, key, feature, effect))
                case Note():
                    self.notes.append(OwnedRule(rule, key, feature, effect))


def active_rules_for(
    profile: Profile, modes: tuple[str, ...], effects: tuple[Effect, ...], changes: dict[str, int]
) -> ActiveRules:
    """Returns the rules in force under these modes, effects and changed scores."""
    values = profile.rulebook.game.values
    key: tuple[object, ...] = (modes, *map(_what_matters, effects))
    if not values.keys().isdisjoint(changes):
        key += tuple(change for change in changes.items() if change[0] in values)
    if (active_rules := profile.active_rule_sets.get(key)) is None:
        if len(profile.active_rule_sets) >= _MOST_KEPT:
            profile.active_rule_sets.clear()
        if effects:
            active_rules = ActiveRules(active_rules_for(profile, modes, (), {}))
            active_rules.add_effects(profile, effects)
        else:
            active_rules = ActiveRules()
            active_rules.add_features(profile, modes)
        profile.active_rule_sets[key] = active_rules
        profile.rulebook.events_with_triggers.update(active_rules.triggers)
        profile.rulebook.events_with_observers.update(active_rules.watches)
    return active_rules
