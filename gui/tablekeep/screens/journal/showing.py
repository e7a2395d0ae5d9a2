"""The button that puts a quotation or a picture on the players' screen."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLayout, QVBoxLayout, QWidget

from tablekeep import widgets as w
from tablekeep.screens.journal.picture_files import image_of
from tablekeep.screens.journal.shown_page import ShownPage
from tablekeep.theme import Space
from tablekeep.workspace import evenings
from tablekeep.workspace.handout import Handout
from tablekeep_rules.editing.journal.handouts import handout_of
from tablekeep_rules.editing.journal.passages import asides_in, without_asides
from tablekeep_rules.pages.model import Block
from tablekeep_rules.views.secrets import for_players


def with_show_button(part: QWidget | QLayout, block: Block, page: ShownPage) -> QHBoxLayout:
    """Returns a row of `part` and the button, unless the players may see nothing of the block."""
    if page.is_secret or not any(handout_of(block)):
        return w.row((part, 1))
    # A question opens beside the button, so that the button stays under the mouse.
    room = w.column()
    row = w.row((w.column(room, part), 1), button := _ShowButton(page, block, room))
    row.setAlignment(button, Qt.AlignmentFlag.AlignTop)
    return row


class _ShowButton(w.Button):
    """Shows the players something, and takes it down again."""

    def __init__(self, page: ShownPage, block: Block, room: QVBoxLayout) -> None:
        super().__init__("Show", icon="screen", tip="On the players’ screen")
        self._page, self._block, self._room = page, block, room
        self.clicked.connect(self._switch)
        page.workspace.handed_out.connect(self._follow)
        self._follow()

    @property
    def _is_up(self) -> bool:
        if not (up := self._page.workspace.handout) or not (up.text or up.path):
            return False
        forms = self._block, without_asides(for_players(self._block))
        return (up.text, up.path) in map(handout_of, forms)

    def _follow(self) -> None:
        self.set_text("Hide" if self._is_up else "Show")

    def _switch(self) -> None:
        if self._is_up:
            self._page.workspace.hand_out(Handout())
        elif asides_in(for_players(self._block)):
            self._ask()
        else:
            _show(self._page, self._block)

    def _ask(self) -> None:
        from tablekeep.screens.journal.doubts import AsideQuestion

        w.clear(self._room)
        w.add(self._room, question := AsideQuestion(self._block))
        question.answered.connect(self._close_question)
        question.show()
        question.setFocus()
        w.lay_out_now()
        holder = self.parentWidget()
        while holder and not isinstance(holder, w.ScrollPage):
            holder = holder.parentWidget()
        if isinstance(holder, w.ScrollPage):
            holder.ensureWidgetVisible(question, 0, Space.L)

    def _close_question(self, chosen: Block | None) -> None:
        self.setFocus()
        w.clear(self._room)
        if chosen:
            _show(self._page, chosen)


def _show(page: ShownPage, block: Block) -> None:
    text, picture = handout_of(block)
    handout = Handout(text, path=picture)
    if picture and not (image := image_of(page.journal, picture)).isNull():
        handout = handout._replace(picture=image, picture_file=page.journal.read(picture) or b"")
    if text or picture:
        evenings.note_handout(page.workspace, text, picture)
        page.workspace.hand_out(handout)
