import re

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support import cast
from support.journal import (
    copy_everything,
    open_page,
    save_picture,
    tick_everything,
    tick_page,
    write_files,
)
from support.prepping import choose_from_menu
from support.screens import find, named, press, select, showing, texts
from tablekeep.cli import main
from tablekeep.printing.dialog import PrintDialog
from tablekeep.screens.browser.palette import Palette
from tablekeep.widgets import Chip, Dialog
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.diary import new_line
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.editing.journal.reading import read_page
from tablekeep_rules.editing.journal.rolls import AwardSpan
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
        "FROM LETTER",
        "Hushlinked",
        "Afraid of geese",
        "Low beams",
    ):
        assert words in whole
    press(dialog, "For the players")
    qtbot.waitUntil(lambda: "Nothing here is picked for the players." in texts(dialog))
    press(dialog, "Tick the prose")
    assert "A clerk" not in printed()
    press(dialog, "Tick all")
    printed()
    tick_everything(dialog)
    shared = printed()
    assert "hush" not in shared.lower() and "LETTER" not in shared
    assert all(words in shared for words in ("Dear all", "A clerk", "Sleet"))
    assert "1 page" in texts(dialog)


def test_a_chat_gets_no_secret(window):
    copy_everything(open_page(window, EVENING, others=OTHERS))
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
    assert main(["pdf", str(page), "-o", str(out), "--for-players", "--unmarked"]) == 0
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


def for_the_players(screen, pages):
    press(screen, "Print the page")
    dialog = find(screen.window(), PrintDialog)
    select(named(dialog, "Pages"), pages)
    press(dialog, "For the players")
    offered = named(dialog, "Pages for the players")
    return dialog, [offered.item(at).text() for at in range(offered.count())]


def printed_by(qtbot, dialog):
    qtbot.waitUntil(lambda: dialog.printout is not None)
    return " ".join(text for page in dialog.printout.pages for text in page.every_text())


def test_the_players_evening_has_only_the_linked_pages_that_are_ticked(qtbot, window):
    others = {
        "People/Quill.md": "> A clerk",
        "People/Vane.md": "> Hushplot",
        "Crypt.md": "Hushbones",
    }
    text = "> [[Quill]] and [[Vane|a stranger]] (secret: in the [[Crypt]])"
    dialog, offered = for_the_players(open_page(window, text, others=others), "The whole evening")
    assert offered == ["People › Quill", "People › Vane"]
    assert "A clerk" not in printed_by(qtbot, dialog)
    tick_page(dialog, "People/Quill.md")
    printed = printed_by(qtbot, dialog)
    assert "A clerk" in printed and "Hush" not in printed and "Vane" not in printed
    press(dialog, "For the players")
    assert "Hushbones" in printed_by(qtbot, dialog)
    assert any(each.startswith("With the pages that it links to: ") for each in texts(dialog))


def test_a_link_does_not_give_the_players_an_encounters_name(window):
    text = "[[Hushfight]]\n\nThen [[encounter:Hushfight]] begins, or [[Hushfight|a brawl]]."
    copy_everything(open_page(window, text))
    assert QApplication.clipboard().text() == "**Page**\n\nThen a fight begins, or a brawl."


def test_the_players_folder_starts_empty_and_never_offers_the_gms_pages(qtbot, window):
    others = {
        "A/Two.md": "> Hail",
        "A/GM notes.md": "Hush",
        "A/Plot.md": "---\nsecret: yes\n---\nHush",
    }
    dialog, offered = for_the_players(open_page(window, "> Sleet", "A/One.md", others), "All of A")
    assert offered == ["A › One", "A › Two"]
    qtbot.waitUntil(lambda: "Tick the pages that the players may have." in texts(dialog))
    press(dialog, "Tick all")
    printed = printed_by(qtbot, dialog)
    assert "Sleet" in printed and "Hail" in printed and "Hush" not in printed
    press(dialog, "Tick none")
    assert dialog.printout is None


def test_the_players_list_has_no_gap_where_a_secret_was(window):
    text = "1. Rain\n2. Fog #secret\n3. ||Hail||\n4. Sun\n\nThen\n\n3. Snow"
    copy_everything(open_page(window, text))
    assert QApplication.clipboard().text() == "**Page**\n1. Rain\n2. Sun\n\nThen\n3. Snow"


