"""Makes a homebrew pack of the roll tables, or the write-ups, in an imported text."""

from __future__ import annotations

from collections.abc import Sequence

from tablekeep_rules import limits
from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.exchange.parsed_file import ParsedFile, WhichGameError
from tablekeep_rules.exchange.passage import Passage
from tablekeep_rules.exchange.roll_table import read_tables
from tablekeep_rules.exchange.write_up import list_field, read_write_ups
from tablekeep_rules.packs.fields import Fields
from tablekeep_rules.packs.registry import Games
from tablekeep_rules.packs.writing import entry_text, header_text

# A write-up has its rows and at least two labelled fields, besides any name.
_FEWEST_FIELDS = 3


def read_entries(
    text: str, source: str, title: str, system: str | None, games: Games
) -> ParsedFile | None:
    """Returns the pack, or None if the text has no numbered rows. `title` names what has none."""
    if len(text) > limits.MAX_ENTRY_LETTERS:
        return None
    for game in sorted(games.playable(), key=lambda each: each.id != system):
        for kind_id, kind in game.game.kinds.items():
            if key := list_field(kind):
                read, passage = read_write_ups(text, kind)
                fields = read[0]
                if (
                    key in fields
                    and len(fields.keys() - {"name", kind.fields[key].totals}) >= _FEWEST_FIELDS
                ):
                    return _pack(
                        source, game.id, kind_id, [{"name": title} | e for e in read], passage
                    )
    tables = read_tables(text)
    if not any(table.is_numbered and len(table.rows) > 1 for table in tables):
        return None
    if not system:
        raise WhichGameError(source, list(games.playable()), has_columns=False)
    entries: dict[str, Fields] = {}
    for nth, table in enumerate(tables, 1):
        name = (table.title or " ".join(table.columns[1:2]) or title)[:80]
        name = title if name.lower() in ("result", "effect") else name
        name = f"{name} {nth}" if name in entries else name
        columns = {"columns": table.columns} if table.columns else {}
        entries[name] = {"name": name, **columns, "rows": table.stored_rows}
    return _pack(source, system, "table", list(entries.values()), tables[0].passage)


def _pack(
    source: str, system: str, kind: str, entries: Sequence[Fields], passage: Passage
) -> ParsedFile:
    passage.name = name = entries[0]["name"]
    text = "\n".join((header_text(name, system), *(entry_text(kind, each) for each in entries)))
    file = PackFile.named(name, text.encode(errors="replace"))
    return ParsedFile(source, [file], assumed_system=system, passages={file.id: passage})
