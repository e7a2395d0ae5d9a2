"""The stage of a character whose GM keeps the foes on paper."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from tablekeep.workspace.stages import Downtime
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.own_fight import OwnFight
from tablekeep_rules.engine.fight import alone
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import Combatant

if TYPE_CHECKING:
    from tablekeep.workspace.workspace import Workspace


class Alone(Downtime):
    """One character among stand-ins. It saves the round and its effects on them with itself."""

    def __init__(self, workspace: Workspace, character: Character) -> None:
        super().__init__(workspace, [character, *_members_at_hand(workspace, character)])
        self._id = character.id
        alone.seat(self.fight, self.fight[character.id], character.own_fight)

    def commit(self, draft: Draft) -> None:
        self._own_fight = alone.remembered(draft.after, draft.after[self._id])
        super().commit(draft)

    def _as_played(self, own: Character, who: Combatant, hours: int) -> Character:
        played = super()._as_played(own, who, hours)
        if own.id == self._id:
            is_apart = played.state.is_apart
            return played.changed(own_fight=OwnFight() if is_apart else self._own_fight)
        fusion = self.fight[own.id].part_of
        if not who.part_of and (left := fusion and self._workspace.get(Character, fusion)):
            # Few sheets are a fusion's, and the first is shown without this.
            from tablekeep_rules.editing.fusing import stepped_out

            return stepped_out(played, left, self._own_fight)
        return played


def _members_at_hand(workspace: Workspace, fusion: Character) -> Iterator[Character]:
    """Yields those inside a fusion whose sheets are here, since they may fall with it."""
    for each in () if fusion.state.is_apart else fusion.fused_from:
        if (own := workspace.get(Character, each.id)) and not workspace.fights.holding(own.id):
            yield own
            yield from _members_at_hand(workspace, own)
