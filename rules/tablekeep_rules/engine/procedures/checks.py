"""Lists and rolls checks and saves, in a fight or outside one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from tablekeep_rules.dice.pool import as_dice
from tablekeep_rules.dice.typed import WorkedBack
from tablekeep_rules.documents.fight import Threat
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.explained import ONE_OFF, Explained, Part
from tablekeep_rules.engine.creature.profile import Feature
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.engine.procedures import interpreter
from tablekeep_rules.engine.procedures.program import program_of
from tablekeep_rules.packs.entries import Plain
from tablekeep_rules.packs.procedures import RollBest
from tablekeep_rules.packs.rules import BaseRule, CheckRule

if TYPE_CHECKING:
    from tablekeep_rules.engine.resolver import Resolver

PASSES = "passes"


class Check(NamedTuple):
    """A check is a roll that a creature can make, with any number that it always needs."""

    key: str
    name: str
    roll: Explained
    tags: frozenset[str]
    needs: int | None = None
    under: bool = False
    # Whether a group can make one roll for all.
    is_shared: bool = False
    # The bonuses that `needs` includes.
    eased_by: tuple[Part, ...] = ()
    # What a general check is being made for.
    subject: str = ""

    @property
    def takes_a_dc(self) -> bool:
        """A roll under one's own score has no use for a difficulty."""
        return not self.under or self.needs is None

    def about(self, subject: str) -> Check:
        """Gives a subject to a general check, which is one named like "Wits (untrained)"."""
        is_news = " (" in self.name and subject.lower() not in self.name.lower()
        return self._replace(subject=subject) if is_news else self

    def helped(self, bonuses: Sequence[Part]) -> Check:
        """Returns the check with some bonuses, which help whichever way it is rolled.

        They raise a number to roll under, so that the sheet shows it and doubles stay doubles.
        """
        parts, eased = list(self.roll.parts), list[Part]()
        for part in bonuses:
            if not self.under:
                parts.append(part)
            elif self.needs is None or as_dice(part.value).dice:
                parts.append(Part(part.label, -part.value))
            elif part.value:
                eased.append(part)
        needs = None if self.needs is None else self.needs + Explained.of(eased).number
        return self._replace(
            roll=Explained.of(parts), needs=needs, eased_by=(*self.eased_by, *eased)
        )


def checks_of(who: Creature) -> list[Check]:
    """Returns every check that it can make, with its bonuses to checks."""
    return who.remembered(_adjusted_checks)


def _adjusted_checks(who: Creature) -> list[Check]:
    found = [_adjusted(who, check, check.tags) for check in who.remembered(_plain_checks)]
    if (aim := who.rulebook.game.best_roll("self")) and "to_hit" in aim.plus.uses:
        # An attack that is rolled from the list of checks is a roll to hit like any other.
        bonuses = who.explain("to_hit").parts
        return [each.helped(bonuses) if each.tags >= {*aim.among} else each for each in found]
    return found


def bonuses_to(who: Creature, check: Check) -> list[Part]:
    """Returns what its rules add to a check, beyond the check's own formula."""
    return [each for each in who.tally("check_bonus", Scope(who, check.tags)).parts if each.value]


def is_rolled_under(who: Creature, label: str) -> bool:
    """Returns whether lower is better in the check or the roll to hit that has this label."""
    checks = [each.name for each in checks_of(who) if each.under]
    return label in checks or label in program_of(who.rulebook).labels_under


def _plain_checks(who: Creature) -> list[Check]:
    found: list[Check] = []
    for owned in filter(Scope(who).allows, who.active_rules.checks.values()):
        alike = [nth for nth, each in enumerate(found, 1) if owned.rule.beside in each.tags]
        found.insert(max(alike, default=len(found)), _check(who, owned))
    return found


def best_checks(who: Creature, step: RollBest, attack_tags: frozenset[str]) -> list[Check]:
    """Returns the checks that the step may roll in this attack, the usual or best one first."""
    fitting = who.remembered(_fitting, step.among, step.otherwise, attack_tags)
    usual = who.habits.get(step.name) if step.remember else None
    if usual and fitting and fitting[0].key != usual:
        return sorted(fitting, key=lambda check: check.key != usual)
    return fitting


def _fitting(
    who: Creature, among: tuple[str, ...], otherwise: str, attack_tags: frozenset[str]
) -> list[Check]:
    """Leaves out a check tagged "only-melee", say, unless the attack is tagged "melee"."""
    suits, every = {f"only-{tag}" for tag in attack_tags}, who.remembered(_plain_checks)
    fitting = [
        check
        for check in every
        if check.tags.issuperset(among)
        and all(tag in suits for tag in check.tags if tag.startswith("only-"))
    ]
    fitting = fitting or [check for check in every if otherwise in check.tags][:1]
    # What hinders a defence also hinders the check that stands in for one.
    adjusted = [_adjusted(who, check, check.tags.union(among)) for check in fitting]
    return sorted(adjusted, key=lambda check: -check.roll.dice.middle)


