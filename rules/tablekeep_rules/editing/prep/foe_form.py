"""Lists what a game's stat block asks for, and the words that its rules react to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, get_args

from tablekeep_rules.dice.formula import Formula, plain_dice
from tablekeep_rules.dice.pool import Amount, Dice
from tablekeep_rules.dice.syntax import MAX_NUMBER, Call, Word, walk
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe, FoeAttack, Rank
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.generated_entries import RANGES
from tablekeep_rules.engine.creature.hit_words import effect_steps, read_attack_note, read_note
from tablekeep_rules.engine.creature.profile import PendingChoice, Profile
from tablekeep_rules.engine.fight.fight import STAND_IN
from tablekeep_rules.engine.procedures.checks import Check
from tablekeep_rules.engine.procedures.harm import IGNORES_ARMOR
from tablekeep_rules.exchange.foe_builder import average_hp, whole
from tablekeep_rules.packs.base import Content
from tablekeep_rules.packs.entries import Choice, id_of
from tablekeep_rules.packs.game import Game, ValueSpec
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.packs.rules import Trigger
from tablekeep_rules.packs.steps import Adjust, Apply, Damage, Step
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.wording import so_many

# The detail that holds the abilities which are only words.
SPECIAL = "Special"
# Suggestions come from at most this many homebrew entries, the likeliest kinds first.
_MOST_READ = 200


class Slot(NamedTuple):
    """One number of a stat block, before any ability changes it."""

    id: str
    spec: ValueSpec
    value: Amount
    takes_dice: bool


class Suggestions(NamedTuple):
    """The tags and immunities that the stat-block editor offers."""

    tags: list[str]
    immunities: list[str]
    attack_tags: list[str]


def ability_kinds(game: Game) -> list[str]:
    """Returns the kinds of entry that a foe can be given.

    Those are abilities, modes, and what players write for themselves unless it is part of a stat.
    """
    return ["ability"] + [
        key
        for key, kind in game.kinds.items()
        if kind.exclusive or (kind.rules and all(f.type != "stat" for f in kind.fields.values()))
    ]


def blank_foe(rulebook: Rulebook) -> Foe:
    return Foe.model_validate(
        {
            "system": rulebook.system,
            "name": "New foe",
            "values": {"max_hp": 10},
            "attacks": [{"damage": "1d6"}],
        }
    )


def slots_of(foe: Foe, rulebook: Rulebook) -> list[Slot]:
    """Returns a stat block's numbers. HP and armour come first, being all that most foes need."""
    game, bare = rulebook.game, Creature.of(foe.changed(abilities=()), rulebook)
    big_dice = game.shown_by("big-die")
    slots = []
    for key in dict.fromkeys(("max_hp", game.armor or "max_hp", *game.values)):
        if (spec := game.values[key]).foe is not None:
            value = bare.explain(key).value
            slots.append(Slot(key, spec, value, key in big_dice or isinstance(value, Dice)))
    return slots


def reach_and_tags(attack: FoeAttack) -> tuple[str, tuple[str, ...]]:
    """Returns whether an attack is melee, ranged or magic, and its other tags."""
    tags = tuple(map(id_of, attack.tags))
    reach = next((tag for tag in tags if tag in RANGES), "melee")
    return reach, tuple(tag for tag in tags if tag != reach)


def stated_choices(foe: Foe, rulebook: Rulebook) -> list[tuple[Choice, str]]:
    """Returns the game's questions, such as an alignment, that the foe's tags or details answer.

    Each comes with the answer that the rules go by, which is the tag.
    """
    tags = [id_of(tag) for tag in foe.tags]
    return [
        (choice, answer)
        for entry in rulebook.basics
        for choice in entry.choices
        for answer in [next((tag for tag in tags if tag in choice.options), "")]
        if not choice.free and (answer or id_of(foe.details.get(choice.name, "")) in choice.options)
    ]


def _usual_checks(rulebook: Rulebook) -> list[Check]:
    """Returns a foe's checks or, in a game where only the players roll, a character's."""
    checks = Sheet.of(blank_foe(rulebook), rulebook).checks
    return (
        checks or Sheet.of(Character.model_validate({"system": rulebook.system}), rulebook).checks
    )


@lru_cache(maxsize=8)
def saves(rulebook: Rulebook) -> tuple[str, ...]:
    """Returns the ids of the game's saves, or of all its checks if it calls none a save."""
    checks = _usual_checks(rulebook)
    tagged = [each for each in checks if "save" in each.tags]
    return tuple(id_of(each.name) for each in tagged or checks)


def usual_dc(check: str, rulebook: Rulebook) -> int:
    """Returns a DC that the game's dice for that check meet about half the time.

    A check with a number of its own, such as a stat to roll under, has 0 and so keeps that number.
    """
    checks = _usual_checks(rulebook)
    found = next((each for each in checks if id_of(each.name) == check), None)
    if found and found.needs is not None:
        return 0
    return max(int(found.roll.dice.middle), 1) if found else 10


def effect_as_read(text: str, rulebook: Rulebook) -> str:
    """Says what the rules make of the words for a failed save."""
    if done := _steps_in_words(effect_steps(text, rulebook), rulebook):
        return f"A failure {done}."
    return text and "No condition or score is named, so a failure only shows these words."


