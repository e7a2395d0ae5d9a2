"""Reads the words for what a hit or a failed save does, such as "prone", as steps."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

from tablekeep_rules.dice.formula import formula, typed_formula
from tablekeep_rules.documents.foe import FoeAttack
from tablekeep_rules.engine.creature.typed_effects import DICE, condition_inflected, read_effect
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs import steps as do
from tablekeep_rules.packs.entries import id_of
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Action
from tablekeep_rules.patterns import pattern

_LOSS = pattern(
    rf"(?:loses? |losing |loss of |-|−)?({DICE}|[0-9]{{1,4}}) "
    r"(?:(?:points?|pts?|of|temp(?:orary)?|damage to)\.? ){0,3}(.+?)(?: damage| dmg| loss| drain)?",
    re.I,
)
_SHORTEST_NAME = 3
_PLUS = pattern(r"^(?:plus |and |\+ ?)", re.I)
_PARTS = pattern(r",? and |[,;] ")
_BECOMES = pattern(
    r"^(?:(?:be|is|are|becomes?|falls?|go(?:es)?|suffers?|knocked|struck|rendered|set|put to"
    r"|temporarily|magically) +)+",
    re.I,
)
# Words that make a note depend on something that only the GM can judge.
_CONDITIONAL = pattern(r"\b(?:or|if|unless|when|while|on|only|not?|saves?|check|DC)\b", re.I)
# A range, an area or a number of uses says nothing of what befalls the victim.
_FEET = r"[0-9/]+ ?(?:['’]|ft\.?|feet)"
_SHAPE = r"(?:range|radius|cone|line|reach)"
_ASIDE = pattern(
    rf"(?:[,;] | \()(?:{_SHAPE}:? (?:of )?(?:{_FEET}|[0-9/]+)|{_FEET} {_SHAPE}"
    r"|[0-9]x?/(?:day|hour|round))\)?(?=[,;]|$)",
    re.I,
)
# In "1d6 a round for 3 rounds" and "dies in 3 rounds", the time is not how long a label lasts.
_NO_LABEL = pattern(
    r"\b(?:per|each|every|if|unless|until|a round)\b|\b(?:in|after|within|next)$", re.I
)
_WRITTEN_TURNS = pattern(r" turns?$", re.I)
# Follows the loss of a score that a successful save does not wholly avoid.
HALVED = ", halved by a save"
# In a template, braces would be read as a formula.
NO_BRACES = str.maketrans("{}", "()")


def read_note(note: str, rulebook: Rulebook, *, exactly: bool = False) -> tuple[list[do.Step], str]:
    """Returns steps for the conditions that an attack's note names, and its other words."""
    if not note or _CONDITIONAL.search(note):
        return [], note
    conditions: list[do.Step] = []
    unread = []
    for part in _PARTS.split(note.strip(" .")):
        steps = _part_steps(part, rulebook, exactly=exactly)
        named = [each for each in steps if isinstance(each, do.Apply) and each.effect]
        conditions += named
        unread += [] if named else [part]
    return _sharing_a_duration(conditions, rulebook), ", ".join(unread) if conditions else note


def read_attack_note(attack: FoeAttack, rulebook: Rulebook) -> tuple[list[do.Step], str]:
    """Reads a foe's note, which may also damage a score if no save or other word qualifies that."""
    if not (attack.save or _CONDITIONAL.search(attack.note)):
        steps = effect_steps(_PLUS.sub("", attack.note), rulebook)
        # A pool's name may be the attack's cost, and any words with a duration pass for a label.
        pools = (isinstance(e, do.Adjust) and e.resource not in rulebook.game.stats for e in steps)
        labels = (isinstance(e, do.Apply) and not e.effect for e in steps)
        if steps and not any(pools) and not any(labels):
            return steps, ""
    # Beside a save, "paralysis" only names what the save is against.
    return read_note(attack.note, rulebook, exactly=bool(attack.save))


def effect_steps(text: str, rulebook: Rulebook) -> list[do.Step]:
    """Returns the steps for "prone and 1d4 Stamina", or none unless every part is understood."""
    words = _PARTS.split(_ASIDE.sub("", text.strip(" .").removesuffix(HALVED)))
    parts = [_part_steps(each, rulebook) for each in words]
    steps = [step for each in parts for step in each] if all(parts) else []
    return _sharing_a_duration(steps, rulebook)


