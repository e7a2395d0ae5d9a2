"""A one-off is what the GM grants to one roll: a bonus, advantage, or larger or smaller dice."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from tablekeep_rules.dice.functions import stepped
from tablekeep_rules.dice.pool import Dice
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.patterns import pattern

_PART = pattern(r"[\s,]*(?:([-+] ?[0-9]{1,3})(d?)|(adv|dis|disadv)(?:antage)?)(?![0-9a-z])")
_WORD = re.compile(r"[\s,(]*([^\W\d_]+(?:['’-][^\W\d_]+)*)\)?(?![\w])")
_FORMS = "Type a bonus such as +2, a step such as -1d, adv or dis, and any words for why."


class OneOff(NamedTuple):
    """Holds a bonus, steps along the dice chain, and 1 for advantage or -1 for disadvantage."""

    bonus: int = 0
    steps: int = 0
    advantage: int = 0
    # The GM's words for it, such as "high ground".
    why: str = ""

    @staticmethod
    def read(typed: str) -> OneOff:
        """Returns what a text such as "+2 adv -1d" or "+2 high ground" means."""
        text, found = re.sub(r"^(?=[0-9])", "+", typed.strip().lower().replace("−", "-")), OneOff()
        words = []
        while text:
            if not (part := _PART.match(text) or _WORD.match(text)):
                raise TablekeepError(_FORMS)
            if part.re is _WORD:
                words.append(part[1])
            elif part[3]:
                found = found.plus(OneOff(advantage=1 if part[3] == "adv" else -1))
            else:
                number = int(part[1].replace(" ", ""))
                found = found.plus(OneOff(steps=number) if part[2] else OneOff(number))
            text = text[part.end() :]
        if words and not any(found):
            raise TablekeepError(_FORMS)
        return found._replace(why=" ".join(words))

    def plus(self, other: OneOff) -> OneOff:
        """Returns both together. Advantage and disadvantage cancel, and neither doubles."""
        advantage = max(-1, min(self.advantage + other.advantage, 1))
        both = OneOff(self.bonus + other.bonus, self.steps + other.steps, advantage)
        return both._replace(why=self.why) if any(both) else both

    def reversed(self) -> OneOff:
        """Returns what helps as much when a lower roll is the better."""
        return OneOff(-self.bonus, -self.steps, -self.advantage, self.why)

    def reshaped(self, dice: Dice) -> Dice:
        """Returns the dice to throw, without this bonus."""
        dice = stepped(dice, self.steps)
        return dice.with_advantage(self.advantage) if self.advantage else dice

    def __str__(self) -> str:
        parts = [f"{self.bonus:+}"] * bool(self.bonus) + [f"{self.steps:+}d"] * bool(self.steps)
        parts += [("", "advantage", "disadvantage")[self.advantage], self.why and f"({self.why})"]
        return " ".join(filter(None, parts))


# By the roller's id and the roll's label.
OneOffs = Mapping[tuple[str, str], OneOff]
