"""The changes that the game editor's forms make to a game's text."""

import pytest

from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.kinds import GameFile
from tablekeep_rules.editing import game_pools, game_sheet
from tablekeep_rules.editing.game_forms import METHODS, GameForms, edited, text_of
from tablekeep_rules.editing.game_preview import practice_fight, sample_sheet
from tablekeep_rules.editing.new_game import new_game, original_named, starters
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.answers import Answers
from tablekeep_rules.engine.fight.downtime import downtime_fight
from tablekeep_rules.engine.procedures.checks import checks_of
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.game_pack import game_pack
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.packs.rulebook import standard_of
from tablekeep_rules.views.sheet import Sheet

ADA = Character(system="mine", id="ada", name="Ada", stats={"might": 3, "grace": 2, "wits": 1})


def copy_of(original="plain"):
    return game_pack("mine", new_game("mine", original_named(original, BUILT_IN), BUILT_IN))


def after(pack, *changes):
    for change in changes:
        pack = game_pack("mine", edited(pack, change))
    return pack


def ada_in(pack):
    return Sheet.of(ADA, standard_of(pack))


def checks(sheet):
    return {check.name: check.roll.dice.short for check in checks_of(sheet.who)}


def comments(pack):
    return [line for line in text_of(pack.file).splitlines() if line.lstrip().startswith("#")]


def test_plain_is_a_d20_and_a_stat():
    sheet = ada_in(copy_of())
    assert not copy_of().mistakes
    assert (sheet.who.max_hp, sheet.who.number("armor")) == (13, 12)
    assert checks(sheet) == {"Might": "d20+3", "Grace": "d20+2", "Wits": "d20+1"}


def test_a_renamed_stat_keeps_its_numbers_and_formulas():
    sheet = ada_in(after(copy_of(), lambda f: f.rename_value("might", 'Bra"wn')))
    assert checks(sheet)['Bra"wn'] == "d20+3"
    assert [(p.label, p.value) for p in sheet.who.explain("max_hp").parts][-1] == ('Bra"wn', 3)


def test_a_removed_stat_waits_with_its_numbers():
    without = after(copy_of(), lambda f: f.remove_stat("might"))
    sheet = ada_in(without)
    assert (sheet.who.max_hp, [*checks(sheet)], [*sheet.problems]) == (10, ["Grace", "Wits"], [])
    back = after(without, lambda f: f.add_stat("might"))
    assert back.game.stats == back.game.sheet[0].shows == ("grace", "wits", "might")
    assert checks(ada_in(back))["might"] == "d20+3"


@pytest.mark.parametrize("name", ["Level", "d6", "Not", "Damage", "力", "7 Sins", "Aim", "Max"])
def test_any_name_makes_a_stat_that_formulas_can_read(name):
    pack = after(copy_of(), lambda f: f.add_stat(name))
    ada = ADA.changed(stats={pack.game.stats[-1]: 4})
    assert checks(Sheet.of(ada, standard_of(pack)))[name] == "d20+4"


@pytest.mark.parametrize(
    ("method", "detail", "total"), [("points", "5", 5), ("dice", "3d1", 9), ("assign", "2,1,-1", 2)]
)
def test_stats_are_got_as_chosen(method, detail, total):
    pack = after(copy_of(), lambda f: f.set_method(method), lambda f: f.set_method(method, detail))
    assert sum(sample_sheet(standard_of(pack), 1).source.stats.values()) == total


@pytest.mark.parametrize(("counts_up", "start"), [(False, 2), (True, 0)])
def test_a_pool_sized_by_a_stat_resets_with_rest(counts_up, start):
    pack = after(
        copy_of(),
        lambda f: game_pools.add_pool(f, "Luck"),
        lambda f: game_pools.resize_pool(f, "luck", "Grace", counts_up=counts_up),
    )
    fight = downtime_fight([ADA], standard_of(pack))
    assert fight["ada"].amount_of("luck") == start
    fight["ada"].changes = {"luck": 1 - start}
    assert fight["ada"].amount_of("luck") == 1
    commands.apply(fight, commands.PassTime(hours=0), Answers(lambda: 0.5))
    assert fight["ada"].amount_of("luck") == start


def test_a_change_that_would_bring_a_mistake_is_refused():
    pack = after(copy_of(), lambda f: game_pools.add_pool(f, "Luck"))
    with pytest.raises(TablekeepError, match="Did you mean “grace”"):
        edited(pack, lambda f: game_pools.resize_pool(f, "luck", "grase", counts_up=False))


def test_what_a_rule_still_needs_is_not_removed():
    with pytest.raises(TablekeepError, match="still used by “Blades”"):
        edited(copy_of("embers"), lambda f: f.remove_stat("brawn"))


def test_a_game_with_almost_nothing_gains_what_the_forms_need():
    pack = after(
        game_pack("mine", GameFile("mine", b'name = "Bare"')),
        lambda f: f.add_stat("Grit"),
        lambda f: game_pools.add_pool(f, "Hope"),
        lambda f: game_sheet.move_block(f, 0, 1),
    )
    assert [block.block for block in pack.game.sheet[:2]] == ["pools", "scores"]
    assert game_pools.return_of(GameForms(pack), "hope") == "rest"


@pytest.mark.parametrize("original", [each.id for each in (*starters(), *BUILT_IN)])
def test_the_forms_work_on_a_copy_of_any_game_and_keep_its_comments(original):
    before = copy_of(original)
    first, second, *rest = before.game.stats
    methods = METHODS if original == "plain" else ()
    pack = after(
        before,
        lambda f: f.set_colour("#b91c1c"),
        lambda f: f.rename_value(first, "Vim"),
        lambda f: f.add_stat("Zest"),
        lambda f: f.move_stat(0, 1),
        lambda f: game_pools.add_pool(f, "Hope"),
        lambda f: game_sheet.move_block(f, 0, 1),
        lambda f: game_sheet.add_block(f, "numbers"),
        *(lambda f, method=method: f.set_method(method) for method in methods),
    )
    assert pack.game.stats == (second, first, *rest, "zest")
    assert pack.game.sheet[0].block == before.game.sheet[1].block
    assert (pack.mistakes, sorted(comments(pack))) == ([], sorted(comments(before)))
    assert sample_sheet(standard_of(pack), 1).who.amount_of("hope") == 3
    assert practice_fight(standard_of(pack), 1).lines
    shorter = after(
        pack, lambda f: f.remove_stat("zest"), lambda f: game_pools.remove_pool(f, "hope")
    )
    assert (shorter.game.stats[-1], shorter.game.pools) == (pack.game.stats[-2], before.game.pools)
