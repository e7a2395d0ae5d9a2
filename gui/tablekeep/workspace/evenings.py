"""Starts and ends a campaign's evening, and keeps its record."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tablekeep.workspace.attendance import present
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.diary import Line, new_line
from tablekeep_rules.documents.evening import Evening
from tablekeep_rules.editing import evenings

if TYPE_CHECKING:
    from tablekeep.workspace.workspace import Workspace

RECAPS = "Recaps"


def note(workspace: Workspace, sentence: str, *, in_recap: bool = False, label: str = "") -> None:
    """Adds a sentence to the open campaign's record. With a label it is a step to undo."""
    if campaign := workspace.campaign:
        line = new_line(evenings.TOLD if in_recap else evenings.ASIDE, sentence)
        workspace.save(campaign.noting(line), label=label or None)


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
    with workspace.one_undo_step("End the evening"):
        if path := workspace.pages.add(evenings.recap_title(evening, closed), text, RECAPS):
            workspace.save(closed, label="End the evening")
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
        each.as_line()._replace(
            text=f"{names[each.who]} {each.title}: {each.result.rstrip('.')}.", result=""
        )
        for each in reversed(workspace.rolls.history)
        if each.who in names
    ]
