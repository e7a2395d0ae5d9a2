"""Draws the app's icon in whichever format a file's suffix names."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from tablekeep_resources import ROOT

DRAWING = ROOT / "icons" / "tablekeep.svg"


def draw_icon(path: Path, side: int) -> None:
    reader = QImageReader(str(DRAWING))
    reader.setScaledSize(QSize(side, side))
    path.parent.mkdir(parents=True, exist_ok=True)
    if not reader.read().save(str(path)):
        raise OSError(f"{path} could not be drawn")
