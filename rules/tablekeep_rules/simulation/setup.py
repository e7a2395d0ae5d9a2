"""Gathers all that a simulation depends on, to be sent whole to each worker process."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.character import Character, attending, formed, fusions_around, living
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.answers import Answers
from tablekeep_rules.engine.creature.creature import AT_ZERO
from tablekeep_rules.engine.fight.fight import Fight
from tablekeep_rules.engine.fight.saving import resumed
from tablekeep_rules.engine.fight.staging import hazards_of, joining
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.simulation.hazards import yet_to_strike
from tablekeep_rules.simulation.policy.tactics import Tactics

# A fight that is still undecided after this many rounds is a stalemate.
MOST_ROUNDS = 50
# There is no map, so this stands in for how many are close enough to be caught together.
CROWD = 3


D = TypeVar("D", bound=Document)


class DocumentFinder(Protocol):
    """Finds saved documents, as the library does."""

    def get(self, kind: type[D], document_id: str, /) -> D | None: ...
    def documents(self, kind: type[D], /) -> list[D]: ...


class Setup(NamedTuple):
    """Holds the encounter, the party, the rules and the options of one simulation."""

    encounter: Encounter
    party: tuple[Character, ...]
    rulebook: Rulebook
    rested: bool = False
    # Foes pick their targets as the party does, and not at random.
    foes_focus: bool = False
    seed: int = 1
    # How the party plays. With None a pilot finds out, and with () it goes by estimates alone.
    tactics: Tactics | None = None
    # The rest of an evening's encounters, in order, and the campaign's clock as it begins.
    later: tuple[Encounter, ...] = ()
    hours: int = 0
    # A fight to play on from where it stands, in place of the encounter and the party.
    under_way: SavedFight | None = None
    # The side, if any, that loses the first round of a fight that has not begun.
    surprised: str = ""

    @classmethod
    def from_here(cls, fight: SavedFight, rulebook: Rulebook) -> Setup:
        """Returns the setup of a fight under way."""
        return cls(Encounter(id="", system=fight.system), (), rulebook, under_way=fight)

    @classmethod
    def from_documents(
        cls,
        documents: Sequence[Document],
        library: DocumentFinder,
        rulebook_for: Callable[[str, Campaign | None, Mapping[str, str]], Rulebook],
    ) -> Setup:
        """Returns the documents' setup. With no characters given, the campaign's party fights."""
        if len({each.system for each in documents}) > 1:
            raise TablekeepError("These belong to different games.")
        encounters = [each for each in documents if isinstance(each, Encounter)]
        encounter, *later = encounters or [Encounter(system=documents[0].system)]
        loose = [Group(foe=f, count=f.count, arrives=1) for f in documents if isinstance(f, Foe)]
        if loose and later:
            raise TablekeepError("An evening takes only encounters. Put the other foes in one.")
        encounter = encounter.changed(groups=(*encounter.groups, *loose))
        if not any(_has_foes(each) or each.hazards for each in (encounter, *later)):
            raise TablekeepError("There are no foes to fight. Add an encounter or a file of foes.")
        given = (each for each in documents if isinstance(each, Campaign))
        campaign = next(given, None) or library.get(Campaign, encounter.campaign)
        party = [each for each in documents if isinstance(each, Character)]
        is_the_campaigns = not party
        if campaign and is_the_campaigns:
            party = [member for each in campaign.party if (member := library.get(Character, each))]
        party = attending(living(party))
        if not party and not any(group.side == "party" for group in encounter.groups):
            where = "in its campaign" if campaign else "here, and no campaign for it in the library"
            raise TablekeepError(f"There is no party {where}. Add the characters’ files.")
        # With no campaign, the house rules are those that the characters carry.
        carried = {
            key: value for each in reversed(party) for key, value in each.house_rules.items()
        }
        rulebook = rulebook_for(encounter.system, campaign, carried)
        if is_the_campaigns and rulebook.game.merging:
            around = fusions_around(party, formed(library.documents(Character)))
            party += [each for each in around if each not in party]
        hours = campaign.hours_passed if campaign else 0
        return cls(encounter, tuple(party), rulebook, later=tuple(later), hours=hours)

    @property
    def encounters(self) -> tuple[Encounter, ...]:
        return self.encounter, *self.later

    def each_alone(self) -> list[Setup]:
        """Returns a setup for each encounter of the evening."""
        return [self._replace(encounter=each, later=()) for each in self.encounters]

    @property
    def obstacle(self) -> str:
        """Returns why the fight cannot be played or is not worth playing, or else ""."""
        if self._fault or self.under_way:
            return self._fault
        if any(_has_foes(each) or self._can_harm(each) for each in self.encounters):
            return ""
        return "These hazards name no damage or save to roll, so there is nothing to play."

    @property
    def _fault(self) -> str:
        """Returns why it cannot even be set up. A harmless room can be, as part of an evening."""
        game = self.rulebook.game_pack
        if mistake := game.obstacle or next((each for each in game.mistakes if each.disables), ""):
            return f"The result would be wrong until the game is mended. {mistake}"
        if self.under_way:
            return ""
        if not any(_has_foes(each) or each.hazards for each in self.encounters):
            return "Add some foes, and the fight is played out here hundreds of times."
        for each in self.encounters:
            if not (_has_foes(each) or each.hazards):
                return f"“{each.shown_name}” has no foes yet."
        sides = {group.side for group in self.encounter.groups}
        if attending(self.party) or "party" in sides:
            return ""
        return "The whole party is absent." if self.party else "The campaign needs a party first."

    def _can_harm(self, encounter: Encounter) -> bool:
        """Returns whether any of an encounter's hazards can be played."""
        fight = Fight(self.rulebook)
        for add in hazards_of(encounter):
            commands.apply(fight, add, Answers(), explains=False)
        return bool(yet_to_strike(fight))

    def opening(self) -> Fight:
        """Returns the fight as it stands before initiative, unless it is under way."""
        if self._fault:
            raise TablekeepError(self._fault)
        if self.under_way:
            return resumed(self.under_way, self.rulebook, lambda _: None)
        foes = [group.foe for group in self.encounter.groups]
        fight = Fight(self.rulebook.carrying([*self.party, *foes]), hours=self.hours)
        party = [_rested(c, fight.rulebook) if self.rested else c for c in attending(self.party)]
        adds: list[commands.Command] = [*joining(self.encounter, party)]
        for add in (*adds, *hazards_of(self.encounter)):
            commands.apply(fight, add, Answers(), explains=False)
        return fight

    def with_count(self, group: int, count: int) -> Setup:
        groups = list(self.encounter.groups)
        groups[group] = groups[group].changed(count=count)
        return self._replace(encounter=self.encounter.changed(groups=tuple(groups)))


def _has_foes(encounter: Encounter) -> bool:
    return any(group.side == "foes" for group in encounter.groups)


def _rested(character: Character, rulebook: Rulebook) -> Character:
    """Returns the character rested. Lasting injuries stay, and so do empty flasks."""
    state = character.state
    lasting = [
        effect
        for effect in state.effects
        if effect.lasts == "removed" and AT_ZERO not in _tags(effect.entry, rulebook)
    ]
    supplies = {key: n for key, n in state.uses.items() if key.startswith("supply:")}
    rested = PlayState(0, {}, supplies, tuple(lasting), state.modes, state.habits)
    return character.changed(state=rested)


def _tags(entry_id: str, rulebook: Rulebook) -> Iterable[str]:
    entry = rulebook.entries.get(entry_id)
    return entry.tags if entry else ()
