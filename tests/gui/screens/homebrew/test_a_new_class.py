"""From an empty library to a player's own copy, without touching a file."""

from PySide6.QtWidgets import QFileDialog

from support.brewing import Brewer
from support.building import Builder
from support.paper import opened, text_of
from support.prepping import dialog_of, enter
from support.screens import press, texts
from support.tracker import Gm
from tablekeep.shell.preferences import Preferences
from tablekeep.shell.screens import SCREENS
from tablekeep.shell.window import MainWindow
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.library.library import Library

PATIENCE = 30_000


def make_the_class(window):
    gm = Brewer(window)
    gm.new("Reaver", kind="Class", button="Make your first entry")
    gm.type("Starting HP", 10)
    gm.type("Starting AP", 6)
    for name, pattern in (("Cleave", "Rider"), ("Parry", "Reaction"), ("Gash", "Over time")):
        gm.new(name, pattern, button="New ability…")
        gm.type("Description", f"How to {name.lower()}.")
        if name == "Gash":
            gm.type("Amount", 3)
        gm.press("Back to Reaver")


def build_rhea(window):
    """HP 10 + 3 + 6 + 4 + 4 = 27, AC 6, and a hatchet for 1d6+2."""
    builder = Builder.new(window)
    builder.begin("dsas", level=3)
    builder.press("Reaver")
    builder.next()
    builder.spend(strength=5, agility=2, spirit=1)
    builder.next()
    builder.press("Human")
    builder.next()
    for level, pick in enumerate(("Cleave", "Parry", "Gash"), 1):
        if level > 1:
            builder.type(f"Level {level} HP roll", 4)
        builder.press(pick)
        builder.next()
    builder.press("Guardian's Kit")
    builder.next()
    return builder.finish("Rhea")


def start_campaign(workspace, *party):
    workspace.save(Campaign(id="ash", system="dsas", name="Ashfall", party=party))
    workspace.set_campaign("ash")


def fight_an_ogre(window):
    gm = Gm(window)
    gm.press("New fight")
    gm.enter("Ogre hp 40 ac 0 2d8")
    gm.start_in_order("Rhea", "Ogre")
    gm.press("Start the fight")
    gm.attack("Ogre", "4 3", riders=("Cleave", "Gash"))
    assert gm.hp("Ogre") == 40 - (4 + 3 + 2)
    gm.enter("")
    gm.attack("Rhea", "8 8")
    gm.press("Rhea: Parry")
    gm.enter("")
    assert gm.hp("Rhea") == 27 - (16 // 2 - 6)
    gm.enter("")
    assert gm.hp("Ogre") == 31 - 3


def simulated(window, qtbot):
    screen = window.go("encounters")
    screen.simulator.assumptions.fights.show_value(500)
    press(screen, "New encounter")
    enter(screen, "Add a foe", "Troll hp 45 ac 0 2d10")
    panel = screen.simulator
    qtbot.waitUntil(lambda: panel.results is not None and not panel.busy, timeout=PATIENCE)
    return panel.results


def test_a_class_is_made_played_simulated_printed_and_sent(
    window, workspace, qtbot, tmp_path, monkeypatch
):
    def saving_to(name):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
        return tmp_path / name

    start_campaign(workspace)
    make_the_class(window)
    rhea = build_rhea(window)
    assert workspace.campaign.party == (rhea.id,)

    sent = saving_to("rhea.tablekeep")
    window.run("export-file")
    printed = saving_to("rhea.pdf")
    window.run("export-pdf")
    dialog = dialog_of(window)
    qtbot.waitUntil(lambda: not dialog.progress.busy)
    press(dialog, "Export PDF…")
    qtbot.waitUntil(printed.exists)
    paper = text_of(*opened(printed).pages)
    for words in ("Reaver", "How to cleave.", "How to parry.", "How to gash.", "HOMEBREW"):
        assert words in paper
    window.activateWindow()

    assert {"Cleave", "Parry", "Gash"} <= simulated(window, qtbot).used.keys()
    fight_an_ogre(window)

    theirs = Workspace(Library(tmp_path / "players-library"))
    player = MainWindow(theirs, Preferences(), SCREENS)
    qtbot.addWidget(player)
    player.start()
    player.open_files([sent])
    press(dialog_of(player), "Import")
    assert any("Level 3 Human Reaver" in text for text in texts(player))
    start_campaign(theirs, rhea.id)
    player.activateWindow()
    qtbot.waitUntil(player.isActiveWindow)
    fight_an_ogre(player)
    assert theirs.documents(PackFile) == []
    theirs.close()
