"""Someone who has never programmed makes a game in the window, and plays it."""

from random import Random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QFileDialog

from support.building import Builder
from support.paper import opened, text_of
from support.prepping import choose_from_menu, dialog_of, enter
from support.screens import assert_usable, named, press, select, showing, texts
from support.tracker import Gm
from tablekeep import widgets as w
from tablekeep.shell.preferences import THEME
from tablekeep.shell.screen import NEW
from tablekeep_rules.building import random_character
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.kinds import GameFile, PackFile
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.creature.problems import problems_of
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.packs.rulebook import standard_of
from tablekeep_rules.views.sheet import Sheet


def begin(window, original="Plain"):
    window.resize(1280, 672)
    screen = window.go("homebrew")
    press(screen, "New game…")
    dialog = dialog_of(screen)
    assert_usable(dialog, within=(1280, 672))
    press(dialog, original, w.OptionCard)
    enter(dialog, "Name", "Moon Road")
    window.filling.finish()
    window.activateWindow()
    return screen.game_editor


def tab(editor, title):
    titles = [editor.tabs.tabText(nth) for nth in range(editor.tabs.count())]
    editor.tabs.setCurrentIndex(titles.index(title))
    assert_usable(editor, within=(1280, 672))


def choose(root, name, label):
    select(named(root, name, QComboBox), label)


def retype(editor, old, new):
    tab(editor, "Text")
    editor.text.setPlainText(editor.text.toPlainText().replace(old, new, 1))
    w.commit_edits(editor)


def sees(root, words):
    return any(words in each for each in texts(root))


def game_in(workspace):
    return workspace.games["moon-road"].game


@pytest.fixture
def editor(window):
    return begin(window)


