"""Reads foes from CSV, TSV or the cells of a spreadsheet."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from tablekeep_rules import limits
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.dcc.labels import HP_AS_DICE
from tablekeep_rules.exchange.dcc.monster import form_for
from tablekeep_rules.exchange.foe_labels import ATTACK_FIELDS, field_named, label_of, spellings
from tablekeep_rules.exchange.parsed_file import ParsedFile, WhichGameError, check_count
from tablekeep_rules.exchange.passage import Passage, PassageSpan
from tablekeep_rules.exchange.roll_table import HEADING
from tablekeep_rules.exchange.text import DATE, quoted, squashed
from tablekeep_rules.library.parse_document import check_values
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.packs.registry import Games
from tablekeep_rules.work import Work

# A spreadsheet would run a cell that begins like this, so it is written after an apostrophe.
FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
MAX_COLUMNS = 300
MAX_CELLS = 4_000_000
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50
_ROWS_AT_ONCE, _ROWS_IN_A_STEP = 100, 25
_EMPTY = frozenset({"-", "–", "—", "n/a", "na", "none", "null"})
_ERROR = re.compile(r"#(?:N/A|[A-Z/0]{3,8}[!?])|Err:\d+")
_NUMBERS = ("level", "count", "to_hit", "damage", "saves", "movement", HP_AS_DICE)
_WORDS = ("name", "notes", "treasure", "detail", "choice", "attack_note", "attack")


class Header(NamedTuple):
    """The row that names the columns."""

    separator: str
    row: int
    labels: list[str]
    games: Games
    # The labels that the user has put in the place of others.
    reassigned: Mapping[str, str]

    @property
    def names(self) -> list[str]:
        """Returns the labels, with those that the user has reassigned replaced."""
        return [self.reassigned.get(label, label) for label in self.labels]

    def fields(self, system: str = "") -> list[str]:
        """Returns each column's field in a game, or else in the one that knows the most."""
        game = self.games[system or self.likeliest]
        return [field_named(name, game) for name in self.names]

    @property
    def likeliest(self) -> str:
        """Returns the id of the game that knows the most columns."""
        known = self.known
        return max(known, key=known.__getitem__)

    @property
    def lacking(self) -> str:
        """Returns the first column that a foe needs and the header lacks, or "" if none."""
        needed = {"Name": {"name"}, "HP": {"max_hp", HP_AS_DICE}}
        return next(
            (name for name, any_of in needed.items() if any_of.isdisjoint(self.fields())), ""
        )

    @property
    def known(self) -> dict[str, int]:
        """Counts how many of its columns each game knows."""
        return {game.id: len({*self.fields(game.id)} - {""}) for game in self.games.playable()}


def find_header(text: str, games: Games, reassigned: Mapping[str, str]) -> Header | None:
    """Returns the first row that names two columns or more, split so as to name the most."""
    found = []
    for separator in _SEPARATORS:
        try:
            for number, cells in enumerate(islice(_rows(text, separator), _HEADER_WITHIN), 1):
                header = Header(separator, number, [cell.strip() for cell in cells], games, {})
                if _could_be_labels(cells) and (known := max(header.known.values())) > 1:
                    found.append((known, header))
                    break
        except csv.Error:
            continue
    best = max(found, default=(0, None), key=lambda each: each[0])[1]
    # A roll table may have columns such as Monster and Number too.
    if not best or (best.lacking and HEADING.match(next(filter(None, best.labels)))):
        return None
    return best._replace(reassigned=reassigned)


def _could_be_labels(cells: list[str]) -> bool:
    return len(cells) > 1 and not any(re.search(r"\d *[;(]|: ?[+-]?\d", cell) for cell in cells[:9])


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(limits.MAX_FILE_BYTES)
    for cells in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True):
        # Spreadsheets pad rows with empty cells.
        yield cells[: MAX_COLUMNS + any(cells[MAX_COLUMNS:])]