def failure_steps(text: str, rulebook: Rulebook) -> list[do.Step]:
    """Returns the steps for a failed save, which only tell the words that are not understood."""
    if (steps := effect_steps(text, rulebook)) or not text:
        return steps
    words = text.translate(NO_BRACES).rstrip(".")
    return [do.Tell.model_construct(text=f"{{target}} fails the save: {words}.")]


def _sharing_a_duration(steps: list[do.Step], rulebook: Rulebook) -> list[do.Step]:
    """Gives one duration to both of "blind and deaf for 1d4 rounds", but none to "prone"."""
    if len(steps) < 2 or not isinstance(last := steps[-1], do.Apply) or last.lasts == "combat":
        return steps

    def is_open_ended(step: do.Step) -> bool:
        if not isinstance(step, do.Apply) or step.lasts != "combat":
            return False
        rules = rulebook.entries[step.effect].effect if step.effect else ()
        return not any(isinstance(each, Action) for each in rules)

    if not (sharing := [each for each in steps if is_open_ended(each)]):
        return steps
    rolls = [do.MakeRoll.model_construct(dice=last.duration, label=last.lasts.capitalize())]
    is_rolled = last.duration.fixed is None
    timed = {"lasts": last.lasts, "duration": formula("roll") if is_rolled else last.duration}
    others = [each for each in steps[:-1] if each not in sharing]
    return [*others, *rolls * is_rolled, *(e.model_copy(update=timed) for e in (*sharing, last))]


def success_steps(text: str, rulebook: Rulebook) -> list[do.Step]:
    """Returns what is left of "1d4 Stamina, halved by a save" for someone who makes the save."""
    left: list[do.Step] = []
    for step in effect_steps(text, rulebook) if text.strip(" .").endswith(HALVED) else ():
        if isinstance(step, do.Adjust):
            half = formula(f"0 - floor(({step.amount.text.removeprefix('0 - ')}) / 2)")
            left.append(step.model_copy(update={"amount": half}))
        elif isinstance(step, do.MakeRoll):
            left.append(step)
    return left


def _part_steps(text: str, rulebook: Rulebook, *, exactly: bool = False) -> list[do.Step]:
    game = rulebook.game
    with suppress(TablekeepError):
        loss = _LOSS.fullmatch(text.strip())
        for key in (*game.stats, *game.pools) if loss else ():
            names = (key, game.name_of(key), game.values[key].brief if key in game.values else key)
            if loss and _is_one_of(id_of(loss[2]), names, may_be_cut=key in game.stats):
                dice, label = typed_formula(loss[1].lower()), f"{game.name_of(key)} lost"
                if dice.fixed is not None:
                    return [do.Adjust.model_construct(resource=key, amount=formula(f"0 - {dice}"))]
                return [
                    do.MakeRoll.model_construct(dice=dice, label=label),
                    do.Adjust.model_construct(resource=key, amount=formula("0 - roll")),
                ]
        text = _BECOMES.sub("", text.strip())
        text = re.sub(r"\b(?:an?|one) (?=(?:round|turn|hour|day)$)", "1 ", text, flags=re.I)
        effect, count = read_effect(text, rulebook)
        turns = game.turns
        if turns.written_turn_minutes and turns.seconds and _WRITTEN_TURNS.search(text):
            rounds = turns.written_turn_minutes * 60 // turns.seconds
            effect = replace(effect, lasts="rounds", left=rounds) if effect.left else effect
        # A bare noun, as in "plus paralysis", is explained somewhere else.
        is_stated = effect.left or effect.label.endswith("ed")
        if is_stated and not exactly and (meant := condition_inflected(effect.label, rulebook)):
            effect = replace(effect, entry=meant.id, label="")
        is_label = not (re.search("[0-9]", effect.label) or _NO_LABEL.search(effect.label))
        if effect.entry or (effect.left and is_label):
            if effect.left > 1:
                is_fixed = count.isdecimal()
                count = str(int(count) * effect.left) if is_fixed else f"({count}) * {effect.left}"
            apply = do.Apply.model_construct(
                effect=effect.entry,
                label=effect.label.translate(NO_BRACES),
                lasts=effect.lasts,
                duration=formula(count),
                power=typed_formula(effect.power),
            )
            return [apply]
    return []


def _is_one_of(word: str, names: tuple[str, ...], *, may_be_cut: bool) -> bool:
    is_cut = may_be_cut and len(word) >= _SHORTEST_NAME
    return any(each.startswith(word) if is_cut else each == word for each in map(id_of, names))
