import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.games import standard_rulebook
from support.import_samples import unpack
from support.pasted import CINDER_STEP
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.detect_format import Pasted
from tablekeep_rules.exchange.roll_table import read_table, read_tables, rows_text
from tablekeep_rules.exchange.write_up import read_write_up
from tablekeep_rules.packs.pack import Pack

LONG = "The bridge sways so badly that you lose"


def rows(text):
    return {row.low: " | ".join(row.cells) for row in read_table(text).rows}


def spell(text):
    return read_write_up(text, standard_rulebook("deeds").game.kinds["spell"])


@pytest.mark.parametrize(
    "text",
    [
        "| d6 | Sky |\n|:-:|---|\n| 1-2 | Sun |\n| **3–5** | Rain |\n| 6 | Snow |",
        "Roll\tResult\r\n1,2\tSun\r\n3, 4, 5\tRain\r\n6+\tSnow\r\n",
        "Sky\n\n1-2: Sun\n3 to 5: Rain\n6 or more: Snow",
        "1-2 Sun 3-5 Rain 6 Snow",
        "1-2. Sun; 3-5. Rain; 6. Snow",
        "1-2\tSun\t6\tSnow\n3-5\tRain",
        "1-2\nSun\n3-5\nRain\n6\nSnow",
        "- 1 - 2 - Sun\n- 3 - 5 - Rain\n- 6 - Snow",
        'd6,Sky\n"1,2",Sun\n3-5,Rain\n6,"Snow"',
        "<table><tr><td>1&ndash;2</td><td>Sun</td></tr><tr><td>3-5</td><td><b>Rain</b></td></tr>"
        "<tr><td>6</td><td>Snow</td></tr></table>",
        "6 Snow\n3-5 Rain\n1-2 Sun",
    ],
)
def test_one_table_however_it_is_laid_out(text):
    assert rows(text) == {1: "Sun", 3: "Rain", 6: "Snow"}
    assert not any("Not understood" in doubt for doubt in read_table(text).passage.doubts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("01-60 A\n61-99 B\n00 C", {1: "A", 61: "B", 100: "C"}),
        ("00-49 A\n50-99 B", {0: "A", 50: "B"}),
        ("1-8 A\n9 B\n0 C", {1: "A", 9: "B", 10: "C"}),
        ("-3 or less A\n-2 to 0 B\n1+ C", {-3: "A", -2: "B", 1: "C"}),
        ("1 and 4-6: A\n2-3: B", {1: "A", 2: "B", 4: "A"}),
        ("Roll 1d4: (0 or less) ash; (1+) soot", {0: "ash", 1: "soot"}),
        ("Roll 1d2:\nAsh\nSoot", {1: "Ash", 2: "Soot"}),
        ("| 1 | 1 | 2 |\n| 2 | 3 | 4 |\nThe end", {1: "1 | 2", 2: "3 | 4"}),
        ("1,3\tOdd\n2,4\tEven", {1: "Odd", 2: "Even", 3: "Odd", 4: "Even"}),
        ("1 -2 to hit\n2 3 wolves\n3 +1 sword", {1: "-2 to hit", 2: "3 wolves", 3: "+1 sword"}),
        ("Roll 1d3: (1) ash; (2) 3 moths; (3) soot.", {1: "ash", 2: "3 moths", 3: "soot."}),
        (
            "0 or less\tMiss.\n\n1–3. Trip\nand fall.\n4+ | Ow | d6",
            {0: "Miss.", 1: "Trip and fall.", 4: "Ow | d6"},
        ),
        ("1 Rats\n2 Bats\n3 You take 4 HP", {1: "Rats", 2: "Bats", 3: "You take 4 HP"}),
    ],
)
def test_totals_are_told_from_words(text, expected):
    assert rows(text) == expected


@pytest.mark.parametrize("wrap", ["7 feet of rope.", "2 feet of rope.", "10 HP.", "2-5 coins."])
def test_a_wrap_that_begins_with_a_number_stays_in_its_row_and_is_marked(wrap):
    text = f"1 {LONG}\n{wrap}\n2 A plank breaks.\n3 All is well."
    assert rows(text) == {1: f"{LONG} {wrap}", 2: "A plank breaks.", 3: "All is well."}
    assert wrap in read_table(text).passage.doubts[0]


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("1-3 A\n3-6 B", "overlap"),
        ("Leg\t1-4\nArm\t5-6", "“1-4”. It is kept as words"),
        ("1 A\n4 B", "Nothing is written for 2-3"),
        ("2-Jan\tA\n3-6\tB", "read as 1 to 2"),
        ("1 A\n2 B\n\nSee page 12.", "See page 12"),
        ("1 A\n2 B\n3 C\n\nOn 2d2\n2 D\n3 E\n4 F", "Another table"),
        ("1 A\n2 B\n\n1 C\n2 D", "Another table"),
        ("1  Fog\n2-4  Rain\nA bell", "becomes row 5"),
    ],
)
def test_what_is_guessed_or_left_out_is_said(text, doubt):
    assert doubt in " ".join(read_table(text).passage.doubts)


@pytest.mark.parametrize(
    "lines", [["Fog", "Rain", "A bell", "3 drowned sailors"], ["3 drowned sailors", "1d4 wolves"]]
)
def test_a_plain_list_keeps_every_line_and_its_numbers(lines):
    stored = read_table("\n".join(lines)).stored_rows
    assert stored == [{"at": at, "cells": [line]} for at, line in enumerate(lines, 1)]
    assert read_table(rows_text(stored)).stored_rows == stored


