"""Turns what a file makes up on the spot into entries, so that one set of rules serves both."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from tablekeep_rules.dice.formula import Formula, formula, typed_formula
from tablekeep_rules.documents.character import Character, Gear
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.creature import potions, weapon_sorts, wearing
from tablekeep_rules.packs.entries import Entry, Plain, id_of
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import CheckRule, Modifier, Rule, Trigger, Weapon
from tablekeep_rules.packs.steps import Damage

RANGES = frozenset({"melee", "ranged", "magic"})
_OPPOSITE = {"melee": ("ranged", "projectile", "thrown"), "ranged": ("melee",)}
# On an attack whose damage is typed in full, so that no stat is added to it.
FINAL = "final"
# What a typed effect can add to, besides the game's values.
CHECKS, SAVES, DEFENCES = "checks", "saves", "defence-rolls"
# On an effect that is damage over time.
OVER_TIME = "dot"
_HARMS = {
    "poison": r"poison(?:ed)?|(?:en)?venom(?:ed)?|toxin",
    "fire": r"fire|burn(?:ing|s)?|ablaze|aflame",
    "acid": r"acid|corro(?:ding|sion)",
    "cold": r"cold|freezing|frostbite",
    "bleeding": r"bleed(?:ing|s)?",
    "choking": r"choking|drowning|suffocating",
}


def tags(typed: Iterable[str]) -> tuple[str, ...]:
    return tuple(id_of(tag) for tag in typed)


def item(gear: Gear, base: Entry | None, rulebook: Rulebook) -> Entry:
    own_tags = tags(gear.tags)
    is_weapon = gear.bonus or gear.damage or not RANGES.isdisjoint(own_tags)
    if base and not (gear.name or is_weapon or gear.armor or gear.stats or gear.place or own_tags):
        return base
    made_up = base is None
    name = gear.name or (base.name if base else gear.id) or "Item"
    if made_up and is_weapon:
        own_tags += weapon_sorts.implied_tags(name, with_range(own_tags))
    if base is None:
        base = Plain.model_construct(kind="item", id=f"own-{id_of(name)}", name=name)
    rules: list[Rule] = [*base.rules]
    if is_weapon and not any(isinstance(rule, Weapon) for rule in rules):
        rules.append(Weapon.model_construct(tags=with_range(("weapon", *own_tags))))
    if (wanted := _OPPOSITE.keys() & own_tags) and not any(
        isinstance(rule, Weapon) and not wanted.isdisjoint(rule.tags) for rule in rules
    ):
        rules = [_turned(r, wanted.pop()) if wanted and isinstance(r, Weapon) else r for r in rules]
    rules = [_reforged(r, gear, own_tags) if isinstance(r, Weapon) else r for r in rules]
    if gear.armor:
        place = gear.place or wearing.place_for(name, own_tags, rulebook.game)
        rules.append(_armor(gear.armor, place if made_up else "", rulebook))
        # Rules that ask for a shield must also find one that was made up.
        own_tags += (place,) if made_up and place in rulebook.game.places else ()
    rules += [
        Modifier.model_construct(target=stat, add=formula(str(amount)))
        for stat, amount in gear.stats.items()
        if stat in rulebook.game.stats
    ]
    if made_up and not is_weapon and (use := potions.use_of(name, rulebook.game)):
        rules.append(use)
        own_tags += ("potion",) if potions.is_drink(name, rulebook.game) else ()
    if made_up and not RANGES.isdisjoint(own_tags):
        own_tags = tuple(dict.fromkeys((*weapon_sorts.training_tags(own_tags), *own_tags)))
    own_tags = weapon_sorts.with_hands(base.tags, own_tags)
    changes = {"name": name, "rules": (*rules,), "tags": own_tags}
    # A new name does not move a pack's armour to another place.
    if place := gear.place or wearing.worn_on(base, rulebook.game):
        changes["place"] = place
    return base.model_copy(update=changes)


def _armor(amount: int, place: str, rulebook: Rulebook) -> Modifier:
    """Returns a modifier that adds, unless the game's armour for that place sets a minimum."""
    target, given = rulebook.game.armor, formula(str(amount))
    usual = (e for e in rulebook.among("item") if not e.pack and getattr(e, "place", "") == place)
    rules = (rule for each in usual for rule in each.rules) if place else ()
    if amount > 0 and any(
        isinstance(r, Modifier) and r.target == target and r.at_least for r in rules
    ):
        return Modifier.model_construct(target=target, at_least=given)
    return Modifier.model_construct(target=target, add=given)


