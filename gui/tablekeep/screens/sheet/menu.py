"""The menus that act on a whole character."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from tablekeep import widgets as w
from tablekeep.theme import icon
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character

if TYPE_CHECKING:
    from tablekeep.screens.sheet.screen import CharactersScreen

_EXPORTS = {
    "export-pdf": "PDF…",
    "export-file": "Character file…",
    "export-markdown": "Markdown…",
    "copy-markdown": "Copy for a chat",
}


def export_menu(screen: CharactersScreen) -> QMenu:
    menu = QMenu(screen)
    for command_id, title in _EXPORTS.items():
        menu.addAction(title, partial(screen.run_command, command_id))
    return menu


class CharacterMenu(QMenu):
    """Lists what can be done with whichever character is chosen when it opens."""

    def __init__(self, screen: CharactersScreen) -> None:
        super().__init__(screen)
        self._screen = screen
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        screen = self._screen
        if (character := screen.roster.list.current) is None:
            return
        self.addAction(icon("window"), "Open in its own window", screen.open_in_window)
        self.addAction(icon("copy"), "Duplicate", screen.duplicate)
        if (sheet := screen.page.sheet) and (merging := sheet.game.merging):
            offer = partial(screen.page.fusion.offer_partners, screen.page.tab_bar)
            self.addAction(icon(merging.icon), w.literal(f"{merging.verb}…"), offer)
        self.addAction(icon("clock"), "Earlier versions…", partial(self._recover, character))
        self.addSeparator()
        for campaign in screen.workspace.documents(Campaign):
            if campaign.system == character.system:
                verb = "Remove from" if character.id in campaign.party else "Add to"
                label = f"{verb} the party of {campaign.name[:40]}"
                enlist = partial(self._enlist, character, campaign, label)
                self.addAction(icon("flag"), w.literal(label), enlist)
        self.addSeparator()
        self.addAction(icon("trash", "danger"), "Delete", screen.delete)

    def _enlist(self, character: Character, campaign: Campaign, label: str) -> None:
        others = tuple(each for each in campaign.party if each != character.id)
        party = (*others, character.id) if others == campaign.party else others
        self._screen.workspace.save(campaign.changed(party=party), label=label)

    def _recover(self, character: Character) -> None:
        from tablekeep.workspace.recovery import RecoveryDialog

        w.open_once(RecoveryDialog(self._screen.workspace, self._screen, item=character))
