from random import Random

import pytest

from support.games import standard_rulebook
from support.starters import copy_of, rulebook_of
from tablekeep_rules.building import personal, random_character
from tablekeep_rules.building.preview import Build
from tablekeep_rules.views import lines


def named_lines(build):
    sheet = build.sheet
    return [*lines.attack_lines(sheet), *lines.ability_lines(sheet), *lines.entry_lines(sheet)]


@pytest.mark.parametrize("game", ["dsas", "deeds", "steven-universe", "embers"])
def test_every_line_can_be_renamed_and_no_number_changes(game):
    rules = rulebook_of(copy_of(game)) if game == "embers" else standard_rulebook(game)
    build = Build(random_character(rules, 5, Random(1)), rules)
    figures = sorted(line.figure for line in named_lines(build))
    for line in named_lines(build):
        [section] = personal.line_form(build, line.name_key).sections(build)
        after = build.changed(section.fields[0].put(build.character, "Old Faithful"))
        shown = named_lines(after)
        assert any("Old Faithful" in each.name and each.rule_name for each in shown), line.name
        assert sorted(each.figure for each in shown) == figures
        assert after.sheet.problems == []
