"""What a foe means for the open campaign: its odds against the party, and where it appears."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QLabel

from tablekeep import widgets as w
from tablekeep.screens.encounters.playing import encounters_in
from tablekeep.theme import Space
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.editing.prep.encounters import blank_encounter, with_foe

if TYPE_CHECKING:
    from tablekeep_rules.simulation.matchups import Matchup

# Long enough to pass over a foe with the arrow keys and work nothing out.
_PAUSE_MS = 60
_MOST_ENCOUNTERS = 12


class FoeOutlook(w.LivePage):
    """Shows a foe's odds against the party, and the encounters that it is in."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.stale = workspace, False
        self._cards = w.column(gap=Space.M)
        self.setLayout(self._cards)
        self._soon = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._soon.timeout.connect(self._draw)

    def show_value(self, foe: Foe) -> None:
        self._foe = foe
        w.clear(self._cards)
        self._soon.start()

    def refresh(self) -> None:
        self._soon.start()

    def _draw(self) -> None:
        foe, campaign = self._foe, self._workspace.campaign
        # The editor may have taken its place since, as it does for a new foe.
        self.stale = not self.isVisible()
        if self.stale or campaign is None or campaign.system != foe.system:
            return
        w.add(self._cards, *self._odds(foe, campaign))
        links = [
            w.button(
                each.name[:40],
                partial(self._workspace.navigate.emit, "encounters", each.id),
                icon="map",
            )
            for each in encounters_in(self._workspace, campaign)
            if any(group.foe.name == foe.name for group in each.groups)
        ]
        if links:
            w.add(self._cards, w.Card(w.FlowLayout(*links[:_MOST_ENCOUNTERS]), title="Appears in"))

    def _odds(self, foe: Foe, campaign: Campaign) -> list[w.Card]:
        from tablekeep_rules.simulation.matchups import matchups
        from tablekeep_rules.simulation.setup import Setup

        party = tuple(self._workspace.party(campaign))
        duel = with_foe(blank_encounter(campaign), foe, 1)
        setup = Setup(duel, party, self._workspace.rulebook_for(campaign), rested=True)
        if setup.obstacle:
            return []
        odds = matchups(setup.opening())
        theirs, its = odds[: len(odds) // 2], odds[len(odds) // 2 :]
        rows = [[w.caption(), w.caption("It hurts them"), w.caption("They hurt it")]]
        rows += [
            [w.elided(b.attacker), _cell(a), _cell(b)] for a, b in zip(its, theirs, strict=True)
        ]
        grid = QGridLayout()
        grid.setVerticalSpacing(Space.XS)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                grid.addWidget(cell, row, column)
                grid.setColumnStretch(column, 1)
        note = w.caption("Exact odds for each one’s best attack, with no points spent.", wrap=True)
        return [w.Card(grid, note, title="Against the party")]


def _cell(matchup: Matchup) -> QLabel:
    chance, damage, _mean = matchup.figures
    words = f"{chance} of the time, for {damage}" if damage else chance
    label = w.body(words, tone="danger" if matchup.cannot_hurt else "", wrap=True)
    label.setToolTip(w.tooltip(matchup.details))
    return label
