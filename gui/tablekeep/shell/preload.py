"""Loads what the other screens need while the first one is being read, a little at a time."""

from __future__ import annotations

import linecache
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from tablekeep import startup

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow
    from tablekeep.workspace import Workspace

_FIRST_MS, _BETWEEN_MS = 400, 30
# How many of a pack's entries are parsed between two frames.
_ENTRIES_AT_ONCE = 500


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
        elif chore := next(chores, None):
            chore()
            # PySide reads the source of each module that is imported, and Python keeps those lines.
            linecache.clearcache()
            pause.start(_BETWEEN_MS)

    def give_way() -> None:
        """Waits for a lull after a change, since the next click would queue behind a chore."""
        if pause.isActive():
            pause.start(_FIRST_MS)

    pause.timeout.connect(do_one)
    window.workspace.changed.connect(give_way)
    QTimer.singleShot(_FIRST_MS, window, begin)


def _chores(window: MainWindow) -> Iterator[Callable[[], object]]:
    yield startup.settle
    # A fight that is under way is the likeliest place to go next.
    if window.workspace.fights.last_played():
        yield from (_play_pages, partial(window.build, "fight", in_parts=True))
    yield from (entry.load for entry in window.entries.values())
    yield from (_play_pages, _journal_pages, _other_pages, _simulator, _printing)
    for game in window.workspace.games:
        yield from (partial(getattr, game, part) for part in ("entries", "rulings", "foes"))
    yield partial(_foe_editor, window.workspace)
    for pack in window.workspace.rulebooks.packs:
        for start in range(0, len(pack.entry_sources), _ENTRIES_AT_ONCE):
            some = pack.entry_sources[start : start + _ENTRIES_AT_ONCE]
            yield partial(list, (each.tables for each in some))
    from tablekeep.screens.browser.word_search import read_ahead

    yield from read_ahead(window.workspace)


def _play_pages() -> object:
    """Imports what the screens themselves import late, and a table soon asks for."""
    from tablekeep.screens.sheet import roll_panel
    from tablekeep.screens.tracker import page

    return roll_panel, page


def _journal_pages() -> object:
    from tablekeep.screens.journal import reader

    return reader


def _other_pages() -> object:
    from tablekeep.play import correction_panel, group_panel
    from tablekeep.screens.browser import palette
    from tablekeep.screens.builder import page

    return correction_panel, group_panel, palette, page


def _foe_editor(workspace: Workspace) -> object:
    """Imports the editor, and finds the tags that it offers in the open campaign."""
    from tablekeep.screens.foes import editor
    from tablekeep_rules.editing.prep.foe_form import suggestions

    if (campaign := workspace.campaign) and not workspace.games[campaign.system].obstacle:
        suggestions(workspace.rulebook_for(campaign))
    return editor


def _simulator() -> object:
    from tablekeep.screens.simulator import panel

    return panel


def _printing() -> object:
    from tablekeep.printing import dialog

    return dialog
