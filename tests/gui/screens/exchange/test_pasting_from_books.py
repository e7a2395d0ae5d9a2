import pytest
from PySide6.QtGui import QGuiApplication

from support.brewing import Brewer
from support.cast import VEX
from support.paper import printed, text_of
from support.pasted import CINDER_STEP
from support.player import Player
from support.screens import assert_usable, named, press, showing, texts
from tablekeep.screens.exchange.import_dialog import ImportDialog
from tablekeep.widgets import DropDown
from tablekeep.widgets.paste_dialog import PasteDialog
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.packs.table_rows import labelled_rows


def pasted(window, screen, text):
    QGuiApplication.clipboard().setText(text)
    press(screen, "Paste from a book…")
    (dialog,) = showing(window, PasteDialog)
    return dialog


def choose(dialog, name, label):
    named(dialog, name, DropDown).setCurrentText(label)


@pytest.fixture
def gm(window, workspace):
    workspace.save(Campaign(id="other", system="deeds", name="Other"))
    workspace.set_campaign("other")
    return Brewer(window)


def test_a_spell_is_corrected_and_reaches_the_sheet_and_paper(window, tmp_path):
    vex = Player(window, VEX)
    vex.tab("Spells")
    dialog = pasted(window, vex.page, CINDER_STEP)
    assert_usable(dialog, within=(960, 540))
    dialog.grid.item(1, 1).setText("many")
    press(dialog, "Use it")
    assert "Level cannot be “many”." in texts(dialog)
    dialog.grid.item(1, 1).setText("3")
    press(dialog, "Use it")
    spell = vex.saved.written("spells")[-1]
    assert (spell["name"], spell["level"], len(spell["results"])) == ("Cinder Step", 3, 3)
    assert named(vex.page, "Duration").text() == "1 turn"
    paper = " ".join(text_of(*printed(tmp_path / "vex.pdf", vex.saved).pages).split())
    assert "Page: 41" in paper
    assert "boots" in paper


def test_several_spells_reach_the_sheet_as_one_step_to_undo(window):
    vex = Player(window, VEX)
    vex.tab("Spells")
    dialog = pasted(window, vex.page, f"{CINDER_STEP}\nGlow\nLevel: 1\n12-13 Dim.\n14+ Bright.")
    dialog.grid.item(dialog.grid.rowCount() - 1, 1).setText("Blinding.")
    press(dialog, "Use it")
    cinder, glow = vex.saved.written("spells")[-2:]
    assert (cinder["name"], list(cinder["bands"])) == ("Cinder Step", ["14-15", "16-19", "20+"])
    assert (glow["name"], list(glow["results"])) == ("Glow", ["Dim.", "Blinding."])
    window.workspace.undo_stack.undo()
    assert vex.saved.written("spells") == VEX.written("spells")


def test_the_homebrew_editor_takes_a_table_and_a_spell(window, gm):
    gm.new("Sky", kind="Table")
    dialog = pasted(
        window, window.current_screen, "| d6 | Sky |\n|-|-|\n| 1-3 | Sun |\n| 4,5 | Fog |"
    )
    dialog.grid.item(1, 0).setText("5-6")
    press(dialog, "Use it")
    assert [(row.at, row.cells) for row in gm.entry("sky").rows] == [(1, ("Sun",)), (5, ("Fog",))]
    assert gm.control("Rows").toPlainText() == "1-4  Sun\n5-6  Fog"
    assert gm.entry("sky").columns == ("d6", "Sky")
    gm.press("Back to the packs")
    gm.new("Cinder Step", kind="Spell")
    press(pasted(window, window.current_screen, CINDER_STEP), "Use it")
    assert gm.entry("cinder-step").own["save"] == "Reflex vs. check"


def test_a_column_and_the_encoding_are_changed_in_the_preview(window, workspace, tmp_path):
    path = tmp_path / "foes.csv"
    path.write_bytes("Name,Vim,AC,Agility\nŻółta żmija,7,2,3\nDuch,?,1,1\n".encode("cp1250"))
    window.open_files([path])
    (dialog,) = showing(window, ImportDialog)
    assert any("no HP column" in each for each in texts(dialog))
    choose(dialog, "Column", "Vim")
    choose(dialog, "Is read as", "Hit Points")
    choose(dialog, "Encoding", "Central European (cp1250)")
    assert any("Duch (row 3, column Vim) is left out" in each for each in texts(dialog))
    press(dialog, "Import")
    assert [(foe.name, foe.values["max_hp"]) for foe in workspace.documents(Foe)] == [
        ("Żółta żmija", 7)
    ]


def test_an_imported_table_shows_its_rows_and_can_be_mended(window):
    QGuiApplication.clipboard().setText("Sky\n1-3 Sun\n3-6 Fog")
    window.run("paste")
    (dialog,) = showing(window, ImportDialog)
    assert "1-2  Sun\n3-6  Fog" in texts(dialog)
    named(dialog, "Correct it").click()
    named(dialog, "Mend the text").setPlainText("Sky\n1-3 Sun\n4-6 Fog")
    press(dialog, "Read it again")
    (pack,) = dialog.to_save().items
    assert b"at = 4" in pack.data


def offered(window, text):
    QGuiApplication.clipboard().setText(text)
    window.run("paste")
    (dialog,) = showing(window, ImportDialog)
    return dialog


def test_import_takes_what_was_mended_without_a_second_reading(window, workspace):
    dialog = offered(window, "Name,HP,AC,Agility\nOx,9,2,3\nElk,nine,1,1\n")
    dialog.list.select(dialog._model.items[-1])
    named(dialog, "Mend the text").setPlainText("Elk,ten,1,1")
    press(dialog, "Import")
    assert not workspace.documents(Foe)
    named(dialog, "Mend the text").setPlainText("Elk,10,1,1")
    press(dialog, "Import")
    hp = {foe.name: foe.values["max_hp"] for foe in workspace.documents(Foe)}
    assert hp == {"Ox": 9, "Elk": 10}


def test_all_that_is_pasted_goes_into_one_pack_that_is_on(window, workspace, gm):
    for text in ("d6 Sky\n1-3 Sun\n4-6 Fog", CINDER_STEP, "d6 Sky\n1-5 Hail\n6 Fog"):
        press(offered(window, text), "Import")
    assert workspace.campaign.packs == ("pasted-deeds",)
    pack = Pack(workspace.library.find("pack", "pasted-deeds"))
    assert [each.name for each in pack.entry_sources] == ["Sky", "Cinder Step", "Sky 2"]
    QGuiApplication.clipboard().setText(CINDER_STEP)
    window.run("paste")
    assert not showing(window, ImportDialog)


def test_a_pasted_table_shows_its_ranges_and_is_rolled_on(window, workspace, gm):
    press(offered(window, "2d6 Mood\n5 or less Cross\n6-8 Cross\n9+ Cross"), "Import")
    rulebook = workspace.rulebooks.for_document(workspace.campaign)
    assert labelled_rows(rulebook.entries["mood"]) == [
        ("5 or less", "Cross"),
        ("6-8", "Cross"),
        ("9+", "Cross"),
    ]
    window.go("abilities", "deeds/mood")
    press(window.current_screen, "Roll 2d6")
    assert any(each.endswith(": Cross") for each in texts(window.current_screen))
