"""Edits the text of a pack. Each edit changes one part, and leaves the rest as it was typed."""

from __future__ import annotations

import re
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, Table

from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.packs.fields import Fields
from tablekeep_rules.packs.game import Game
from tablekeep_rules.packs.loading import FORMAT
from tablekeep_rules.packs.pack import Pack
from tablekeep_rules.packs.source import EntrySource, split


def header_text(name: str, system: str) -> str:
    return tomlkit.dumps({"name": name, "game": system, "format": FORMAT})


def entry_text(kind: str, fields: Fields) -> str:
    """Returns a new entry as TOML, with its id and name first and a line for each rule."""
    first = {key: fields[key] for key in ("id", "name") if key in fields}
    return _edited(f"[[{tomlkit.key(kind).as_string()}]]\n", first | fields)


def with_entry(pack: Pack, kind: str, fields: Fields) -> PackFile:
    return _file(pack, f"{pack.text.rstrip()}\n\n{entry_text(kind, fields)}")


def with_fields(pack: Pack, source: EntrySource, fields: Fields) -> PackFile:
    """Returns the pack with an entry changed. Its id is written out, to outlast a new name."""
    body, tail = _without_tail(source.text)
    if source.id and "id" not in source.written:
        heading, _, rest = body.partition("\n")
        body = f"{heading}\n{tomlkit.dumps({'id': source.id})}{rest}"
    fields = fields | ({"id": source.id} if source.id else {})
    return with_text(pack, source, _edited(body, fields) + tail)


def with_text(pack: Pack, source: EntrySource, text: str) -> PackFile:
    ended = text if text.endswith("\n") or not text else f"{text}\n"
    texts = (ended if each.key == source.key else each.text for each in pack.entry_sources)
    return _file(pack, pack.head + "".join(texts))


def without(pack: Pack, source: EntrySource) -> PackFile:
    return with_text(pack, source, _without_tail(source.text)[1].lstrip("\n"))


def renamed(pack: Pack, name: str) -> PackFile:
    return _file(pack, with_header(pack.text, name=name))


def with_header(text: str, **fields: object) -> str:
    """Returns a pack or a game with these header fields set, unless its header does not parse."""
    header = split(text, Game.model_fields)[0]
    if not isinstance(header.tables, dict):
        return text
    body, tail = _without_tail(header.text)
    document = tomlkit.parse(body)
    document.update({key: _item(value) for key, value in fields.items()})
    return document.as_string() + tail + text[len(header.text) :]


def sources_of(text: str) -> list[EntrySource]:
    """Returns the entries in a game's text that a character or an encounter could have."""
    return [each for each in split(text, Game.model_fields) if each.id]


def full_id(source: EntrySource, game: str) -> str:
    """Returns the id by which files name an entry or a foe of that game."""
    from_name = source.kind == "foe" and not re.search(r"(?m)^\s*id\s*=", source.text)
    return f"{game}-{source.id}" if from_name else source.id


def ids_to_keep(before: str, after: str, game: str = "") -> list[tuple[int, str]]:
    """Returns the line and former id of each entry whose id has changed only with its name."""

    def unnamed(source: EntrySource) -> str:
        return re.sub(r"(?m)^\s*name\b.*", "", source.text, count=1).strip()

    old, new = sources_of(before), split(after, Game.model_fields)
    old_texts, new_ids = {each.text for each in old}, {full_id(each, game) for each in new}
    gone = {unnamed(each): key for each in old if (key := full_id(each, game)) not in new_ids}
    changed = (each for each in new if each.text not in old_texts)
    return [(each.line, key) for each in changed if (key := gone.pop(unnamed(each), ""))]


def has_heading(text: str) -> bool:
    """Returns whether the text begins an entry, without which it would join the one before it."""
    header, *sources = split(text)
    return bool(sources) and not header.text.strip()


@dataclass
class _Section:
    """A heading with its lines, the comments that follow them, and what the lines should say."""

    body: str
    tail: str
    read: Fields
    wanted: Fields

    def text(self) -> str:
        if self.wanted == self.read:
            return self.body + self.tail
        document = tomlkit.parse(self.body)
        _update(document, self.wanted)
        return f"{document.as_string().rstrip()}\n{self.tail}"


