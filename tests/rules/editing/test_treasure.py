"""Reading treasure, and dividing it without making or losing any."""

import pytest

from support.cast import HILD, JO
from support.games import standard_rulebook
from tablekeep_rules.building import purse
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Gear
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.editing.treasure import STASH, Division, handed_out, held_by
from tablekeep_rules.editing.treasure_text import (
    added_up,
    in_a_sentence,
    left_out,
    listed,
    on_one_line,
    read_treasure,
    sums_among,
)
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.rulebook_cache import RulebookCache
from tablekeep_rules.packs.coins import read_sum, sum_and_reason, sum_text

TABLE = Campaign(system="deeds")
ANN, BEN = (HILD.changed(id=name, name=name, money={}, gear=()) for name in ("Ann", "Ben"))


@pytest.fixture
def book(workspace):
    return RulebookCache(workspace.library).for_document(TABLE)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("137 gold, Tidecutter, 2 Healing Draughts", "137 gp|Tidecutter|Healing Draught ×2"),
        ("1,200 gp and 5 silver pieces; 3 gp", "1,203 gp, 5 sp"),
        ("A flat boat, 40 sp, and the key of the tower.", "40 sp|Flat boat|Key of the tower"),
        ("a ruby (cracked, 200 gp)\n50 ft of rope", "Ruby (200 gp)|50 ft of rope"),
        ("14 silver in a sock, a purse of 3 gold, the guild's 50 gold", "53 gp, 14 sp"),
        (
            "Cloak of Smoke and Mirrors, two pearls and a pearl",
            "Cloak of Smoke and Mirrors|Pearl ×3",
        ),
        ("3 gold rings", "Gold ring ×3"),
        ("2d1 sp, 3d1 x 10 gp, 1d1+1 opals, 1d1-1 rubies", "30 gp, 2 sp|Opal ×2"),
        ("The chest holds 30 gold, there are 2d1 sp under the bed", "30 gp, 2 sp"),
        ("a map %%fake, really%%, [[Orla|a stranger]]'s comb", "Map|Stranger's comb"),
        ("2 loaves, a bag that holds a storm", "Loaf ×2|Bag that holds a storm"),
        ("a key (secretly CURSED), a map (GM only: fake, sadly), 3 gp", "3 gp|Key|Map"),
        ("a key, secretly cursed, a map #secret, a comb (secret)", "Key|Map|Comb"),
        ("a key. Secret: cursed, badly\n3 gp", "3 gp|Key"),
        ("Secret: a ruby, 20 gp", "20 gp|Ruby"),
        ("Hidden: 20 gp, a ruby. Secret: glass", "20 gp|Ruby"),
        ("Secret: 2 are fake\n3 opals", "Opal ×3"),
        ("2.5 gp, 1.25 gp, 3.00 sp", "3 gp, 10 sp, 5 cp"),
        (" , ", ""),
    ],
)
def test_treasure_is_read_as_a_gm_types_it(book, typed, read):
    assert "|".join(listed(read_treasure(typed, book)[0], book)) == read


@pytest.mark.parametrize(
    "typed",
    [
        "-5 gp",
        "1.5 cp",
        "1/2 gp",
        "12.50",
        "137",
        "2d6",
        "x" * 200,
        "999999999 gp, " * 9,
        "a," * 20_000,
    ],
)
def test_what_is_no_treasure_is_refused(book, typed):
    with pytest.raises(TablekeepError):
        read_treasure(typed, book)


def test_treasure_reads_as_part_of_a_sentence(book):
    pile, _ = read_treasure("a flat boat, 40 sp, 3 opals, a longsword, Ebb's map", book)
    said = "40 sp, the flat boat, 3 opals, the longsword and Ebb's map"
    assert in_a_sentence(pile, book) == said


@pytest.mark.parametrize("remark", ["(opens Orla's cellar)", "(opens room 12)", "[from Orla]"])
def test_a_remark_in_brackets_goes_to_nobody(book, remark):
    typed = f"a brass key {remark}, a ruby (worth 50 gp)"
    assert listed(read_treasure(typed, book)[0], book) == ["Brass key", "Ruby (worth 50 gp)"]
    assert left_out(typed, book) == [remark]


