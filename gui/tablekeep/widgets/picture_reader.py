"""Decodes a picture from a file, or from its bytes."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QImageReader


class PictureReader(QImageReader):
    """Reads a picture the right way up. Its `size` is known without decoding it."""

    def __init__(self, file: bytes | Path) -> None:
        super().__init__()
        if isinstance(file, Path):
            self.setFileName(str(file))
        else:
            # Qt does not keep the buffer alive.
            self._buffer = QBuffer()
            self._buffer.setData(file)
            self.setDevice(self._buffer)
        self.setAutoTransform(True)

    def read_within(self, side: int) -> QImage:
        """Returns the picture, shrunk to fit a square if need be, or else a null image."""
        size = self.size()
        if max(size.width(), size.height()) > side:
            fitted = size.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio)
            self.setScaledSize(fitted.expandedTo(QSize(1, 1)))
        return self.read()
