"""What is typed anywhere in the window is understood, or refused with a reason."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTableView

from support.cast import BRANN, HILD
from support.player import Player
from support.prepping import dialog_of, enter
from support.screens import named, press, showing, texts
from support.tracker import Gm
from tablekeep.screens.sheet.gear_table import COUNT
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.foe import Foe


def says(window, words):
    return any(words in text for text in texts(window))


@pytest.fixture
def gm(window):
    gm = Gm.setting_up(window, [HILD], "Ogre hp 30 ac 12 1d6")
    gm.start_in_order("Ogre", HILD.name)
    gm.press("Start the fight")
    return gm


@pytest.fixture
def campaign(window):
    campaign = Campaign(system="dsas", name="Ashen Pass", party=(BRANN.id,))
    window.workspace.save(campaign, BRANN)
    window.workspace.set_campaign(campaign.id)
    return window.go("campaign")


def test_dice_in_a_rows_box_are_rolled_and_logged(gm):
    gm.harm("Ogre", "3d1+1")
    assert gm.hp("Ogre") == 26
    assert "3d1+1 = 4 (3d1: 1 1 1)" in gm.log
    gm.harm("Ogre", "5 fire")
    assert gm.hp("Ogre") == 26
    assert says(gm.window, "“fire” does not belong")


def test_dice_in_a_sheets_hp_box_are_rolled_and_shown(window):
    brann = Player(window, BRANN)
    full = brann.pools["hp"]
    brann.fill("Damage or healing", "3d1!")
    assert brann.pools["hp"] == full - 3
    assert says(window, "3d1 = 3 (3d1: 1 1 1)")


def test_money_takes_a_change_and_a_sum(window):
    hild = Player(window, HILD.changed(money={"gp": 34}))
    hild.tab("Gear")
    for typed, gold in (("+10", 44), ("-4", 40), ("40+25", 65), ("lots", 65)):
        hild.fill("Gp", typed)
        assert hild.saved.money == {"gp": gold}
    assert says(window, "“lots” is not a number")


def test_a_count_in_the_gear_table_takes_a_change(window):
    hild = Player(window, HILD)
    hild.tab("Gear")
    table = named(hild.page, "Gear", QTableView)
    cell = table.model().index(0, COUNT)
    before = cell.data()
    table.edit(cell)
    QTest.keyClicks(window.focusWidget(), "+2\r")
    showing(window)
    assert table.model().index(0, COUNT).data() == before + 2


def test_an_override_takes_a_change_too(window):
    brann = Player(window, BRANN)
    brann.press("Armor Class")
    before = int(brann.figure("Armor Class").figure.text)
    brann.fill("Override with", "+2")
    assert brann.figure("Armor Class").figure.text == str(before + 2)
    brann.fill("Override with", "2.5")
    assert brann.figure("Armor Class").figure.text == str(before + 2)
    assert says(window, "Type a whole number.")


def test_a_refused_number_holds_its_dialog_open(campaign, workspace):
    press(campaign, "Award XP")
    dialog = dialog_of(campaign)
    enter(dialog, "XP for each", "ten")
    press(dialog, "Award")
    assert dialog.isVisible() and says(dialog, "“ten” is not a number")
    assert workspace.party(workspace.campaign)[0].xp == BRANN.xp


def test_either_spelling_gives_the_condition(gm):
    gm.condition("Ogre", "paralyzed")
    assert gm.chips("Ogre") == ["Paralysed"]


@pytest.mark.parametrize(("answer", "chip"), [("Prone", "Prone"), ("Just a label", "Proen")])
def test_a_near_miss_offers_the_condition(gm, answer, chip):
    gm.condition("Ogre", "proen")
    assert gm.chips("Ogre") == []
    gm.press(answer)
    assert gm.chips("Ogre") == [chip]


def test_a_second_enter_takes_the_offer(gm):
    gm.condition("Ogre", "blinded")
    gm.enter("")
    assert gm.chips("Ogre") == ["Blind"]


def test_a_foe_typed_as_an_ally_joins_the_party(window):
    gm = Gm.setting_up(window, [BRANN], "Water Spirit hp 12 ac 1 1d6+3 ally")
    (spirit,) = (each for each in gm.page.running.fight if each.name == "Water Spirit")
    assert spirit.side == "party" and not spirit.has("ally")


def test_an_encounter_takes_a_hidden_ally_on_one_line(campaign, window, workspace):
    press(campaign, "New encounter")
    enter(window.go("encounters"), "Add a foe", "Water Spirit hp 12 1d6+3 hidden ally")
    (group,) = workspace.documents(Encounter)[0].groups
    assert (group.side, group.hidden, group.foe.tags) == ("party", True, ())


def test_a_new_abilitys_name_is_added_as_text(window, workspace):
    screen = window.go("foes")
    press(screen, "New foe")
    for name in ("Drags you under", "Study"):
        enter(screen, "Add an ability", name)
    (foe,) = workspace.documents(Foe)
    assert (foe.abilities, foe.details) == ((), {"Special": "Drags you under; Study"})
    enter(screen, "Special", " ")
    assert workspace.documents(Foe)[0].details == {}


@pytest.mark.parametrize(
    ("typed", "label", "advice"),
    [
        ("blessed 1d4 for 2 rounds", "Blessed 1d4", "These would count"),
        ("-1 attack against orcs 1 day", "-1 attack against orcs", "These would count"),
        ("seasick 4", "Seasick", "nothing is rolled"),
    ],
)
def test_a_label_in_a_fight_says_that_it_does_nothing(gm, typed, label, advice):
    gm.condition("Ogre", typed)
    (said,) = (each for each in texts(gm.page) if "is only a label" in each)
    assert said.startswith(f"“{label}”") and advice in said
    gm.condition("Ogre", "burning 1d4 2")
    assert not any("is only a label" in each for each in texts(gm.page))


def test_a_number_in_a_fights_effect_is_read_out_before_it_counts(gm):
    gm.select("Ogre")
    gm.keys("c")
    QTest.keyClicks(gm.page.window().focusWidget(), "-2 AC for 1d4 rounds")
    assert "For 1d4 rounds: −2 to Armor Class." in texts(gm.page)
    gm.enter("")
    assert next(each for each in gm.page.running.fight if each.name == "Ogre").number("ac") == 10
    assert not any("only a label" in each for each in texts(gm.page))
