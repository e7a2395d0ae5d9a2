"""Change, shares and prices, and a diary that is merged or has grown long."""

from datetime import datetime, timedelta
from random import Random

import pytest

from support.cast import HILD
from tablekeep_rules.building import purse
from tablekeep_rules.documents import diary
from tablekeep_rules.documents.character import Gear
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.parse_document import read_document
from tablekeep_rules.library.rulebook_cache import RulebookCache
from tablekeep_rules.packs import coins
from tablekeep_rules.packs.coins import sum_and_reason

DEEDS = RulebookCache().for_game("deeds")
GAME = DEEDS.game


def in_copper(money):
    return 100 * money.get("gp", 0) + 10 * money.get("sp", 0) + money.get("cp", 0)


@pytest.mark.parametrize(
    ("held", "price", "left"),
    [
        ({"gp": 1}, {"cp": 3}, {"sp": 9, "cp": 7}),
        ({"gp": 2, "cp": 150}, {"gp": 1}, {"gp": 1, "cp": 150}),
        ({"cp": 150}, {"gp": 1}, {"cp": 50}),
        ({"sp": 5}, {"gp": 2}, {"gp": -1, "sp": -5}),
    ],
)
def test_change_is_made(held, price, left):
    assert purse.spent(HILD.changed(money=held), price, "", GAME).money == left


def test_no_copper_is_made_or_lost_by_change_or_shares():
    random = Random(1)
    for _ in range(300):
        held, price = ({coin: random.randrange(30) for coin in GAME.coins} for _ in range(2))
        who = HILD.changed(money=held)
        assert in_copper(purse.spent(who, price, "", GAME).money) == in_copper(held) - in_copper(
            price
        )
        assert purse.can_pay(who, price, GAME) == (in_copper(held) >= in_copper(price))
        share, over = coins.shares(held, 7, GAME)
        assert (in_copper(share), in_copper(over)) == divmod(in_copper(held), 7)


def test_every_item_of_a_priced_game_has_its_price():
    prices = {each.id: coins.price_of(each, GAME) for each in DEEDS.among("weapon", "armor")}
    assert (prices["longsword"], prices["dart"]) == ({"gp": 10}, {"sp": 5})
    assert all(prices.values())


def test_money_that_is_listed_as_gear_joins_the_purse_and_goods_do_not():
    goods = (Gear(name="Gold ring"), Gear(name="Chisel", note="2 gp"))
    who = HILD.changed(money={}, gear=(Gear(name="50 gp"), Gear(name="Silver", count=7), *goods))
    gathered = purse.with_gear_money_moved(who, GAME)
    assert (gathered.money, gathered.gear) == ({"gp": 50, "sp": 7}, goods)


@pytest.mark.parametrize("typed", ["", "ale", "0 gp", "2.5 cp", "1,5 gp", "1d6 gp", "12 ep"])
def test_what_is_no_sum_is_refused(typed):
    with pytest.raises(TablekeepError):
        sum_and_reason(typed, GAME)


def test_a_sum_is_told_from_its_reason():
    read = sum_and_reason("3 gp, 5 silver 2 nights at the inn", GAME)
    assert read == ({"gp": 3, "sp": 5}, "2 nights at the inn")


def test_merging_keeps_both_sides_lines_less_those_struck_out():
    kept, struck, ours, theirs = (diary.new_line("note", each) for each in "abcd")
    base = diary.with_lines({}, [kept, struck])
    away = diary.with_lines(diary.removed(base, struck), [theirs])
    both = diary.merged(base, diary.with_lines(base, [ours]), away)
    assert {each.text for each in diary.latest_first(both)} == {"a", "c", "d"}


def test_play_after_midnight_is_the_same_evening():
    assert diary.evening_of(datetime(2024, 3, 2, 1, 30)) == "2024-03-01"


def test_ten_years_of_evenings_are_within_a_files_limits():
    line, first = diary.new_line("note", "A\ttab,\na, b, c, d"), datetime(2015, 1, 1, 20)
    days = (first + timedelta(weeks=n) for n in range(520))
    long = {
        d.date().isoformat(): "\n".join([line._replace(at=d.isoformat()).row] * 30) for d in days
    }
    read = read_document(HILD.changed(diary=long).to_json(), "Hild")
    assert [each.text for each in diary.latest_first(read.diary)] == ["A tab, a, b, c, d"] * 15_600
