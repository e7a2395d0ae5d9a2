"""Finds the dice, the checks and the awards of XP in a page's words."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from tablekeep_rules.documents.character import Character
from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.editing.journal.treasure import TreasureBlock, find_of
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.procedures.checks import Check, checks_of
from tablekeep_rules.packs.entries import id_of
from tablekeep_rules.packs.rules import CheckRule
from tablekeep_rules.pages.model import Block, Code, Property, Span
from tablekeep_rules.pages.roles import is_recap
from tablekeep_rules.views.roll_patterns import (
    DICE,
    DICE_TIMES,
    HARM,
    any_of,
    dice_if_readable,
    save_pattern,
)
from tablekeep_rules.wording import capitalised

_AWARD = re.compile(r"(?<![\w,.+-])(\d{1,3},\d{3}|\d{1,6}) ?XP\b")


@dataclass(frozen=True, kw_only=True)
class DiceSpan(Span):
    """Dice to roll. Damage in a table's result has been rolled, and has its `total`."""

    dice: str
    # Whether "damage" follows, and the words before that, such as its type.
    is_damage: bool = False
    tags: tuple[str, ...] = ()
    total: int | None = None


@dataclass(frozen=True, kw_only=True)
class CheckSpan(Span):
    """A check to call for. A bare "DC 14" names none, and "Luck check" needs no number."""

    check: str
    needs: int | None = None
    # What stands in brackets, as in "Strength (Jump)".
    speciality: str = ""


@dataclass(frozen=True, kw_only=True)
class AwardSpan(Span):
    """Some XP to award."""

    xp: int
    # What the campaign notes once it is awarded.
    key: str = ""
    is_awarded: bool = False


def recognise(block: Block, targets: Targets) -> Block:
    if not block.spans or isinstance(block, Code | Property | TreasureBlock):
        return block
    if any("code" in each.styles for each in block.spans):
        block = replace(block, spans=tuple(_in_backticks(each, targets) for each in block.spans))
    if re.search(r"[0-9%]| (?:check|save|saving|roll)", block.text):
        block = block.with_spans(DICE_TIMES, _dice).with_spans(_checks(targets), _check(targets))
    if "XP" in block.text:
        block = block.with_spans(_AWARD, lambda m: AwardSpan(m[0], xp=int(m[1].replace(",", ""))))
    return block


def with_awards_looked_up(block: Block, path: str, targets: Targets) -> Block:
    """Gives each award of XP its key, and says whether the campaign has had it.

    A recap tells of XP that was given already, so it offers none.
    """
    if is_recap(path):
        plain = (Span(e.text, e.styles) if isinstance(e, AwardSpan) else e for e in block.spans)
        return replace(block, spans=tuple(plain))
    if not (targets.campaign and any(isinstance(each, AwardSpan) for each in block.spans)):
        return block
    spans, amounts = list(block.spans), list[int]()
    for at, span in enumerate(spans):
        if isinstance(span, AwardSpan):
            find = find_of(block, targets.folder, path, f"xp {span.xp} {amounts.count(span.xp)}")
            is_awarded = find.is_among(targets.campaign.handed_out)
            spans[at] = replace(span, key=find.key, is_awarded=is_awarded)
            amounts.append(span.xp)
    return replace(block, spans=tuple(spans))


def _in_backticks(span: Span, targets: Targets) -> Span:
    """Reads code that is wholly dice, in any notation, or a check, even by its name alone."""
    if type(span) is not Span or "code" not in span.styles:
        return span
    text, styles = span.text.removeprefix("dice:").strip(), span.styles - {"code"}
    if (dice := dice_if_readable(text)) and dice.dice:
        return DiceSpan(text, styles, dice=text)
    if name := check_names(targets).get(text.lower()):
        return CheckSpan(text, styles, check=name)
    if found := _checks(targets).fullmatch(capitalised(text)):
        return replace(_check(targets)(found), styles=styles)
    return Span(text, styles) if DICE.match(text) and HARM.search(text) else span


def _dice(found: re.Match[str]) -> Span:
    typed = found["dice"]
    if times := found["times"]:
        typed = f"{typed if typed.isalnum() else f'({typed})'}*{times.replace(',', '')}"
    if not ((dice := dice_if_readable(typed)) and dice.dice):
        return Span(found[0])
    harm = HARM.match(found.string, found.end())
    tags = tuple(harm[1].lower().split() if harm else ())
    return DiceSpan(found[0], dice=typed, is_damage=bool(harm), tags=tags)


def _check(targets: Targets) -> Callable[[re.Match[str]], Span]:
    def make(found: re.Match[str]) -> Span:
        word = found["after"] or found["before"] or found["alone"] or ""
        number = dice_if_readable(found["dc"] or found["number"] or "")
        word, _, speciality = word.removesuffix(")").partition(" (")
        name, needs = check_names(targets).get(word.lower(), ""), number.bonus if number else None
        return CheckSpan(found[0], check=name, needs=needs, speciality=speciality)

    return make


@lru_cache(maxsize=1)
def _checks(targets: Targets) -> re.Pattern[str]:
    known = any_of(check_names(targets))
    # Brackets that hold no check's name are a mere remark, unless the call goes on after them.
    goes_on = r"(?=,? (?:check|roll|sav|DC|difficulty)| \d)"
    named = rf"(?:{known})(?: \((?:{known})\)| \([^\d():\n]{{1,40}}\){goes_on})?"
    # In "they will check" there is none, but there is in "a will check".
    start = rf"(?:(?-i:(?=[A-Z]))|(?:(?<=\ba )|(?<=\ban ))(?=(?:{named}) (?:check|sav)))"
    alone = rf"\b{start}(?P<alone>{named}) (?:save|saving throw|check|roll)\b"
    return re.compile(f"{save_pattern(named, start)}|{alone}", re.I)


@lru_cache(maxsize=1)
def check_names(targets: Targets) -> dict[str, str]:
    """Returns the party's checks and then the game's, by each word for them in lower case."""
    if not (targets.campaign and (rulebook := targets.rulebook)):
        return {}
    party = list(filter(None, (targets.library.get(Character, n) for n in targets.campaign.party)))
    creatures = (Creature.of(each, rulebook.carrying([each])) for each in party)
    names = [check.name for who in creatures for check in checks_of(who)]
    for entry in rulebook.entries.values():
        labels = (each.label or entry.name for each in entry.rules if isinstance(each, CheckRule))
        names += (label for label in labels if "{" not in label)
    found = {name.lower(): name for name in map(_without_brackets, names) if name}
    values = rulebook.game.values
    return found | {
        values[id_of(name)].brief.lower(): name for name in found.values() if id_of(name) in values
    }


def check_called(name: str, who: Creature, speciality: str = "") -> Check | None:
    """Returns the check of that name, or else the best that only adds a remark in brackets.

    Whoever has the `speciality` rolls that.
    """
    if speciality and (trained := check_called(speciality, who)):
        return trained
    alike = [
        each for each in checks_of(who) if _without_brackets(each.name).lower() == name.lower()
    ]
    return max(alike, key=lambda each: (each.name == name, each.roll.dice.middle), default=None)


def _without_brackets(name: str) -> str:
    return name.partition(" (")[0]
