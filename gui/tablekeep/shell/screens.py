"""The screens, in the sidebar's order. Each is imported when it is first wanted."""

from collections.abc import Callable
from typing import NamedTuple

from tablekeep.shell.screen import Screen


class ScreenEntry(NamedTuple):
    """Names a screen for the sidebar, with the function that imports its class."""

    id: str
    title: str
    icon: str
    load: Callable[[], type[Screen]]
    # The title of the group of screens that this one begins.
    heading: str = ""


def _characters() -> type[Screen]:
    from tablekeep.screens.sheet.screen import CharactersScreen

    return CharactersScreen


def _abilities() -> type[Screen]:
    from tablekeep.screens.browser.screen import BrowserScreen

    return BrowserScreen


def _campaign() -> type[Screen]:
    from tablekeep.screens.campaign.screen import CampaignScreen

    return CampaignScreen


def _journal() -> type[Screen]:
    from tablekeep.screens.journal.screen import JournalScreen

    return JournalScreen


def _foes() -> type[Screen]:
    from tablekeep.screens.foes.screen import FoesScreen

    return FoesScreen


def _encounters() -> type[Screen]:
    from tablekeep.screens.encounters.screen import EncountersScreen

    return EncountersScreen


def _fight() -> type[Screen]:
    from tablekeep.screens.tracker.screen import FightScreen

    return FightScreen


def _homebrew() -> type[Screen]:
    from tablekeep.screens.homebrew.screen import HomebrewScreen

    return HomebrewScreen


def _dice() -> type[Screen]:
    from tablekeep.screens.dice_tray.screen import DiceScreen

    return DiceScreen


SCREENS = (
    ScreenEntry("characters", "Characters", "party", _characters, "Play"),
    ScreenEntry("fight", "Fight", "swords", _fight),
    ScreenEntry("dice", "Dice", "dice", _dice),
    ScreenEntry("campaign", "Campaign", "flag", _campaign, "Prepare"),
    ScreenEntry("journal", "Journal", "note", _journal),
    ScreenEntry("encounters", "Encounters", "map", _encounters),
    ScreenEntry("foes", "Foes", "skull", _foes),
    ScreenEntry("abilities", "Abilities", "book", _abilities, "Rules"),
    ScreenEntry("homebrew", "Homebrew", "flask", _homebrew),
)
