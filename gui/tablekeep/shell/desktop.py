"""Hands a file or an address to the program that the desktop has for it."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

# A bundle points these at itself, and another program would then load the bundle's libraries.
_SEARCH_PATHS = ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH")


def open_in_desktop(target: Path | QUrl) -> bool:
    bundle = getattr(sys, "_MEIPASS", "")
    ours = {name: os.environ[name] for name in _SEARCH_PATHS if bundle and name in os.environ}
    try:
        for name, value in ours.items():
            del os.environ[name]
            if kept := [p for p in value.split(os.pathsep) if not Path(p).is_relative_to(bundle)]:
                os.environ[name] = os.pathsep.join(kept)
        url = QUrl.fromLocalFile(target) if isinstance(target, Path) else target
        return QDesktopServices.openUrl(url)
    finally:
        # The simulator's processes are the bundle again, and need them.
        os.environ.update(ours)
