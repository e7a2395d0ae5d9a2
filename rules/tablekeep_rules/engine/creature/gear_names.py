"""Reads the gear that a typed name stands for, such as "Longsword +1"."""

from __future__ import annotations

import re
from collections import Counter

from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.dice.typed_number import read_dice
from tablekeep_rules.documents.character import Gear
from tablekeep_rules.engine.creature import potions, wearing
from tablekeep_rules.engine.creature.gear_counts import name_and_count, singular
from tablekeep_rules.packs.coins import read_sum
from tablekeep_rules.packs.describe import Roughly
from tablekeep_rules.packs.entries import Entry, id_of
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Weapon
from tablekeep_rules.patterns import pattern

_PLUS = pattern(r"(?:^|(?<=[\s(,])|(?=\+))([+\-−]\d{1,2})(?=$|[\s),])")
# How a weapon that no pack lists is known by the end of its noun, as "sword" ends "broadsword".
_WEAPON_NOUNS = {
    "melee": "sword blade rapier sabre saber scimitar katana dagger knife axe hatchet mace hammer "
    "maul club flail spear lance halberd glaive trident polearm staff whip scythe weapon "
    "cutlass falchion cleaver machete sickle morningstar cudgel claymore",
    "ranged": "crossbow bow sling javelin dart pistol revolver musket rifle gun "
    "blunderbuss cannon blaster launcher slingshot catapult shuriken boomerang grenade",
    "magic": "wand symbol",
}
_DICE = pattern(r"(?<![\w+])\d*d\d+(?: ?[+\-−] ?\d+)?\b", re.I)
_DAMAGE = pattern(r"\b(?:(melee|ranged|magic|spell) )?(?:damage|dmg)\b", re.I)
# Dice or damage in the name of one of these say what it does, and do not make it a weapon.
_NEVER_WEAPONS = pattern(r"\b(?:heal\w*|potion|elixir|draught|scroll|ring|amulet)\b", re.I)
_FLAT = pattern(r"(?<![\w+\-−])(\d{1,2})(?= (?:\w+ )?(?:damage|dmg)\b)", re.I)
_DAMAGE_ALONE = pattern(r"(?<!\w)([+\-−]\d\d?) (?:to )?(?:damage|dmg)", re.I)
_BOTH = pattern(r" (?:to )?(?:hit|attacks?) ?(?:and|&|/) ?(?:to )?(?:damage|dmg)\b", re.I)
_RANGE = pattern(r"(?<=[ (,])(melee|ranged)(?: weapon| attack)?(?=$|[),]| [+(\d])", re.I)
# What describes a thing follows its noun, after one of these.
_REMARKS = pattern(r"(?<=\S)(?: ?[(,:;\0]| [+\-−]\d| \d*d\d| \d+ | with ).*", re.I)
# Dice that last, count or come on top, and a plus that is only for some occasions.
_ASIDES = (
    r"\+ ?\d*d\d+|(?<=\bof )\d*d\d+(?= [a-z]+s\b)"
    r"|(?:\b\d*d\d+|(?<!\w)[+\-−]\d\d?)(?: damage| dmg| AC| DR)?"
    r" (?:(?:vs\.?|versus|against|when|while|if|per|each)(?: [a-z]+)?"
    r"|(?:turn|round|minute|hour|day|charge|use)s?)\b"
)
# With one of these, a plus to a stat does not come of simply wearing the thing.
_NOT_ALWAYS = pattern(
    r"\b(?:when|while|if|per|once|for|vs|versus|against|until|during|only|in|on|at|after|with"
    r"|day|daily|turn|round|minute|hour|charge|use|dose|temporary|require|need"
    r"|potion|elixir|draught|scroll|oil|pill|salve|brew|ale|tome|manual)s?\b",
    re.I,
)
_OUTSIDE_BRACKETS = r"(?![^(\[]*[)\]])"
_BETWEEN = rf"(,? (?:and|&) |[,;] | with (?=\d+ (?:arrows|bolts)$)){_OUTSIDE_BRACKETS}"
_ARTICLE = pattern(r"^(?:an?|some) (?!dozen|couple)", re.I)
_FIGURE = pattern(
    r".* (?:each|apiece|left)|(?:worth|range|weighs|lasts|AC|DR|armou?r) .*"
    r"|\d+ (?:\w+ )?(?:damage|dmg|AC|DR|armou?r|(?:charge|use|dose|shot|turn|minute)s?)\b.*",
    re.I,
)
_QUALITY = pattern(
    r"\w{3,}(?:ed|en|ous|ful|less|[lpt]y)|\w+-\w+ed|silver|gold|iron|steel|magic(?:al)?|old|new"
    r"|[tw]orn|bent|small|large|heavy|light|red|blue|green|black|white|fire|melee|thrown",
    re.I,
)
# It holds the place of an aside while the rest of a name is read.
_HELD = "\0"
_WORN_NOUNS = ("armor", "armour", "mail", "chainmail", "plate", "shield")


