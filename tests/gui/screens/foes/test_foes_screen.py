import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from support import cast
from support.prepping import choose_from_menu, dialog_of, enter
from support.screens import named, press, showing, texts
from tablekeep.screens.campaign.samples import open_sample
from tablekeep.screens.foes.editor import FoeEditor
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.foe import Foe, FoeAttack


@pytest.fixture
def screen(window):
    return window.go("foes")


def listed(screen):
    showing(screen)
    return [foe.name for foe in screen.list.proxy.items]


def test_an_empty_library_has_a_bestiary_to_search(screen, qtmodeltester):
    qtmodeltester.check(screen.list.proxy)
    QTest.keyClicks(named(screen, "Search foes"), "undead")
    assert listed(screen) == ["Barrow Rattler", "Lantern Wraith"]
    assert screen.current_documents()[0].name == "Barrow Rattler"
    named(screen, "Game").choose("deeds")
    assert listed(screen) == ["Drowned Ringer", "The Sunken Abbot"]


def test_a_stat_block_is_typed_in_and_saved_as_it_goes(screen, workspace):
    press(screen, "New foe")
    enter(screen, "Name", "Ash Witch")
    enter(screen, "Hit Points", 22)
    enter(screen, "Armor Class", 3)
    named(screen, "Rank").choose("elite")
    enter(screen, "Damage of attack 1", "2d6+1")
    named(screen, "Range of attack 1").choose("magic")
    enter(screen, "Tags", "Undead, bog thing")
    press(screen, "Remove Bog thing")
    enter(screen, "Immunities", "Fire")
    enter(screen, "Add an ability", "academic study")
    named(screen, "Academic Study: School").choose("frost")
    (foe,) = workspace.documents(Foe)
    assert (foe.name, foe.rank, foe.values) == ("Ash Witch", "elite", {"max_hp": 22, "ac": 3})
    assert foe.attacks == (FoeAttack(damage="2d6+1", tags=("magic",)),)
    assert (foe.tags, foe.immunities) == (("undead",), ("fire",))
    assert (foe.abilities, foe.choices) == (("academic-study",), {"academic-study": "frost"})


def test_a_suggestion_is_taken_with_the_keyboard(screen, workspace):
    press(screen, "New foe")
    field = named(screen, "Tags")
    field.setFocus()
    QTest.keyClicks(field, "pla")
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Down)
    QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Return)
    assert workspace.documents(Foe)[0].tags == ("plate",)
    assert not field.text()


def test_the_editor_asks_for_each_games_own_numbers(screen):
    press(screen, "New foe")
    names = {each.accessibleName() for each in showing(screen)}
    assert "Spirit" in names and "Bonus to hit of attack 1" not in names
    named(screen, "Game").choose("deeds")
    names = {each.accessibleName() for each in showing(screen)}
    assert {"Deed Die", "Crit table", "Bonus to hit of attack 1"} <= names and "Spirit" not in names


def test_dice_that_cannot_be_read_are_marked_and_not_saved(screen, workspace):
    press(screen, "New foe")
    enter(screen, "Damage of attack 1", "2d")
    assert named(screen, "Damage of attack 1").property("invalid")
    assert workspace.documents(Foe)[0].attacks[0].damage == "1d6"


def test_removing_an_attack_keeps_what_is_being_typed_in_the_next(screen, workspace):
    press(screen, "New foe")
    press(screen, "Add attack")
    QTest.keyClicks(named(screen, "Note on attack 2"), "Poison")
    press(screen, "Remove attack 1")
    assert [each.note for each in workspace.documents(Foe)[0].attacks] == ["Poison"]


def test_a_half_typed_name_stays_with_its_foe(screen, window, workspace):
    press(screen, "New foe")
    QTest.keyClicks(named(screen, "Name"), "Zed")
    screen.list.select("dsas-cinder-rat")
    assert [foe.name for foe in workspace.documents(Foe)] == ["Zed"]
    assert named(screen, "Name").text() == "Cinder Rat"


