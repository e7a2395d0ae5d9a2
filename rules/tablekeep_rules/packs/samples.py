"""A ready campaign for each built-in game: a party of four, three encounters and a journal."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import tomli

from tablekeep_resources import GAMES
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.character import Character
from tablekeep_rules.packs.registry import BUILT_IN


class Cover(NamedTuple):
    """Holds enough to offer a sample, without reading its game's rules."""

    campaign_id: str
    name: str
    pitch: str
    party: list[str]


class Sample(NamedTuple):
    """Holds the documents of a sample campaign."""

    campaign: Campaign
    party: list[Character]
    encounters: list[Encounter]


@cache
def _paths() -> dict[str, Path]:
    return {path.parent.name: path for path in GAMES.glob("*/sample-campaign.toml")}


def has_sample(system: str) -> bool:
    return system in _paths()


@cache
def _read(system: str) -> dict[str, Any]:
    return tomli.loads(_paths()[system].read_text(encoding="utf-8"))


def _named(system: str, fields: dict[str, Any]) -> dict[str, Any]:
    """Returns the fields with an id that never varies, so a sample added again finds its own."""
    return {**fields, "id": f"sample-{BUILT_IN[system].id_for(fields['name'])}", "system": system}


def cover_of(system: str) -> Cover:
    file = _read(system)
    campaign = _named(system, file["campaign"])
    party = [each["name"] for each in file["character"]]
    return Cover(campaign["id"], campaign["name"], file["pitch"], party)


def journal_of(system: str) -> dict[str, bytes]:
    """Returns the sample's pages and pictures, by their paths in a journal."""
    folder = _paths()[system].with_name("sample-journal")
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.glob("*/*")}


def sample_of(system: str) -> Sample:
    file, foes = _read(system), BUILT_IN[system].foes
    party = [Character.model_validate(_named(system, each)) for each in file["character"]]
    members = [each.id for each in party]
    campaign = Campaign.model_validate(_named(system, file["campaign"]) | {"party": members})
    encounters = []
    for fields in file["encounter"]:
        groups = [
            group | {"foe": foes[BUILT_IN[system].id_for(group["foe"])]}
            for group in fields["groups"]
        ]
        placed = {"campaign": campaign.id, "groups": groups}
        encounters.append(Encounter.model_validate(_named(system, fields) | placed))
    return Sample(campaign, party, encounters)
