"""A correction plays the later steps again, each with the answers that it had."""

from random import Random

import pytest

from support.cast import BRANN, foe
from support.chaos import any_command, played
from support.games import standard_rulebook
from tablekeep_rules.documents.character import Adjustment
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.correction import Correction
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.fight.history import History
from tablekeep_rules.engine.procedures.plan import weapons_of
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views.correction import changes_by

RAT, BAT = foe("dsas", "Rat", 4), foe("dsas", "Bat", 9)


def play(history, *steps):
    for command in steps:
        history.commit(Draft(history.fight, command).rolled(lambda: 0.5))
    return history


def started(*steps):
    joining = [commands.Add(each, initiative=9 - n) for n, each in enumerate((BRANN, RAT, BAT))]
    return play(History(Fight(standard_rulebook("dsas")), []), *joining, commands.Begin(), *steps)


def test_one_who_lives_after_all_does_not_shift_the_later_turns():
    history = started(commands.Hurt(("foe-1",), 4), commands.NextTurn(), commands.NextTurn())
    correction = Correction(history.steps[4:], None, 0)
    assert (correction.after.round, correction.after.acting) == (2, "brann")
    assert correction.warnings == ["Rat now has a turn in round 1, which is passed."]


def test_what_was_done_to_a_foe_who_never_came_falls_on_no_other():
    history = started(commands.Hurt(("foe-1",), 3), commands.Hurt(("foe-2",), 1))
    correction = Correction(history.steps[1:], None, 0)
    assert {each.name: each.hp for each in correction.after} == {"Brann": 19, "Bat": 8}
    assert "“3 damage to Rat” can no longer happen" in correction.warnings[0]


def test_a_sheet_that_was_edited_in_between_is_edited_at_the_same_point():
    history = started(commands.Hurt(("foe-1",), 1))
    tough = BRANN.changed(adjustments=(Adjustment(target="max_hp", override=40),))
    history.fight = Draft(history.fight, commands.Refresh({"brann": tough})).after
    play(history, commands.Hurt(("brann",), 25, ignore_armor=True))
    assert changes_by(Correction(history.steps[4:], None, 0)) == ["Rat: 3 → 4 HP."]


@pytest.mark.parametrize("system", ["dsas", "deeds", "steven-universe"])
@pytest.mark.parametrize("seed", range(3))
def test_in_random_play_no_change_changes_nothing_and_any_step_can_be_struck_out(system, seed):
    random, history = Random(seed), History(Fight(standard_rulebook(system)), [])
    while len(history.steps) < 50 and not history.fight.ended:
        try:
            history.commit(played(history.fight, any_command(history.fight, random), random))
        except TablekeepError:
            continue
    steps, fight, log = [*history.steps], history.fight, [*history.log]
    same = Correction(steps, Draft(steps[0].before, steps[0].command, steps[0].answers), 0)
    assert (same.warnings, changes_by(same)) == ([], [])
    assert [each.lines for each in same.drafts] == [list(each.lines) for each in log]
    for index in range(0, len(steps), 3):
        struck = Correction(steps[index:], None, 0)
        history.make(history.change_by("Strike out", struck.drafts, index))
        assert len(history.log) == index + len(struck.drafts)
        history.undo()
        assert (history.fight is fight, history.log) == (True, log)


def test_a_later_hit_that_becomes_a_miss_is_named():
    """A face of 11 hits AC 12 only with the +2 against someone who is prone."""
    cast = (foe("deeds", "Rat", 9, "1d4"), foe("deeds", "Ogre", 9, ac=12))
    joining = [commands.Add(each, initiative=9 - n) for n, each in enumerate(cast)]
    history = play(History(Fight(standard_rulebook("deeds")), []), *joining, commands.Begin())
    bite = weapons_of(history.fight["foe-1"])[0].key
    prone = commands.AddEffect(("foe-2",), Effect("prone"))
    play(history, prone, commands.Attack("foe-1", bite, ("foe-2",)))
    warnings = Correction(history.steps[3:], None, 0).warnings
    assert warnings == ["“Rat attacks Ogre” is now a miss, not a hit."]
