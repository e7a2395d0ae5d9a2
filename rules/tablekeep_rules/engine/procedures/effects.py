"""Applies effects, counts them down and ends them."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Final

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.dice.syntax import FormulaError
from tablekeep_rules.documents.state import DEAD, Effect, Lasts
from tablekeep_rules.engine.creature.active_rules import OwnedRule
from tablekeep_rules.engine.creature.creature import AT_ZERO, Creature
from tablekeep_rules.engine.creature.generated_entries import OVER_TIME, harm_named
from tablekeep_rules.engine.creature.held_weapons import DISARMS
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.creature.tally import factors, product
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import arrivals
from tablekeep_rules.engine.procedures.disarming import with_weapon_named
from tablekeep_rules.packs.rules import BaseRule, EventName, Modifier, Trigger
from tablekeep_rules.packs.steps import Heal, Remove
from tablekeep_rules.wording import counted

if TYPE_CHECKING:
    from tablekeep_rules.engine.resolver import Resolver

# On a condition that is a state of being, such as dying, and so not there to be dispelled.
STATUS: Final = "status"
# On a condition that the end of a fight does not end.
LINGERS: Final = "lingers"
BRIEF: tuple[Lasts, ...] = ("turns", "turn-start", "rounds", "combat")
_COUNTED: tuple[Lasts, ...] = ("turns", "turn-start", "rounds")
_MOST_TICKS: Final = 100
# In seconds. An effect with no more than this left runs out while a fight is cleared up.
_AFTERMATH: Final = 120


def name_of(who: Creature, effect: Effect) -> str:
    own_name = who.profile.own_names.get(effect.entry) if effect.source in ("", who.id) else ""
    name = own_name or who.rulebook.name_of(effect.entry)
    return f"{name}: {effect.label}" if name and effect.label else name or effect.label


def tags_of(who: Creature, effect: Effect) -> frozenset[str]:
    entry = who.rulebook.entries.get(effect.entry)
    if effect.harm:
        return frozenset((OVER_TIME, *harm_named(effect.label)))
    return frozenset((effect.entry, *(entry.tags if entry else ())))


def live(who: Creature, effect: Effect) -> Effect | None:
    """Returns the effect with that key as it now is on the creature, if it is there."""
    for each in who.effects:
        if each.entry == effect.entry and each.label == effect.label:
            return each
    return None


def tagged(who: Creature, tag: str) -> list[Effect]:
    """Returns the effects with this tag or, with no tag, all that can be dispelled."""
    if tag:
        return [effect for effect in who.effects if tag in tags_of(who, effect)]
    return [effect for effect in who.effects if STATUS not in tags_of(who, effect)]


def chosen_by(step: Remove, who: Creature, owned: OwnedRule[BaseRule]) -> list[Effect]:
    """Returns the effects that a step of `owned` could remove."""
    if step.which != "own":
        return tagged(who, step.tagged)
    own = owned.effect.key if owned.effect else (owned.entry.id, "")
    return [effect for effect in who.effects if effect.key == own]


def span_text(days: int, hours: int) -> str:
    """Returns a length of time in words, such as "1 day and 3 hours"."""
    return " and ".join([counted(n, unit) for n, unit in ((days, "day"), (hours, "hour")) if n])


def minutes_left(who: Creature, effect: Effect) -> int:
    """Returns the minutes left of a count of rounds that would outlast a fight, or else 0."""
    seconds = effect.left * who.rulebook.game.turns.seconds
    return -(-seconds // 60) if effect.lasts == "rounds" and seconds > _AFTERMATH else 0


def time_left(who: Creature, effect: Effect) -> str:
    """Returns how long the effect lasts in a word or two, or "" if it lasts until removed."""
    if minutes := minutes_left(who, effect):
        return counted(minutes, "minute")
    return {
        "turns": counted(effect.left, "turn") if effect.left else "this turn",
        "rounds": counted(effect.left, "round") if effect.left else "this round",
        "hours": span_text(*divmod(effect.left, 24)),
        "turn-start": "until next turn",
        "combat": "this fight",
        "day": "today",
        "removed": "",
    }[effect.lasts]


def ending(fight: Fight, who: Combatant, effect: Effect) -> str:
    """Returns in words when the effect ends."""
    if effect.lasts == "turns" and fight.round:
        waits = who.finished >= fight.round or effect.fresh
        last = fight.round + max(waits + effect.left - 1, who.finished >= fight.round)
        return f"until the end of {who.name}’s round {last} turn"
    if effect.lasts == "rounds" and fight.round and not minutes_left(who, effect):
        return f"until the end of round {fight.round + max(effect.fresh + effect.left - 1, 0)}"
    if effect.lasts in ("turns", "rounds", "hours"):
        return f"for {time_left(who, effect)}"
    return {
        "turn-start": f"until {who.name}’s next turn",
        "combat": "until the fight ends",
        "day": "until a new day",
        "removed": "until removed",
    }[effect.lasts]


def apply(resolver: Resolver, who: Combatant, effect: Effect, *, stacks: bool = False) -> None:
    """Puts an effect on someone. One of the same name is refreshed, or with `stacks` added to."""
    tags = tags_of(who, effect)
    if STATUS not in tags and not who.immunities.isdisjoint(tags):
        resolver.quote(f"{who.name} is immune to {name_of(who, effect)}.", who)
        return
    if DISARMS in tags:
        if (named := with_weapon_named(resolver, who, effect)) is None:
            return
        effect = named
    if (effect.lasts == "turns" and resolver.fight.acting in (who.id, "")) or (
        effect.lasts == "rounds" and STATUS not in tags and _has_acted(resolver.fight, who, effect)
    ):
        effect = effect.timed(effect.left, fresh=True)
    if effect.left and effect.source and "duration_scale" in who.active_rules.modifiers:
        scope = Scope(who, tags if effect.source == who.id else tags | {"from-others"})
        scale = product(factors(who.active_rules.modifiers["duration_scale"], scope))
        scaled = resolver.rulebook.whole(effect.left * scale)
        effect = effect.timed(max(scaled, 1), fresh=effect.fresh)
    earlier = live(who, effect)
    if effect.entry == DEAD:
        effect = replace(effect, lasts="removed") if effect.lasts == "combat" else effect
        # The dead no longer bleed, nor wait to wake or re-form, so none of that may follow.
        ended = [] if earlier else tagged(who, AT_ZERO)
        who.effects = tuple([each for each in who.effects if each not in ended])
    if earlier and stacks:
        effect = _stacked(effect, earlier.power)
    # An effect with no source is the GM's own word, and stands as given.
    elif earlier and effect.source and STATUS not in tags:
        effect = _refreshed(earlier, effect, in_combat=resolver.fight.round > 0)
    was = who.clone() if resolver.explains and STATUS in tags else who
    who.effects = (*[each for each in who.effects if each is not earlier], effect)
    moved = scores_moved(was, who, effect) if was is not who else []
    if resolver.explains and (moved or not (earlier and STATUS in tags)):
        until = "" if effect.lasts == "removed" else f", {ending(resolver.fight, who, effect)}"
        cost = f" ({', '.join(moved)})" if moved else ""
        aimed = resolver.fight.combatants.get(effect.mark)
        whom = f" on {aimed.name}" if aimed and who.rulebook.is_aimed(effect.entry) else ""
        resolver.say(f"{who.name}: {name_of(who, effect)}{whom}{cost}{until}.")
    if "effect-gained" in resolver.rulebook.events_with_triggers:
        resolver.emit("effect-gained", Event(who, None, tags))
    if STATUS in tags:
        arrivals.answer_cues(resolver)
    if not resolver.fight.round and effect.left and _healing_ticks(who, effect):
        _offer_to_wait(resolver, who, effect)


def _has_acted(fight: Fight, who: Combatant, effect: Effect) -> bool:
    """Returns whether this round is over for someone, and so is not one of an effect's rounds."""
    is_answered = fight.acting == who.id and effect.source not in ("", who.id)
    return fight.round > 0 and (who.finished >= fight.round or is_answered)


