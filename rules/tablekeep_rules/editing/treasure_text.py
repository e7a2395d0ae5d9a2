"""Reads treasure as a GM types it, such as "137 gold, Tidecutter, 2d4 darts", and words it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import filterfalse
from random import Random
from typing import NamedTuple

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.syntax import MAX_NUMBER
from tablekeep_rules.documents.character import Gear
from tablekeep_rules.documents.evening import Treasure
from tablekeep_rules.engine.creature.gear_names import gear_named, says_what_it_does
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.limits import MAX_COMBATANTS, MAX_NAME_LETTERS, MAX_SHEET_LINES
from tablekeep_rules.packs.coins import added, read_sum, refuse_part_of_a_coin, sum_text
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.pages.gm_only import public_name, secret_parts, without_secrets
from tablekeep_rules.pages.obsidian import as_read_out
from tablekeep_rules.wording import NUMBER_WORDS, as_counted, capitalised, in_digits, in_words

_MOST_LETTERS = 20 * MAX_COMBATANTS
# A comma parts two things, unless it is inside brackets or a number such as 1,200.
_BETWEEN = re.compile(r"(?:[;\n]|(?<!\d),|,(?!\d{3}\b)|(?<=\w{4})\.\s)(?![^()\n]{0,120}\))")
_AND = re.compile(r" (?:and|plus) (?![^()]*\))", re.I)
_COUNTED = re.compile(rf"(?:an?|the|{'|'.join(NUMBER_WORDS)}|\$?\d\S*) ", re.I)
_DICE = re.compile(r"(\d*d\d+(?: ?[+-] ?\d+)?)(?: ?[x×*] ?(\d[\d,]{0,8}))?(?= ?[^\W\d])", re.I)
# The words around a sum in "a purse of 30 gold", "the guild's 50 gold" and "14 silver in a sock".
_AROUND_A_SUM = re.compile(
    r"^(?:.*\b(?:bag|box|chest|pouch|purse|sack) (?:of|with|holding)"
    r"|.*['’]s|an? (?:\w+ )?(?:reward|fee|sum|bounty) of|about) "
    r"| (?:in|inside|under|beneath|behind|on|from) (?:an?|the|his|her|its|their) .*",
    re.I,
)
_LEAD_IN = re.compile(
    r"^(?:(?!.*\b(?:that|which)\b).*\b(?:holds?|contains?|hides?|carries|carry|finds?|pays?)"
    rf"|.*\b(?:there|inside) (?:is|are)):? (?={_COUNTED.pattern})",
    re.I,
)
# "Secret: a ruby" lists hidden treasure, but "Secret: 2 are fake" is a remark on it.
_LABEL_OF_A_LIST = re.compile(
    r"^(?:secret|hidden)(?::| [-–—]) +(?!the |.*\b(?:is|are|was|were|will)\b)"
    rf"(?={_COUNTED.pattern})",
    re.I,
)
# "The daughter is alive" is a clue, but "a sword that is warm" and "inside is a ring" are things.
_CLUE = re.compile(
    r"(?!.*\b(?:that|which|who|worth)\b)[^\d(]*?(?<!there)(?<!inside)"
    r" (?-i:is|are|was|were|knows|owes) (?!an? |some )[^\d(]+|[\d,]+ ?xp(?: each)?",
    re.I,
)
# Words around a sum are worth a mention if they are more than "a purse of" or "in a sock".
_FEW_WORDS = 3
_EACH = re.compile(r" (?:each|apiece|(?:per|for each) (?:head|person|character|player|PC))$", re.I)
_MULTIPLIES = re.compile(
    r"(?!.* (?:and|plus) )(?:(\d{1,3})(d\d+ [a-z ]+| [a-z]+)|an? ([a-z' ]+))", re.I
)
_BRACKETS = re.compile(r" ?([(\[])([^()\[\]]*)([)\]])")
_CLAUSE = re.compile(
    r"((?:[,;] |(?<=\w{4})\. |,(?!\d)| [-–] | ?— ?| (?=(?:but|though|if|really|actually) )))"
)
# Words in brackets may be the GM's own, unless they give a figure or say how a weapon is used.
_FIGURE = re.compile(
    r"\s*(?:(?:each|worth|valued? at|value|heals|restores|about|range|AC|DR):? )*[-+−$x×d]?\d"
    r"|(?:melee|ranged|thrown|two-handed)$",
    re.I,
)
_OWNED = re.compile(r"\w+['’]s ")
_AFTER_AN_ARTICLE = r"\b(?i:an?|the|one|\d+) "
_NEEDS_NO_ARTICLE = re.compile(rf"\d|{_OWNED.pattern}|(?:an?|any|some|the) ", re.I)


class Find(NamedTuple):
    """Treasure as it was typed, with the key that the campaign notes once it is handed out."""

    key: str
    text: str
    # Says whether it was once known by some other key.
    was_known_as: Callable[[str], bool] = lambda _: False

    def is_among(self, keys: Sequence[str]) -> bool:
        return self.key in keys or any(map(self.was_known_as, keys))


def read_treasure(
    text: str, rulebook: Rulebook, seed: str = "", sharers: int = 1
) -> tuple[Treasure, list[str]]:
    """Returns the treasure, and what its dice came to. One seed always rolls the same."""
    if len(text) > _MOST_LETTERS:
        raise TablekeepError(f"Treasure can be {_MOST_LETTERS:,} letters long at most.")
    coins, items, rolls = dict[str, int](), [], list[str]()
    for part in filterfalse(_CLUE.fullmatch, _parts(text, rulebook)):
        if len(part) > MAX_NAME_LETTERS:
            raise TablekeepError(f"“{part[:30]}…” is too long for a name. Put commas in it.")
        times = max(sharers, 1) if _EACH.search(part) else 1
        part = _LEAD_IN.sub("", _EACH.sub("", part))
        if dice := _DICE.match(part):
            amount = plain_dice(dice[1].lower())
            total = amount.roll(Random(f"{seed} {len(rolls)}").random) + amount.bonus
            total = max(total, 0) * int((dice[2] or "1").replace(",", ""))
            rolls.append(f"{dice[0]} came to {total:,}")
            part = f"{total} {part[dice.end() :].strip()}"
            if not total:
                continue
        if found := read_sum(_AROUND_A_SUM.sub("", part), rulebook.game):
            coins = added(coins, {coin: count * times for coin, count in found.items()})
        elif re.fullmatch(r"[-−][\d,]+ ?\w*|[\d,.]+|\d*d\d+", part):
            raise TablekeepError(f"“{part}” is neither a sum nor an item.")
        else:
            refuse_part_of_a_coin(part, rulebook.game)
            items += [_item(part, rulebook)] * times
    return piled(coins, items), rolls


def sums_among(items: Iterable[Gear], rulebook: Rulebook) -> Iterator[str]:
    """Yields the names that hold a sum other than a price, which may be meant as money."""
    for gear in items:
        sums = re.findall(r"\d[\d,]* ?[^\W\d]+", re.sub(r"\(.*|\bworth .*", "", gear.name))
        if any(read_sum(each, rulebook.game) for each in sums):
            yield gear.name


def left_out(text: str, rulebook: Rulebook) -> list[str]:
    """Returns the words that go to nobody: the GM's remarks, clues, and what a sum was found in."""
    lines = _lines(text)
    words = [line[start:end] for line in lines for start, end in secret_parts(line)]
    for part in (part for line in lines for part in _BETWEEN.split(without_secrets(line))):
        words.append(part.replace(public_name(part), "", 1))
    words += [each for part in _public_parts(text) for each in _without_remarks(part, rulebook)[1]]
    for part in _parts(text, rulebook):
        words += [part] * bool(_CLUE.fullmatch(part))
        whole = _EACH.sub("", part)
        kept = _LEAD_IN.sub("", whole)
        bare = _AROUND_A_SUM.sub("", kept)
        around = whole.replace(bare if read_sum(_DICE.sub("1", bare), rulebook.game) else kept, "")
        words += [around] * (len(around.split()) > _FEW_WORDS)
    return [each for each in (each.strip(" ;") for each in words) if each]


