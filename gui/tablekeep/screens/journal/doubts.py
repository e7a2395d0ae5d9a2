"""Asks the GM before the players are sent words that may not have been written for them."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.theme import scaled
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


def show_to_players(parent: QWidget, whole: Block, show: Callable[[Block], None]) -> None:
    """Shows a block at once if it has no asides. Otherwise Enter leaves those out."""
    public = for_players(whole)
    if not (found := asides_in(public)):
        show(whole)
        return
    lines = first_few([f"“{cut_short(each, 120)}”" for each in found], 4, "and {:,} more")
    advice = w.caption("Put “Secret:” before a sentence to keep it back for good.", wrap=True)
    quoted = w.body("\n".join(lines), wrap=True)
    dialog = w.Dialog(
        parent.window(), "This may be for you alone", quoted, advice, action="Show without it"
    )

    def show_all() -> None:
        dialog.reject()
        show(whole)

    dialog.footer.insertWidget(0, w.button("Show it all", show_all))
    dialog.confirm.setFocus()
    w.open_once(dialog, lambda: show(without_asides(public)))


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
