"""Switches a campaign's homebrew packs and house rules on and off."""

from __future__ import annotations

from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.packs.entries import HouseRule
from tablekeep_rules.packs.pack import GameAsPack, Pack


def switched(campaign: Campaign | None, pack: Pack, *, on: bool = True) -> list[Campaign]:
    """Returns the campaign with the pack on or off, or nothing if it needs no change."""
    if campaign is None or campaign.system != pack.system or isinstance(pack, GameAsPack):
        return []
    if (pack.id in campaign.packs) == on:
        return []
    others = tuple(each for each in campaign.packs if each != pack.id)
    return [campaign.changed(packs=(*others, pack.id) if on else others)]


def with_house_rule(
    owner: Campaign | Character, rule: HouseRule, setting: str
) -> Campaign | Character:
    """Returns the campaign or character with a house rule set. A default setting is not stored."""
    chosen = {key: each for key, each in owner.house_rules.items() if key != rule.id}
    chosen |= {} if setting == rule.default else {rule.id: setting}
    return owner.changed(house_rules=chosen)


def with_built_in(campaign: Campaign, entry_id: str, *, restored: bool) -> Campaign:
    others = tuple(each for each in campaign.restored if each != entry_id)
    return campaign.changed(restored=(*others, entry_id) if restored else others)