def note_as_read(attack: FoeAttack, rulebook: Rulebook) -> str:
    """Says what the rules make of the words for what else a hit does."""
    conditions, unread = read_attack_note(attack, rulebook)
    if not conditions:
        return unread and f"A hit only shows these words.{_example(rulebook)}"
    save = attack.save
    avoided = save and attack.is_only_saved_against and not save.half
    despite = ", even after a save" * bool(save and not avoided)
    shown = unread and f" It only shows “{unread}”."
    return f"A hit {_steps_in_words(conditions, rulebook)}{despite}.{shown}"


def _example(rulebook: Rulebook) -> str:
    """Returns a sentence with a note that this game would apply, or "" if it has no condition."""
    ailments = (each for each in rulebook.among("condition") if "status" not in each.tags)
    for each in sorted(ailments, key=lambda each: each.id != "stunned"):
        if read_note(note := f"{each.name.lower()} for 2 rounds", rulebook)[0]:
            return f" It would apply a condition, as in “{note}”."
    return ""


def _steps_in_words(steps: Iterable[Step], rulebook: Rulebook) -> str:
    done = []
    for step in steps:
        if isinstance(step, Adjust):
            done.append(f"lowers {rulebook.game.name_of(step.resource)}")
        elif isinstance(step, Apply):
            name = rulebook.name_of(step.effect) or f"the label “{step.label}”"
            name += f" {step.power}" * (step.power.fixed != 0)
            count = str(step.duration).replace("*", "×")
            until = "the fight" if step.lasts == "combat" else so_many(count, step.lasts)
            done.append(f"applies {name} for {until}")
    return " and ".join(done)


def with_hp_of_each(foe: Foe, text: str) -> Foe:
    """Returns the foe with a list of HP such as "7, 5, 9", dice to roll for each, or neither."""
    parts = text.replace(",", " ").split()
    if all(each.isdecimal() for each in parts):
        listed = tuple(whole(each, 1, MAX_NUMBER) for each in parts)
        values = foe.values | {"max_hp": listed[0]} if listed else foe.values
        return foe.changed(values=values, hp_each=listed, hp_dice="")
    dice = plain_dice(text)
    values = foe.values | {"max_hp": average_hp(dice)}
    return foe.changed(values=values, hp_each=(), hp_dice=str(dice))


def with_tags(foe: Foe, tags: Iterable[str], rulebook: Rulebook) -> Foe:
    """Returns the foe with these tags, and without any detail that only repeated an old one."""
    stated = {choice.name: choice.options for choice, _ in stated_choices(foe, rulebook)}
    details = {k: text for k, text in foe.details.items() if id_of(text) not in stated.get(k, ())}
    return foe.changed(tags=tuple(tags), details=details)


def asks_of(foe: Foe, rulebook: Rulebook) -> list[PendingChoice]:
    return Profile(foe, rulebook).pending_choices


@lru_cache(maxsize=8)
def rolls_to_hit(rulebook: Rulebook) -> bool:
    armed = blank_foe(rulebook).changed(attacks=(FoeAttack(),))
    return bool(Sheet.of(armed, rulebook).attacks[0].roll)


@lru_cache(maxsize=8)
def suggestions(rulebook: Rulebook) -> Suggestions:
    """Returns the tags that the rules test for, so that homebrew adds to them."""
    whole = rulebook.entries
    if not isinstance(whole, dict):
        ids = sorted(whole.definitions, key=lambda key: whole.kinds[key] in ("ability", "item"))
        telling = (whole[key] for key in islice(ids, _MOST_READ) if key in whole)
        rulebook = rulebook.standard.extended(telling)
    parts = list(_within(rulebook.entries.values()))
    conditions = rulebook.among("condition")
    # These come with a condition or an ability, and are not for typing.
    earned = {
        w for each in (*conditions, *rulebook.among("ability")) for w in (each.id, *each.tags)
    }
    for_foes = _within(each for each in rulebook.basics if "foe" in each.tags)
    tags = _tested(parts, "target_has") | _tested(for_foes, "has")
    tags -= {*earned, *get_args(Rank), "foe", "character", STAND_IN}
    tags -= {tag for tag in tags if tag in whole and whole[tag].kind in ("ability", "condition")}

    set_in_play = {getattr(part, "tag", "") for part in parts if hasattr(part, "do")}
    defences = [each for each in parts if isinstance(each, Trigger) and each.on == "incoming"]
    resisted = _tested(_within(defences), "tag")
    harms = {tag for each in parts if isinstance(each, Damage) for tag in each.tags}
    typing = [key for key, kind in rulebook.game.kinds.items() if kind.types_damage]
    harms |= {each.id for each in rulebook.among(*typing)}
    harms = (harms | resisted) - {*set_in_play, "attack"}
    piercing = {IGNORES_ARMOR} if rulebook.game.soak else set()
    ailments = sorted(each.id for each in conditions if "status" not in each.tags)
    immunities = [*sorted(harms | RANGES), *ailments]
    return Suggestions(sorted(tags), immunities, sorted(harms - RANGES | piercing))


def _within(things: Iterable[object]) -> Iterator[Content | Formula]:
    for thing in things:
        if isinstance(thing, tuple):
            yield from _within(thing)
        elif isinstance(thing, Formula):
            yield thing
        elif isinstance(thing, Content):
            yield thing
            yield from _within(filter(None, vars(thing).values()))


def _tested(parts: Iterable[Content | Formula], query: str) -> set[str]:
    return {
        argument.word
        for part in parts
        if isinstance(part, Formula) and query in part.text
        for node in walk(part.tree)
        if isinstance(node, Call) and node.function == query
        for argument in node.arguments
        if isinstance(argument, Word)
    }
