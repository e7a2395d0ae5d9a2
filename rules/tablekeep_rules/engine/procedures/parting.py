"""Puts a fusion's members inside it, and lets them out again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.state import APART, Effect
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures import costs, effects
from tablekeep_rules.packs.game import Merging

if TYPE_CHECKING:
    from tablekeep_rules.engine.resolver import Resolver

_NOBODY, _ALL = " nobody", " all"


def words_of(fight: Fight) -> Merging:
    return fight.rulebook.game.merging or Merging()


def inside(fight: Fight, fusion: Combatant) -> list[Combatant]:
    return [each for each in fight if each.part_of == fusion.id]


def enclose_members(fight: Fight, fusion: Combatant) -> None:
    """Puts into a fusion that was made outside the fight those of its members who are here."""
    source = fusion.profile.source
    if isinstance(source, Character) and not fusion.has(APART):
        for each in source.fused_from:
            if (member := fight.combatants.get(each.id)) and not member.part_of:
                member.part_of = fusion.id


def take_over(fusion: Creature, members: Sequence[Creature]) -> None:
    """Gives a new fusion its members' spent uses, and moves their running powers to it."""
    running: dict[tuple[str, str], Effect] = {}
    for member in members:
        own = _running_powers(member, member.id)
        running.update({each.key: each for each in own})
        member.effects = tuple([each for each in member.effects if each not in own])
    fusion.uses = _spent_by(fusion, members)
    fusion.effects = (*fusion.effects, *running.values())


def hand_back(fusion: Creature, members: Sequence[Creature]) -> None:
    """Shares out among the members what their fusion has used or regained since it was formed.

    Their running powers go back to them too.
    """
    brought = _spent_by(fusion, members)
    owed = {key: fusion.uses.get(key, 0) - brought.get(key, 0) for key in {*brought, *fusion.uses}}
    for member in members:
        for key, most in costs.allowances(member).items():
            had = min(member.uses.get(key, 0), most)
            least = had if costs.is_supply(key) else 0
            if (spent := max(min(had + owed.get(key, 0), most), least)) != had:
                member.uses = {each: n for each, n in {**member.uses, key: spent}.items() if n}
                owed[key] -= spent - had
        own = [
            each for each in _running_powers(fusion, member.id) if not effects.live(member, each)
        ]
        member.effects = (*member.effects, *own)


def _spent_by(fusion: Creature, members: Sequence[Creature]) -> dict[str, int]:
    """Returns the uses that they have spent between them. A supply that was dropped has none.

    For a member whose sheet is elsewhere, the fusion's own copy says.
    """
    spent: dict[str, int] = {}
    source, at_hand = fusion.profile.source, [each.profile.source.id for each in members]
    for guest in source.fused_from if isinstance(source, Character) else ():
        if isinstance(guest, Character) and guest.id not in at_hand:
            for key, used in guest.state.uses.items():
                spent[key] = spent.get(key, 0) + used
    for member in members:
        allowed = costs.allowances(member)
        for key, used in member.uses.items():
            if n := min(used, allowed.get(key, 0 if costs.is_supply(key) else used)):
                spent[key] = spent.get(key, 0) + n
    return spent


def _running_powers(who: Creature, source: str) -> list[Effect]:
    passing = effects.tagged(who, "")
    return [each for each in passing if each.source == source and each.lasts in effects.BRIEF]


def step_out(resolver: Resolver, fusion: Combatant) -> None:
    """Frees the members, who lose their turn only if the fusion has used its own."""
    spent = fusion.began if fusion.actions_taken else fusion.finished
    members = inside(resolver.fight, fusion)
    hand_back(fusion, members)
    for member in members:
        member.part_of, member.finished = "", max(member.finished, spent)
        resolver.say(f"{member.name} steps out of {fusion.name}.")


def is_fusion(fight: Fight, who: Combatant) -> bool:
    source = who.profile.source
    return bool((isinstance(source, Character) and source.fused_from) or inside(fight, who))


def come_apart(resolver: Resolver, fusion: Combatant) -> list[Combatant]:
    """Ends a fusion that has no HP left, and returns the members who fall with it.

    A member whose sheet is on another computer is only named.
    """
    fight, source = resolver.fight, fusion.profile.source
    here = {each.id: each for each in inside(fight, fusion)}
    names = {key: each.name for key, each in here.items()}
    for each in source.fused_from if isinstance(source, Character) else ():
        if isinstance(each, Character) and each.id not in fight.combatants:
            names[each.id] = each.shown_name
    fusion.wounds = fusion.max_hp
    step_out(resolver, fusion)
    effects.apply(resolver, fusion, Effect(APART, lasts="removed"))
    options = {_NOBODY: "Nobody"} | names | {_ALL: "All of them"}
    question = f"{fusion.name} comes apart. {words_of(fight).falls}"
    answer = resolver.answers.choose(fusion, question, options, "")
    fallen = [key for key in names if answer in (key, _ALL)]
    for key in fallen:
        if key not in here:
            hp = fight.rulebook.game.name_of("hp")
            resolver.quote(f"{names[key]} drops to 0 {hp}, on their own sheet.", fusion)
    return [here[key] for key in fallen if key in here]
