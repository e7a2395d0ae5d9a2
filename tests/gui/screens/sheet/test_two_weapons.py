"""A lone player fights with two weapons and real dice."""

from support.cast import adventurer
from support.screens import showing
from tablekeep.play.asking import RollBox

PIP = adventurer("Pip", "halfling", "short-sword", gear=["dagger"])


def boxes(player):
    return [each.box.accessibleName() for each in showing(player.page.tray, RollBox)]


def both_hands(player, weapon="Short sword"):
    player.use(weapon)
    player.press("Two weapons")
    return player


def test_the_off_hand_is_asked_for_once_and_then_named(play):
    pip = both_hands(play(adventurer("Pip", "halfling", "short-sword", gear=["mace", "dagger"])))
    assert pip.page.tray.rolling.attempt.draft.open[0].text == "Off hand"
    pip.press("Dagger")
    pip.type(12, 2, 6, 12, 2, 4)
    assert "with Dagger: 4 (1d4)" in pip.result
    assert pip.callout.title == "Two weapons, Short sword and Dagger"
    both_hands(pip).type(12, 2, 6, 12, 2, 3)
    assert "with Dagger: 3 (1d4)" in pip.result
    pip.press("Mace")
    assert pip.callout.title == "Two weapons, Short sword and Mace"


def test_a_pair_of_daggers_fills_both_hands(play):
    pip = play(adventurer("Pip", "halfling", {"id": "dagger", "count": 2}))
    assert both_hands(pip, "Dagger").callout.title == "Two weapons, Dagger and Dagger"


def test_no_box_is_shown_that_another_may_displace(play):
    pip = both_hands(play(PIP))
    assert boxes(pip) == ["Attack", "Deed Die"]
    pip.type(12)
    assert boxes(pip) == ["Attack", "Deed Die"]


def test_a_refused_die_is_typed_over(play):
    pip = both_hands(play(PIP))
    pip.type(12, 2, 7, 4, 12, 2, 3)
    assert "with Short sword: 4 (1d6)" in pip.result


def test_the_result_tells_the_hands_apart(play):
    pip = both_hands(play(PIP))
    pip.type(16, 3, 5, 7, 5, 2, 2)
    assert [each.shown for each in pip.callout.counted] == [16, 3, 5, 2]
    amounts = pip.page.tray.rolling.questions.amounts.shown
    assert [each.field.accessibleName() for each in amounts] == [
        f"{nth}: Luck on the {roll}" for nth in ("1st", "2nd") for roll in ("attack", "damage")
    ]


def test_a_miss_is_taken_to_be_the_lower_attack(play):
    pip = both_hands(play(PIP))
    pip.type(10, 2, 5, 15, 2, 3)
    pip.page.tray.rolling.questions.call_a_miss()
    assert "with Dagger" in pip.result
    assert "with Short sword" not in pip.result
