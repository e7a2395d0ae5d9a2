"""The Characters screen with a large library: opening, editing and searching."""

import os
import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from subprocess import check_output
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.areas.window import START
from benchmarks.figure import Figure
from benchmarks.timing import seconds

CHARACTERS = 500
PLAY = "from benchmarks.areas.sheet import play; play(window)"


def measure(b: float) -> Iterator[Figure]:
    with TemporaryDirectory() as folder, patch.dict(os.environ, TABLEKEEP_LIBRARY=folder):
        fill(Path(folder))
        command = [sys.executable, "-c", START.replace("THEN", PLAY)]
        for line in check_output(command, text=True, cwd=Path(__file__).parents[2]).splitlines():
            name, taken, target = line.split("\t")
            yield Figure(name, float(taken) / b, at_most=float(target))


def fill(folder: Path) -> None:
    from tablekeep_rules.files.library import Library
    from tablekeep_rules.prep.samples import sample_of
    from tablekeep_rules.systems import SYSTEM_IDS

    heroes = cycle([hero for system in SYSTEM_IDS for hero in sample_of(system).party])
    copies = zip(range(CHARACTERS), heroes, strict=False)
    Library(folder).save(*(c.changed(id=f"c{n}", name=f"{n:03} {c.name}") for n, c in copies))


def play(window) -> None:
    from PySide6.QtWidgets import QApplication

    from tablekeep.widgets import SearchField
    from tablekeep_rules.character import edits
    from tablekeep_rules.character.character import Character
    from tablekeep_rules.combat.commands import SetHp

    screen, workspace = window.current_screen, window.workspace

    def settled(action):
        action()
        for _ in range(4):
            QApplication.processEvents()

    def report(name, target, action, repeats=24):
        print(name, seconds(lambda: settled(action), repeats=repeats), target, sep="\t")

    def modify():
        modified = edits.with_modifier(workspace.get(Character, "c1"), "ac", "Valor", 1)
        workspace.save(modified, label="Modify")

    settled(lambda: None)
    ids, wounds, typed = iter(range(1, CHARACTERS)), cycle((3, 7)), cycle(("a", "ar", "are", ""))
    report("Open a sheet", 0.5, lambda: screen.roster.list.select(f"c{next(ids)}"))
    settled(lambda: screen.reveal("c1"))
    report("Change HP on a sheet", 0.15, lambda: screen.page.ask(SetHp("c1", next(wounds))))
    report("Add a modifier on a sheet", 0.15, modify)
    search = screen.findChild(SearchField)
    report("A keystroke in the character search", 0.15, lambda: search.setText(next(typed)))
