"""Keeps the garbage collector, pydantic and PySide from slowing the start."""

# Modules are imported here only so that they are ready.
# ruff: noqa: F401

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


def import_sheets() -> None:
    """Imports what any sheet needs, on the screen or on paper. Call it before Qt is imported.

    From then on, PySide reads the source of each module that an import names, looking for itself.
    """
    import tablekeep_rules.library.library
    import tablekeep_rules.library.rulebook_cache
    import tablekeep_rules.views.lines
    import tablekeep_rules.views.sheet
    import tablekeep_rules.views.special_blocks


def import_rules() -> None:
    """Imports what the window's first screen needs, which is also done before Qt is imported."""
    import_sheets()
    import pydantic.dataclasses

    import tablekeep_rules.editing.lookup.search
    import tablekeep_rules.editing.prep.fight_sync
    import tablekeep_rules.engine.commands.alone
    import tablekeep_rules.engine.commands.attacked
    import tablekeep_rules.engine.fight.harm_kinds
    import tablekeep_rules.engine.fight.history
    import tablekeep_rules.views.adjusting
    import tablekeep_rules.views.diary_lines
    import tablekeep_rules.views.emblems
    import tablekeep_rules.views.figures
    import tablekeep_rules.views.prompts
    from tablekeep.shell.preferences import LAST_SCREEN, Preferences
    from tablekeep_rules.documents.campaign import Campaign
    from tablekeep_rules.documents.character import Character
    from tablekeep_rules.library.parse_document import prepare_to_read

    # Pydantic imports much more as it builds these validators.
    prepare_to_read(Campaign)
    prepare_to_read(Character)
    if Preferences()[LAST_SCREEN] == "fight":
        _import_fights()


def _import_fights() -> None:
    import tablekeep_rules.engine.fight.recalling
    import tablekeep_rules.packs.bestiary
    import tablekeep_rules.views.follow_up
    import tablekeep_rules.views.group_turn
    import tablekeep_rules.views.order_groups
    import tablekeep_rules.views.quoted
    import tablekeep_rules.views.secrets
    import tablekeep_rules.views.turn
    from tablekeep_rules.documents.fight import SavedFight
    from tablekeep_rules.library.parse_document import prepare_to_read

    prepare_to_read(SavedFight)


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
