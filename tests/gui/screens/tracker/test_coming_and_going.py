"""Foes run, players come back, hazards are prepared, and the screen is found as it was left."""

import pytest
from PySide6.QtGui import QColor, QImage

from support.cast import HILD, NIX
from support.prepping import enter
from support.screens import press
from support.tracker import Gm
from tablekeep.screens.tracker import handout
from tablekeep.workspace.handout import Handout
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.state import ABSENT, Effect, PlayState
from tablekeep_rules.views.secrets import for_players


def rats(window, count=3, party=(HILD, NIX)):
    gm = Gm.setting_up(window, party, f"Rat x{count} hp 3 ac 10 1d3")
    gm.start_in_order("Hild", "Rat A")
    gm.press("Start the fight")
    return gm


def test_one_key_marks_all_who_failed_morale_as_fled(window):
    gm = rats(window, party=[HILD])
    gm.harm("Rat A", "9")
    gm.keys("i")
    gm.enter(2, 19)
    assert gm.sees("Rat B is fleeing.")
    gm.keys("u")
    assert [each.name for each in gm.page.running.fight if each.has("fled")] == ["Rat B"]
    assert not gm.sees("is fleeing.")


def test_one_who_missed_the_start_rolls_initiative_on_coming_back(window):
    away = NIX.changed(state=PlayState(effects=(Effect(ABSENT, lasts="removed"),)))
    gm = rats(window, party=[HILD, away])
    gm.keys("f")
    gm.enter("Nix")
    assert gm.asked.startswith("Nix: Initiative")
    gm.enter("=25")
    first = next(iter(gm.page.running.fight))
    assert (first.name, first.initiative, gm.acting) == ("Nix", 25, "Hild")


def test_a_hazard_is_prepared_in_an_encounter_and_joins_its_fight(window):
    campaign = Campaign(system="deeds", name="Fens", party=(HILD.id,))
    cellar = Encounter(system="deeds", name="Cellar", campaign=campaign.id)
    window.workspace.save(HILD, campaign, cellar)
    window.workspace.set_campaign(campaign.id)
    screen = window.go("encounters")
    screen.reveal(cellar.id)
    enter(screen, "Add a foe", "clock: Rising tide init 12 3 rounds; the floor floods")
    press(screen, "Rising tide: hidden")
    shown = for_players(window.workspace.get(Encounter, cellar.id))
    assert b"tide" not in shown.to_json()
    press(screen, "Run")
    (tide,) = (each for each in Gm(window).page.running.fight if each.is_hazard)
    assert (tide.name, tide.initiative, tide.hidden) == ("Rising tide", 12, True)
    assert tide.note == "the floor floods"


def test_folds_and_the_handout_outlast_a_restart(window, open_window, tmp_path, monkeypatch):
    picture = QImage(8, 6, QImage.Format.Format_RGB32)
    picture.fill(QColor("red"))
    picture.save(str(path := tmp_path / "map.png"))
    monkeypatch.setattr(handout, "file_to_open", lambda *_: path)
    gm = rats(window, 8, [HILD])
    gm.select("Rat B")
    gm.page.header.handout.click()
    press(gm.screen.handout_dialog, "Choose picture…")
    press(gm.screen.handout_dialog, "Show")
    window.close()
    path.unlink()
    again = Gm(open_window())
    order = again.page.order
    assert not order.is_folded(order.group_of[again.rows["Rat B"].id])
    assert again.screen.show_player_view().handout.picture.size() == picture.size()
    again.page.header.uncover.click()
    again.window.close()
    assert Gm(open_window()).screen.show_player_view().handout.picture is None


@pytest.mark.parametrize(("bonus", "fleeing"), [("+1", ["Rat A", "Rat B", "Rat C"]), ("+2", [])])
def test_a_group_makes_one_morale_roll_with_a_one_off(window, bonus, fleeing):
    gm = rats(window, party=[HILD])
    gm.select("Rat B")
    gm.keys("g")
    gm.check("One roll for all: Morale")
    gm.keys("b")
    gm.enter(bonus, 9)
    assert [each.name for each in gm.page.running.fight if each.has("fleeing")] == fleeing
    assert str(gm.log).count("needing 11") == 1


def test_another_campaigns_players_do_not_see_the_handout(window, open_window):
    gm, workspace = rats(window, party=[HILD]), window.workspace
    workspace.hand_out(Handout("A riddle"))
    assert gm.screen.player_view.handout.text == "A riddle"
    workspace.save(other := Campaign(system="deeds", name="Thursdays"))
    workspace.set_campaign(other.id)
    assert not gm.screen.player_view.handout.text
    window.close()
    assert not open_window().go("fight").show_player_view().handout.text
