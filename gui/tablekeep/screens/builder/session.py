"""The character being built, kept in step with the library."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from PySide6.QtCore import QObject, Signal

from tablekeep.workspace import Workspace
from tablekeep_rules.building import Guide
from tablekeep_rules.building.sections import Edit
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.kinds import RULES_KINDS
from tablekeep_rules.packs.rulebook import Rulebook


def save_new(
    workspace: Workspace, characters: Sequence[Character], campaign: Campaign | None, label: str
) -> bool:
    """Saves new characters and their places in the party as one step."""
    if campaign is None:
        return workspace.save(*characters, label=label)
    party = dict.fromkeys((*campaign.party, *(each.id for each in characters)))
    return workspace.save(*characters, campaign.changed(party=tuple(party)), label=label)


class Session(QObject):
    """Holds the character being built. A new one is saved when its first choice is made."""

    changed = Signal()
    # The character was deleted from elsewhere.
    lost = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self._id = self._joining = ""
        self._blank: Character | None = None
        self.guide: Guide | None = None
        workspace.changed.connect(self._follow)

    def open(self, character: Character, joining: Campaign | None = None) -> None:
        self._id, self._joining = character.id, joining.id if joining else ""
        self._blank = None if self.saved else character
        self._reload()

    def close(self) -> None:
        self._id, self._blank, self.guide = "", None, None

    @property
    def saved(self) -> Character | None:
        return self.workspace.get(Character, self._id)

    def apply(self, edit: Edit, label: str, merge_key: Hashable = None) -> None:
        if saved := self.saved:
            key = None if merge_key is None else (saved.id, merge_key)
            self.workspace.save(edit(saved), label=label, merge_key=key)
        elif self._blank and (begun := edit(self._blank)) != self._blank:
            save_new(self.workspace, [begun], self.workspace.get(Campaign, self._joining), label)

    def _rulebook(self, character: Character) -> Rulebook:
        if self.saved:
            return self.workspace.rulebook_for(character)
        joining = self.workspace.get(Campaign, self._joining)
        return self.workspace.rulebooks.for_document(character, joining)

    def _follow(self, kind: str, item_id: str) -> None:
        if self._id and (item_id == self._id or kind in ("campaign", *RULES_KINDS)):
            self._reload()

    def _reload(self) -> None:
        if character := self.saved or self._blank:
            self.guide = Guide(character, self._rulebook(character))
            self.changed.emit()
        else:
            self.close()
            self.lost.emit()
