"""Says who is at the table, and marks players absent or back."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import (
    Character,
    attending,
    by_player,
    formed,
    fusions_around,
    living,
)
from tablekeep_rules.documents.state import ABSENT, Effect
from tablekeep_rules.engine.commands import AddEffect, RemoveEffect
from tablekeep_rules.engine.fight.draft import Draft

if TYPE_CHECKING:
    from tablekeep.workspace.workspace import Workspace


def living_party(workspace: Workspace, campaign: Campaign | None) -> list[Character]:
    """Returns the living party, each in the state that its fight holds. They are not for saving."""
    return living(map(workspace.fights.as_it_stands, workspace.party(campaign)))


def present(workspace: Workspace, campaign: Campaign | None) -> list[Character]:
    """Returns those of `living_party` whose players are at the table."""
    return attending(living_party(workspace, campaign))


def standing_fusions(workspace: Workspace, members: list[Character]) -> dict[str, Character]:
    """Returns the fusion that each character of these members' game is inside, by id."""
    if not (members and workspace.rulebook_for(members[0]).game.merging):
        return {}
    from tablekeep.workspace.fusions import everyone_so_far

    return formed(everyone_so_far(workspace, members[0].system))


def with_fusions(
    workspace: Workspace, members: list[Character]
) -> list[tuple[Character, list[Character]]]:
    """Puts each fusion in its members' place. Each comes with the members that it stands for."""
    inside = standing_fusions(workspace, members)
    found: dict[str, tuple[Character, list[Character]]] = {}
    for member in members:
        who = [member, *fusions_around([member], inside)][-1]
        found.setdefault(who.id, (who, []))[1].append(member)
    return list(found.values())


def with_kin(workspace: Workspace, party: list[Character]) -> list[Character]:
    """Adds the fusions that any of these are in, and everyone in those whose sheet is here."""
    found = {each.id: each for each in party}
    waiting = [who for who, _ in with_fusions(workspace, party)]
    seen = set[str]()
    while waiting:
        own = workspace.get(Character, waiting.pop().id)
        if own and own.id not in seen:
            seen.add(own.id)
            found.setdefault(own.id, own)
            inside = () if own.state.is_apart else own.fused_from
            waiting += [each for each in inside if isinstance(each, Character)]
    return list(found.values())


def playing(workspace: Workspace, campaign: Campaign | None) -> list[Character]:
    """Returns who rolls and is hurt: those present, with each fusion in its members' place."""
    return [who for who, _ in with_fusions(workspace, present(workspace, campaign))]


def mark_absent(workspace: Workspace, ids: Iterable[str], absent: bool, label: str) -> None:
    """Marks each on their sheet, or in the fight that holds their state of play."""
    mark, sheets = Effect(ABSENT, lasts="removed"), []
    for each in filter(None, (workspace.get(Character, key) for key in ids)):
        if running := workspace.fights.holding(each.id):
            command = AddEffect((each.id,), mark) if absent else RemoveEffect(each.id, mark)
            running.commit(Draft(running.fight, command).rolled(random.random))
        else:
            kept = (effect for effect in each.state.effects if effect.entry != ABSENT)
            sheets.append(
                each.changed(state=replace(each.state, effects=(*kept, *[mark] * absent)))
            )
    if sheets:
        workspace.save(*sheets, label=label)


def comings_and_goings(
    workspace: Workspace, campaign: Campaign
) -> Iterator[tuple[str, Callable[[], None]]]:
    """Yields a menu item for each player, which marks them absent or back."""
    for own in by_player(living_party(workspace, campaign)):
        away = any(each.state.is_absent for each in own)
        text = f"{own[0].player or own[0].shown_name} is {'back' if away else 'absent'}"
        yield text, partial(mark_absent, workspace, [each.id for each in own], not away, text)