def on_one_line(texts: Iterable[str]) -> str:
    """Joins lists of treasure. A secret that would swallow what follows it goes last."""
    public, secret = [], []
    for line in (line for text in texts for line in _lines(text)):
        cut = next((at for at, end in secret_parts(f"{line}; ") if end > len(line)), len(line))
        public.append(line[:cut])
        secret.append(re.sub(r"^[^\w(\[|]+", "", line[cut:]))
    return "; ".join(filter(None, (" ".join(each.split()) for each in (*public, *secret))))


def added_up(texts: Sequence[str]) -> str:
    """Joins what several carried, so that twice "1d4 sp, a tail" is "2d4 sp, tail ×2"."""
    # One body's list stays as it was typed if it has a secret, which is then beside its item.
    apart = [e for e, times in Counter(texts).items() if times == 1 and any(secret_parts(e))]
    texts = [each for each in texts if each not in apart]
    parts = (part for text in texts for part in _public_parts(text))
    words = []
    for part, times in Counter(filter(None, parts)).items():
        if times == 1 or not (found := _MULTIPLIES.fullmatch(part)) or _EACH.search(part):
            words += [part] * times
        elif found[3]:
            words.append(f"{found[3]} ×{times}")
        elif found[1] == "1" and found[2][0] == " ":
            words += [part] * times
        else:
            words.append(f"{int(found[1]) * times}{found[2]}")
    lines = dict.fromkeys(line for text in texts for line in _lines(text))
    secrets = (line[start:end].strip() for line in lines for start, end in secret_parts(line))
    as_typed = (line for text in apart for line in _lines(text))
    return "\n".join((", ".join(words), *secrets, *as_typed)).strip()


def _lines(text: str) -> list[str]:
    return _LABEL_OF_A_LIST.sub("", as_read_out(text).strip()).split("\n")


def _public_parts(text: str) -> Iterator[str]:
    """Splits a list without the GM's remarks, since the players read what they are given."""
    lines = map(without_secrets, _lines(text))
    return (public_name(part) for line in lines for part in _BETWEEN.split(line))


