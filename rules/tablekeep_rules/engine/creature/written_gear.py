"""Lets a line of gear stand for a written entry that is carried, such as "Scroll of Sleep"."""

import re
from typing import NamedTuple

from tablekeep_rules.documents.character import Character
from tablekeep_rules.engine.creature import written
from tablekeep_rules.engine.creature.gear_counts import name_and_count
from tablekeep_rules.engine.creature.gear_names import gear_named
from tablekeep_rules.packs.entries import id_of
from tablekeep_rules.packs.kinds import Kind
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.wording import capitalised

# Each copy is an entry of its own, so a crateful stays a line of gear.
_MOST_COPIES = 20


class WrittenGear(NamedTuple):
    """Some copies of one variant of a written entry."""

    step: str
    variant: str
    name: str
    copies: int

    def added_to(self, who: Character, rulebook: Rulebook) -> Character:
        for _ in range(self.copies):
            who = written.with_written(who, self.step, self.name, rulebook, {self.variant: True})
        return who

    def taken_from(self, who: Character, rulebook: Rulebook) -> Character:
        held = enumerate(who.written(self.step))
        named = [(n, id_of(str(each.get("name")))) for n, each in held if each.get(self.variant)]
        for nth in [n for n, name in reversed(named) if name == id_of(self.name)][: self.copies]:
            who = written.without_written(who, self.step, nth, rulebook)
        return who


def written_gear(line: str, rulebook: Rulebook) -> WrittenGear | None:
    """Returns what the line stands for, if it has the title of a variant that can be repeated."""
    if gear_named(line, rulebook).id:
        return None
    name, count = name_and_count(" ".join(line.split()))
    for step, kind in written.write_steps(rulebook.game).items():
        for key, variant in rulebook.game.kinds.get(kind, Kind()).variants.items():
            before, _, after = map(re.escape, variant.title.partition("{own.name}"))
            found = re.fullmatch(rf"(?:an? )?{before}(.*\w.*){after}", name, re.I)
            if found and variant.repeats and (before or after) and count <= _MOST_COPIES:
                return WrittenGear(step, key, capitalised(found[1]), count)
    return None
