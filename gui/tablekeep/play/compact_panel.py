"""A draft panel that leaves room for more than one action's worth of controls."""

from PySide6.QtWidgets import QBoxLayout, QLayout

from tablekeep import widgets as w
from tablekeep.play.draft_panel import DraftPanel
from tablekeep_rules.engine.fight.draft import Draft


class CompactPanel(DraftPanel):
    """This panel has the result's card last, so that all else stays in sight on a small screen."""

    def __init__(self, accept: str = "Accept") -> None:
        super().__init__(accept)
        self._make_controls()

    def _arrange(self, above: QLayout, beside_dice: QLayout, *below: w.Part) -> None:
        if isinstance(layout := self.layout(), QBoxLayout) and self._roll_rows:
            self._roll_rows.keep_rows(2)
            layout.removeWidget(self._upper)
            before, after = w.column(beside_dice, w.STRETCH), w.column(self._granting, w.STRETCH)
            layout.insertLayout(0, w.column(above, w.row(before, (self._roll_rows, 1), after)))
            # Reactions and points go under the buttons, since the card may end out of sight.
            for place, rows in enumerate(self._under_the_card, 2):
                layout.insertWidget(place, rows)
            layout.addLayout(w.column(*below, self._upper))

    def _keep_room(self, height: int) -> None:
        self._upper.setMinimumHeight(height)

    @property
    def half_done(self) -> Draft | None:
        """Returns the draft, so that undo closes this panel before it touches the fight."""
        return self.draft
