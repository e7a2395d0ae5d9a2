"""Portraits, which a character's file holds as a small picture in base64."""

from base64 import b64decode, b64encode
from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImageReader, QImageWriter

from tablekeep_rules.errors import TablekeepError

SIDE = 512


def portrait_bytes(portrait: str) -> bytes:
    try:
        return b64decode(portrait)
    except ValueError:
        return b""


def portrait_from(path: Path) -> str:
    """Scaled down and written afresh, so that a photo does not swell the file."""
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    size = reader.size()
    if max(size.width(), size.height()) > SIDE:
        fitted = size.scaled(SIDE, SIDE, Qt.AspectRatioMode.KeepAspectRatio)
        reader.setScaledSize(fitted.expandedTo(QSize(1, 1)))
    image = reader.read()
    if image.isNull():
        raise TablekeepError(f"{path.name} is not a picture that can be read. Try a PNG or JPEG.")
    buffer = QBuffer()
    writer = QImageWriter(buffer, b"png" if image.hasAlphaChannel() else b"jpeg")
    writer.write(image)
    return b64encode(buffer.data().data()).decode()
