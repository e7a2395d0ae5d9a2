"""The card for treasure on a page."""

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.journal.shown_page import Prose, ShownPage, widget_of
from tablekeep.screens.treasure.card import TreasureCard
from tablekeep_rules.editing.journal.treasure import TreasureBlock, TreasureTitle, find_of


@widget_of.register
def _treasure(block: TreasureBlock, page: ShownPage) -> QWidget:
    title = tuple(each for each in block.blocks if isinstance(each, TreasureTitle))
    parts = page.column(title), Prose(page, block.spans), page.column(block.blocks[len(title) :])
    words = w.column(w.STRETCH, *parts, w.STRETCH, gap=0)
    card = TreasureCard(page.workspace, w.panel(words))
    card.show_value(page.workspace.campaign, [find_of(block, page.journal, page.path)])
    return card
