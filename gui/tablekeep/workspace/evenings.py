"""Starts and ends a campaign's evening, and keeps its record."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from tablekeep.workspace.attendance import living_party, mark_absent, present, with_fusions
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.diary import Line, new_line
from tablekeep_rules.documents.evening import Evening
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.editing import evenings, recap
from tablekeep_rules.editing.treasure import on_the_fallen
from tablekeep_rules.editing.treasure_text import Find, in_a_sentence
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.pages.roles import RECAPS
from tablekeep_rules.views.status import how_fallen
from tablekeep_rules.wording import in_words

if TYPE_CHECKING:
    from tablekeep.workspace.workspace import Workspace


def note(workspace: Workspace, sentence: str, *, in_recap: bool = False, label: str = "") -> None:
    """Adds a sentence to the open campaign's record. With a label it is a step to undo."""
    if campaign := workspace.campaign:
        line = new_line(evenings.TOLD if in_recap else evenings.ASIDE, sentence)
        workspace.save(campaign.noting(line), label=label or None)


def note_handout(workspace: Workspace, text: str, picture: str) -> None:
    """Keeps what the players were shown during an evening, for its recap."""
    if (campaign := workspace.campaign) and evenings.under_way(campaign):
        lines = evenings.LINE_BREAK.join(filter(str.strip, text.split("\n")))
        shown = ((evenings.READ_OUT, lines), (evenings.PICTURE, picture))
        workspace.save(campaign.noting(*(new_line(*e) for e in shown if e[1])), label=None)


def record(workspace: Workspace, campaign: Campaign, evening: Evening) -> list[evenings.Happening]:
    rolls = () if evening.ended else _rolls(workspace, campaign)
    return evenings.record_of(evening, campaign, _cast(workspace, campaign, evening), rolls)


def on_the_bodies(workspace: Workspace, files: Iterable[SavedFight]) -> list[Find]:
    """Returns what the fallen foes were carrying, for each of these fights that was won."""
    finds = {}
    for file in files:
        is_won = file.ended and (file.outcome or "won") == "won"
        # Only a fight with something to find is worth opening.
        carried = (getattr(each.source, "treasure", "") for each in file.combatants)
        if is_won and any(carried) and not workspace.games[file.system].obstacle:
            find = on_the_fallen(workspace.fights.open(file).fight, file.copy_of or file.id)
            finds[find.key] = find
    return [each for each in finds.values() if each.text]


def unclaimed(workspace: Workspace, campaign: Campaign) -> list[Find]:
    """Returns what is still on the bodies from tonight's fights, or else the last evening's."""
    evening = campaign.evenings[-1] if campaign.evenings else evenings.tonight(campaign)
    # The diaries say when a fight ended. A restore or a sync changes its file's time.
    fought = evenings.fights_since(evening, _cast(workspace, campaign, evening))
    files = (
        each
        for each in workspace.documents(SavedFight)
        if each.campaign == campaign.id and (each.copy_of or each.id) in fought
    )
    return [e for e in on_the_bodies(workspace, files) if not e.is_among(campaign.handed_out)]


def start(workspace: Workspace, page: str = "") -> None:
    if (campaign := workspace.campaign) and not evenings.under_way(campaign):
        started = evenings.started(campaign, present(workspace, campaign), page)
        workspace.save(started, label="Start the evening")


def end(workspace: Workspace, page: str = "") -> str:
    """Ends the evening and its absences and drafts its recap, as one step to undo.

    Returns the recap's path.
    """
    if not (campaign := workspace.campaign):
        return ""
    rolls = _rolls(workspace, campaign)
    closed = evenings.ended(campaign, present(workspace, campaign), rolls, page)
    evening, path = closed.evenings[-1], ""
    finds = " ".join(each.text for each in record(workspace, closed, evening))
    stash = (
        ""
        if closed.stash.is_empty
        else in_a_sentence(closed.stash, workspace.rulebook_for(closed), finds)
    )
    cast, states = _cast(workspace, closed, evening), _states(workspace, closed)
    text = recap.draft(evening, closed, cast, workspace.pages.targets, stash, states)
    with workspace.one_undo_step("End the evening"):
        if path := workspace.pages.add(recap.title_of(evening, closed), text, RECAPS):
            workspace.save(closed, label="End the evening")
            # A fight that is left for next time keeps its own say on who is in it.
            free = (c for c in workspace.party(closed) if not workspace.fights.holding(c.id))
            away = [each.id for each in free if each.state.is_absent]
            mark_absent(workspace, away, False, "End the evening")
    return path


def _states(workspace: Workspace, campaign: Campaign) -> Iterator[str]:
    for each, _ in with_fusions(workspace, living_party(workspace, campaign)):
        who = Creature.of(each, workspace.rulebook_for(each))
        hp = f"{who.hp} of {who.max_hp} {who.rulebook.game.name_of('hp')}".replace("-", "−")
        if fallen := how_fallen(who):
            yield f"{each.shown_name} is {fallen}, with {hp}."
        if each.fused_from:
            members = in_words([member.shown_name for member in each.fused_from])
            yield f"{members} are still {each.shown_name}, with {hp}."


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
