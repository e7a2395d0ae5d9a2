"""Plays a result that is only words, such as a pasted spell's, by the dice in its text."""

from __future__ import annotations

import re

from tablekeep_rules.engine.commands.quoted import RollQuoted
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.fight.remark import Remark
from tablekeep_rules.engine.procedures.checks import saves_against
from tablekeep_rules.simulation.policy import default_answers
from tablekeep_rules.simulation.policy.memo import Memo
from tablekeep_rules.views.quoted import rolls_in

_AREA = re.compile(
    r"\b(?:all|each|every)\b(?: \w+)? (?:in|within)\b|\b(?:cone|radius|everyone)\b"
    r"|\ball (?:targets|creatures|foes|enemies)\b",
    re.I,
)


class WrittenResults:
    """Finds the rolls that the tracker would offer under a text, and remembers them."""

    def __init__(self) -> None:
        self._known = Memo[list[RollQuoted]]()

    def rolls(self, fight: Fight, me: Combatant, about: Combatant, text: str) -> list[RollQuoted]:
        """Returns the first roll of each kind, since later ones are usually its alternatives."""
        key = (me.profile, me.id, about.profile, about.id, text)
        if (known := self._known.get(key)) is None:
            found = rolls_in(Remark("quote", about.id, me.id, text), fight)
            first = {each.kind: each for each in reversed(found) if each.kind != "roll"}
            known = self._known.keep(key, list(reversed(first.values())))
        return [self._aimed(each, fight, me, about) for each in known]

    def _aimed(self, roll: RollQuoted, fight: Fight, me: Combatant, about: Combatant) -> RollQuoted:
        if roll.halves and not roll.check and fight.threat:
            for save in saves_against(fight.threat, about)[:1]:
                roll = roll._replace(check=save.key, needs=fight.threat.needs)
        if roll.kind == "healing" or about.side == me.side:
            return roll
        caught = [] if about.down else [about]
        if _AREA.search(roll.quote.text):
            others = [each for each in fight.enemies_of(me) if each is not about]
            caught += default_answers.picked(me, others, several=True)
        return roll._replace(targets=tuple([each.id for each in caught]))
