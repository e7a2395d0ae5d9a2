"""Rolls initiative, and passes the turn.

The next to act is the first in the order who has not finished a turn this round, so however the
order is changed in mid-round, no one loses a turn or gains one.
"""

from __future__ import annotations

from collections.abc import Sequence

from tablekeep_rules.documents.state import ABSENT, Effect
from tablekeep_rules.engine.creature import sums
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.explained import Explained
from tablekeep_rules.engine.creature.scope import Scope
from tablekeep_rules.engine.fight.event import Event
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import costs, counts, effects
from tablekeep_rules.engine.procedures.plan import best_weapon
from tablekeep_rules.engine.resolver import Resolver


def initiative_of(who: Creature) -> Explained:
    """Returns its initiative roll. The weapon in hand is taken to be the one that hits hardest."""
    return who.remembered(_initiative_of)


def _initiative_of(who: Creature) -> Explained:
    game = who.rulebook.game
    if (roll := game.turns.initiative) is None:
        return who.explain("initiative") if "initiative" in game.values else Explained(0)
    in_hand = best_weapon(who, "attack") if "tag" in roll.uses else None
    return sums.explained(roll, Scope(who, frozenset(in_hand.rule.tags if in_hand else ())), {})


def initiative_group(who: Combatant) -> str:
    """Returns a key that is the same for all who share one initiative roll."""
    if who.is_hazard:
        return who.id
    by_side = who.rulebook.game.turns.by_side
    if by_side and by_side.holds(Scope(who)):
        return who.side
    return f"{who.side}/{who.player}" if rolls_by_player(who) else who.group or who.id


def rolls_by_player(who: Combatant) -> bool:
    """Returns whether a character shares its player's roll. A fixed initiative is not shared."""
    if not who.player or not initiative_of(who).dice.dice:
        return False
    return who.rulebook.game.turns.by_player.holds(Scope(who))


def roll_initiative(resolver: Resolver, combatants: Sequence[Combatant]) -> None:
    """Rolls once for each group. Those with a typed initiative keep it, and the absent get 0."""
    totals = {
        initiative_group(each): each.initiative
        for each in resolver.fight
        if each.initiative is not None and not each.has(ABSENT)
    }
    for each in combatants:
        if each.initiative is not None:
            continue
        group = initiative_group(each)
        if group not in totals and costs.takes_turns(each) and not each.has(ABSENT):
            roller = _quickest(each, combatants)
            totals[group] = resolver.roll_aloud(roller, "Initiative", initiative_of(roller))
        each.initiative = totals.get(group, 0)


def _quickest(who: Combatant, combatants: Sequence[Combatant]) -> Combatant:
    """Returns who rolls: of one player's characters, the one with the best initiative."""
    if not who.player:
        return who
    own = (each for each in combatants if _act_together(each, who) and not each.down)
    return max(own, key=_readiness, default=who)


def _readiness(who: Combatant) -> tuple[bool, float]:
    return not who.number("cannot_act"), float(initiative_of(who).dice.middle)


def _act_together(one: Combatant, other: Combatant) -> bool:
    alike = one.player == other.player != "" and one.initiative == other.initiative
    return alike and initiative_group(one) == initiative_group(other)


def in_order(fight: Fight) -> list[Combatant]:
    """Returns everyone by rank, except that a tie does not part one player's characters."""
    order: list[Combatant] = []
    for each in sorted(fight, key=rank, reverse=True):
        order.insert(_after_its_fellows(each, order) or len(order), each)
    return order


def _after_its_fellows(who: Combatant, order: Sequence[Combatant]) -> int:
    """Returns the place after the last of its player's other characters, or 0 if it has none."""
    if not who.player:
        return 0
    return max((n for n, each in enumerate(order, 1) if _act_together(each, who)), default=0)


def rank(combatant: Combatant) -> tuple[int, ...]:
    """Returns its initiative and then its tie-breaks. The higher rank goes first."""
    return (combatant.initiative or 0, *combatant.remembered(_tie_breaks))


def _tie_breaks(who: Creature) -> list[int]:
    return [tie.number(Scope(who)) for tie in who.rulebook.game.turns.ties]


def place(fight: Fight, combatant: Combatant, index: int) -> None:
    order = [each for each in fight if each.id != combatant.id]
    order.insert(index, combatant)
    fight.combatants = {each.id: each for each in order}


def slot_in(resolver: Resolver, combatant: Combatant) -> int:
    """Puts a combatant before the first who is slower, and returns that position."""
    own = rank(combatant)
    others = [each for each in resolver.fight if each.id != combatant.id]
    index = next((n for n, each in enumerate(others) if rank(each) < own), len(others))
    index = _after_its_fellows(combatant, others) or index
    place(resolver.fight, combatant, index)
    return index


