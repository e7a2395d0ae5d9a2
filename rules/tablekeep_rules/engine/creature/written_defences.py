"""Reads the traits that a stat block gives in words: weaknesses, regeneration and death throes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.engine.creature.typed_effects import DICE
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.entries import id_of
from tablekeep_rules.patterns import pattern

_MENTION: Final = pattern(
    r"\b(?:(?:damage|dmg) (?:from|by|vs)|vulnerab\w+|resist\w*|immun\w+"
    r"|weak(?:ness\w*| to| against))\b",
    re.I,
)
_FROM: Final = r" (?:damage|dmg) (?:from|by|vs\.?) "
_TO: Final = r"(?: to | against |: ?)"
_PHRASES: Final = (
    (2.0, rf"(?:double|twice|2[x×]|[x×]2){_FROM}|(?:weak(?:ness(?:es)?)?|vulnerab\w+){_TO}"),
    (3.0, rf"(?:triple|3[x×]|[x×]3){_FROM}"),
    (0.5, rf"(?:half|1/2|½){_FROM}|resist\w*{_TO}|resists? "),
    (0.0, rf"no{_FROM}|immun\w+{_TO}"),
)
_ANY_PHRASE: Final = "|".join([phrase for _, phrase in _PHRASES])
_VERB: Final = r"(?:(?:is|are|has|have|takes?|suffers?) )?(?:only |damage )?"
_KIND: Final = pattern(
    r"(?:all )?((?!magic\w* weapons)[a-z-]+)(?: (?:damage|attacks?|weapons?))?|([a-z]+ [a-z]+)",
    re.I,
)
# Words that make it depend on something that only the GM can judge.
_QUALIFIER: Final = pattern(
    r"\b(?:unless|until|while|when|if|except|only (?!half)|but|during|once|after|in)\b", re.I
)
_AS_USUAL: Final = pattern(r" \((?:takes )?(?:double|half|no|[x×]2)(?: damage)?\)", re.I)
_REGROWS: Final = pattern(r"\bregenerat", re.I)
_ABOUT_REGROWTH: Final = pattern(r"[^,]*\bregenerat.*", re.I)
_EACH_ROUND: Final = pattern(
    rf"(?:(?:it|he|she|they) )?regenerat(?:es?|ion):? \(?({DICE}|[0-9]{{1,3}}) ?"
    r"(?:hp|hit points?|points?)?(?: per | a | each | every | ?/ ?)(?:round|rd)\)?",
    re.I,
)
ON_DEATH: Final = pattern(
    r"\bdeath throes?\b|\b(?:up)?on (?:its |his |her )?death\b"
    r"|\b(?:when|if) (?:(?:it|he|she) (?:is )?)?(?:slain|killed|destroyed|dies)\b",
    re.I,
)
_NAMED_TRAIT: Final = pattern(r"[^()]+ \(.*[0-9]")
_MEASURED_TRAIT: Final = pattern(
    r"(?!and |or )(?!.*\b(?:weapon|spell))[a-z -]+ [+-]?[0-9]|.* traits$", re.I
)
# The kind of a blow that is aimed at one creature, which a swarm shrugs off.
NON_AREA: Final = "non-area"
# Words for sorts of weapon. Where no tag of a blow says which sort it is, the GM must.
WEAPON_WORDS: Final = frozenset(
    ("weapon", "weapons", "non-magical", "nonmagical", "non-magic", "normal", "mundane", "physical")
) | {"slashing", "piercing", "bludgeoning", "blunt", "edged", "missile", "missiles", "arrows"}


def scales_of(foe: Foe) -> dict[str, float]:
    """Returns what each kind of damage is multiplied by. Only plain statements count."""
    own = rf"(?:(?:it|he|she|they|(?:the |an? )?{re.escape(foe.name)}s?) )?{_VERB}"
    # Each statement runs on to the next, or to the end of the sentence.
    opening = rf"(?:^(?:special: |SP )?|,? and |, )(?={own}(?:{_ANY_PHRASE}))"
    scales: dict[str, float] = {}
    for sentence in _sentences(foe):
        before, *statements = re.split(opening, _AS_USUAL.sub("", sentence), flags=re.I)
        if _QUALIFIER.match(before) or before.count("(") > before.count(")"):
            continue
        for statement in statements:
            for by, phrase in _PHRASES:
                if found := re.match(rf"{own}(?:{phrase})", statement, re.I):
                    is_alone = not before and len(statements) == 1
                    scales |= dict.fromkeys(_kinds_in(statement[found.end() :], is_alone), by)
    return scales


def _kinds_in(text: str, is_alone: bool) -> list[str]:
    """Reads a list. Among other traits, a comma ends it unless an "and" is still to come."""
    pieces = text.split(", ")
    closing = [n for n, each in enumerate(pieces, 1) if re.search(r"\b(?:and|or) ", each)]
    length = closing[0] if closing else len(pieces) if is_alone else 1
    for count in (length, 1):
        items = re.split(r",? (?:and|or|&) |, |/", ", ".join(pieces[:count]))
        kinds = [id_of(e[1] or e[2]) for e in map(_KIND.fullmatch, items) if e]
        if _QUALIFIER.search(" ".join(items)) or _QUALIFIER.match(", ".join(pieces[count:])):
            return []
        if len(kinds) == len(items):
            return kinds
    return []


def mentions(foe: Foe, kinds: frozenset[str]) -> list[str]:
    """Returns all that a stat block says about taking these kinds of damage."""
    return [
        clause
        for sentence in _sentences(foe)
        for clause in _statements(sentence)
        if (found := _MENTION.search(clause))
        and not kinds.isdisjoint(re.findall(r"[\w-]+", clause[found.end() :].lower()))
    ]


def _statements(sentence: str) -> list[str]:
    """Cuts a list of traits before each that is about damage, and keeps its conditions with it."""
    found: list[str] = []
    for piece in re.split(r", (?![^(]*\))", sentence):
        is_condition = bool(found and _QUALIFIER.match(found[-1]))
        is_new = _MENTION.search(piece) or (_is_a_trait(piece) and not _QUALIFIER.match(piece))
        if found and (is_condition or not is_new):
            found[-1] += f", {piece}"
        else:
            found.append(piece)
    return found


def _is_a_trait(piece: str) -> bool:
    """Says whether this stands by itself, and is not one more kind in a list of damage."""
    named = _NAMED_TRAIT.match(piece) or _MEASURED_TRAIT.match(piece)
    return bool(named or _REGROWS.search(piece) or ON_DEATH.search(piece))


def how_it_is_played(foe: Foe, trait: str) -> str:
    """Returns what a fight makes of one of the foe's traits, or "" if that is left to the GM."""
    if _EACH_ROUND.fullmatch(trait):
        return "Regeneration" if regeneration(foe)[0] else ""
    own = scales_of(foe.changed(details={}, notes=trait))
    is_played = own and own.items() <= scales_of(foe).items() and WEAPON_WORDS.isdisjoint(own)
    return f"Damage taken from {', '.join(own)}" if is_played else ""


