"""Reads, words and adds up sums of money in a game's coins, and makes change."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.game import Game
from tablekeep_rules.patterns import pattern
from tablekeep_rules.wording import singular_of

# How many there are of each coin.
Coins = Mapping[str, int]

_METALS = {"gp": "gold", "sp": "silver", "cp": "copper", "$": "dollars"}
_REASON = pattern(r"$|(?:at|for|from|in|on|to)\b", re.I)
_NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,2}|\d{1,9})(?:\.\d{1,2})?"
_PART_OF_A_COIN = pattern(
    r"(?:and )?(?P<sum>\$ ?[\d,]*\.\d+|[\d,]*[./]\d+ ?(?P<coin>\w+)|\d+ ?cents?\b)", re.I
)


def coin_called(word: str, game: Game) -> str:
    """Returns the coin that words such as "gold pieces" or "gp" stand for, or ""."""
    word = word.casefold().strip()
    for coin in game.coins:
        if word in (coin.casefold(), singular_of(coin).casefold()):
            return coin
    word = re.sub(r"(?<=.) (?:piece|coin)s?$", "", word)
    word = _METALS.get(word, word)
    names = {_METALS.get(coin, coin.casefold()): coin for coin in game.coins}
    return names.get(word) or names.get(f"{word}s", "")


def _coin_lettered(letter: str, game: Game) -> str:
    """Returns the only coin that begins with a letter, as in "1g 5s", or ""."""
    coins = [coin for coin in game.coins if coin[:1].casefold() == letter.strip().casefold()]
    return coins[0] if len(coins) == 1 else ""


def read_sum(text: str, game: Game) -> dict[str, int] | None:
    """Returns the coins in a text such as "3 gp, 5 sp" or "$12", or None if it is no sum.

    Part of a coin, as in "2.5 gp", must come out even in smaller ones.
    """
    before, *parts = re.split(f"({_NUMBER})", re.sub(r"^\$ ?([\d,.]+)$", r"\1 $", text.strip()))
    found = Counter[str]()
    for number, word in zip(parts[::2], parts[1::2], strict=True):
        word = re.sub(r"(,| and|\+) *$", "", word)
        coin = coin_called(word, game) or _coin_lettered(word, game)
        whole, _, decimals = number.replace(",", "").partition(".")
        found[coin] += int(whole)
        if hundredths := int(decimals.ljust(2, "0")):
            worth = game.coin_values.get(coin, 0) * hundredths
            change = added({}, _fewest_coins(worth // 100, game))
            if not worth or 100 * sum(game.coin_values[c] * n for c, n in change.items()) != worth:
                return None
            found.update(change)
    return None if before or not found or "" in found else dict(found)


def refuse_part_of_a_coin(text: str, game: Game) -> None:
    """Raises if the text begins with a sum, such as "$12.50", that the coins cannot make."""
    found = _PART_OF_A_COIN.match(text.strip())
    if not found or not game.coins or read_sum(found["sum"], game):
        return
    if not found["coin"] or coin_called(found["coin"], game):
        coins = ", ".join(game.coins)
        raise TablekeepError(f"Write “{found['sum']}” in whole {coins}.")


def sum_and_reason(line: str, game: Game) -> tuple[Coins, str]:
    """Splits a line such as "12 gp at the pier". A bare number is in the game's first coin."""
    refuse_part_of_a_coin(line, game)
    words = line.split()
    starts = [(" ".join(words[:n]), " ".join(words[n:])) for n in range(len(words), 0, -1)]
    for start, reason in starts:
        coins = typed_sum(start.rstrip(",:"), game)
        # In "12 ep", the word may be a coin that this game lacks.
        is_clear = len(game.coins) == 1 or not start[-1].isdigit() or _REASON.match(reason)
        if coins and any(coins.values()) and is_clear:
            refuse_part_of_a_coin(reason, game)
            return coins, reason
    raise TablekeepError(f"Begin with a sum, such as 12 {game.coins[0]}.")


def typed_sum(text: str, game: Game) -> Coins | None:
    """Reads a sum, in which a bare number is in the game's first coin."""
    is_bare = game.coins and text.replace(",", "").strip().isdigit()
    return read_sum(f"{text} {game.coins[0]}" if is_bare else text, game)


def amount_text(count: int, coin: str) -> str:
    """Returns words such as "1 dollar" or "1,200 gp"."""
    return f"{count:,} {singular_of(coin) if abs(count) == 1 else coin}"


def sum_text(coins: Coins, game: Game) -> str:
    """Returns words such as "3 gp, 5 sp", in the game's order of coins."""
    said = (amount_text(coins[coin], coin) for coin in _in_order(coins, game))
    return ", ".join(said).replace("-", "−") or f"0 {next(iter(game.coins), 'coins')}"


