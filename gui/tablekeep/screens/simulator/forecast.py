"""Any screen can have setups played out in other processes, and be told how they go."""

from collections.abc import Iterable

from PySide6.QtCore import QObject

from tablekeep.screens.simulator.background import Background
from tablekeep.workspace import Workspace
from tablekeep.workspace.attendance import standing_fusions
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.character import attending, fusions_around
from tablekeep_rules.simulation.run import Run
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.workers import Workers


def setup_for(workspace: Workspace, encounter: Encounter, *later: Encounter) -> Setup:
    """Returns what to simulate, without notes and the like, so that typing them changes nothing."""
    campaign = workspace.campaign_of(encounter)
    standing = [workspace.fights.as_it_stands(each) for each in workspace.party(campaign)]
    ids = {each.id for each in standing}
    around = fusions_around(attending(standing), standing_fusions(workspace, standing))
    standing += [each for each in around if each.id not in ids]
    unused = {"notes": "", "rewards": "", "xp": 0, "evening": "", "place": 0}
    unused |= {} if later else {"name": "", "rest_after": ""}
    return Setup(
        encounter.changed(**unused),
        tuple(each.changed(portrait="", notes="", gm_notes="") for each in standing),
        workspace.rulebook_for(encounter),
        later=tuple(each.changed(**unused) for each in later),
        hours=campaign.hours_passed if campaign and later else 0,
    )


class Forecaster(Background):
    """This plays runs. `arrived` carries each one that has new results, until it is `done`.

    `in_background` uses one process, and leaves the other cores to the window.
    """

    def __init__(self, parent: QObject, *, in_background: bool = False) -> None:
        self.workers = Workers(1 if in_background else None)
        super().__init__(parent, self.workers)

    def play(self, runs: Iterable[Run]) -> None:
        """Plays these in place of any that are under way."""
        self.workers.begin(*runs)
        self.watch()

    def stop(self) -> None:
        self.workers.cancel()
