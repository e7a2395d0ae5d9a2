"""Moves a character's money, and writes each move in the ledger."""

from __future__ import annotations

import re
from typing import NamedTuple

from tablekeep_rules.documents import diary
from tablekeep_rules.documents.amounts import recorded
from tablekeep_rules.documents.character import Character, Gear
from tablekeep_rules.engine.creature import edits
from tablekeep_rules.engine.creature.gear_names import gear_named, things_in
from tablekeep_rules.engine.creature.written_gear import written_gear
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.coins import (
    Coins,
    added,
    amount_text,
    coin_called,
    covers,
    price_by_the_lot,
    price_of,
    read_sum,
    refuse_part_of_a_coin,
    sum_text,
    typed_sum,
    with_change_made,
)
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.rulebook import Rulebook

_VERB = re.compile(r"(?:(buy|bought)|found) +(?=\S)", re.I)
_PRICE = re.compile(r"(.*\S) (?:for|at|@) (\$?\d.*?)( each| apiece)?", re.I)


class CannotPayError(TablekeepError):
    """The purse does not cover something that was chosen."""


class Shopping(NamedTuple):
    """Holds what a typed line of gear comes to."""

    name: str
    price: Coins
    # Whether the line itself says that it is paid for, by a price or by "buy".
    is_bought: bool = False


def gained(character: Character, coins: Coins, why: str, game: Game) -> Character:
    return _moved(character, coins, f"Gained {sum_text(coins, game)} {why}", game)


def spent(character: Character, coins: Coins, why: str, game: Game) -> Character:
    """Pays, making change. What the purse lacks becomes a debt, so ask `can_pay` first."""
    text = f"Spent {sum_text(coins, game)} {why}"
    return _moved(character, added({}, coins, -1), text, game)


def can_pay(character: Character, coins: Coins, game: Game) -> bool:
    return covers(with_gear_money_moved(character, game).money, coins, game)


def shortfall(character: Character, coins: Coins, game: Game) -> str:
    """Says what debt paying this would leave, or returns "" if the purse covers it."""
    if not coins or can_pay(character, coins, game):
        return ""
    owed = _owed(added(with_gear_money_moved(character, game).money, coins, -1), game)
    return f"That would leave a debt of {sum_text(owed, game)}."


def _owed(money: Coins, game: Game) -> Coins:
    return {coin: -count for coin, count in with_change_made(money, game).items() if count < 0}


def recounted(character: Character, coin: str, count: int, game: Game) -> Character:
    """Sets how many there are of one coin, as after counting them."""
    # Typing or stepping a number goes through several on the way, and is still one line.
    for last in diary.lines_on(character.diary, diary.this_evening())[-1:]:
        if last.text.startswith(diary.COUNTED) and last.coins.keys() == {coin}:
            money = added(character.money, last.coins, -1)
            character = struck_out(character, last, game).changed(money=money)
    character = with_gear_money_moved(character, game)
    money = added(character.money | {coin: count}, {})
    return _with_money(character, money, diary.COUNTED + amount_text(count, coin), game)


def struck_out(character: Character, line: diary.Line, game: Game) -> Character:
    """Takes a line out of the diary, and moves back any money that it moved."""
    money = added(character.money, line.coins, -1)
    kept = diary.struck(character.diary, line)
    return character.changed(
        diary=kept, money=with_change_made(money, game) if line.coins else money
    )


def taken_back(character: Character, line: diary.Line, rulebook: Rulebook) -> Character:
    """Strikes a line out, and returns what is left of any gear that it paid for."""
    for thing in things_in(line.bought, rulebook) if line.bought else ():
        carried = written_gear(thing, rulebook)
        less = carried.taken_from(character, rulebook) if carried else character
        # An older file has even a scroll among the gear.
        character = edits.without_item(less, thing, rulebook) if less is character else less
    return struck_out(character, line, rulebook.game)


def with_gear_money_moved(character: Character, game: Game) -> Character:
    """Moves into the purse any money that is listed as gear, such as "50 gp" or Gold × 340."""
    for gear in character.gear:
        if coins := _as_money(gear, game):
            character = character.changed(gear=tuple(g for g in character.gear if g is not gear))
            text = f"Moved {sum_text(coins, game)} from the gear to the purse. {gear.note}"
            money = added(character.money, coins)
            # The line holds no coins, since taking it back would not bring back the gear.
            line = diary.new_line(diary.MONEY, text, sum_text(money, game))
            character = character.changed(money=money).noting(line)
    return character


def _as_money(gear: Gear, game: Game) -> Coins:
    if gear.id or gear.damage or gear.bonus or gear.armor:
        return {}
    coin = coin_called(gear.name, game)
    return added({}, {coin: 1} if coin else read_sum(gear.name, game) or {}, gear.count)


