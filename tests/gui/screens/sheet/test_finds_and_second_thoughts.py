"""What a lone player finds, types and takes back comes to what they expect."""

import pytest

from support.cast import BRANN, HILD, JO, YSOLDE, adventurer
from support.games import standard_rulebook
from support.screens import named, texts
from tablekeep_rules.building import purse
from tablekeep_rules.documents import diary
from tablekeep_rules.documents.character import Gear
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine.commands import NextTurn, SetHp
from tablekeep_rules.engine.creature import edits
from tablekeep_rules.engine.creature.gear_names import gear_named
from tablekeep_rules.engine.creature.written import (
    filled_in,
    supply_key,
    with_written,
    with_written_renamed,
)
from tablekeep_rules.exchange.change_words import in_plain_words
from tablekeep_rules.exchange.changes import FieldChange
from tablekeep_rules.views.lines import Doing
from tablekeep_rules.views.sheet import Sheet


def test_found_ammunition_adds_to_the_starting_quiver(play):
    ash = play(adventurer("Ash", "thief", "crossbow"))
    ash.tab("Gear")
    ash.fill("Item to add", "10 quarrels")
    assert ash.page.sheet.who.amount_of("quarrels") == 30 + 10


@pytest.mark.parametrize("shot", [0, 5])
def test_taking_back_the_first_arrows_leaves_the_starting_quiver(shot):
    book, state = standard_rulebook("deeds"), PlayState(changes={"arrows": -shot})
    ash = adventurer("Ash", "warrior", "longbow").changed(money={"gp": 9}, state=state)
    ash = purse.acquired(ash, "buy 20 arrows", book, free=False)
    assert Sheet.of(ash, book).who.amount_of("arrows") == 40 - shot
    ash = purse.taken_back(ash, next(e for e in diary.latest_first(ash.diary) if e.bought), book)
    assert (Sheet.of(ash, book).who.amount_of("arrows"), ash.money) == (20 - shot, {"gp": 9})


def test_a_hit_whose_penalty_cancels_its_damage_does_one(play):
    nix = play(adventurer("Nix", "thief", "garrote", strength=8))
    assert [e.damage for e in nix.page.sheet.attacks if e.plan.name == "Garrote"] == ["1"]
    nix.use("Garrote")
    nix.type(12)
    nix.page.tray.rolling.roll_the_rest()
    assert nix.callout.headline == "1 damage"


def test_a_drain_asks_what_got_past_the_armour(play):
    first, *later = YSOLDE.levels
    levels = (first.with_answer("picks", (*first.picked("picks"), "invoke-vitality")), *later)
    ysolde = play(YSOLDE.changed(levels=levels))
    ysolde.page.tray.ask(SetHp(ysolde.id, 1))
    ysolde.use("Invoke Vitality")
    ysolde.type(4)
    ysolde.fill("Damage past its AC", "4")
    assert ysolde.pools["hp"] == 1 + 4 // 2


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("2 healing potions 1d6+1", "Healing potion 1d6+1"),
        ("2 healing potions d8", "Healing potion d8"),
        ("2 healing potions 5 hp", "Healing potion 5 hp"),
        ("2 potions that heal 2d4", "Potion that heal 2d4"),
    ],
)
def test_a_count_is_read_before_a_name_that_ends_in_numbers(line, name):
    gear = gear_named(line, standard_rulebook("dsas"))
    assert (gear.count, gear.name) == (2, name)


@pytest.mark.parametrize("name", ["mana potion (restores 3 AP)", "Elixir +3 AP"])
def test_a_potion_refills_the_pool_that_it_names(play, name):
    ysolde = play(YSOLDE.changed(state=PlayState(changes={"ap": -4})))
    before = ysolde.pools["ap"]
    ysolde.tab("Gear")
    ysolde.fill("Item to add", name)
    ysolde.press("Drink")
    assert ysolde.pools["ap"] == before + 3


