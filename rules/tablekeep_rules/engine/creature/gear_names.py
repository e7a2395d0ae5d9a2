"""Reads the gear that a typed name stands for, such as "Longsword +1"."""

from __future__ import annotations

import re
from collections import Counter

from tablekeep_rules.dice.typed_number import read_dice
from tablekeep_rules.documents.character import Gear
from tablekeep_rules.engine.creature import potions, wearing
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.entries import Entry, id_of
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Weapon
from tablekeep_rules.patterns import pattern
from tablekeep_rules.wording import capitalised

_PLUS = pattern(r"(?:^|(?<=[\s(,])|(?=\+))([+\-−]\d{1,2})(?=$|[\s),])")
# How a weapon that no pack lists is known by the end of its noun, as "sword" ends "broadsword".
_WEAPON_NOUNS = {
    "melee": "sword blade rapier sabre saber scimitar katana dagger knife axe hatchet mace hammer "
    "maul club flail spear lance halberd glaive trident polearm staff whip scythe weapon "
    "cutlass falchion cleaver machete sickle morningstar cudgel claymore",
    "ranged": "crossbow bow sling javelin dart pistol revolver musket rifle gun",
    "magic": "wand symbol",
}
_DICE = pattern(r"(?<![\w+])\d*d\d+(?: ?[+-] ?\d+)?\b", re.I)
_DAMAGE = pattern(r"\b(?:(melee|ranged|magic) )?(?:damage|dmg)\b", re.I)
# Dice or damage in the name of one of these say what it does, and do not make it a weapon.
_NEVER_WEAPONS = pattern(r"\b(?:heal\w*|potion|elixir|draught|scroll|ring|amulet)\b", re.I)
_TIMES = pattern(r"^(\d{1,4}) ?[x×] | \(?[x×] ?(\d{1,4})\)?$", re.I)
_NUMBER_AFTER = pattern(r"(\D+?)(?: ?[(\[](\d{1,4})[)\]]|[,:] ?(\d{1,4}))")
# The number after one of these is its length or its charges.
_MEASURED = pattern(r"\b(?:rope|chain|cord|pole|ladder|wand|staff|rod)\b", re.I)
# The number before one of these is a size or a worth, as in "10 foot pole".
_MEASURE = pattern(
    r"\W|(?:f(?:oo|ee)?t|in(?:ch)?|yard|yd|[cm]?m|met(?:re|er)|mile|league|lb|pound|oz|ounce|k?g"
    r"|ton|pint|quart|gallon|lit(?:re|er)|hour|day|week|year|hand(?:ed)?|man|person|sided?|string"
    r"|piece|shot|gauge|cal(?:ibre|iber)?|[ck]arat|[cegps]p|dollar"
    r"|gold|silver piece|copper piece)\b",
    re.I,
)
_AFTER_THE_NOUN = pattern(r"(?= of | [(+]| [-−d]?\d|[,:])|(?<=s)(?= (?:heals?|restores?|that) )")
_PLURALS = (
    ("(ch|sh|ss|ox)es", r"\1"),
    ("ives", "ife"),
    ("(?<=[Ss]ta)ves", "ff"),
    ("([Ll]oa|[Ss]car|[Hh]al|[Ww]ol|[Hh]oo)ves", r"\1f"),
    ("([bdr])ies", r"\1y"),
    ("([^su])s", r"\1"),
)


def plus_in(name: str) -> int:
    found = _PLUS.search(name)
    return int(found[1].replace("−", "-")) if found else 0


def gear_named(line: str, rulebook: Rulebook) -> Gear:
    """Returns a pack's item, a weapon or armour with its numbers, or a thing with only a name."""
    line, items = " ".join(line.split()), rulebook.among("item")
    name, count = (line, 1) if _item_named(line, items) else _name_and_count(line)
    if item := _item_named(name, items):
        return Gear(id=item.id, count=count)
    return (_with_armor(name, rulebook) or _with_numbers(name, rulebook)).changed(count=count)


def _with_armor(name: str, rulebook: Rulebook) -> Gear | None:
    """Reads a name that says what it adds to armour, as "Iron helm +1 AC" or "Cape (AC 2)"."""
    if not (spec := rulebook.game.values.get(rulebook.game.armor)):
        return None
    word = f"(?:{re.escape(spec.name)}|{re.escape(spec.brief)})"
    stated = rf"(?<![\w+-])([+-]?\d\d?) ?(?:to )?{word}\b|\b{word}:? ?([+-]?\d\d?)\b"
    if not (found := re.search(stated, name := name.replace("−", "-"), re.I)):
        return None
    if not (rest := " ".join(name.replace(found[0], "").replace("()", "").split()).strip(",: ")):
        return None
    item, amount = _item_named(rest, rulebook.among("item")), int(found[1] or found[2])
    gear = Gear(id=item.id) if item else _with_numbers(rest, rulebook)
    named = f"{gear.name or rest} ({amount:+} {spec.brief})"
    return gear.changed(name=named, armor=gear.armor + amount)