def _turned(weapon: Weapon, attack_range: str) -> Weapon:
    """Returns a melee weapon as a ranged one, or the reverse. One attack cannot be both."""
    kept = (tag for tag in weapon.tags if tag not in _OPPOSITE[attack_range])
    return weapon.model_copy(update={"tags": with_range((attack_range, *kept))})


def _reforged(weapon: Weapon, gear: Gear, own_tags: tuple[str, ...]) -> Weapon:
    changes: dict[str, Any] = {"tags": weapon_sorts.with_hands(weapon.tags, own_tags)}
    if gear.bonus:
        changes["bonus"] = formula(f"{weapon.bonus} + {gear.bonus}")
        changes["to_hit"] = formula(f"{weapon.to_hit} + {gear.bonus}")
    if gear.damage:
        changes["damage"] = typed_formula(gear.damage)
    return weapon.model_copy(update=changes)


def with_range(attack_tags: tuple[str, ...]) -> tuple[str, ...]:
    ranged = "ranged" in attack_tags and "magic" not in attack_tags
    if RANGES.isdisjoint(attack_tags):
        return ("melee", *attack_tags)
    return (*attack_tags, "projectile") if ranged else attack_tags


def adjustments(character: Character, rulebook: Rulebook) -> Entry:
    modifiers = tuple(
        Modifier.model_construct(
            target=each.target,
            label=each.label or ("Adjustment" if each.override is None else "Override"),
            when=_just(each.attack) if each.attack else None,
            add=typed_formula(str(each.add)),
            override=None if each.override is None else typed_formula(str(each.override)),
        )
        for each in character.adjustments
        if each.target in rulebook.game.values
    )
    return Plain.model_construct(kind="basics", id="adjustments", name="By hand", rules=modifiers)


def typed_effect(effect: Effect, rulebook: Rulebook) -> Entry:
    """Returns the rules that an effect's label was read as."""
    game, rules = rulebook.game, list[Rule]()
    tests = {CHECKS: "not tag('save')", SAVES: "tag('save')"}
    for key, roll in (("to_hit", game.best_roll("self")), (DEFENCES, game.best_roll("target"))):
        if roll and key in dict(effect.adds):
            is_one = " and ".join([f"tag('{tag}')" for tag in roll.among]) or "1"
            # "-2 to attacks and checks" counts once where an attack is a check.
            tests[CHECKS] += f" and not ({is_one})"
            if key == DEFENCES:
                tests[key] = is_one
    for key, amount in effect.adds:
        test = tests.get(key)
        target, when = ("check_bonus", formula(test)) if test else (key, None)
        if target in game.values:
            add = typed_formula(amount.removeprefix("+"))
            rules.append(Modifier.model_construct(target=target, add=add, when=when))
    if effect.harm:
        sorts = harm_named(effect.label)
        step = Damage.model_construct(amount=typed_formula(effect.harm), tags=sorts)
        standing = formula("not down")
        rules.append(Trigger.model_construct(on="turn-end", when=standing, steps=(step,)))
    return Plain.model_construct(kind="basics", id="typed", name=effect.label, effect=(*rules,))


def harm_named(words: str) -> tuple[str, ...]:
    """Returns the sorts of damage that some words name, as the tags that an immunity has."""
    return tuple(tag for tag, said in _HARMS.items() if re.search(rf"(?i)\b(?:{said})\b", words))


def has_saves(rulebook: Rulebook) -> bool:
    rules = (rule for each in rulebook.basics for rule in each.rules)
    return any(isinstance(rule, CheckRule) and "save" in rule.tags for rule in rules)


def _just(attack: str) -> Formula:
    """Returns a test for this attack alone. An entry's key also tags its later attacks."""
    if "/" in attack:
        return formula(f"tag('{attack}')")
    later = ", ".join(f"'{attack}/{nth}'" for nth in range(2, 10))
    return formula(f"tag('from-{attack}') and not tag({later})")
