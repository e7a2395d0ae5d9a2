"""Seats one character among stand-ins for the foe and the friend whom the GM keeps on paper."""

from __future__ import annotations

from functools import lru_cache

from tablekeep_rules.documents.campaign import Side
from tablekeep_rules.documents.foe import Foe, FoeAttack
from tablekeep_rules.documents.own_fight import OwnFight
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.fight.fight import ALLY, ANOTHER, STAND_IN, Combatant, Fight
from tablekeep_rules.packs.rulebook import Rulebook

# So many that no blow drops a stand-in, and no healing makes it whole.
_HP = 99_999
_NAMES = {STAND_IN: "the target", ALLY: "someone else", ANOTHER: "another enemy"}
# A round that never comes, so that a plain attack has no target to choose.
_NEVER = 99_999


def stand_in(rulebook: Rulebook, key: str, *attacks: FoeAttack) -> Combatant:
    """Returns one of the two foes, or under any other id a friend."""
    side: Side = "foes" if key in (STAND_IN, ANOTHER) else "party"
    foe = Foe.model_construct(
        id=key,
        system=rulebook.system,
        name="the attacker" if attacks else _NAMES.get(key, "an ally"),
        values={"max_hp": _HP, rulebook.game.armor: 0},
        tags=(STAND_IN,),
        attacks=attacks,
    )
    who = Combatant.joining(Creature.of(foe, rulebook), side)
    who.wounds = 0 if side == "foes" else _HP // 2
    if key == ANOTHER:
        who.arrives = _NEVER
    return who


_usual = lru_cache(maxsize=16)(stand_in)


def seat(fight: Fight, me: Combatant, own: OwnFight) -> None:
    """Adds the stand-ins, and takes the character's own fight up where it was left."""
    for key in _NAMES:
        other = fight.combatants[key] = _usual(fight.rulebook, key).clone()
        if effects := own.others.get(key):
            other.effects = effects
    if own.round:
        fight.round, fight.acting = own.round, me.id if own.turn == "now" else STAND_IN
        me.initiative, me.finished = 0, own.round if own.turn == "over" else 0
        me.actions_taken, me.used_this_turn = own.actions_taken, own.used_this_turn


def remembered(fight: Fight, me: Combatant) -> OwnFight:
    """Returns what `seat` needs next time. A foe who is down makes way for a fresh one."""
    if fight.ended:
        return OwnFight()
    others = {key: fight[key].effects for key in _NAMES if not fight[key].down}
    own = OwnFight(others={key: effects for key, effects in others.items() if effects})
    if not fight.round:
        return own
    turn = "now" if fight.acting == me.id else "over" if me.finished else "to-come"
    return own.changed(
        round=fight.round,
        turn=turn,
        actions_taken=me.actions_taken,
        used_this_turn=me.used_this_turn,
    )
