"""The button that puts a quotation or a picture on the players' screen."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLayout, QWidget

from tablekeep import widgets as w
from tablekeep.screens.journal.picture_files import image_of
from tablekeep.screens.journal.shown_page import ShownPage
from tablekeep.workspace import evenings
from tablekeep.workspace.handout import Handout
from tablekeep_rules.editing.journal.handouts import handout_of
from tablekeep_rules.pages.model import Block


def with_show_button(part: QWidget | QLayout, block: Block, page: ShownPage) -> QHBoxLayout:
    """Returns a row of `part` and the button, unless the players may see nothing of the block."""
    row, (text, picture) = w.row((part, 1)), handout_of(block)
    if (text or picture) and not page.is_secret:
        w.add(row, button := _ShowButton(page, text, picture))
        row.setAlignment(button, Qt.AlignmentFlag.AlignTop)
    return row


class _ShowButton(w.Button):
    """Shows the players something, and takes it down again."""

    def __init__(self, page: ShownPage, text: str, picture: str) -> None:
        super().__init__("Show", icon="screen", tip="On the players’ screen")
        self._page, self._text, self._picture = page, text, picture
        self.clicked.connect(self._switch)
        page.workspace.handed_out.connect(self._follow)
        self._follow()

    @property
    def _is_up(self) -> bool:
        up = self._page.workspace.handout
        return bool(up and (up.text, up.path) == (self._text, self._picture))

    def _follow(self) -> None:
        self.set_text("Hide" if self._is_up else "Show")

    def _switch(self) -> None:
        page, handout = self._page, Handout()
        if not self._is_up:
            handout = Handout(self._text, path=self._picture)
            if self._picture and not (image := image_of(page.journal, self._picture)).isNull():
                file = page.journal.read(self._picture) or b""
                handout = handout._replace(picture=image, picture_file=file)
            evenings.note_handout(page.workspace, self._text, self._picture)
        page.workspace.hand_out(handout)
