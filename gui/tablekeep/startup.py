"""What Python, pydantic and PySide would do on every start that Tablekeep has no use for."""

import atexit
import builtins
import gc
import os

# A start makes about 150,000 objects that all live on, so searching them for cycles is in vain.
_OBJECTS_AT_START = 300_000
_OBJECTS_BETWEEN_SEARCHES = 20_000


def begin() -> None:
    gc.set_threshold(_OBJECTS_AT_START)
    # Python would search them again on the way out.
    atexit.register(gc.freeze)
    # pydantic would read the metadata of every installed package, looking for plug-ins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")


def import_qt() -> None:
    """Without the hook for `from __feature__ import`, which reads the source of each module."""
    plain_import = builtins.__import__
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = plain_import


def settle() -> None:
    """For a process that stays: later searches leave out what is here now, and so are short."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_SEARCHES)
