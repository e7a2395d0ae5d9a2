"""Asks the GM before the players are sent words that sound secret and have no mark."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep_rules.pages.gm_only import doubtful_sentences, with_doubts_marked
from tablekeep_rules.pages.model import Block
from tablekeep_rules.views.secrets import for_players
from tablekeep_rules.wording import cut_short, first_few

B = TypeVar("B", bound=Block)


def send_to_players(parent: QWidget, whole: B, verb: str, send: Callable[[B], None]) -> None:
    """Sends a block at once if nothing in it is in doubt. Otherwise Enter leaves that out."""
    public = for_players(whole)
    if not (found := dict.fromkeys(doubtful_sentences(public))):
        send(whole)
        return
    lines = first_few([f"“{cut_short(each, 120)}”" for each in found], 4, "and {:,} more")
    advice = w.caption("Put “Secret:” before a sentence to keep it back for good.", wrap=True)
    quoted = w.body("\n".join(lines), wrap=True)
    dialog = w.Dialog(
        parent.window(), "This sounds secret", quoted, advice, action=f"{verb} without it"
    )

    def send_all() -> None:
        dialog.reject()
        send(whole)

    dialog.footer.insertWidget(0, w.button(f"{verb} it all", send_all))
    dialog.confirm.setFocus()
    w.open_once(dialog, lambda: send(with_doubts_marked(public)))
