"""The Playtest tab: what to test, and the report."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby

from tablekeep import widgets as w
from tablekeep.screens.playtest.chart import RankingChart
from tablekeep.screens.playtest.kept import keep_report, kept_reports
from tablekeep.screens.playtest.running import PlaytestProgress, fight_button, levels_of
from tablekeep.theme import Space
from tablekeep.workspace import Workspace
from tablekeep.workspace.game_choice import GameChoice, by_likelihood
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.catalogue import definitions_of
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.simulation.playtest.plan import USUAL_PARTIES, PlaytestPlan
from tablekeep_rules.simulation.playtest.report import HOW_TO_READ, Report
from tablekeep_rules.wording import counted, in_words

# What is tested: the whole game, a house rule with a setting, or a pack with one of its entries.
_Test = tuple[str, str, str]
_WHOLE_GAME: _Test = ("", "", "")
_LENGTHS = ((USUAL_PARTIES, "Usual"), (3, "A quick look"), (4 * USUAL_PARTIES, "Thorough"))
_SPREAD_OF_LEVELS = (1, 4, 8)
_ADVICE = (
    "Random parties fight foes that are their match, again and again, with one choice changed each "
    "time. You see what dominates, what is never worth taking and what breaks. It takes a minute "
    "or so, and you can go on working."
)


class PlaytestPanel(w.LivePage):
    """This runs playtests, and shows the latest report of each."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        # By game and test and then by level, with the table's rules as they were then, if known.
        self._reports: dict[tuple[str, _Test], dict[int, tuple[Report, Rulebook | None]]] = {}
        self._drawn: list[Report] | None = None
        self._game = GameChoice(workspace, by_likelihood(workspace)[0], short=True)
        self._test, self._level = w.DropDown[_Test]("What to test"), w.DropDown[int]("Level")
        self._length = w.DropDown("Length", _LENGTHS)
        self._seed = w.NumberField("Seed", 1, low=1, high=9999)
        self._level_field = w.panel(w.labelled(self._level))
        self._more_levels = w.check_box("Other levels too")
        self._play = w.button("Playtest", self._begin, kind="primary", icon="play")
        self._print = w.button("Print…", self._open_printing, icon="print")
        self.running, self._notice, self._shown = PlaytestProgress(), w.Banner(), w.column()
        fields = ((w.labelled(self._game), 2), (w.labelled(self._test), 3), self._level_field)
        choices = w.row(*fields, w.labelled(self._length), w.labelled(self._seed))
        buttons = w.row(self._play, self._more_levels, (self.running, 9), w.STRETCH, self._print)
        self.setLayout(w.column(choices, buttons, self._notice, (self._shown, 1), gap=Space.M))
        for each in (self._game, self._test, self._level):
            each.chosen.connect(lambda _: self.refresh())
        self.running.reported.connect(self._keep)
        self.running.sketched.connect(self._show_so_far)
        self.running.failed.connect(self._notice.show_value)
        self.running.ended.connect(self._offer_to_play)
        workspace.packs_changed.connect(self.fall_behind)
        workspace.campaign_changed.connect(self.fall_behind)

    @property
    def _rulebook(self) -> Rulebook:
        return self._workspace.rulebooks.for_game(self._game.value or "", self._workspace.campaign)

    @property
    def _key(self) -> tuple[str, _Test]:
        return self._game.value or "", self._test.value or _WHOLE_GAME

    @property
    def _other_levels(self) -> list[int]:
        highest = self._rulebook.game.levels.highest
        return [n for n in _SPREAD_OF_LEVELS if n <= highest and n != self._level.value]

    def refresh(self) -> None:
        rulebook = self._rulebook
        self._test.set_options(_tests(rulebook))
        self._level.set_options(levels_of(rulebook.game))
        self._level_field.setVisible(self._level.count() > 1)
        others = [*map(str, self._other_levels)]
        self._more_levels.setText(f"Then level{'s' * (len(others) > 1)} {in_words(others)}")
        self._more_levels.setVisible(bool(others))
        kept = self._reports_of_the_test()
        report, played_under = kept.get(self._level.value or 0, (None, rulebook))
        stale = "The rules have changed since this report was made. Playtest again."
        self._notice.show_value("" if played_under is rulebook else stale)
        self._print.disable_because("" if report else "There is no report yet.")
        reports = [report, *(e for e, _ in kept.values() if e is not report)] if report else []
        if reports != self._drawn:
            self._drawn = reports
            w.clear(self._shown)
            w.add(self._shown, (self._page(reports), 1))

    def _reports_of_the_test(self) -> dict[int, tuple[Report, Rulebook | None]]:
        if self._key not in self._reports:
            found = self._reports[self._key] = {}
            with suppress(TablekeepError):
                for each in kept_reports(self._key, self._plan()):
                    found[each.plan.level] = each, self._rulebook if each.is_current else None
        return self._reports[self._key]

    def _page(self, reports: list[Report]) -> w.EmptyState | w.ScrollPage:
        if not reports:
            return w.EmptyState("flask", "How balanced is it?", _ADVICE)
        report, *others = reports
        findings, charts = w.column(gap=Space.M), w.column(gap=Space.M)
        for heading, found in groupby(report.findings, lambda each: each.heading):
            lines = [
                w.row((w.body(e.sentence, wrap=True), 1), *fight_button(e, self)) for e in found
            ]
            w.add(findings, w.Card(*lines, title=heading, margin=Space.M))
        w.add(charts, *_charts(report, others))
        if report.rankings and not report.findings:
            w.add(findings, w.Card(w.body("Nothing stands out.", wrap=True), margin=Space.M))
        w.add(findings, w.caption(HOW_TO_READ * bool(report.rankings), wrap=True), w.STRETCH)
        w.add(charts, w.STRETCH)
        heading = w.column(w.heading(report.title), w.muted(report.summary, wrap=True), gap=2)
        both = w.row((findings, 1), (charts, 1), gap=Space.M)
        return w.ScrollPage(heading, both, gap=Space.M, margin=0)

    def _show_so_far(self, report: Report) -> None:
        """Puts the rankings so far in place of the empty page, but never of a report."""
        is_chosen = self._playing[0] == self._key and report.plan.level == (self._level.value or 0)
        if self._drawn or not is_chosen:
            return
        self._drawn = None
        said = f"So far, from {counted(len(report.win_rates), 'party', 'parties')}. It may change."
        charts = w.column(*_charts(report, []), w.STRETCH, gap=Space.M)
        both = w.row((w.column(w.muted(said, wrap=True), w.STRETCH), 1), (charts, 1), gap=Space.M)
        w.clear(self._shown)
        w.add(self._shown, (w.ScrollPage(w.heading(report.title), both, gap=Space.M, margin=0), 1))

    def _begin(self) -> None:
        if not w.all_understood(self):
            return
        levels = [self._level.value or 0, *self._other_levels * self._more_levels.isChecked()]
        try:
            plan = self._plan()
            plans = [plan._replace(level=level).checked() for level in levels]
        except TablekeepError as error:
            self._notice.show_value(str(error))
            return
        self._playing = self._key, self._rulebook
        self.running.play(plans)
        self.running.setFocus()
        self._play.disable_because("A playtest is under way.")

    def _plan(self) -> PlaytestPlan:
        rulebook, (_, (sort, owner, choice)) = self._rulebook, self._key
        plan = PlaytestPlan(
            rulebook, seed=self._seed.value(), parties=self._length.value or USUAL_PARTIES
        )
        if sort == "house-rule":
            return plan.with_house_rule(rulebook.house_rules[owner], choice)
        for each in definitions_of(pack for pack in rulebook.installed if pack.id == owner):
            if each.id == choice:
                return plan.with_homebrew(each)
        return plan

    def _keep(self, report: Report) -> None:
        (key, rulebook), level = self._playing, report.plan.level
        kept = self._reports.setdefault(key, {})
        # Stopping at once should not cost the report that was there.
        if report.rankings or level not in kept:
            kept[level] = report, rulebook
            keep_report(key, report)
        self.fall_behind()
        if report.whole and not self.isVisible():
            self._workspace.told.emit(f"The playtest of {report.title} is ready, under Homebrew.")

    def _offer_to_play(self) -> None:
        self._play.disable_because("")
        self.fall_behind()
        if self.running.hasFocus():
            self._play.setFocus()

    def _open_printing(self) -> None:
        from tablekeep.printing.dialog import PrintDialog
        from tablekeep.printing.playtest import compose_reports

        reports = sorted(self._drawn or (), key=lambda each: each.plan.level)
        own = ("Playtest report", partial(compose_reports, reports))
        w.open_once(PrintDialog(self._workspace, self.window(), (), own=own))


def _charts(report: Report, others: list[Report]) -> Iterator[w.Card]:
    for kind, ranking in report.rankings.items():
        by_level = {e.plan.level: e.rankings[kind] for e in others if kind in e.rankings}
        chart = RankingChart(f"Ranking: {report.name_of_kind(kind)}", ranking, by_level)
        yield w.Card(chart, title=report.name_of_kind(kind), margin=Space.M)


def _tests(rulebook: Rulebook) -> Iterator[tuple[_Test, str]]:
    yield _WHOLE_GAME, "The whole game"
    for pack in rulebook.installed:
        for each in pack.entry_sources:
            if each.kind not in ("table", "ruling", "house-rule"):
                yield ("homebrew", pack.id, each.id), f"Homebrew: {each.name}"
    for key, rule in rulebook.house_rules.items():
        for setting, words in rule.options.items():
            if setting != rulebook.house[key]:
                yield ("house-rule", key, setting), f"House rule, {rule.name}: {words}"
