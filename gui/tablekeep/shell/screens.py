"""The screens, in the sidebar's order."""

from typing import NamedTuple


class ScreenEntry(NamedTuple):
    id: str
    title: str
    icon: str
    # "module:Class", imported on the first visit.
    source: str


SCREENS: tuple[ScreenEntry, ...] = (
    ScreenEntry("characters", "Characters", "party", "tablekeep.sheet.screen:CharactersScreen"),
    ScreenEntry("abilities", "Abilities", "book", "tablekeep.browser.screen:BrowserScreen"),
    ScreenEntry("campaign", "Campaign", "flag", "tablekeep.prep.campaign_screen:CampaignScreen"),
    ScreenEntry("foes", "Foes", "skull", "tablekeep.prep.foes_screen:FoesScreen"),
    ScreenEntry(
        "encounters", "Encounters", "map", "tablekeep.prep.encounters_screen:EncountersScreen"
    ),
    ScreenEntry("fight", "Fight", "swords", "tablekeep.tracker.screen:FightScreen"),
    ScreenEntry("homebrew", "Homebrew", "flask", "tablekeep.homebrew.screen:HomebrewScreen"),
    ScreenEntry("dice", "Dice", "dice", "tablekeep.dice_tray.screen:DiceScreen"),
)