def plus_in(name: str) -> int:
    found = _PLUS.search(name)
    return int(found[1].replace("−", "-")) if found else 0


def gear_named(line: str, rulebook: Rulebook) -> Gear:
    """Returns a pack's item, a weapon or armour with its numbers, or a thing with only a name."""
    return _read(line, rulebook)[0]


def unread_number(line: str, rulebook: Rulebook) -> str:
    """Returns a plus or dice in a line of gear that come to nothing, or ""."""
    if (things := things_in(line, rulebook))[1:]:
        return next(filter(None, (unread_number(each, rulebook) for each in things)), "")
    gear, asides = _read(line, rulebook)
    if not gear.name or potions.effects_of(gear.name, rulebook.game):
        return next(iter(re.findall(r"(?i)\b(?:per|each|a) (?:turn|round)\b", gear.name)), "")
    if asides:
        return asides[0]
    name = gear.name
    for phrase in _stats_stated(name, rulebook) if gear.stats else ():
        name = name.replace(phrase, "")
    if spec := rulebook.game.values.get(rulebook.game.armor):
        name = re.sub(rf" \([+-]\d+ {re.escape(spec.brief)}\)$", "", name)
    is_used = gear.bonus or gear.damage or (gear.armor and not _for_something_else(name))
    return next(iter(_DICE.findall(name) + _PLUS.findall(name)[bool(is_used) :]), "")


def _for_something_else(name: str) -> bool:
    """Returns whether what is worn says what its plus is for, as in "Boots +2 stealth"."""
    found = re.search(r"\w.*[+\-−]\d+ (?!of\b)([a-z].*)", name, re.I)
    return bool(found and wearing.noun_of(found[1]) not in _WORN_NOUNS)


def _read(line: str, rulebook: Rulebook) -> tuple[Gear, list[str]]:
    """Returns the gear, and the numbers in its name that are about something else."""
    line, items = " ".join(line.replace(_HELD, "").split()), rulebook.among("item")
    name, count = (line, 1) if _item_named(line, items) else name_and_count(line)
    if item := _item_named(name, items):
        return Gear(id=item.id, count=count), []
    name = re.sub(r"\[([^][]*\d[^][]*)\]", r"(\1)", name)
    name, aside = _BOTH.sub("", name), _asides(rulebook)
    is_used_up = potions.use_of(name, rulebook.game)
    if is_used_up and (doses := re.search(r"(?i)\b([1-9]\d?) (?:use|dose|serving)s\b", name)):
        name, count = _tidy(name.replace(doses[0], "")), count * int(doses[1])
    name = re.sub(r"(?i)(d\d+(?:\+\d+)?(?: damage| dmg)?) each(?=\)?$)", r"\1", name)
    asides = [] if is_used_up else [each[0] for each in aside.finditer(name)]
    name = aside.sub(_HELD, name) if asides else name
    gear = _with_armor(name, rulebook) or _with_numbers(name, rulebook)
    name = gear.name
    for each in asides:
        name = name.replace(_HELD, each, 1)
    stated = _stats_stated(name, rulebook) if asides else {}
    asides = [each for each in asides if each not in stated]
    return gear.changed(name=name, count=count, stats=dict(stated.values())), asides


def stats_in(name: str, rulebook: Rulebook) -> dict[str, int]:
    return dict(_stats_stated(name, rulebook).values())


def _stats_stated(name: str, rulebook: Rulebook) -> dict[str, tuple[str, int]]:
    """Returns the stat and amount for each phrase like "+1 Strength" that always holds."""
    found, game = {}, rulebook.game
    for stat in () if _NOT_ALWAYS.search(name) else game.stats:
        spec = game.values[stat]
        words = "|".join(map(re.escape, filter(None, (spec.name, spec.brief))))
        phrase = rf"([+\-−]\d\d?) (?:to )?(?:{words})(?=$|[),]| (?:and |& )?[(+\-−])"
        if said := re.search(phrase, name, re.I):
            found[said[0]] = stat, int(said[1].replace("−", "-"))
    return found


