from random import Random

import pytest

from support.planted import planted
from support.starters import STARTERS, copy_of, rulebook_of
from tablekeep_rules.building.preview import Build
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.simulation.playtest.builds import Builder, topics_of
from tablekeep_rules.simulation.playtest.ladder import MOST_FOES
from tablekeep_rules.simulation.playtest.plan import PlaytestPlan
from tablekeep_rules.simulation.playtest.playtester import Playtest, Playtester
from tablekeep_rules.simulation.playtest.probes import probe
from tablekeep_rules.simulation.playtest.ranking import Estimate, against_alternatives
from tablekeep_rules.simulation.playtest.report import DOMINATES, NOT_JUDGED, NOT_WORTH, Report
from tablekeep_rules.simulation.playtest.trials import UNFILLED, holder_of, rank_options


def playtest(plan):
    """Plays it all in this process. `Playtester` gives the same report on every core."""
    test = Playtest(plan)
    for _, jobs in test.stages():
        for job in jobs:
            test.results[len(test.results)] = job(test.plan)
    return test.report()


@pytest.fixture(scope="module")
def report():
    return playtest(PlaytestPlan(planted()))


def ranked(report, kind="ability"):
    return {each.id: each.estimate for each in report.rankings[kind]}


def test_the_overpowered_option_comes_first_and_alone_dominates(report):
    assert next(iter(ranked(report))) == "giants-arm"
    assert [each.about for each in report.findings if each.heading == DOMINATES] == ["giants-arm"]


def test_identical_options_score_the_same_and_nothing_is_said_of_them(report):
    assert ranked(report)["left-twin"].score == pytest.approx(ranked(report)["right-twin"].score)
    assert not [each for each in report.findings if "twin" in each.about]


def test_what_does_nothing_is_told_from_what_is_not_modelled(report):
    said = {each.about: (each.heading, each.sentence) for each in report.findings}
    assert said["bookworm"][0] == NOT_WORTH
    assert "does nothing in a fight" in said["bookworm"][1]
    assert said["hearsay"][0] == NOT_JUDGED
    assert "not modelled" in said["hearsay"][1]


def test_a_finding_has_a_fight_that_shows_it(report):
    assert any("+ 20" in line or "+ 2" in line for line in report.findings[0].fight())
    assert all(each.fight() for each in report.findings)


def test_an_interval_counts_parties_and_not_fights(report):
    assert len(ranked(report)["giants-arm"].gains) == len(report.win_rates)


@pytest.mark.parametrize("parties", [3, 8, 24])
def test_an_interval_holds_the_truth_95_times_in_100(parties):
    random = Random(parties)
    estimates = (Estimate([random.gauss(7, 20) for _ in range(parties)]) for _ in range(2000))
    held = sum(low <= 7 <= high for low, high in (each.interval() for each in estimates))
    assert 0.935 <= held / 2000 <= 0.975


@pytest.mark.parametrize("hp", [1, 8, 5000, None])
def test_few_parties_always_win_or_lose_whatever_foes_the_game_has(hp):
    text = copy_of("plain").data.decode()
    edit = ("max_hp = 8", f"max_hp = {hp}") if hp else (text[text.index("[[foe]]") :], "")
    rates = playtest(PlaytestPlan(planted(edit), parties=5)).win_rates
    assert sum(rate in (0, 1) for rate in rates) <= len(rates) / 5
    assert 0.3 < sum(rates) / len(rates) < 0.7


@pytest.mark.parametrize("starter", STARTERS)
def test_each_starter_has_something_ranked(starter):
    assert playtest(PlaytestPlan(rulebook_of(copy_of(starter)), parties=2)).rankings


def test_workers_give_the_same_report(report):
    with Playtester() as tester:
        tester.begin(report.plan)
        while not (reports := tester.collect()):
            tester.wait()
    assert reports[0].rankings == report.rankings


def test_an_ability_is_compared_only_within_one_character():
    rulebook = BUILT_IN.rulebook("dsas")
    topic = next(
        n for n, each in enumerate(topics_of(rulebook)) if getattr(each, "id", 0) == "picks"
    )
    subjects = [
        v.scene.subject for v in rank_options(PlaytestPlan(rulebook), topic, 0).versions.values()
    ]
    assert len(subjects) > 3
    assert (
        len({(c.levels[0].class_id, c.answer("race"), str(c.stats), c.gear) for c in subjects}) == 1
    )
    problems = [each for subject in subjects for each in Build(subject, rulebook).problems]
    assert "illegal" not in {each.kind for each in problems}


