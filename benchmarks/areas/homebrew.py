"""Starting, fighting and editing with a large pack switched on."""

import os
from collections.abc import Iterator
from functools import partial
from itertools import count, cycle
from pathlib import Path

from benchmarks.figure import Figure
from benchmarks.real_window import begin_a_fight, figures_of, play_out, start_in_b, until_painted

ENTRIES = 5_000


def measure(b: float) -> Iterator[Figure]:
    for entries in (0, ENTRIES):
        fill(Path(os.environ["TABLEKEEP_LIBRARY"]), entries)
        yield Figure(f"Start with a pack of {entries:,} entries", start_in_b(), at_most=3.2)
    yield from figures_of(play, b)


def fill(folder: Path, entries: int) -> None:
    """Copies of the built-in abilities, items and conditions, one of which each hero has."""
    from tablekeep.workspace.workspace import _OPEN_CAMPAIGN
    from tablekeep_rules.documents.kinds import PackFile
    from tablekeep_rules.editing.homebrew.templates import copy_of
    from tablekeep_rules.library.library import Library
    from tablekeep_rules.packs.registry import BUILT_IN
    from tablekeep_rules.packs.samples import sample_of
    from tablekeep_rules.packs.writing import entry_text, header_text

    rulebook = BUILT_IN.rulebook("dsas")
    originals = cycle(rulebook.among("ability", "item", "condition"))
    texts = [
        entry_text(
            each.kind, copy_of(rulebook, each, f"e{n}") | {"id": f"e{n}", "name": f"Entry {n}"}
        )
        for n, each in zip(range(entries), originals, strict=False)
    ]
    pack = PackFile("large", "\n".join((header_text("Large", "dsas"), *texts)).encode())
    campaign, party, encounters = sample_of("dsas")
    for place, hero in enumerate(party if entries else ()):
        first, *later = hero.levels
        first = first.with_answer("picks", (*first.picked("picks"), f"e{1000 + place}"))
        party[place] = hero.changed(levels=(first, *later))
    Library(folder).save(pack, campaign.changed(packs=(pack.id,)), *party, *encounters)
    (folder / _OPEN_CAMPAIGN).write_text(campaign.id)


def play(window, b: float) -> Iterator[Figure]:

    from tablekeep_rules.engine import commands

    def timed(name, target, action, repeats=15):
        return Figure(name, until_painted(action, repeats) / b, at_most=target)

    running = begin_a_fight(window.workspace)
    do = partial(play_out, running)
    yield timed("First visit to the fight", None, lambda: window.go("fight", running.id), repeats=1)
    yield timed("Next turn", 0.15, lambda: do(commands.NextTurn()))
    targets = cycle(running.fight.combatants)
    yield timed("Damage", 0.15, lambda: do(commands.Hurt((next(targets),), 1, True)))
    yield timed("First visit to Homebrew", None, lambda: window.go("homebrew"), repeats=1)
    screen, numbers = window.current_screen, count()
    yield timed(
        "Open an entry", None, lambda: screen.reveal(f"dsas/e{20 + next(numbers)}"), repeats=5
    )
    rename = screen.editor.form.name.committed.emit
    yield timed("Save a change to it", None, lambda: rename(f"Name {next(numbers)}"), repeats=5)