def scores_moved(was: Creature, who: Creature, effect: Effect) -> list[str]:
    """Returns the scores that a state of being, such as a scar, has moved: "Stamina 4 → 3"."""
    entry, game = who.rulebook.entries.get(effect.entry), who.rulebook.game
    rules = entry.effect if entry and STATUS in entry.tags else ()
    return [
        f"{game.name_of(rule.target)} {was.amount_of(rule.target)} → {who.amount_of(rule.target)}"
        for rule in rules
        if isinstance(rule, Modifier) and rule.target in game.stats
        if was.amount_of(rule.target) != who.amount_of(rule.target)
    ]


def _refreshed(earlier: Effect, effect: Effect, *, in_combat: bool) -> Effect:
    """Keeps the greater power and the later end of the two."""
    if earlier.lasts == effect.lasts:
        if in_combat and effect.fresh and effect.left and not earlier.fresh:
            # This turn already counts for the earlier one, which must not lose its tick.
            effect = effect.timed(effect.left + 1, fresh=False)
        if earlier.left + earlier.fresh > effect.left + effect.fresh:
            effect = effect.timed(earlier.left, fresh=earlier.fresh)
    elif effect.lasts in _COUNTED and earlier.lasts not in _COUNTED:
        effect = effect.timed(earlier.left, fresh=False, lasts=earlier.lasts)
    if earlier.choice == effect.choice and _size(earlier.power) > _size(effect.power):
        effect = replace(effect, power=earlier.power)
    return effect


