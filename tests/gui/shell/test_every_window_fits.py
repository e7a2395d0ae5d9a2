"""Every window fits a laptop's 1280×720 screen, less its task bar."""

import importlib
import pkgutil

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QScreen
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMenu

import tablekeep
from support.journal import open_page, write_files
from support.screens import press, showing, usability_faults
from tablekeep import widgets as w
from tablekeep.screens.campaign.promotion import ask_to_promote
from tablekeep.screens.campaign.samples import open_sample
from tablekeep.screens.encounters.logs import LogDialog
from tablekeep.screens.encounters.pickers import Picker, foe_row
from tablekeep.screens.encounters.playing import encounters_in, play
from tablekeep.screens.foes.editor import FoeDialog
from tablekeep.screens.homebrew.new_entry import NewEntryDialog
from tablekeep.screens.homebrew.new_game import NewGameDialog
from tablekeep.screens.homebrew.pack_files import ask_for_new_pack
from tablekeep.screens.journal import commands as page_commands
from tablekeep.screens.journal.versions import VersionsDialog
from tablekeep.screens.sheet.cropping import CropDialog
from tablekeep.screens.sheet.personalise import FormDialog, LooksDialog
from tablekeep.screens.tracker.handout import HandoutDialog
from tablekeep.screens.tracker.player_view import PlayerView
from tablekeep.screens.treasure.card import open_form
from tablekeep.shell import actions
from tablekeep.shell.licences import LicencesDialog
from tablekeep.shell.preferences import TEXT_SIZE
from tablekeep.widgets.paste_dialog import TableDialog, WriteUpDialog
from tablekeep_rules.building import personal
from tablekeep_rules.building.preview import Build

SCREEN = QSize(1280, 672)
# The rest is for the title bar.
ROOM = QSize(1280, 640)
COMMANDS = ("print", "print-reference", "recover", "preferences", "help", "keys", "about", "search")
BUTTONS = {
    "campaign": ("Set the day", "Rest", "Pass time", "Award XP"),
    "journal": ("The record of each evening",),
}


def open_each(window, folder, monkeypatch):
    """Opens one window or screen at a time, and yields a name for it."""
    workspace = window.workspace
    campaign = open_sample(workspace, "deeds")
    party, encounter = workspace.party(campaign), encounters_in(workspace, campaign)[0]
    hero, foe, rulebook = party[0], encounter.groups[0].foe, workspace.rulebook_for(party[0])
    build, kind = Build(hero, rulebook), next(iter(rulebook.game.kinds.values()))
    journal = open_page(window, "# The mill\n\n> [!treasure] 20 gold, a rope\n\n- [ ] Roll 1d6")
    play(workspace, encounter)
    for screen_id in window.entries:
        window.go(screen_id)
        yield screen_id
    for screen_id, buttons in BUTTONS.items():
        for button in buttons:
            press(window.go(screen_id), button)
            yield button
    ask_for_new_pack(workspace, window)
    yield "a new pack"
    sheets = window.go("characters", hero.id)
    for command in COMMANDS:
        yield window.run(command) or command
    sheets.open_in_window()
    yield "a sheet"

    file = folder / "hero.tablekeep"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(file), ""))
    window.run("export-file")
    file.write_text(file.read_text("utf-8").replace(hero.name, "Another name"), "utf-8")
    window.open_files([file])
    yield "merging"
    actions.import_text(window, "Name,Count,HP,AC,Damage\nRat,3,4,0,1d8\n")
    yield "importing"
    actions.import_pages(window, write_files(folder / "vault", {"Page.md": "Other words"}))
    yield "importing pages"
    page_commands.ask_to_rename(journal, "Page.md")
    yield "renaming"
    ask_to_promote(window, workspace, [hero.changed(id=f"n{n}", level=0) for n in range(12)])
    yield "promoting"
    open_form(window, workspace, campaign, campaign)
    yield "treasure"
    for make in (
        lambda: LogDialog(window, workspace, encounter),
        lambda: Picker(window, "Add foes", "Add", lambda each: foe_row(workspace, each), [foe]),
        lambda: FoeDialog(window, foe, rulebook, "A foe"),
        lambda: NewEntryDialog(window, workspace, None),
        lambda: NewGameDialog(window, workspace),
        lambda: VersionsDialog(window, workspace, workspace.pages.journal, "Page.md"),
        lambda: CropDialog(window, QImage(3000, 4000, QImage.Format.Format_Mono)),
        lambda: LooksDialog(window, workspace, build),
        lambda: FormDialog(window, workspace, build, personal.entry_form(build, "morale")),
        lambda: HandoutDialog(window),
        lambda: TableDialog(window, "Paste a table", print),
        lambda: WriteUpDialog(window, kind, print),
        lambda: LicencesDialog(window),
        lambda: PlayerView(window),
    ):
        (opened := make()).show()
        yield type(opened).__name__


def kinds_of(base):
    """The classes of the product that are made from `base`, and from which no other is made."""
    ours = [each for each in base.__subclasses__() if each.__module__.startswith("tablekeep.")]
    return {kind for each in ours for kind in kinds_of(each) or {each}}


@pytest.mark.parametrize("text_size", ["100", "130"])
def test_every_window_fits_and_has_its_controls_named(window, tmp_path, monkeypatch, text_size):
    monkeypatch.setattr(QScreen, "availableSize", lambda _: SCREEN)
    window.prefer(TEXT_SIZE, text_size)
    window.resize(ROOM)
    faults, seen = [], set()
    for name in open_each(window, tmp_path, monkeypatch):
        showing(window)
        others = [each for each in QApplication.topLevelWidgets() if each.isVisible()]
        others = [each for each in others if each.parentWidget() and not isinstance(each, QMenu)]
        assert others or name in window.entries, f"{name} opened nothing"
        for shown in others or [window]:
            seen.add(type(shown))
            found = usability_faults(shown) and usability_faults(shown)
            if shown.size().boundedTo(ROOM) != shown.size():
                found.append(f"it is {shown.width()}×{shown.height()}")
            faults += [f"{name}: {fault}" for fault in found]
        for shown in others:
            shown.close()
    assert not faults, "\n".join(faults)
    for module in pkgutil.walk_packages(tablekeep.__path__, "tablekeep."):
        importlib.import_module(module.name)
    assert kinds_of(QDialog) | kinds_of(w.OwnWindow) <= seen
