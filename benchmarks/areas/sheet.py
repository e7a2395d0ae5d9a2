"""The Characters screen with a large library: opening, editing and searching."""

import os
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.figure import Figure
from benchmarks.real_window import figures_of, until_painted

CHARACTERS = 500


def measure(b: float) -> Iterator[Figure]:
    with TemporaryDirectory() as folder, patch.dict(os.environ, TABLEKEEP_LIBRARY=folder):
        fill(Path(folder))
        yield from figures_of(play, b)


def fill(folder: Path) -> None:
    from tablekeep_rules.library.library import Library
    from tablekeep_rules.packs.registry import BUILT_IN
    from tablekeep_rules.packs.samples import sample_of

    heroes = cycle([hero for system in BUILT_IN.ids for hero in sample_of(system).party])
    copies = zip(range(CHARACTERS), heroes, strict=False)
    Library(folder).save(*(c.changed(id=f"c{n}", name=f"{n:03} {c.name}") for n, c in copies))


def play(window, b: float) -> Iterator[Figure]:
    from tablekeep_rules.documents.character import Character
    from tablekeep_rules.engine.commands import SetHp
    from tablekeep_rules.engine.commands.attacked import Attacked
    from tablekeep_rules.engine.creature import edits
    from tablekeep_rules.views.lines import Doing

    until_painted(lambda: window.resize(1280, 720))
    screen, workspace = window.current_screen, window.workspace

    def timed(name, target, action, repeats=24):
        return Figure(name, until_painted(action, repeats) / b, at_most=target)

    def modify():
        modified = edits.with_modifier(workspace.get(Character, "c1"), "ac", "Valor", 1)
        workspace.save(modified, label="Modify")

    ids, wounds, typed = iter(range(1, CHARACTERS)), cycle((3, 7)), cycle(("a", "ar", "are", ""))
    yield timed("Open a sheet", 0.5, lambda: screen.roster.list.select(f"c{next(ids)}"))
    until_painted(lambda: screen.reveal("c1"))
    yield timed("Change HP on a sheet", 0.15, lambda: screen.page.ask(SetHp("c1", next(wounds))))
    yield timed("Add a modifier on a sheet", 0.15, modify)
    attack = Doing("attack", screen.page.sheet.attacks[0].key)
    yield timed("Roll an attack from a sheet", 0.15, lambda: screen.page.ask(attack))
    # Every blow must wound, since only then is the character saved and drawn again.
    workspace.save(edits.with_modifier(workspace.get(Character, "c1"), "max_hp", "Stout", 99))
    blow = Attacked("c1", "c1", None, "1", ("ignores-armor",))
    yield timed("Be attacked on a sheet", 0.15, lambda: screen.page.ask(blow))
    until_painted(window.focus_search)
    search = window.search_field()
    yield timed("A keystroke in the character search", 0.15, lambda: search.setText(next(typed)))
