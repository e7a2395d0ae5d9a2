"""What a change in a fight means for the files around it."""

from __future__ import annotations

import re
from collections.abc import Callable

from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Award, Character, Epitaph
from tablekeep_rules.documents.fight import Outcome
from tablekeep_rules.documents.own_fight import OwnFight
from tablekeep_rules.engine.commands.timing import defeat
from tablekeep_rules.engine.fight.fight import Combatant, Fight

# Finds a character's own file by its id.
Finder = Callable[[str], Character | None]


def held_characters(fight: Fight) -> list[str]:
    """The ids of those whose state of play the fight owns."""
    return [] if fight.ended else [each.id for each in fight if each.has("character")]


def likely_outcome(fight: Fight) -> Outcome:
    """Foes who have lost half their HP have probably run, and otherwise the party has."""
    if beaten := defeat(fight):
        return beaten
    foes = (each for each in fight if each.side == "foes" and not (each.part_of or each.is_hazard))
    whole = sum(each.max_hp for each in foes)
    return "won" if 2 * sum(each.hp for each in fight.foes_left()) <= whole else "fled"


def earned(ended: Fight, encounter: Encounter | None) -> Encounter | None:
    """The encounter whose XP and rewards are due, which takes a win."""
    return encounter if ended.outcome == "won" else None


def award_for(ended: Fight, fight_id: str, encounter: Encounter | None) -> Award | None:
    won = earned(ended, encounter)
    return Award(xp=won.xp, fight=fight_id) if won and won.xp else None


def handed_back(
    before: Fight, after: Fight, award: Award | None, find: Finder, name: str, hours: int
) -> list[Character]:
    """Whoever leaves takes their state along, and if alive an award that they have not had yet."""
    shown = "" if any(_may_give_away(name, c) for c in after if after.is_unseen(c)) else name
    changed = []
    for each in {*held_characters(before)} - {*held_characters(after)}:
        if own := find(each):
            who = _as_it_left(each, before, after)
            changed.append(paid(in_state_of(own, who, shown, hours), award, who, name))
    return changed


def _as_it_left(key: str, earlier: Fight, later: Fight) -> Combatant:
    """Returns someone as they last were. A fusion that leaves without its members is apart."""
    if who := later.combatants.get(key):
        return who
    who = earlier[key].clone()
    if any(each.part_of == key for each in earlier):
        who.effects = who.state.taken_apart().effects
    return who


def _may_give_away(fight_name: str, unseen: Combatant) -> bool:
    """A fight is often named after the foe that lies in wait, but seldom after a trap."""
    if unseen.is_hazard:
        return any(
            word in fight_name.lower() for word in re.findall(r"\w{3,}", unseen.name.lower())
        )
    return not re.fullmatch(r"Fight \d+", fight_name)


def in_state_of(own: Character, who: Combatant, fight_name: str, hours: int) -> Character:
    """The character with a combatant's state, and with an epitaph while it is dead or dying."""
    state, epitaph = who.state, own.epitaph
    day, hour = hours // 24 + 1, hours % 24
    if who.hp > 0 and not state.is_dead:
        epitaph = None
    elif epitaph is None or who.felled_by:
        epitaph = Epitaph(cause=who.felled_by, fight=fight_name, day=day, hour=hour)
    elif state.is_dead and not own.state.is_dead:
        epitaph = epitaph.changed(day=day, hour=hour)
    # A rest or a fight in the tracker ends any fight that the sheet was keeping by itself.
    return own.changed(state=state, epitaph=epitaph, own_fight=OwnFight())


def paid(own: Character, award: Award | None, who: Combatant, fight_name: str = "") -> Character:
    """The character with a fight's award, unless it is dead, absent, paid or with the foes."""
    # A fusion has no levels of its own to earn, and its members are paid.
    missed = own.state.is_dead or own.state.is_absent or own.fused_from
    if award and who.side == "party" and not (missed or _has(own, award, who, fight_name)):
        return own.changed(awards=(*own.awards, award))
    return own


def _has(own: Character, award: Award, who: Combatant, fight_name: str) -> bool:
    """Whether the fight has paid this character already.

    Awards in the first files name no fight. So one for the same encounter counts too, if it came
    after the character joined this fight.
    """
    named = any(each.fight == award.fight for each in own.awards)
    since = (each.reason for each in own.awards[who.earlier_awards :] if each.reason)
    return named or fight_name in since


def taken_back(before: Fight, after: Fight, fight_id: str, find: Finder) -> list[Character]:
    """Undoing an end or a departure takes off a sheet what that step alone put on it."""
    changed = []
    for each in {*held_characters(after)} - {*held_characters(before)}:
        own, was = find(each), after[each].profile.source
        if own and isinstance(was, Character):
            untouched = own.state == _as_it_left(each, after, before).state
            awards = (a for a in own.awards if a.fight != fight_id or a in was.awards)
            source = was if untouched else own
            changed.append(
                own.changed(state=source.state, epitaph=source.epitaph, awards=tuple(awards))
            )
    return changed


def calendar_moved(before: Fight, after: Fight, campaign: Campaign | None) -> list[Campaign]:
    if campaign is None or after.hours == before.hours:
        return []
    return [
        campaign.changed(hours_passed=max(campaign.hours_passed + after.hours - before.hours, 0))
    ]
