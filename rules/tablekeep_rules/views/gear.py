"""What a character carries, with what has been used up taken off."""

from __future__ import annotations

from typing import NamedTuple

from tablekeep_rules.character.character import Gear
from tablekeep_rules.character.edits import supply_key
from tablekeep_rules.character.profile import Carried
from tablekeep_rules.content.entries import Entry
from tablekeep_rules.views.sheet import Sheet

MOST_CARRIED = 9999


class Holding(NamedTuple):
    gear: Gear
    entry: Entry
    left: int
    about: str

    def count_leaving(self, left: int) -> int:
        """The count to save for that many to be left."""
        return min(max(left, 0), MOST_CARRIED) + self.gear.count - self.left


def holdings(sheet: Sheet) -> list[Holding]:
    """In order of name, so that an edit moves no row."""
    found = (_holding(sheet, carried) for carried in sheet.gear)
    return sorted(found, key=lambda holding: holding.entry.name.casefold())


def _holding(sheet: Sheet, carried: Carried) -> Holding:
    gear, entry = carried
    own = [f"{gear.damage} damage."] if gear.damage else []
    own += [f"{gear.bonus:+} weapon."] if gear.bonus else []
    own += [f"{gear.armor:+} {sheet.game.values[sheet.game.armor].brief}."] if gear.armor else []
    left = max(gear.count - sheet.who.uses.get(supply_key(entry.id), 0), 0)
    return Holding(gear, entry, left, " ".join(filter(None, (entry.text, *own, gear.note))))