def _without_remarks(part: str, rulebook: Rulebook) -> tuple[str, list[str]]:
    """Returns a thing with only the first run of figures in each bracket, and the other words."""
    remarks = []

    def figures(found: re.Match[str]) -> str:
        pieces = _CLAUSE.split(found[2])
        marks = "".join("f" if _FIGURE.match(each) else "-" for each in pieces[::2])
        if not (run := re.search("f+", marks)):
            remarks.append(found[0])
            return ""
        start, end = 2 * run.start(), 2 * run.end() - 1
        remarks.extend(("".join(pieces[:start][:-1]), "".join(pieces[end + 1 :])))
        return found[0].replace(found[2], "".join(pieces[start:end]))

    bare = _BRACKETS.sub(figures, part)
    gear = gear_named(part.strip(), rulebook) if any(remarks) else None
    # The brackets may belong to the name of one of the game's items.
    return (part, []) if gear and gear.id and "(" in rulebook.name_of(gear.id) else (bare, remarks)


def _parts(text: str, rulebook: Rulebook) -> list[str]:
    """Returns the things in a list. Words such as "heals 2" stay with the thing before them."""
    parts: list[str] = []
    for part in _pieces(text, rulebook):
        # Other remarks, such as "cures the curse", may be the GM's own.
        if parts and re.search(r"\d", part) and says_what_it_does(part, rulebook):
            parts[-1] += f" ({part})"
        else:
            parts.append(part)
    return parts


def _pieces(text: str, rulebook: Rulebook) -> Iterator[str]:
    for listed in _public_parts(text):
        listed = _without_remarks(listed, rulebook)[0]
        listed = re.sub(r"(?i)^(?:and|plus|[-*•]) ", "", " ".join(listed.split())).rstrip(".")
        first, *rest = _AND.split(listed)
        # The "and" in "Cloak of Smoke and Mirrors" belongs to the name.
        is_a_name = rest and not any(map(_COUNTED.match, rest))
        if is_a_name and (" of " in first or gear_named(listed, rulebook).id):
            first, rest = listed, []
        for part in filter(None, (first, *rest)):
            word = part.partition(" ")[0]
            # "One Ring" is a name, and is one either way.
            yield in_digits(part) if word.lower() in NUMBER_WORDS[1:] else part


def _item(part: str, rulebook: Rulebook) -> Gear:
    if (gear := gear_named(part, rulebook)).name:
        name = re.sub(r"^(?:[Aa]n?|[Tt]he|one) ", "", part)
        gear = gear_named(capitalised(name), rulebook)
    return gear


def piled(coins: dict[str, int], items: Iterable[Gear]) -> Treasure:
    """Returns a treasure in which like items are counted together."""
    stacks: dict[str, Gear] = {}
    for gear in items:
        sort = gear.model_dump_json(exclude={"count", "equipped"})
        earlier = stacks[sort].count if sort in stacks else 0
        stacks[sort] = gear.changed(count=earlier + gear.count, equipped=True)
    kept = tuple(each for each in stacks.values() if each.count > 0)
    if len(kept) > MAX_SHEET_LINES:
        raise TablekeepError(f"A pile holds {MAX_SHEET_LINES} sorts of item at most.")
    if max((0, *coins.values(), *(each.count for each in kept))) > MAX_NUMBER:
        raise TablekeepError(f"A pile holds {MAX_NUMBER:,} of one thing at most.")
    return Treasure(coins=coins, items=kept)


def item_text(gear: Gear, rulebook: Rulebook) -> str:
    return (gear.name or rulebook.name_of(gear.id)) + f" ×{gear.count:,}" * (gear.count > 1)


def listed(treasure: Treasure, rulebook: Rulebook) -> list[str]:
    """Returns the words for its coins, and then for each item."""
    coins = [sum_text(treasure.coins, rulebook.game)] * any(treasure.coins.values())
    return coins + [item_text(each, rulebook) for each in treasure.items]


def in_a_sentence(
    treasure: Treasure, rulebook: Rulebook, usage: str = "", among: Iterable[Gear] = ()
) -> str:
    """Returns words such as "40 sp, the flat boat and 2 Healing Draughts".

    A name that `usage` has in lower case is no proper name. One of several `among` a
    larger pile is "one opal".
    """
    words = listed(treasure.changed(items=()), rulebook)
    several = {(each.id, each.name) for each in among if each.count > 1}
    for gear in treasure.items:
        name = item_text(gear, rulebook)
        # A made-up name of one word, or one with more capitals, may be a proper name.
        is_common = name[1:].islower() and (not gear.name or " " in gear.name or gear.count > 1)
        is_common |= bool(gear.name) and gear.name.lower() in usage
        # A capital that was typed after an article or a number is meant.
        is_common &= not (gear.name and re.search(_AFTER_AN_ARTICLE + re.escape(gear.name), usage))
        name = as_counted(name.lower() if is_common and not _OWNED.match(name) else name)
        article = "one" if (gear.id, gear.name) in several else "the"
        words.append(name if _NEEDS_NO_ARTICLE.match(name) else f"{article} {name}")
    return in_words(words)