@pytest.mark.parametrize(
    ("typed", "kept", "words"),
    [
        ("25 gold, cursed", "25 gold", ["cursed"]),
        ("cursed, 1,200 gp", "1,200 gp", ["cursed"]),
        ("25 gold; Orla wants it, badly", "25 gold", ["Orla wants it, badly"]),
        ("worth 50 gp but really glass", "worth 50 gp", ["but really glass"]),
        ("50 gp - fake, worth 1 gp", "50 gp", ["fake, worth 1 gp"]),
        ("25 gold, 3 charges", "25 gold, 3 charges", []),
    ],
)
def test_a_remark_beside_a_price_goes_to_nobody(book, typed, kept, words):
    typed = f"a snuffer ({typed})"
    assert listed(read_treasure(typed, book)[0], book) == [f"Snuffer ({kept})"]
    assert left_out(typed, book) == words


def test_a_weapon_keeps_its_numbers_and_loses_the_remark(book):
    (gear,) = read_treasure("a zapper (1d8, ranged, cursed)", book)[0].items
    assert (gear.name, gear.damage, gear.tags[0]) == ("Zapper", "1d8", "ranged")


def test_a_remark_on_what_one_body_carries_stays_beside_its_item():
    carried = ["a key (secretly opens the cellar), 12 gold", "2 sp", "2 sp"]
    assert on_one_line([added_up(carried)]) == f"4 sp; {carried[0]}"


def test_a_capital_that_was_typed_is_kept_in_a_sentence(book):
    typed = "Old boots, a Funland season pass"
    pile, _ = read_treasure(typed, book)
    assert in_a_sentence(pile, book, typed) == "the old boots and the Funland season pass"


def test_each_bodys_dice_are_rolled_apart_and_stay_as_they_fell(book):
    first, again = (read_treasure("2d6 sp, " * 30, book, "seed") for _ in range(2))
    assert first == again
    assert len(set(first[1])) > 3
    assert 60 <= first[0].coins["sp"] <= 360


def test_a_gift_keeps_its_own_numbers_and_is_not_counted_with_a_plain_one(book):
    heirloom = Gear(id="longsword", note="Her mother's", damage="1d10")
    ann, ben = ANN.changed(gear=(heirloom,)), BEN.changed(gear=(Gear(id="longsword"),))
    division = Division(held_by(ann, book), book, clears=False)
    division.give(0, "Ben", 5)
    ann, ben, _ = handed_out(division, TABLE, {"Ann": ann, "Ben": ben}, ann)
    assert ann.gear == ()
    assert [(g.count, g.note, g.damage) for g in ben.gear] == [
        (1, "", None),
        (1, "Her mother's", "1d10"),
    ]


def test_an_item_whose_rules_only_its_owner_had_takes_them_through_the_stash(book):
    rules = {"id": "moonstone", "kind": "item", "name": "Moonstone", "text": "It glows."}
    ann = ANN.changed(gear=(Gear(id="moonstone"),), homebrew=(rules,))
    division = Division(held_by(ann, book), book, clears=False)
    division.give(0, STASH, 1)
    _, table = handed_out(division, TABLE, {"Ann": ann}, ann)
    division = Division(table.stash, book, clears=False)
    division.give(0, "Ben", 1)
    ben, table = handed_out(division, table, {"Ben": BEN}, table)
    assert (table.stash, [each["text"] for each in ben.homebrew]) == (TABLE.stash, ["It glows."])


def test_arrows_that_were_shot_are_not_given_away(book):
    key = next(key for key, pool in book.game.pools.items() if pool.counts("Arrow", 20))
    ann = ANN.changed(gear=(Gear(name="Arrow", count=20),), state=PlayState(changes={key: -5}))
    division = Division(held_by(ann, book), book, clears=False)
    division.give(0, "Ben", 12)
    ann, ben, _ = handed_out(division, TABLE, {"Ann": ann, "Ben": BEN}, ann)
    assert [held_by(each, book).items[0].count for each in (ann, ben)] == [3, 12]


