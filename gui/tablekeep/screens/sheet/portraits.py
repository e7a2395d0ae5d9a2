"""Reads and scales portraits, which a character's file holds in base64."""

from base64 import b64decode, b64encode
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QImageWriter

from tablekeep.widgets.picture_reader import PictureReader
from tablekeep_rules.documents.portraits import full_portrait
from tablekeep_rules.errors import TablekeepError

SIDE = 512
# A larger picture came in a file, and is scaled down before it is shown.
_LARGEST_SHOWN = 256 * 1024


@lru_cache(maxsize=64)
def portrait_bytes(portrait: str) -> bytes:
    """Returns the picture to show for a character's `portrait`."""
    try:
        picture = b64decode(full_portrait(portrait))
    except ValueError:
        return b""
    if len(picture) <= _LARGEST_SHOWN:
        return picture
    return _encoded(PictureReader(picture).read_within(SIDE))


def picture_in(path: Path) -> QImage:
    """Returns a file's picture, with enough detail left to crop a portrait from."""
    picture = PictureReader(path).read_within(4 * SIDE)
    if picture.isNull():
        raise TablekeepError(f"{path.name} is not a picture that can be read. Try a PNG or JPEG.")
    return picture


def as_portrait(square: QImage) -> str:
    """Returns a square picture as a portrait, scaled down so that it does not swell the file."""
    if square.width() > SIDE:
        square = square.scaledToWidth(SIDE, Qt.TransformationMode.SmoothTransformation)
    return b64encode(_encoded(square)).decode()


def _encoded(image: QImage) -> bytes:
    if image.isNull():
        return b""
    buffer = QBuffer()
    writer = QImageWriter(buffer, b"png" if image.hasAlphaChannel() else b"jpeg")
    writer.write(image)
    return bytes(buffer.data().data())
