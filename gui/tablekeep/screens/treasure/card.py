"""The card that shows some treasure, and knows whether it has been handed out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.tint import with_secrets_tinted
from tablekeep.theme import Space
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.editing.treasure_text import Find
from tablekeep_rules.wording import cut_short

if TYPE_CHECKING:
    from tablekeep_rules.editing.treasure import Holder

CHEST = "emblem:treasure-chest"
_MOST_LETTERS = 600


def open_form(
    parent: QWidget,
    workspace: Workspace,
    campaign: Campaign | None,
    source: Holder | Sequence[Find],
) -> None:
    from tablekeep.screens.treasure.form import hand_out

    if campaign:
        hand_out(parent, workspace, campaign, source)


class TreasureCard(w.Card):
    """Shows the finds' text, unless it is given `words` of its own."""

    def __init__(self, workspace: Workspace, words: QWidget | None = None) -> None:
        self._workspace, self._campaign_id = workspace, ""
        self._finds: Sequence[Find] = ()
        self._text, self._done = w.body(wrap=True), w.Chip("Handed out", "good")
        self._text.setTextFormat(Qt.TextFormat.RichText)
        self.button = w.button("Hand out…", lambda: self._open(self._waiting()))
        self._again = w.with_menu(w.icon_button("more", "More for this treasure"), self._menu)
        chest = w.Avatar(icon=CHEST, tone="warn", side=36)
        parts = (chest, (words or self._text, 1), self._done, self._again, self.button)
        super().__init__(w.row(*parts, gap=Space.M), margin=Space.M)
        workspace.kind_changed.connect(self._follow)

    def show_value(self, campaign: Campaign | None, finds: Sequence[Find]) -> None:
        self._campaign_id = campaign.id if campaign else ""
        self._finds = [each for each in finds if each.text.strip()]
        self._refresh()

    def _waiting(self) -> list[Find]:
        campaign = self._workspace.get(Campaign, self._campaign_id)
        return [e for e in self._finds if not (campaign and e.is_among(campaign.handed_out))]

    def _refresh(self) -> None:
        waiting = self._waiting()
        is_done = bool(self._finds) and not waiting
        text = ", ".join(each.text.strip().rstrip(".") for each in waiting or self._finds)
        text = cut_short(text, _MOST_LETTERS) or "Did they find anything?"
        self._text.setText(with_secrets_tinted(text))
        self._text.setAccessibleName(text)
        self.button.disable_because(
            "" if self._campaign_id else "Put the party in a campaign first."
        )
        shown, hidden = (self._again, self.button) if is_done else (self.button, self._again)
        self._done.setVisible(is_done)
        shown.show()
        if self.window().focusWidget() is hidden:
            shown.setFocus()
        hidden.hide()

    def _follow(self, kind: str) -> None:
        if kind == "campaign":
            self._refresh()

    def _menu(self) -> w.MenuItems:
        yield "Hand it out a second time…", lambda: self._open(self._finds)

    def _open(self, finds: Sequence[Find]) -> None:
        open_form(self, self._workspace, self._workspace.get(Campaign, self._campaign_id), finds)
