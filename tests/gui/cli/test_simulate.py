import json
import subprocess
import sys

import pytest

from support.cast import BRANN, HILD, YSOLDE, foe, hero
from tablekeep.cli import main
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.library.library import Library

FOES = "Name,Count,HP,AC,Damage\nBoar,2,9,1,1d4+2\nOld Boar,1,20,3,1d8+3\n"
PACK = b"""game = "dsas"
[[ability]]
name = "Sunder"
rules = [{ kind = "action", targets = "enemy", steps = [{ do = "set-hp", amount = 0 }] }]
"""


@pytest.fixture
def simulate(tmp_path, capsys):
    """Documents become files; a string with a line break becomes a spreadsheet."""

    def as_argument(each):
        if isinstance(each, str) and "\n" not in each:
            return each
        path = tmp_path / ("foes.csv" if isinstance(each, str) else f"{each.name}.json")
        path.write_bytes(each.encode() if isinstance(each, str) else each.to_json())
        return str(path)

    def simulate(*arguments):
        status = main(["simulate", *map(as_argument, arguments)])
        out, error = capsys.readouterr()
        return error if status else json.loads(out) if "--json" in arguments else out

    return simulate


def encounter_with(*foes, campaign=""):
    groups = tuple(Group(foe=each) for each in foes)
    return Encounter(system="dsas", name="Ambush", campaign=campaign, groups=groups)


def test_characters_against_a_spreadsheet(simulate):
    arguments = (BRANN, YSOLDE, FOES, "--fights", "30", "--json")
    result = simulate(*arguments)
    assert (result["fights"], result["not_modelled"]) == (30, [])
    assert 0.5 < result["party_wins"] <= 1 < result["mean_rounds"]
    assert result["cannot_hurt"] == [{"attacker": "Boar", "defender": "Brann"}]
    assert simulate(*arguments) == result != simulate(*arguments, "--seed", "7")


def test_the_report_and_a_log(simulate):
    report = simulate(BRANN, YSOLDE, FOES, "--fights", "20")
    assert "of 20 fights" in report and "Cannot hurt" in report and "at random" in report
    assert "Boar B" in simulate(BRANN, YSOLDE, FOES, "--log", "3")


def test_an_encounter_takes_its_party_and_packs_from_the_library(simulate, library_folder):
    slayer = hero("Tam", "", "savage", (6, 3, 2), "sunder")
    campaign = Campaign(system="dsas", party=(slayer.id,), packs=("brew",))
    Library(library_folder).save(slayer, campaign, PackFile.named("brew", PACK))
    encounter = encounter_with(foe("dsas", "Wall", 99, "0", ac=50), campaign=campaign.id)
    # Enough fights to be shared among processes, which the pack has to reach.
    result = simulate(encounter, "--fights", "300", "--json")
    assert (result["party_wins"], result["mean_rounds"]) == (1, 1)
    other = simulate(encounter, BRANN, "--fights", "2", "--json")
    assert (other["verdict"], other["drops"]) == ("Stalemate", [{"name": "Brann", "chance": 0}])


def test_house_rules_that_a_character_carries_apply(simulate):
    stinger = BRANN.changed(house_rules={"least-damage": "one"})
    wall = foe("dsas", "Wall", 4, "0", ac=50)
    assert simulate(stinger, wall, "--fights", "2", "--json")["mean_rounds"] == 4


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ((BRANN,), "Brann.json: There are no foes"),
        ((encounter_with(foe("dsas", "Rat", 2)),), "Ambush.json: There is no party"),
        ((HILD, foe("dsas", "Rat", 2)), "Hild.json, Rat.json: These belong to different games"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_cause(simulate, files, message):
    assert message in simulate(*files)


def test_a_senseless_number_of_fights_is_refused(simulate):
    with pytest.raises(SystemExit):
        simulate(BRANN, FOES, "--fights", "0")


def test_with_no_number_it_stops_once_the_chance_is_settled(simulate):
    result = simulate(BRANN, foe("dsas", "Rat", 1, "0"), "--json")
    assert result["fights"] < 200 and (result["interval"], result["someone_dies"]) == ([0.97, 1], 0)


def test_several_encounters_are_one_evening_with_rests_where_asked(simulate):
    slow = BRANN.changed(house_rules={"initiative": "agility"})
    # Each stings once, for 7 of his 19 HP.
    wasp = foe("dsas", "Wasp", 1, attacks=[{"damage": "7", "tags": ["ignores-armor"]}], agility=9)
    evening = (slow, *(encounter_with(wasp).changed(name=name) for name in "CBA"), "--fights", "3")
    stages = simulate(*evening, "--json")["encounters"]
    assert [(each["name"], each["party_wins"]) for each in stages] == [("C", 1), ("B", 1), ("A", 0)]
    assert "wins 100% of 3 evenings" in simulate(*evening, "--rest-after", "2")
    assert "before the last" in simulate(*evening, "--rest-after", "3")


def test_the_cache_changes_no_verdict_and_makes_no_settings_folder(tmp_path, library_folder):
    files = {tmp_path / "brann.json": BRANN.to_json(), tmp_path / "foes.csv": FOES.encode()}
    for path, content in files.items():
        path.write_bytes(content)

    def verdict():
        command = [sys.executable, "-m", "tablekeep", "simulate", *files, "--fights=9", "--json"]
        return subprocess.run(command, check=True, capture_output=True).stdout

    library_folder.mkdir()
    first, settings = verdict(), library_folder / ".settings"
    assert not settings.exists()
    settings.mkdir()
    assert verdict() == first
    assert any((settings / "cache").iterdir())
    assert verdict() == first
