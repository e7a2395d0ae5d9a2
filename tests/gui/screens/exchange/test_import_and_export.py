import json

import pytest
from pypdf import PdfWriter
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QFileDialog

from support.archives import export_archive
from support.cast import BRANN, GNOLL
from support.import_samples import SAMPLES
from support.screens import assert_usable, named, press, showing, texts
from tablekeep.screens.exchange.import_dialog import ImportDialog
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.library.library import Library

TAM = SAMPLES / "tam.json"
CAMPAIGN = Campaign(system="dsas", name="Fens", party=(BRANN.id,), house_rules={"rounding": "up"})


def preview(window):
    (dialog,) = showing(window, ImportDialog)
    return dialog


def paste(window, text):
    QGuiApplication.clipboard().setText(text)
    window.run("paste")
    return preview(window)


def names(workspace, kind):
    return [each.name for each in workspace.documents(kind)]


@pytest.fixture
def exported(tmp_path, monkeypatch):
    path = tmp_path / "exported"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    return path


def test_a_pdf_is_read_between_events_and_then_previewed(window, workspace, qtbot, tmp_path):
    writer = PdfWriter()
    writer.add_attachment("brann.json", BRANN.to_json())
    writer.write(tmp_path / "brann.pdf")
    window.open_files([tmp_path / "brann.pdf"])
    assert not showing(window, ImportDialog)
    qtbot.waitUntil(lambda: bool(showing(window, ImportDialog)))
    press(preview(window), "Import")
    assert names(workspace, Character) == ["Brann"]


def test_files_are_previewed_imported_shown_and_undone(
    window, workspace, monkeypatch, qtmodeltester
):
    files = [str(path) for path in (TAM, SAMPLES / "monsters.txt", SAMPLES / "marsh.toml")]
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (files, ""))
    window.run("import")
    dialog = preview(window)
    assert_usable(dialog, within=(960, 540))
    qtmodeltester.check(dialog.list.proxy)
    assert (dialog.preview.stat_block.sheet.who.name, names(workspace, Foe)) == ("Tam", [])
    dialog.list.select(("pack", "marsh"))
    assert "Mud Coat" in texts(dialog)
    press(dialog, "Import")
    assert [each.name for each in window.current_screen.current_documents()] == ["Tam"]
    assert (len(names(workspace, Foe)), names(workspace, PackFile)) == (2, ["marsh"])
    window.run("undo")
    assert names(workspace, Character) == names(workspace, Foe) == []


def test_a_repeat_is_just_shown_unless_it_differs(window, workspace):
    press(paste(window, TAM.read_text("utf-8")), "Import")
    window.go("dice")
    window.open_files([TAM])
    assert (showing(window, ImportDialog), window.screen_id) == ([], "characters")
    QGuiApplication.clipboard().setText(TAM.read_text("utf-8").replace("6", "5"))
    window.run("paste")
    press(window, "Replace or keep both…")
    dialog = preview(window)
    assert "Differs from yours in: Stats" in texts(dialog)
    named(dialog, "What to do with those you have").choose("replace")
    press(dialog, "Import")
    assert [each.stats["spirit"] for each in workspace.documents(Character)] == [5]


def test_dragged_cells_ask_for_their_game(window, workspace):
    cells = QMimeData()
    cells.setText("Name\tHP\tAC\tDamage\nImp\t6\t12\t1d4")
    how = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, cells, *how))
    named(preview(window), "Game").choose("deeds")
    press(preview(window), "Import")
    assert [(each.name, each.system) for each in window.current_screen.current_documents()] == [
        ("Imp", "deeds")
    ]


def test_a_bad_file_is_named_and_the_rest_come_in(window, workspace, tmp_path):
    window.open_files([tmp_path / "gone.json", TAM])
    assert any("gone.json cannot be read" in text for text in texts(preview(window)))
    press(preview(window), "Import")
    assert names(workspace, Character) == ["Tam"]


@pytest.mark.parametrize(("joins", "rounding"), [(False, "down"), (True, "up")])
def test_a_character_keeps_its_house_rules_unless_it_joins(window, workspace, joins, rounding):
    workspace.save(CAMPAIGN.changed(party=()))
    workspace.set_campaign(CAMPAIGN.id)
    dialog = paste(window, BRANN.to_json().decode())
    named(dialog, "Add to the party").setChecked(joins)
    press(dialog, "Import")
    assert workspace.rulebook_for(BRANN).house["rounding"] == rounding


def test_an_encounter_and_an_archive_open_their_campaign(window, workspace, tmp_path):
    window.open_files([SAMPLES / "ambush.json"])
    press(preview(window), "Import")
    assert [each.name for each in window.current_screen.current_documents()] == ["Reed ambush"]
    elsewhere = Library(tmp_path / "elsewhere")
    elsewhere.save(CAMPAIGN, BRANN)
    export_archive(elsewhere, tmp_path / "fens")
    window.open_files([tmp_path / "fens"])
    press(preview(window), "Import")
    assert (window.screen_id, workspace.party(workspace.campaign)) == ("campaign", [BRANN])


def test_an_export_has_house_rules_and_the_fights_wounds_but_no_gm_notes(
    window, workspace, exported
):
    workspace.save(BRANN.changed(gm_notes="A spy."), CAMPAIGN)
    window.go("characters", BRANN.id)
    window.run("export-file")
    window.open_files([exported])
    assert showing(window, ImportDialog) == []
    running = workspace.fights.start(SavedFight(system="dsas"), [commands.Add(BRANN)])
    running.commit(Draft(running.fight, commands.Hurt((BRANN.id,), 4, ignore_armor=True)))
    window.run("export-file")
    file = json.loads(exported.read_bytes())
    assert (file["state"]["wounds"], file["house_rules"]) == (4, {"rounding": "up"})
    window.run("copy-markdown")
    chat = QGuiApplication.clipboard().text()
    assert chat.startswith("# Brann")
    assert "spy" not in chat + exported.read_text("utf-8")
    window.run("export-markdown")
    assert exported.read_text("utf-8") == chat


def test_the_bestiary_comes_back_from_its_spreadsheet(window, workspace, exported):
    window.run("export-bestiary")
    assert "Barrow Rattler" in exported.read_text("utf-8")
    window.open_files([exported])
    assert (showing(window, ImportDialog), workspace.documents(Foe)) == ([], [])
    workspace.save(GNOLL)
    window.run("export-bestiary")
    workspace.delete(GNOLL)
    window.open_files([exported])
    press(preview(window), "Import")
    assert workspace.documents(Foe) == [GNOLL]


def test_a_character_imported_on_the_campaigns_page_joins_its_party(window, workspace):
    workspace.save(BRANN, CAMPAIGN)
    window.go("campaign", CAMPAIGN.id)
    press(paste(window, TAM.read_text("utf-8")), "Import")
    assert [each.name for each in workspace.party(workspace.campaign)] == ["Brann", "Tam"]
    assert window.screen_id == "campaign"
    box = paste(window, (SAMPLES / "peasant.txt").read_text("utf-8")).join
    assert (box.text(), box.isChecked()) == ("Not for Fens, which plays dSAS", False)
