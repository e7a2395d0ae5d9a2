"""What Python, pydantic and PySide would do on every start that Tablekeep has no use for."""

import atexit
import builtins
import gc
import sys
from types import ModuleType

# A start makes about 150,000 objects that all live on, so searching them for cycles is in vain.
_OBJECTS_AT_START = 300_000
_OBJECTS_BETWEEN_SEARCHES = 20_000


def begin() -> None:
    gc.set_threshold(_OBJECTS_AT_START)
    # Python would search them again on the way out.
    atexit.register(gc.freeze)
    # pydantic's search for plug-ins imports 30 modules even when its own setting turns it off.
    no_plugins = ModuleType("pydantic.plugin._loader")
    vars(no_plugins)["get_plugins"] = tuple
    sys.modules.setdefault(no_plugins.__name__, no_plugins)


def import_qt() -> None:
    """Without the hook for `from __feature__ import`, which reads the source of each module."""
    plain_import = builtins.__import__
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = plain_import


def settle() -> None:
    """For a process that stays: later searches leave out what is here now, and so are short."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_SEARCHES)
