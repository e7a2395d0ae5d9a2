"""Reads an amount that is followed by a word, such as "2 str", "+5 temp" or "4 sub"."""

from random import random
from typing import NamedTuple

from tablekeep_rules.dice.syntax import MAX_NUMBER
from tablekeep_rules.dice.typed_number import read_number, split_sign, within
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.commands import AdjustPool, Command, Hurt, Restore, Together
from tablekeep_rules.engine.commands.base import names
from tablekeep_rules.engine.creature.typed_effects import TYPED_AMOUNT
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.shorthand import WorkedOut, harm_from
from tablekeep_rules.engine.procedures import counts, effects, harm
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.entries import id_of
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.patterns import pattern
from tablekeep_rules.wording import in_words

_WITH_A_WORD = pattern(r"(.*[0-9)])(!?)\s*([^\W\d_]{2,}(?: [^\W\d_]+)*)\s*")


class SetCount(NamedTuple):
    """Sets a counted condition, such as temporary HP. A new one lasts for the day."""

    target: str
    entry: str
    to: int

    def label(self, fight: Fight) -> str:
        return f"Change {fight[self.target].name}’s {fight.rulebook.name_of(self.entry)}"

    def run(self, resolver: Resolver) -> None:
        who, name = resolver.fight[self.target], resolver.rulebook.name_of(self.entry)
        moved = self.to - counts.count_of(who, self.entry)
        counts.set_count(who, self.entry, self.to, "day")
        resolver.say(f"{who.name} {'loses' if moved < 0 else 'gains'} {abs(moved)} {name}.")


class Suffer(NamedTuple):
    """Applies a condition whose own rules do the harm, and blames it for a death."""

    target: str
    effect: Effect

    def label(self, fight: Fight) -> str:
        return f"{fight.rulebook.name_of(self.effect.entry)} on {fight[self.target].name}"

    def run(self, resolver: Resolver) -> None:
        who = resolver.fight[self.target]
        stood = who.hp > 0
        effects.apply(resolver, who, self.effect)
        if stood and who.hp <= 0:
            who.felled_by = resolver.rulebook.name_of(self.effect.entry)


def typed_harm(
    text: str, fight: Fight, targets: tuple[str, ...], ignore_armor: bool = False
) -> Command:
    """Reads all that an HP box takes. A bare number harms or adds to a count, and = sets."""
    if not (targets := tuple(each for each in targets if not fight[each].is_hazard)):
        raise TablekeepError("A hazard has no HP.")
    worded = _WITH_A_WORD.fullmatch(text)
    if not worded or worded[3].lower() == "hp":
        return harm_from(worded[1] + worded[2] if worded else text, targets, ignore_armor, random)
    key, name = _meant(worded[3], fight.rulebook)
    sign, amount = split_sign(worded[1])
    reading = read_number(amount, random)
    within(reading, 0, MAX_NUMBER)
    pierces = ignore_armor or bool(worded[2])
    steps = tuple(_change(fight[each], key, sign, reading.value, pierces) for each in targets)
    label = f"{sign}{reading.value} {name} for {names(fight, targets)}"
    command = Together(label, steps) if len(steps) > 1 else steps[0]
    return WorkedOut(reading.working, command) if reading.working else command


def _meant(word: str, rulebook: Rulebook) -> tuple[str, str]:
    """Returns the id and name of the one score, pool or condition whose name begins so."""
    game, typed = rulebook.game, id_of(word)
    scores = [k for k, spec in game.values.items() if spec.role == "score" or k in game.stats]
    known = {key: [game.name_of(key), game.values[key].brief] for key in scores}
    known |= {key: [pool.name] for key, pool in game.pools.items()}
    known |= {each.id: [each.name] for each in rulebook.among(TYPED_AMOUNT)}
    exact = [key for key, words in known.items() if typed in map(id_of, words)]
    found = exact or [key for key, words in known.items() if id_of(words[0]).startswith(typed)]
    if len(found) != 1:
        choices = in_words([known[key][0] for key in found or known])
        problem = "could be any of" if found else "does not belong here. An amount can be of"
        raise TablekeepError(f"“{word:.40}” {problem} {choices}.")
    return found[0], known[found[0]][0]


def _change(who: Combatant, key: str, sign: str, amount: int, pierces: bool) -> Command:
    game = who.rulebook.game
    if key in game.values or key in game.pools:
        now = who.amount_of(key)
        if who.has("foe") and not now and key not in who.changes:
            raise TablekeepError(f"{who.name} has no {game.name_of(key)}.")
        return AdjustPool(who.id, key, {"+": amount, "=": amount - now}.get(sign, -amount))
    now, entry = counts.count_of(who, key), who.rulebook.entries[key]
    if key == harm.SUBDUAL:
        more = {"+": -min(amount, now), "=": amount - now}.get(sign, amount)
        if sign in ("+", "=") and more <= 0:
            return Restore((who.id,), -more)
        return Hurt((who.id,), more, pierces or sign == "=", (key,))
    if counts.COUNTED in entry.tags:
        if sign == "-" and not now:
            raise TablekeepError(f"{who.name} has no {entry.name} to lose.")
        to = {"-": max(now - amount, 0), "=": amount}.get(sign, now + amount)
        return SetCount(who.id, key, to)
    if sign in ("+", "=") or not amount:
        raise TablekeepError(f"{entry.name} takes a number from 1 up, with no sign.")
    return Suffer(who.id, Effect(key, power=str(amount)))
