from unittest.mock import Mock

import pytest
from PySide6.QtCore import QLocale
from PySide6.QtGui import QPageSize
from PySide6.QtPrintSupport import QPrinterInfo
from PySide6.QtWidgets import QFileDialog, QProgressBar, QPushButton

from support.cast import BRANN, GNOLL, YSOLDE
from support.import_samples import read_files
from support.paper import opened, text_of
from support.screens import assert_usable, find, named, press, texts
from tablekeep.printing.dialog import PrintDialog, open_printing
from tablekeep.printing.offers import offers
from tablekeep.printing.options import usual_paper
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.draft import Draft

CAMPAIGN = Campaign(
    system="dsas", name="Ashen Pass", party=(BRANN.id, YSOLDE.id), house_rules={"rounding": "up"}
)


@pytest.fixture
def desk(qtbot, workspace, pdf_file, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(pdf_file), ""))
    workspace.save(BRANN, YSOLDE, CAMPAIGN)
    workspace.set_campaign(CAMPAIGN.id)

    class Desk:
        def open(self, *documents):
            self.dialog = PrintDialog(workspace, None, documents)
            qtbot.addWidget(self.dialog)
            self.dialog.show()
            self.settle()
            return self.dialog

        def settle(self):
            qtbot.waitUntil(lambda: not self.dialog.progress.busy)

        def pick(self, field, label):
            choice = named(self.dialog, field)
            assert choice.findText(label) >= 0
            choice.setCurrentText(label)
            self.settle()

        def press(self, name):
            press(self.dialog, name)
            self.settle()

    return Desk()


@pytest.mark.parametrize(("region", "paper"), [("en_US", "letter"), ("pl_PL", "a4")])
def test_the_paper_follows_the_region(region, paper):
    before = QLocale()
    QLocale.setDefault(QLocale(region))
    try:
        assert usual_paper() == paper
    finally:
        QLocale.setDefault(before)


@pytest.mark.parametrize(
    ("command", "title"),
    [("print", "blank sheet"), ("export-pdf", "blank sheet"), ("print-reference", "reference")],
)
def test_the_file_menu_works_with_nothing_selected(qtbot, window, command, title):
    window.go("dice")
    window.run(command)
    dialog = find(window, PrintDialog)
    qtbot.waitUntil(lambda: dialog.printout is not None)
    assert dialog.printout.title.endswith(title)
    assert_usable(dialog, within=(960, 540))


def test_the_export_is_what_the_preview_shows(desk, pdf_file):
    dialog = desk.open(BRANN)
    desk.pick("Pages", "The whole party")
    desk.pick("Paper", "A4")
    assert len(dialog.preview.pages) == 3
    assert "3 pages" in texts(dialog)
    named(dialog, "Fillable PDF").setChecked(True)
    desk.press("Export PDF…")
    pdf = opened(pdf_file)
    assert (len(pdf.pages), pdf.pages[0].mediabox.height) == (3, 842)
    assert f"dsas|{YSOLDE.id}|pool:ap" in pdf.get_fields()
    assert [each.house_rules for each in read_files([pdf_file])] == [{"rounding": "up"}] * 2
    assert not dialog.isVisible()


def test_the_reference_follows_the_campaign_only_for_its_own_game(desk):
    dialog = desk.open()
    desk.pick("Pages", "Rules reference")
    assert "As played in Ashen Pass" in dialog.preview.pages[0].every_text()
    desk.pick("Game", "Steven Universe RPG")
    assert "As played in Ashen Pass" not in dialog.preview.pages[0].every_text()


def test_a_character_in_a_fight_prints_as_the_fight_has_it(desk, workspace, pdf_file):
    fight = workspace.fights.start(SavedFight(system="dsas"), [commands.Add(BRANN)])
    fight.commit(Draft(fight.fight, commands.SetHp(BRANN.id, 9)))
    desk.open(BRANN)
    desk.press("Export PDF…")
    assert read_files([pdf_file])[0].state == PlayState(wounds=10)


def test_a_fight_prints_its_encounters_page_with_the_party(desk, workspace):
    ambush = Encounter(system="dsas", campaign=CAMPAIGN.id, groups=(Group(foe=GNOLL),))
    workspace.save(ambush)
    (page,) = desk.open(SavedFight(system="dsas", encounter=ambush.id)).preview.pages
    assert "Ysolde" in " ".join(page.every_text())


def test_a_long_export_shows_progress_and_cancelling_leaves_no_file(desk, pdf_file):
    dialog = desk.open(CAMPAIGN)
    dialog.progress.slice_seconds = 0
    named(dialog, "Export PDF…").click()
    bar = find(dialog, QProgressBar)
    assert bar.isVisible()
    assert 0 < bar.value() < bar.maximum()
    find(dialog.progress, QPushButton).click()
    assert not dialog.progress.busy
    assert not pdf_file.exists()
    desk.press("Export PDF…")
    assert pdf_file.exists()


def test_a_failed_export_says_why_and_keeps_the_dialog_open(desk, pdf_file):
    pdf_file.mkdir()
    dialog = desk.open(BRANN)
    desk.press("Export PDF…")
    assert any("cannot be written" in text for text in texts(dialog))
    assert dialog.isVisible()


def test_nothing_to_print_is_said_and_cannot_be_exported(desk, workspace):
    assert "Ability cards" not in [label for _, label in offers(workspace, [GNOLL])]
    dialog = desk.open(Character(system="dsas", name="Nobody"))
    desk.pick("Pages", "Ability cards")
    assert "Nobody has no abilities to put on cards." in texts(dialog)
    assert not named(dialog, "Export PDF…").isEnabled()


def test_the_printer_gets_its_own_paper_and_the_pages_asked_for(desk, pdf_file, monkeypatch):
    def choose(printer, _parent):
        printer.setOutputFileName(str(pdf_file))
        printer.setPageSize(QPageSize(QPageSize.PageSizeId.Letter))
        printer.setFromTo(2, 2)
        return Mock()

    monkeypatch.setattr("tablekeep.printing.printer.QPrintDialog", choose)
    monkeypatch.setattr(QPrinterInfo, "availablePrinterNames", lambda: ["Inkjet"])
    dialog = desk.open(CAMPAIGN)
    desk.pick("Paper", "A4")
    desk.press("Print…")
    (page,) = opened(pdf_file).pages
    assert "Ysolde" in text_of(page)
    assert page.mediabox.height == 792
    assert dialog.printout.options.paper == "letter"


def test_windows_with_no_printer_says_so(desk, monkeypatch):
    monkeypatch.setattr("tablekeep.printing.printer.sys", Mock(platform="win32"))
    monkeypatch.setattr(QPrinterInfo, "availablePrinterNames", list)
    dialog = desk.open(CAMPAIGN)
    desk.press("Print…")
    assert "Windows has no printer set up. Add one, or export a PDF." in texts(dialog)


def test_closing_the_dialog_drops_its_work(window):
    dialog = open_printing(window.workspace, window, [BRANN])
    dialog.progress.slice_seconds = 0
    named(dialog, "Ink").choose(False)
    assert dialog.progress.busy
    dialog.reject()
    assert not dialog.progress.busy