def test_an_unclear_plus_says_what_to_do_and_stays_with_its_character(play, workspace):
    workspace.save(HILD)
    brann = play(BRANN)
    brann.tab("Gear")
    brann.fill("Item to add", "Ring of Spirit +1")
    assert "the plus and then the stat" in " ".join(texts(brann.window))
    brann.press("Switch to Hild")
    brann.tab("Gear")
    assert not named(brann.page, "Item to add").text()


def test_the_kind_of_a_blow_is_not_kept_for_the_next(play):
    jo = play(JO, real_dice=False)
    jo.press("Non-physical")
    for halved in (True, False):
        jo.fill("Their damage", "4")
        assert ("non-physical" in jo.page.tray.rolling.attempt.draft.command.tags) == halved


def test_a_turn_that_passes_under_a_waiting_roll_says_so(play):
    brann = play(BRANN)
    brann.press("Strength")
    brann.page.tray.ask(NextTurn())
    assert brann.page.tray.message.isVisible() and brann.page.tray.rolling.is_waiting


def test_dodging_is_a_defence(play):
    jo = play(JO.changed(sub_stats=[{"stat": "skill", "name": "dodging"}]))
    assert named(jo.page, "Defend with dodging +6")


def test_undo_takes_back_rolls_that_changed_nothing_before_the_step_under_them(play, workspace):
    brann = play(BRANN, real_dice=False)
    brann.page.tray.ask(SetHp(brann.id, 5))
    for _ in range(2):
        brann.page.tray.ask(Doing("attack", brann.page.sheet.attacks[0].plan.weapon.key))
    for rolls in (1, 0):
        brann.window.run("undo")
        assert (len(workspace.rolls.history), brann.pools["hp"]) == (rolls, 5)
        assert not brann.page.tray.rolling.isVisible()
    brann.window.run("undo")
    assert brann.pools["hp"] == 19


@pytest.mark.parametrize(("count", "words"), [(2, "2 → 1 left"), (0, "used 0 → 1")])
def test_a_merge_calls_a_made_up_potion_by_its_name(count, words):
    change = FieldChange("theirs", ("state", "uses", supply_key("own-mana-potion-3-ap")), 0, 1)
    mine = {"gear": [{"name": "Mana potion (3 AP)", "count": count}]}
    theirs = YSOLDE.changed(gear=(Gear(**mine["gear"][0]),))
    said = in_plain_words(change, standard_rulebook("dsas"), mine, theirs, theirs)
    assert said == f"Mana potion (3 AP): {words}"


@pytest.mark.parametrize("change", [0, -5, 7])
def test_an_archer_who_drops_the_last_arrows_has_none(change):
    book, ash = standard_rulebook("deeds"), adventurer("Ash", "warrior", "longbow")
    ash = purse.acquired(ash, "12 arrows", book, free=True)
    ash = ash.changed(state=PlayState(changes={"arrows": change}))
    ash = edits.with_gear_changed(ash, ash.gear[-1], book, count=0)
    assert Sheet.of(ash, book).who.amount_of("arrows") == 0
    ash = purse.acquired(ash, "6 arrows", book, free=True)
    assert Sheet.of(ash, book).who.amount_of("arrows") == 6


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Skateboarding +1", ("Skateboarding", 1, "other")),
        ("+2 Skateboarding", ("Skateboarding", 2, "other")),
        ("Slingshot", ("Slingshot", 0, "attack")),
        ("Archery (+2)", ("Archery", 2, "attack")),
        ("Dodge arrows, −1", ("Dodge arrows", -1, "defend")),
        ("Catch-22", ("Catch-22", 0, "other")),
    ],
)
def test_a_sub_stat_is_read_as_a_player_types_it(typed, read):
    book, blank = standard_rulebook("steven-universe"), JO.with_answer("sub_stats", [])
    added = with_written(blank, "sub_stats", typed, book, {"stat": "skill"})
    other = with_written(blank, "sub_stats", "Mime", book, {"stat": "skill"})
    for who in (added, with_written_renamed(other, "sub_stats", 0, typed, book)):
        own = filled_in(who.written("sub_stats")[0], "sub-stat", book)
        assert (own["name"], own["bonus"], own["use"]) == read
