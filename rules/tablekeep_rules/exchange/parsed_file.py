"""What one file or one paste turned out to hold."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from tablekeep_rules import limits
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.document import Document
from tablekeep_rules.documents.file_names import derived_id
from tablekeep_rules.documents.kinds import GameFile, Item
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.passage import Passage
from tablekeep_rules.library.parse_document import LimitError
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.wording import first_few

if TYPE_CHECKING:
    from tablekeep_rules.exchange.filled_forms import FilledForm


class WhichGameError(TablekeepError):
    """A spreadsheet's columns, or a roll table, fit several games equally well."""

    def __init__(self, source: str, fitting: Sequence[GamePack], has_columns: bool = True) -> None:
        self.systems = [game.id for game in fitting]
        games = " or ".join(game.short for game in fitting)
        flags = " or ".join(f"--system {system}" for system in self.systems)
        remedy = "Add a Game column, or give" if has_columns else "Give"
        super().__init__(f"{source} could be for {games}. {remedy} {flags}.")


@dataclass(frozen=True)
class ReadingOptions:
    """What the user has said in the preview about how to read the text."""

    encoding: str = ""
    # What a column is to be read as, by its own name. An empty one keeps its cells as notes.
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass
class ParsedFile:
    """The items that were read from one file or paste, and what was assumed in reading them."""

    source: str
    items: list[Item] = field(default_factory=list)
    # Sentences about what was assumed or left out.
    remarks: list[str] = field(default_factory=list)
    # Those of the remarks that are about one character, by its id.
    remarks_by_id: dict[str, list[str]] = field(default_factory=dict)
    # The ids that the file did not give. The library knows these things again by name.
    made_up_ids: set[str] = field(default_factory=set)
    # Each fight's whole log, by the fight's id.
    logs: dict[str, list[Any]] = field(default_factory=dict)
    # Each journal's files by their paths, by its campaign's id.
    journals: Mapping[str, Mapping[str, bytes]] = field(default_factory=dict)
    # The files of the versions that have left or arrived, by their character's id and their name.
    versions: Mapping[str, Mapping[str, bytes]] = field(default_factory=dict)
    # Set for a spreadsheet that does not name its game.
    assumed_system: str = ""
    # The text that each item was read from, by the item's id.
    passages: dict[str, Passage] = field(default_factory=dict)
    # The blocks or rows that nothing could be made of, each with its problem.
    refused: list[Passage] = field(default_factory=list)
    # Set for text that is not in Unicode.
    encoding: str = ""
    # What each column of a spreadsheet was read as, and all that one could be read as.
    columns: dict[str, str] = field(default_factory=dict)
    meanings: list[str] = field(default_factory=list)
    # Each character of a PDF as it was before anything was typed, by its id.
    printed: dict[str, Character] = field(default_factory=dict)
    # What was typed for a character whose attachment the PDF has lost, by its id.
    unattached: dict[str, FilledForm] = field(default_factory=dict)

    @property
    def doubts(self) -> list[str]:
        """Returns a sentence for all that was guessed or not understood, with its place."""
        return [
            f"{self.source}, {passage.place}, {passage.name}. {doubt}"
            for passage in self.passages.values()
            for doubt in passage.doubts
        ]

    def check_all_read(self) -> None:
        """Raises an error that names the blocks or rows that were refused, if there are any."""
        said = [f"{self.source}, {each.place}: {each.problem}" for each in self.refused]
        if said:
            raise TablekeepError(" ".join(first_few(said, 5, "{:,} more cannot be read.")))

    def absorb(self, other: ParsedFile, sheet: str) -> None:
        """Adds all that one sheet of this workbook held."""
        for passage in (*other.passages.values(), *other.refused):
            passage.place = f"sheet {sheet}, {passage.place}"
        self.items += other.items
        self.passages |= other.passages
        self.refused += other.refused
        self.remarks += other.remarks
        self.made_up_ids |= other.made_up_ids
        self.assumed_system = self.assumed_system or other.assumed_system
        self.columns |= other.columns
        self.meanings += other.meanings

    def add(self, document: Document, passage: Passage | None = None) -> None:
        """Adds a document. One with an empty id gets one that is the same at each reading."""
        if not document.id:
            made_up = derived_id(document.model_dump_json(exclude_defaults=True))
            if made_up in self.made_up_ids:
                made_up = derived_id(f"{made_up} {len(self.items)}")
            self.made_up_ids.add(made_up)
            document = document.changed(id=made_up)
        self.items.append(document)
        if passage:
            self.passages[document.id] = passage


def games_in(parsed_files: Iterable[ParsedFile]) -> list[GameFile]:
    """Returns the games that these files are, or that they carry."""
    return [item for each in parsed_files for item in each.items if isinstance(item, GameFile)]


def check_count(
    things: Sequence[object], what: str, source: str, limit: int = limits.MAX_LIST_LENGTH
) -> None:
    if len(things) > limit:
        raise LimitError(source, f"has too many {what}", f"{limit:,}")
