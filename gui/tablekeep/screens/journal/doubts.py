"""Asks the GM before the players are sent words that may not have been written for them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, scaled
from tablekeep.widgets.passage_ticks import PassageTicks
from tablekeep_rules.editing.journal.booklet import for_chat, shared
from tablekeep_rules.editing.journal.passages import (
    Picks,
    asides_in,
    goes_unasked,
    passages_of,
    without_asides,
)
from tablekeep_rules.pages.model import Block, Page
from tablekeep_rules.views.secrets import for_players
from tablekeep_rules.wording import cut_short, first_few


class AsideQuestion(w.Card):
    """Asks, on the page, whether a block's asides are shown too. Enter leaves them out."""

    # The block to show, or None for nothing.
    answered = Signal(object)

    def __init__(self, whole: Block) -> None:
        public = for_players(whole)
        quoted = [f"“{cut_short(each, 120)}”" for each in asides_in(public)]
        cancel = partial(self._answer, None)
        without = w.button(
            "Show without it", partial(self._answer, without_asides(public)), kind="primary"
        )
        super().__init__(
            w.body("\n".join(first_few(quoted, 4, "and {:,} more")), wrap=True),
            w.caption("Put “Secret:” before a sentence to keep it back for good.", wrap=True),
            w.FlowLayout(
                without,
                w.button("Show it all", partial(self._answer, whole)),
                w.button("Cancel", cancel, kind="quiet"),
            ),
            title="This may be for you alone",
            margin=Space.M,
        )
        self.setFocusProxy(without)
        w.shortcut_within(self, "Esc", cancel)

    def _answer(self, block: Block | None) -> None:
        self.answered.emit(block)


def copy_for_chat(parent: QWidget, page: Page, tell: Callable[[str], None]) -> None:
    """Copies a page at once if all of it is the players'. Otherwise the GM picks what goes."""
    passages = passages_of(shared(page))

    def copy(picks: Picks) -> None:
        QGuiApplication.clipboard().setText(for_chat(page, picks))
        tell("The players’ part of the page is copied.")

    if all(map(goes_unasked, passages)):
        copy(goes_unasked)
        return
    ticks = PassageTicks()
    advice = w.caption("Only what is ticked is copied. Marked secrets are not listed.", wrap=True)
    dialog = w.Dialog(parent.window(), "Copy for chat", advice, (ticks, 1), action="Copy")

    def follow() -> None:
        is_empty = not any(map(ticks.picks, passages))
        dialog.confirm.disable_because("Tick what the players may have." * is_empty)

    ticks.offer(passages)
    ticks.changed.connect(follow)
    follow()
    dialog.resize(scaled(640), scaled(560))
    dialog.confirm.setFocus()
    w.open_once(dialog, lambda: copy(ticks.picks))