class GameText:
    """A game's text as tables that can be changed in place. `text` writes back what differs."""

    def __init__(self, text: str) -> None:
        self._sections = []
        for source in split(text, Game.model_fields):
            read = source.tables if isinstance(source.tables, dict) else {}
            self._sections.append(_Section(*_without_tail(source.text), read, deepcopy(read)))
        self.header = self._sections[0].wanted

    def text(self) -> str:
        return "".join(section.text() for section in self._sections)

    def has(self, key: str) -> bool:
        return bool(self._under(key))

    def table(self, key: str, holding: str = "") -> Fields:
        """Returns the table under a heading such as [values], which is added if there is none."""
        tables = [each.wanted[key] for each in self._under(key)]
        tables = [each for each in tables if holding in each] or tables
        table: Fields = tables[0] if tables else self._added(key, f"[{key}]\n", {})
        return table

    def listed(self, key: str) -> list[Fields]:
        """Returns the tables under a repeated heading such as [[sheet]]."""
        lists = (each.wanted[key] for each in self._under(key))
        return [table for each in lists if isinstance(each, list) for table in each]

    def append(self, key: str, fields: Fields) -> None:
        if key in self.header:
            self.header[key].append(fields)
        else:
            self._added(key, f"[[{key}]]\n", [fields])

    def remove(self, key: str, nth: int) -> None:
        section, index = self._places(key)[nth]
        del section.wanted[key][index]
        if not section.wanted[key] and section.wanted is not self.header:
            section.body, section.tail = "", section.tail.lstrip("\n")
            section.read = section.wanted = {}

    def swap(self, key: str, nth: int, other: int) -> None:
        (one, first), (two, second) = self._places(key)[nth], self._places(key)[other]
        if self.header is one.wanted or self.header is two.wanted:
            these, those = one.wanted[key], two.wanted[key]
            these[first], those[second] = those[second], these[first]
        else:
            one.body, two.body, one.read, two.read = two.body, one.body, two.read, one.read
            one.wanted, two.wanted = two.wanted, one.wanted

    def _under(self, key: str) -> list[_Section]:
        return [each for each in self._sections if key in each.wanted]

    def _places(self, key: str) -> list[tuple[_Section, int]]:
        return [(each, n) for each in self._under(key) for n in range(len(each.wanted[key]))]

    def _added(self, key: str, heading: str, content: Any) -> Any:
        """Adds a section after the last of its kind, or else at the end."""
        last = (self._under(key) or self._sections)[-1]
        at = next(n for n, each in enumerate(self._sections, 1) if each is last)
        self._sections.insert(at, _Section(heading, last.tail, {}, {key: content}))
        last.tail = "\n"
        return content


def _edited(text: str, fields: Fields) -> str:
    document = tomlkit.parse(text)
    (entries,) = document.values()
    _update(entries[0], fields)
    return document.as_string()


def _update(table: Any, fields: Fields) -> None:
    """Changes only what differs, so that the comments on everything else stay where they are."""
    for key in table.keys() - fields.keys():
        del table[key]
    for key, new in fields.items():
        old = table.get(key)
        if isinstance(old, Table) and isinstance(new, dict):
            _update(old, new)
        elif isinstance(old, AoT | Array) and _is_tables(old) and _is_tables(new):
            _update_list(old, new)
        elif key not in table or old != new:
            if isinstance(old, AoT | Table):
                del table[key]
            table[key] = _item(new)


def _update_list(old: Any, new: list[Fields]) -> None:
    while len(old) > len(new):
        pairs = enumerate(zip(old, new, strict=False))
        del old[next((nth for nth, (was, now) in pairs if was != now), len(new))]
    for nth, fields in enumerate(new):
        if isinstance(old, AoT):
            if nth == len(old):
                old.append(tomlkit.table())
            _update(old[nth], fields)
        elif nth == len(old):
            old.append(_item(fields))
        elif old[nth] != fields:
            old[nth] = _item(fields)


def _is_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _item(value: Any, indent: str = "", *, nested: bool = False) -> Any:
    """Returns a value as the built-in games write it: tables in braces, one to a line."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _item(each, indent, nested=True) for key, each in value.items()})
        return tomlkit.value(f"{{ {table.as_string()[1:-1]} }}") if value else table
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        if not _is_tables(value) or (nested and len(value) == 1):
            array.extend(_item(each, indent) for each in value)
            return array
        for each in value:
            array.add_line(_item(each, f"{indent}  "), indent=f"{indent}  ")
        array.add_line(indent=indent)
        return array
    return tomlkit.item(value)


def _without_tail(text: str) -> tuple[str, str]:
    """Splits off the blank lines and comments at the end, which speak of what comes next."""
    lines = text.splitlines(keepends=True)
    end = len(lines)
    while end and (last := lines[end - 1].strip())[:1] in ("", "#"):
        if '"""' in last or "'''" in last:
            break
        end -= 1
    body = "".join(lines[:end])
    return body if body.endswith("\n") or not body else f"{body}\n", "".join(lines[end:])


def _file(pack: Pack, text: str) -> PackFile:
    if not pack.system:
        fault = next(mistake for mistake in pack.mistakes if mistake.disables)
        raise TablekeepError(f"This pack cannot be changed here until it is mended. {fault}")
    return type(pack.file)(pack.id, text.encode(errors="replace"), pack.file.file_name)
