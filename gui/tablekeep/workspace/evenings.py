"""Says who is at the table, and keeps the record of a campaign's evening."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character, attending, by_player, living
from tablekeep_rules.documents.diary import Line, new_line
from tablekeep_rules.documents.evening import Evening
from tablekeep_rules.documents.state import ABSENT, Effect
from tablekeep_rules.editing import evenings
from tablekeep_rules.engine.commands import AddEffect, RemoveEffect
from tablekeep_rules.engine.fight.draft import Draft

if TYPE_CHECKING:
    from tablekeep.workspace.workspace import Workspace

RECAPS = "Recaps"


def living_party(workspace: Workspace, campaign: Campaign | None) -> list[Character]:
    """Returns the living party, each in the state that its fight holds. They are not for saving."""
    return living(map(workspace.fights.as_it_stands, workspace.party(campaign)))


def present(workspace: Workspace, campaign: Campaign | None) -> list[Character]:
    """Returns those of `living_party` whose players are at the table."""
    return attending(living_party(workspace, campaign))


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


def noted(campaign: Campaign, sentence: str, *, in_recap: bool = False) -> Campaign:
    """Returns the campaign with a sentence in tonight's record, to save with what it tells of."""
    return campaign.noting(new_line(evenings.TOLD if in_recap else evenings.ASIDE, sentence))


def note(workspace: Workspace, sentence: str, *, in_recap: bool = False, label: str = "") -> None:
    """Adds a sentence to the open campaign's record. With a label it is a step to undo."""
    if campaign := workspace.campaign:
        workspace.save(noted(campaign, sentence, in_recap=in_recap), label=label or None)


def record(workspace: Workspace, campaign: Campaign, evening: Evening) -> list[evenings.Happening]:
    rolls = () if evening.ended else _rolls(workspace, campaign)
    return evenings.record_of(evening, campaign, _cast(workspace, campaign, evening), rolls)


def start(workspace: Workspace) -> None:
    if (campaign := workspace.campaign) and not evenings.under_way(campaign):
        started = evenings.started(campaign, present(workspace, campaign))
        workspace.save(started, label="Start the evening")


def end(workspace: Workspace) -> str:
    """Ends the evening and drafts its recap, as one step to undo. Returns the recap's path."""
    if not (campaign := workspace.campaign):
        return ""
    closed = evenings.ended(campaign, present(workspace, campaign), _rolls(workspace, campaign))
    evening, path = closed.evenings[-1], ""
    text = evenings.recap(evening, closed, _cast(workspace, closed, evening))
    workspace.undo_stack.beginMacro("End the evening")
    try:
        if path := workspace.pages.add(evenings.recap_title(evening, closed), text, RECAPS):
            workspace.save(closed, label="End the evening")
    finally:
        workspace.undo_stack.endMacro()
    return path


def _cast(workspace: Workspace, campaign: Campaign, evening: Evening) -> list[Character]:
    """Returns the party, with anyone who was there that evening and has left it since."""
    ids = tuple(dict.fromkeys((*campaign.party, *evening.present)))
    return workspace.members(campaign.changed(party=ids))


def _rolls(workspace: Workspace, campaign: Campaign) -> list[Line]:
    """Returns the party's rolls and those from the Dice screen, the earliest first."""
    names = {each.id: f"{each.shown_name} rolled" for each in workspace.members(campaign)}
    names[""] = "Rolled"
    return [
        Line(
            datetime.fromtimestamp(each.when).isoformat(),
            f"roll {each.id}",
            evenings.ROLL,
            f"{names[each.who]} {each.title}: {each.result.rstrip('.')}.",
        )
        for each in reversed(workspace.rolls.history)
        if each.who in names
    ]
