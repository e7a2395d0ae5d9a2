"""One step on the undo stack: snapshots of what was saved, before and after."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from PySide6.QtGui import QUndoCommand

from tablekeep.widgets.overrides import raises_safely
from tablekeep_rules.documents import diary
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.kinds import Item

WRITE_A_NOTE = "Write a note"


class ItemChange(NamedTuple):
    """One item of the library before and after a save. None stands for its absence."""

    kind: str
    id: str
    before: Item | None
    after: Item | None

    def reversed(self) -> ItemChange:
        return self._replace(before=self.after, after=self.before)

    def applied_to(self, current: Item | None) -> Item | None:
        """Makes this change alone, and leaves every field that something else has set since."""
        before, after = self.before, self.after
        if current == before or after is None:
            return after
        if not (
            isinstance(current, Document)
            and isinstance(before, Document)
            and isinstance(after, Document)
        ):
            return current
        old, now = dict(before), dict(current)
        fields = {field: new for field, new in after if new != old.get(field) == now.get(field)}
        changed = {field for field, new in after if new != old.get(field)}
        # A line stays for as long as what it tells of does.
        if "diary" in changed and changed - {"diary"} <= fields.keys():
            fields["diary"] = diary.merged(old["diary"], now["diary"], dict(after)["diary"])
        return current.changed(**fields)


def changes_of(step: QUndoCommand) -> list[ItemChange]:
    """Returns what a step changes in the library, whether it is one save or several."""
    if isinstance(step, UndoStep):
        return step.changes
    return [change for nth in range(step.childCount()) for change in changes_of(step.child(nth))]


class UndoStep(QUndoCommand):
    """A step that is pushed once its changes are made, so its first redo has nothing to do."""

    def __init__(
        self,
        label: str,
        changes: Sequence[ItemChange],
        merge_key: Hashable,
        apply: Callable[[Sequence[ItemChange]], list[ItemChange]],
    ) -> None:
        super().__init__(label)
        self._changes = list(changes)
        self._merge_key = merge_key
        self._apply = apply
        self._done = True

    @property
    def changes(self) -> list[ItemChange]:
        return self._changes

    def id(self) -> int:
        return -1 if self._merge_key is None else 1

    @raises_safely
    def undo(self) -> None:
        made = self._apply([change.reversed() for change in self._changes])
        self._changes = [change.reversed() for change in made]
        self._done = False

    @raises_safely
    def redo(self) -> None:
        if not self._done:
            self._changes = self._apply(self._changes)
        self._done = True

    @raises_safely
    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, UndoStep) or other._merge_key != self._merge_key:
            return False
        # Anything saved in between would become part of this step.
        if [each.after for each in self._changes] != [each.before for each in other._changes]:
            return False
        self._changes = [
            first._replace(after=second.after)
            for first, second in zip(self._changes, other._changes, strict=True)
        ]
        self.setObsolete(all(change.before == change.after for change in self._changes))
        return True
