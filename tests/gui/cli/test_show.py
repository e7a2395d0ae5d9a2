import json

import pytest

from support.cast import BRANN, GHOUL, HILD, ONYX, PIP, YSOLDE
from tablekeep.cli import main


@pytest.fixture
def show(tmp_path, capsys):
    def show(document, *options):
        path = tmp_path / "sheet.json"
        path.write_bytes(document.to_json())
        assert main(["show", str(path), *options]) == 0
        printed = capsys.readouterr().out
        return json.loads(printed)[0] if "--json" in options else printed

    return show


@pytest.mark.parametrize(
    ("character", "numbers"),
    [
        (BRANN, {"max_hp": 19, "max_ap": 5, "ac": 6}),
        (YSOLDE, {"max_hp": 14, "max_ap": 8, "ac": 3}),
        (ONYX, {"max_hp": 20}),
        (PIP, {"max_hp": 28, "dr": 2}),
        (HILD, {"max_hp": 29, "ac": 14, "deed_die": "d5"}),
    ],
)
def test_the_numbers_and_their_parts(show, character, numbers):
    values = show(character, "--json")["values"]
    assert {key: values[key]["value"] for key in numbers} == numbers
    assert sum(part["value"] for part in values["max_hp"]["parts"]) == numbers["max_hp"]


def test_damage_is_plain_dice_with_the_deed_die_apart(show):
    sword = show(HILD, "--json")["attacks"][0]
    assert (sword["name"], sword["damage"], sword["deed_die"]) == ("Longsword", "1d8+1", "d5")


def test_a_foe_has_a_count_and_only_its_own_values(show):
    ghoul = show(GHOUL.changed(count=3), "--json")
    assert (ghoul["kind"], ghoul["count"], ghoul["values"]["ac"]["value"]) == ("foe", 3, 12)
    assert "luck" not in ghoul["values"]


def test_the_plain_sheet_holds_no_secret_and_no_terminal_code(show):
    printed = show(BRANN.changed(name="Brann\x1b[2J", gm_notes="A spy"))
    assert "Strength d7" in printed and "HP 19/19" in printed
    assert "spy" not in printed and "\x1b" not in printed


def test_a_missing_file_is_one_line_that_names_it(tmp_path, capsys):
    assert main(["show", str(tmp_path / "gone.json")]) == 1
    printed = capsys.readouterr()
    assert not printed.out and "gone.json" in printed.err and printed.err.count("\n") == 1


def test_a_sub_stat_that_is_named_for_health_says_so_once(show):
    names = ("More Health", "Hardy")
    hardy = [{"stat": "strength", "name": name, "health": True} for name in names]
    saved = json.loads(ONYX.to_json()) | {"sub_stats": hardy}
    assert ": More Health, Hardy Health\n" in show(type(ONYX).model_validate(saved))
