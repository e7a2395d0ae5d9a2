"""Reads the numbers in an effect's label, such as "+2 AC" or "Poisoned 1d4".

A label counts as a whole or not at all, so "+2 AC against arrows" stays words.
"""

from __future__ import annotations

import re
from dataclasses import replace

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.creature.generated_entries import (
    CHECKS,
    DEFENCES,
    SAVES,
    harm_named,
    has_saves,
)
from tablekeep_rules.engine.creature.typed_effects import DICE
from tablekeep_rules.engine.procedures.program import program_of
from tablekeep_rules.packs.rulebook import Rulebook

_AMOUNT = rf"{DICE}|[0-9]{{1,3}}"
# A "d" with no sides, as in "-1d", is a step on the dice chain.
_SIGNED = r"[-+](?:[0-9]{0,2}d[1-9][0-9]{0,2}|[1-9]d|[1-9][0-9]{0,2})"
DIE_STEPS = "die_steps"
_JOINT = r"(?:,? and |,? & |, | ?/ ?| )"
_HARM = re.compile(
    rf"(?:takes? )?(?P<amount>{_AMOUNT})(?: (?!damage|dmg|hp)(?P<sort>[a-z]+))??"
    r"(?P<damage> damage| dmg| hp)?(?P<repeats>(?: ?/ ?| (?:per|a|each|every) )(?:turn|round))?",
    re.I,
)
# With one of these in its name, a number holds only sometimes, or is not the bearer's own.
_QUALIFIED = re.compile(
    r"\b(?:if|when|while|vs|versus|against|next|first|only|once|no|not|melee|ranged|missile|spell"
    r"|take|taken|taking|incoming|resist\w*|vulnerab\w*|reduc\w*|absorb\w*|immun\w*|protect\w* from"
    r"|heal\w*|regen\w*|cure|deal|ally|allie|enemy|enemie|foe|attacker)s?\b",
    re.I,
)


def name_in(label: str) -> str:
    """Returns the words of a label that come before its first number."""
    return re.split(r"(?i)[-+]?(?:\b\d*d)?\d", label)[0].rstrip(" ,:(")


def with_numbers(effect: Effect, rulebook: Rulebook) -> Effect:
    """Returns the effect with what its label states, if all of the label is understood."""
    text = re.sub(r"[():]", " ", effect.label)
    words, targets = text.split(), _targets(rulebook)
    for start in range(len(words)):
        name, rest = " ".join(words[:start]), " ".join(words[start:])
        if re.search(r"\d", name) or _QUALIFIED.search(name):
            break
        # In "strength check +2", the first word is no name.
        is_cut = start and words[start - 1].lower() in (*targets, "and") and rest[0].isalpha()
        if not is_cut and (read := _stated(name, rest, targets)):
            adds, harm = read
            if stepped := {key for key, by in adds if by.endswith("d")}:
                if stepped != {"to_hit"} or not has_dice_chain(rulebook):
                    break
                adds = tuple((DIE_STEPS, by[:-1]) if by[-1] == "d" else (k, by) for k, by in adds)
            rolled = (rulebook.game.values.get(key) for key, by in adds if "d" in by)
            if all(spec is None or spec.dice for spec in rolled):
                return replace(effect, adds=adds, harm=harm)
    return effect


def has_dice_chain(rulebook: Rulebook) -> bool:
    """Returns whether the game's attack moves its die along the dice chain."""
    return any(DIE_STEPS in each.uses for each in rulebook.game.attack.let.values())


def _targets(rulebook: Rulebook) -> dict[str, str]:
    """Returns what each word of a player's stands for, among the numbers that this game uses."""
    found = {
        word.lower(): key
        for key, spec in rulebook.game.values.items()
        if spec.role in ("sheet", "score") and not (spec.lasting or spec.names)
        if spec.signed or not spec.dice
        for word in (spec.name, spec.name.replace("Armor", "Armour"), spec.brief)
    }
    if has_saves(rulebook):
        signed = [(word, key) for word, key in found.items() if rulebook.game.values[key].signed]
        found |= {f"{word} {end}": key for word, key in signed for end in ("save", "saves")}
        found |= dict.fromkeys(("save", "saves", "saving throws"), SAVES)
    if armor := rulebook.game.armor:
        found |= dict.fromkeys(("armor", "armour"), armor)
    if program_of(rulebook).rolls_to_hit:
        aims = ("attack", "attacks", "attack roll", "attack rolls", "atk", "hit", "to hit")
        found |= dict.fromkeys(aims, "to_hit")
    if rulebook.game.best_roll("target"):
        words, ends = ("defence", "defense", "defend"), ("", "s", " roll", " rolls")
        found = {word + end: DEFENCES for word in words for end in ends} | found
    found |= dict.fromkeys(("damage", "damage roll", "damage rolls", "dmg"), "damage")
    return found | dict.fromkeys(("check", "checks"), CHECKS)


def _stated(
    name: str, text: str, targets: dict[str, str]
) -> tuple[tuple[tuple[str, str], ...], str] | None:
    """Returns the additions and the damage of each turn, if the text is nothing else."""
    one = rf"(?:{'|'.join(map(re.escape, sorted(targets, key=len, reverse=True)))})\b"
    further = rf"(?:,? and |,? & |, |/){one}"
    several = rf"{one}(?:{further}(?! {_SIGNED}))*"
    forms = (
        rf"(?P<by>{_SIGNED}) (?:bonus |penalty )?(?:to |on )?(?:all )?(?P<what>{several})",
        rf"(?P<what>{one}(?:{further})*) (?P<by>{_SIGNED})",
    )
    adds: list[tuple[str, str]] = []
    harm = ""
    while text:
        matches = (re.match(rf"{form}(?:{_JOINT}|$)", text, re.I) for form in forms)
        if found := next(filter(None, matches), None):
            meant = (targets[each] for each in re.findall(one, found["what"].lower()))
            adds += [(key, found["by"].lower()) for key in meant]
        elif not harm and (found := re.match(rf"{_HARM.pattern}(?:,? and |, |$)", text, re.I)):
            if not (harm := _harm(name, found)):
                return None
        else:
            return None
        text = text[found.end() :]
    return tuple(adds), harm


def _harm(name: str, found: re.Match[str]) -> str:
    """Returns the damage that is meant. "Blessed 1d4" and "1d4 per turn" may well be no harm."""
    amount, sort = found["amount"].lower(), found["sort"]
    if (sort and not harm_named(sort)) or re.search(r"^0+$|^0+d|d0", amount):
        return ""
    is_damage = found["damage"] and found["damage"].lower() != " hp"
    is_an_amount = "d" in amount or found["damage"] or found["repeats"]
    # A "flaming sword 1d6" or a "breath of fire 2d6" hurts someone else.
    is_harmful = harm_named(sort or name.rpartition(" ")[2]) and " of " not in name
    if (is_damage and found["repeats"]) or (is_harmful and is_an_amount):
        return str(plain_dice(amount)) if found["repeats"] or not (sort and name) else ""
    return ""
