"""All that a simulation depends on. It is sent whole to each worker process."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from tablekeep_rules.character.character import Character
from tablekeep_rules.character.state import PlayState
from tablekeep_rules.combat import commands, harm
from tablekeep_rules.combat.fight import Fight
from tablekeep_rules.combat.table import Table
from tablekeep_rules.content.rulebook import Rulebook
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.prep.campaign import Encounter
from tablekeep_rules.prep.staging import joining

# A fight that is still undecided after this many rounds is a stalemate.
MOST_ROUNDS = 50
# There is no map, so this stands in for how many are close enough to be caught together.
CROWD = 3


class Setup(NamedTuple):
    encounter: Encounter
    party: tuple[Character, ...]
    rulebook: Rulebook
    rested: bool = False
    # Foes pick their targets as the party does, and not at random.
    foes_focus: bool = False
    seed: int = 1

    @property
    def obstacle(self) -> str:
        """Why it cannot be played, if it cannot."""
        sides = {group.side for group in self.encounter.groups}
        if "foes" not in sides:
            return "Add some foes, and the fight is played out here thousands of times."
        return "" if self.party or "party" in sides else "The campaign needs a party first."

    def opening(self) -> Fight:
        """The fight before initiative."""
        if self.obstacle:
            raise TablekeepError(self.obstacle)
        foes = [group.foe for group in self.encounter.groups]
        fight = Fight(self.rulebook.carrying([*self.party, *foes]))
        party = (
            [_rested(each, fight.rulebook) for each in self.party] if self.rested else self.party
        )
        for add in joining(self.encounter, party):
            commands.apply(fight, add, Table(lambda: 0.5), explains=False)
        return fight

    def with_count(self, group: int, count: int) -> Setup:
        groups = list(self.encounter.groups)
        groups[group] = groups[group].changed(count=count)
        return self._replace(encounter=self.encounter.changed(groups=tuple(groups)))


def _rested(character: Character, rulebook: Rulebook) -> Character:
    """Lasting injuries stay, and so do empty flasks."""
    state = character.state
    lasting = [
        effect
        for effect in state.effects
        if effect.lasts == "removed" and harm.AT_ZERO not in _tags(effect.entry, rulebook)
    ]
    supplies = {key: n for key, n in state.uses.items() if key.startswith("supply:")}
    rested = PlayState(0, {}, supplies, tuple(lasting), state.school, state.habits)
    return character.changed(state=rested)


def _tags(entry_id: str, rulebook: Rulebook) -> Iterable[str]:
    entry = rulebook.entries.get(entry_id)
    return entry.tags if entry else ()
