import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support import cast
from support.journal import open_page, save_picture, write_files
from support.prepping import choose_from_menu
from support.screens import find, named, press, select, showing, texts
from tablekeep.cli import main
from tablekeep.printing.dialog import PrintDialog
from tablekeep.screens.browser.palette import Palette
from tablekeep.widgets import Chip
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.diary import new_line
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.editing.journal import booklet
from tablekeep_rules.engine.commands import Add
from tablekeep_rules.engine.fight.draft import Draft

OGRE = cast.foe("dsas", "Hushogre", 9, notes="Afraid of geese")
AMBUSH = Encounter(
    system="dsas", campaign="salt", name="Hushfight", groups=(Group(foe=OGRE),), notes="Low beams"
)
EVENING = """---
plot: hushfront
---
Meet [[Quill]] at the ford. %%hushcomment%%

> [!secret] Hushtitle
> Hushbody, and see [[Hushpage]].

![[Hushfight]]

![[foe:Hushogre]]

![[Letter]]

| d2 | Weather |
|---|---|
| 1 | Sleet |
| 2 | Sun |

![[map.png]]
"""
OTHERS = {
    "Letter.md": "Dear all\n\n> [!secret]\n> Hushembedded",
    "People/Quill.md": "A clerk\n\n> [!note]\n> > [!secret]\n> > Hushnested",
    "People/Hushpage.md": "Hushlinked",
}


@pytest.fixture(autouse=True)
def journal(workspace):
    brann = cast.BRANN.changed(notes="Owes a ferryman").noting(new_line("note", "Lost a mitten"))
    campaign = Campaign(id="salt", system="dsas", name="Salt", party=("brann",))
    workspace.save(brann, campaign, OGRE, AMBUSH)
    workspace.set_campaign("salt")
    save_picture(workspace.pages.journal.folder / "map.png")
    return workspace.pages.journal


def searched(qtbot, window, query):
    window.run("search")
    palette = QApplication.activePopupWidget()
    assert isinstance(palette, Palette)
    palette.search.setText(query)
    qtbot.waitUntil(lambda: not palette.searcher.is_busy)
    return palette, [each.row().title for each in palette.results.source.items]


def test_a_line_is_found_whatever_its_accents_and_opened(qtbot, window):
    far = "Filler.\n\n" * 200 + "> The **Café** is shut\n\n" + "Filler.\n\n" * 50
    screen = open_page(window, "shut\n\ncafe is", others={"Far.md": far})
    palette, lines = searched(qtbot, window, "cafe is shut")
    assert lines == ["The Café is shut", "cafe is"]
    QTest.keyClick(palette.search, Qt.Key.Key_Return)
    assert screen.shown.path == "Far.md"
    qtbot.waitUntil(lambda: abs(screen.reader.top_line - 400) <= 2)


@pytest.mark.parametrize(
    ("line", "screen"),
    [
        ("Owes a ferryman", "characters"),
        ("Lost a mitten", "characters"),
        ("Afraid of geese", "foes"),
        ("Low beams", "encounters"),
    ],
)
def test_notes_and_diaries_are_found(qtbot, window, line, screen):
    palette, lines = searched(qtbot, window, line.lower())
    assert lines == [line]
    QTest.keyClick(palette.search, Qt.Key.Key_Return)
    assert window.screen_id == screen


def test_a_log_opens_at_the_line(qtbot, window, workspace):
    running = workspace.fights.start(SavedFight(system="dsas", campaign="salt"), ())
    running.commit(Draft(running.fight, Add(OGRE, 1)))
    palette, _ = searched(qtbot, window, "hushogre")
    line = palette.results.source.items[-1]
    assert line.row().subtitle.endswith("Log")
    palette.close()
    line.go()
    assert "Hushogre" in QApplication.activeModalWidget().text.textCursor().selectedText()


def test_the_journals_box_finds_words_and_follows_a_change(qtbot, window):
    screen = open_page(window, "Nothing", others=OTHERS)
    QTest.keyClicks(screen.search, "clerk\r")
    assert screen.shown.path == "People/Quill.md"
    open_page(window, "", others={"People/Quill.md": "A spy"})
    qtbot.waitUntil(lambda: not screen.found.searcher.is_busy)
    assert not screen.found.source.items
    screen.search.clear()
    assert screen.pages.isVisible() and not screen.found.isVisible()


