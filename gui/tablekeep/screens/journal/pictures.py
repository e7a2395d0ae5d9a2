"""Shows a picture on a page."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from tablekeep import widgets as w
from tablekeep.screens.journal.picture_files import image_of, reader_of
from tablekeep.screens.journal.showing import with_show_button
from tablekeep.screens.journal.shown_page import ShownPage, widget_of
from tablekeep.theme import scaled
from tablekeep_rules.pages.folder import PageFolder
from tablekeep_rules.pages.model import Picture


class PictureView(QWidget):
    """Shows a picture at its own width or the page's, and decodes it once it comes into view."""

    def __init__(self, folder: PageFolder, picture: Picture, size: QSize) -> None:
        super().__init__()
        self._folder, self._picture, self._size = folder, picture, size
        self._image: QImage | None = None
        self.setAccessibleName(picture.text)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        return self._fitted(width).height()

    def _fitted(self, width: int) -> QSize:
        widest = min(width, scaled(self._picture.width) or self._size.width())
        return self._size.scaled(widest, scaled(1200), Qt.AspectRatioMode.KeepAspectRatio)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._image is None:
            QTimer.singleShot(0, self, self._decode)
        elif not self._image.isNull():
            ratio = self.devicePixelRatioF()
            shown = self._image.scaled(
                self._fitted(self.width()) * ratio, mode=Qt.TransformationMode.SmoothTransformation
            )
            shown.setDevicePixelRatio(ratio)
            with QPainter(self) as painter:
                painter.drawImage(0, 0, shown)

    def _decode(self) -> None:
        self._image = image_of(self._folder, self._picture.link.id)
        if not self._image.isNull():
            # A photograph may have been turned upright.
            is_turned = (self._image.width() > self._image.height()) != (
                self._size.width() > self._size.height()
            )
            self._size = self._size.transposed() if is_turned else self._size
        self.updateGeometry()
        self.update()


@widget_of.register
def picture_widget(picture: Picture, page: ShownPage) -> QWidget:
    link = picture.link
    if link.kind == "picture" and (reader := reader_of(page.journal, link.id)):
        view = PictureView(page.journal, picture, reader.size())
        row = with_show_button(w.column(view, w.STRETCH), picture, page)
        if picture.gm_only and not page.is_secret:
            w.add(row, chip := w.Chip("GM only", "brand"))
            row.setAlignment(chip, Qt.AlignmentFlag.AlignTop)
        return w.panel(row)
    trouble = "cannot be shown" if link.kind == "picture" else "is not in this journal"
    return w.muted(f"The picture “{link.target}” {trouble}.", wrap=True)