@pytest.fixture
def saved_file(tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    return lambda: next(tmp_path.glob("out*"), None)


def test_a_game_is_made_by_forms_then_built_played_simulated_and_printed(
    window, workspace, editor, qtbot, saved_file
):
    choose(editor, "Colour", "Rust")
    enter(editor, "Hit points are called", "Vigour")
    enter(editor, "Armour is called", "Guard")
    tab(editor, "Stats")
    enter(editor, "Stat 1", "Brawn")
    press(editor, "Remove Wits")
    enter(editor, "New stat", "Nerve")
    choose(editor, "Stats are", "Bought with points")
    enter(editor, "Points to spend", 5)
    tab(editor, "Pools")
    enter(editor, "New pool", "Hope")
    enter(editor, "Size of pool 1", "nerve")
    tab(editor, "Rolls")
    enter(editor, "Check die", "2d6")
    choose(editor, "Melee roll to hit: add", "Nerve")
    enter(editor, "Guard: start at", 6)
    tab(editor, "Sheet")
    press(editor, "Move block 2 up")
    choose_from_menu(editor, "What block 3 shows", "Hide Initiative")
    assert [each.block for each in game_in(workspace).sheet[:2]] == ["pools", "scores"]
    assert sees(editor.preview, "VIGOUR")

    press(editor, "New character")
    builder = Builder.of(window)
    builder.press("Start building")
    builder.spend(brawn=2, nerve=3)
    builder.next()
    builder.next()
    builder.press("Sword")
    builder.next()
    ada = builder.finish("Ada")

    gm = Gm.setting_up(window, [ada], "Ghoul, Vigour 9, Guard 8, 1d4")
    assert (gm.hp("Ada", "Ghoul"), gm.pool("Ada")) == ((12, 9), 3)
    gm.start_in_order("Ada", "Ghoul")
    gm.enter("")
    gm.attack("Ghoul", 5, 4)
    assert "5 (2d6) + 3 Nerve = 8 against Guard 8, a hit" in gm.log
    assert gm.hp("Ghoul") == 5

    encounters = window.go("encounters", NEW)
    enter(encounters, "Add a foe", "Moth, Vigour 1, Guard 2, 1d4")
    simulator = encounters.simulator
    qtbot.waitUntil(lambda: simulator.results is not None, timeout=30_000)
    # Ada cannot miss, and can take any one blow.
    assert simulator.results.party_wins == 1

    window.go("characters", ada.id)
    window.run("print")
    dialog = dialog_of(window)
    qtbot.waitUntil(lambda: not dialog.progress.busy)
    press(dialog, "Export PDF…")
    qtbot.waitUntil(lambda: saved_file() is not None)
    printed = text_of(*opened(saved_file()).pages).lower()
    assert all(word in printed for word in ("moon road", "nerve", "vigour", "guard", "hope"))
    assert "wits" not in printed


@pytest.mark.parametrize("original", ["Embers", "Threshold", "Fortunes", "dSAS"])
def test_every_tab_fits_a_copy_of_another_game_in_the_dark(window, original):
    window.prefer(THEME, "dark")
    editor = begin(window, original)
    for title in ("Basics", "Stats", "Pools", "Rolls", "Gear", "Callings", "Sheet", "Text"):
        tab(editor, title)
    assert editor.preview.sheet.sheet.source.system == "moon-road"
    editor.preview.setCurrentIndex(1)
    assert sees(editor.preview, "Round 1.")


def test_a_mistake_leads_to_its_line_and_takes_nothing_down(window, workspace, editor):
    workspace.save(Character(system="moon-road", id="ada", name="Ada", stats={"might": 3}))
    retype(editor, 'add = "grace"', 'add = "grase"')
    tab(editor, "Stats")
    (mistake,) = showing(editor, w.OptionCard)
    assert sees(mistake, "Did you mean “grace”?")
    QTest.keyClick(mistake, Qt.Key.Key_Space)
    assert editor.text.isVisible()
    assert "grase" in editor.text.textCursor().block().text()
    assert sees(window.go("characters", "ada"), "13")


def test_text_that_cannot_be_read_is_kept_and_the_forms_wait(window, workspace, editor):
    retype(editor, '"Might"', '"Might')
    tab(editor, "Stats")
    assert sees(editor, "The forms return")
    editor.text.appendPlainText("# half typed")
    QTest.keyClick(editor, Qt.Key.Key_Escape)
    press(window, "Edit game")
    editor = window.current_screen.game_editor
    assert editor.text.toPlainText().endswith("# half typed")
    retype(editor, '"Might,', '"Might",')
    assert game_in(workspace).values["might"].name == "Might"


def test_a_form_refuses_a_slip_and_keeps_what_was_typed(workspace, editor):
    tab(editor, "Rolls")
    before = workspace.documents(GameFile)
    enter(editor, "Hit Points: start at", "8 + mihgt")
    field = named(editor, "Hit Points: start at")
    assert field.text() == "8 + mihgt"
    assert "Did you mean “might”?" in field.accessibleDescription()
    assert workspace.documents(GameFile) == before


def test_the_keyboard_follows_a_stat_and_each_move_is_undone(window, workspace, editor):
    tab(editor, "Stats")
    named(editor, "Move Might down").setFocus()
    for _ in range(2):
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_Space)
        showing(editor)
    assert game_in(workspace).stats == ("grace", "wits", "might")
    window.run("undo")
    assert named(editor, "Stat 2").text() == "Might"
    assert '["grace", "might", "wits"]' in editor.text.toPlainText()


def test_an_open_builder_follows_the_stats(window, editor):
    press(editor, "New character")
    builder = Builder.of(window)
    builder.press("Start building")
    builder.set_number("Points in Grace", 2)
    tab(window.go("homebrew").game_editor, "Stats")
    press(editor, "Remove Might")
    window.go("characters")
    builder.set_number("Points in Wits", 1)
    assert builder.character.stats == {"grace": 2, "wits": 1}


