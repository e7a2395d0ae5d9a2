"""Initiative, and the passing of the turn.

The next to act is the first in the order who has not finished a turn this round, so however the
order is changed in mid-round, no one loses a turn or gains one.
"""

from __future__ import annotations

from collections.abc import Sequence

from tablekeep_rules.combat import costs, effects
from tablekeep_rules.combat.event import Event
from tablekeep_rules.combat.fight import Combatant, Fight
from tablekeep_rules.combat.play import Play


def roll_initiative(play: Play, combatants: Sequence[Combatant]) -> None:
    """One roll for each group. Those with a typed initiative keep it."""
    system = play.system
    totals = {
        system.initiative_group(each): each.initiative
        for each in play.fight
        if each.initiative is not None
    }
    for combatant in combatants:
        if combatant.initiative is not None:
            continue
        group = system.initiative_group(combatant)
        if group not in totals:
            totals[group] = play.roll_aloud(combatant, "Initiative", system.initiative(combatant))
        combatant.initiative = totals[group]


def rank(play: Play, combatant: Combatant) -> tuple[int, ...]:
    return (combatant.initiative or 0, *play.system.tie_break(combatant))


def place(fight: Fight, combatant: Combatant, index: int) -> None:
    order = [each for each in fight if each.id != combatant.id]
    order.insert(index, combatant)
    fight.combatants = {each.id: each for each in order}


def slot_in(play: Play, combatant: Combatant) -> int:
    """Puts it before the first who is slower, moving no one else."""
    own = rank(play, combatant)
    others = [each for each in play.fight if each.id != combatant.id]
    index = next((n for n, each in enumerate(others) if rank(play, each) < own), len(others))
    place(play.fight, combatant, index)
    return index


def begin_turn(play: Play, who: Combatant) -> None:
    who.actions_taken, who.used_this_turn = 0, ()
    costs.renew(who, "turn")
    if who.effects:
        effects.expire(play, who, ("turn-start",))
    if "turn-start" in play.fight.heard:
        play.emit("turn-start", Event(who))


def end_turn(play: Play, who: Combatant) -> None:
    if "turn-end" in play.fight.heard:
        play.emit("turn-end", Event(who))
    if who.effects:
        effects.count_down(play, who, "turns")
    who.finished, who.actions_taken = play.fight.round, 0


def pass_turn(play: Play) -> None:
    """Those who are down have their turn's ticks and are passed over, for one round at most."""
    fight, first_round = play.fight, play.fight.round
    fight.acting = ""
    while fight.combatants:
        if (who := _next_up(fight)) is None:
            _next_round(play)
            continue
        fight.acting = who.id
        if who.began < fight.round:
            who.began = fight.round
            begin_turn(play, who)
        if not who.down or (fight.round > first_round and all(c.down for c in fight.present())):
            if play.explains:
                play.say(f"{who.name}’s turn.")
            return
        end_turn(play, who)


def yet_to_act(fight: Fight) -> list[Combatant]:
    """Those whom whoever is acting could wait for."""
    able = (each for each in fight.present() if each.id != fight.acting and not each.down)
    return [each for each in able if fight.acting and each.finished < fight.round]


def _next_up(fight: Fight) -> Combatant | None:
    for each in fight.combatants.values():
        if each.finished < fight.round and fight.is_present(each):
            return each
    return None


def _next_round(play: Play) -> None:
    fight = play.fight
    for combatant in fight:
        if combatant.effects:
            effects.count_down(play, combatant, "rounds")
    # With no one here yet, the wait for the first arrival is skipped.
    fight.round = max(fight.round + 1, min(c.arrives for c in fight if not c.part_of))
    if play.explains:
        play.say(f"Round {fight.round}.")
    arriving = [combatant for combatant in fight if combatant.arrives == fight.round]
    for combatant in arriving:
        play.say(f"{combatant.name} arrives.")
    play.announce("combat-start", arriving)
