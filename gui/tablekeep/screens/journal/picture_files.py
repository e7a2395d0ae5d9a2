"""Reads a journal's pictures safely, and copies new ones in."""

import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QBuffer, QMimeData
from PySide6.QtGui import QImage

from tablekeep.screens.journal.shown_page import ShownPage
from tablekeep.widgets.picture_reader import PictureReader
from tablekeep.workspace import Workspace
from tablekeep_rules.editing.journal.arranging import usable_name
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.journal import Journal
from tablekeep_rules.library.parse_document import read_file
from tablekeep_rules.limits import MAX_PICTURE_PIXELS
from tablekeep_rules.pages.folder import PageFolder
from tablekeep_rules.pages.model import is_picture

# Qt goes by a file's content, so it would read an SVG that is named as a PNG.
_SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|BM", re.S)
_LONGEST_SIDE = 2400


def _reader(data: bytes) -> PictureReader | None:
    """Returns a reader only for a picture that may be shown."""
    if not _SIGNATURE.match(data):
        return None
    size = (reader := PictureReader(data)).size()
    return reader if size.isValid() and size.width() * size.height() <= MAX_PICTURE_PIXELS else None


def reader_of(folder: PageFolder, path: str) -> PictureReader | None:
    with suppress(TablekeepError):
        return _reader(folder.read(path) or b"")
    return None


def image_of(folder: PageFolder, path: str) -> QImage:
    """Returns a picture of the journal, or a null image if it cannot be shown."""
    return _decoded(folder, path, folder.files.get(path))


@lru_cache(maxsize=8)
def _decoded(folder: PageFolder, path: str, stamp: object) -> QImage:
    reader = reader_of(folder, path)
    return reader.read_within(_LONGEST_SIDE) if reader else QImage()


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
