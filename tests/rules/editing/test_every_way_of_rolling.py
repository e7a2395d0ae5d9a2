"""What should help a roll helps it, in every way of rolling that a new game can have."""

from fractions import Fraction
from functools import cache

import pytest

from support.skirmish import Skirmish
from tablekeep_rules.dice.odds import Odds
from tablekeep_rules.dice.one_off import OneOff
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.documents.character import Adjustment, Character
from tablekeep_rules.documents.foe import Foe, FoeAttack, Save
from tablekeep_rules.documents.own_fight import OwnFight
from tablekeep_rules.editing.game_forms import edited
from tablekeep_rules.editing.game_rolls import set_style
from tablekeep_rules.editing.new_game import new_game, original_named
from tablekeep_rules.editing.prep.foe_form import saves, usual_dc
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.commands.attacked import Attacked
from tablekeep_rules.engine.creature.explained import Part
from tablekeep_rules.engine.fight.alone import seat
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.odds import forecast
from tablekeep_rules.engine.procedures.checks import checks_of
from tablekeep_rules.packs.game_pack import game_pack
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.packs.rulebook import standard_of
from tablekeep_rules.views.attacked import attacked_form
from tablekeep_rules.views.lines import check_line

# For each check die: a stat to add, one to roll under, and a middling total with the first.
DICE = {
    "d20": (1, 11, 12),
    "2d6": (3, 7, 10),
    "3d6": (1, 11, 12),
    "d12": (4, 7, 11),
    "d10": (5, 6, 11),
    "d6": (7, 4, 11),
    "4dF": (10, 1, 10),
}
WAYS = [
    *(("plain", die, under, soaks) for die in DICE for under in (0, 1) for soaks in (0, 1)),
    ("embers", "", 0, 0),
    ("threshold", "", 1, 1),
    ("fortunes", "", 0, 1),
]
STARTERS = {"embers": (2, 2, 2), "threshold": (40, 40, 0), "fortunes": (1, 1, 7)}


class Table:
    """Ada and an eel, in a game that was made with the forms."""

    def __init__(self, starter, die, under, soaks):
        pack = game_pack("mine", new_game("mine", original_named(starter, BUILT_IN), BUILT_IN))
        changes = (
            lambda f: f.rename_value("might", "Brawn"),
            lambda f: f.set_setting([e.label for e in f.settings()].index("Check die"), die),
            lambda f: set_style(f, under=bool(under), soaks=bool(soaks)),
        )
        for change in changes if die else ():
            pack = game_pack("mine", edited(pack, change))
        self.rulebook, self.under, self.stat = standard_of(pack), under, pack.game.stats[0]
        *scores, middling = STARTERS.get(starter) or DICE[die]
        self.score, self.needs = scores[under], None if under else middling

    def fight(self, **changes):
        changes["fight"] = 40 * ("fight" in self.rulebook.game.values)
        changed = tuple(Adjustment(target=key, add=by) for key, by in changes.items() if by)
        stats = {self.stat: self.score}
        ada = Character(id="ada", system="mine", name="Ada", stats=stats, adjustments=changed)
        check = saves(self.rulebook)[0]
        save = Save(check=check, needs=self.needs or usual_dc(check, self.rulebook), damage="1")
        gaze = FoeAttack(name="Gaze", damage="0", save=save, area=True)
        eel = Foe(system="mine", name="Eel", values={"max_hp": 50}, attacks=(gaze,))
        return Skirmish(ada, eel, rulebook=self.rulebook, begin=False)

    def chance(self, roll, typed="", **changes):
        """Plays every total of the roll, and returns how often it succeeds."""
        fight = self.fight(**changes)
        command = {
            "check": commands.RollCheck("ada", self.stat, self.needs),
            "called": commands.RollCheck("ada", self.stat, self.needs or self.score + 1),
            "save": fight.attack_command("Eel", "Ada"),
            "attack": fight.attack_command("Ada", "Eel"),
        }[roll]
        draft = Draft(fight.fight, command)
        asked = draft.open[0]
        assert asked.who == "ada"
        draft = draft.granting(asked, OneOff.read(typed))
        asked, played = draft.open[0], Fraction()
        odds = Odds.of(asked.dice)
        for total, ways in odds.weights.items():
            after = draft.answering({asked.key: total - asked.dice.bonus})
            verdict = next(each.verdict for each in after.remarks if each.verdict)
            played += Fraction(ways, odds.total) * (verdict in ("pass", "hit", "critical"))
        if roll == "attack":
            plan, one_offs = fight.option("Ada", "Eel").plan, draft.one_offs
            shown = forecast(fight.fight, fight["Ada"], plan, fight["Eel"], one_offs=one_offs)
            assert shown.to_hit == played
        elif roll == "check" and self.under and not typed:
            check = checks_of(fight["Ada"])[0]
            odds = Odds.of(check.roll.dice)
            passing = sum(ways for total, ways in odds.weights.items() if total <= check.needs)
            assert Fraction(passing, odds.total) == played
        return played


