"""Records the facts behind the log's sentences, from which a result's card is made."""

from typing import Literal, NamedTuple


class Remark(NamedTuple):
    """A remark is one fact about a command's result.

    strike, check: a roll was judged. `number` is its total, and `text` what it was against.
    damage: `number` got through, and `text` says how it came to that, if anything came off.
    quote: `text` is for the table to read, such as an attack's note or a row of a table.
    procedure: the game's procedure with the id `text` was run.
    payment: `number` coins of the kind `entry` leave the purse, for the reason in `text`.
    rewind: the ability `text` takes back `number` rounds, or with 0 the action before it.
    """

    kind: Literal["strike", "check", "damage", "quote", "procedure", "payment", "rewind"]
    # The ids of whom it is about, and of whoever caused it.
    who: str = ""
    source: str = ""
    text: str = ""
    # For a quote from a table, the total that picked the row.
    number: int | None = None
    verdict: Literal["", "hit", "critical", "miss", "fumble", "pass", "fail"] = ""
    # For a quote, the id of the entry or the table that it comes from.
    entry: str = ""
    # For a quote, whether its entry's rules do what it says, so that nothing is left to roll.
    is_done: bool = False
    # For an attack's damage, the dice and bonuses that were added up.
    sum_text: str = ""
    # For other damage, the name of the ability or effect that dealt it.
    cause: str = ""
