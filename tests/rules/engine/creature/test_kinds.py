"""A small game that declares a template and a mode of its own."""

import pytest

from support.skirmish import Skirmish
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.kinds import GameFile
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.editing.homebrew.entry_preview import tried
from tablekeep_rules.engine.creature import written
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.procedures.checks import checks_of
from tablekeep_rules.packs.game_pack import game_pack
from tablekeep_rules.packs.rulebook import Rulebook

GAME = """
name = "Knacks"
stats = ["brawn"]

[values]
brawn = { name = "Brawn" }
guard = { name = "Guard" }

[kinds.knack.fields]
stat = { type = "stat", needed = true }
rank = { type = "number", least = 1, most = 3 }

[[kinds.knack.rules]]
kind = "check"
label = "{own.name}"
dice = "d20 + own.stat + own.rank"

[kinds.stance]
plural = "Stances"
exclusive = true
switched = "{name} takes up {choice}."

[[build]]
id = "knacks"
kind = "write"
template = "knack"

[[knack]]
name = "Climbing"
stat = "brawn"
rank = 2

[[stance]]
name = "Crane"
rules = [{ kind = "modifier", target = "guard", add = 1 }]

[[stance]]
name = "Ox"
rules = [{ kind = "modifier", target = "guard", add = "2 * stances" }]

[[condition]]
name = "Braced"
effect = [{ kind = "modifier", target = "guard", add = 10 }]

[[basics]]
name = "Training"
tags = ["character"]
rules = [
  { kind = "modifier", target = "brawn", add = 3 },
  { kind = "grant", entry = "crane" },
  { kind = "grant", entry = "ox" },
  { kind = "action", use = "option", label = "Shift", steps = [
    { do = "choose", text = "Stance", default = "ox" }, { do = "switch-stance" }] },
]
"""


def loaded(more=""):
    return game_pack("knacks", GameFile.read((GAME + more).encode(), "knacks"))


@pytest.fixture(scope="module")
def rulebook():
    pack = loaded()
    assert not pack.mistakes
    return Rulebook(pack, pack.entries, {})


def ada(**answers):
    return Character(system="knacks", name="Ada", **answers)


def rolls(character, rulebook):
    return {each.name: str(each.roll.dice) for each in checks_of(Creature.of(character, rulebook))}


def test_a_written_entry_has_its_kinds_rules_and_follows_the_pack_where_left_open(rulebook):
    knacks = [{"name": "Climbing"}, {"name": "It's {hp}')", "stat": "brawn", "rank": 3}]
    assert rolls(ada(knacks=knacks), rulebook) == {"Climbing": "1d20+5", "It's {hp}')": "1d20+6"}


@pytest.mark.parametrize("wrong", [9, "high", [1], {"a": 1}, 1.5])
def test_a_field_that_cannot_be_read_is_left_open_and_reported(rulebook, wrong):
    character = ada(knacks=[{"name": "Climbing", "stat": "brawn", "rank": wrong}])
    assert rolls(character, rulebook) == {"Climbing": "1d20+5"}
    assert "“Climbing” has no usable rank." in dict(written.misfilled(character, rulebook)).values()


@pytest.mark.parametrize("answer", [7, "Climbing", {"name": 3}, [None, []], True])
def test_an_answer_of_any_shape_gives_a_creature_and_survives_a_save(rulebook, answer):
    character = ada(knacks=answer)
    assert Creature.of(character, rulebook).number("brawn") == 3
    assert Character.model_validate_json(character.to_json()).answer("knacks") == answer


def test_only_the_active_mode_counts_and_a_step_switches_it(rulebook):
    fight = Skirmish(ada(), rulebook=rulebook, begin=False)
    assert fight["Ada"].number("guard") == 1
    assert "Ada takes up Ox." in fight.use("Ada", "Shift").lines
    assert (fight["Ada"].number("guard"), fight["Ada"].state.modes) == (4, ("ox",))


def test_a_mode_that_the_first_format_saved_is_still_active(rulebook):
    character = Character.model_validate({"system": "knacks", "state": {"school": "ox"}})
    assert Creature.of(character, rulebook).modes == ("ox",)


def test_setting_its_effects_is_enough_to_change_its_numbers(rulebook):
    who = Creature.of(ada(), rulebook)
    assert who.number("guard") == 1
    who.effects = (Effect("braced"),)
    assert who.number("guard") == 11


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ('[[knack]]\nname = "A"\nstat = "brwan"', "Did you mean “brawn”?"),
        ('[[knack]]\nname = "A"', "“stat” is missing"),
        ('[[knack]]\nname = "A"\nstat = "brawn"\nrank = 4', "rank"),
        ('[[knack]]\nname = "A"\nstat = "brawn"\nrnak = 1', "Did you mean “rank”?"),
        ('[[build]]\nid = "stats"\nkind = "write"', "kept for another sort of answer"),
        ('[[knak]]\nname = "A"', "Did you mean “knack”?"),
        ('[kinds.rune.fields]\nname = { type = "text" }', "cannot have the id “name”"),
        ('[kinds.rune.fields]\nhue = { type = "choice" }', "nothing to choose from"),
    ],
)
def test_a_mistake_in_a_kind_or_its_entry_is_explained(more, said):
    assert said in " ".join(map(str, loaded(more).mistakes))


def test_a_game_may_answer_a_step_called_race_in_any_way():
    pack = loaded('[[build]]\nid = "race"\nkind = "write"\ntemplate = "knack"')
    assert not pack.mistakes
    file = Character(system="knacks", race=[{"name": "Swimming", "stat": "brawn"}]).to_json()
    who = Creature.of(Character.model_validate_json(file), Rulebook(pack, pack.entries, {}))
    assert "Swimming" in [each.name for each in checks_of(who)]


def test_an_entry_is_tried_against_a_sample_without_it_whichever_step_picked_it():
    pack = loaded(
        '[[build]]\nid = "gifts"\nkind = "pick"\namong = ["gift"]\ncount = 2\n'
        '[[ability]]\nname = "Wary"\ntags = ["gift"]\n'
        'rules = [{ kind = "modifier", target = "brawn", add = 2 }]'
    )
    rulebook = Rulebook(pack, pack.entries, {})
    for gifts in ([], ["wary"]):
        trial = tried(rulebook.entries["wary"], Character(system="knacks", gifts=gifts), rulebook)
        assert trial.changes == ["Brawn: 3 → 5"]
