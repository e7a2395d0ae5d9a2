"""A fight's log, kept beside the fight so that a save does not grow with it.

Each line is `[position, entry]`. Lines are only added: one at an earlier position replaces that
entry and all after it. The fight's own file says how many entries count.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from tablekeep_rules.files.kinds import FOLDERS
from tablekeep_rules.files.names import id_as_name

LOGS = f"{FOLDERS['fight']}/logs"


def log_path(fight_id: str) -> str:
    return f"{LOGS}/{id_as_name(fight_id)}.jsonl"


def as_lines(entries: Sequence[Any], start: int = 0) -> bytes:
    lines = (json.dumps(pair, ensure_ascii=False) + "\n" for pair in enumerate(entries, start))
    return "".join(lines).encode(errors="replace")


def from_lines(data: bytes, length: int) -> list[Any]:
    entries: list[tuple[int, Any]] = []
    for line in filter(None, data.splitlines()):
        try:
            position, entry = json.loads(line)
        except (ValueError, TypeError, RecursionError):
            continue  # Cut off by a crash, before the fight counted it.
        if isinstance(position, int):
            while entries and entries[-1][0] >= position:
                entries.pop()
            entries.append((position, entry))
    return [entry for position, entry in entries if position < length]
