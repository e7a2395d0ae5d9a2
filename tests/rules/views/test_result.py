"""What a result's card says, and the chances that go before it."""

from fractions import Fraction

from support.cast import CULTIST, HILD, JO, ONYX, VEX, foe
from support.skirmish import Skirmish
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.editing.fusing import fusion_of
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.views.result import is_eventful, result_of

WYRM = foe("deeds", "Wyrm", 44, "1d10", ac=15)


def bars(result):
    return [(each.name, each.before, each.after) for each in result.touched]


def test_a_hit_has_its_dice_a_headline_and_a_bar():
    result = result_of(Skirmish(HILD, WYRM).attack("Hild", "Wyrm", dice=[12, 3, 4]))
    assert [(each.sides, each.shown) for each in result.dice] == [(20, 12), (5, 3), (8, 4)]
    assert (result.headline, result.summary) == ("Hit for 8", "A hit, 16 against AC 15")
    assert bars(result) == [("Wyrm", 44, 36)] and result.moment is None


def test_no_bar_moves_before_the_last_die():
    fight = Skirmish(HILD, WYRM)
    draft = Draft(fight.fight, fight.attack_command("Hild", "Wyrm"))
    assert result_of(draft).headline == ""
    for face in (12, 3):
        draft = draft.answering({draft.open[0].key: face})
    assert (result_of(draft).headline, bars(result_of(draft))) == ("Hit", [("Wyrm", 44, 44)])


def test_each_moment_takes_the_headline_in_a_colour_of_its_own():
    gem = Skirmish(ONYX, foe("steven-universe", "Beast", 9, "1d4"))
    drafts = {
        "Critical hit": Skirmish(HILD, CULTIST).attack("Hild", "Cultist", dice=[20, 5, 8, 1]),
        "Down": Skirmish(HILD, CULTIST).hurt("Cultist", 8),
        "Fumble": Skirmish(HILD, WYRM).attack("Hild", "Wyrm", dice=[1, 3, 2]),
        "Corruption": Skirmish(VEX, WYRM).attack("Vex", "Wyrm", "Ember Lash", dice=[2, 1, 7]),
        "Dead": (fight := Skirmish(HILD, WYRM)).do(
            commands.AddEffect(fight.ids("Hild"), Effect("dead", lasts="removed"))
        ),
        "Poof!": Skirmish(ONYX).hurt("Onyx", 20, dice=[3]),
        "Fusion": gem.do(
            commands.Merge(gem.ids(["Onyx", "Beast"]), fusion_of([ONYX, JO], gem.fight.rulebook))
        ),
    }
    results = [result_of(each) for each in drafts.values()]
    assert [each.headline for each in results] == list(drafts)
    assert len({each.tone for each in results}) == len(drafts)


def test_luck_turns_a_corruption_into_a_lost_spell():
    fight, luck = Skirmish(VEX, WYRM), ["Luck Against Corruption"]
    result = result_of(fight.attack("Vex", "Wyrm", "Ember Lash", dice=[2, 1], take=luck))
    _, vex = result.touched
    assert result.headline == "Spell lost"
    assert (vex.gained, vex.changes) == (("Spell Lost: Ember Lash",), ("Luck 11 → 10",))


def test_a_deed_that_fails_says_why():
    def reason(*dice):
        draft = Skirmish(HILD, WYRM).attack("Hild", "Wyrm", "Fighty Deed", dice=dice)
        return [each.text for each in result_of(draft).quotes]

    assert reason(2, 5) == ["The Deed fails: the attack missed."]
    assert reason(15, 2, 1) == ["The Deed fails with 2: it needs 3 or more."]


def test_the_chances_of_casting_follow_the_deed_die():
    chances = Skirmish(VEX, WYRM).odds("Vex", "Wyrm", "Ember Lash").chances
    # On a d5, a 1 corrupts and a 1 or 2 loses the spell. One of the 2nd level needs a 4 or 5 and
    # a hit, which against AC 15 takes a d20 of 11 or 10.
    assert chances == {
        "corruption": Fraction(1, 5),
        "spell-lost": Fraction(2, 5),
        "spell-works": Fraction(10 + 11, 100),
    }


def test_passing_the_turn_is_no_result():
    fight = Skirmish(HILD, WYRM)
    assert not is_eventful(fight.next_turn())
    assert is_eventful(fight.hurt("Wyrm", 3))
