"""The campaign, foes and encounters screens on a large library."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.figure import Figure
from benchmarks.real_window import figures_of, open_screen, until_painted

SCREENS = ("campaign", "foes", "encounters")
SETTLING_MS = 1_500


def measure(b: float) -> Iterator[Figure]:
    from benchmarks.areas.library import fill
    from tablekeep_rules.packs.samples import sample_of

    with TemporaryDirectory() as folder, patch.dict(os.environ, TABLEKEEP_LIBRARY=folder):
        campaign, party, encounters = sample_of("dsas")
        fill(Path(folder), characters=500, foes=1_000).save(campaign, *party, *encounters)
        for screen_id in SCREENS:
            yield from figures_of(visit, screen_id, campaign.id, b)


def visit(window, screen_id: str, campaign_id: str, b: float) -> Iterator[Figure]:
    """From the first screen, once that has settled and the library has been read."""
    from PySide6.QtTest import QTest

    from tablekeep.shell.screen import NEW

    def timed(name, target, action):
        return Figure(name, until_painted(action) / b, at_most=target)

    window.workspace.set_campaign(campaign_id)
    QTest.qWait(SETTLING_MS)
    go = partial(open_screen, window, screen_id)
    yield timed(f"Open {screen_id} with 500 characters and 1,000 foes", 0.5, go)
    screen = window.current_screen
    if screen_id == "encounters":
        yield timed("Then start the simulator beside it", None, screen._simulate)
    if screen_id == "foes":
        foes, search = screen.list, window.search_field()
        yield timed("Search 1,000 foes", 0.25, lambda: search.setText("foe 7"))
        yield timed("Show another foe", 0.25, lambda: foes.select(foes.proxy.items[9].id))
        search.clear()
        QTest.qWait(SETTLING_MS)
        yield timed("New foe", 0.5, lambda: screen.reveal(NEW))
        more = [foes.current.changed(id=f"new-{n}", name=f"Import {n}") for n in range(5_000)]
        window.workspace.save(*more)
        yield timed("List 5,000 imported foes", 1, lambda: None)
