"""Each game has a typeface for its titles, and emblems for its creatures and conditions."""

import pytest
import tomli
from PySide6.QtGui import QFontInfo

from support.cast import BRANN
from support.starters import VOSS, copy_of, hero, rulebook_of
from tablekeep import widgets as w
from tablekeep.theme.style import Theme
from tablekeep_resources import ROOT
from tablekeep_resources.emblems import emblem_codes
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.packs.game_pack import game_pack
from tablekeep_rules.packs.look import GameLook
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.views.emblems import character_emblem, entry_emblem, foe_emblem


@pytest.mark.parametrize(
    ("typeface", "family"),
    [("", "Fredoka"), ("cinzel", "Cinzel"), ("alfa-slab-one", "Alfa Slab One")],
)
def test_a_title_has_its_games_typeface_or_else_the_campaigns(qtbot, typeface, family):
    title = w.title("Evensong", typeface)
    page = w.panel(w.column(title))
    qtbot.addWidget(page)
    Theme(page).apply("light", typeface="fredoka")
    page.grab()
    assert QFontInfo(title.font()).family() == family


@pytest.mark.parametrize("system", ["dsas", "deeds", "steven-universe"])
def test_every_built_in_class_condition_and_foe_has_an_emblem_of_its_own(system):
    rulebook = BUILT_IN.rulebook(system)
    look = rulebook.game.look
    found = {each.name: entry_emblem(look, each) for each in rulebook.among("class", "condition")}
    found |= {foe.name: foe_emblem(look, foe) for foe in BUILT_IN[system].foes.values()}
    last_resorts = ("", "emblem:alert-circle", "emblem:sword-cross")
    assert [name for name, emblem in found.items() if emblem in last_resorts] == []


def test_a_characters_emblem_is_that_of_its_class_or_else_its_profession():
    assert character_emblem(BUILT_IN.rulebook("dsas"), BRANN) == "emblem:shield"
    threshold = rulebook_of(copy_of("threshold"))
    assert character_emblem(threshold, VOSS) == "emblem:medal"
    assert character_emblem(threshold, hero("Nobody")) == "emblem:account"


@pytest.mark.parametrize(
    ("name", "tags", "emblem"),
    [
        ("Giant Rat", ["undead"], "rodent"),
        ("Pirate", ["undead"], "skull"),
        ("It", [], "sword-cross"),
    ],
)
def test_a_game_that_declares_no_emblems_gets_the_usual_ones(name, tags, emblem):
    assert foe_emblem(GameLook(), Foe(system="mine", name=name, tags=tags)) == f"emblem:{emblem}"


def test_the_usual_emblems_exist():
    usual = tomli.loads((ROOT / "emblems.toml").read_text(encoding="utf-8"))
    assert set(usual.values()) <= emblem_codes().keys()


def test_a_misspelt_emblem_is_reported_with_the_likely_name():
    file = copy_of("plain", ('"shield-account"', '"wizzard-hat"'))
    assert "wizard-hat" in "".join(map(str, game_pack(file.id, file).mistakes))


def test_an_emblem_is_drawn_in_place_of_initials(qtbot, themed):
    def drawn(name, icon):
        return w.Avatar(name, icon=icon).grab().toImage()

    assert drawn("Brann", "emblem:paw") == drawn("Zik", "emblem:paw") != drawn("Zik", "emblem:fire")