def test_a_game_is_exported_and_deleted_from_its_editor(window, workspace, editor, saved_file):
    press(editor, "Export…")
    assert 'name = "Moon Road"' in saved_file().read_text("utf-8")
    press(editor, "Delete")
    assert sees(window, "No game of your own yet")
    window.run("undo")
    assert game_in(workspace).name == "Moon Road"


def test_an_entry_renamed_in_the_text_stays_with_its_owner(window, workspace, editor):
    workspace.save(Character(system="moon-road", id="ada", name="Ada", gear=[{"id": "sword"}]))
    tab(editor, "Text")
    window.focus_search()
    QTest.keyClicks(editor.text.search, "sword")
    for typed in ("Whale", " Iron"):
        QTest.keyClicks(editor.text, typed)
        w.commit_edits(editor)
    assert 'id = "sword"\nname = "Whale Iron"' in editor.text.toPlainText()
    assert workspace.games["moon-road"].entries["sword"].name == "Whale Iron"


def test_a_mistake_leaves_the_text_box_where_it_is(editor):
    tab(editor, "Text")
    before = editor.text.geometry()
    retype(editor, 'add = "grace"', 'add = "grase"')
    assert showing(editor, w.OptionCard)
    assert editor.text.geometry() == before


def test_a_game_that_rolls_under_needs_no_text(workspace, editor):
    tab(editor, "Rolls")
    choose(editor, "Roll", "At or under a stat")
    choose(editor, "Armour", "Soaks damage")
    named(editor, "Printed rule: Checks and Turns").setPlainText("Roll low.")
    tab(editor, "Gear")
    enter(editor, "New piece of gear", "Harpoon")
    enter(editor, "Damage of piece of gear 4", "d8+1")
    enter(editor, "Name of piece of gear 1", "Cutlass")
    tab(editor, "Callings")
    enter(editor, "New calling", "Diver")
    choose(editor, "What calling 1 adds to", "Wits")
    pack = workspace.games["moon-road"]
    assert (pack.mistakes, pack.game.soak, pack.entries["sword"].name) == ([], "armor", "Cutlass")
    assert pack.entries["harpoon"].rules[0].damage.text == "d8+1"
    assert pack.entries["diver"].rules[0].target == "wits"
    assert pack.entries["checks-and-turns"].text == "Roll low."


def test_a_foe_renamed_in_the_text_keeps_its_id(workspace, editor):
    tab(editor, "Text")
    editor.text.appendPlainText('\n[[foe]]\nname = "Moon Moth"\nvalues = { max_hp = 3 }\n')
    w.commit_edits(editor)
    tab(editor, "Rolls")
    tab(editor, "Text")
    retype(editor, "Moon Moth", "Sun Moth")
    assert workspace.games["moon-road"].foes["moon-road-moon-moth"].name == "Sun Moth"


TRICKS = b"""name = "Tricks"
game = "moon-road"
[[ability]]
name = "Thick Fur"
rules = [{ kind = "modifier", target = "armor", add = 3 }]
[[item]]
name = "Sword"
"""
CAT = Foe.model_validate(
    {
        "system": "moon-road",
        "name": "Cat",
        "values": {"max_hp": 22},
        "attacks": [{"name": "Claws", "damage": "d6+1", "save": {"check": "grace", "needs": 9}}],
        "phases": [{"summons": [{"foe": {"system": "moon-road", "name": "Kitten"}}]}],
    }
)


def test_an_ability_is_made_in_the_entry_editor_and_is_part_of_the_game(window, workspace, editor):
    screen = window.go("homebrew")
    tab(editor, "Pools")
    enter(editor, "New pool", "Crumbs")
    enter(editor, "Size of pool 1", "0")
    tab(editor, "Abilities")
    press(editor, "New ability…")
    dialog = dialog_of(screen)
    press(dialog, "Reaction", w.OptionCard)
    enter(dialog, "Name", "Tail Whip")
    assert sees(screen.editor, "is lent the Crumbs") and not sees(screen.editor, "Nothing came")
    enter(screen.editor, "Name", "Tail Lash")
    press(screen.editor, "Back to Moon Road")
    game = workspace.games["moon-road"]
    assert (game.entries["tail-whip"].name, game.mistakes) == ("Tail Lash", [])
    assert workspace.documents(PackFile) == []
    press(screen.game_editor, "Tail Lash", w.OptionCard)
    press(screen.editor, "Delete")
    assert "tail-whip" not in workspace.games["moon-road"].entries
    assert sees(screen.game_editor, "Catch Your Breath")