def test_an_evening_prints_for_the_gm_and_for_the_players(qtbot, window):
    press(open_page(window, EVENING, "Evenings/One.md", OTHERS), "Print the page")
    dialog = find(window, PrintDialog)

    def printed():
        qtbot.waitUntil(lambda: dialog.printout is not None)
        return " ".join(text for page in dialog.printout.pages for text in page.every_text())

    select(named(dialog, "Pages"), "The whole evening")
    whole = printed()
    for words in (
        "Hushbody",
        "hushcomment",
        "Hushembedded",
        "Hushlinked",
        "Afraid of geese",
        "Low beams",
    ):
        assert words in whole
    press(dialog, "For the players")
    shared = printed()
    assert "hush" not in shared.lower()
    assert all(words in shared for words in ("Dear all", "A clerk", "Sleet"))
    assert "1 page" in texts(dialog)


def test_a_chat_gets_no_secret(window):
    choose_from_menu(
        open_page(window, EVENING, others=OTHERS), "More for this page", "Copy for chat"
    )
    assert QApplication.clipboard().text() == (
        "**Page**\n\nMeet Quill at the ford.\n\nDear all\n\nd2 | Weather\n1 | Sleet\n2 | Sun"
    )


@pytest.mark.parametrize("in_library", [True, False])
def test_the_command_prints_a_page_wherever_it_is(tmp_path, journal, in_library):
    folder = journal.folder if in_library else save_picture(tmp_path / "loose/map.png").parent
    page, out = write_files(folder, {"One.md": EVENING, **OTHERS}) / "One.md", tmp_path / "out.pdf"
    assert main(["pdf", str(page), "-o", str(out)]) == 0
    whole = PdfReader(out).pages[0].extract_text()
    assert "Hushbody" in whole and ("geese" in whole) == in_library
    assert main(["pdf", str(page), "-o", str(out), "--for-players"]) == 0
    pdf = PdfReader(out)
    [sheet] = pdf.pages
    assert "Dear all" in sheet.extract_text() and len(sheet.images) == 1
    assert "hush" not in f"{sheet.extract_text()}{pdf.metadata}".lower()
    assert not pdf.outline and not pdf.attachments


@pytest.mark.parametrize(
    "text", ["", ">" * 60 + " deep", "|a" * 90 + "\n" + "|-" * 90, "w " * 9000]
)
def test_odd_pages_print(tmp_path, text):
    page = write_files(tmp_path / "loose", {"Odd.md": text}) / "Odd.md"
    assert main(["pdf", str(page), "-o", str(tmp_path / "out.pdf")]) == 0
    assert "Odd" in PdfReader(tmp_path / "out.pdf").pages[0].extract_text()


@pytest.mark.parametrize("others", [1, 30])
def test_a_picture_in_a_tables_cell_is_printed(tmp_path, others):
    folder = save_picture(tmp_path / "loose/map.png").parent
    rows = ("|Where" + "|a" * others, "|-" + "|-" * others, "|![[map.png]]" + "|b" * others)
    page = write_files(folder, {"One.md": "\n".join(rows)}) / "One.md"
    assert main(["pdf", str(page), "-o", str(tmp_path / "out.pdf")]) == 0
    [sheet] = PdfReader(tmp_path / "out.pdf").pages
    assert len(sheet.images) == 1 and "map" not in sheet.extract_text()


@pytest.mark.parametrize(
    ("tonight", "later"),
    [
        ("One.md", "People/Evening 2.md"),
        ("One.md", "The Cellar.md"),
        ("Acts/One.md", "Acts/The Cellar.md"),
        ("One.md", "Sessions/The Cellar.md"),
        ("People/Evening 1.md", "People/Evening 2.md"),
    ],
)
def test_the_players_evening_has_its_people_but_not_next_week(qtbot, window, tonight, later):
    others = {later: "Hushplot", "People/Quill.md": "A clerk"}
    screen = open_page(window, f"[[Quill]], then [[{later[:-3]}|more]]", tonight, others)
    press(screen, "Print the page")
    dialog = find(window, PrintDialog)
    select(named(dialog, "Pages"), "The whole evening")
    press(dialog, "For the players")
    qtbot.waitUntil(lambda: dialog.printout is not None)
    printed = " ".join(text for page in dialog.printout.pages for text in page.every_text())
    assert "A clerk" in printed and "Hushplot" not in printed
    assert "With the pages that it links to: Quill." in texts(dialog)