def things_in(line: str, rulebook: Rulebook) -> list[str]:
    """Splits "shortbow and 20 arrows" into its things, but not "flint and steel".

    Money is a thing too, as in "dagger and 5 gp". In "ruby, 50 gp" it may be only a worth.
    """
    if parts := _around_money(line.strip(), rulebook):
        before, money, after = parts
        earlier, later = (things_in(each, rulebook) if each else [] for each in (before, after))
        return [*earlier, money, *later]
    first, *rest = re.split(_BETWEEN, line.strip())
    if not rest or gear_named(line, rulebook).name == "":
        return [line]
    pairs = list(zip(rest[::2], rest[1::2], strict=True))
    things, is_a_list = [first], any(_is_counted(joint, each, rulebook) for joint, each in pairs)
    for joint, words in pairs:
        last, bare = things[-1], _ARTICLE.sub("", words)
        # After a comma or an "of", unknown words may only describe the thing before them.
        may_describe = re.search(r",| of |[+\-−]\d|\dd\d", last + joint + words)
        follows_a_thing = bool(things[1:] and joint[0] == ",") or _is_a_thing(last, rulebook)
        if not _describes(words, rulebook) and (
            joint == "; "
            or _is_counted(joint, words, rulebook)
            or (follows_a_thing and (_is_a_thing(bare, rulebook) or not may_describe))
            or (is_a_list and joint[0] == "," and not _QUALITY.fullmatch(words))
        ):
            things.append(bare)
        else:
            things[-1] += joint + words
    return [_ARTICLE.sub("", things[0]), *things[1:]] if things[1:] else [line]


def _is_counted(joint: str, words: str, rulebook: Rulebook) -> bool:
    """Returns whether a later part of a line has a count of its own, as in "and a tent"."""
    is_one = joint != ", " and _ARTICLE.match(words)
    return bool(is_one or name_and_count(words)[0] != words) and not _describes(words, rulebook)


def _describes(words: str, rulebook: Rulebook) -> bool:
    """Returns whether words only say more of what came before, as "heals 2" or "3 charges"."""
    is_named = re.match(r"(?:\d+(?: ?x? |['’] ))?[^\W\d_]{2}", _ARTICLE.sub("", words))
    is_a_figure = read_sum(words, rulebook.game) or _FIGURE.fullmatch(words)
    return bool(not is_named or is_a_figure or says_what_it_does(words, rulebook))


def says_what_it_does(words: str, rulebook: Rulebook) -> bool:
    """Returns whether words such as "heals 2" or "3 AP each" have a use and name no thing."""
    pools = "".join(f"|{re.escape(e.name)}" for e in rulebook.game.pools.values() if not e.gear)
    verb = r"(?:each )?(?:(?:heal|restore|cure|deal|give|grant)s|(?:heal|restore|healing)(?= d?\d))"
    amount = rf"\+?[\dd+]+ ?(?:hp|hit points?|uses|doses|charges{pools})(?: each)?$"
    return bool(re.match(rf"{verb} |{amount}", words, re.I))


def _around_money(line: str, rulebook: Rulebook) -> tuple[str, str, str] | None:
    """Returns what comes before a sum that is listed among other things, the sum, and the rest."""
    parts, game = (
        re.split(rf"(,? (?:and|&|plus|\+) |[,;] ){_OUTSIDE_BRACKETS}", line),
        rulebook.game,
    )
    sums = [nth for nth in range(0, len(parts), 2) if read_sum(parts[nth], game)]
    if not sums:
        return None
    first = last = sums[0]
    while last + 2 in sums:
        last += 2
    before, after = "".join(parts[: max(first - 1, 0)]), "".join(parts[last + 2 :])
    after = _ARTICLE.sub("", after)
    is_listed = not before or things_in(before, rulebook)[1:] or parts[first - 1] != ", "
    is_listed = is_listed or (after and parts[last + 1] != ", ")
    # In "gem worth 5 gp and 3 sp", the sum began earlier.
    goes_on = any(read_sum(" ".join(before.split()[-n:]), game) for n in (1, 2, 3))
    if not (before or after) or not is_listed or goes_on:
        return None
    return before, ", ".join(parts[first : last + 1 : 2]), after


def _is_a_thing(words: str, rulebook: Rulebook) -> bool:
    gear = gear_named(words, rulebook)
    is_known = gear.id or gear.count > 1 or potions.use_of(gear.name, rulebook.game)
    return bool(is_known or _weapon_tags(wearing.noun_of(_REMARKS.sub("", words))))


