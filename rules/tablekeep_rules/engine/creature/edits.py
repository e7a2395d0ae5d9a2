"""Makes a player's changes to a sheet. Each function takes a character and returns a new one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.dice.typed_number import read_dice
from tablekeep_rules.documents.character import Adjustment, Award, Character, Gear
from tablekeep_rules.engine.creature import generated_entries
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.gear_names import (
    gear_named,
    is_weapon,
    plus_in,
    stats_in,
    usual_damage,
)
from tablekeep_rules.engine.creature.generated_entries import RANGES
from tablekeep_rules.engine.creature.profile import Profile
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.creature.weapon_sorts import HANDS
from tablekeep_rules.engine.creature.wearing import worn_on
from tablekeep_rules.engine.creature.written import supply_key
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.build_steps import Pick
from tablekeep_rules.packs.coins import added, read_sum
from tablekeep_rules.packs.entries import Entry, id_of
from tablekeep_rules.packs.rulebook import Rulebook

T = TypeVar("T")


def with_modifier(
    character: Character, target: str, label: str, add: int, attack: str = ""
) -> Character:
    if not add:
        raise TablekeepError("Say how much the modifier adds or takes away.")
    modifier = Adjustment(target=target, label=label.strip(), add=add, attack=attack)
    return character.changed(adjustments=(*character.adjustments, modifier))


def with_override(
    character: Character, target: str, typed: str, rulebook: Rulebook, attack: str = ""
) -> Character:
    """Overrides a value with a typed number, one of its names, or dice if it is rolled."""
    spec = rulebook.game.values[target]
    names = [name.casefold() for name in spec.names]
    word = typed.strip().casefold().removesuffix(spec.unit.strip())
    dice = read_dice(str(names.index(word)) if word in names else word)
    override: int | str = str(dice) if dice.dice else dice.bonus
    if dice.dice and target != "damage" and not _can_be_dice(character, target, rulebook):
        raise TablekeepError(f"{spec.name} takes a plain number, and not dice.")
    if not dice.dice and spec.minimum is not None and dice.bonus < spec.minimum:
        raise TablekeepError(f"{spec.name} cannot be below {spec.minimum}.")
    number = (target, attack)
    kept = (
        a for a in character.adjustments if (a.target, a.attack) != number or a.override is None
    )
    new = Adjustment(target=target, override=override, attack=attack)
    return character.changed(adjustments=(*kept, new))


def _can_be_dice(character: Character, target: str, rulebook: Rulebook) -> bool:
    """Returns whether a value may be dice. One that is 0 may be a die not yet earned."""
    spec = rulebook.game.values[target]
    now = Creature.of(character.changed(adjustments=()), rulebook).explain(target).value
    counted = spec.signed or spec.minimum is not None
    return isinstance(now, Dice) or not (now or counted)


def without_adjustment(character: Character, index: int) -> Character:
    return character.changed(adjustments=spliced(character.adjustments, index))


def with_item(character: Character, name: str, rulebook: Rulebook) -> Character:
    """Adds the gear or money that the line names."""
    if coins := read_sum(name, rulebook.game):
        return character.changed(money=added(character.money, coins))
    return with_gear(character, gear_named(name, rulebook), rulebook)


def with_gear(
    character: Character, new: Gear, rulebook: Rulebook, *, exactly: bool = False
) -> Character:
    """Adds gear, which arrives unworn if its place is taken.

    It is counted with gear of the same name or, if `exactly`, only with gear alike in every way.
    """
    listed = character.gear
    profile = Profile(character, rulebook)
    if gear := _counted_with(new, profile, exactly=exactly):
        return with_gear_changed(character, gear, rulebook, count=gear.count + new.count)
    new = new.changed(equipped=not _rivals(new, profile))
    if new.id:
        bundled = tuple(g for g, _ in profile.carried if g.id == new.id and g not in listed)
        listed = tuple(gear for gear in listed if gear.count or gear.id != new.id) + bundled
    used = character.state.uses.get(supply_key(_item(new, rulebook).id), 0)
    new = new.changed(count=new.count + used + _held_before(character, new, rulebook))
    return character.changed(gear=(*listed, new))


def without_item(character: Character, name: str, rulebook: Rulebook) -> Character:
    """Removes the gear that the line names, or as many of it as are left."""
    gone = gear_named(name, rulebook)
    if not (gear := _counted_with(gone, Profile(character, rulebook))):
        return character
    used = character.state.uses.get(supply_key(_item(gear, rulebook).id), 0)
    count = gear.count - gone.count
    for key, pool in rulebook.game.pools.items():
        if pool.counts(_item(gear, rulebook).name, gear.count):
            count = max(count, gear.count - Creature.of(character, rulebook).amount_of(key))
    return with_gear_changed(character, gear, rulebook, count=count if count > used else 0)


def _counted_with(new: Gear, profile: Profile, *, exactly: bool = False) -> Gear | None:
    name = _item(new, profile.rulebook).name
    for gear, entry in profile.carried:
        alike = (id_of(entry.name) or entry.name) == (id_of(name) or name)
        if exactly:
            alike = gear.changed(count=new.count, equipped=new.equipped) == new
        alike = alike and new.damage in (None, gear.damage) and new.armor in (0, gear.armor)
        if alike and new.stats in ({}, gear.stats) and plus_in(entry.name) == plus_in(name):
            return gear
    return None


def _held_before(character: Character, new: Gear, rulebook: Rulebook) -> int:
    """Returns what to add to the first gear of a pool, so that the pool grows by just that gear.

    Such gear takes the place of the pool's own start, and bears what has been spent of it.
    """
    for key, pool in rulebook.game.pools.items():
        if pool.counts(new.name or rulebook.name_of(new.id), new.count):
            who = Creature.of(character, rulebook)
            if not who.profile.held_of(pool):
                has_pool = pool.when is None or pool.when.holds(Scope(who))
                return max(who.amount_of(key) * has_pool - who.changes.get(key, 0), 0)
    return 0


def with_gear_changed(
    character: Character, gear: Gear, rulebook: Rulebook, **changes: Any
) -> Character:
    """Changes gear that the character carries. With a count of 0 it is gone.

    Wearing it takes off what is in its place. If an edit moves it to a taken place, it comes off.
    """
    if damage := changes.get("damage"):
        read_dice(damage)
    if gear.stats and (stats := stats_in(changes.get("name", ""), rulebook)):
        changes["stats"] = stats
    changed = _completed(gear, gear.changed(**changes), rulebook)
    profile = Profile(character, rulebook)
    rivals = _rivals(changed, profile)
    if gear in rivals:
        rivals.remove(gear)
    if rivals and _place(changed, rulebook) != _place(gear, rulebook):
        changed = changed.changed(equipped=False)
    for rival in rivals if changes.get("equipped") else ():
        character = _with_replaced(character, rival, rival.changed(equipped=False), profile)
    if "name" in changes:
        character = _renamed(character, _item(gear, rulebook).id, _item(changed, rulebook).id)
    after = _with_replaced(character, gear, changed, profile)
    return _with_pools_emptied(after, profile) if changed.count < gear.count else after


def _with_pools_emptied(character: Character, before: Profile) -> Character:
    """Leaves an empty line where a pool's last gear was, or the pool's own start would return."""
    who = Creature.of(character, before.rulebook)
    for key, pool in before.rulebook.game.pools.items():
        has_pool = pool.when is None or pool.when.holds(Scope(who))
        if has_pool and before.held_of(pool) and who.profile.held_of(pool) is None:
            changes = {each: n for each, n in character.state.changes.items() if each != key}
            gear = (*character.gear, Gear(name=pool.gear[0], count=0))
            character = character.changed(
                gear=gear, state=replace(character.state, changes=changes)
            )
    return character


def _renamed(character: Character, old_id: str, new_id: str) -> Character:
    """Keeps count of what was used of made-up gear, whose id follows its name."""
    old, new, state = supply_key(old_id), supply_key(new_id), character.state
    uses = {new if key == old else key: used for key, used in state.uses.items()}
    names = {key: name for key, name in character.own_names.items() if key != old_id}
    return character.changed(state=replace(state, uses=uses), own_names=names)


def with_clashes_settled(character: Character, rulebook: Rulebook) -> Character:
    """Takes off all that shares its place with something better."""
    profile = Profile(character, rulebook)
    for nth in profile.displaced:
        gear = profile.carried[nth].gear
        character = _with_replaced(character, gear, gear.changed(equipped=False), profile)
    return character


def _item(gear: Gear, rulebook: Rulebook) -> Entry:
    return generated_entries.item(gear, rulebook.entries.get(gear.id), rulebook)


def _place(gear: Gear, rulebook: Rulebook) -> str:
    return worn_on(_item(gear, rulebook), rulebook.game)


def _rivals(gear: Gear, profile: Profile) -> list[Gear]:
    """Returns what is equipped in the place where this gear would go."""
    place, game = _place(gear, profile.rulebook), profile.rulebook.game
    carried = profile.carried if place else ()
    return [each for each, entry in carried if each.equipped and worn_on(entry, game) == place]


def _completed(before: Gear, after: Gear, rulebook: Rulebook) -> Gear:
    """Returns edited gear with the numbers for a new plus in its name, or dice for a weapon."""
    was = _item(before, rulebook)
    if more := plus_in(after.name) - plus_in(was.name) if after.name != before.name else 0:
        if is_weapon(was) and before.bonus == plus_in(was.name):
            after = after.changed(bonus=before.bonus + more)
        elif worn_on(was, rulebook.game) and before.armor == plus_in(was.name):
            after = after.changed(armor=before.armor + more)
    if not (is_weapon(was) or after.damage) and is_weapon(_item(after, rulebook)):
        after = after.changed(damage=usual_damage(rulebook))
    return after


def _with_replaced(character: Character, gear: Gear, changed: Gear, profile: Profile) -> Character:
    listed = character.gear
    if gear not in listed:
        # Listing one of a bundle's items takes the place of them all.
        listed += tuple(each.gear for each in profile.carried if each.gear.id == gear.id)
    index = next((nth for nth, each in enumerate(listed) if each is gear), listed.index(gear))
    # A bundle's item comes back unless it stays listed, with none left.
    steps = (each for each in profile.rulebook.game.build if isinstance(each, Pick))
    has_bundle = any(step.as_gear and character.picked(step.id) for step in steps)
    kept = [changed] if changed.count > 0 or (has_bundle and gear.id) else []
    return character.changed(gear=spliced(listed, index, *kept))


def with_range(gear: Gear, attack_range: str) -> tuple[str, ...]:
    """Returns the gear's tags as a melee, ranged or magic weapon, or as no weapon."""
    others = tuple(tag for tag in gear.tags if id_of(tag) not in RANGES)
    return (attack_range, *others) if attack_range else others


def with_hands(gear: Gear, hands: str) -> tuple[str, ...]:
    """Returns the gear's tags as a one-handed or two-handed weapon, or as its name implies."""
    others = tuple(tag for tag in gear.tags if id_of(tag) not in HANDS)
    return (*others, hands) if hands else others


def with_award(character: Character, xp: int, reason: str) -> Character:
    if not xp:
        raise TablekeepError("Say how much XP was earned, or with a minus how much was spent.")
    return character.changed(awards=(*character.awards, Award(xp=xp, reason=reason.strip())))


def without_award(character: Character, index: int) -> Character:
    return character.changed(awards=spliced(character.awards, index))


def spliced(items: Sequence[T], index: int, *instead: T) -> tuple[T, ...]:
    return (*items[:index], *instead, *items[index + 1 :])
