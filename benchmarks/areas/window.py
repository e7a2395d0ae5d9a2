"""Starting the window, and the first visit to each screen, with a usual library and a large one."""

import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from shutil import copytree, rmtree
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.figure import Figure
from benchmarks.real_window import (
    begin_a_fight,
    figures_of,
    open_screen,
    start_in_b,
    until_filled,
    until_painted,
)
from benchmarks.timing import BARE_WINDOW, in_b, process_seconds, quick, rounds, seconds

# Characters and foes.
SIZES = ((50, 100), (500, 1_000), (5_000, 10_000))
# Up to this many characters, no click may hold the window for more than 0.5 B.
USUAL_SIZE = 500
# The screens that appear a part at a time.
IN_PARTS = ("fight", "journal")
# Long enough for every screen, game and file to have been loaded.
SETTLED_MS = 6_000
# Between a quick typist's keys.
TYPING_MS = 80


def measure(b: float) -> Iterator[Figure]:
    # A measured window imports this module, and would count the 4 MB that this brings with it.
    from unittest.mock import patch

    yield Figure("Start with an empty library", start_in_b(), at_most=3.2)
    for characters, foes in SIZES:
        if quick() and characters > USUAL_SIZE:
            continue
        with TemporaryDirectory() as folder, patch.dict(os.environ, TABLEKEEP_LIBRARY=folder):
            fill(characters, foes)
            size = f"{characters:,} characters, {foes:,} foes"
            yield from _opening(size, Path(folder), is_large=characters > USUAL_SIZE)


def _opening(size: str, library: Path, *, is_large: bool) -> Iterator[Figure]:
    from tablekeep.shell.screens import SCREENS

    yield Figure(f"Start with {size}", start_in_b(), at_most=3.2)
    yield Figure("  The same with its cache deleted", in_b(lambda: _uncached_start(library), 3))
    if sys.platform == "linux":
        yield from figures_of(memory, 200 if is_large else 150)
    else:
        figures_of(settle)
    for screen in SCREENS[1:]:
        target = 0.5 if not is_large else 1 if screen.id == "foes" else None
        yield from _first_visit(screen.id, screen.title, target)
    taken = in_b(lambda: figures_of(search_foes)[0].value, repeats=3)
    yield Figure("  First search among foes", taken, at_most=None if is_large else 0.5)
    (library / ".open-campaign").rename(library / ".closed")
    yield Figure("  Start with no campaign open, so three games", start_in_b(), at_most=3.2)
    (library / ".closed").rename(library / ".open-campaign")
    figures_of(leave_in_mid_fight)
    yield Figure("  Start in mid-fight", start_in_b(), at_most=3.2)
    figures_of(leave_on_characters)
    yield from _first_visit("fight", "a fight under way", None if is_large else 0.5)
    taken = in_b(lambda: figures_of(visit_later, "fight")[1].value, repeats=3)
    yield Figure("  The same once the window has been idle", taken, at_most=0.5)
    if not is_large:
        yield from _longest_holds(change_the_look)
        yield from _longest_holds(make_homebrew)
        with TemporaryDirectory() as scratch:
            _write_imports(Path(scratch))
            yield from _longest_holds(import_files, scratch)


def _longest_holds(play: Callable[..., Iterator[Figure]], *arguments: str) -> Iterator[Figure]:
    def run() -> list[Figure]:
        """The library is put back afterwards, so that no run finds what another has made."""
        with TemporaryDirectory() as scratch:
            library = Path(os.environ["TABLEKEEP_LIBRARY"])
            copytree(library, Path(scratch, "kept"))
            figures = figures_of(play, *arguments)
            rmtree(library)
            copytree(Path(scratch, "kept"), library)
        return figures

    runs = [
        [(name, taken / bare) for name, taken, *_ in run()]
        for bare in (process_seconds("-c", BARE_WINDOW) for _ in rounds(5))
    ]
    for same in zip(*runs, strict=True):
        yield Figure(f"  {same[0][0]}", median(taken for _, taken in same), at_most=0.5)


def _uncached_start(library: Path) -> float:
    rmtree(library / ".settings" / "cache")
    return seconds(lambda: figures_of(leave_on_characters), repeats=1)


def _first_visit(screen_id: str, title: str, target: float | None) -> Iterator[Figure]:
    def taken(which: int) -> float:
        return figures_of(visit, screen_id)[which].value

    name = f"  First visit to {title}, at once"
    if screen_id in IN_PARTS:
        yield Figure(f"{name}: longest hold", in_b(lambda: taken(0), repeats=7), at_most=target)
        yield Figure(f"{name}: until all is shown", in_b(lambda: taken(1), repeats=3))
    else:
        yield Figure(name, in_b(lambda: taken(1), repeats=7), at_most=target)


def fill(characters: int, foes: int) -> None:
    """Random characters of levels 1 to 10 with portraits, in all three games, and a campaign."""
    from random import Random

    from tablekeep_rules.building import random_character
    from tablekeep_rules.library.library import Library
    from tablekeep_rules.packs.bestiary import bestiary
    from tablekeep_rules.packs.registry import BUILT_IN
    from tablekeep_rules.packs.samples import sample_of

    random, library = Random(characters), Library()
    games = zip(range(characters), cycle(map(BUILT_IN.rulebook, BUILT_IN.ids)))
    copies = zip(range(foes), cycle(bestiary([], *BUILT_IN)))
    campaign, party, encounters = sample_of("dsas")
    library.save(
        *(
            random_character(rulebook, random.randint(1, 10), random).changed(portrait=_portrait(n))
            for n, rulebook in games
        ),
        *(foe.changed(id=f"foe-{n}", name=f"{foe.name} {n}") for n, foe in copies),
        *(campaign, *party, *encounters),
    )
    (library.folder / ".open-campaign").write_text(campaign.id)


