"""A quoted text is shown here with a button for each of its rolls, or a box for a missing row."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep import widgets as w
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.pool import Option, OptionButtons
from tablekeep.widgets.tree import shown_inside
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.kinds import Item
from tablekeep_rules.engine.commands.quoted import RollQuoted
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.views.quoted import aimed, missing_row, rolls_in


@runtime_checkable
class QuoteHost(Protocol):
    """This is the page or tray around a quote, which carries out what its controls ask for."""

    def roll_quoted(self, command: RollQuoted) -> None: ...

    def home_for_rows(self) -> tuple[Workspace, Campaign | None]: ...

    def keep_row(self, files: Sequence[Item], label: str) -> bool: ...

    def take_keyboard(self) -> None: ...


def _host_of(widget: QWidget) -> QuoteHost | None:
    parent = widget.parentWidget()
    return parent if parent is None or isinstance(parent, QuoteHost) else _host_of(parent)


class QuotedRolls(OptionButtons):
    """These buttons make the rolls that some texts name."""

    letters_in_a_line = 24

    def __init__(self, *, wrap: bool = False) -> None:
        super().__init__("chip", icon="dice", wrap=wrap)
        self._rolls: dict[str, RollQuoted] = {}
        self.picked.connect(self._roll)

    def show_value(self, quotes: Sequence[Remark], fight: Fight) -> None:
        self._rolls = {each.name: each for quote in quotes for each in rolls_in(quote, fight)}
        self.show_options(
            [
                Option(key, key, about=f"{each.label(fight)} (Q)")
                for key, each in self._rolls.items()
            ]
        )

    def _roll(self, name: str) -> None:
        for button in self.shown:
            button.setChecked(False)
        if host := _host_of(self):
            host.roll_quoted(self._rolls[name])


class _RowBox(QLineEdit):
    """This box takes a table's row."""


class QuoteLine(QWidget):
    """This shows one quoted text on a result's card."""

    def __init__(self) -> None:
        super().__init__()
        self._text, self._rolls, self._box = w.body(wrap=True), QuotedRolls(), _RowBox()
        self._box.textEdited.connect(lambda: w.withdraw_refusal(self._box))
        w.enter_on_leaving(self._box, self._keep_row)
        self.setLayout(w.column(self._text, self._rolls, self._box, gap=2))

    def show_value(self, quote: Remark, draft: Draft) -> None:
        self._fight = draft.after
        self._show(aimed(quote, draft))
        self._table = missing_row(quote, draft.after) if draft.after.rulebook.in_campaign else None
        self._box.setVisible(self._table is not None)
        name = f"Paste row {quote.number} from your book"
        if self._table and name != self._box.accessibleName():
            self._box.clear()
            self._box.setAccessibleName(name)
            self._box.setPlaceholderText(f"{name} and press Enter: it is remembered (Q)")

    def _show(self, quote: Remark) -> None:
        self._quote = quote
        self._text.setText(quote.text)
        self._rolls.show_value([quote], self._fight)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        leaves = event.key() in (*ENTER, Qt.Key.Key_Escape)
        if not (leaves and (host := _host_of(self))):
            super().keyPressEvent(event)
        elif event.key() in ENTER and self._box.text().strip():
            self._keep_row()
        else:
            self._box.clear()
            w.withdraw_refusal(self._box)
            host.take_keyboard()

    def _keep_row(self) -> None:
        # Imported late, since writing packs needs a library that is slow to import.
        from tablekeep_rules.editing.homebrew.book_rows import pasted_row, with_row

        if (host := _host_of(self)) is None:
            return
        (workspace, campaign), table, quote = host.home_for_rows(), self._table, self._quote
        if not (campaign and table and quote.number is not None):
            return
        try:
            row = pasted_row(quote.number, self._box.text())
            files = with_row(campaign, workspace.rulebooks.packs, table, row)
        except TablekeepError as error:
            w.refuse(self._box, str(error))
            return
        had_keyboard = self._box.hasFocus()
        if host.keep_row(files, f"Keep row {quote.number} of {table.name}"):
            self._box.clear()
            if had_keyboard:
                host.take_keyboard()
            self._box.hide()
            # A result that has landed is still told by the rules as they were.
            self._show(quote._replace(text=f"{table.name}, {quote.number}: {row[2]}"))


def go_to_next_quoted(root: QWidget) -> None:
    """Moves the keyboard to the next button or box that belongs to a quoted text."""
    stops: list[QWidget] = []
    for each in shown_inside(root, QWidget):
        stops += each.shown if isinstance(each, QuotedRolls) else [each] * isinstance(each, _RowBox)
    if stops:
        now = next((n for n, each in enumerate(stops) if each.hasFocus()), -1)
        stops[(now + 1) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