table_of = cache(Table)


@pytest.mark.parametrize("roll", ["check", "called", "save", "attack"])
@pytest.mark.parametrize("way", WAYS, ids=str)
def test_advantage_and_a_bonus_help_and_their_opposites_hurt(way, roll):
    table = table_of(*way)
    usual, bonus = table.chance(roll), "to_hit" if roll == "attack" else "check_bonus"
    assert table.chance(roll, "dis") < usual < table.chance(roll, "adv")
    assert table.chance(roll, "-1") < usual < table.chance(roll, "+1")
    assert table.chance(roll, **{bonus: -1}) < usual < table.chance(roll, **{bonus: 1})
    if roll == "save":
        assert usual == table.chance("check")
    if roll != "attack":
        assert table.chance(roll, advantage=1) == table.chance(roll, "adv")
        assert table.chance(roll, advantage=-1) == table.chance(roll, "dis")
        assert table.chance(roll, "dis -1", advantage=1, check_bonus=1) == usual


def test_the_chances_of_a_d20_at_or_under_11():
    table = table_of("plain", "d20", 1, 0)
    assert table.chance("check", advantage=1) == 1 - Fraction(9, 20) ** 2
    assert table.chance("check", check_bonus=1) == Fraction(12, 20)
    blessed = checks_of(table.fight()["Ada"])[0].helped([Part("Blessing", Dice.of(1, 4))])
    assert (str(blessed.roll.dice), blessed.needs) == ("1d20-1d4", 11)


def test_a_bonus_shows_in_a_percentage_and_leaves_doubles_alone():
    fight = table_of("threshold", "", 1, 1).fight(check_bonus=10)
    assert "50%" in check_line(checks_of(fight["Ada"])[0])
    said = " ".join(fight.check("Ada", "Body", dice=[44]).lines)
    assert "needing 50 or under (+10 " in said and "Doubles" in said


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_a_lone_player_is_asked_for_what_decides_a_hit(way):
    starter, _, under, soaks = way
    fight = table_of(*way).fight(**{"guard" if starter == "embers" else "armor": 1}, max_hp=9)
    ada = fight["Ada"]
    seat(fight.fight, ada, OwnFight())
    form = attacked_form(ada)
    assert (form.asks_for_roll, form.asks_for_number) == (not soaks, under and not soaks)

    def wounds(roll):
        blow = Attacked("ada", "ada", roll, "3", needs=13 if form.asks_for_number else None)
        return Draft(fight.fight, blow).after["ada"].wounds

    if soaks:
        assert wounds(None) == 3 - 1
    else:
        hits, misses = (12, 13) if under else (2, 1) if starter == "embers" else (11, 10)
        assert wounds(hits) >= 3 and wounds(misses) == 0
