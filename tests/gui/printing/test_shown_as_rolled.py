"""Under every condition, a number on a tile or on paper is the one that a click rolls."""

import re

import pytest

from support.cast import BRANN, HILD, JO, NIX, ONYX, VEX, ZIK, adventurer
from support.games import standard_rulebook
from support.paper import composed, printed, text_of
from tablekeep_rules.documents.state import Effect, PlayState
from tablekeep_rules.engine.commands import Attack, RollCheck
from tablekeep_rules.engine.fight.alone import stand_in
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import STAND_IN
from tablekeep_rules.views.figures import check_figure, stat_figure, value_figure
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.special_blocks import stat_groups

PIP = adventurer("Pip", "halfling", "short-sword", gear=["leather"], agility=16)
CAST = {"dsas": (BRANN, ZIK), "deeds": (HILD, NIX, PIP, VEX), "steven-universe": (ONYX, JO)}
CONDITIONS = [
    (game, entry.id)
    for game in CAST
    for entry in standard_rulebook(game).entries.values()
    if entry.kind == "condition"
]
PRINTED_ROLL = r"\d*d\d+(?:k[hl]\d+)?(?:[-+−]\d*d?\d+)*(?: [≤≥] -?\d+)?|\d+%"


def under(source, condition):
    return source.changed(state=PlayState(effects=(Effect(condition, power="2"),)))


def terms(text):
    """Returns the dice and the bonus of "2d6+d4−1"."""
    text = text.replace("−", "-")
    dice = sorted((int(n or 1), int(sides)) for n, sides in re.findall(r"(\d*)d(\d+)", text))
    return dice, sum(map(int, re.findall(r"[-+]?\d+", re.sub(r"[-+]?\d*d\d+", "", text))))


def assert_rolls(shown, sheet, command):
    """A bare bonus goes with a d20, and a chance or a "≤" is the number to roll under."""
    draft = Draft(sheet.fight, command)
    asked = next((each for each in draft.all_questions if each.kind == "roll"), None)
    if asked is None:
        assert "unrolled" in draft.lines[-1] or not terms(shown)[0]
        return
    if goal := re.search(r"≤ ?(-?\d+)|(-?\d+)%", shown):
        lines = " ".join(draft.rolled(lambda: 0.5).lines)
        assert f"needing {goal[1] or goal[2]} or under" in lines, shown
        return
    shown = shown.partition(" ≥")[0]
    dice, bonus = terms(shown)
    assert (dice or [(1, 20)], bonus) == terms(asked.dice.short), (command, shown)


def tiles_of(sheet):
    """Yields what each tile that can be clicked gives as its roll, with that roll."""
    for block in sheet.blocks:
        if block.block == "stat-checks":
            for group in stat_groups(sheet, block):
                figure = stat_figure(sheet, group, block)
                yield figure.aside.removesuffix(block.caption), figure
            continue
        for value in sheet.values_in(block):
            figure = value_figure(sheet, value.id, block)
            goals = [each for each in sheet.checks if each.key == value.id and each.under]
            plain = f"≤{figure.text}" if goals else figure.aside or figure.text
            yield figure.rolls.removeprefix("roll ") or plain, figure
    for check in sheet.checks:
        if check.key not in sheet.values:
            yield (figure := check_figure(sheet, check)).text, figure


@pytest.mark.parametrize(("game", "condition"), CONDITIONS)
def test_tiles_and_paper_say_what_is_rolled(qapp, tmp_path, game, condition):
    for source in (under(each, condition) for each in CAST[game]):
        sheet = Sheet.of(source, standard_rulebook(game))
        pages = composed(source, fillable=True).pages
        paper = {each.key: each.value for page in pages for each in page.every_blank()}
        tiles = [(shown, figure) for shown, figure in tiles_of(sheet) if figure.roll]
        assert len(tiles) >= 4
        for shown, figure in tiles:
            assert_rolls(shown, sheet, figure.roll)
            if figure.value:
                assert figure.text.startswith(paper.get(f"value:{figure.value}", ""))
        text = text_of(*printed(tmp_path / "sheet.pdf", source).pages)
        for check in sheet.checks:
            found = re.findall(rf"(?<!\w){re.escape(check.name)} ?({PRINTED_ROLL})", text)
            value = sheet.values.get(check.key)
            assert found or game == "steven-universe" or (value and not value.rolls), check.name
            for shown in found:
                assert_rolls(shown, sheet, RollCheck(source.id, check.key))


@pytest.mark.parametrize(("game", "condition"), CONDITIONS)
def test_an_attacks_line_says_what_is_rolled(game, condition):
    for source in (under(each, condition) for each in CAST[game]):
        sheet = Sheet.of(source, standard_rulebook(game))
        fight = sheet.fight.clone()
        fight.combatants[STAND_IN] = stand_in(sheet.rulebook, STAND_IN)
        for attack in sheet.attacks:
            command = Attack(source.id, attack.key, (STAND_IN,))
            draft = Draft(fight, command, random=lambda: 0.6)
            own = [e for e in draft.questions if e.kind == "roll" and e.who == source.id]
            harm = [each for each in own if each.text == "Damage"]
            for roll in harm:
                assert terms(attack.damage) == terms(roll.dice.short), attack.plan.name
            if attack.roll:
                dice, bonus = terms(attack.roll)
                aimed = [each for each in own if each not in harm]
                assert dice == sorted(d for each in aimed for d in terms(each.dice.short)[0])
                strike = next(each for each in draft.remarks if each.kind == "strike")
                assert strike.number == sum(each.answer for each in aimed) + bonus


def test_the_groggy_have_4_less_on_each_save_and_score(qapp, tmp_path):
    sheet = Sheet.of(under(PIP, "groggy"), standard_rulebook("deeds"))
    saves = [value_figure(sheet, key) for key in ("reflex", "fortitude", "will")]
    assert [each.text for each in saves] == ["+0", "-3", "-2"]
    assert "−4  Groggy" in saves[0].explanation
    scores = [value_figure(sheet, key) for key in ("strength", "luck")]
    assert [(each.text, each.rolls) for each in scores] == [("11", "roll −4"), ("11", "roll ≤7")]
    peasants = [under(adventurer(name, "", "club").changed(levels=()), "groggy") for name in "AB"]
    text = text_of(*printed(tmp_path / "four.pdf", *peasants).pages)
    assert "Strength roll -4" in text.replace("−", "-")
