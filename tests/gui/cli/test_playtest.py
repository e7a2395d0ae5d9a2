import json

import pytest

from support.planted import planted_file
from tablekeep.cli import main
from tablekeep_rules.library.library import Library


def test_json_has_rankings_strongest_first_and_findings(library_folder, capsys):
    Library(library_folder).save(planted_file())
    assert main(["playtest", "mine", "--seed", "3", "--parties", "4", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    ranking = printed["rankings"]["ability"]
    assert ranking[0]["id"] == "giants-arm"
    assert ranking == sorted(ranking, key=lambda each: -each["score"])
    assert all(each["interval"][0] < each["score"] < each["interval"][1] for each in ranking)
    assert any(each.startswith("Bookworm does nothing") for each in printed["findings"])


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--level", "11"], "has no level 11"),
        (["--house-rule", "nope=1"], "no house rule “nope”"),
        (["--homebrew", "nope"], "has an entry “nope”"),
    ],
)
def test_bad_input_is_named(capsys, options, said):
    assert main(["playtest", "deeds", *options]) == 1
    assert said in capsys.readouterr().err
