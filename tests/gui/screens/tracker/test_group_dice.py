"""A group's real dice are typed in one run."""

from itertools import cycle

import pytest
from PySide6.QtCore import Qt

from support.cast import character
from support.screens import assert_usable, texts
from support.tracker import Gm

PLAYERS = ("Sam", "Kit", "Lou", "Max")


def funnel(window, foes="Beastman x10 hp 3 ac 12 1d6", players=PLAYERS, *, foes_first=False):
    """Each player has four villagers, and the players act in the order given."""
    party = [character("deeds", f"{each}{n}", player=each) for each in players for n in range(4)]
    gm = Gm.setting_up(window, party, foes)
    gm.start_by_sides(foes_first=foes_first)
    return gm


def lines(gm):
    return gm.page.runner.group.lines.source.items


def faces(gm):
    return [each.die and each.die[1] for each in lines(gm)]


def play_a_round(gm, ending):
    """Types each die that is asked for, followed by `ending(face, dice)`, and counts the keys."""
    d20s, others = cycle([15, 7, 19, 3, 11, 8, 13, 2, 17, 10, 5, 14]), cycle([3, 2, 3])
    keys = dice = 0
    while gm.page.running.fight.round == 1:
        gm.keys("e")
        keys += 1
        assert gm.page.runner.group, gm.acting
        while group := gm.page.runner.group:
            assert keys < 200, gm.asked
            typed = "\n"
            if not group.draft.complete:
                is_d20 = "d20" in gm.asked
                face = next(d20s if is_d20 else others)
                typed, dice = f"{face}{ending(face, is_d20)}", dice + 1
            gm.enter(typed[:-1]) if typed.endswith("\n") else gm.keys(typed)
            keys += len(typed)
    return keys, dice


def test_a_funnels_round_takes_one_key_for_each_digit_and_few_more(window):
    gm = funnel(window)
    keys, dice = play_a_round(gm, lambda face, is_d20: " " * (is_d20 and face <= 2))
    # With Enter after each die, these would take over 80 keys.
    assert dice == 31
    assert keys <= 57


@pytest.mark.parametrize("run", ["15 3 7 2 19 2", "15372 192", "15\n3\n7\n2\n19\n2"])
def test_spaces_and_enter_may_be_left_out_and_morale_waits(window, run):
    gm = funnel(window)
    gm.keys("e")
    for key in run:
        gm.enter("") if key == "\n" else gm.keys(key)
    assert faces(gm) == [15, 7, 2, 19]
    assert "Its allies check morale?" in lines(gm)[0].remark
    gm.enter("")
    assert any("Its allies check morale" in each for each in gm.buttons)
    assert_usable(window)
    gm.enter("")
    assert gm.hp("Beastman A", "Beastman B", "Beastman C", "Beastman D") == (0, 3, 3, 1)


def test_backspace_and_a_bonus_go_back_to_the_die_just_typed(window):
    gm = funnel(window)
    gm.keys("e7")
    gm.key(Qt.Key.Key_Backspace)
    gm.keys("8")
    assert faces(gm) == [8, None, None, None]
    gm.keys("9+2")
    assert (gm.focused.text(), faces(gm)[2]) == ("9+2", None)


def test_up_in_a_die_box_goes_to_the_line_above_and_adds_nothing(window):
    gm = funnel(window)
    gm.keys("e7")
    gm.key(Qt.Key.Key_Up)
    assert not any(each.draft.one_offs for each in gm.page.runner.group.turn.lines if each.draft)
    assert gm.page.runner.group.draft.command.actor == "sam0"


def test_a_face_that_the_die_lacks_stays_in_its_box(window):
    gm = funnel(window)
    gm.keys("e25 ")
    assert (gm.focused.text(), faces(gm)) == ("25 ", [None] * 4)


@pytest.mark.parametrize(("chance", "first"), [(0.0, "Sam"), (0.4, "Lou")])
def test_blows_are_spread_across_players_from_a_random_start(window, chance, first):
    gm = funnel(window, "Beastman x4 hp 3 ac 12 1d6", foes_first=True)
    gm.page.runner.panel.random = lambda: chance
    gm.keys("e")
    assert sorted(each.target[:3] for each in lines(gm)) == sorted(PLAYERS)
    assert lines(gm)[0].target[:3] == first


def test_the_card_and_the_players_screen_sum_up_the_turn(window):
    """Each villager has 2 HP and AC 10. The first blow is a critical hit, and the last misses."""
    gm = funnel(window, "Beastman x4 hp 3 ac 12 1d6", foes_first=True)
    gm.press("Players’ screen")
    gm.keys("e20")
    while gm.page.runner.group.turn.drafts == []:
        gm.enter(2)
    gm.keys("15 3 15 1 4")
    gm.enter("")
    result, view = gm.page.gm_panel.result_card.result, gm.screen.player_view
    view.grab()
    assert result.headline == view.fight.roll.headline == "3 hits, 2 down"
    assert [each.name[:3] for each in result.touched] == ["Sam", "Kit", "Lou"]
    assert result.summary.startswith("Beastman ×4 · Crit")
    assert result.summary.endswith("Dead: Sam0, Kit0")
    assert gm.sees("Crit Table M, 2")
    assert "Kit0 takes 3, Lou0 takes 1" in view.fight.roll.caption
    headings = [tuple(each) for each in view.fight.grouped_rows() if len(each) == 2]
    assert headings == [("Sam", "3 of 4"), ("Kit", "3 of 4"), ("Lou", "4 of 4"), ("Max", "4 of 4")]
    assert_usable(window)
    gm.keys("n")
    assert view.fight.roll is None


def test_of_a_hidden_groups_turn_the_players_see_only_their_own_harm(window):
    gm = funnel(window, "Beastman x2 hp 3 ac 12 1d6 hidden", foes_first=True)
    gm.press("Players’ screen")
    gm.keys("e15 1 4")
    gm.enter("")
    assert gm.page.gm_panel.result_card.result.headline == "1 hit"
    roll = gm.screen.player_view.fight.roll
    assert (roll.dice, roll.headline, roll.caption) == ([], "Sam0 is hurt", "Sam0 loses 1")


def test_one_fleeing_foe_does_not_label_the_mob(window):
    gm = funnel(window, players=["Sam"])
    gm.condition("Beastman J", "fleeing")
    gm.select("Beastman A")
    gm.keys("g")
    assert "1 fleeing" in gm.page.order.group_of[gm.rows["Beastman A"].id].summary(folded=True)
    shown = " ".join(texts(gm.page.selection))
    assert "1 fleeing" in shown
    assert "Fleeing" not in shown


def test_advantage_on_one_line_keeps_its_die_and_the_others(window):
    gm = funnel(window, "Beastman x3 hp 3 ac 12 1d6", foes_first=True)
    gm.keys("e43")
    gm.key(Qt.Key.Key_Up)
    gm.keys("b")
    gm.enter("adv")
    assert gm.sees("1d20 more")
    gm.fill("Attack", "2")
    assert faces(gm)[:2] == [4, 3]


def test_the_card_keeps_no_room_for_a_group_that_hurt_nobody(window):
    party = [character("deeds", "Sam")]
    gm = Gm.setting_up(window, party, "Beastman x3 hp 3 ac 12 1d6")
    gm.start_in_order("Sam", "Beastman A")
    gm.press("Start the fight")
    usual = gm.page.gm_panel.result_card.height()
    gm.press("Next turn")
    gm.keys("e")
    for _ in range(3):
        gm.enter("3")
    card = gm.page.gm_panel.result_card
    assert (gm.acting, card.result.touched) == ("Sam", [])
    assert card.height() <= usual
