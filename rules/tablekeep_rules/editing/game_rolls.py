"""Switches a game like Plain between rolling high and low, and between two sorts of armour."""

from __future__ import annotations

import re
from typing import NamedTuple

from tablekeep_rules.editing.game_forms import GameForms
from tablekeep_rules.packs.fields import Fields


class RollStyle(NamedTuple):
    """Whether rolls must be at or under a stat, and whether armour comes off damage."""

    under: bool
    soaks: bool

    @property
    def bare_armor(self) -> int:
        """Returns the armour of someone who wears none."""
        return 0 if self.under or self.soaks else 10

    def sentences(self, armor: str) -> tuple[str, str, str]:
        """Returns the sentences that sum the game up, and explain a check and an attack."""
        brief = "Roll at or under a stat." if self.under else "Roll a die and add a stat."
        check = "roll at or under a stat" if self.under else "roll the check die and add a stat"
        hits = _HITS[self][1].replace("armour", "armour" if armor == "Armour" else armor)
        return f". {brief}", f"For a check, {check}.", f"An attack hits if its roll {hits}."


# What an attack is rolled against, as a formula and in words.
_HITS = {
    RollStyle(False, False): ("target.armor", "is as high as the target's armour"),
    RollStyle(False, True): ("10", "is 10 or more, and armour comes off its damage"),
    RollStyle(True, False): ("to_hit - target.armor", "is at or under the stat less the armour"),
    RollStyle(True, True): ("to_hit", "is at or under the stat, and armour comes off its damage"),
}


def style_of(forms: GameForms) -> RollStyle | None:
    """Returns the game's style, unless it attacks in a way of its own."""
    game, hit = forms.game, _step(forms, "do", "hit")
    style = RollStyle(bool(hit.get("under")), bool(game.soak))
    is_usual = str(hit.get("against")) in (against for against, _ in _HITS.values())
    has_parts = game.armor == "armor" and "check_die" in game.values
    return style if is_usual and has_parts and _step(forms, "name", "aim") else None


def set_style(forms: GameForms, **changes: bool) -> None:
    """Rewrites the attack, the checks, the armour of characters and foes, and the printed rules."""
    old = style_of(forms)
    assert old is not None
    new = old._replace(**changes)
    _step(forms, "name", "aim")["dice"] = "check_die" if new.under else "check_die + to_hit"
    _step(forms, "do", "hit").update(against=_HITS[new][0], under=new.under)
    forms.header["soak"] = "armor" if new.soaks else ""
    if new.under != old.under:
        with forms.stats_following():
            _turn_checks(forms, under=new.under)
        # A number that was typed for the other way of rolling would mean nothing now.
        for stat in forms.game.stats:
            forms.value(stat)["foe"] = forms.usual_stats().foe
    if change := new.bare_armor - old.bare_armor:
        _move_armor(forms, change)
    armor = forms.game.name_of("armor")
    _reword(forms.header, "about", new, armor)
    for entry in forms.listed("basics"):
        _reword(entry, "text", new, armor)


def _step(forms: GameForms, field: str, value: str) -> Fields:
    steps = forms.table("attack", "steps").get("steps", ()) if forms.has("attack") else ()
    return next((step for step in steps if step.get(field) == value), {})


def _turn_checks(forms: GameForms, *, under: bool) -> None:
    """Rewrites each stat's checks to roll under it or to add it."""
    for stat in forms.game.stats:
        for _, check in forms.checks(stat):
            check.update(dice="check_die", needs=stat, under=True)
            if not under:
                check["dice"] = f"check_die + {stat}"
                del check["needs"], check["under"]


def _reword(table: Fields, field: str, style: RollStyle, armor: str) -> None:
    """Makes each sentence that the forms wrote say this style, in the game's word for armour."""
    for other in _HITS if field in table else ():
        for was, now in zip(other.sentences(armor), style.sentences(armor), strict=True):
            said = re.compile(re.escape(was), re.IGNORECASE)
            table[field] = now.join(said.split(str(table[field])))


def _move_armor(forms: GameForms, change: int) -> None:
    """Moves every armour to a new scale, on which a whole stat would be too much to add."""
    places = [(forms.value("armor"), "foe")]
    places += [(foe.get("values", {}), "armor") for foe in forms.listed("foe")]
    for nth, setting in enumerate(forms.settings()):
        if setting.rule.get("target") == "armor":
            places.append((setting.rule, "set"))
            if setting.is_stat and change < 0:
                forms.set_setting(nth, "0")
    for table, field in places:
        if isinstance(table, dict) and isinstance(table.get(field), int):
            table[field] = max(table[field] + change, 0)
