"""Keeps each version of a character that has left the library or come into it.

An exported file only lists the ids of the versions that it descends from, with its own last. So
it can be edited by hand, and holds nothing that has since been deleted. An id is a checksum of the
version and its ancestors, by which an edit shows.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.file_names import derived_id, id_as_name, safe_stem
from tablekeep_rules.documents.portraits import full_portrait
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.library.atomic import write_atomically
from tablekeep_rules.library.history import HISTORY
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.parse_document import read_document, read_file

# The fields that say which file this is, and nothing about the character.
HEADING = {"kind", "version", "id", "system", "copy_of", "versions"}
_SENT = "sent"
FOLDER = "exchanged"
_MOST_ARCHIVED = 20


def _content(character: Character) -> str:
    whole = character.changed(portrait=full_portrait(character.portrait))
    fields = whole.model_dump(mode="json", exclude=HEADING, exclude_defaults=True)
    return derived_id(json.dumps(fields, sort_keys=True))


def stamped(character: Character) -> Character:
    """Returns the character with its own id last among its versions, adding one if it changed."""
    content, known = _content(character), sorted(set(character.versions))

    def id_after(ancestors: Iterable[str]) -> str:
        return derived_id(" ".join((content, *ancestors)))

    unchanged = (v for v in known if v == id_after(each for each in known if each != v))
    own = next(unchanged, id_after(known))
    return character.changed(versions=(*(each for each in known if each != own), own))


class Exchanged:
    """The versions of one character that have left or arrived, which lie among its history."""

    def __init__(self, library: Library, character_id: str) -> None:
        self._library = library
        self._folder = library.folder / HISTORY / "characters" / id_as_name(character_id)
        self._folder /= FOLDER

    def ancestors_of(self, mine: Character) -> set[str]:
        """Returns the ids of all that the library's own character has taken in or sent out."""
        return {*mine.versions, *self.sent_ids()}

    def sent_ids(self) -> list[str]:
        """Returns the ids of the versions that have left, with the latest last."""
        files = sorted(self._folder.glob(f"* {_SENT}.json"), key=lambda path: path.stat().st_mtime)
        return [path.name.partition(" ")[0] for path in files]

    def sent(self, character: Character) -> Character:
        """Keeps the library's own character as it leaves, and returns it with its versions."""
        character = stamped(character.changed(versions=tuple(self.ancestors_of(character))))
        if not self._file_of(character.versions[-1]):
            self._write(character, _SENT)
        return character

    def sent_if_own(self, character: Character) -> Character:
        """Does the same for a character from a file, if it is just what the library has."""
        from tablekeep_rules.views.secrets import for_players

        mine = self._library.get(Character, character.id)
        carried = {"homebrew": character.homebrew, "house_rules": character.house_rules}
        if mine and _content(for_players(mine).changed(**carried)) == _content(character):
            return self.sent(character.changed(versions=mine.versions))
        return character

    def received(self, character: Character, source: str, printed: Character | None = None) -> None:
        """Keeps a stamped version from a file of this name, and what was printed if it is a PDF."""
        if printed and stamped(printed).versions == printed.versions:
            self.received(printed, "print")
        if not self._file_of(character.versions[-1]):
            self._write(character, f"from {safe_stem(source)}")

    def start_from(self, character: Character) -> None:
        """Forgets what a deleted character sent after the version that now takes its place."""
        for path in self._folder.glob(f"* {_SENT}.json"):
            if path.name.partition(" ")[0] not in character.versions:
                with suppress(OSError):
                    path.rename(path.with_stem(f"{path.stem} before"))

    def files(self) -> Iterator[tuple[str, bytes]]:
        """Yields the latest few with their paths in the library, the oldest first."""
        paths = sorted(self._folder.glob("*.json"), key=lambda path: path.stat().st_mtime)
        for path in paths[-_MOST_ARCHIVED:]:
            with suppress(TablekeepError):
                yield path.relative_to(self._library.folder).as_posix(), read_file(path)

    def restore(self, files: Mapping[str, bytes]) -> None:
        """Takes in the versions that an archive holds, given by their names."""
        for name, data in files.items():
            version_id, _, how = name.removesuffix(".json").partition(" ")
            path = self._folder / f"{id_as_name(version_id)} {safe_stem(how)}.json"
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                if not path.exists():
                    write_atomically(path, data)

    def came_from(self, version_id: str, source: str) -> bool:
        path = self._file_of(version_id)
        return bool(path and path.stem.endswith(f" from {safe_stem(source)}"))

    def read(self, version_id: str) -> Character | None:
        if path := self._file_of(version_id):
            with suppress(TablekeepError):
                found = read_document(read_file(path), path.name)
                return found if isinstance(found, Character) and found.versions else None
        return None

    def _file_of(self, version_id: str) -> Path | None:
        return next(self._folder.glob(f"{id_as_name(version_id)} *.json"), None)

    def _write(self, character: Character, how: str) -> None:
        # An export must work when the library's disk does not. The merge then has no base.
        if not self._library.is_missing:
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                path = self._folder / f"{character.versions[-1]} {how}.json"
                write_atomically(path, character.to_json())