def test_a_link_does_not_give_the_players_an_encounters_name(window):
    text = "[[Hushfight]]\n\nThen [[encounter:Hushfight]] begins, or [[Hushfight|a brawl]]."
    choose_from_menu(open_page(window, text), "More for this page", "Copy for chat")
    assert QApplication.clipboard().text() == "**Page**\n\nThen a fight begins, or a brawl."


def test_the_players_folder_says_what_it_keeps_back_until_an_evening_is_run(qtbot, window):
    screen = open_page(window, "Sleet", "Evenings/One.md", {"Evenings/Two.md": "Hushplot"})

    def for_the_players():
        press(screen, "Print the page")
        dialog = find(window, PrintDialog)
        press(dialog, "For the players")
        select(named(dialog, "Pages"), "All of Evenings")
        return dialog

    dialog = for_the_players()
    qtbot.waitUntil(lambda: "All these pages are secret or yet to be played." in texts(dialog))
    dialog.reject()
    qtbot.waitUntil(lambda: not window.findChildren(PrintDialog))
    press(screen, "Start the evening")
    dialog = for_the_players()
    qtbot.waitUntil(lambda: "Kept from the players: Two." in texts(dialog))


def test_a_page_embeds_its_neighbour_in_a_gms_folder_and_a_part_of_a_later_evening(window):
    others = {"GM/Letter.md": "Dear all", "Evening 2.md": "Hushplot\n\n## Weather\n\nSleet"}
    screen = open_page(window, "![[Letter]]\n\n![[Evening 2#Weather]]", "GM/Page.md", others)
    choose_from_menu(screen, "More for this page", "Copy for chat")
    assert QApplication.clipboard().text() == "**Page**\n\nDear all\n\n**Weather**\n\nSleet"


def test_an_embedded_page_that_the_players_never_get_says_so(window):
    others = {"GM notes.md": "Hushplot", "Letter.md": "Dear all"}
    assert not showing(open_page(window, "![[Letter]]", others=others).reader, Chip)
    [chip] = showing(open_page(window, "![[GM notes]]", "Other.md").reader, Chip)
    assert chip.text() == "GM only"


@pytest.mark.parametrize(
    ("elsewhere", "kept"),
    [
        ("[[Crow]] and ![[map.png]]", ""),
        ("> [!secret]\n> [[Cellar]]", "Cellar"),
        ("> [!secret]\n> [[the pit]]", "Cellar"),
        ("> [!secret]\n> | d2 | Find |\n> |-|-|\n> | 1-2 | [[Rats]] |", "Cellar"),
        ("> [!secret]\n> [down][1]\n\n[1]: Town/Cellar.md", "Cellar"),
        ("> [!secret]\n> [[Cellar]]\n\nBy the [[Cellar]]", ""),
    ],
)
def test_a_players_folder_heeds_links_from_elsewhere(qtbot, window, elsewhere, kept):
    cellar = "---\naliases: [the pit]\n---\n## Rats\n\n| d2 | Rat |\n|-|-|\n| 1-2 | Grey |"
    others = {"Town/Cellar.md": cellar, "Road.md": elsewhere}
    dialog = players_town(qtbot, window, others)
    assert "".join(dialog.printout.withheld) == kept


def test_a_players_folder_has_a_page_that_an_embedded_part_links_to(qtbot, window):
    others = {"Road.md": "![[Evening 2#Rumour]]", "Evening 2.md": "## Rumour\n\n[[Cellar]]"}
    assert players_town(qtbot, window, others | {"Town/Cellar.md": "Damp"}).printout.withheld == ()


def test_a_players_folder_parses_no_page_that_cannot_bear_on_it(qtbot, window, monkeypatch):
    parsed, read_page = set(), booklet.read_page
    monkeypatch.setattr(booklet, "read_page", lambda p, t: parsed.add(p) or read_page(p, t))
    far = {f"Far {n}.md": f"[[Far {n + 1}]]" for n in range(50)}
    players_town(qtbot, window, far | {"Road.md": "[[Crow]]"})
    assert parsed == {"Town/Crow.md", "Road.md"}


def players_town(qtbot, window, others):
    press(open_page(window, "Ale", "Town/Crow.md", others), "Print the page")
    dialog = find(window, PrintDialog)
    press(dialog, "For the players")
    select(named(dialog, "Pages"), "All of Town")
    qtbot.waitUntil(lambda: dialog.printout is not None)
    return dialog
