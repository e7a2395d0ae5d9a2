"""What a change in a fight means for the files around it."""

from __future__ import annotations

from collections.abc import Callable

from tablekeep_rules.character.character import Award, Character
from tablekeep_rules.combat.fight import Fight
from tablekeep_rules.prep.campaign import Campaign, Encounter


def held_characters(fight: Fight) -> list[str]:
    """The ids of those whose state of play the fight owns."""
    return [] if fight.ended else [each.id for each in fight if each.has("character")]


def earned(ended: Fight, encounter: Encounter | None) -> Encounter | None:
    """The encounter whose XP and rewards are due. A beaten party earns none."""
    return None if ended.winners == "foes" else encounter


def handed_back(
    before: Fight,
    after: Fight,
    encounter: Encounter | None,
    character: Callable[[str], Character | None],
) -> list[Character]:
    """Whoever leaves takes their state along. Ending pays XP, and undoing that takes it back."""
    was_held, now_held = held_characters(before), held_characters(after)
    encounter = earned(after if after.ended else before, encounter)
    award = Award(xp=encounter.xp, reason=encounter.name) if encounter and encounter.xp else None
    changed = []
    for each in {*was_held}.symmetric_difference(now_held):
        if (own := character(each)) is None:
            continue
        last_seen = after.combatants.get(each) or before[each]
        awards = list(own.awards)
        if award and after.ended and last_seen.side == "party":
            awards.append(award)
        elif award and before.ended and award in awards:
            awards.pop(len(awards) - 1 - awards[::-1].index(award))
        state = last_seen.state if each in was_held else own.state
        changed.append(own.changed(state=state, awards=tuple(awards)))
    return changed


def calendar_moved(before: Fight, after: Fight, campaign: Campaign | None) -> list[Campaign]:
    if campaign is None or after.hours == before.hours:
        return []
    return [
        campaign.changed(hours_passed=max(campaign.hours_passed + after.hours - before.hours, 0))
    ]
