"""Pictures on a page: reading them safely, showing them, and copying new ones in."""

import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QImageReader, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from tablekeep import widgets as w
from tablekeep.screens.journal.showing import with_show_button
from tablekeep.screens.journal.shown_page import ShownPage, widget_of
from tablekeep.theme import scaled
from tablekeep.workspace import Workspace
from tablekeep_rules.editing.journal.arranging import usable_name
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.journal import Journal
from tablekeep_rules.library.parse_document import read_file
from tablekeep_rules.limits import MAX_PICTURE_PIXELS
from tablekeep_rules.pages.folder import PageFolder
from tablekeep_rules.pages.model import Picture, is_picture

# Qt goes by a file's content, so it would read an SVG that is named as a PNG.
_SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|BM", re.S)
_LONGEST_SIDE = 2400


def _reader(data: bytes) -> tuple[QImageReader, QBuffer] | None:
    """Returns a reader, with the buffer that must outlive it, for a picture that may be shown."""
    if not _SIGNATURE.match(data):
        return None
    buffer = QBuffer()
    buffer.setData(QByteArray(data))
    reader = QImageReader(buffer)
    reader.setAutoTransform(True)
    size = reader.size()
    is_sound = size.isValid() and size.width() * size.height() <= MAX_PICTURE_PIXELS
    return (reader, buffer) if is_sound else None


def image_of(folder: PageFolder, path: str) -> QImage:
    """Returns a picture of the journal, or a null image if it cannot be shown."""
    return _decoded(folder, path, folder.files.get(path))


@lru_cache(maxsize=8)
def _decoded(folder: PageFolder, path: str, stamp: object) -> QImage:
    if not (opened := _opened(folder, path)):
        return QImage()
    reader, size = opened[0], opened[0].size()
    if max(size.width(), size.height()) > _LONGEST_SIDE:
        fitted = size.scaled(_LONGEST_SIDE, _LONGEST_SIDE, Qt.AspectRatioMode.KeepAspectRatio)
        reader.setScaledSize(fitted)
    return reader.read()


def _opened(folder: PageFolder, path: str) -> tuple[QImageReader, QBuffer] | None:
    with suppress(TablekeepError):
        return _reader(folder.read(path) or b"")
    return None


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
    if link.kind == "picture" and (opened := _opened(page.journal, link.id)):
        view = PictureView(page.journal, picture, opened[0].size())
        row = with_show_button(view, picture, page)
        row.setAlignment(view, Qt.AlignmentFlag.AlignTop)
        return w.panel(row)
    trouble = "cannot be shown" if link.kind == "picture" else "is not in this journal"
    return w.muted(f"The picture “{link.target}” {trouble}.", wrap=True)


def copy_in(workspace: Workspace, journal: Journal, name: str, data: bytes) -> str:
    """Puts a picture in the journal, and returns the Markdown that shows it, or ""."""
    if not _reader(data):
        megapixels = MAX_PICTURE_PIXELS // 1_000_000
        workspace.told.emit(f"“{name}” is not a picture of up to {megapixels} million pixels.")
        return ""
    journal.rescan()
    path = f"Pictures/{usable_name(Path(name).stem)}{Path(name).suffix.lower()}"
    if (
        path not in journal.files
        or journal.files[path][1] != len(data)
        or journal.read(path) != data
    ):
        path = journal.unused(path)
    if workspace.pages.change(journal, f"Add {name}", lambda: journal.putting({path: data})):
        return f"![[{journal.names.shortest(path)}]]"
    return ""


def picture_files(source: QMimeData) -> list[Path]:
    files = (Path(url.toLocalFile()) for url in source.urls() if url.isLocalFile())
    return [each for each in files if is_picture(each.name)]


def copied_pictures(page: ShownPage, source: QMimeData) -> str | None:
    """Copies what was dropped or pasted into the journal. Returns None if it has no picture."""
    if files := picture_files(source):
        return "".join(copied_file(page, each) for each in files)
    # A spreadsheet's cells come as a picture too.
    if not source.hasImage() or (source.hasText() and not source.hasUrls()):
        return None
    buffer = QBuffer()
    QImage(source.imageData()).save(buffer, "PNG")  # type: ignore[call-overload]
    name = f"Pasted {datetime.now():%Y-%m-%d %H%M%S}.png"
    return copy_in(page.workspace, page.journal, name, bytes(buffer.data().data()))


def copied_file(page: ShownPage, file: Path) -> str:
    try:
        return copy_in(page.workspace, page.journal, file.name, read_file(file))
    except TablekeepError as error:
        page.workspace.told.emit(str(error))
        return ""
