"""Dialogs that ask which file to open, or where to save one."""

import sys
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

PICTURES = "Pictures (*.png *.jpg *.jpeg *.webp *.gif *.bmp)"
# Only a Mac reads an iPhone's format, so it is offered only where the file itself is not kept.
PHOTOS = PICTURES.replace(")", " *.heic *.heif)") if sys.platform == "darwin" else PICTURES
_last_folder: list[Path] = []


def file_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    chosen, _ = QFileDialog.getOpenFileName(parent, title, _start(), kinds)
    return _remembered(chosen)


def files_to_open(parent: QWidget, title: str, kinds: str) -> list[Path]:
    chosen, _ = QFileDialog.getOpenFileNames(parent, title, _start(), kinds)
    return [path for each in chosen if (path := _remembered(each))]


def folder_to_open(parent: QWidget, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title, _start())
    return _remembered(chosen)


def file_to_save(parent: QWidget, title: str, stem: str, kind: str, suffix: str) -> Path | None:
    suggestion = str(Path(_start(), stem + suffix))
    chosen, _ = QFileDialog.getSaveFileName(parent, title, suggestion, f"{kind} (*{suffix})")
    return _remembered(chosen)


def _remembered(chosen: str) -> Path | None:
    if not chosen:
        return None
    _last_folder[:] = [Path(chosen).parent]
    return Path(chosen)


def _start() -> str:
    """Returns the folder that was last used, or else the user's documents or home."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return str(next(filter(Path.is_dir, (*_last_folder, Path(documents))), Path.home()))
