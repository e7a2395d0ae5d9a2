"""Says what the players are shown of a quotation or a picture."""

from __future__ import annotations

import re

from tablekeep_rules.pages.model import Block, Embed, Picture, TableRow
from tablekeep_rules.views.secrets import for_players

# The kinds of callout that are written for the players.
HANDOUT_KINDS = ("quote", "cite", "handout", "read-aloud", "readaloud")
# A first line or a label that only tells the GM what to do with the words.
DIRECTION = re.compile(
    r"\A[(\[]?(?:read(?: this)?[ -]?(?:aloud|out(?: loud)?)|(?:box(?:ed)?|flavou?r) text"
    r"|read(?: this)?(?= to the players)|(?:player )?handout)(?: text)?(?: to the players)?"
    r"(?:[)\]]:?|:| [-–—] |\.?$)\s*",
    re.I | re.M,
)


def handout_of(block: Block) -> tuple[str, str]:
    """Returns the words, and the path of the first picture. Either may be empty."""
    public = for_players(block)
    pictures = (each.link for each in public.walk() if isinstance(each, Picture))
    words = DIRECTION.sub("", _words(public))
    return words, next((each.id for each in pictures if each.kind == "picture"), "")


def _words(block: Block) -> str:
    # The name of a file may give away what it shows.
    parts = ("" if isinstance(block, Embed) else block.text, *map(_words, block.blocks))
    return (" · " if isinstance(block, TableRow) else "\n").join(filter(None, parts))
