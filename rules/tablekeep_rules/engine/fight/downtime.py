"""Sets up play with no encounter open, for one character at their sheet or for a party."""

from __future__ import annotations

from collections.abc import Iterable

from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.profile import Source
from tablekeep_rules.engine.fight.fight import Combatant, Fight
from tablekeep_rules.engine.procedures.parting import enclose_members
from tablekeep_rules.packs.rulebook import Rulebook


def downtime_fight(sources: Iterable[Source], rulebook: Rulebook) -> Fight:
    """Returns a fight in round 0, with all of them on the party's side."""
    sources = list(sources)
    rulebook = rulebook.carrying(sources)
    fight = Fight(rulebook)
    joining = [Combatant.joining(Creature.of(source, rulebook), "party") for source in sources]
    for combatant in joining:
        fight.combatants[combatant.id] = combatant
    for each in joining if rulebook.game.merging else ():
        enclose_members(fight, each)
    return fight