def _portrait(seed: int) -> str:
    """A picture of noise, which is about 20 kB like a photograph, and like no other."""
    from base64 import b64encode
    from random import Random

    from PySide6.QtCore import QBuffer
    from PySide6.QtGui import QImage

    pixels, file = Random(seed).randbytes(3 * 80 * 80), QBuffer()
    QImage(pixels, 80, 80, QImage.Format.Format_RGB888).save(file, "PNG")
    return b64encode(file.data().data()).decode()


def leave_in_mid_fight(window) -> tuple[()]:
    window.go("fight", begin_a_fight(window.workspace).id)
    return ()


def leave_on_characters(window) -> tuple[()]:
    window.go("characters")
    return ()


def settle(window) -> tuple[()]:
    from PySide6.QtTest import QTest

    QTest.qWait(SETTLED_MS)
    return ()


def memory(window, target: int) -> Iterator[Figure]:
    settle(window)
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    yield Figure(
        "  Memory when idle", pages * os.sysconf("SC_PAGESIZE") / 1e6, "MB", at_most=target
    )


def search_foes(window) -> Iterator[Figure]:
    settle(window)
    until_painted(lambda: window.go("foes"))
    taken = until_painted(lambda: window.search_field().setText("g"))
    window.go("characters")
    yield Figure("search", taken, "s")


def change_the_look(window) -> Iterator[Figure]:
    """Once every screen has been visited. A hidden screen's share is paid on its next visit."""
    from tablekeep_rules.packs.samples import sample_of

    def slowest(action) -> float:
        times = []
        for screen_id in window.entries:
            times.append(until_filled(window, partial(open_screen, window, screen_id))[0])
            if action:
                times[-1] = until_filled(window, action)[0]
        return max(times)

    workspace, first = window.workspace, window.workspace.campaign
    game = next(each for each in workspace.games.ids if each != first.system)
    other, party, encounters = sample_of(game)
    workspace.save(other, *party, *encounters)
    settle(window)
    slowest(None)
    steps, campaigns = cycle((1, -1)), cycle((other.id, first.id))
    for name, action in {
        "Change the theme": window.switch_theme,
        "Change the text size": lambda: window.step_text(next(steps)),
        "Open another game's campaign": lambda: workspace.set_campaign(next(campaigns)),
    }.items():
        yield Figure(f"{name}, on the slowest screen", slowest(action), "s")
        if len(window.entries) % 2:
            action()
    workspace.set_campaign(other.id)
    yield Figure("The slowest visit after opening that campaign", slowest(None), "s")


def make_homebrew(window) -> Iterator[Figure]:
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from tablekeep.shell.screen import NEW

    settle(window)
    for what, target in (("homebrew entry", NEW), ("game", f"game/{NEW}")):
        window.go("homebrew", target)
        dialog = QApplication.activeModalWidget()
        QTest.keyClicks(dialog._name, "Moon", delay=TYPING_MS)
        yield Figure(
            f"Create a {what}: longest hold", until_filled(window, dialog.confirm.click)[0], "s"
        )


def _write_imports(folder: Path) -> None:
    """A spreadsheet, and an archive of a library like this one in which everything is new."""
    from benchmarks.areas.importing import spreadsheet
    from tablekeep_rules.library.archive import exporting
    from tablekeep_rules.library.library import Library
    from tablekeep_rules.work import finished

    (folder / "foes.csv").write_text(spreadsheet(1_000))
    own, other = Library(), Library(folder / "other")
    held = [each for kind in ("character", "foe") for each in own.folder_index(kind).items.values()]
    other.save(*(each.changed(id=f"{each.id}-2") for each in held))
    finished(exporting(other, folder / "library.zip"))


def import_files(window, folder: str) -> Iterator[Figure]:
    from PySide6.QtWidgets import QApplication

    for what, name in (("1,000 foes from a CSV", "foes.csv"), ("a whole library", "library.zip")):
        settle(window)
        held, _ = until_filled(window, partial(window.open_files, [Path(folder, name)]))
        yield Figure(f"Preview {what}: longest hold", held, "s")
        held, _ = until_filled(window, QApplication.activeModalWidget().confirm.click)
        yield Figure(f"Import {what}: longest hold", held, "s")
    for command in ("undo", "redo"):
        settle(window)
        held, _ = until_filled(window, partial(window.run, command))
        yield Figure(f"{command.title()} that import: longest hold", held, "s")


def visit_later(window, screen_id: str) -> Iterator[Figure]:
    settle(window)
    return visit(window, screen_id)


def visit(window, screen_id: str) -> Iterator[Figure]:
    """Before the window has loaded anything ahead."""
    first = window.screen_id
    held, taken = until_filled(window, lambda: open_screen(window, screen_id))
    # The next process starts on the screen where this one was left.
    window.go(first)
    yield Figure("held", held, "s")
    yield Figure("shown", taken, "s")