def test_a_sum_for_each_is_multiplied_and_one_in_a_name_is_pointed_out(book):
    pile, _ = read_treasure("10 gold each, sadly 3 gp remain, a ruby (9 gp)", book, sharers=3)
    assert pile.coins == {"gp": 30}
    assert list(sums_among(pile.items, book)) == ["Sadly 3 gp remain"]


def test_what_several_bodies_carry_is_added_up():
    carried = ["1d4 silver, a rat tail, 10 foot pole"] * 2
    assert added_up(carried) == "2d4 silver, rat tail ×2, 10 foot pole, 10 foot pole"


def test_one_of_several_is_not_called_the_only_one(book):
    pile, share = (read_treasure(each, book)[0] for each in ("2 longswords", "a longsword"))
    assert in_a_sentence(share, book, among=pile.items) == "one longsword"


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("a key. Secret: a ruby, 20 gp", ["Secret: a ruby, 20 gp"]),
        ("a key, secretly 20 gp", ["secretly 20 gp"]),
        ("a jewelled ivory box with 2d6 gp", ["a jewelled ivory box with"]),
        ("a purse of 3 gold, 2 sp each, a key", []),
    ],
)
def test_words_that_go_to_nobody_are_named(book, typed, words):
    assert left_out(typed, book) == words


def test_a_remark_stays_beside_its_item(book):
    line = on_one_line(
        ["a ring (50 gp) (secretly cursed)", "a key ||fake", "a map ||torn||", "3 gp"]
    )
    assert line == "a ring (50 gp) (secretly cursed); a key; a map ||torn||; 3 gp; ||fake"
    assert listed(read_treasure(line, book)[0], book) == ["3 gp", "Ring (50 gp)", "Key", "Map"]


def test_a_secret_does_not_swallow_the_treasure_after_it(book):
    bodies = added_up(["1 opal. Secret: glass", "Secret: 5 sp"])
    line = on_one_line(["a key. Secret: cursed; badly\n3 gp", "Secret: a ruby", bodies])
    assert listed(read_treasure(line, book)[0], book) == ["3 gp, 5 sp", "Key", "Ruby", "Opal"]
    assert left_out(line, book) == ["Secret: cursed; badly; Secret: glass"]


@pytest.mark.parametrize("typed", ["$12.50", "12.50 dollars", "50 cents"])
def test_cents_are_refused_wherever_money_is_typed(typed):
    book = standard_rulebook("steven-universe")
    for read in (
        lambda: read_treasure(typed, book),
        lambda: sum_and_reason(typed, book.game),
        lambda: purse.acquired(JO, typed, book, free=True),
    ):
        with pytest.raises(TablekeepError, match="whole dollars"):
            read()


@pytest.mark.parametrize(
    ("coin", "one"),
    [
        ("dollars", "dollar"),
        ("pennies", "penny"),
        ("gold pieces", "gold piece"),
        ("pieces of eight", "piece of eight"),
        ("brass", "brass"),
        ("gp", "gp"),
    ],
)
def test_one_coin_is_worded_and_read_in_the_singular(coin, one):
    game = standard_rulebook("steven-universe").game.model_copy(update={"coins": (coin,)})
    assert [sum_text({coin: n}, game) for n in (1, 2)] == [f"1 {one}", f"2 {coin}"]
    assert read_sum(f"1 {one}", game) == {coin: 1}


def test_a_clue_among_the_rewards_goes_to_nobody():
    text = "Wax crown, the daughter is alive, a sword that is warm, inside is a ring"
    rulebook = standard_rulebook("dsas")
    names = [each.name for each in read_treasure(text, rulebook)[0].items]
    assert names == ["Wax crown", "Sword that is warm", "Ring"]
    assert left_out(text, rulebook) == ["the daughter is alive"]
