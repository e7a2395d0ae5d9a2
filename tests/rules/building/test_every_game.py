from random import Random

import pytest

from support.cast import BRANN, HILD, ONYX, character
from support.games import SYSTEM_IDS, standard_rulebook
from support.guides import guide
from tablekeep_rules.building import (
    Guide,
    blank_character,
    edits,
    random_character,
    random_characters,
)
from tablekeep_rules.documents.character import Character
from tablekeep_rules.packs.fields import read_entry

every_game = pytest.mark.parametrize("system", SYSTEM_IDS)


def levels_of(system):
    rules = standard_rulebook(system).game.levels
    return [n for n in (*range(11), 15, 25) if rules.lowest <= n <= rules.highest]


@every_game
def test_a_random_character_is_legal_armed_and_named_at_every_level(system):
    rulebook = standard_rulebook(system)
    for level in levels_of(system):
        for seed in range(4):
            made = random_character(rulebook, level, Random(100 * level + seed))
            built = Guide(Character.model_validate_json(made.to_json()), rulebook)
            assert (made.level, built.problems) == (level, []), (level, seed)
            assert made.name and len(built.attacks) > 1


@every_game
def test_a_random_character_is_legal_under_each_house_rule(system):
    standard = standard_rulebook(system)
    for rule in standard.house_rules.values():
        for seed, option in enumerate(list(rule.options)[1:] * 2):
            rulebook = standard.under({rule.id: option})
            assert Guide(random_character(rulebook, 4, Random(seed)), rulebook).problems == []


@every_game
def test_a_seed_gives_the_same_character(system):
    first, second = (random_character(standard_rulebook(system), 3, Random(7)) for _ in range(2))
    assert first == second.changed(id=first.id)


def test_a_random_hero_is_best_at_what_their_class_needs():
    rulebook = standard_rulebook("dsas")
    heroes = [random_character(rulebook, 1, Random(seed)) for seed in range(40)]
    classes = [rulebook.class_named(each.levels[0].class_id) for each in heroes]
    assert all(h.stats[c.key_stats[0]] == 6 for h, c in zip(heroes, classes, strict=True))
    assert len({each.id for each in classes}) == 6


def test_no_two_of_a_batch_share_a_name():
    batch = random_characters(standard_rulebook("deeds"), 0, 60, Random(1), taken=["Hob"])
    assert len({"Hob", *(each.name for each in batch)}) == 61


@pytest.mark.parametrize("begun", [BRANN, HILD, ONYX], ids=lambda each: each.name)
def test_finishing_a_build_keeps_what_was_chosen(begun):
    finished = guide(edits.at_level(begun, 6, standard_rulebook(begun.system))).completed(Random(2))
    assert guide(finished).problems == []
    assert finished.levels[: begun.level] == begun.levels
    assert (finished.name, finished.answer("race"), finished.stats) == (
        begun.name,
        begun.answer("race"),
        begun.stats,
    )
    assert all(gear in finished.gear for gear in begun.gear)


@every_game
@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"race": "gone", "kit": "gone", "levels": [{"class": "gone", "picks": ["lost"]}] * 2},
        {"levels": [{"picks": ["stunned"], "stats": {"skill": -3}}], "stats": {"strength": 99}},
    ],
    ids=["empty", "missing-pack", "odd"],
)
def test_every_card_works_on_a_file_in_any_state(system, fields):
    odd = character(system, "Odd", **fields)
    built = guide(odd)
    sections = [each for step in built.pages for each in built.sections(step, 1)]
    options = [option for each in sections for option in getattr(each, "options", ())]
    assert options
    for option in options:
        assert option.chosen or option.edit(odd) != odd
        assert all(change.before != change.after for change in option.preview.changes)
    assert built.completed(Random(1)).name == "Odd"


@pytest.mark.parametrize(
    ("system", "kind", "fields"),
    [
        ("dsas", "race", {}),
        ("dsas", "class", {}),
        ("dsas", "item", {}),
        ("deeds", "class", {}),
        ("deeds", "occupation", {}),
        ("deeds", "spell", {}),
        ("steven-universe", "ability", {"tags": ["gem-power"]}),
    ],
)
def test_homebrew_is_offered_and_marked(system, kind, fields):
    game = standard_rulebook(system).game
    entry = read_entry(kind, {"name": "Moonlit", "pack": "Ours", **fields}, game)
    rulebook = standard_rulebook(system).extended([entry])
    blank = blank_character(rulebook).changed(race="gem")
    built = Guide(blank, rulebook)
    if kind == "spell":
        built = Guide(built.with_entry(rulebook.entries["wizard"]), rulebook)
    sections = [each for step in built.pages for each in built.sections(step, 1)]
    marked = {o.name for each in sections for o in getattr(each, "options", ()) if o.homebrew}
    assert marked == {"Moonlit"}
