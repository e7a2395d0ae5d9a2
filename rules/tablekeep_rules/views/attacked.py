"""Works out what a sheet asks when its character is attacked."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tablekeep_rules.engine.commands.attacked import (
    attackers_number,
    opposed_hit,
    wardings,
)
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.fight.fight import ALLY, BYSTANDER
from tablekeep_rules.engine.fight.typed_numbers import DIE_STEPS
from tablekeep_rules.engine.procedures.checks import best_checks, checks_of
from tablekeep_rules.engine.procedures.harm import IGNORES_ARMOR
from tablekeep_rules.packs.entries import spoken
from tablekeep_rules.packs.formulas import queries
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Modifier, Trigger
from tablekeep_rules.views.at_the_table import as_bonus, untrained_stat
from tablekeep_rules.wording import in_words

RANGES = ("melee", "ranged", "magic")
_EVENTS = ("targeted", "incoming", "hit", "resolved", "damaged")
# The tags that the engine gives a blow by itself.
_GIVEN = {"attack", "weapon", "projectile", "counter", "redirected", "indirect", "share", *RANGES}


class AttackedForm(NamedTuple):
    """Holds the questions that matter to one character. Each dict has names by their keys."""

    asks_for_roll: bool
    victims: dict[str, str]
    # One of these is always chosen, and any of the `kinds`.
    ranges: dict[str, str]
    kinds: dict[str, str]
    # The stat under which a defence could be written, while there is none.
    untrained: str = ""
    # Whether the roll is judged by a number of the attacker's own.
    asks_for_number: bool = False
    # Names the conditions that the GM must count in the roll before calling it out.
    reminder: str = ""


def attacked_form(who: Creature) -> AttackedForm:
    game, triggers = who.rulebook.game, who.active_rules.triggers
    answers = [o.rule for on in _EVENTS for o in triggers.get(on, ()) if o.rule.whose != "mine"]
    armours = [o.rule for o in who.active_rules.modifiers.get(game.armor, ())]
    tests = [rule.when for rule in answers if rule.when] + [r.when for r in armours if r.when]
    tested = {tag for test in tests for f, tags in queries(test) if f == "tag" for tag in tags}
    marked = {getattr(step, "tag", "") for rule in answers for step in rule.steps}
    tested |= who.immunities - who.rulebook.entries.keys()
    step = game.best_roll("target")
    defences = [each for each in checks_of(who) if each.tags.issuperset(step.among)] if step else []
    limits = {t.removeprefix("only-") for e in defences for t in e.tags if t.startswith("only-")}
    if others := tested - marked - _GIVEN:
        others -= _given_by_defenders(who.rulebook)
    kinds = {tag: _name(tag) for tag in (*game.damage.kinds, *sorted(others | limits - {*RANGES}))}
    if game.soak:
        kinds[IGNORES_ARMOR] = "Ignores armour"
    victims = {who.id: "Me"}
    wards = [f"My {owned.name.lower()}" for owned in wardings(who)]
    if wards := wards or ["My ward" for each in who.effects if each.mark == ALLY]:
        victims[ALLY] = wards[0]
    if any(rule.whose in ("ally", "party") for rule in answers):
        victims[BYSTANDER] = "An ally"
    ranges: tuple[str, ...] = RANGES if tested & {*RANGES, "projectile"} else ()
    if not ranges and limits & {*RANGES}:
        ranges = tuple(each for each in RANGES if each != "magic" or each in limits)
    named = {each: _name(each) for each in ranges}
    untrained = untrained_stat(who, step) if step and not defences else ""
    asks_for_roll, asks_for_number = opposed_hit(game) is not None, bool(attackers_number(game))
    reminder = _reminder(who)
    return AttackedForm(asks_for_roll, victims, named, kinds, untrained, asks_for_number, reminder)


def _reminder(who: Creature) -> str:
    rulebook = who.rulebook
    borne = [rulebook.entries[e.entry] for e in who.effects if e.entry in rulebook.entries]
    felt = _felt_by_attackers(rulebook) if borne else set()
    names = dict.fromkeys(each.name for each in borne if felt & {each.id, *each.tags})
    return f"Tell the GM: their roll must allow for {in_words(list(names))}." if names else ""


@lru_cache(maxsize=8)
def _felt_by_attackers(rulebook: Rulebook) -> set[str]:
    """Returns what on a target changes the roll that a GM's total stands in for."""
    hit = opposed_hit(rulebook.game)
    if not (hit and hit.total):
        return set()
    in_the_roll = {"to_hit", DIE_STEPS} - hit.total.uses
    rules = (r for each in rulebook.basics for r in each.rules if isinstance(r, Modifier))
    asked = (
        query for r in rules if r.when and r.target in in_the_roll for query in queries(r.when)
    )
    return {word for function, words in asked if function == "target_has" for word in words}


@lru_cache(maxsize=8)
def _given_by_defenders(rulebook: Rulebook) -> set[str]:
    """Returns the tags that abilities put on a blow as they answer it. No GM calls those out."""
    rules = (r for e in rulebook.among("ability") for r in e.rules if isinstance(r, Trigger))
    answers = (rule for rule in rules if rule.on in _EVENTS and rule.whose != "mine")
    return {getattr(step, "tag", "") for rule in answers for step in rule.steps}


def _name(tag: str) -> str:
    return (tag if tag.startswith("non-") else spoken(tag)).capitalize()


def why_defenceless(who: Creature) -> str:
    """Names what keeps the creature from making the game's defence roll, if anything does."""
    step = who.rulebook.game.best_roll("target")
    if (
        step
        and step.when
        and "not target.cannot_act" in step.when.text
        and who.number("cannot_act")
    ):
        return next((each.entry.name for each in who.active_rules.modifiers["cannot_act"]), "")
    return ""


def defence_words(who: Creature, tags: Iterable[str]) -> str:
    """Returns how a blow of this sort is met, such as "Defend with Dodge +11"."""
    game = who.rulebook.game
    if reason := why_defenceless(who):
        return f"Take the blow ({reason})"
    if (step := game.best_roll("target")) and (checks := best_checks(who, step, frozenset(tags))):
        named = f"{checks[0].name} {as_bonus(checks[0].roll.dice.short)}"
        return named if named.startswith("Defend ") else f"Defend with {named}"
    spec = game.values.get(game.armor)
    if opposed_hit(game) and spec:
        return f"Defend with {spec.brief} {who.number(game.armor)}"
    return "Take the blow"
