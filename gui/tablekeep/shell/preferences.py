"""The user's settings, each declared once. No Qt here: the command line reads them too."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from tablekeep_rules.library.atomic import write_atomically
from tablekeep_rules.library.library import default_folder


@dataclass(frozen=True)
class Setting:
    """Declares one preference: its key in the file, its label and the values that it takes."""

    key: str
    label: str = ""
    default: str = ""
    # Each value with its label. A setting that has none takes any text.
    options: dict[str, str] = field(default_factory=dict)


THEME = Setting(
    "theme", "Theme", "system", {"system": "Same as the system", "light": "Light", "dark": "Dark"}
)
TEXT_SIZES = (90, 100, 115, 130, 150, 175)
TEXT_SIZE = Setting(
    "text_size", "Text size", "", {"": "To suit the screen"} | {str(n): f"{n}%" for n in TEXT_SIZES}
)
PAPER = Setting("paper", "Paper", "", {"": "Usual for my region", "a4": "A4", "letter": "Letter"})
CHOICES = (THEME, TEXT_SIZE, PAPER)

LIBRARY = Setting("library", "Library folder")
GEOMETRY = Setting("geometry")
LAST_SCREEN = Setting("screen")


def library_is_fixed() -> bool:
    """Returns whether the environment names the library folder."""
    return bool(os.environ.get("TABLEKEEP_LIBRARY"))


def settings_folder() -> Path:
    """Returns the folder of settings. A library named by the environment keeps its own."""
    if library_is_fixed():
        return default_folder() / ".settings"
    import platformdirs

    return platformdirs.user_config_path("Tablekeep", appauthor=False)


def cache_folder() -> Path:
    return settings_folder() / "cache"


def make_folder_for(settings_file: Path) -> None:
    """Makes a settings file's folder, but never a library that has gone away with its drive."""
    settings_file.parent.mkdir(parents=not library_is_fixed(), exist_ok=True)


class Preferences:
    """The saved settings. An unreadable one has its default; an unsaved one lasts this run."""

    def __init__(self, file_name: str = "preferences.json") -> None:
        self._path = settings_folder() / file_name
        self._values: dict[str, object] = {}
        with suppress(OSError, ValueError, TypeError):
            self._values = dict(json.loads(self._path.read_bytes()))

    def __getitem__(self, setting: Setting) -> str:
        value = self._values.get(setting.key)
        if isinstance(value, str) and (not setting.options or value in setting.options):
            return value
        return setting.default

    def __setitem__(self, setting: Setting, value: str) -> None:
        if value != self[setting]:
            self._values[setting.key] = value
            with suppress(OSError):
                make_folder_for(self._path)
                write_atomically(self._path, json.dumps(self._values, indent=2).encode())

    @property
    def library_is_expected(self) -> bool:
        """Returns whether a missing library folder has gone away, rather than not been made."""
        if library_is_fixed():
            return not default_folder().parent.is_dir()
        return bool(self[LIBRARY] or self[GEOMETRY])

    @property
    def library_folder(self) -> Path:
        return Path(self[LIBRARY]) if self[LIBRARY] and not library_is_fixed() else default_folder()