def _asides(rulebook: Rulebook) -> re.Pattern[str]:
    """Returns a pattern for numbers that are not a thing's own, as in "Boots (+2 initiative)"."""
    game = rulebook.game
    specs = (spec for key, spec in game.values.items() if key != game.armor)
    names = {name for e in specs if e.role in ("sheet", "score") for name in (e.name, e.brief)}
    words = "|".join((*map(re.escape, sorted(filter(None, names))), "hit|attacks?|saves?|checks?"))
    other = rf"(?<=.)[+\-−]\d\d? (?:to |on )?(?:all )?(?:{words})\b(?! damage| dmg)"
    return re.compile(f"{_ASIDES}|{other}", re.I)


def _tidy(name: str) -> str:
    """Clears away the brackets and commas that taking words out of a name has left."""
    name = re.sub(r"\([\s,]*([^()]*?)[\s,]*\)", r"(\1)", name).replace("()", "")
    name = re.sub(r"\(([+\-−]\d+)\)", r"\1", name)
    return re.sub(r"(?: ?,)+", ",", " ".join(name.split())).strip(",: ")


def _with_armor(name: str, rulebook: Rulebook) -> Gear | None:
    """Reads a name that says what it adds to armour, as "Iron helm +1 AC" or "Cape (AC 2)"."""
    if not (spec := rulebook.game.values.get(rulebook.game.armor)):
        return None
    word = f"{re.escape(spec.name).replace('rmor', 'rmou?r')}|{re.escape(spec.brief)}"
    word += "|damage resistance|reduces damage by" * bool(rulebook.game.soak)
    stated = (
        rf"(?<![\w+-])([+-]?\d\d?) ?(?:to )?(?:{word}|(?<=.. )armou?r(?=$|[),]))\b"
        rf"|(?:\b(?:{word})|(?:(?<=\()|(?<=, ))armou?r):? ?([+-]?\d\d?)\b"
    )
    if not (found := re.search(stated, name := name.replace("−", "-"), re.I)):
        return None
    if not (rest := _tidy(name.replace(found[0], ""))):
        return None
    amount = int(typed := found[1] or found[2])
    # Where everyone starts at 10, "AC 14" is the wearer's total.
    if typed.isdigit() and spec.foe and amount >= (unarmored := spec.foe.number(Roughly())):
        amount -= unarmored
    item = None if _HELD in rest else _item_named(rest, rulebook.among("item"))
    gear = Gear(id=item.id) if item else _with_numbers(rest, rulebook)
    listed = rulebook.entries.get(gear.id)
    had = gear.armor + (wearing.armor_of(listed, rulebook.game) if listed else 0)
    named = f"{gear.name or rest} ({amount:+} {spec.brief})"
    # "Chainmail (+5 AC)" repeats what it gives. A number smaller than that can only be an extra.
    return gear.changed(name=named, armor=gear.armor + amount - had * (amount >= had))


def _with_numbers(name: str, rulebook: Rulebook) -> Gear:
    """Reads the dice, the plus and the sort of weapon or armour from a name that no item has."""
    game, typed = rulebook.game, name
    may_strike = not (_NEVER_WEAPONS.search(name) or potions.use_of(name, game))
    dice, stated = (each.search(name) if may_strike else None for each in (_DICE, _DAMAGE))
    flat = _FLAT.search(name) if stated and not dice else None
    item, noun = _known_as(name, rulebook)
    tags = _tags_in(name, noun, rulebook) if may_strike else ()
    if dice or stated or (tags and _RANGE.search(name)):
        name = _DICE.sub("", _FLAT.sub("", name, 1) if flat else name, 1)
        name = _tidy(_RANGE.sub("", _DAMAGE.sub("", name)))
    plus, usual = plus_in(name), usual_damage(rulebook)
    rolled = read_dice(found[0].lower()) if (found := dice or flat) else None
    if flat and not usual:
        plus, rolled = plus or int(flat[0]), None
    if usual and (only := _DAMAGE_ALONE.search(typed)):
        # A weapon's bonus is also added to hit, so one for damage alone goes with its dice.
        base = rolled or _own_dice(item, usual)
        if base is not None and may_strike:
            rolled, plus = base + plus_in(only[1]), plus_in(typed.replace(only[0], ""))
            rolled, name = rolled + plus, typed if not dice else _tidy(typed.replace(dice[0], ""))
    # In "Dagger +2 (1d4+2)" the damage is written with the plus already in it.
    damage = None if rolled is None else str(rolled + -plus if rolled.bonus else rolled)
    if item and is_weapon(item):
        ways = {tag for rule in item.rules if isinstance(rule, Weapon) for tag in rule.tags}
        turned = tags[:1] if _RANGE.search(typed) and ways.isdisjoint(tags[:1]) else ()
        return Gear(id=item.id, name=name, bonus=plus, damage=damage, tags=turned)
    if damage or (plus and (tags or stated)):
        return Gear(name=name, bonus=plus, tags=tags or ("melee",), damage=damage or usual)
    plus *= not _for_something_else(typed)
    if item and (plus or noun in _WORN_NOUNS):
        return Gear(id=item.id, name=typed, armor=plus * bool(wearing.worn_on(item, game)))
    return Gear(name=typed, armor=plus * bool(wearing.place_for(noun, (), game)))


