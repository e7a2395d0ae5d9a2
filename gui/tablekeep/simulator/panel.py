"""Keeps a simulation in step with the encounter beside it."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QTabBar, QWidget

from tablekeep import widgets as w
from tablekeep.simulator.assumptions import Assumptions
from tablekeep.simulator.background import Background, Report
from tablekeep.simulator.fairness import Fairness
from tablekeep.simulator.logs import Logs
from tablekeep.simulator.odds_table import OddsTable
from tablekeep.simulator.outcome import Charts, Drops
from tablekeep.simulator.verdict import VerdictCard
from tablekeep.theme import Space
from tablekeep.workspace import Workspace
from tablekeep_rules.character.character import Character
from tablekeep_rules.prep.campaign import Encounter
from tablekeep_rules.simulation.balance import FairCount, fair_count
from tablekeep_rules.simulation.results import USUAL_FIGHTS, Results
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.survey import Survey, survey
from tablekeep_rules.simulation.workers import Workers

_FIGHTS_FOR_EACH_COUNT = 400
_MOST_WARNINGS = 3
_MOST_NAMED = 4


class SimulatorPanel(QWidget):
    # The place of a group in the encounter, and the count that the user wants it to have.
    count_suggested = Signal(int, int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.results: Results | None = None
        self.workers = Workers()
        self._workspace = workspace
        self._encounter: Encounter | None = None
        self._setup: Setup | None = None
        self._survey: Survey | None = None
        self._simulating, self._surveying = Background(self), Background(self)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._build()
        self._connect()

    def _build(self) -> None:
        self.verdict, self.warnings = VerdictCard(), w.Banner()
        self.rested = w.Choice("Party’s state", [(False, "Party as it is"), (True, "Party rested")])
        self.focus = w.Choice("Foes’ targets", [(False, "Foes spread out"), (True, "Foes gang up")])
        self.drops, self.fairness, self.charts = Drops(), Fairness(), Charts()
        self.odds, self.logs, self.assumptions = OddsTable(), Logs(), Assumptions()
        self.left_out = w.caption(wrap=True)
        pages = {
            "Outcome": w.panel(w.column(self.drops, self.fairness, self.charts)),
            "Odds": self.odds,
            "Logs": self.logs,
            "Assumed": self.assumptions,
        }
        self._pages = list(pages.values())
        self.tabs = QTabBar(expanding=True, drawBase=False)
        self.tabs.setAccessibleName("Simulation details")
        for title in pages:
            self.tabs.addTab(title)
        self._content = w.ScrollPage(
            self.verdict,
            w.row((self.rested, 1), (self.focus, 1)),
            self.warnings,
            self.left_out,
            self.tabs,
            *self._pages,
            gap=Space.S,
            margin=0,
        )
        self.empty = w.EmptyState("chart", "How will it go?", "")
        self.setLayout(w.column(self._content, self.empty))
        self._turn_to(0)
        self._show_obstacle("Choose an encounter.")
        self.warnings.hide()

    def _connect(self) -> None:
        self._soon.timeout.connect(self._follow)
        self._workspace.changed.connect(self._follow_soon)
        for signal in (self.rested.chosen, self.focus.chosen, self.assumptions.seed.valueChanged):
            signal.connect(self._follow_soon)
        self.assumptions.fights.chosen.connect(self._play)
        self.tabs.currentChanged.connect(self._turn_to)
        self.verdict.stop.clicked.connect(self._stop)
        self.verdict.resume.clicked.connect(self._play)
        self.fairness.asked.connect(self._find_count)
        self.fairness.accepted.connect(self.count_suggested)
        self._simulating.progressed.connect(self._take)
        for background in (self._simulating, self._surveying):
            background.finished.connect(self._take)
            background.failed.connect(self._show_obstacle)
        self.destroyed.connect(partial(_close, self.workers))

    def show_encounter(self, encounter: Encounter | None) -> None:
        self._encounter = encounter
        self._follow_soon()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_soon()

    def hideEvent(self, event: QHideEvent) -> None:
        """Nothing is played for a panel that no one can see."""
        if self._simulating.busy:
            self._stop()
            self._setup = None

    @property
    def _wanted(self) -> int:
        return self.assumptions.fights.value or USUAL_FIGHTS

    def _follow_soon(self) -> None:
        if self.isVisible():
            self._soon.start()

    def _follow(self) -> None:
        if self._encounter is None or not self.isVisible():
            self._show_obstacle("Choose an encounter.")
            return
        setup = self._setup_for(self._encounter)
        if setup.obstacle:
            self._show_obstacle(setup.obstacle)
        elif setup != self._setup:
            self._setup, self._survey = setup, None
            self.empty.hide()
            self._content.show()
            self.fairness.show_groups(setup.encounter.groups)
            self._play()
            self._surveying.start(lambda setup, _: survey(setup), setup)
            self.logs.show_setup(setup)

    def _setup_for(self, encounter: Encounter) -> Setup:
        """Names and notes are left out, so that typing them starts nothing anew."""
        workspace = self._workspace
        campaign = workspace.campaign_of(encounter)
        return Setup(
            encounter.changed(name="", notes="", rewards="", xp=0),
            tuple(map(self._as_it_is, workspace.party(campaign) if campaign else [])),
            workspace.rulebook_for(encounter),
            rested=bool(self.rested.value),
            foes_focus=bool(self.focus.value),
            seed=self.assumptions.seed.value(),
        )

    def _as_it_is(self, character: Character) -> Character:
        running = self._workspace.fights.holding(character.id)
        state = running.fight[character.id].state if running else character.state
        return character.changed(state=state, portrait="", notes="", gm_notes="")

    def _show_obstacle(self, reason: str) -> None:
        self._setup = self.results = None
        self._simulating.cancel()
        self._surveying.cancel()
        self._content.hide()
        self.empty.advice.setText(reason)
        self.empty.show()

    def _turn_to(self, index: int) -> None:
        for place, page in enumerate(self._pages):
            page.setVisible(place == index)

    def _play(self) -> None:
        if self._setup:
            self.results = None
            self.fairness.show_note("")
            self._simulating.start(partial(_simulate, self.workers, self._wanted), self._setup)
            self._show()

    def _stop(self) -> None:
        self._simulating.cancel()
        self.fairness.show_note("")
        self._show()

    def _find_count(self, group: int) -> None:
        if self._setup:
            self._simulating.start(partial(_count, self.workers, group), self._setup)
            self._show()

    def _take(self, news: Results | Survey | FairCount | str) -> None:
        match news:
            case Results():
                self.results = news if news.fights else None
            case Survey():
                self._show_survey(news)
            case FairCount():
                if self.results is None or self.results.fights < self._wanted:
                    self._play()
                self.fairness.show_answer(news)
            case str():
                self.fairness.show_note(news)
        self._show()

    def _show_survey(self, found: Survey) -> None:
        self._survey = found
        self.odds.show_value(found.matchups)
        warnings = [each.warning for each in found.matchups if each.cannot_hurt]
        if (more := len(warnings) - _MOST_WARNINGS) > 0:
            warnings[_MOST_WARNINGS:] = [f"See Odds for {more} more."]
        self.warnings.show_value(" ".join(warnings))
        names = [name.partition(":")[0] for name in found.caveats.not_modelled]
        if (more := len(names) - _MOST_NAMED) > 0:
            names[_MOST_NAMED:] = [f"and {more} more under Assumed"]
        self.left_out.setText(f"Not modelled: {'; '.join(names)}.")
        self.left_out.setVisible(bool(names))

    def _show(self) -> None:
        results, found = self.results, self._survey
        self.verdict.show_value(results, self._wanted, running=self._simulating.busy)
        if results and found and self._setup:
            self.drops.show_value(found.party, results)
            self.charts.show_value(results, self._setup.rulebook.game)
            self.logs.show_results(results)
            self.assumptions.show_value(found.caveats, results)


def _simulate(workers: Workers, fights: int, setup: Setup, report: Report) -> Results:
    return workers.run(setup, fights, report)


def _count(workers: Workers, group: int, setup: Setup, report: Report) -> FairCount:
    def play(tried: Setup) -> Results:
        note = f"Trying {tried.encounter.groups[group].count}…"
        return workers.run(tried, _FIGHTS_FOR_EACH_COUNT, lambda _: report(note))

    return fair_count(setup, group, play)


def _close(workers: Workers, *_: object) -> None:
    workers.close()