def unread_number(gear: Gear, game: Game) -> str:
    """Returns a plus or dice in the name of typed gear that came to nothing, or ""."""
    if gear.bonus or gear.damage or gear.armor or potions.effects_of(gear.name, game):
        return ""
    found = _DICE.search(gear.name) or _PLUS.search(gear.name)
    return found[0] if found else ""


def _name_and_count(line: str) -> tuple[str, int]:
    """Splits "3 torches", "Torch x3" or "Arrows (20)", but not "10 foot pole" or "Rope (50)"."""
    if found := _TIMES.search(line):
        name, count = _TIMES.sub("", line, 1), int(found[1] or found[2])
    elif (found := _NUMBER_AFTER.fullmatch(line)) and not _MEASURED.search(line):
        name, count = found[1], int(found[2] or found[3])
    elif (found := re.fullmatch(r"(\d{1,4}) (\D.*)", line)) and (
        found[1] == "1" or _singular(found[2]) != found[2] or not _MEASURE.match(found[2])
    ):
        name, count = found[2], int(found[1])
    else:
        return line, 1
    if not count:
        raise TablekeepError("Add at least one.")
    name = _singular(name) if count > 1 else name
    return capitalised(name), count


def _singular(name: str) -> str:
    """Turns "potions of healing" into "potion of healing", by the usual English endings."""
    noun, *rest = _AFTER_THE_NOUN.split(name, maxsplit=1)
    for plural, one in _PLURALS:
        if (shorter := re.sub(f"{plural}$", one, noun)) != noun:
            return "".join((shorter, *rest))
    return name


def _with_numbers(name: str, rulebook: Rulebook) -> Gear:
    """Reads the dice, the plus and the sort of weapon or armour from a name that no item has."""
    may_strike = not (_NEVER_WEAPONS.search(name) or potions.use_of(name, rulebook.game))
    dice, stated = (each.search(name) if may_strike else None for each in (_DICE, _DAMAGE))
    if dice or stated:
        name = _DAMAGE.sub("", _DICE.sub("", name))
        name = " ".join(re.sub(r"\(\s*([^()]*?)\s*\)", r"\1", name).split()).strip(",: ")
    plus, bare = plus_in(name), _PLUS.sub("", name).replace("()", "")
    rolled = read_dice(dice[0].lower()) if dice else None
    # In "Dagger +2 (1d4+2)" the damage is written with the plus already in it.
    damage = str(rolled + -plus if rolled.bonus else rolled) if rolled else None
    item = _item_called(bare, rulebook.among("item"))
    if item and is_weapon(item):
        return Gear(id=item.id, name=name, bonus=plus, damage=damage)
    tags = _weapon_tags(wearing.noun_of(bare))
    if damage or (plus and (tags or stated)):
        if stated and stated[1]:
            tags = (stated[1].lower(), *tags[1:])
        damage = damage or usual_damage(rulebook)
        return Gear(name=name, bonus=plus, tags=tags or ("melee",), damage=damage)
    if item and plus:
        return Gear(id=item.id, name=name, armor=plus * bool(wearing.worn_on(item, rulebook.game)))
    return Gear(name=name, armor=plus * bool(wearing.place_for(bare, (), rulebook.game)))


def is_weapon(item: Entry) -> bool:
    return any(isinstance(rule, Weapon) for rule in item.rules)


def usual_damage(rulebook: Rulebook) -> str | None:
    """Returns the dice that most of the game's weapons have, or None if wielders supply them."""
    rules = (rule for item in rulebook.among("item") if not item.pack for rule in item.rules)
    dice = Counter(rule.damage for rule in rules if isinstance(rule, Weapon))
    return next((str(damage) for damage, _ in dice.most_common(1) if damage), None)


def _item_named(name: str, items: list[Entry]) -> Entry | None:
    """Returns the item with this name however it is spaced, or the only one tagged with it."""
    whole = id_of(name)
    if plus_in(name) and not any(each.name.casefold() == name.casefold() for each in items):
        return None
    for spelling in (whole, re.sub("-armou?r$", "", whole)):
        for item in items:
            if spelling and id_of(item.name).replace("-", "") == spelling.replace("-", ""):
                return item
    whole = whole.replace("armour", "armor")
    tagged = [e for e in items if whole in e.tags or {*whole.split("-")} == {*e.tags}]
    return tagged[0] if len(tagged) == 1 and "-" in whole else None


def _item_called(name: str, items: list[Entry]) -> Entry | None:
    """Returns the item whose name ends this one's, leaving out any "of …". The longest wins."""
    for whole in dict.fromkeys((id_of(name), id_of(name).partition("-of-")[0])):
        words = whole.split("-")
        for start in range(len(words)):
            if item := _item_named(" ".join(words[start:]), items):
                return item
    return None


def _weapon_tags(noun: str) -> tuple[str, ...]:
    for attack_range, nouns in _WEAPON_NOUNS.items():
        for sort in nouns.split():
            if noun.endswith(sort):
                return attack_range, sort
    return ()