def test_a_house_rule_is_measured_with_the_same_dice():
    plan = PlaytestPlan(rulebook := planted(), parties=2)
    epic, same = (
        playtest(plan.with_house_rule(rulebook.house_rules["vigour"], each))
        for each in ("epic", "same")
    )
    assert "helps the party" in epic.findings[0].sentence
    assert set(ranked(same, "change")["every-party"].gains) == {0}
    with pytest.raises(TablekeepError, match="no setting"):
        plan.with_house_rule(rulebook.house_rules["vigour"], "mythic")


def breakages(rulebook, entry, level=1):
    plan, builder = PlaytestPlan(rulebook, level, about=entry), Builder(rulebook, level)
    holders = [holder_of(plan, builder, turn, str(turn)) for turn in range(2)]
    return probe(plan, entry, holders)


def test_bloodbath_runs_away_with_armor_class_at_level_8():
    (found,) = breakages(BUILT_IN.rulebook("dsas"), "bloodbath", 8)
    assert int(found.sentence.split("reaches AC ")[1].split()[0]) >= 20
    assert any("uses Bloodbath" in line for line in found.log)


def test_below_zero_holds_a_boss_for_ever_at_level_1():
    (found,) = breakages(BUILT_IN.rulebook("dsas"), "below-zero")
    assert "holds a boss, The Bellows King, for ever" in found.sentence


@pytest.mark.parametrize(
    ("action", "effect", "said"),
    [
        (
            'targets = "enemy", steps = [{ do = "apply", lasts = "combat" }]',
            "cannot_act",
            "for ever",
        ),
        (
            'targets = "enemy", limit = 1, steps = [{ do = "apply", duration = 2 }]',
            "cannot_act",
            "",
        ),
        (
            'steps = [{ do = "apply", lasts = "combat", stacks = true, power = 5 }]',
            "armor",
            "Armour",
        ),
        ('steps = [{ do = "apply", lasts = "turn-start", power = 5 }]', "armor", ""),
    ],
)
def test_what_breaks_is_found_by_what_it_does(action, effect, said):
    add = '"power"' if effect == "armor" else 1
    trick = f"""
[[ability]]
name = "Trick"
tags = ["knack"]
rules = [{{ kind = "action", {action} }}]
effect = [{{ kind = "modifier", target = "{effect}", add = {add} }}]
"""
    found = breakages(planted(more=trick), "trick")
    assert [said in each.sentence for each in found] == [True] * bool(said)


def test_a_spell_that_is_written_on_the_sheet_is_known_as_something_to_use():
    rulebook = BUILT_IN.rulebook("deeds")
    topic = [getattr(each, "id", "") for each in topics_of(rulebook)].index("spells")
    version = rank_options(PlaytestPlan(rulebook), topic, 0, ("cinder-spit",)).versions[
        "cinder-spit"
    ]
    assert version.usable
    assert "cinder-spit" in version.held


def test_a_party_tries_several_of_its_picks_and_counts_once_for_each_option():
    rulebook = BUILT_IN.rulebook("dsas")
    topic = [getattr(each, "id", "") for each in topics_of(rulebook)].index("picks")
    wanted = ("intercept", *(each.id for each in rulebook.among("ability")))
    first = rank_options(PlaytestPlan(rulebook, 4), topic, 0, wanted, "sentry")
    trials = [first, *first.more]
    assert first.more and all(UNFILLED in each.versions for each in trials)
    subjects = [version.scene.subject for each in trials for version in each.versions.values()]
    assert {each.levels[0].class_id for each in subjects} == {"sentry"}
    assert {len(each.gains) for each in against_alternatives(trials).values()} == {1}
    assert len(Report(PlaytestPlan(rulebook, 4), trials, [], whole=True).win_rates) == 1


def test_what_changed_nothing_for_one_party_is_not_yet_dismissed():
    plan = PlaytestPlan(planted())
    topics = range(len(topics_of(plan.rulebook)))
    trials = [rank_options(plan, topic, 0, ("bookworm",)) for topic in topics]
    said = {each.about: each for each in Report(plan, trials, [], whole=True).findings}
    assert said["bookworm"].heading == NOT_JUDGED and "too seldom" in said["bookworm"].sentence


def test_a_party_that_beats_the_most_of_one_foe_is_given_another():
    # By their plain attacks, these parties seem the match of two or three bosses. They beat eight.
    plan = PlaytestPlan(BUILT_IN.rulebook("dsas"), 10)
    topic = [getattr(each, "id", "") for each in topics_of(plan.rulebook)].index("picks")
    for turn in (1, 2):
        versions = rank_options(plan, topic, turn).versions.values()
        assert {each.scene.foes < MOST_FOES for each in versions} == {True}
