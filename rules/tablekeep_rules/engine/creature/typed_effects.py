"""Reads a condition and its duration, as typed in a fight or written in a stat block."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.documents.state import ABSENT, DEAD, Effect, Lasts
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.entries import Entry, id_of
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Modifier
from tablekeep_rules.patterns import pattern
from tablekeep_rules.wording import capitalised, in_digits

# On a condition that can be named after an amount, which becomes its power.
TYPED_AMOUNT = "typed-amount"
DICE = r"[0-9]{0,2}d[0-9]{1,3}!?(?:\+[0-9]{1,3})?"
_DURATION = pattern(rf"[\s,]+(?:for\s+)?(?P<count>{DICE}|[0-9]{{1,4}})\s*(?P<unit>[a-z]*)$", re.I)
_POWER = pattern(rf"\s+({DICE})$", re.I)
_AMOUNT = pattern(r"[1-9][0-9]{0,3}")
_UNITS: dict[str, tuple[Lasts, int]] = {
    "turns": ("turns", 1),
    "rounds": ("rounds", 1),
    "hours": ("hours", 1),
    "days": ("hours", 24),
}
_SHORT_UNITS = {"rn?d": "rounds", "hr": "hours", "min": "minutes"}
_WHOSE = r"(?:(?:the target['’]s|the|this|my|your|their|his|her|its) )?"
_END_OF = rf"(?:until {_WHOSE}end of|through|for(?: the rest of)?|(?:the )?rest of) {_WHOSE}"
# With no number, turns and rounds last to the end of the present one.
_ENDINGS: dict[str, Lasts] = {
    f"until (?:(?:the )?(?:start|beginning) of )?{_WHOSE}(?:next )?turn(?: starts)?": "turn-start",
    f"(?:{_END_OF}|this )turn": "turns",
    f"(?:{_END_OF}|this )round|until {_WHOSE}next round": "rounds",
    f"(?:{_END_OF}|this |all |until {_WHOSE}(?=\\w+ ends))"
    "(?:fight|combat|battle|encounter|scene)(?: ends)?": "combat",
    "until (?:removed|cured|healed|dispelled|released|woken)|permanent(?:ly)?|forever": "removed",
    f"(?:for )?today|(?:{_END_OF}|all )day|until (?:tomorrow|morning|dawn|{_WHOSE}next day)": "day",
}
# The number after one of these is not the whole of a duration.
_NO_LENGTH = pattern(r"(?:\b(?:until \w+|dc|level|half)|\d (?:hours?|days?|or|to)(?: and)?)$", re.I)
_ENDING = pattern(r"(?<=...)(?:ed|ing|ness|ement|ation|is|es|e|(?<![sy])s)$")
_IRREGULAR = {
    word: usual
    for usual, words in {
        "asleep": "sleep sleeps sleeping slumber",
        "afraid": "fear fearful frightened",
        "burning": "on-fire ablaze aflame alight",
        "frozen": "freese freeses",
        "immobile": "immobilised",
    }.items()
    for word in words.split()
}


def read_effect(text: str, rulebook: Rulebook, lasts: Lasts = "combat") -> tuple[Effect, str]:
    """Reads an effect such as "stunned 1", "cowed for 1d4 rounds" or "burning 1d6 3".

    A bare number counts turns, unless the condition needs an amount, as in "scarred 2".
    A name that is no condition of the game becomes a plain label.
    The number or dice of the duration come back unrolled, and `left` is what each point is worth.
    """
    name, effect, count = " ".join(text.split()), Effect(lasts=lasts), "0"
    spelt = _spelling(name)
    possible = rulebook.called("condition", lambda each: spelt.startswith(_spelling(each)))
    conditions = {_spelling(each.name): each for each in possible}
    if (timed := _DURATION.search(name)) and _spelling(name) not in conditions:
        seconds = rulebook.game.turns.seconds
        units = dict(_UNITS)
        if seconds:
            units["minutes"] = ("rounds", max(60 // seconds, 1))
        unit = next((each for each in units if each.startswith(timed["unit"].lower())), None)
        named = conditions.get(_spelling(name[: timed.start()]))
        is_power = "d" in timed["count"].lower() and not timed["unit"]
        is_power = is_power and (named is None or _has_power(named))
        is_power = is_power or bool(named and not timed["unit"] and needs_amount(named))
        is_a_length = not (is_power or _NO_LENGTH.search(name[: timed.start()]))
        if unit and is_a_length and timed["count"].strip("0"):
            lasts, each = units[unit]
            name, effect = name[: timed.start()], Effect(lasts=lasts, left=each)
            count = timed["count"].lower()
    if not name:
        raise TablekeepError("Name a condition, or type any label.")
    if entry := conditions.get(_spelling(name)):
        return replace(effect, entry=entry.id), count
    stem, _, amount = name.rpartition(" ")
    if (
        _AMOUNT.fullmatch(amount)
        and (entry := conditions.get(_spelling(stem)))
        and needs_amount(entry)
    ):
        return replace(effect, entry=entry.id, power=amount), count
    dice = _POWER.search(name)
    if dice and (entry := conditions.get(_spelling(name[: dice.start()]))) and _has_power(entry):
        return replace(effect, entry=entry.id, power=str(plain_dice(dice[1].lower()))), count
    numbered = re.match(r"(.+?)[\s,]+(?:for\s+)?[-+d]?[0-9]", name, re.I)
    if numbered and (entry := conditions.get(_spelling(numbered[1]))):
        raise TablekeepError(f"{entry.name} lasts 1 or more turns, rounds, hours or days.")
    return replace(effect, label=capitalised(name)), count


def in_plain_form(text: str, *, bare_dice: bool = True) -> str:
    """Rewrites what a player types as `read_effect` takes it: "Stunned (two rds)." has 2 rounds.

    With `bare_dice`, "1d6 fire damage a turn" becomes "1d6", which is all that a condition takes.
    """
    text = re.sub(r"(?<!\S)([-+]) (?=\d)", r"\1", " ".join(re.sub("[−–]", "-", text).split()))
    text = re.sub(r"(?i)\b(?:un)?till?\b", "until", text.rstrip("."))
    text = re.sub(r"(?i)\bhalf an hour\b", "30 minutes", text)
    text = re.sub(rf"(?i)\b(?:{_END_OF}next turn|EoNT)\b", "for 1 turn", text)
    text = re.sub(r"(?i)^((?:(?!until).)+) next turn$", r"\1 for 1 turn", text)
    text = re.sub(rf"(?i)\bfor {_WHOSE}next (?=round$)", "for 1 ", text)
    text = re.sub(
        rf"(?i)\b(?:(?:lasts|lasting)(?: for)?|for {_WHOSE}next) (?=\w+ \w+$)", "for ", text
    )
    for short, unit in _SHORT_UNITS.items():
        text = re.sub(rf"(?i)(?<=\d) ?{short}s?\b", f" {unit}", text)
    unit = r"(?:turn|round|minute|hour|day|week)s?"
    text = re.sub(
        rf"(?i) (?:more |(?<=\d )of {_WHOSE})?({unit})(?: left| remaining)?$", r" \1", text
    )
    text = re.sub(rf"(?i) [-—] ?(?=(?:for )?\w+ {unit}$)", " ", text)
    no_rate = r"(?<!\d a )(?<!damage a )(?<!dmg a )(?<!hp a )"
    spelt = rf"(?i)\b(?:a couple of|[a-z]+) (?={unit}[)\]]?$){no_rate}"
    text = re.sub(spelt, lambda e: in_digits(e[0]), text)
    text = re.sub(r"(?i)\b(\d{1,3}) weeks?\b", lambda e: f"{int(e[1]) * 7} days", text)
    text = re.sub(r"(?i)(d\d+) ?\+ ?(\d+)", r"\1+\2", text)
    each_turn = r"(?: ?(?:/|per |a |each )(?:turn|round))?"
    if bare_dice:
        damage = rf"(?: fire)?(?: damage| dmg)?{each_turn}"
        text = re.sub(rf"(?i)\b(\d*d\d+(?:\+\d+)?){damage}", r"\1", text)
    text = re.sub(rf"(?i) ?[(\[]((?:for )?(?:{DICE}|\d+)(?: {unit})?)[)\]]", r" \1", text)
    text = re.sub(rf"(?i)^(?:for )?((?:{DICE}|\d+) {unit}),? (?:of )?(\D.*)", r"\2 \1", text)
    return re.sub(rf"(?i)(?<=\d), (?=\d+ {unit}$)", " ", text)


def stated_length(text: str, lasts: Lasts) -> tuple[str, Lasts]:
    """Takes an ending such as "until my next turn" off the text, and returns what it stands for."""
    for ending, meant in _ENDINGS.items():
        if found := re.fullmatch(rf"(?i)(.+?)(?:,| -)? \(?(?:{ending})\)?", text):
            return found[1], meant
    return text, lasts


def condition_like(label: str, rulebook: Rulebook) -> Entry | None:
    """Returns the condition that a label may have been meant for: "stun", "stuned", "blinded"."""
    from rapidfuzz.distance import OSA

    typed = _spelling(label)
    conditions = rulebook.among("condition")
    shared = Counter(tag for each in conditions for tag in each.tags)

    def slips(entry: Entry) -> int:
        # A tag that no other condition has is another word for it.
        words = (_spelling(tag) for tag in entry.tags if shared[tag] == 1)
        return min([slips_from(_spelling(entry.name)), *[OSA.distance(typed, e) for e in words]])

    def slips_from(name: str) -> int:
        shorter, longer = sorted((typed, name), key=len)
        if len(shorter) > 3 and longer.startswith(shorter):
            return 0
        # "Deafened" is no slip for "weakened".
        return OSA.distance(typed, name) + (typed[:1] != name[:1])

    nearest = min(conditions, key=slips, default=None)
    if nearest and slips(nearest) <= (1 if len(typed) < 7 else 2):
        return nearest
    return condition_inflected(re.sub(r"(?i)^(?:knocked|badly|magically) ", "", label), rulebook)


def condition_inflected(word: str, rulebook: Rulebook) -> Entry | None:
    """Returns the condition that a word is a form of: "blinded", "blindness", "sleep".

    States of being are left out, since "weakness" in a text does not mean a lasting injury.
    """
    stem = _stem(word)
    alike = rulebook.called("condition", lambda name: _stem(name) == stem)
    # One who is "burned" is no longer burning.
    alike = [each for each in alike if not (word.endswith("ed") and each.name.endswith("ing"))]
    return next((each for each in alike if "status" not in each.tags), None)


def _stem(word: str) -> str:
    spelt = _spelling(word)
    return re.sub(r"(.)\1$", r"\1", _ENDING.sub("", _IRREGULAR.get(spelt, spelt)))


def _spelling(name: str) -> str:
    """Returns a name in a form in which "paralysed" and "paralyzed" are one word."""
    return id_of(name).replace("z", "s")


def usual_length(entry_id: str, rulebook: Rulebook) -> Lasts:
    """Returns how long a condition lasts that is given by hand with no length of time."""
    entry = rulebook.entries.get(entry_id)
    tags = entry.tags if entry else ()
    if not {DEAD, ABSENT, "lasting"}.isdisjoint((entry_id, *tags)):
        return "removed"
    return "day" if "daily" in tags else "combat"


def needs_amount(condition: Entry) -> bool:
    """Returns whether a condition changes a number by the amount that it was given with."""
    changes = (each.model_dump_json() for each in condition.effect if isinstance(each, Modifier))
    # One that is at least 1 can do without, unless it stays for good and so has no turns to count.
    amount = r"(max\()?power\b" if "lasting" in condition.tags else r"power\b"
    return any(re.search(f'"add":"-?{amount}', each) for each in changes)


def amount_lacking(effect: Effect, rulebook: Rulebook) -> str:
    """Asks for the amount of a condition that would do nothing without one, or returns ""."""
    entry = rulebook.entries.get(effect.entry)
    if entry and effect.power == "0" and needs_amount(entry):
        return f"Say by how much, as in {entry.name} 1."
    return ""


def _has_power(condition: Entry) -> bool:
    """Returns whether a condition's rules read the dice that it was given with."""
    return bool(re.search(r"\bpower\b", condition.model_dump_json(exclude={"name", "text"})))