def reading_spreadsheet(
    text: str, header: Header, source: str, system: str | None = None, hint: str | None = None
) -> Work[ParsedFile]:
    """Reads a foe from each row.

    The game is taken from a Game column, else `system`, else the columns, else `hint`.
    """
    check_count(header.labels, "columns", source, MAX_COLUMNS)
    check_values(text.count(header.separator), source, MAX_CELLS)
    rows = _filled_rows(text, header, source)
    fields = {each: header.fields(each) for each in header.known}
    # In a sheet that Tablekeep wrote, an empty cell means the usual number.
    is_own = "id" in header.fields()
    foes = [] if is_own else [cells for _, cells in rows if not _is_no_foe(cells, header)]
    filled = {nth for cells in foes for nth, cell in enumerate(cells) if cell}
    parsed_file = ParsedFile(source)
    heading = _passage(header.names, header.separator, header.row).text + "\n"
    if lacking := header.lacking:
        passage = _passage(header.labels, header.separator, header.row)
        passage.name, passage.problem = "The sheet", f"there is no {lacking} column."
        passage.text = text if len(text) < limits.MAX_ENTRY_LETTERS else passage.text
        parsed_file.refused.append(passage)
    for count, (number, cells) in enumerate([] if lacking else rows, 1):
        if len(rows) >= _ROWS_AT_ONCE and count % _ROWS_IN_A_STEP == 1:
            yield count / len(rows)
        if _is_no_foe(cells, header):
            if re.search(r"\w", words := " ".join(cells)) and cells != header.labels:
                place = f"{source}, row {number}"
                parsed_file.remarks.append(f"{place} is no foe and is left out: {quoted(words)}.")
            continue
        passage = _passage(cells, header.separator, number, heading)
        try:
            if not (game := _stated_system(cells, next(iter(fields.values())), header, passage)):
                game = parsed_file.assumed_system or system or _likely_system(header, source, hint)
                parsed_file.assumed_system = game
            foe = _foe(header.games[game], fields[game], header, cells, passage)
            _mark_defaults(header.games[game], fields[game], header, cells, passage, filled)
            parsed_file.add(foe, passage)
        except WhichGameError:
            raise
        except TablekeepError as error:
            passage.problem = f"{str(error).rstrip('.')}."
            parsed_file.refused.append(passage)
    if not parsed_file.items and not parsed_file.refused:
        raise TablekeepError(f"{source} has no foes below its header in row {header.row}.")
    _report_columns(parsed_file, header)
    return parsed_file


def _passage(cells: list[str], separator: str, row: int, heading: str = "") -> Passage:
    """Returns a row as text that reads back, with a span for each cell."""
    special = re.compile(f'["\n{separator}]')
    written = ['"{}"'.format(c.replace('"', '""')) if special.search(c) else c for c in cells]
    name = next(filter(None, cells), "")[:80]
    passage, start = Passage(name, f"row {row}", separator.join(written), heading=heading), 0
    for cell in written if heading else ():
        passage.spans.append(PassageSpan(start, start + len(cell), "understood", ""))
        start += len(cell) + 1
    return passage


def _report_columns(parsed_file: ParsedFile, header: Header) -> None:
    """Notes what each column was read as, since a misspelt one would otherwise go unnoticed."""
    source, game = parsed_file.source, header.games[parsed_file.assumed_system or header.likeliest]
    fields, columns = header.fields(game.id), parsed_file.columns
    for place, (label, field) in enumerate(zip(header.labels, fields, strict=True)):
        if label:
            columns.setdefault(label, "" if field in fields[:place] else label_of(field, game))
    more_attacks = (f"{field}:{number}" for number in (2, 3) for field in ATTACK_FIELDS)
    offered = dict.fromkeys((*spellings(game).values(), *more_attacks, *filter(None, fields)))
    parsed_file.meanings = sorted(label_of(field, game) for field in offered)
    unused = [
        quoted(label)
        for place, (label, field) in enumerate(zip(header.labels, fields, strict=True))
        if label and (not field or field in fields[:place])
    ]
    if parsed_file.assumed_system and unused:
        kept = f"{source}: the cells under {', '.join(unused)} are kept in the notes."
        parsed_file.remarks.append(kept)
    if "damage" not in fields and "attack" not in fields:
        parsed_file.remarks.append(f"{source} has no Damage column, so these foes have no attack.")


def _filled_rows(text: str, header: Header, source: str) -> list[tuple[int, list[str]]]:
    rows: list[tuple[int, list[str]]] = []
    number, cells = 0, list[str]()
    try:
        # The last row is then empty, unless an open quote has swallowed it.
        for number, cells in enumerate(_rows(f"{text}\n\n", header.separator), 1):
            if number > header.row and "".join(cells).strip():
                rows.append((number, cells))
                check_count(rows, "rows", source)
    except csv.Error as error:
        raise TablekeepError(f"{source} cannot be read as a spreadsheet: {error}.") from None
    if cells:
        raise TablekeepError(f"{source}, row {number} opens a quotation mark and never closes it.")
    return [(number, [_unguarded(cell.strip()) for cell in cells]) for number, cells in rows]


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def _is_no_foe(cells: list[str], header: Header) -> bool:
    """Says whether a row is a heading, a ruled line, a sum, or the header once more."""
    filled = [cell for cell in cells if cell.strip("-:= ")]
    return (
        len(filled) < 2
        or squashed(filled[0]) in ("total", "totals", "sum", "grandtotal", "subtotal")
        or cells == header.labels
    )


