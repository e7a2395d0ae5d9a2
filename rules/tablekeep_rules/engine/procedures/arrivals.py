"""Brings combatants into a fight that is under way: newcomers, waves and the summoned."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase
from typing import TYPE_CHECKING

from tablekeep_rules.dice.formula import plain_dice
from tablekeep_rules.documents.campaign import Cue, Side
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.state import ABSENT
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.foe_entries import phase_trait
from tablekeep_rules.engine.creature.profile import Profile
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.limits import MAX_COMBATANTS
from tablekeep_rules.wording import first_few

if TYPE_CHECKING:
    from tablekeep_rules.engine.resolver import Resolver

# Those with this tag summon no one, or a fight could grow for ever.
SUMMONED = "summoned"
_MOST_NAMED = 4


def copies_of(fight: Fight, creatures: Sequence[Creature], side: Side) -> list[Combatant]:
    """Returns one group of a foe's copies, each with a new id and, if need be, a letter."""
    taken, name = {each.name for each in fight}, creatures[0].name
    lettered = len(creatures) > 1 or not taken.isdisjoint((name, f"{name} A"))
    free = _free_names(name, taken)
    copies = [Combatant.joining(each, side) for each in creatures]
    for copy in copies:
        fight.serial += 1
        copy.id = f"foe-{fight.serial}"
        copy.group = copies[0].id
        copy.name = next(free) if lettered else name
    return copies


def _free_names(name: str, taken: set[str]) -> Iterator[str]:
    """Yields the name with A, B, … AA and so on after it, leaving out those that are taken."""
    for length in count(1):
        for letters in product(ascii_uppercase, repeat=length):
            if (lettered := f"{name} {''.join(letters)}") not in taken:
                yield lettered


def enter(resolver: Resolver, entering: Sequence[Combatant]) -> None:
    """Starts the fight for newcomers in the order. Any whose place has passed wait a round."""
    fight = resolver.fight
    order = list(fight.combatants)
    passed = order[: order.index(fight.acting)] if fight.acting in order else ()
    for combatant in entering:
        if combatant.id in passed:
            combatant.finished = fight.round
    here = (each for each in entering if fight.is_present(each) and not each.has(ABSENT))
    resolver.announce("combat-start", here)


def _say_they_arrive(resolver: Resolver, arriving: Sequence[Combatant]) -> None:
    """The hidden get a line of their own, which the players' log leaves out."""
    for hidden in (False, True) if resolver.explains else ():
        if alike := [each for each in arriving if each.hidden == hidden]:
            whom = ", ".join(first_few([each.name for each in alike], _MOST_NAMED))
            resolver.quote(f"{whom} arrive{'s' * (len(alike) == 1)}.", alike[0])


def arrive(resolver: Resolver, arriving: Sequence[Combatant]) -> None:
    """Brings in those who were waiting for a round or a cue."""
    for combatant in arriving:
        combatant.cue, combatant.arrives = None, resolver.fight.round or 1
    _say_they_arrive(resolver, arriving)
    if resolver.fight.round:
        enter(resolver, arriving)


def answer_cues(resolver: Resolver) -> None:
    """Brings in each wave whose cue has come."""
    fight = resolver.fight
    waiting = [each for each in fight.combatants.values() if each.cue]
    if waiting and not (fight.ended or resolver.is_trial):
        come = {cue: _has_come(fight, cue) for cue in {each.cue for each in waiting} if cue}
        if due := [each for each in waiting if each.cue and come[each.cue]]:
            arrive(resolver, due)


def _has_come(fight: Fight, cue: Cue) -> bool:
    watched = [each for each in fight.present() if each.profile.source.id == cue.foe]
    if not cue.phase:
        return bool(watched) and all(each.down for each in watched)
    return any(
        isinstance(foe := each.profile.source, Foe)
        and 2 <= cue.phase <= len(foe.phases) + 1
        and each.has(phase_trait(foe, cue.phase))
        for each in watched
    )


def summon(resolver: Resolver, me: Combatant, name: str, copies: int) -> None:
    """Adds foes on the summoner's side, who act straight after it."""
    fight = resolver.fight
    copies = min(copies, MAX_COMBATANTS - len(fight.combatants))
    if resolver.is_trial or copies < 1:
        return
    profile = _summoned_by(me.profile, name)
    if profile is None or me.has(SUMMONED) or not fight.round:
        why = f"the bestiary has no {name}" if profile is None else "it cannot summon here"
        resolver.quote(f"No one answers {me.name}: {why}.", me)
        return
    profiles = [_with_own_hp(resolver, me, profile, place) for place in range(copies)]
    joining = copies_of(fight, [Creature.in_state(each) for each in profiles], me.side)
    for combatant in joining:
        combatant.initiative = me.initiative
    order = list(fight)
    after = order.index(me) + 1
    fight.combatants = {each.id: each for each in (*order[:after], *joining, *order[after:])}
    for combatant in {each.profile: each for each in joining}.values():
        resolver.answers.meet(combatant)
    _say_they_arrive(resolver, joining)
    enter(resolver, joining)


def _with_own_hp(resolver: Resolver, me: Combatant, usual: Profile, place: int) -> Profile:
    """Returns one summoned copy's profile. Its HP stay out of the log, which players may read."""
    foe = usual.source
    if not isinstance(foe, Foe) or not foe.hp_of_each:
        return usual
    if foe.hp_each:
        hp = foe.hp_each[place % len(foe.hp_each)]
    else:
        dice, label = plain_dice(foe.hp_dice), f"{usual.rulebook.game.name_of('hp')} of {foe.name}"
        hp = max(int(resolver.roll(me, label, dice)) + dice.bonus, 1)
    if (key := f"{foe.id} with {hp}") not in me.profile.summoned:
        own = foe.changed(values=foe.values | {"max_hp": hp}, hp_each=(), hp_dice="")
        me.profile.summoned[key] = Profile(own, usual.rulebook)
    return me.profile.summoned[key]


def _summoned_by(summoner: Profile, name: str) -> Profile | None:
    if name not in summoner.summoned:
        source, game = summoner.source, summoner.rulebook.game_pack
        held = [each.foe for each in source.every_summons] if isinstance(source, Foe) else []
        own = (each for each in held if isinstance(each, Foe) and each.id == name)
        if (foe := next(own, None) or game.foe_called(name)) is None:
            return None
        foe = foe.changed(system=source.system, tags=(*foe.tags, SUMMONED))
        summoner.summoned[name] = Profile(foe, summoner.rulebook)
    return summoner.summoned[name]
