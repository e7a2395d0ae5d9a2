"""A setup from whatever documents were given, with the library filling in the rest."""

from __future__ import annotations

from collections.abc import Sequence

from tablekeep_rules.character.character import Character
from tablekeep_rules.character.foe import Foe
from tablekeep_rules.content.rulebooks import Rulebooks
from tablekeep_rules.document import Document
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.files.library import Library
from tablekeep_rules.prep.campaign import Campaign, Encounter, Group
from tablekeep_rules.simulation.setup import Setup


def gathered(documents: Sequence[Document], library: Library) -> Setup:
    """Loose foes join the encounter. With no characters given, its campaign's party fights."""
    if len({each.system for each in documents}) > 1:
        raise TablekeepError("These belong to different games.")
    encounters = [each for each in documents if isinstance(each, Encounter)]
    if len(encounters) > 1:
        raise TablekeepError(f"There are {len(encounters)} encounters here. Give one at a time.")
    encounter = encounters[0] if encounters else Encounter(system=documents[0].system)
    loose = [Group(foe=f, count=f.count, arrives=1) for f in documents if isinstance(f, Foe)]
    encounter = encounter.changed(groups=(*encounter.groups, *loose))
    if not any(group.side == "foes" for group in encounter.groups):
        raise TablekeepError("There are no foes to fight. Add an encounter or a file of foes.")
    given = (each for each in documents if isinstance(each, Campaign))
    campaign = next(given, None) or library.get(Campaign, encounter.campaign)
    party = [each for each in documents if isinstance(each, Character)]
    if campaign and not party:
        party = [member for each in campaign.party if (member := library.get(Character, each))]
    if not party and not any(group.side == "party" for group in encounter.groups):
        where = "in its campaign" if campaign else "here, and no campaign for it in the library"
        raise TablekeepError(f"There is no party {where}. Add the characters’ files.")
    # With no campaign, the house rules are those that the characters carry.
    carried = {key: value for each in reversed(party) for key, value in each.house_rules.items()}
    rulebook = Rulebooks(library).for_game(encounter.system, campaign, carried)
    return Setup(encounter, tuple(party), rulebook)
