"""The button that switches on a pack whose entries a sheet has."""

from __future__ import annotations

from tablekeep import widgets as w
from tablekeep.workspace import Workspace
from tablekeep_rules.views.sheet import Sheet


class PackButton(w.Button):
    """Switches the pack on in the sheet's campaign. With no such pack, it is hidden."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Switch it on", kind="primary", icon="flask")
        self._workspace = workspace
        self.clicked.connect(self._switch_on)
        self.hide()

    def show_sheet(self, sheet: Sheet) -> None:
        lacked = iter(sheet.who.profile.packs_lacked())
        self._source, self._pack = sheet.source, next(lacked, None)
        self.setVisible(bool(self._pack))

    def _switch_on(self) -> None:
        from tablekeep_rules.editing.homebrew.campaign_packs import switched

        if pack := self._pack:
            campaign = self._workspace.campaign_of(self._source)
            self._workspace.save(*switched(campaign, pack), label=f"Switch on {pack.name}")
