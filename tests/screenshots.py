"""Draws the manual's pictures from the real window and the samples.

Run it as python tests/screenshots.py. It needs pdftoppm and ImageMagick.
"""

import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog

from support.brewing import Brewer
from support.building import Builder
from support.paper import printed
from support.player import Player
from support.screens import find, named, press, select, showing
from support.tracker import Gm
from tablekeep.screens.campaign.samples import open_sample
from tablekeep.screens.playtest.panel import PlaytestPanel
from tablekeep.screens.simulator.panel import SimulatorPanel
from tablekeep.shell.preferences import THEME, Preferences
from tablekeep.shell.window import MainWindow
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.character import Award
from tablekeep_rules.library.library import Library

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"


def shoot(window, name, theme="light"):
    window.prefer(THEME, theme)
    window.toast.hide()
    QTest.qWait(400)
    shown = next(iter(showing(window, QDialog)), window)
    shown.grab().save(str(IMAGES / f"{name}.png"))


def party_of(window, system):
    open_sample(window.workspace, system)
    return window.workspace.party(window.workspace.campaign)


def players_side(window, scratch):
    gem = party_of(window, "steven-universe")[0]
    wizard = next(each for each in party_of(window, "deeds") if each.answer("spells"))
    player = Player(window, wizard)
    player.use("Staff")
    player.throw(14, 3, 4)
    shoot(window, "sheet", "dark")
    sentry = party_of(window, "dsas")[0]
    browser = window.go("abilities")
    browser.character.choose(sentry.id)
    QTest.keyClicks(browser.search, "blow")
    browser.reveal("dsas/overpowering-blow")
    shoot(window, "abilities")
    printed(scratch / "sheets.pdf", sentry, gem, wizard)
    subprocess.run(["pdftoppm", "-r", "52", "-png", scratch / "sheets.pdf", scratch / "page"])
    pages = sorted(scratch.glob("page-*.png"))[:3]
    frame = ["-tile", "3x", "-geometry", "+6+6", "-background", "#888", "-depth", "8"]
    subprocess.run(["montage", *pages, *frame, IMAGES / "printed.png"], check=True)


def gms_side(window):
    window.go("journal")
    shoot(window, "journal")
    screen = window.go("encounters")
    QTest.qWait(500)
    while find(screen, SimulatorPanel).busy:
        QTest.qWait(100)
    shoot(window, "encounter")
    gm = Gm(window)
    gm.press("2. Deserters' Bend")
    names = [name for name in gm.rows if not name.endswith((" B", " C"))]
    gm.start_in_order("Maren Ashby", *(name for name in names if name != "Maren Ashby"))
    gm.press("Maren Ashby", "Start the fight")
    gm.harm("Orrun Mossback", "9")
    gm.condition("Ridge Poacher A", "stunned 1")
    gm.select("Oathless Sergeant")
    gm.press("Wooden Wand", "Empower Spell")
    gm.keys("5 4")
    # The odds from here are worked out in the background.
    QTest.qWait(8000)
    shoot(window, "fight")
    Brewer(window).new("Rending Blow", start="Over time")
    shoot(window, "homebrew", "dark")


def merging(window, scratch):
    """Shows a character that was changed both at home and here."""
    hero, file = party_of(window, "dsas")[1], scratch / "Maren.tablekeep"
    window.go("characters", hero.id)
    with patch.object(QFileDialog, "getSaveFileName", return_value=(str(file), "")):
        window.run("export-file")
    at_home = {"money": {"gold": 3}, "notes": "Pim knows who lit the forge."}
    file.write_text(json.dumps(json.loads(file.read_bytes()) | at_home), "utf-8")
    window.workspace.replace(hero.changed(awards=(Award(xp=50),), money={"gold": 40}), label="Play")
    window.open_files([file])
    shoot(window, "merge")
    press(window, "Cancel")


def playtesting(window):
    panel = find(window.go("homebrew", "playtest"), PlaytestPanel)
    select(named(panel, "Length"), "A quick look")
    press(panel, "Playtest")
    while panel.running.busy:
        QTest.qWait(100)
    shoot(window, "playtest")


def building(window):
    builder = Builder.new(window)
    builder.begin("dsas", level=2)
    builder.press("Savage")
    builder.next()
    builder.spend(strength=5, agility=2, spirit=1)
    builder.next()
    builder.press("Wildhammer Dwarf")
    shoot(window, "builder")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ |= {"QT_QPA_PLATFORM": "offscreen", "TABLEKEEP_LIBRARY": folder}
        IMAGES.mkdir(exist_ok=True)
        app = QApplication([])
        window = MainWindow(Workspace(Library()), Preferences())
        window.resize(1280, 720)
        window.start()
        players_side(window, Path(folder))
        merging(window, Path(folder))
        playtesting(window)
        gms_side(window)
        building(window)
        window.close()