def begin_turn(resolver: Resolver, who: Combatant) -> None:
    who.actions_taken, who.used_this_turn = 0, ()
    if who.uses:
        costs.renew(who, "turn")
        costs.recharge(who)
    if who.effects:
        effects.expire(resolver, who, ("turn-start",))
        if who.has(counts.COUNTDOWN):
            _count_down(resolver, who)
    if resolver.is_heard("turn-start", who):
        resolver.emit("turn-start", Event(who))


def _count_down(resolver: Resolver, who: Combatant) -> None:
    left = counts.count_of(who, counts.COUNTDOWN) - 1
    counts.set_count(who, counts.COUNTDOWN, left)
    if left <= 0:
        effects.apply(resolver, who, Effect(label="Time is up", lasts="removed"))


def end_turn(resolver: Resolver, who: Combatant) -> None:
    if resolver.is_heard("turn-end", who):
        resolver.emit("turn-end", Event(who))
    if who.effects:
        effects.count_down(resolver, who, "turns")
    who.finished, who.actions_taken = resolver.fight.round, 0


def hand_turn_to(resolver: Resolver, who: Combatant) -> None:
    """Makes it someone's turn, which begins unless it has already done so this round."""
    fight = resolver.fight
    fight.acting = who.id
    if who.began < fight.round:
        who.began = fight.round
        begin_turn(resolver, who)


def next_turn(resolver: Resolver) -> None:
    """Ends the turn and begins the next. Outside a fight, a turn passes for everyone."""
    fight = resolver.fight
    if fight.threat:
        fight.threat, fight.later_threats = fight.threat._replace(target=""), ()
    if fight.round:
        if fight.acting:
            end_turn(resolver, fight[fight.acting])
        pass_turn(resolver)
        return
    for combatant in fight.present():
        end_turn(resolver, combatant)
        effects.count_down(resolver, combatant, "rounds")
        begin_turn(resolver, combatant)


def pass_turn(resolver: Resolver) -> None:
    """Begins the next turn. Those who cannot take one are passed over, for one round at most."""
    fight, first_round = resolver.fight, resolver.fight.round
    fight.acting = ""
    while fight.combatants:
        if (who := _next_up(fight)) is None:
            if all(each.cue for each in fight):
                return
            _next_round(resolver)
            continue
        hand_turn_to(resolver, who)
        if _takes_a_turn(who) or (
            fight.round > first_round and not any(map(_takes_a_turn, fight.present()))
        ):
            if resolver.explains:
                resolver.say(f"{who.name}’s turn.")
            return
        end_turn(resolver, who)


def _takes_a_turn(who: Combatant) -> bool:
    return who.is_hazard or (not who.down and costs.takes_turns(who))


def yet_to_act(fight: Fight) -> list[Combatant]:
    """Returns those for whom the acting combatant could wait."""
    able = (each for each in fight.present() if each.id != fight.acting and _takes_a_turn(each))
    return [each for each in able if fight.acting and each.finished < fight.round]


def _next_up(fight: Fight) -> Combatant | None:
    for each in fight.combatants.values():
        if each.finished < fight.round and fight.is_present(each):
            return each
    return None


def _reroll(resolver: Resolver) -> None:
    """Rolls a new order. One who is out of it follows their group, or else keeps their number."""
    fight = resolver.fight
    was = {c: c.initiative for c in fight if not c.is_hazard and initiative_of(c).dice.dice}
    for each in was:
        each.initiative = None
    rolling = [each for each in was if not each.down and fight.is_present(each)]
    roll_initiative(resolver, rolling)
    totals = {initiative_group(each): each.initiative for each in rolling}
    for each, before in was.items():
        each.initiative = totals.get(initiative_group(each), before)
    fight.combatants = {each.id: each for each in in_order(fight)}


def _next_round(resolver: Resolver) -> None:
    fight = resolver.fight
    for combatant in fight.combatants.values():
        if combatant.effects:
            effects.count_down(resolver, combatant, "rounds")
    # With no one here yet, the wait for the first arrival is skipped.
    fight.round = max(fight.round + 1, min(c.arrives for c in fight if not c.part_of))
    if resolver.explains:
        resolver.say(f"Round {fight.round}.")
    if fight.rulebook.house.get("rerolling-initiative") == "each-round":
        _reroll(resolver)
    arriving = [combatant for combatant in fight if combatant.arrives == fight.round]
    for combatant in arriving:
        resolver.say(f"{combatant.name} arrives.")
    resolver.announce("combat-start", arriving)
