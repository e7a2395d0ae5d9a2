"""Lists what a character carries, less what has been used up."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tablekeep_rules.documents.character import Gear, Henchman
from tablekeep_rules.engine.creature import potions
from tablekeep_rules.engine.creature.entry_numbers import worked_line
from tablekeep_rules.engine.creature.gear_names import (
    gear_named,
    is_weapon,
    things_in,
    unread_number,
)
from tablekeep_rules.engine.creature.generated_entries import item
from tablekeep_rules.engine.creature.problems import does_not_count
from tablekeep_rules.engine.creature.profile import Feature
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.creature.wearing import NOWHERE, worn_on
from tablekeep_rules.engine.creature.written import supply_key, write_steps
from tablekeep_rules.engine.creature.written_gear import written_gear
from tablekeep_rules.packs.coins import read_sum, sum_text
from tablekeep_rules.packs.entries import Entry, id_of, spoken
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.templates import plural_of_kind
from tablekeep_rules.views.sheet import Sheet

MOST_CARRIED = 9999


class Holding(NamedTuple):
    """One line of gear, with how many are left and a description."""

    gear: Gear
    entry: Entry
    left: int
    about: str
    # False for what is stowed, and for the worse of two pieces that are worn in one place.
    counts: bool

    def count_leaving(self, left: int) -> int:
        """Returns the count to save so that this many are left."""
        return min(max(left, 0), MOST_CARRIED) + self.gear.count - self.left


def holdings(sheet: Sheet) -> list[Holding]:
    """Returns the gear in order of name, so that an edit moves no row."""
    found = (_holding(sheet, nth) for nth in range(len(sheet.gear)))
    return sorted(found, key=lambda holding: holding.entry.name.casefold())


def line_as_read(line: str, rulebook: Rulebook) -> str:
    """Says what adding this line would give. Raises `TablekeepError` if it cannot be read."""
    if coins := read_sum(line, rulebook.game):
        return f"Adds {sum_text(coins, rulebook.game)} to the money."
    if (things := things_in(line, rulebook))[1:]:
        return " ".join(line_as_read(each, rulebook) for each in things)
    gear, game = gear_named(line, rulebook), rulebook.game
    if carried := written_gear(line, rulebook):
        tab = plural_of_kind(write_steps(game)[carried.step], game)
        return f"{gear.count} × {gear.name}. It goes under {tab}, where it can be used."
    listed = rulebook.entries.get(gear.id)
    entry = item(gear, listed, rulebook)
    if listed:
        said = [f"Counts as {listed.name}." * bool(gear.name), listed.text]
    elif is_weapon(entry):
        size = "two-handed " * ("two-handed" in entry.tags)
        said = [f"A {size}{gear.tags[0]} weapon of your own."]
    elif potions.use_of(gear.name, game):
        said = [
            ""
            if potions.effects_of(gear.name, game) or potions.advice_on(gear.name, game)
            else "To heal, it needs a name like Healing potion 2d4."
        ]
    elif gear.stats and not gear.armor:
        said = ["While it is ticked:"]
    else:
        said = ["Armour of your own." if gear.armor else "A thing of your own, with no rules."]
        said += ["If these are several, put ; between them."] * bool(re.search(r", \D+$", line))
    said += _own_numbers(gear, game, replaces_damage=bool(listed))
    if unread := unread_number(line, rulebook):
        said.append(f"“{unread}” is only words.")
    return " ".join(filter(None, (f"{gear.count} × {entry.name}.", *said)))


def names_to_offer(sheet: Sheet) -> list[str]:
    """Returns the game's items, and the made-up ones that are already carried."""
    own = (gear.name for gear, _ in sheet.gear if gear.name)
    return sorted({*own, *(each.name for each in sheet.rulebook.among("item"))})


def doubts_about(line: str, sheet: Sheet) -> list[str]:
    """Warns of a number that would do nothing, or of a carried potion named without its dice."""
    doubts = []
    if unread := unread_number(line, sheet.rulebook):
        doubts += [f"“{unread}” would be only words, and change no number."]
        doubts += ["To raise a stat, end the name with the plus and then the stat."]
    name = gear_named(line, sheet.rulebook).name
    own = (gear.name for gear, _ in sheet.gear if potions.effects_of(gear.name, sheet.game))
    alike = (each for each in own if id_of(each).startswith(id_of(name)))
    if potions.advice_on(name, sheet.game) and (meant := next(alike, "")):
        doubts += [f"This one would heal nothing. The one that you carry is “{meant}”."]
    return doubts


def places_in(rulebook: Rulebook, holding: Holding) -> dict[str, str]:
    """Returns the labelled places that gear can be worn in. "" stands for its usual one."""
    game, gear = rulebook.game, holding.gear
    usual = worn_on(item(gear.changed(place=""), rulebook.entries.get(gear.id), rulebook), game)
    places = (*game.places, *(worn_on(each, game) for each in rulebook.among("item")), gear.place)
    named = {place: spoken(place) for place in places if place not in ("", NOWHERE)}
    return {"": f"{spoken(usual)} (usual)" if usual else "As it is", **named, NOWHERE: "No place"}


def _holding(sheet: Sheet, nth: int) -> Holding:
    (gear, entry), better = sheet.gear[nth], sheet.who.profile.displaced.get(nth)
    listed = sheet.rulebook.entries.get(gear.id)
    if own_name := sheet.who.profile.own_names.get(entry.id):
        entry = entry.model_copy(update={"name": own_name})
    own = []
    if listed:
        feature = Feature(listed, count=gear.count)
        own.append(worked_line(listed, Scope(sheet.who).within(feature)))
    replaces = bool(listed and is_weapon(listed))
    own += _own_numbers(gear, sheet.game, replaces_damage=replaces, adds_armor=bool(listed))
    left = max(gear.count - sheet.who.uses.get(supply_key(entry.id), 0) + _played(sheet, nth), 0)
    clash = f"It {does_not_count(better)}" if better else ""
    about = " ".join(filter(None, (clash, entry.text, *own, gear.note)))
    return Holding(gear, entry, left, about, gear.equipped and not better)


def _played(sheet: Sheet, nth: int) -> int:
    """Returns what a pool has gained or lost of a line of gear. The first line is used up first."""
    for key, pool in sheet.game.pools.items():
        if pool.gear and (change := sheet.who.changes.get(key, 0)):
            counts = [g.count * pool.counts(e.name, g.count) for g, e in sheet.gear[: nth + 1]]
            earlier = sum(counts[:-1])
            if counts[-1]:
                return min(change + earlier, 0) if earlier else change
    return 0


def _own_numbers(
    gear: Gear, game: Game, *, replaces_damage: bool, adds_armor: bool = False
) -> Iterator[str]:
    """Yields a sentence for each number that the player has given the gear."""
    if not (gear.id or gear.damage):
        yield from potions.effects_of(gear.name, game)
        yield from filter(None, [potions.advice_on(gear.name, game)])
    if gear.damage:
        yield f"{gear.damage} damage{' instead' * replaces_damage}."
    if gear.bonus:
        yield f"{gear.bonus:+} weapon."
    if gear.armor and (spec := game.values.get(game.armor)):
        yield f"{'A further ' * adds_armor}{gear.armor:+} {spec.brief}."
    for stat, amount in gear.stats.items():
        yield f"{amount:+} {game.name_of(stat)}."


def wage_text(henchman: Henchman, game: Game) -> str:
    said = f"{sum_text(henchman.wage, game)} {henchman.wage_period}"
    return said.strip() if henchman.wage else ""