def test_a_page_embeds_its_neighbour_in_a_gms_folder_and_a_part_of_a_later_evening(window):
    others = {"GM/Letter.md": "Dear all", "Evening 2.md": "Hushplot\n\n## Weather\n\nSleet"}
    screen = open_page(window, "![[Letter]]\n\n![[Evening 2#Weather]]", "GM/Page.md", others)
    copy_everything(screen)
    assert QApplication.clipboard().text() == "**Page**\n\nDear all\n\n**Weather**\n\nSleet"


def test_an_embedded_page_that_the_players_never_get_says_so(window):
    others = {"GM notes.md": "Hushplot", "Letter.md": "Dear all"}
    assert not showing(open_page(window, "![[Letter]]", others=others).reader, Chip)
    [chip] = showing(open_page(window, "![[GM notes]]", "Other.md").reader, Chip)
    assert chip.text() == "GM only"


UNMARKED = """Hushprose about the village.

> The chapel smells of honey (hush, they are wax). It costs little (5 gp).
> Behind the screen: hushlabel. Hushmore.
> Odile: "Welcome." Secretly, she hushes. Bees hum.

The road is open. (Note to self: hushmayor)

![[map.png]]

![[Handouts/Letter]]

### If they get stuck (for me only)

Hushfinch melts.

> Hushhint

### Later

- Hushitem

> [!handout] A notice
> Wanted
"""
THEIRS = ("smells of honey. It costs little (5 gp).", "Welcome", "Bees hum", "Dear all", "Wanted")


def page_with_no_marks(window):
    return open_page(window, UNMARKED, others={"Handouts/Letter.md": "Dear all [hushforged]"})


def tick_passage(dialog, words):
    offered = named(dialog, "Passages for the players")
    [item] = offered.findItems(words, Qt.MatchFlag.MatchExactly)
    offered.setCurrentItem(item)
    QTest.keyClick(offered, Qt.Key.Key_Space)


def test_a_chat_gets_only_handouts_unless_more_is_ticked(window):
    QApplication.clipboard().setText("before")
    choose_from_menu(screen := page_with_no_marks(window), "More for this page", "Copy for chat")
    assert QApplication.clipboard().text() == "before"
    QTest.keyClick(find(window, Dialog), Qt.Key.Key_Return)
    copied = QApplication.clipboard().text()
    assert all(each in copied for each in THEIRS)
    assert not re.search("hush|road|stuck|later", copied, re.I)
    choose_from_menu(screen, "More for this page", "Copy for chat")
    tick_passage(dialog := find(window, Dialog), "The road is open.")
    press(dialog, "Copy")
    copied = QApplication.clipboard().text()
    assert "The road is open." in copied and "hush" not in copied.lower()
    assert copy_everything(screen).lower().count("hush") == UNMARKED.lower().count("hush") + 1


def test_the_players_print_has_only_handouts_unless_more_is_ticked(qtbot, window):
    press(page_with_no_marks(window), "Print the page")
    press(dialog := find(window, PrintDialog), "For the players")
    printed = printed_by(qtbot, dialog)
    assert all(each in printed for each in ("honey", "Dear all", "Wanted"))
    assert not re.search("hush|road|stuck", printed, re.I)
    press(dialog, "Tick the prose")
    assert re.findall(r"(?i)hush\w*", printed_by(qtbot, dialog)) == ["Hushprose", "Hushitem"]
    tick_passage(dialog, "(Note to self: hushmayor)")
    assert "hushmayor" in printed_by(qtbot, dialog)


def test_the_command_gives_the_players_only_handouts(tmp_path):
    folder, out = save_picture(tmp_path / "loose/map.png").parent, tmp_path / "out.pdf"
    page = write_files(folder, {"One.md": UNMARKED}) / "One.md"
    assert main(["pdf", str(page), "-o", str(out), "--for-players"]) == 0
    [sheet] = PdfReader(out).pages
    assert "honey" in sheet.extract_text() and "hush" not in sheet.extract_text().lower()
    assert not sheet.images