@lru_cache(maxsize=1024)
def _size(power: str) -> float:
    try:
        return abs(plain_dice(power).middle)
    except FormulaError:
        return 0


@lru_cache(maxsize=1024)
def _stacked(effect: Effect, earlier: str) -> Effect:
    """Returns the effect with the earlier power added, within the limits of what dice can be."""
    try:
        power = str(plain_dice(str(plain_dice(earlier) + plain_dice(effect.power))))
    except FormulaError:
        power = earlier
    return replace(effect, power=power)


def remove(resolver: Resolver, who: Combatant, effect: Effect, why: EventName = "removed") -> None:
    if not live(who, effect):
        return
    key = effect.key
    own = [
        owned
        for owned in who.active_rules.triggers.get(why, ())
        if owned.effect and owned.effect.key == key
    ]
    who.effects = tuple([each for each in who.effects if each.key != key])
    if resolver.explains:
        resolver.say(f"{name_of(who, effect)} ends for {who.name}.")
    if own or "effect-lost" in resolver.rulebook.events_with_triggers:
        event = Event(who, None, tags_of(who, effect))
        for owned in own:
            resolver.fire(who, owned, event)
        resolver.emit("effect-lost", event)


def expire(
    resolver: Resolver, who: Combatant, lasting: tuple[Lasts, ...], *, fight_ends: bool = False
) -> None:
    """Ends effects ahead of their time, with any healing that they had yet to give."""
    ended = [
        effect
        for effect in who.effects
        if effect.lasts in lasting and not (fight_ends and _outlasts_a_fight(who, effect))
    ]
    _end_early(resolver, who, ended)


def _end_early(resolver: Resolver, who: Combatant, ended: list[Effect]) -> None:
    if len(ended) > 1:
        # Healing goes last, since its turns would have come after whatever the others do now.
        ended.sort(key=lambda effect: bool(_healing_ticks(who, effect)))
    for effect in ended:
        _run_its_course(resolver, who, effect)


def pass_an_hour(resolver: Resolver, who: Combatant) -> None:
    """Ends what is counted in turns and rounds, but for the rounds that go on beyond the hour."""
    seconds = who.rulebook.game.turns.seconds
    rounds = 3600 // seconds if seconds else 0
    longer = [e for e in who.effects if rounds and e.lasts == "rounds" and e.left > rounds]
    _end_early(resolver, who, [e for e in who.effects if e.lasts in BRIEF and e not in longer])
    if longer:
        later = [e.timed(e.left - rounds, fresh=False) if e in longer else e for e in who.effects]
        who.retime(tuple(later))


def _outlasts_a_fight(who: Creature, effect: Effect) -> bool:
    return LINGERS in tags_of(who, effect) or minutes_left(who, effect) > 0


def _healing_ticks(who: Combatant, effect: Effect) -> list[OwnedRule[Trigger]]:
    if effect.lasts not in ("turns", "rounds"):
        return []
    return [
        owned
        for moment in ("turn-start", "turn-end")
        for owned in who.active_rules.triggers.get(moment, ())
        if owned.effect
        and owned.effect.key == effect.key
        and owned.rule.whose == "self"
        and {type(step) for step in owned.rule.steps} == {Heal}
    ]


def _offer_to_wait(resolver: Resolver, who: Combatant, effect: Effect) -> None:
    """Offers to let an effect run out at once, since no turns pass outside a fight."""
    if resolver.answers.confirm(who, f"{counted(effect.left, 'turn')} can pass now", True):
        _run_its_course(resolver, who, effect)


def _run_its_course(resolver: Resolver, who: Combatant, effect: Effect) -> None:
    for owned in _healing_ticks(who, effect) * min(effect.left, _MOST_TICKS):
        if who.wounds:
            resolver.fire(who, owned, Event(who))
    remove(resolver, who, effect, "expired")


def count_down(resolver: Resolver, who: Combatant, lasts: Lasts) -> None:
    if not any(each.lasts == lasts for each in who.effects):
        return
    who.retime(tuple([_later(e) if e.lasts == lasts else e for e in who.effects]))
    for effect in who.effects:
        if effect.lasts == lasts and effect.left <= 0:
            remove(resolver, who, effect, "expired")


def _later(effect: Effect) -> Effect:
    return effect.timed(effect.left - (0 if effect.fresh else 1), fresh=False)