def _stated_system(cells: list[str], fields: list[str], header: Header, passage: Passage) -> str:
    named = "".join(cells[fields.index("system") :][:1]) if "system" in fields else ""
    system = named and header.games.named(named)
    if named and not system:
        passage.place += ", column Game"
        raise TablekeepError(f"{quoted(named)} is not one of {', '.join(header.games.ids)}")
    return system


def _likely_system(header: Header, source: str, hint: str | None) -> str:
    known = header.known
    best = [system for system, columns in known.items() if columns == max(known.values())]
    if hint and hint in best:
        return hint
    if len(best) > 1:
        raise WhichGameError(source, [header.games[system] for system in best])
    return best[0]


def _mark_defaults(
    game: GamePack,
    fields: list[str],
    header: Header,
    cells: list[str],
    row: Passage,
    filled: set[int],
) -> None:
    """Marks each number that the row does not give. `filled` has the columns that any row fills."""
    cells = cells + [""] * (len(fields) - len(cells))
    given = [
        f for f, cell in zip(fields, cells, strict=False) if cell.lower() not in {"", "?", *_EMPTY}
    ]
    attacks = {"", *(field.partition(":")[2] for field in given)}
    for nth, (field, label, cell) in enumerate(zip(fields, header.labels, cells, strict=False)):
        kind, _, attack = field.partition(":")
        is_number = kind in _NUMBERS or (kind in game.game.values and kind != "max_hp")
        if not is_number or field in given or attack not in attacks:
            continue
        if cell:
            meaning = f"It is no number, so {label} takes its default."
            row.spans[nth] = row.spans[nth]._replace(status="guessed", meaning=meaning)
        elif nth in filled:
            row.assumptions.append(f"Its {label} cell is empty, so that takes its default.")


def _foe(game: GamePack, fields: list[str], header: Header, cells: list[str], row: Passage) -> Foe:
    """Returns the row's foe, and marks its cells. For a bad cell, the row's place names it."""
    if game.obstacle:
        raise TablekeepError(game.obstacle)
    if any(cells[len(fields) :]):
        raise TablekeepError(
            "it has more cells than the header. Put quotes around a cell with a separator"
        )
    form, seen = form_for(game), {"", "system"}
    for nth, (field, label, cell) in enumerate(zip(fields, header.labels, cells, strict=False)):
        is_words = field.partition(":")[0] in _WORDS
        row.spans[nth] = row.spans[nth]._replace(meaning=label)
        is_unknown = cell == "?" and field != "max_hp"
        if not cell or ((cell.lower() in _EMPTY or is_unknown) and not is_words):
            continue
        try:
            if field in seen:
                form.notes += [f"{label}: {cell}" if label else cell] * (field != "system")
            elif _ERROR.fullmatch(cell) and field not in ("notes", "attack_note"):
                raise TablekeepError(f"its formula gives the error {cell}. Type what it should be")
            elif not is_words and re.fullmatch(DATE, cell, re.I):
                raise TablekeepError(f"a spreadsheet made the date {cell} of it. Type it again")
            else:
                form.fill(field, cell if is_words else re.sub(r"^(\d+)\.0$", r"\1", cell))
        except TablekeepError:
            row.place += f", column {label}"
            row.spans[nth:] = [row.spans[nth]._replace(status="unread", meaning="")]
            raise
        seen.add(field)
    for label, given in (("Name", "name" in seen), ("HP", form.has_hp)):
        if not given:
            row.place += f", column {label}"
            raise TablekeepError("it is empty")
    foe = form.foe()
    row.name = foe.name
    guessed = (each for each in form.cell_tokens if each.status == "guessed")
    row.assumptions += dict.fromkeys(each.meaning for each in guessed)
    if "max_hp" in fields and "max_hp" not in seen:
        row.assumptions.append("Its HP cell is empty, so its HP come from its Hit Dice.")
    return foe