def test_a_built_in_foe_can_be_edited_and_reset(screen, window):
    window.go("foes", "dsas-cinder-rat").page.edit()
    enter(screen, "Hit Points", 40)
    assert listed(screen).count("Cinder Rat") == 1
    assert screen.list.current.values["max_hp"] == 40
    choose_from_menu(screen, "More for this foe", "Reset to the original")
    assert named(screen, "Hit Points").value() == 4


def test_one_line_makes_a_foe_to_duplicate_delete_and_bring_back(screen, window, workspace):
    enter(screen, "Foe in one line", named(screen, "Foe in one line").placeholderText())
    (foe,) = workspace.documents(Foe)
    assert (foe.name, foe.count, foe.values["max_hp"]) == ("Bandit", 3, 8)
    choose_from_menu(screen, "More for this foe", "Duplicate")
    named(screen, "Which foes").choose(True)
    assert listed(screen) == ["Bandit", "Bandit (copy)"]
    screen.list.selectAll()
    screen.list.setFocus()
    QTest.keyClick(screen.list, Qt.Key.Key_Delete)
    assert listed(screen) == []
    window.run("undo")
    assert listed(screen) == ["Bandit", "Bandit (copy)"]


def test_a_character_becomes_a_foe_and_stays_a_character(screen, workspace):
    workspace.save(cast.HILD)
    choose_from_menu(screen, "Import and export", "Make a foe of a character…")
    dialog_of(screen).list.selectAll()
    press(dialog_of(screen), "Make a stat block")
    (foe,) = screen.current_documents()
    assert (foe.name, foe.values["max_hp"], foe.values["ac"]) == ("Hild", 29, 14)


def test_a_foe_is_sent_to_a_new_encounter(screen, window, workspace):
    open_sample(workspace, "dsas")
    window.go("foes", "dsas-cinder-rat")
    choose_from_menu(screen, "Add to encounter", "A new encounter")
    (encounter,) = window.current_screen.current_documents()
    assert isinstance(encounter, Encounter)
    assert [(group.foe.name, group.count) for group in encounter.groups] == [("Cinder Rat", 4)]


def test_many_foes_arriving_at_once_reach_the_list_in_one_change(qtbot, screen, workspace):
    insertions = []
    screen.list.source.rowsInserted.connect(lambda *span: insertions.append(span))
    workspace.save(*(cast.foe("dsas", f"Rat {n}", 3) for n in range(40)))
    qtbot.waitUntil(lambda: sum(name.startswith("Rat ") for name in listed(screen)) == 40)
    assert len(insertions) == 1


def test_foes_are_pasted_exported_and_imported(screen, window, workspace, monkeypatch, tmp_path):
    path = tmp_path / "foes.csv"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
    QApplication.clipboard().setText("Bog Hag: Init +1; Atk claw +2 melee (1d6); AC 12; hp 9")
    choose_from_menu(screen, "Import and export", "Paste stat blocks…")
    press(dialog_of(window), "Import")
    choose_from_menu(screen, "Import and export", "Export the bestiary as a spreadsheet…")
    workspace.delete(*workspace.documents(Foe))
    choose_from_menu(screen, "Import and export", "Import a file…")
    press(dialog_of(window), "Import")
    (hag,) = workspace.documents(Foe)
    assert (hag.name, hag.values["max_hp"]) == ("Bog Hag", 9)
    assert "Bog Hag" in listed(screen)