def test_a_recap_with_no_aside_is_copied_at_once_and_offers_no_xp(window):
    screen = open_page(window, "The party earned 60 XP each.", "Recaps/Day 1.md")
    choose_from_menu(screen, "More for this page", "Copy for chat")
    assert QApplication.clipboard().text() == "**Day 1**\n\nThe party earned 60 XP each."
    [paragraph] = read_page("Recaps/Day 1.md", window.workspace.pages.targets).blocks
    assert not any(isinstance(each, AwardSpan) for each in paragraph.spans)


@pytest.mark.parametrize("aside", [" (he lies)", " [a wax copy]", "\n> My note: he lies"])
def test_an_aside_is_not_shown_unasked(window, workspace, aside):
    press(open_page(window, f"> Read aloud: Fries.{aside}"), "Show")
    assert QApplication.activeModalWidget() is None
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    assert workspace.handout.text.strip() == "Fries."


def test_the_question_opens_in_view_beside_its_button_and_escape_closes_it(window, qtbot):
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    screen = open_page(window, "> Fries. (he lies)" + "\n>\n> More fries." * 40)
    qtbot.wait(1)
    button = named(screen, "Show")
    place = button.mapTo(window, QPoint())
    button.click()
    button.click()
    qtbot.wait(1)
    assert button.mapTo(window, QPoint()) == place
    assert not named(screen, "Show without it").visibleRegion().isEmpty()
    QTest.keyClick(window.focusWidget(), Qt.Key.Key_Escape)
    assert (window.focusWidget(), window.workspace.handout) == (button, None)
    assert "“(he lies)”" not in texts(screen)


def test_a_handout_is_shown_without_its_secrets(window, workspace):
    press(open_page(window, "> [!handout] A letter\n> Come at dusk. ||It is forged.||"), "Show")
    assert workspace.handout.text.strip() == "A letter\nCome at dusk."


@pytest.mark.parametrize(
    ("choice", "shown"),
    [("Show without it", "Fries."), ("Show it all", "Secretly, she spies. Fries."), ("Cancel", "")],
)
def test_what_only_sounds_secret_is_not_shown_unasked(window, workspace, choice, shown):
    screen = open_page(window, "> Secretly, she spies. Fries.")
    press(screen, "Show")
    assert not (workspace.handout and workspace.handout.text)
    press(screen, choice)
    assert (workspace.handout.text if workspace.handout else "") == shown
    assert named(screen, "Hide" if shown else "Show")


@pytest.mark.parametrize("label", ["Treasure", "Loot", "Secret", "GM note"])
def test_a_label_hides_its_words_wherever_it_stands(window, label):
    leads = ("", "Rats. ", "Rats, ", "Rats — ", "Rats<br>", "**Rats** ", "Rats: ")
    lines = [f"{lead}**{label}:** hush" for lead in leads] + [f"Rats ({label}: hush) flee"]
    places = ("|a|b|\n|-|-|\n|x|{}|", "1. {}\n2. Bats", "- {}", "{}", "> [!note] {}")
    parts = [place.format(line) for place in places for line in lines]
    parts += [f"|a|b|c|\n|-|-|-|\n|x|{label}:|hush|", f"|a|{label}|\n|-|-|\n|x|hush|"]
    parts += [f"1. Rats. {label}:\n   - hush\n2. Bats", f"**{label}:**\n- hush"]
    kept = "Ask the GM: she knows. You see the treasure: a heap."
    screen = open_page(window, "\n\nThen\n\n".join((*parts, kept)))
    copy_everything(screen)
    copied = QApplication.clipboard().text()
    assert "hush" not in copied
    assert "x | Rats flee" in copied and "1. Rats." in copied and copied.endswith(kept)


def test_an_evening_prints_a_linked_page_of_which_it_shows_only_a_part(qtbot, window):
    others = {f"{name}.md": "White\n\n## Rooms\n\nThree" for name in ("Tower", "Inn", "Mill")}
    text = "[[Tower]] and [[Mill]]\n\n![[Tower#Rooms]]\n\n![[Inn#Rooms]]\n\n![[Mill]]"
    press(open_page(window, text, others=others), "Print the page")
    dialog = find(window, PrintDialog)
    select(named(dialog, "Pages"), "The whole evening")
    qtbot.waitUntil(lambda: dialog.printout is not None)
    assert dialog.printout.linked == ("Tower",)
