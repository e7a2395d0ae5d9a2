"""An encounter is listed with its status, and played by starting or resuming its fight."""

from random import Random

from tablekeep import widgets as w
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import attending
from tablekeep_rules.editing.prep.encounters import Status, blank_fight, fights_of, roll_call
from tablekeep_rules.editing.prep.evenings import in_order
from tablekeep_rules.engine.commands import Command
from tablekeep_rules.engine.fight.staging import hazards_of, joining

_STATUS_TONES: dict[Status, str] = {
    "planned": "muted",
    "running": "warn",
    "done": "good",
    "fled": "warn",
    "lost": "danger",
}
PLAY_WORDS: dict[Status, str] = {
    "planned": "Run",
    "running": "Resume",
    "done": "Run again",
    "fled": "Run again",
    "lost": "Run again",
}


def encounters_in(workspace: Workspace, campaign: Campaign) -> list[Encounter]:
    return in_order(each for each in workspace.documents(Encounter) if each.campaign == campaign.id)


def encounter_row(encounter: Encounter, status: Status) -> w.Row:
    return w.Row(
        encounter.name or "Unnamed encounter",
        roll_call(encounter) or ", ".join(e.name for e in encounter.hazards) or "No foes yet",
        "" if status == "planned" else status.capitalize(),
        _STATUS_TONES[status],
        keywords=f"{status} {encounter.evening} {encounter.notes}",
    )


def why_not_playable(encounter: Encounter, status: Status) -> str:
    is_filled = encounter.groups or encounter.hazards
    return "" if is_filled or status == "running" else "Add some foes first."


def play(workspace: Workspace, encounter: Encounter) -> None:
    """Goes to the encounter's running fight, which it starts if there is none."""
    if running := fights_of(encounter, workspace.fights.unfinished()):
        fight_id = running[0].id
    else:
        party = attending(workspace.party(workspace.campaign_of(encounter)))
        adding: list[Command] = [*joining(encounter, party, Random()), *hazards_of(encounter)]
        fight_id = workspace.fights.start(blank_fight(encounter), adding).id
    workspace.fight_asked.emit(fight_id)
