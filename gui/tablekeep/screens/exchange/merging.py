"""The screen on which a character is merged with a returning file, or with a second copy."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.character import Character
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.changes import FieldChange, Path, Side
from tablekeep_rules.exchange.returning import NO_BASE, CharacterMerge
from tablekeep_rules.wording import first_few

if TYPE_CHECKING:
    from tablekeep.shell.window import MainWindow


class MergeDialog(w.Dialog):
    """Lists each side's changes with a tick beside each."""

    # The user would rather replace the character, or keep both.
    declined = Signal()

    def __init__(self, parent: QWidget, merge: CharacterMerge, remarks: Sequence[str] = ()) -> None:
        super().__init__(parent, f"Merge {merge.mine.shown_name[:40]}", action="Merge")
        self.merge = merge
        self.ticks: dict[tuple[Side, Path], QCheckBox] = {}
        self._unticked = merge.usually_left_out
        theirs = self._card("theirs", "In the other copy" if merge.copy else "Changed while away")
        parts: list[w.Part] = [
            w.row((theirs, 1), (self._card("mine", "Changed here"), 1), gap=Space.M)
        ]
        if any(each.side == "both" for each in merge.changes):
            parts.append(self._card("both", "The same on both sides, and counted once"))
        notices = [f"{NO_BASE} Untick whatever was spent or given up since."] * (
            not merge.is_known
        ) + first_few(remarks, 6, "And {:,} more.")
        page = w.ScrollPage(*map(w.Banner, notices), *parts, gap=Space.S, margin=0)
        advice = f"Ticked changes are kept. Your version is compared with {merge.source}."
        w.add(self.body, w.elided(advice, tone="muted"), (page, 1))
        if not merge.copy:
            self.instead = w.button("Replace or keep both…", self._decline)
            self.footer.insertWidget(0, self.instead)
        self.confirm.setFocus()
        lines = len(merge.changes) + len(notices)
        self.resize(scaled(880), scaled(min(260 + 44 * lines, 560)))

    @property
    def left_out(self) -> set[tuple[Side, Path]]:
        return {key for key, tick in self.ticks.items() if not tick.isChecked()}

    def _card(self, side: Side, title: str) -> w.Card:
        rows = [self._row(each) for each in self.merge.changes if each.side == side]
        return w.Card(*(rows or [w.muted("Nothing has changed.")]), w.STRETCH, title=title)

    def _row(self, change: FieldChange) -> w.Part:
        words = self.merge.words(change)
        tick = w.check_box(
            "", partial(self._ticked, change), checked=change.key not in self._unticked
        )
        tick.setAccessibleName(words)
        self.ticks[change.key] = tick
        said = w.column(_Words(words, tick), gap=0)
        if change.clash == "excludes":
            w.add(
                said, w.caption("Changed on both sides. Only one can stay.", tone="warn", wrap=True)
            )
        elif change.clash:
            both = self.merge.outcome(change) or "they are put together"
            w.add(said, w.caption(f"Changed on both sides. With both, {both}.", wrap=True))
        row = w.row(tick, (said, 1), gap=Space.XS)
        row.setAlignment(tick, Qt.AlignmentFlag.AlignTop)
        return row

    def _ticked(self, change: FieldChange, checked: bool) -> None:
        if checked and change.clash == "excludes":
            self.ticks[self.merge.rival_of(change).key].setChecked(False)

    def _decline(self) -> None:
        self.declined.emit()
        self.reject()


class _Words(QWidget):
    """The text of a tick box, which wraps as a box's own cannot."""

    def __init__(self, words: str, tick: QCheckBox) -> None:
        super().__init__()
        self._tick = tick
        self.setLayout(w.column(w.body(words, wrap=True)))

    def mousePressEvent(self, event: object) -> None:
        self._tick.toggle()


def review(
    window: MainWindow,
    compare: Callable[[], CharacterMerge | None],
    remarks: Sequence[str] = (),
    *,
    then: Callable[[], object] = lambda: None,
    instead: Callable[[], object] = lambda: None,
) -> bool:
    """Opens the screen if `compare` finds a merge. It is asked again before anything is saved."""
    if (merge := compare()) is None:
        return False
    dialog = MergeDialog(window, merge, remarks)

    def finish() -> None:
        now = compare()
        if now is None or now.changes != merge.changes:
            window.tell(f"{merge.mine.shown_name} has changed meanwhile. Look again.")
            review(window, compare, remarks, then=then, instead=instead)
        elif save(window.workspace, now, dialog.left_out):
            window.go("characters", now.mine.id)
            window.offer_undo(f"Merged {now.mine.shown_name}.")
            then()

    dialog.declined.connect(instead)
    w.open_once(dialog, finish)
    return True


def save(workspace: Workspace, merge: CharacterMerge, left_out: set[tuple[Side, Path]]) -> bool:
    try:
        items = merge.to_save(left_out)
    except TablekeepError as error:
        workspace.told.emit(f"Nothing was merged. {error}")
        return False
    label, gone = f"Merge {merge.mine.shown_name}", [merge.copy] if merge.copy else []
    if saved := workspace.replace(*items, label=label, delete=gone):
        merge.remember()
    return saved


def merge_copies(window: MainWindow) -> bool:
    """Goes through the characters that have two files, and returns whether there are any."""
    workspace = window.workspace
    library = workspace.library

    def compare() -> CharacterMerge | None:
        for copy in workspace.documents(Character):
            mine = workspace.get(Character, copy.copy_of) if copy.copy_of else None
            if mine and library.successor(mine) is copy:
                rulebook, source = workspace.rulebook_for(mine), library.path_of(copy).name
                return CharacterMerge(library, rulebook, mine, copy, source)
        return None

    return review(window, compare, then=partial(merge_copies, window))
