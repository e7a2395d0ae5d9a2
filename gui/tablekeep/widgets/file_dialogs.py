"""Dialogs that ask which file to open, or where to save one."""

import sys
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

PICTURES = "Pictures (*.png *.jpg *.jpeg *.webp *.gif *.bmp)"
# Only a Mac reads an iPhone's format, so it is offered only where the file itself is not kept.
PHOTOS = PICTURES.replace(")", " *.heic *.heif)") if sys.platform == "darwin" else PICTURES


def file_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    chosen, _ = QFileDialog.getOpenFileName(parent, title, _documents(), kinds)
    return Path(chosen) if chosen else None


def files_to_open(parent: QWidget, title: str, kinds: str) -> list[Path]:
    chosen, _ = QFileDialog.getOpenFileNames(parent, title, _documents(), kinds)
    return [Path(each) for each in chosen]


def folder_to_open(parent: QWidget, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title, _documents())
    return Path(chosen) if chosen else None


def file_to_save(parent: QWidget, title: str, stem: str, kind: str, suffix: str) -> Path | None:
    suggestion = str(Path(_documents(), stem + suffix))
    chosen, _ = QFileDialog.getSaveFileName(parent, title, suggestion, f"{kind} (*{suffix})")
    return Path(chosen) if chosen else None


def _documents() -> str:
    return QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