def _own_dice(item: Entry | None, usual: str) -> Dice | None:
    """Returns a weapon's damage, or None if that depends on how it is used."""
    rules = item.rules if item else ()
    own = {str(rule.damage) for rule in rules if isinstance(rule, Weapon)} or {usual}
    return read_dice(min(own)) if len(own) == 1 and _DICE.fullmatch(min(own)) else None


def _known_as(name: str, rulebook: Rulebook) -> tuple[Entry | None, str]:
    """Returns the item that a name describes, if there is one, and the name's noun."""
    name = _RANGE.sub("", name)
    whole = _DAMAGE.sub("", _DICE.sub("", name))
    for words in (_REMARKS.sub("", name), whole):
        bare = _PLUS.sub("", words).replace("()", "")
        item, noun = _item_called(bare, rulebook.among("item")), wearing.noun_of(bare)
        if item or _weapon_tags(noun) or wearing.place_for(noun, (), rulebook.game):
            break
    return item, noun


def _tags_in(name: str, noun: str, rulebook: Rulebook) -> tuple[str, ...]:
    """Returns how a weapon attacks and its sort. What the name says goes before its noun."""
    tags = _weapon_tags(noun)
    said = (
        each[1].lower() for each in (_DAMAGE.search(name), _RANGE.search(name)) if each and each[1]
    )
    way = next(said, "").replace("spell", "magic")
    is_thrown = re.search(
        r"(?i)\bthrowing\b|[(,] ?thrown\b|^ranged\b|(?:flask|vial|bomb)\b.*d\d", name
    )
    is_magic = tags[1:] in ((), ("staff",)) and re.search(r"[(,] ?magic(?:$|[),])", name, re.I)
    if not way and (is_thrown or (not tags and re.search(r"\brange\b", name, re.I))):
        way = "ranged"
    elif not way and is_magic:
        way = "magic" * any("magic" in each.tags for each in rulebook.among("item"))
    return (way, *tags[1:]) if way else tags


def is_weapon(item: Entry) -> bool:
    return any(isinstance(rule, Weapon) for rule in item.rules)


def usual_damage(rulebook: Rulebook) -> str | None:
    """Returns the dice that most of the game's weapons have, or None if wielders supply them."""
    rules = (rule for item in rulebook.among("item") if not item.pack for rule in item.rules)
    dice = Counter(rule.damage for rule in rules if isinstance(rule, Weapon))
    return next((str(damage) for damage, _ in dice.most_common(1) if damage), None)


def _item_named(name: str, items: list[Entry]) -> Entry | None:
    """Returns the item with this name however it is spaced, or the only one tagged with it."""
    whole = _spelling(name)
    has_a_plus = re.search(r"[+\-−]\d", name)
    if has_a_plus and not any(each.name.casefold() == name.casefold() for each in items):
        return None
    for spelling in (whole, re.sub("-armor$", "", whole)):
        for item in items:
            if spelling and _spelling(item.name).replace("-", "") == spelling.replace("-", ""):
                return item
    tagged = [e for e in items if whole in e.tags or {*whole.split("-")} == {*e.tags}]
    return tagged[0] if len(tagged) == 1 and "-" in whole else None


def _spelling(name: str) -> str:
    """Returns a name in a form in which its British and American spellings are one."""
    spelt = id_of(name)
    return spelt.replace("armour", "armor").replace("draught", "draft").replace("grey", "gray")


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
            if noun.endswith(sort) or singular(noun).endswith(sort):
                return attack_range, sort
    return ()