def rates_text(game: Game) -> str:
    """Returns words such as "1 gp = 10 sp = 100 cp", or "" if no change is made."""
    worth = {coin: game.coin_values[coin] for coin in _by_worth(game)}
    rates = ((max(worth.values()) / n, coin) for coin, n in worth.items())
    return " = ".join(amount_text(1, coin) if n == 1 else f"{n:g} {coin}" for n, coin in rates)


def _in_order(coins: Coins, game: Game) -> list[str]:
    return [coin for coin in dict.fromkeys((*game.coins, *coins)) if coins.get(coin)]


def price_of(item: Entry, game: Game) -> dict[str, int] | None:
    """Returns an item's listed price: its `price` field, or else the last sentence of its text."""
    listed = item.own.get("price") or item.text.rstrip(". ").rpartition(". ")[2]
    if isinstance(listed, int) and game.coins:
        return {game.coins[0]: listed}
    if not any(map(str.isdigit, str(listed))):
        return None
    return read_sum(re.sub(r"(?i)^(?:price|costs?):? ", "", str(listed)), game)


def price_by_the_lot(name: str, count: int, game: Game) -> dict[str, int]:
    """Returns the price of gear that a pool counts. Part of a lot is rounded up to a whole coin."""
    for pool in game.pools.values():
        lot, price = pool.start.fixed, read_sum(pool.price, game)
        if lot and price and pool.counts(name, count):
            if price.keys() <= game.coin_values.keys():
                worth = sum(game.coin_values[coin] * n for coin, n in price.items())
                return added({}, _fewest_coins(-(-worth * count // lot), game))
            return {coin: -(-n * count // lot) for coin, n in price.items()}
    return {}


def added(purse: Coins, coins: Coins, times: int = 1) -> dict[str, int]:
    """Adds coin to coin, and makes no change."""
    total = {coin: purse.get(coin, 0) + times * coins.get(coin, 0) for coin in (*purse, *coins)}
    return {coin: count for coin, count in total.items() if count}


def with_change_made(purse: Coins, game: Game) -> dict[str, int]:
    """Covers each coin that is short from the others: with small ones, or by breaking a large one.

    If all of them together are not enough, what is left is a debt.
    """
    worth = {coin: game.coin_values[coin] for coin in _by_worth(game)}
    left = {coin: max(purse.get(coin, 0), 0) for coin in worth}
    owed = sum(worth[coin] * (left[coin] - purse.get(coin, 0)) for coin in worth)
    for coin in reversed(worth):
        paid = min(left[coin], -(-max(owed, 0) // worth[coin]))
        left[coin] -= paid
        owed -= paid * worth[coin]
    return added({**purse, **left}, _fewest_coins(abs(owed), game), -1 if owed > 0 else 1)


def without_change(moved: Coins, game: Game) -> dict[str, int]:
    """Returns what was really gained or paid, where some coins went out and others came back."""
    valued = {coin: count for coin, count in moved.items() if coin in game.coin_values}
    if len({count > 0 for count in valued.values()}) < 2:
        return dict(moved)
    worth = sum(game.coin_values[coin] * count for coin, count in valued.items())
    return added(added(moved, valued, -1), _fewest_coins(abs(worth), game), 1 if worth > 0 else -1)


def covers(purse: Coins, coins: Coins, game: Game) -> bool:
    """Returns whether the purse can pay the coins, with change made."""
    left = with_change_made(added(purse, coins, -1), game)
    return all(count >= 0 for coin, count in left.items() if coin in (*coins, *game.coin_values))


def shares(coins: Coins, among: int, game: Game) -> tuple[dict[str, int], dict[str, int]]:
    """Returns one even share and what is left over. Odd coins are changed for smaller ones."""
    share, over, order = {}, dict(coins), _by_worth(game)
    for coin, smaller in pairwise(order):
        share[coin], odd = divmod(over.pop(coin, 0), among)
        rate, uneven = divmod(game.coin_values[coin], game.coin_values[smaller])
        over = added(over, {coin: odd} if uneven else {smaller: odd * rate})
    share = added(share, {coin: count // among for coin, count in over.items()})
    return share, added({}, {coin: count % among for coin, count in over.items()})


def _by_worth(game: Game) -> list[str]:
    return sorted(game.coin_values, key=game.coin_values.__getitem__, reverse=True)


def _fewest_coins(value: int, game: Game) -> dict[str, int]:
    coins = {}
    for coin in _by_worth(game):
        coins[coin], value = divmod(value, game.coin_values[coin])
    return coins