def test_a_foe_shows_its_odds_against_the_party_and_its_encounters(window, workspace, qtbot):
    rat = cast.foe("dsas", "Rat", 3, attacks=[{"damage": "1d6"}])
    cellar = Encounter(system="dsas", name="Cellar", campaign="ash", groups=[{"foe": rat}])
    workspace.save(rat, cellar, cast.BRANN, Campaign(id="ash", system="dsas", party=("brann",)))
    workspace.set_campaign("ash")
    screen = window.go("foes", rat.id)
    # Brann's AC of 6 stops the best that a d6 can roll.
    qtbot.waitUntil(lambda: "Cannot hurt" in texts(screen))
    press(screen, "Cellar")
    assert window.current_screen.current_documents() == [cellar]


def test_a_foe_made_with_the_shortcut_is_the_only_one_selected(screen):
    screen.list.setFocus()
    QTest.keyClick(
        screen.window().windowHandle(), Qt.Key.Key_N, Qt.KeyboardModifier.ControlModifier
    )
    assert [foe.name for foe in screen.current_documents()] == ["New foe"]


def test_an_alignment_is_one_fact_even_in_a_file_that_has_it_twice(window, qtbot):
    twice = Foe(system="deeds", tags=("humanoid", "chaotic"), details={"Alignment": "Chaotic"})
    editor = FoeEditor(twice, window.workspace.rulebook_for(twice))
    qtbot.addWidget(editor)
    editor.show()
    named(editor, "Alignment").choose("lawful")
    assert (editor.foe.tags, editor.foe.details) == (("humanoid", "lawful"), {})


def test_a_line_is_read_out_as_it_is_typed(screen):
    QTest.keyClicks(named(screen, "Foe in one line"), "Ghoul hp 14 1d8+5")
    assert any(each.startswith("Ghoul") and "HP 14" in each for each in texts(screen))


def test_a_new_foes_file_takes_its_name_at_once(screen, workspace):
    press(screen, "New foe")
    enter(screen, "Name", "Ash Witch")
    assert workspace.library.path_of(workspace.documents(Foe)[0]).name == "Ash Witch.json"


def test_a_stat_block_is_typed_and_outlasts_a_cancelled_preview(screen, window, workspace):
    choose_from_menu(screen, "Import and export", "Type stat blocks…")
    typing = dialog_of(window)
    assert not named(typing, "Preview").isEnabled()
    named(typing, "Stat blocks").setPlainText("Hag: Init +1; Atk claw +2 melee (1d6); AC 12; hp 9")
    for answer in ("Cancel", "Import"):
        press(typing, "Preview")
        press(QApplication.activeModalWidget(), answer)
    (hag,) = workspace.documents(Foe)
    assert (hag.name, hag.values["max_hp"]) == ("Hag", 9)


@pytest.mark.parametrize("way_out", ["Tab", "click", "another foe"])
@pytest.mark.parametrize(
    ("box", "typed", "kept"),
    [
        ("Tags of attack 1", "briny", lambda foe: "briny" in foe.attacks[0].tags),
        ("Tags", "plate", lambda foe: foe.tags == ("plate",)),
        ("Immunities", "fire", lambda foe: foe.immunities == ("fire",)),
        ("Add an ability", "academic study", lambda foe: foe.abilities == ("academic-study",)),
        ("Summon a foe", "Barrow Rattler", lambda foe: len(foe.summons) == 1),
    ],
)
def test_words_count_when_their_box_is_left(screen, workspace, box, typed, kept, way_out):
    press(screen, "New foe")
    field = named(screen, box)
    field.setFocus()
    QTest.keyClicks(field, typed)
    assert not kept(workspace.documents(Foe)[0])
    popup = QApplication.activePopupWidget()
    if way_out == "Tab":
        QTest.keyClick(popup or field, Qt.Key.Key_Tab)
    elif way_out == "click":
        if popup:
            popup.close()
            # Without a display, the list takes the window's place as the active one.
            screen.activateWindow()
            QApplication.processEvents()
        named(screen, "Name").setFocus(Qt.FocusReason.MouseFocusReason)
    else:
        screen.list.select_first()
    (foe,) = workspace.documents(Foe)
    assert kept(foe)
    assert not field.text()
