"""Keeps the characters' own files in step with the fight that they are in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Award, Character
from tablekeep_rules.documents.diary import new_line
from tablekeep_rules.editing.prep import fight_sync
from tablekeep_rules.engine.commands import Merge
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.fight.history import HistoryChange
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.views import diary_lines

if TYPE_CHECKING:
    from tablekeep.workspace.stages import RunningFight
    from tablekeep.workspace.workspace import Workspace

# Characters by id.
Sheets = dict[str, Character]


class FightSheets:
    """Finds a fight's characters, pays them, and hands their state back as they leave it."""

    def __init__(self, workspace: Workspace, running: RunningFight) -> None:
        self._workspace, self._running = workspace, running
        # Characters who were made for this fight, and are saved only while they have joined it.
        self.newcomers: dict[str, Character] = {}

    def find(self, character_id: str) -> Character | None:
        """Returns a character, unless an import or a sync has given its id to another game's."""
        own = self._workspace.get(Character, character_id)
        return own if own and own.system == self._running.file.system else None

    def party(self) -> list[Character]:
        """Returns the party's characters as their own files have them."""
        members = (self.find(each.id) for each in self._running.fight if each.side == "party")
        return list(filter(None, members))

    @property
    def _paying_id(self) -> str:
        """Returns the id that its awards name, since a fight and its copies pay as one."""
        return self._running.file.copy_of or self._running.id

    @property
    def award(self) -> Award | None:
        """Returns what the fight pays each of the party, by its encounter or else by `give_xp`."""
        encounter = self._workspace.get(Encounter, self._running.file.encounter)
        if encounter and encounter.xp:
            return fight_sync.award_for(self._running.fight, self._paying_id, encounter)
        awards = (each for own in self.party() for each in own.awards)
        return next((each for each in awards if each.fight == self._paying_id), None)

    def give_xp(self, xp: int) -> None:
        """Pays each survivor of an ended fight, in place of whatever it has paid them so far."""
        award, name = Award(xp=xp, fight=self._paying_id), self._running.file.name
        party, sheets = self.party(), []
        for own in party:
            unpaid = own.changed(awards=tuple(a for a in own.awards if a.fight != award.fight))
            sheets.append(
                fight_sync.paid(unpaid, award if xp else None, self._running.fight[own.id], name)
            )
        if sheets != party:
            self._workspace.save(*sheets, label="Award XP")

    def obstacle_to_correcting(self, index: int) -> str:
        """Says what has happened outside the fight that correcting a step would overwrite."""
        steps = self._running.history.steps
        if len(self._running.history.log) > steps[-1].place + 1:
            return "The party has rested or acted since the fight. First undo that."
        held, left = fight_sync.held_characters, {}
        for step in steps[index:]:
            for each in {*held(step.before)} - {*held(step.after)} - {*held(self._running.fight)}:
                left[each] = (step.after.combatants.get(each) or step.before[each]).state
        for each, state in left.items():
            own = self.find(each)
            if own and (own.state != state or self._workspace.fights.holding(each)):
                return f"{own.name} has been played since leaving this fight. First undo that."
        return ""

    def finder(self, unsaved: Sheets) -> fight_sync.Finder:
        """Returns a way to find characters that prefers those about to be saved."""
        return lambda character_id: unsaved.get(character_id) or self.find(character_id)

    def require_free(self, before: Fight, after: Fight) -> None:
        """Refuses to take in a character whom another fight holds."""
        for each in {*fight_sync.held_characters(after)} - {*fight_sync.held_characters(before)}:
            self._workspace.fights.require_free(after[each].profile.source, but_for=self._running)

    def taken_back(self, fights: Sequence[Fight]) -> Sheets:
        """Returns the sheets that change as the fight goes back through these states."""
        sheets: Sheets = {}
        for later, earlier in pairwise(fights):
            returning = fight_sync.taken_back(later, earlier, self._paying_id, self.finder(sheets))
            sheets |= {e.id: diary_lines.back_in_fight(e, self._paying_id) for e in returning}
        return sheets

    def settle_payments(self, change: HistoryChange, unsaved: Sheets) -> Sheets:
        """Returns `unsaved`, with the purses of those who have paid in the steps that change."""
        made = Counter(each for step in change.added for each in step.payments)
        undone = Counter(each for step in change.dropped for each in step.payments)
        sheets, find = dict(unsaved), self.finder(unsaved)
        due, refunded = [*(made - undone).elements()], [*(undone - made).elements()]
        for own in filter(None, map(find, {each.who for each in due + refunded})):
            sheets[own.id] = with_payments(self._workspace, own, due, refunded)
        return sheets

    def handed_back(self, fights: Sequence[Fight], unsaved: Sheets) -> Sheets:
        """Returns `unsaved`, with the sheets that change as the fight goes on through these."""
        file, sheets = self._running.file, dict(unsaved)
        campaign, find = self._workspace.campaign_of(file), self.finder(sheets)
        clocks = (each.hours_passed for each in ([campaign] if campaign else self.party()))
        hours = max(clocks, default=0)
        for earlier, later in pairwise(fights):
            if later.ended or earlier.combatants.keys() != later.combatants.keys():
                award = self.award if later.ended else None
                leaving = fight_sync.handed_back(earlier, later, award, find, file.name, hours)
                for each in leaving:
                    was = find(each.id) or each
                    told = diary_lines.after_fight(was, each, later, earlier.round, self._paying_id)
                    sheets[each.id] = self._with_fusions_noted(told) if earlier.round else told
        return sheets

    def _with_fusions_noted(self, own: Character) -> Character:
        """Writes in the diary each fusion that the character joined in plain sight."""
        from tablekeep_rules.editing.evenings import BECAME

        names = (
            step.command.fusion.shown_name
            for step in self._running.history.steps
            if isinstance(step.command, Merge) and own.id in step.command.members
            if not step.after[step.command.fusion.id].hidden
        )
        for name in dict.fromkeys(names):
            own = own.noting(new_line("play", BECAME + name, fight=self._paying_id))
        return own

    def keep_newcomers(self, before: Fight, earliest: Fight, after: Fight) -> None:
        """Puts a new character in the library and the party as it joins. Undo takes it out."""
        workspace = self._workspace
        for key in self.newcomers.keys() & (before.combatants.keys() ^ after.combatants.keys()):
            if key in earliest.combatants:
                continue
            joins = key in after.combatants
            own = self.newcomers[key] = self.find(key) or self.newcomers[key]
            saved: list[Campaign | Character] = [own] * joins
            if (campaign := workspace.campaign_of(self._running.file)) and not own.fused_from:
                others = [each for each in campaign.party if each != key]
                saved.append(campaign.changed(party=(*others, *[key] * joins)))
            workspace.save(*saved, delete=[own] * (not joins))


def with_payments(
    workspace: Workspace, own: Character, remarks: Sequence[Remark], refunded: Sequence[Remark] = ()
) -> Character:
    """Returns the character once it has made its payments among the remarks. A debt is told."""
    due = [each for each in remarks if (each.kind, each.who) == ("payment", own.id)]
    if not (due or refunded):
        return own
    from tablekeep_rules.building import purse

    game = workspace.rulebook_for(own).game
    for each in (each for each in refunded if each.who == own.id):
        own = purse.gained(own, {each.entry: each.number or 0}, f"back from {each.text}", game)
    for each in due:
        coins = {each.entry: each.number or 0}
        if not purse.can_pay(own, coins, game):
            workspace.told.emit(f"{own.shown_name} did not have enough, and is now in debt.")
        own = purse.spent(own, coins, f"on {each.text}", game)
    return own
