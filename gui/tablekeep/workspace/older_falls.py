"""Keeps down a character who fell in an older file, which does not say from what maximum HP.

That maximum can only be worked out while the sheet and its rules are still as they were.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.kinds import RULES_KINDS, Item

if TYPE_CHECKING:
    from tablekeep.workspace.workspace import Workspace


def noted_ahead_of(workspace: Workspace, changing: Iterable[Item]) -> list[Character]:
    """Returns the fallen whose maximum may follow these items, each now saying what it is."""
    noted = []
    for who in _affected(workspace, list(changing)):
        state = who.state
        may_have_fallen = state.wounds and state.effects and not state.fell_from
        if may_have_fallen and not workspace.games[who.system].obstacle:
            from tablekeep_rules.engine.creature.creature import Creature

            most = Creature.of(who, workspace.rulebook_for(who)).state.fell_from
            noted += [_fallen_from(most, who)] * bool(most)
    return noted


def with_fall_kept(workspace: Workspace, item: Item) -> Item:
    """Returns an edited character with the note that its stored file has gained meanwhile."""
    if isinstance(item, Character) and item.state.wounds and not item.state.fell_from:
        stored = workspace.get(Character, item.id)
        if stored and stored.state.fell_from and stored.state == item.state:
            return _fallen_from(stored.state.fell_from, item)
    return item


def _affected(workspace: Workspace, changing: list[Item]) -> list[Character]:
    if any(each.kind in RULES_KINDS for each in changing):
        return workspace.documents(Character)
    ids = [each.id for each in changing if isinstance(each, Character) and each.state.wounds]
    for campaign in (each for each in changing if isinstance(each, Campaign)):
        stored = workspace.get(Campaign, campaign.id)
        ids += (*campaign.party, *(stored.party if stored else ()))
    return [who for each in dict.fromkeys(ids) if (who := workspace.get(Character, each))]


def _fallen_from(most: int, who: Character) -> Character:
    return who.changed(state=replace(who.state, fell_from=most))
