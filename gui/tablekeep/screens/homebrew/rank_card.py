"""The card in the entry editor that says where the entry ranks."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from tablekeep import widgets as w
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.catalogue import Definition
from tablekeep_rules.packs.rulebook import Rulebook

if TYPE_CHECKING:
    from tablekeep.screens.playtest.running import PlaytestProgress
    from tablekeep_rules.simulation.playtest.report import Report

_NOT_RANKED = ("table", "ruling", "house-rule", "condition", "basics")


class RankCard(w.Card):
    """This playtests the one entry. What nobody can choose is measured as a gift instead."""

    def __init__(self) -> None:
        self._level = w.NumberField("Level to rank it at", 1, low=1)
        self._level.setPrefix("Level ")
        self._rank = w.button("Rank it", self._begin, icon="play")
        self._said, self._found = w.body(wrap=True), w.column()
        super().__init__(w.row(self._rank, (self._level, 1)), title="How strong is it?")
        w.add(self.body, self._said, self._found)
        self._text, self._is_asked = "", False

    @cached_property
    def running(self) -> PlaytestProgress:
        """Returns the progress bar, which brings the simulator with it and so is made late."""
        from tablekeep.screens.playtest.running import PlaytestProgress

        running = PlaytestProgress()
        running.reported.connect(self._show_report)
        running.failed.connect(self._said.setText)
        self.body.insertWidget(1, running)
        return running

    def show_value(self, definition: Definition, rulebook: Rulebook, *, in_play: bool) -> None:
        self._definition, self._rulebook = definition, rulebook
        self.setHidden(definition.kind in _NOT_RANKED)
        self._level.setHidden(rulebook.game.levels.highest <= 1)
        self._rank.disable_because("" if in_play else "Mend the mistake first.")
        if definition.source and self._text != (text := definition.source.text):
            self._text, self._is_asked = text, False
            if "running" in vars(self):
                self.running.stop()
            self._say("Play it in random parties, beside what could be taken in its place.")

    def _say(self, sentence: str) -> None:
        self._said.setText(sentence)
        w.clear(self._found)

    def _begin(self) -> None:
        from tablekeep_rules.simulation.playtest.plan import PlaytestPlan

        w.commit_edits(self.window())
        try:
            plan = PlaytestPlan(
                self._rulebook, self._level.value(), about=self._definition.id
            ).checked()
        except TablekeepError as error:
            self._say(str(error))
            return
        self._is_asked = True
        self._say("Playing it in random parties…")
        self.running.play([plan])

    def _show_report(self, report: Report) -> None:
        from tablekeep.screens.playtest.running import fight_button

        plan = report.plan
        if not self._is_asked:
            return
        if not report.whole:
            self._say("Stopped.")
        elif plan.before:
            self._say("No one could choose it at this level, so it was given to one of each party.")
        elif report.rankings:
            self._say(report.standing(plan.about))
        else:
            self.running.play([plan.with_homebrew(self._definition)])
        for finding in report.findings if report.whole else ():
            w.add(self._found, w.body(finding.sentence, wrap=True), *fight_button(finding, self))
