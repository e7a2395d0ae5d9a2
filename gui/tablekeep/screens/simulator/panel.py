"""The simulator's panel keeps a simulation in step with the encounter beside it."""

from collections import deque
from functools import partial
from textwrap import shorten

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QTabBar, QWidget

from tablekeep import widgets as w
from tablekeep.screens.encounters.playing import encounters_in
from tablekeep.screens.simulator.assumptions import Assumptions
from tablekeep.screens.simulator.background import Background
from tablekeep.screens.simulator.charts import Charts, Drops, Stages
from tablekeep.screens.simulator.fairness import Fairness
from tablekeep.screens.simulator.forecast import Forecaster, setup_for
from tablekeep.screens.simulator.logs import Logs
from tablekeep.screens.simulator.odds_table import OddsTable
from tablekeep.screens.simulator.verdict import VerdictCard
from tablekeep.widgets.overrides import raises_safely
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.editing.prep.evenings import encounters_with
from tablekeep_rules.simulation.balance import CountSearch
from tablekeep_rules.simulation.pool import ProcessPool
from tablekeep_rules.simulation.results import Results
from tablekeep_rules.simulation.run import BATCH, Run
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.survey import Survey, survey
from tablekeep_rules.wording import first_few

_MOST_WARNINGS = 3
_MOST_NAMED = 4
_RUNS_KEPT = 12
_SURPRISES = {"": "No one is surprised", "party": "Party surprised", "foes": "Foes surprised"}


