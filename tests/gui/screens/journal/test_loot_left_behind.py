"""What fallen foes carried is not forgotten when the evening ends."""

import os

import pytest

from support.cast import HILD
from support.journal import open_page
from support.screens import press, showing, texts
from support.tracker import Gm
from tablekeep.screens.treasure.form import HandOut
from tablekeep.workspace import evenings
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedFight


def test_loot_stays_beside_the_page_until_it_is_handed_out(window, qtbot):
    gm = Gm.setting_up(window, [HILD], "Rat, hp 3, ac 10, 1d3, carries 6 gp")
    gm.start_in_order("Hild", "Rat")
    gm.press("Start the fight")
    gm.harm("Rat", "=0")
    gm.end()
    screen = open_page(window, "The cellar.")
    qtbot.waitUntil(lambda: "Still on the bodies: 6 gp" in texts(screen))
    press(screen, "Draft a recap")
    press(screen, "Hand it out…")
    (form,) = showing(window, HandOut)
    form.accept()
    qtbot.waitUntil(lambda: "Still on the bodies: 6 gp" not in texts(screen))
    assert window.workspace.get(Character, HILD.id).money["gp"] == HILD.money.get("gp", 0) + 6


def test_loot_belongs_to_the_evening_of_its_fight_whenever_the_file_was_written(window):
    gm = Gm.setting_up(window, [HILD], "Rat, hp 3, ac 10, 1d3, carries 6 gp")
    gm.start_in_order("Hild", "Rat")
    gm.press("Start the fight")
    gm.harm("Rat", "=0")
    gm.end()
    workspace = window.workspace
    (file,) = workspace.documents(SavedFight)
    os.utime(workspace.library.path_of(file), (1, 1))
    assert [each.text for each in evenings.unclaimed(workspace, workspace.campaign)] == ["6 gp"]
    evenings.end(workspace)
    evenings.start(workspace)
    workspace.save(file.changed(name="Restored"))
    assert evenings.unclaimed(workspace, workspace.campaign) == []


@pytest.mark.parametrize("how", ["fled", "surrendered"])
def test_a_foe_who_leaves_alive_is_neither_looted_nor_told_of_as_defeated(window, how):
    foes = ("Rat, hp 3, ac 10, 1d3, carries 6 gp", "Thief, hp 9, ac 10, 1d3, carries a whistle")
    gm = Gm.setting_up(window, [HILD], *foes)
    gm.start_in_order("Hild", "Rat", "Thief")
    gm.press("Start the fight")
    gm.condition("Thief", how)
    gm.harm("Rat", "=0")
    gm.end()
    workspace = window.workspace
    assert gm.sees("6 gp")
    assert [each.text for each in evenings.unclaimed(workspace, workspace.campaign)] == ["6 gp"]
    recap = workspace.pages.journal.text(evenings.end(workspace))
    assert f"won a fight against Rat and Thief after a single round. Thief {how}." in recap