def test_the_games_foes_are_edited_joined_and_removed(workspace, editor):
    workspace.save(CAT)
    tab(editor, "Foes")
    enter(editor, "Name", "Rat")
    choose_from_menu(editor, "Add a foe", "Move Cat into the game")
    foes = workspace.games["moon-road"].foes
    assert (foes["moon-road-bandit"].name, foes[CAT.id]) == ("Rat", CAT)
    assert workspace.documents(Foe) == []
    choose(editor, "Foe to edit", "Rat")
    press(editor, "Remove this foe")
    assert list(workspace.games["moon-road"].foes) == [CAT.id]


def test_an_exported_game_holds_the_entries_and_foes_made_for_it(workspace, editor, saved_file):
    workspace.save(CAT, PackFile.named("tricks", TRICKS))
    press(editor, "Export…")
    dialog = dialog_of(editor)
    assert sees(dialog, "Left out, as replacements or for a mistake: Sword.")
    press(dialog, "Export…")
    friends = GamePack("moon-road", GameFile.read(saved_file().read_bytes(), "out"))
    assert (friends.mistakes, friends.foes[CAT.id]) == ([], CAT)
    pip = Character(system="moon-road").with_answer("abilities", [{"name": "Thick Fur"}])
    sheet = Sheet.of(pip, standard_of(friends))
    assert sheet.who.number("armor") == 13
    assert "+3" in sheet.worked("Thick Fur")


def test_limits_bind_random_characters_and_new_words_reach_the_printed_rule(workspace, editor):
    enter(editor, "Armour is called", "Dodge")
    tab(editor, "Stats")
    choose(editor, "Stats are", "Bought with points")
    enter(editor, "Highest that can be bought", 2)
    tab(editor, "Rolls")
    enter(editor, "Dodge: start at", 7)
    assert workspace.games["moon-road"].foes["moon-road-bandit"].values["armor"] == 8
    tab(editor, "Abilities")
    enter(editor, "Most that a character can take", 1)
    rulebook = workspace.games.rulebook("moon-road")
    made = [random_character(rulebook, 1, Random(seed)) for seed in range(5)]
    assert {Creature.of(c, rulebook).number(s) for c in made for s in rulebook.game.stats} == {2}
    greedy = made[0].with_answer("abilities", [{"name": "One"}, {"name": "Two"}])
    assert not problems_of(Creature.of(made[0], rulebook))
    assert problems_of(Creature.of(greedy, rulebook))
    assert "the target's Dodge" in rulebook.entries["fighting-and-rest"].text


def test_the_authors_game_is_the_one_that_is_offered(window, workspace, editor):
    press(editor, "Back to the games")
    press(screen := window.go("homebrew"), "New entry…")
    assert named(dialog_of(screen), "Pack", QComboBox).currentText().startswith("My Moon Road")
    dialog_of(screen).reject()
    for each in ("campaign", "foes"):
        assert named(window.go(each), "Game", QComboBox).currentText() == "Moon Road"


def test_one_more_point_names_all_that_follows_from_it(window, editor):
    tab(editor, "Stats")
    choose(editor, "Stats are", "Bought with points")
    tab(editor, "Pools")
    enter(editor, "New pool", "Crumbs")
    enter(editor, "Size of pool 1", "wits")
    press(editor, "New character")
    Builder.of(window).press("Start building")
    for words in ("One more: HP 10 → 11", "One more: Armour 10 → 11", "One more: Crumbs"):
        assert sees(window.current_screen, words)
