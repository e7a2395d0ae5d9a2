from PySide6.QtWidgets import QFileDialog

from support import cast
from support.brewing import Brewer
from support.packs import REAVER, pack_file
from support.prepping import choose_from_menu, dialog_of
from support.screens import assert_usable, press, texts
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.views.sheet import Sheet

PACK = pack_file(REAVER)
RHEA = cast.hero("Rhea", "human", "reaver", (6, 3, 2), "gash")


def install(gm, file=PACK):
    campaign = gm.workspace.campaign.changed(packs=(file.id,), party=("brann", "rhea"))
    gm.workspace.save(file, RHEA, campaign)


def sheet(workspace, character_id):
    character = workspace.get(Character, character_id)
    return Sheet.of(character, workspace.rulebook_for(character))


def test_switched_off_she_is_listed_with_a_notice_and_every_choice_comes_back(gm, open_window):
    install(gm)
    gm.press("On in this campaign")
    screen = gm.window.go("characters", "rhea")
    assert any("Reaver does nothing while" in text for text in texts(screen))
    gm.workspace.save(RHEA.changed(notes="Edited meanwhile."))
    gm.window.close()
    again = Brewer(open_window())
    again.press("On in this campaign")
    assert [each.entry.id for each in sheet(again.workspace, "rhea").abilities][-2:] == [
        "thick-skin",
        "gash",
    ]


def test_a_hand_edit_is_picked_up_and_its_mistake_is_listed(gm, qtmodeltester):
    install(gm)
    overview = gm.screen.overview
    path = gm.workspace.library.path_of(PACK)
    gm.open("thick-skin")
    path.write_bytes(PACK.data.replace(b"add = 2", b"add = 12").replace(b"= 3 }", b'= "d" }'))
    gm.workspace.refresh()
    assert gm.control("Amount").text() == "12"
    assert sheet(gm.workspace, "rhea").who.number("ac") == 1 + 12
    gm.press("Back to the packs")
    assert gm.sees("mine.toml, line 25, “Bleeding”, effect 1, steps 1, amount:")
    gm.press("Only mistakes")
    assert [each.id for each in overview.entries.proxy.items] == ["bleeding"]
    for model in (overview.packs.proxy, overview.entries.proxy):
        qtmodeltester.check(model)
    gm.window.resize(960, 540)
    assert_usable(gm.screen, within=(960, 540))


def test_the_builder_opens_on_a_character_whose_pick_has_a_mistake(gm):
    install(gm, pack_file(REAVER.replace("ap = 1 }", "mana = 1 }")))
    screen = gm.window.go("characters", "rhea")
    assert any("“Gash”, rules 1, cost" in text for text in texts(screen))
    press(screen, "Level up")
    assert screen.builder.character.levels[0].picked("picks") == ("gash",)


def test_a_pack_with_a_broken_header_is_listed_with_the_reason(gm):
    gm.workspace.save(PackFile("odd", b"name = 'Odd'"))
    assert gm.sees("odd.toml, game: The pack names no game")
    gm.workspace.save(PackFile("odd", b"game = 'chess'"))
    assert gm.sees("The game “chess” is not in your library")


def test_a_pack_is_exported_deleted_and_imported_again(gm, tmp_path, monkeypatch):
    path = tmp_path / "Shared.toml"
    for dialog in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(path), ""))
    install(gm)
    gm.press("Export…")
    assert path.read_bytes() == b'pack_id = "mine"\n' + PACK.data
    choose_from_menu(gm.screen, "More for this pack", "Delete pack")
    assert gm.entry("gash") is None and gm.sees("No homebrew yet")
    gm.press("Import…")
    assert gm.entry("gash").pack == "Mine"
    path.write_bytes(PACK.data.replace(b"add = 2", b"add = 3"))
    gm.press("Import…")
    press(dialog_of(gm.screen), "Replace mine")
    assert sheet(gm.workspace, "rhea").who.number("ac") == 1 + 3
    assert len(gm.workspace.documents(PackFile)) == 1


def test_a_new_pack_is_on_and_can_be_renamed(gm):
    gm.press("New pack…")
    press(dialog_of(gm.screen), "Create")
    gm.type("Pack name", "Relics")
    gm.new("Orb", kind="Item")
    assert gm.entry("orb").pack == "Relics"


def test_a_house_rule_shows_whose_numbers_change_before_it_applies_and_undoes(gm):
    gm.screen.reveal("house-rules")
    assert gm.sees("Default: Down (Tablekeep’s own") and gm.sees(
        "Default: Once (a reading of the author’s text)"
    )
    gm.choose("Strength and HP", "At every level")
    assert gm.sees("Brann — Hit Points: 19 → 22")
    assert gm.workspace.campaign.house_rules == {}
    gm.window.resize(960, 540)
    assert_usable(gm.screen, within=(960, 540))
    gm.press("Apply")
    assert sheet(gm.workspace, "brann").who.max_hp == 22
    gm.window.run("undo")
    assert gm.workspace.campaign.house_rules == {}
    assert gm.control("Strength and HP").currentText() == "Once"


def test_a_house_rule_takes_a_typed_number_and_nothing_else(gm):
    gm.screen.reveal("house-rules")
    gm.choose("Death", "Something else…")
    gm.type("Your own Death", "soon")
    assert gm.sees("Type a whole number")
    gm.type("Your own Death", "4")
    assert gm.sees("No number on a sheet changes")
    gm.press("Apply")
    assert gm.workspace.campaign.house_rules == {"death": "4"}
