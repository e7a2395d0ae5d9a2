"""An encounter on a page: who is in it, how it is likely to go, and the button that runs it."""

from __future__ import annotations

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.encounters import playing
from tablekeep.screens.journal.shown_page import Prose, ShownPage
from tablekeep.screens.simulator.forecast import Forecaster, setup_for
from tablekeep.screens.treasure.card import TreasureCard
from tablekeep.theme import Space
from tablekeep.workspace.evenings import on_the_bodies
from tablekeep_rules.documents.campaign import Encounter
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.editing.prep.encounters import fights_of, status_of
from tablekeep_rules.editing.treasure import reward_of
from tablekeep_rules.pages.model import Link
from tablekeep_rules.simulation.caveats import absence_in_words
from tablekeep_rules.simulation.run import Run
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.wording import dotted

_PAUSE_MS = 150


class _Verdicts(Forecaster):
    """Keeps the latest run of each encounter, for all the cards in one window."""

    def __init__(self, window: QObject) -> None:
        super().__init__(window, in_background=True)
        self._runs: dict[str, Run] = {}
        self.failed.connect(self._forget_unfinished)

    @staticmethod
    def of(window: QWidget) -> _Verdicts:
        known = (each for each in window.children() if isinstance(each, _Verdicts))
        return next(known, None) or _Verdicts(window)

    def run_of(self, setup: Setup) -> Run:
        key = setup.encounter.id
        if key not in self._runs or self._runs[key].setup != setup:
            # Playing anew drops the fights that were under way, so their runs start again.
            self._runs = {n: e if e.done else Run(e.setup) for n, e in self._runs.items()}
            self._runs[key] = Run(setup)
            self.play([each for each in self._runs.values() if not each.done])
        return self._runs[key]

    def _forget_unfinished(self) -> None:
        self._runs = {key: run for key, run in self._runs.items() if run.done}


class EncounterCard(w.LivePage):
    """Keeps up with the encounter and the party while it is on show."""

    def __init__(self, link: Link, page: ShownPage) -> None:
        super().__init__()
        self._workspace, self._id = page.workspace, link.id
        self._run: Run | None = None
        self._verdicts: _Verdicts | None = None
        self._foes, self.verdict = w.caption(wrap=True), w.Chip("Working out the odds…")
        self._play = w.button("Run", self._start, kind="primary")
        words = w.column(Prose(page, (link,)), self._foes, gap=0)
        emblem = w.Avatar(icon="swords", tone="danger")
        row = w.row(emblem, (words, 1), self.verdict, self._play)
        self._reward = TreasureCard(page.workspace)
        self.setLayout(w.column(w.Card(row, margin=Space.M), self._reward, gap=Space.XS))
        self._reward.hide()
        # The page is painted first.
        self._soon = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._soon.timeout.connect(self._forecast)
        page.workspace.kind_changed.connect(self.fall_behind)

    @property
    def _encounter(self) -> Encounter | None:
        return self._workspace.get(Encounter, self._id)

    def refresh(self) -> None:
        if not (encounter := self._encounter):
            return
        fights = fights_of(encounter, self._workspace.documents(SavedFight))
        status = status_of(encounter, fights)
        row = playing.encounter_row(encounter, status)
        without = absence_in_words(setup_for(self._workspace, encounter))
        self._foes.setText(dotted(row.badge, row.subtitle, without * (status != "done")))
        self._play.set_text(playing.PLAY_WORDS[status])
        self._play.disable_because(playing.why_not_playable(encounter, status))
        finds = [reward_of(encounter), *on_the_bodies(self._workspace, fights)]
        self._reward.setVisible(status == "done" and any(each.text.strip() for each in finds))
        self._reward.show_value(self._workspace.campaign_of(encounter), finds)
        self._soon.start()

    def _start(self) -> None:
        if encounter := self._encounter:
            playing.play(self._workspace, encounter)

    def _forecast(self) -> None:
        self.stale = not self.isVisible()
        if self.stale or not (encounter := self._encounter):
            return
        setup, self._run = setup_for(self._workspace, encounter), None
        if setup.obstacle:
            self._show_trouble(setup.obstacle)
            return
        if not self._verdicts:
            self._verdicts = _Verdicts.of(self.window())
            self._verdicts.arrived.connect(self._show_verdict)
            self._verdicts.failed.connect(self._show_trouble)
        self._run = self._verdicts.run_of(setup)
        self._show_verdict(self._run)

    def _show_trouble(self, reason: str) -> None:
        if not (self._run and self._run.done):
            self.verdict.show_value("No verdict", "muted")
            self.verdict.setToolTip(w.tooltip(reason))

    def _show_verdict(self, run: Run) -> None:
        if self._run and run.setup is self._run.setup and run.has_a_verdict:
            self._run, results = run, run.results
            self.verdict.show_value(results.summary, results.verdict.tone)
            self.verdict.setToolTip(w.tooltip(results.verdict.meaning, results.summary))