def _check(who: Creature, owned: OwnedRule[CheckRule]) -> Check:
    rule, scope = owned.rule, Scope(who).reading(owned)
    parts = [Part(owned.name, rule.dice.amount(scope))]
    if rule.adds and rule.dice.text in who.rulebook.game.values:
        parts = list(who.explain(rule.dice.text).parts)
    roll = Explained.of([*parts, *(Part(each.label, each.add.amount(scope)) for each in rule.adds)])
    needs = None if rule.needs is None else rule.needs.number(scope)
    tags = frozenset((owned.key, *rule.tags))
    return Check(owned.key, owned.name, roll, tags, needs, rule.under, bool(rule.together))


def _adjusted(who: Creature, check: Check, tags: frozenset[str]) -> Check:
    scope = Scope(who, tags)
    parts = list(check.roll.parts)
    dice = Explained(parts[0].value).dice if parts else None
    if dice and dice.dice and (advantage := who.tally("advantage", scope).number):
        keeps_highest = (advantage > 0) != check.under
        parts[0] = Part(parts[0].label, dice.with_advantage(1 if keeps_highest else -1))
    return check._replace(roll=Explained.of(parts)).helped(who.tally("check_bonus", scope).parts)


def _with_one_off(resolver: Resolver, who: Combatant, check: Check) -> Check:
    one = resolver.one_offs.get((who.id, check.name))
    if one is None or not check.roll.dice.dice:
        return check
    roll = resolver.with_one_off(who, check.name, check.roll, check.under, adds=False)
    return check._replace(roll=roll).helped([Part(one.why or ONE_OFF, one.bonus)])


def threat_in(note: str, name: str, target: Creature) -> Threat | None:
    """Reads a number from an attack's note, such as "DC 14 or sleep" or "Reflex 11 or fall"."""
    words = "|".join(["DC", *(re.escape(check.name) for check in checks_of(target))])
    found = re.search(rf"\b(?:{words}) *([0-9]{{1,3}})\b", note, re.IGNORECASE)
    return Threat(name, int(found[1]), note, target.id) if found else None


def saves_against(threat: Threat, who: Creature) -> list[Check]:
    """Returns the checks that a threat's words name, or else every save."""
    usable = [each for each in checks_of(who) if each.needs is None]
    named = [each for each in usable if each.name in threat.text]
    return named or [each for each in usable if "save" in each.tags]


def make_check(resolver: Resolver, who: Combatant, check: Check, needs: int | None = None) -> bool:
    """Rolls a check and returns whether it passed. With no number to reach, it always does."""
    event = Event(who, None, check.tags, check.subject or check.name)
    resolver.emit("checking", event)
    if event.negated or event.succeeds:
        result = "passes" if event.succeeds else "fails"
        resolver.say(f"{who.name}, {check.name}: {result} unrolled.")
        if resolver.explains:
            resolver.remarks.append(
                Remark("check", who.id, verdict="pass" if event.succeeds else "fail")
            )
        return event.succeeds
    check = _with_one_off(resolver, who, check)
    needs = check.needs if needs is None else needs + Explained.of(check.eased_by).number
    shown = resolver.roll(who, check.name, check.roll.dice)
    procedure = resolver.rulebook.game.check
    run = interpreter.Interpreter(resolver, who, rule_named(check.key, check.name), event)
    parts = list(check.roll.parts)
    short_by = 0 if needs is None else needs - int(shown) - check.roll.dice.bonus
    for step in () if check.under or isinstance(shown, WorkedBack) else procedure.spend:
        if step.when is None or step.when.holds(run.scope):
            parts += run.spend(step, short_by)
    roll = Explained.of(parts)
    total, passed = int(shown) + roll.dice.bonus, True
    line = f"{who.name}, {check.name}: {roll.summed(shown)}"
    remark = Remark("check", who.id, number=total)
    if needs is not None:
        enough = total <= needs if check.under else total >= needs
        passed = resolver.answers.confirm(who, f"{who.name} {PASSES}", enough)
        needing = f"needing {needs} or {'under' if check.under else 'more'}"
        remark = remark._replace(text=needing, verdict="pass" if passed else "fail")
        eased = ", ".join([f"{as_dice(e.value).bonus:+} {e.label}".strip() for e in check.eased_by])
        line += f", {needing} ({eased}): " if eased else f", {needing}: "
        line += f"{'passes' if passed else 'fails'}{'' if passed == enough else ', by ruling'}"
    resolver.say(f"{line}.")
    if resolver.explains:
        resolver.remarks.append(remark)
    event.named["total"], run.scope.passed = total, passed
    run.run(procedure.steps)
    return passed


@lru_cache(maxsize=256)
def rule_named(key: str, name: str) -> OwnedRule[BaseRule]:
    entry = Plain.model_construct(id=key, name=name)
    return OwnedRule(BaseRule.model_construct(), key, Feature(entry))