def priced(line: str, rulebook: Rulebook) -> Shopping:
    """Reads a line's gear and its price: the one typed, as in "Rope for 5 sp", or the listed."""
    game, verb = rulebook.game, _VERB.match(line := line.strip())
    line = line[verb.end() :] if verb else line
    if found := _PRICE.fullmatch(line):
        name, typed, each = found.groups()
        if coins := typed_sum(typed, game):
            count = sum(gear_named(e, rulebook).count for e in things_in(name, rulebook))
            price = added({}, coins, count if each else 1)
            return Shopping(name, price, is_bought=not verb or bool(verb[1]))
        words = re.findall(r"\$|[^\W\d]+", typed)
        # "Rations for 3 days" is only a name.
        if each or not words or any(coin_called(w, game) or w[1:] in ("", "p") for w in words):
            coin = next(iter(game.coins), "")
            advice = f"Write whole coins, such as 5 {coin} each." if coin else "There are no coins."
            raise TablekeepError(f"“{typed}” is no price in this game. {advice}")
    refuse_part_of_a_coin(line, game)
    if read_sum(line, game):
        return Shopping(line, {})
    for thing in (things := things_in(line, rulebook)):
        if re.fullmatch(r"(?i)\+?[\d,]+ ?(?:e?xp|experience(?: points)?)|e?xp:? \+?[\d,]+", thing):
            raise TablekeepError(f"“{thing}” is not gear. Add it on the Story tab.")
        if dice := re.fullmatch(r"(?i)(\d*d\d+) [a-z ]+[^s]s", thing):
            raise TablekeepError(f"Roll the {dice[1]}, and type how many there are.")
    prices = [_listed_price(each, rulebook) for each in things]
    price = {}
    for one in prices if all(prices) else ():
        price = added(price, one)
    if (is_bought := bool(verb and verb[1])) and not price:
        raise TablekeepError(f"It has no listed price. Name one, as in “{line} for 2”.")
    return Shopping(line, price, is_bought)


def _listed_price(thing: str, rulebook: Rulebook) -> Coins:
    gear = gear_named(thing, rulebook)
    if listed := None if gear.name else rulebook.entries.get(gear.id):
        return added({}, price_of(listed, rulebook.game) or {}, gear.count)
    return price_by_the_lot(gear.name, gear.count, rulebook.game)


def acquired(character: Character, line: str, rulebook: Rulebook, *, free: bool) -> Character:
    """Adds the gear or money that a line names. Gear is charged for, unless it is `free`."""
    game = rulebook.game
    name, price, _ = priced(line, rulebook)
    if coins := read_sum(name, game):
        character = gained(character, coins, "", game)
        return character if free else spent(character, price, f"on {name}", game)
    things = things_in(name, rulebook)
    for thing in things[:]:
        if coins := read_sum(thing, game):
            character = gained(character, coins, "", game)
            things.remove(thing)
            name = " and ".join(things)
    equipped = character
    # Arrows go first, or their bow would come with the game's usual supply as well.
    for thing in sorted(things, key=lambda e: -gear_named(e, rulebook).count):
        if carried := written_gear(thing, rulebook):
            equipped = carried.added_to(equipped, rulebook)
        else:
            equipped = edits.with_item(equipped, thing, rulebook)
    if free or not price:
        return recorded(character, equipped, diary.new_line("gear", f"Got {name}"))
    return _paid_for(character, equipped, price, name, game)


def _paid_for(
    before: Character, after: Character, price: Coins, gear: str, game: Game
) -> Character:
    after = with_gear_money_moved(after, game)
    money = with_change_made(added(after.money, price, -1), game)
    line = _ledger_line(after, money, f"Spent {sum_text(price, game)} on {gear}", game)
    return recorded(before, after.changed(money=money), line._replace(bought=gear))


def _moved(character: Character, coins: Coins, text: str, game: Game) -> Character:
    character = with_gear_money_moved(character, game)
    return _with_money(character, with_change_made(added(character.money, coins), game), text, game)


def _with_money(character: Character, money: dict[str, int], text: str, game: Game) -> Character:
    line = _ledger_line(character, money, text, game)
    return character.changed(money=money).noting(line) if line.coins else character


def _ledger_line(character: Character, money: Coins, text: str, game: Game) -> diary.Line:
    moved = added(money, character.money, -1)
    return diary.new_line(diary.MONEY, text, sum_text(money, game), moved)


def balance_text(character: Character, game: Game) -> str:
    """Says what is in the purse, or how much is owed."""
    money = with_gear_money_moved(character, game).money
    if owed := _owed(money, game):
        return f"Overspent by {sum_text(owed, game)}."
    return f"The purse holds {sum_text(with_change_made(money, game), game)}."


def billed(before: Character, after: Character, rulebook: Rulebook, *, free: bool) -> Character:
    """Charges for listed gear that has come, unless `free`, and refunds what is put back today.

    It refuses what the purse cannot cover.
    """
    had, has = (
        {each.id for each in who.gear if each.id and each.count and not (each.name or each.tags)}
        for who in (before, after)
    )
    game, today = rulebook.game, diary.lines_on(after.diary, diary.this_evening())
    changed = (*sorted(had - has), *sorted(has - had))
    for item in filter(None, map(rulebook.entries.get, changed)):
        if not (price := price_of(item, game)):
            continue
        if item.id in had:
            text = f"Spent {sum_text(price, game)} on {item.name}"
            for line in [each for each in today if each.text == text][-1:]:
                after = struck_out(after, line, game)
        elif not free:
            if not can_pay(after, price, game):
                cost = f"{item.name} costs {sum_text(price, game)}. {balance_text(after, game)}"
                raise CannotPayError(f"{cost} If it was found, turn off Pay listed prices.")
            after = _paid_for(
                after.changed(gear=tuple(g for g in after.gear if g.id != item.id)),
                after,
                price,
                item.name,
                game,
            )
    return after