@pytest.mark.parametrize("system", ["dsas", "deeds"])
def test_built_in_tables_read_back_from_the_editor(system):
    for table in standard_rulebook(system).among("table"):
        stored = [{"at": row.at, "cells": list(row.cells)} for row in table.rows]
        assert read_table(rows_text(stored)).stored_rows == stored


PIECES = [*'12305-,.|\t\n\n  (+)#";', "00", "Rain", "feet", "d6", LONG, "Range: ", "Lost", "\n1 "]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_every_digit_is_kept_or_marked(text):
    spell(text)
    tables = read_tables(text)
    passage = tables[0].passage
    unmarked = list(passage.text)
    for span in passage.spans:
        unmarked[span.start : span.end] = " " * (span.end - span.start)
    kept = " ".join(cell for table in tables for row in table.rows for cell in row.cells)
    for digit in set(re.findall(r"\d", "".join(unmarked))):
        assert kept.count(digit) >= unmarked.count(digit)


def test_too_much_text_is_refused():
    with pytest.raises(TablekeepError, match="the limit is 100,000"):
        read_table("[" * 4_000_000)


def test_a_spell_is_split_by_its_ranges():
    fields, passage = spell(CINDER_STEP)
    assert fields == {
        "name": "Cinder Step",
        "level": 2,
        "range": "30’ per level",
        "duration": "1 turn",
        "casting_time": "1 action",
        "save": "Reflex vs. check",
        "page": "41",
        "general": "The caster steps from one fire to another.",
        "misfire": "Roll 1d3: (1) the boots catch fire; (2) flames within 20’ die; (3) soot.",
        "bands": ["14-15", "16-19", "20+"],
        "results": [
            "The caster steps through a flame that is no more than 20 feet away.",
            "A friend may follow.",
            "Everyone may follow.",
        ],
    }
    assert sum("left out" in doubt for doubt in passage.doubts) == 3


def test_a_level_that_is_no_number_is_marked_and_plain_lines_are_results():
    fields, passage = spell("Glow\nLevel: varies\n12-13 Dim.\n14+ Bright.")
    assert fields == {"name": "Glow", "results": ["Dim.", "Bright."], "bands": ["12-13", "14+"]}
    assert "varies" in passage.doubts[0]
    assert spell("Dim.\nBright.").fields == {"results": ["Dim.", "Bright."]}


@pytest.mark.parametrize("heading", ["Glow\nLevel: 1", "\n## Glow\n\nLevel 1", "Glow (Level 1)"])
def test_import_takes_several_spells_as_it_takes_each(heading):
    glow = f"{heading}\nRange: 5’\n1-11 Lost.\n12-13 Dim, by\nlevel: a little.\n14+ Bright.\n"
    texts = (CINDER_STEP, glow, CINDER_STEP.replace("Cinder Step", "Ash Walk"))

    def imported(text):
        return [each.written for each in Pack(unpack(Pasted(text)).items[0]).entry_sources]

    together = imported("".join(texts))
    assert [each["name"] for each in together] == ["Cinder Step", "Glow", "Ash Walk"]
    assert together == [imported(each)[0] for each in texts]


def test_import_makes_a_pack_of_tables_or_of_a_spell():
    text = "# Sky\n1-3 Sun\n4-6 Rain\n\n# Road\n1 Mud\n2 Dust"
    pack = Pack(unpack(Pasted(text), "dsas").items[0])
    assert [(each.name, len(each.written["rows"])) for each in pack.entry_sources] == [
        ("Sky", 2),
        ("Road", 2),
    ]
    pack = Pack(unpack(Pasted(CINDER_STEP)).items[0])
    assert (pack.system, pack.entry_sources[0].written["page"]) == ("deeds", "41")


@pytest.mark.parametrize(
    ("text", "lows"),
    [
        ("D6Sky\n1-2Sun\n3Rain\n4-6Snow", [1, 3, 4]),
        ("Roll Sky 1 Sun 2 Rain 3 Snow 4 Fog", [1, 2, 3, 4]),
        ("d66 Sky 11 Sun 12 Rain 13 Snow 14 Fog 15 Hail 16 Mist 21 Gale", [*range(11, 17), 21]),
        ("1 Sun 51 Fog\n2 Rain 52 Hail\n3 Snow 53 Mist", [1, 2, 3, 51, 52, 53]),
    ],
)
def test_totals_that_have_lost_their_gaps_or_their_lines(text, lows):
    assert list(rows(text)) == lows


@pytest.mark.parametrize("page", ["134", "Page 7"])
@pytest.mark.parametrize("at", [2, 4])
def test_a_page_number_is_left_out_and_pointed_out(page, at):
    lines = ["1-2 Sun.", "3-4 Rain.", "5-9 A dread-\nful fog.", "10+ Snow."]
    text = "\n".join([*lines[:at], page, *lines[at:]])
    assert rows(text) == {1: "Sun.", 3: "Rain.", 5: "A dreadful fog.", 10: "Snow."}
    assert "page number" in read_table(text).passage.doubts[0]


def test_open_ends_and_column_names_are_kept():
    table = read_table("Roll Result\n0 or less Sun\n1-5 Rain\n6+ Snow")
    assert table.columns == ["Roll", "Result"]
    assert rows_text(table.stored_rows) == "0 or less  Sun\n1-5  Rain\n6+  Snow"


def test_a_spell_keeps_its_own_ranges():
    text = "Glow\nLevel: 1\nGeneral A sa-\ncred light.\n88\n1-11 Lost.\n12-19 Dim.\n20+ Bright."
    fields = spell(text).fields
    assert (fields["bands"], fields["general"]) == (["12-19", "20+"], "A sacred light.")
