"""Keeps the garbage collector, pydantic and PySide from slowing the start."""

import atexit
import gc
import os

# A start makes about 150,000 objects that all live on, so searching them for cycles is in vain.
_OBJECTS_AT_START = 300_000
_OBJECTS_BETWEEN_SEARCHES = 20_000
_SEARCHES_BETWEEN_DEEPER_ONES = 10


def begin() -> None:
    """Puts off the first search for garbage, and spares pydantic a search of its own."""
    gc.set_threshold(_OBJECTS_AT_START)
    # Python would search them again on the way out.
    atexit.register(gc.freeze)
    # Otherwise pydantic looks through every installed package for plug-ins.
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"


def import_rules() -> None:
    """Imports what any sheet needs. Call it before Qt is imported.

    From then on, PySide reads the source of every new module to see whether it mentions PySide.
    """
    import importlib.metadata  # noqa: F401

    import pydantic.dataclasses  # noqa: F401

    import tablekeep_rules.engine.fight.draft
    import tablekeep_rules.engine.fight.history
    import tablekeep_rules.engine.fight.saving
    import tablekeep_rules.library.library
    import tablekeep_rules.library.rulebook_cache
    import tablekeep_rules.views.figures
    import tablekeep_rules.views.lines
    import tablekeep_rules.views.sheet
    import tablekeep_rules.views.special_blocks  # noqa: F401


def settle() -> None:
    """Leaves what exists now out of later searches, so that they are short."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_SEARCHES)


def collect_if_due() -> None:
    """Searches for garbage when Python would have, for a process that has switched that off."""
    young, *older = gc.get_count()
    if young > gc.get_threshold()[0]:
        due = [age for age, count in enumerate(older, 1) if count > _SEARCHES_BETWEEN_DEEPER_ONES]
        gc.collect(max(due, default=0))
