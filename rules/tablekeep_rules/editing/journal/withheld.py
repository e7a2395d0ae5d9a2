"""Decides which whole pages and pictures are not the players' to see."""

from __future__ import annotations

import re
from itertools import dropwhile, zip_longest

from tablekeep_rules.editing.journal.targets import Targets
from tablekeep_rules.pages.folder import NOTES
from tablekeep_rules.pages.gm_only import names_the_gm
from tablekeep_rules.pages.model import name_of

_CAMPAIGN_NOTES = re.compile(r"Notes(?: \d+)?(?:, part \d+)?\.md")


def is_filed_as_the_gms(path: str, targets: Targets, source: str = "") -> bool:
    """Returns whether a file has a name or a folder such as "GM notes", or is the campaign's notes.

    Seen from a `source`, a folder that holds both does not count, since all may be kept in one.
    """
    pairs = zip_longest(path.split("/"), source.split("/"))
    apart = [name for name, _ in dropwhile(lambda pair: pair[0] == pair[1], pairs) if name]
    is_notes = NOTES in targets.folder.files and _CAMPAIGN_NOTES.fullmatch(path)
    return bool(apart) and bool(is_notes or any(names_the_gm(name_of(each)) for each in apart))


def was_run(path: str, targets: Targets) -> bool:
    evenings = targets.campaign.evenings if targets.campaign else ()
    return any(each.page == path for each in evenings)
