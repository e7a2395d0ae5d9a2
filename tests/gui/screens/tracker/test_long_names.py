"""In the turn order, a name matters more than the chip beside it."""

from PySide6.QtCore import QRect

from support.cast import HILD, foe
from support.tracker import Gm
from tablekeep.screens.tracker.order_delegate import chip_text, fitted_name, word_areas
from tablekeep.theme import scaled
from tablekeep.widgets.painting import text_width


def test_a_chip_shrinks_before_the_name_is_cut(window):
    gm = Gm.setting_up(window, [HILD], "Dagna Coldanvil hp 3 ac 10 1d3")
    gm.condition("Dagna Coldanvil", "stunned")
    row = gm.rows["Dagna Coldanvil"]
    words = QRect(0, 0, text_width(row.name, bold=True) + scaled(60), 26)
    name, [(_, chip)], _ = word_areas(row, words)
    assert fitted_name(row.name, name.width()) == row.name
    assert words.contains(chip)


def test_a_name_that_cannot_fit_is_cut_at_its_end_but_keeps_its_letter(window):
    assert fitted_name("Ridge Poacher B", text_width("Ridge Po… B", bold=True)) == "Ridge Po… B"
    assert fitted_name("Dagna Coldanvil", text_width("Dagna Co…", bold=True)) == "Dagna Co…"


def test_a_phases_chip_keeps_the_phases_name(window):
    wyrm = foe("deeds", "Wyrm", 20, phases=[{"name": "Molten", "at": 50}])
    gm = Gm.setting_up(window, [HILD], "Wyrm", bestiary=[wyrm])
    gm.press("Start the fight")
    gm.harm("Wyrm", "12")
    # Half its HP brings up morale, which Enter declines.
    gm.enter("")
    [chip] = gm.rows["Wyrm"].chips
    assert [chip_text(chip, scaled(each)) for each in (200, 50)] == ["Phase: Molten", "Molten"]
