"""Whom a typed line calls for: someone by name, or a new foe."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.documents.campaign import Encounter, Side
from tablekeep_rules.documents.foe import Foe, FoeAttack
from tablekeep_rules.editing.lookup.search import fold
from tablekeep_rules.editing.prep import foe_form
from tablekeep_rules.editing.prep.encounters import group_of, with_foe
from tablekeep_rules.engine.creature.profile import Source
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.foe_builder import average_hp
from tablekeep_rules.exchange.quick_foe import KnownWords, foe_from_line
from tablekeep_rules.exchange.text import DICE
from tablekeep_rules.limits import MAX_COMBATANTS
from tablekeep_rules.packs.entries import id_of
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.wording import dotted, plural_name

S = TypeVar("S", bound=Source)
_COUNTED = re.compile(r"(?:([0-9]{1,9}) ?[x×]? )?(.+?)(?:(?: x| ?×) ?([0-9]{1,9}))?")
_ROLLED = re.compile(rf"(?P<dice>{DICE}) (?P<name>.+)")
_ARRIVAL = re.compile(
    r"[,;]? (?:arriv(?:es?|ing) )?(?:(?:in|on|at) )?round ?([0-9]{1,9})(?![\w+])", re.I
)
_LATEST_ROUND = 99
_SIDES: dict[str, Side] = {"ally": "party", "allies": "party", "enemy": "foes"}


class Called(NamedTuple, Generic[S]):
    """Whom a typed line asks for, how many of them, and how they join the fight."""

    source: S | Foe
    # 0 if the line does not say.
    copies: int = 0
    is_new: bool = False
    # None for the side that it would usually take.
    side: Side | None = None
    hidden: bool = False
    arrives: int = 1


def called_for(typed: str, known: Sequence[S], rulebook: Rulebook) -> Called[S]:
    """Returns whom a line names: by a whole name, else a stat line, else a word's start.

    The words "ally", "enemy", "hidden" and "round 3" say how they join, unless part of the name.
    """
    text = " ".join(typed.split())
    named = {fold(each.name): each for each in reversed(known)}
    if called := _by_whole_name(text, named):
        return called
    arrives = int(late[1]) if (late := _ARRIVAL.search(text)) else 1
    if not 1 <= arrives <= _LATEST_ROUND:
        raise TablekeepError(f"They can arrive in round 1 to {_LATEST_ROUND}.")
    text, words = without_placing(_ARRIVAL.sub("", text))
    sides = {_SIDES[word] for word in words if word in _SIDES}
    if len(sides) > 1:
        raise TablekeepError("Say ally or enemy, and not both.")
    called = _by_whole_name(text, named) or _by_line(text, named, rulebook)
    return called._replace(side=next(iter(sides), None), hidden="hidden" in words, arrives=arrives)


def new_foe(line: str, rulebook: Rulebook) -> Foe:
    """Reads a stat line, with the abilities and tags that the rulebook knows."""
    abilities = {id_of(each.name): each.id for each in rulebook.among("ability")}
    words = foe_form.suggestions(rulebook)
    return foe_from_line(
        line, rulebook.game_pack, KnownWords(abilities, words.tags, words.attack_tags)
    )


def as_read(foe: Foe, rulebook: Rulebook) -> str:
    """Lists all that a stat line has given the foe, so that a misreading shows before it joins."""
    specs = rulebook.game.values
    parts = [f"{specs[key].brief} {value}" for key, value in foe.values.items()]
    parts += [f"HP of each {foe.hp_of_each}" * bool(foe.hp_of_each)]
    parts += [f"level {foe.level}" * (foe.level != 1), foe.rank * (foe.rank != "normal")]
    parts += [_attack_as_read(attack) for attack in foe.attacks]
    parts += [rulebook.name_of(each) for each in foe.abilities]
    for label, words in (("immune to", foe.immunities), ("tagged", foe.tags)):
        parts += [f"{label} {', '.join(words)}"] if words else []
    parts += [f"{label}: {text}" for label, text in foe.details.items()]
    return dotted(*parts)


def _attack_as_read(attack: FoeAttack) -> str:
    name = "" if attack.name == FoeAttack().name else attack.name
    to_hit = f"({attack.to_hit:+} to hit)" if attack.to_hit else ""
    return " ".join(filter(None, (name, attack.damage, *attack.tags, to_hit, attack.described)))


def without_placing(line: str) -> tuple[str, list[str]]:
    """Takes out the words that say how someone joins a fight, and returns them too.

    Before the line's numbers a capital makes one part of a name, as in "Hidden Horror hp 9".
    """
    kept: list[str] = []
    placing: list[str] = []
    words = line.split()
    for place, word in enumerate(words):
        bare = word.strip(",;()#")
        numbers_follow = any(re.search("[0-9]", each) for each in words[place:])
        in_name = (
            bare.istitle()
            and numbers_follow
            and not any(re.search("[0-9]", each) for each in kept[1:])
        )
        if bare.lower() in (*_SIDES, "hidden") and not in_name:
            placing.append(bare.lower())
        else:
            kept.append(word)
    return " ".join(kept).rstrip(",;"), placing


def with_called(encounter: Encounter, called: Called[Foe]) -> Encounter:
    """Allies, latecomers and those in hiding make a group of their own."""
    foe, side = called.source, called.side or "foes"
    copies = called.copies or (0 if foe.count_dice else 1)
    if side == "foes" and not called.hidden and called.arrives == 1:
        return with_foe(encounter, foe, copies)
    group = group_of(foe, copies).changed(side=side, hidden=called.hidden, arrives=called.arrives)
    return encounter.changed(groups=(*encounter.groups, group))


def _by_whole_name(text: str, named: Mapping[str, S]) -> Called[S] | None:
    if exact := named.get(fold(text)):
        return Called(exact)
    if rolled := _ROLLED.fullmatch(fold(text)):
        foe = _one_or_many(rolled["name"], named)
        if isinstance(foe, Foe):
            dice = plain_dice(rolled["dice"])
            usual = min(average_hp(dice), MAX_COMBATANTS)
            return Called(foe.changed(count=usual, count_dice=str(dice)))
    name, copies = _name_and_copies(text)
    found = _one_or_many(name, named)
    if isinstance(found, Foe) and copies is None and name not in named and not found.count_dice:
        # A plural with no number is as many as usually appear.
        copies = found.count
    return _copies_of(found, copies) if found else None


def _one_or_many(name: str, named: Mapping[str, S]) -> S | None:
    """Returns whoever has this folded name, or has it in the plural."""
    alike = (each for key, each in named.items() if key[:2] == name[:2])
    plurals = (each for each in alike if fold(plural_name(each.name)) == name)
    return named.get(name) or named.get(name.removesuffix("s")) or next(plurals, None)


def _by_line(text: str, named: Mapping[str, S], rulebook: Rulebook) -> Called[S]:
    try:
        foe = new_foe(text, rulebook)
    except TablekeepError:
        name, copies = _name_and_copies(text)
        begun = [each for each in reversed(list(named)) if name and f" {name}" in f" {each}"]
        if not begun:
            raise
        return _copies_of(named[min(begun, key=lambda each: not each.startswith(name))], copies)
    return Called(foe, 0 if foe.count_dice else foe.count, is_new=True)


def _name_and_copies(text: str) -> tuple[str, int | None]:
    if not (counted := _COUNTED.fullmatch(fold(text))):
        return "", None
    copies = counted[1] or counted[3]
    return counted[2], int(copies) if copies else None


def _copies_of(source: S, copies: int | None) -> Called[S]:
    if copies is None or not isinstance(source, Foe):
        return Called(source)
    if not 1 <= copies <= MAX_COMBATANTS:
        raise TablekeepError(f"Add from 1 to {MAX_COMBATANTS:,} of them.")
    return Called(source, copies)
