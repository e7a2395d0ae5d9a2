"""Brings a hazard or a clock into the order: something with a turn, but with no HP."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.state import HAZARD, Effect
from tablekeep_rules.engine.commands.roster import Add
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.procedures import counts
from tablekeep_rules.engine.resolver import Resolver
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.game import Game
from tablekeep_rules.patterns import pattern

EXAMPLE = "hazard: Rising tide init 12 3 rounds; the floor floods"
_LINE = pattern(r"\s*(?:hazard|trap|clock)\s*:([^;]*);?(.*)", re.I)
_DETAIL = pattern(
    r"[\s,]+(?:init(?:iative)?\s*(?P<initiative>-?[0-9]{1,3})"
    r"|(?:in\s+)?(?P<countdown>[0-9]{1,3})\s*rounds?|(?P<hidden>hidden))[\s,]*$",
    re.I,
)
_DICE = r"[0-9]*d[0-9]+(?: ?[-+] ?[0-9]+)?"


class AddHazard(NamedTuple):
    """Adds a hazard on a fixed initiative. Its countdown, if it has one, counts its turns."""

    name: str
    initiative: int = 0
    countdown: int = 0
    note: str = ""
    hidden: bool = False

    def label(self, fight: Fight) -> str:
        return f"Add {self.name}"

    def run(self, resolver: Resolver) -> None:
        fight, others = resolver.fight, set(resolver.fight.combatants)
        # The id is made from the serial so that running the command again gives the same fight.
        named = {"id": f"{HAZARD}-{fight.serial}", "name": self.name}
        source = Foe.model_validate(named | {"system": fight.rulebook.system})
        Add(source, hidden=self.hidden, initiative=self.initiative).run(resolver)
        (added,) = (each for each in fight if each.id not in others)
        added.effects, added.note = (Effect(HAZARD, lasts="removed"),), self.note
        counts.set_count(added, counts.COUNTDOWN, self.countdown)


def hazard_from(text: str, checks: Iterable[str] = ()) -> AddHazard | None:
    """Reads a line such as `EXAMPLE`, and returns None for one that is not about a hazard.

    The note begins at the semicolon, or sooner at a DC, dice or one of `checks` with its number.
    """
    if not (line := _LINE.match(text)):
        return None
    check = "|".join(map(re.escape, filter(None, checks))) or "(?!)"
    save = rf"(?!init)(?:{check})(?: save| check)? (?:DC ?[0-9]|[0-9]+\b(?! *rounds?))"
    rolled = rf"{save}|DC ?[0-9]|{_DICE}\b"
    name, *rest = re.split(rf"[\s,:]+(?={rolled})", f" {line[1]}", maxsplit=1, flags=re.I)
    given: dict[str, str] = {}
    name, rolls = _without_details(name, given), _without_details("".join(rest), given)
    if not name.strip() or re.search(r"\s-?[0-9]+\s*$", name):
        raise TablekeepError(f"Give a name, and say what each number is: {EXAMPLE}")
    # Dice that end a phrase unexplained are what the hazard deals.
    rolls = re.sub(rf"\b{_DICE}(?=,|$| DC)", r"\g<0> damage", rolls.strip(), flags=re.I)
    note = "; ".join(filter(None, (rolls, line[2].strip())))
    initiative, countdown = (int(given.get(key, 0)) for key in ("initiative", "countdown"))
    return AddHazard(name.strip()[:120], initiative, countdown, note, "hidden" in given)


def check_names(game: Game) -> list[str]:
    """Returns the words that may name a save in a hazard's line."""
    return [name for each in game.values.values() for name in (each.name, each.brief)]


def _without_details(text: str, given: dict[str, str]) -> str:
    """Moves the details that end a text into `given`. In "or stunned 2 rounds" there is none."""
    while detail := _DETAIL.search(text):
        if detail["countdown"] and re.search(r"[0-9].* (?:or [\w ]+|for)$", text[: detail.start()]):
            break
        text = text[: detail.start()]
        given |= {key: value for key, value in detail.groupdict().items() if value}
    return text
