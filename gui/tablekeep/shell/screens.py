"""The screens, in the sidebar's order."""

from typing import NamedTuple


class ScreenEntry(NamedTuple):
    id: str
    title: str
    icon: str
    # "module:Class", imported on the first visit.
    source: str


SCREENS: tuple[ScreenEntry, ...] = (
    ScreenEntry("dice", "Dice", "dice", "tablekeep.dice_tray.screen:DiceScreen"),
)
