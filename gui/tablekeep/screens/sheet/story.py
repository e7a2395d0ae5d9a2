"""The Story tab: who the character is, the notes, and the XP ledger."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu

from tablekeep import widgets as w
from tablekeep.screens.sheet.board import Board, Lane
from tablekeep.screens.sheet.line_list import LineList
from tablekeep.screens.sheet.looks import PortraitAndColour
from tablekeep.screens.sheet.tab import CharacterTab
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep_rules.engine.creature import edits
from tablekeep_rules.views.lines import SheetLine, award_lines, xp_standing


class StoryTab(CharacterTab):
    """Edits a character's name, portrait, notes and XP."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._shown = ""
        self._fields: dict[str, w.TextField | w.TextArea] = {
            "name": w.TextField("Name"),
            "player": w.TextField("Player"),
            "background": w.TextArea("Background", placeholder="Where they come from, and why"),
            "notes": w.TextArea("Notes", placeholder="Clues, debts and promises"),
            "gm_notes": w.TextArea("GM’s notes", placeholder="What the player should not know"),
        }
        for key, field in self._fields.items():
            field.committed.connect(partial(self._write, key))
        self.reveal = w.toggle_chip("Show", self._fields["gm_notes"].setVisible, icon="eye")
        self.reveal.setAccessibleName("Show the GM’s notes")
        secret = self._card("GM’s notes", self._fields["gm_notes"])
        secret.header.addWidget(self.reveal)
        self._fields["gm_notes"].hide()
        cards = (
            (self._build_identity(), Lane(0, 0)),
            (self._card("Notes", self._fields["notes"]), Lane(1, 1)),
            (self._build_ledger(), Lane(0, 0)),
            (self._card("Background", self._fields["background"]), Lane(1, 2)),
            (secret, Lane(0, 2)),
        )
        board = Board()
        for rank, (card, lane) in enumerate(cards):
            board.place(card, lane, rank)
        self.setLayout(w.column(w.ScrollPage(board, margin=Space.L)))

    @staticmethod
    def _card(title: str, *parts: w.Part) -> w.Card:
        return w.Card(*parts, title=title, margin=Space.M)

    def _build_identity(self) -> w.Card:
        self._looks, self._details = PortraitAndColour(self.workspace), w.muted(wrap=True)
        names = w.row(w.labelled(self._fields["name"]), w.labelled(self._fields["player"]))
        return w.Card(names, self._looks, self._details, margin=Space.M)

    def _build_ledger(self) -> w.Card:
        self._total, self._standing = w.number(), w.elided(tone="muted")
        self._xp = w.NumberField("XP", 1, low=-99_999, high=99_999)
        self._xp.setFixedWidth(scaled(88))
        self._xp.lineEdit().returnPressed.connect(self._go_to_reason)
        self._reason = QLineEdit(placeholderText="What it was for")
        self._reason.setAccessibleName("Reason for the XP")
        self._reason.returnPressed.connect(self._award)
        w.for_one_item(self._reason)
        self._awards = LineList("XP ledger", live=True)
        self._awards.chosen.connect(self._offer_removal)
        self._awards.menu_requested.connect(self._offer_removal)
        return self._card(
            "Experience",
            w.row(self._total, (self._standing, 1), gap=Space.M),
            w.row(self._xp, (self._reason, 1), w.button("Add XP", self._award)),
            self._awards,
        )

    def refresh(self) -> None:
        character = self.character
        if character.id != self._shown:
            self._shown = character.id
            self.reveal.setChecked(False)
        for key, field in self._fields.items():
            field.show_value(getattr(character, key))
        self._looks.show_sheet(self.sheet)
        self._details.setText("\n".join(f"{k}: {v}" for k, v in self.sheet.details.items()))
        self._details.setVisible(bool(self.sheet.details))
        self._total.setText(f"{character.xp} XP")
        self._standing.setText(xp_standing(character, self.sheet.game))
        self._awards.show_lines(award_lines(character), self.sheet.tone)

    def _write(self, key: str, text: str) -> None:
        label = f"Change {self.character.name}’s {key.replace('gm_', 'GM’s ')}"
        self.edit(label, lambda character: character.changed(**{key: text}), key)

    def _go_to_reason(self) -> None:
        self._reason.setFocus()

    def _award(self) -> None:
        if not w.all_understood(self):
            return
        xp, reason = self._xp.value(), self._reason.text()
        self.edit(f"{xp:+} XP", lambda character: edits.with_award(character, xp, reason))
        self._reason.clear()

    def _offer_removal(self, line: SheetLine) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        remove = partial(edits.without_award, index=int(line.key))
        menu.addAction("Strike out this line", lambda: self.edit("Strike out XP", remove))
        row = self._awards.visualRect(self._awards.lines.index_of(line.key))
        menu.popup(self._awards.mapToGlobal(row.center()))