class SimulatorPanel(QWidget):
    """This panel simulates an encounter whenever it or its party changes, and shows the results."""

    # The place of a group in the encounter, and the count that the user wants it to have.
    count_suggested = Signal(int, int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._simulating = Forecaster(self)
        self.workers, self.surveyor = self._simulating.workers, ProcessPool()
        self._workspace = workspace
        self._encounter: Encounter | None = None
        self._setup: Setup | None = None
        self._survey: Survey | None = None
        self._search: CountSearch | None = None
        self._run: Run | None = None
        # A few fights without a pilot, which stand in until the run has results of its own.
        self._first_look: Run | None = None
        # The latest runs, so that coming back to an encounter shows its finished verdict.
        self._earlier = deque[Run](maxlen=_RUNS_KEPT)
        self._surveying = Background(self, self.surveyor)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._build()
        self._connect()

    def _build(self) -> None:
        self.verdict, self.warnings = VerdictCard(), w.Banner()
        self.whole = w.DropDown(
            "What to simulate", [(False, "This fight alone"), (True, "The whole evening")]
        )
        self.stages = Stages()
        self.rested = w.DropDown(
            "Party’s state", [(False, "Party as it is"), (True, "Party rested")]
        )
        self.focus = w.DropDown(
            "Foes’ targets", [(False, "Foes spread out"), (True, "Foes gang up")]
        )
        self.surprise = w.DropDown("Surprise", _SURPRISES.items())
        self.drops, self.fairness, self.charts = Drops(), Fairness(), Charts()
        self.odds, self.logs, self.assumptions = OddsTable(), Logs(), Assumptions()
        self.left_out = w.caption(wrap=True)
        outcome = (self.stages, self.drops, self.fairness, self.charts)
        pages = {
            "Outcome": w.panel(w.column(*outcome, w.STRETCH)),
            "Odds": self.odds,
            "Logs": self.logs,
            "Assumed": self.assumptions,
        }
        self._pages = list(pages.values())
        self.tabs = QTabBar(expanding=True, drawBase=False)
        self.tabs.setAccessibleName("Simulation details")
        for title in pages:
            self.tabs.addTab(title)
        settings = w.row((self.rested, 1), (self.focus, 1))
        above = (self.verdict, settings, self.surprise, self.warnings, self.left_out, self.tabs)
        self._content = w.ScrollPage()
        # In place of the page's own column, so that a log can take whatever height there is.
        inside = w.panel(w.column(*above, *((page, 1) for page in self._pages)))
        self._content.setWidget(inside)
        inside.setAutoFillBackground(False)
        self.empty = w.EmptyState("chart", "How will it go?", "")
        self.setLayout(w.column(self.whole, (self._content, 1), (self.empty, 1)))
        self._turn_to(0)
        self._show_obstacle("Choose an encounter.")
        self.warnings.hide()
        self.whole.hide()

    def _connect(self) -> None:
        self._soon.timeout.connect(self._follow)
        self._workspace.kind_changed.connect(self._follow_soon)
        for choice in (self.whole, self.rested, self.focus, self.surprise):
            choice.chosen.connect(self._follow_soon)
        self.assumptions.seed.valueChanged.connect(self._follow_soon)
        self.assumptions.fights.chosen.connect(self._play)
        self.tabs.currentChanged.connect(self._turn_to)
        self.tabs.currentChanged.connect(self._show)
        self.verdict.stop.clicked.connect(self._stop)
        self.verdict.resume.clicked.connect(self._play)
        self.fairness.asked.connect(self._find_count)
        self.fairness.accepted.connect(self.count_suggested)
        self._simulating.arrived.connect(self._show)
        self._simulating.finished.connect(self._carry_on)
        self._surveying.arrived.connect(self._show_survey)
        for background in (self._simulating, self._surveying):
            background.failed.connect(self._show_obstacle)

    def show_encounter(self, encounter: Encounter | None) -> None:
        if encounter and self._encounter and encounter.id != self._encounter.id:
            self.surprise.show_value("")
        self._encounter = encounter
        self._follow_soon()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_soon()

    @raises_safely
    def hideEvent(self, event: QHideEvent) -> None:
        """Stops the simulation, since no one can see it."""
        if self.workers.busy:
            self._stop()
            self._setup = None

    @property
    def busy(self) -> bool:
        return self._soon.isActive() or self.workers.busy or self.surveyor.busy

    @property
    def results(self) -> Results | None:
        return self._run.results if self._run and self._run.results.fights else None

    @property
    def _wanted(self) -> int | None:
        return self.assumptions.fights.value or None

    def _follow_soon(self) -> None:
        if self.isVisible():
            self._soon.start()

    def _follow(self) -> None:
        if self._encounter is None or not self.isVisible():
            self._show_obstacle("Choose an encounter.")
            return
        setup = self._setup_for(self._encounter)
        # They are ready by the time that the first foe is added.
        self.workers.start()
        if setup.obstacle:
            self._show_obstacle(setup.obstacle)
        elif setup != self._setup:
            if not self._setup or self._setup.encounter.id != setup.encounter.id:
                # Their figures are another encounter's, until the first results come.
                self.verdict.forget()
                self.assumptions.forget()
                self.odds.model.show_value([])
                self.warnings.show_value("")
                self.left_out.hide()
                self.drops.hide()
                self.charts.hide()
            self._setup, self._survey = setup, None
            self.empty.hide()
            self._content.show()
            self.stages.setVisible(bool(setup.later))
            has_foes = any(group.side == "foes" for group in setup.encounter.groups)
            self.fairness.setVisible(has_foes and not setup.later)
            self.fairness.show_groups(setup.encounter.groups)
            self._play()
            self.surveyor.give(partial(survey, setup))
            self._surveying.watch()
            self.logs.show_setup(setup)

    def _setup_for(self, encounter: Encounter) -> Setup:
        campaign = self._workspace.campaign_of(encounter)
        others = encounters_in(self._workspace, campaign) if campaign and encounter.evening else []
        evening = encounters_with(encounter, others)
        self.whole.setVisible(len(evening) > 1)
        played = evening if self.whole.value and evening else [encounter]
        self.surprise.setVisible(len(played) == 1)
        return setup_for(self._workspace, *played)._replace(
            rested=bool(self.rested.value),
            foes_focus=bool(self.focus.value),
            surprised=str(self.surprise.value) if len(played) == 1 else "",
            seed=self.assumptions.seed.value(),
        )

    def _show_obstacle(self, reason: str) -> None:
        self._setup = self._run = None
        self.workers.cancel()
        self.surveyor.cancel()
        self._content.hide()
        self.empty.advice.setText(reason)
        self.empty.show()

    def _turn_to(self, index: int) -> None:
        for place, page in enumerate(self._pages):
            page.setVisible(place == index)

    def _play(self) -> None:
        if self._setup:
            if self._run and self._run.done and self._run not in self._earlier:
                self._earlier.append(self._run)
            same = (e for e in self._earlier if (e.fights, e.setup) == (self._wanted, self._setup))
            self._run, self._search = next(same, None) or Run(self._setup, self._wanted), None
            self.fairness.show_note("")
            self._first_look = Run(self._setup._replace(tactics=()), BATCH)
            if self._run.done:
                self._simulating.stop()
            else:
                self._simulating.play([self._first_look, self._run])
            self._show()

    def _stop(self) -> None:
        self._simulating.stop()
        self._search = None
        self.fairness.show_note("")
        self._show()

    def _find_count(self, group: int) -> None:
        if self._setup:
            self._simulating.stop()
            self._search = CountSearch(self._setup, group, self._wanted, self._run)
            self._carry_on()

    def _carry_on(self) -> None:
        """Moves a search for the fair count on to its next try, or shows its answer."""
        if (search := self._search) and not search.done:
            self.fairness.show_note(f"Trying {search.trying}…")
            self._simulating.play([search.next_run()])
        elif search:
            if not (self._run and self._run.done):
                self._play()
            self.fairness.show_answer(search)
        self._show()

    def _show_survey(self, found: Survey) -> None:
        self._survey = found
        self.odds.model.show_value(found.matchups)
        warnings = [each.details for each in found.matchups if each.cannot_hurt]
        self.warnings.show_value(
            " ".join(first_few(warnings, _MOST_WARNINGS, "See Odds for {} more."))
        )
        names = [shorten(name, 48, placeholder="…") for name in found.caveats.not_modelled]
        named = first_few(names, _MOST_NAMED, "and {} more under Assumed")
        w.show_text(self.left_out, f"Not modelled: {'; '.join(named)}." if names else "")
        self._show()

    def _show(self) -> None:
        results, found = self.results, self._survey
        running = self.workers.busy
        is_early = running and not (self._run and self._run.has_a_verdict)
        if run := self._first_look if is_early else self._run:
            without = found.caveats.absence if found else ""
            self.verdict.show_value(run, running=running, is_early=is_early, without=without)
        if results and found and self._setup and self._run:
            self.stages.show_value(self._setup.encounters, results)
            self.drops.show_value(found.party, results)
            self.charts.show_value(results, self._setup.rulebook.game)
            self.drops.show()
            self.charts.show()
            self.logs.show_results(results, self._run.plan)
            if self.assumptions.isVisible():
                self.assumptions.show_value(found.caveats, results)
