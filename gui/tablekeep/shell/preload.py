"""Loads what the other screens need while the first one is being read, a little at a time."""

# Some modules are imported only so that they are ready.
# ruff: noqa: F401

from __future__ import annotations

import linecache
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from tablekeep import startup

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow
    from tablekeep.workspace import Workspace

_FIRST_MS, _BETWEEN_MS = 400, 30
# How many of a pack's entries are parsed, or checked, between two frames.
_ENTRIES_AT_ONCE, _CHECKS_AT_ONCE = 500, 100


def preload(window: MainWindow, first: Callable[[], object]) -> None:
    chores, pause = _chores(window), QTimer(window, singleShot=True)

    def begin() -> None:
        if window.filling.is_busy:
            QTimer.singleShot(_BETWEEN_MS, window, begin)
        else:
            first()
            pause.start(_BETWEEN_MS)

    def do_one() -> None:
        if window.filling.is_busy:
            pause.start(_BETWEEN_MS)
            return
        for _ in chores:
            # PySide reads the source of each module that is imported, and Python keeps those lines.
            linecache.clearcache()
            pause.start(_BETWEEN_MS)
            return

    def give_way() -> None:
        """Waits for a lull after a change, since the next click would queue behind a chore."""
        if pause.isActive():
            pause.start(_FIRST_MS)

    pause.timeout.connect(do_one)
    window.workspace.kind_changed.connect(give_way)
    QTimer.singleShot(_FIRST_MS, window, begin)


def _chores(window: MainWindow) -> Iterator[None]:
    """Does one short chore each time that it is stepped."""
    workspace = window.workspace
    startup.settle()
    yield
    # A fight that is under way is the likeliest place to go next.
    if workspace.fights.last_played():
        yield from _import_for_play()
        window.build("fight", in_parts=True)
        yield
    for entry in window.entries.values():
        entry.load()
        yield
    yield from _import_for_play()
    yield from _import_the_rest()
    for game in workspace.games:
        for part in ("entries", "rulings", "foes"):
            getattr(game, part)
            yield
    yield from _read_the_library(workspace)
    yield from _import_for_files()


def _import_for_play() -> Iterator[None]:
    """Imports what the screens themselves import late, and a table soon asks for."""
    import tablekeep.screens.sheet.roll_panel
    import tablekeep.screens.tracker.page

    yield


def _import_the_rest() -> Iterator[None]:
    import tablekeep.screens.journal.reader

    yield
    import tablekeep.play.correction_panel
    import tablekeep.play.group_panel
    import tablekeep.screens.browser.palette
    import tablekeep.screens.builder.page

    yield
    import tablekeep.screens.simulator.panel

    yield
    import tablekeep.printing.dialog

    yield
    import tablekeep.screens.foes.editor

    yield


def _import_for_files() -> Iterator[None]:
    """Imports what a drop, a paste or an export needs, but no library that takes much memory."""
    import tablekeep_rules.exchange.import_plan

    yield
    import tablekeep.screens.exchange.exporting
    import tablekeep.screens.exchange.importing

    yield
    from tablekeep_rules.exchange import pasted_entries
    from tablekeep_rules.exchange.dcc import purple_sorcerer, stat_blocks

    yield


def _read_the_library(workspace: Workspace) -> Iterator[None]:
    """Finds the tags that the foe editor offers, checks the packs and readies every search."""
    from tablekeep.screens.browser.word_search import read_ahead
    from tablekeep_rules.editing.prep.foe_form import suggestions
    from tablekeep_rules.packs.catalogue import Catalogue
    from tablekeep_rules.work import for_each

    if (campaign := workspace.campaign) and not workspace.games[campaign.system].obstacle:
        suggestions(workspace.rulebook_for(campaign))
    yield
    for pack in workspace.rulebooks.packs:
        for count, source in enumerate(pack.entry_sources, 1):
            _ = source.tables
            if count % _ENTRIES_AT_ONCE == 0:
                yield
    if (campaign := workspace.campaign) and not workspace.games[campaign.system].obstacle:
        entries = workspace.rulebook_for(campaign).entries
        # Asking for an entry has it checked, which the builder's first long list would wait for.
        homebrew = list(entries.definitions) if isinstance(entries, Catalogue) else []
        for _ in for_each(homebrew, entries.get, _CHECKS_AT_ONCE):
            yield
    for read_some in read_ahead(workspace):
        read_some()
        yield
