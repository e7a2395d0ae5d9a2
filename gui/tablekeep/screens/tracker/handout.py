"""The dialog in which the GM types a handout, or chooses its picture."""

from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.widgets.file_dialogs import PICTURES, file_to_open
from tablekeep.workspace.handout import Handout, picture_in

_LARGEST_FILE = 100_000_000
_NO_PICTURE = "No picture"


class HandoutDialog(w.Dialog):
    """This prepares a handout. The players see nothing of it until Show is pressed."""

    chosen = Signal(object)

    def __init__(self, parent: QWidget) -> None:
        self._picture: QImage | None = None
        self._picture_file = b""
        self._text = w.TextArea("Text to show", placeholder="A riddle, a letter, a caption")
        self._file = w.elided(_NO_PICTURE, tone="muted")
        choose = w.button("Choose picture…", self._choose, icon="folder")
        drop = w.icon_button("close", "Remove the picture", self._drop_picture)
        picture = w.row(choose, (self._file, 1), drop)
        super().__init__(parent, "Show the players", self._text, picture, action="Show")
        self.footer.insertWidget(0, w.button("Back to the fight", self._take_down))
        self.accepted.connect(self._show)
        # Enter alone starts a new line of the text.
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self).activated.connect(self.accept)
        self.confirm.setToolTip("Ctrl+Enter")

    def _choose(self) -> None:
        if path := file_to_open(self, "Choose a picture", PICTURES):
            self._picture_file = b""
            with suppress(OSError), path.open("rb") as file:
                self._picture_file = file.read(_LARGEST_FILE)
            if (picture := picture_in(self._picture_file)) is None:
                self._set_picture(None, f"Not a picture that can be read: {path.name}", "danger")
            else:
                self._set_picture(picture, path.name, "text")

    def _drop_picture(self) -> None:
        self._set_picture(None, _NO_PICTURE, "muted")

    def _set_picture(self, picture: QImage | None, words: str, tone: str) -> None:
        self._picture = picture
        self._file.setText(words)
        w.restyle(self._file, tone=tone)

    def _show(self) -> None:
        text = self._text.toPlainText().strip()
        self.chosen.emit(Handout(text, self._picture, self._picture_file))

    def _take_down(self) -> None:
        self.chosen.emit(Handout())
        self.reject()