def regeneration(foe: Foe) -> tuple[str, str]:
    """Returns what a foe regains each round if that is plainly stated, and else the words on it."""
    texts = (*foe.details.values(), foe.notes)
    sentences = [
        e.strip() for text in texts for e in re.split(r"[.;\n]", text) if _REGROWS.search(e)
    ]
    if len(sentences) == 1 and not _QUALIFIER.search(re.sub(r"\([^)]*\)", "", sentences[0])):
        for trait in sentences[0].split(", "):
            if plain := _EACH_ROUND.fullmatch(trait):
                with suppress(TablekeepError):
                    plain_dice(amount := plain[1].lower())
                    return amount, ""
    traits = (e for each in sentences for e in _ABOUT_REGROWTH.findall(each))
    return "", "; ".join(each.strip() for each in traits)


def death_throes(foe: Foe) -> list[str]:
    """Returns the traits that come into play as a foe dies."""
    traits = (e for text in foe.details.values() for e in re.split(r"[,;] (?![^(]*\))", text))
    return [each.strip(" .") for each in traits if ON_DEATH.search(each)]


def _sentences(foe: Foe) -> Iterator[str]:
    lines = [
        f"{label}: " * bool(_MENTION.search(label)) + text for label, text in foe.details.items()
    ]
    for text in (*lines, foe.notes):
        for sentence in re.split(r"(?<!\bvs)\.|[;\n]", text) if _MENTION.search(text) else ():
            if _MENTION.search(sentence):
                yield sentence.strip()
