"""A grid of option cards."""

from __future__ import annotations

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.builder.option_card import OptionButton
from tablekeep.screens.builder.section import SectionView
from tablekeep.theme import scaled
from tablekeep.widgets.painting import text_width
from tablekeep.widgets.pool import Recycler
from tablekeep_rules.building.sections import Cards

_SEARCHED_FROM = 26
# A large homebrew pack is reached through the search.
_MOST_SHOWN = 60
_CARD_WIDTH, _SMALL_CARD_WIDTH = 208, 156
# A small card's margins and its tick.
_BESIDE_A_NAME = 44


class CardsView(SectionView[Cards]):
    """Shows a section's options as cards, with a search box if there are many."""

    def build(self) -> None:
        self._cards = Recycler[OptionButton]()
        # A click is answered first, and the other cards' previews follow one at a time.
        self._behind: dict[OptionButton, None] = {}
        self._catching_up = QTimer(self, interval=0)
        self._catching_up.timeout.connect(self._catch_up)
        self._grid = w.FlowLayout(cell_width=self._card_width())
        self._search = w.SearchField(f"Search: {self.section.title}")
        self._search.setPlaceholderText("Search")
        self._search.textChanged.connect(self._redraw)
        self._note = w.muted(wrap=True)
        self._unfold = w.toggle_chip("", self._redraw)
        w.add(self.tools, self._search, self._unfold)
        w.add(self.body, self._grid, self._note)

    def fill(self) -> None:
        self._behind.clear()
        options, sought = self.section.options, w.fold(self._search.text())
        self._search.setHidden(len(options) < _SEARCHED_FROM and not sought)
        self._unfold.set_text(self.section.folded)
        self._unfold.setHidden(not self.section.folded)
        if folded := self.section.folded and not self._unfold.isChecked():
            options = ()
            self.advice.hide()
        elif sought:
            options = [each for each in options if sought in w.fold(f"{each.name} {each.text}")]
        shown = [each for n, each in enumerate(options) if n < _MOST_SHOWN or each.chosen]
        for card, option in self._cards.matched(shown, self._grid, self._new_card):
            card.show_option(option)
        more = len(options) - len(shown)
        note = f"Search to find the other {more}." if more else ""
        w.show_text(self._note, note if shown or folded else "There is nothing to choose here.")

    def first_open(self) -> QWidget | None:
        wanting = self.section.left > 0 or not any(each.chosen for each in self.section.options)
        cards = [card for card in self._cards if wanting and not card.option.chosen]
        # Enter takes the card that has the keyboard, so it should be one that the rules allow.
        allowed = (card for card in cards if not card.option.preview.objections)
        return next(allowed, cards[0] if cards else None)

    def _card_width(self) -> int:
        """Returns the width of a card. Small cards are as narrow as their names allow."""
        if not self.section.small:
            return scaled(_CARD_WIDTH)
        name = max((each.name for each in self.section.options), key=len, default="")
        fitting = text_width(name, bold=True) + scaled(_BESIDE_A_NAME)
        return max(scaled(_SMALL_CARD_WIDTH), min(fitting, scaled(_CARD_WIDTH)))

    def _redraw(self, *_: object) -> None:
        self.show_section(self.section)

    def _catch_up(self) -> None:
        if card := next(iter(self._behind), None):
            del self._behind[card]
            card.catch_up()
        else:
            self._catching_up.stop()

    def _new_card(self) -> OptionButton:
        card = OptionButton(small=self.section.small, brief=self.section.brief)

        def press() -> None:
            option = card.option
            verb = "Drop" if option.chosen else "Choose"
            self.host.apply(option.edit, f"{verb} {option.name}", None)

        def queue() -> None:
            self._behind[card] = None
            self._catching_up.start()

        card.clicked.connect(press)
        card.fell_behind.connect(queue)
        return card
