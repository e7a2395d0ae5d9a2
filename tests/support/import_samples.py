"""Sound input of each kind that can be imported, and ways to mangle it."""

import io
import re
import time
import zipfile
from pathlib import Path
from random import Random
from typing import NamedTuple

from support.games import SYSTEM_IDS, standard_rulebook
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.detect_format import documents_in, unpack_all, unpacking
from tablekeep_rules.exchange.import_plan import ImportPlan
from tablekeep_rules.exchange.parsed_file import ParsedFile
from tablekeep_rules.exchange.quick_foe import foe_from_line
from tablekeep_rules.exchange.writing import as_csv
from tablekeep_rules.library.library import Library
from tablekeep_rules.library.parse_document import read_document
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.work import finished

SAMPLES = Path(__file__).parents[1] / "rules" / "exchange" / "samples"
QUICK_LINE = "quick line"
_ODDITIES = (
    *"()[]{}\"';:,.+-/\\|\t\n\r\0 dx½İſ٣²",
    *("0", "-1", "999999", "9" * 30, "1d0", "0d6", "1001d6", "d99999", "1/0", "1e9", "null"),
    *("true", "[]", "{}", " or ", " and ", "; hp ", "; HD ", "; Crit ", "+deed", ": Init +1;"),
)


def read_files(paths, system=None, games=BUILT_IN):
    return documents_in(unpack_all(paths, system, games))


def pdf_with(**attachments):
    from pypdf import PdfWriter

    writer, out = PdfWriter(), io.BytesIO()
    writer.add_blank_page(100, 100)
    for stem, data in attachments.items():
        writer.add_attachment(f"{stem}.json", data)
    writer.write(out)
    return out.getvalue()


def zip_with(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as zipped:
        for name, data in members.items():
            zipped.writestr(zipfile.ZipInfo(name), data)
    return out.getvalue()


def sound_inputs():
    files = {path.name: path.read_bytes() for path in sorted(SAMPLES.iterdir())}
    return files | {
        "bestiary.csv": as_csv(unpack(SAMPLES / "monsters.txt").items, BUILT_IN),
        "sheet.pdf": pdf_with(Tam=files["tam.json"]),
        "library.zip": zip_with({"characters/Tam.json": files["tam.json"]}),
        QUICK_LINE: b"Marsh Imp x2 hp 8 ac 2 bite 1d6+2 +3 ranged elite hd 2",
    }


def mangled(data, random):
    for _ in range(random.choice((1, 1, 2, 3, 6))):
        pieces = re.findall(rb'"[^"]*"|\w+|.', data, re.S) or [b""]
        at = random.randrange(len(pieces))
        oddity, other = random.choice(_ODDITIES).encode(), random.choice(pieces)
        pieces[at] = random.choice(
            (b"", oddity, oddity, pieces[at] + oddity, other, other, random.randbytes(1))
        )
        match random.randrange(20):
            case 0:
                del pieces[at:]
            case 1:
                pieces[at:at] = pieces[at : at + random.randint(1, 8)] * random.choice((2, 300))
        data = b"".join(pieces)
    return data


class Fuzzed(NamedTuple):
    read: int
    refused: int
    slowest: float


def fuzz(name, sound, rounds, seed, folder):
    """Each mangled input is refused in a sentence, or else can be saved, read back and shown."""
    random, library, path = Random(f"{name} {seed}"), Library(folder / "library"), folder / "input"
    read, slowest = 0, 0.0
    for _ in range(rounds):
        data, system = mangled(sound, random), random.choice(SYSTEM_IDS)
        start = time.process_time()
        try:
            if parsed_file := _tried(name, data, system, path):
                read += 1
                for item in ImportPlan([parsed_file], library).to_save("keep-both").items:
                    _use(item)
        except Exception as error:
            error.add_note(f"{name}, for {system}: {data!r}")
            raise
        slowest = max(slowest, time.process_time() - start)
    return Fuzzed(read, rounds - read, slowest)


def _tried(name, data, system, path):
    try:
        if name == QUICK_LINE:
            return ParsedFile(
                name, [foe_from_line(data.decode(errors="replace"), BUILT_IN[system])]
            )
        path.write_bytes(data)
        return unpack(path, hint=system)
    except TablekeepError:
        return None


def _use(item):
    if item.kind != "pack":
        assert read_document(item.to_json(), "saved").to_json() == item.to_json()
    if isinstance(item, Character | Foe):
        sheet = Sheet.of(item, standard_rulebook(item.system))
        assert sheet.values["max_hp"].explained.number > 0
        assert all(attack.damage for attack in sheet.attacks)
        assert all(sheet.problems)


def unpack(offer, system=None, **options):
    """Reads one file or paste as the preview does, which lists the rows that it cannot read."""
    (read,) = finished(unpacking([offer], system, **options))
    if isinstance(read, TablekeepError):
        raise read
    return read
