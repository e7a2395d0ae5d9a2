"""Moves a character's money, and writes each move in the ledger."""

from __future__ import annotations

import re

from tablekeep_rules.documents import diary
from tablekeep_rules.documents.character import Character, Gear
from tablekeep_rules.engine.creature import edits
from tablekeep_rules.engine.creature.gear_names import gear_named
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.coins import (
    Coins,
    added,
    coin_called,
    price_of,
    read_sum,
    sum_text,
    with_change_made,
)
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.rulebook import Rulebook

_REASON = re.compile(r"$|(?:at|for|from|in|on|to)\b", re.I)


def gained(character: Character, coins: Coins, why: str, game: Game) -> Character:
    return _moved(character, coins, f"Gained {sum_text(coins, game)} {why}", game)


def spent(character: Character, coins: Coins, why: str, game: Game, fight: str = "") -> Character:
    """Pays, making change. What the purse lacks becomes a debt, so ask `can_pay` first."""
    text = f"Spent {sum_text(coins, game)} {why}"
    return _moved(character, added({}, coins, -1), text, game, fight)


def can_pay(character: Character, coins: Coins, game: Game) -> bool:
    left = with_change_made(added(gathered(character, game).money, coins, -1), game)
    return all(count >= 0 for coin, count in left.items() if coin in (*coins, *game.coin_values))


def recounted(character: Character, coin: str, count: int, game: Game) -> Character:
    """Sets how many there are of one coin, as after counting them."""
    # Typing or stepping a number goes through several on the way, and is still one line.
    for last in diary.lines_on(character.diary, diary.this_evening())[-1:]:
        if last.text.startswith("Counted ") and last.coins.keys() == {coin}:
            money = added(character.money, last.coins, -1)
            character = struck_out(character, last, game).changed(money=money)
    character = gathered(character, game)
    money = added(character.money | {coin: count}, {})
    return _with_money(character, money, f"Counted {count:,} {coin}", game)


def struck_out(character: Character, line: diary.Line, game: Game) -> Character:
    """Takes a line out of the diary, and moves back any money that it moved."""
    money = added(character.money, line.coins, -1)
    kept = diary.removed(character.diary, line)
    return character.changed(
        diary=kept, money=with_change_made(money, game) if line.coins else money
    )


def gathered(character: Character, game: Game) -> Character:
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


def sum_and_reason(line: str, game: Game) -> tuple[Coins, str]:
    """Splits a line such as "12 gp at the pier". A bare number is in the game's first coin."""
    words = line.split()
    starts = [(" ".join(words[:n]), " ".join(words[n:])) for n in range(len(words), 0, -1)]
    for start, reason in starts:
        coins = _typed_sum(start.rstrip(",:"), game)
        # In "12 ep", the word may be a coin that this game lacks.
        is_clear = len(game.coins) == 1 or not start[-1].isdigit() or _REASON.match(reason)
        if coins and any(coins.values()) and is_clear:
            return coins, reason
    raise TablekeepError(f"Begin with a sum, such as 12 {game.coins[0]}.")


def _typed_sum(text: str, game: Game) -> Coins | None:
    is_bare = game.coins and text.replace(",", "").strip().isdigit()
    return read_sum(f"{text} {game.coins[0]}" if is_bare else text, game)


def priced(line: str, rulebook: Rulebook) -> tuple[str, Coins]:
    """Returns a line's gear and its price: the one typed, as in "Rope for 5 sp", or the listed."""
    name, _, typed = line.rpartition(" for ")
    if name.strip() and (coins := _typed_sum(typed, rulebook.game)):
        return name, coins
    if read_sum(line, rulebook.game):
        return line, {}
    gear = gear_named(line, rulebook)
    listed = None if gear.name else rulebook.entries.get(gear.id)
    return line, added({}, (listed and price_of(listed, rulebook.game)) or {}, gear.count)


def acquired(character: Character, line: str, rulebook: Rulebook, *, free: bool) -> Character:
    """Adds the gear or money that a line names. Gear is charged for, unless it is `free`."""
    game = rulebook.game
    if coins := read_sum(line, game):
        return gained(character, coins, "", game)
    name, price = priced(line, rulebook)
    character = edits.with_item(character, name, rulebook)
    if free or not price:
        return character.noting(diary.new_line("gear", f"Got {name}"))
    return spent(character, price, f"on {name}", game)


def _moved(character: Character, coins: Coins, text: str, game: Game, fight: str = "") -> Character:
    character = gathered(character, game)
    money = with_change_made(added(character.money, coins), game)
    return _with_money(character, money, text, game, fight)


def _with_money(
    character: Character, money: dict[str, int], text: str, game: Game, fight: str = ""
) -> Character:
    if not (moved := added(money, character.money, -1)):
        return character
    line = diary.new_line(diary.MONEY, text, sum_text(money, game), moved, fight)
    return character.changed(money=money).noting(line)


def standing(character: Character, game: Game) -> str:
    """Says what is in the purse, or how much is owed."""
    money = gathered(character, game).money
    if owed := {coin: -count for coin, count in money.items() if count < 0}:
        return f"Overspent by {sum_text(owed, game)}."
    return f"The purse holds {sum_text(money, game)}."


def billed(before: Character, after: Character, rulebook: Rulebook, *, free: bool) -> Character:
    """Charges for listed gear that has come, unless `free`, and refunds what is put back today."""
    had, has = (
        {each.id for each in who.gear if each.id and each.count and not (each.name or each.tags)}
        for who in (before, after)
    )
    game, today = rulebook.game, diary.lines_on(after.diary, diary.this_evening())
    for item in filter(None, map(rulebook.entries.get, sorted(had ^ has))):
        if not (price := price_of(item, game)):
            continue
        if item.id in had:
            text = f"Spent {sum_text(price, game)} on {item.name}"
            for line in [each for each in today if each.text == text][-1:]:
                after = struck_out(after, line, game)
        elif not free:
            after = spent(after, price, f"on {item.name}", game)
    return after
