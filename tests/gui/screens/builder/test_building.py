from random import Random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from support.building import Builder
from support.cast import BRANN, HILD, JO, ONYX, VEX, ZIK
from support.games import SYSTEM_IDS, game_of
from support.guides import guide, numbers
from support.screens import assert_usable, find, named, showing, texts
from tablekeep import widgets as w
from tablekeep.screens.builder.levels import GainsCard
from tablekeep.screens.builder.option_card import OptionButton, explanation
from tablekeep.screens.builder.step_view import StepView
from tablekeep.screens.sheet.view import SheetView
from tablekeep_rules.building import with_level_added
from tablekeep_rules.building.guide import Guide
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.kinds import PackFile
from tablekeep_rules.library.library import Library
from tablekeep_rules.packs.registry import BUILT_IN


def editing(builder, character):
    builder.page.workspace.save(character)
    builder.page.edit(character)
    return builder


def open_campaign(workspace, system, **fields):
    campaign = Campaign(system=system, name="Ashen Pass", **fields)
    workspace.save(campaign)
    workspace.set_campaign(campaign.id)


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("dsas", {"max_hp": 19, "max_ap": 5, "ac": 6}),
        ("deeds", {"max_hp": 29, "ac": 14}),
        ("steven-universe", {"max_hp": 20, "skill": 4, "strength": 5, "speed": 3}),
    ],
)
def test_a_character_is_built_from_the_window(window, library_folder, system, expected):
    built = Builder.new(window).build(system)
    (on_disk,) = Library(library_folder).documents(Character)
    assert on_disk.to_json() == built.to_json()
    assert numbers(on_disk, *expected) == tuple(expected.values())
    assert guide(on_disk).problems == []
    assert [each.id for each in window.current_screen.current_documents()] == [built.id]


def test_an_untouched_character_is_never_saved(builder, workspace, qtbot):
    builder.begin("dsas", level=3)
    builder.step("Kit")
    with qtbot.waitSignal(builder.page.finished) as finished:
        builder.press("Done")
    assert (finished.args, workspace.documents(Character)) == ([""], [])


def test_a_new_character_joins_the_open_campaign_and_undo_takes_both_back(builder, workspace):
    open_campaign(workspace, "steven-universe")
    builder.page.start_new()
    builder.press("Start building", "Human")
    assert workspace.campaign.party == (builder.character.id,)
    workspace.undo_stack.undo()
    assert (workspace.campaign.party, workspace.documents(Character)) == ((), [])
    assert not builder.control("Human").isChecked()
    workspace.undo_stack.redo()
    assert builder.control("Human").isChecked()


def test_a_character_of_another_game_or_an_npc_stays_out_of_the_party(builder, workspace):
    open_campaign(workspace, "deeds")
    builder.page.start_new()
    builder.press("Joins the party", "Random character")
    builder.page.start_new()
    builder.choose_game("dsas")
    builder.press("Random character")
    assert {each.system for each in workspace.documents(Character)} == {"deeds", "dsas"}
    assert workspace.campaign.party == ()


def test_the_campaigns_house_rules_hold_before_the_first_choice(builder, workspace):
    open_campaign(workspace, "steven-universe", house_rules={"half-gems": "barred"})
    builder.page.start_new()
    builder.press("Start building")
    assert "needs a table that allows" in explanation(builder.control("Half-gem").option)


def test_a_batch_of_villagers_is_one_step(builder, workspace):
    builder.choose_game("deeds", level=0)
    builder.press("4 random characters")
    assert [each.level for each in workspace.documents(Character)] == [0] * 4
    workspace.undo_stack.undo()
    assert workspace.documents(Character) == []


def test_a_level_that_is_taken_early_is_remarked_on(builder):
    builder.begin("deeds", level=1)
    builder.press("Finish for me")
    assert "This character is legal and ready to play." in texts(builder.page)
    rulebook = BUILT_IN.rulebook("deeds")
    risen = Guide(with_level_added(builder.character, rulebook=rulebook), rulebook)
    advice = Guide(risen.completed(Random(1)), rulebook).advice("", 2)
    assert advice.sentences == ["Ready to play. Level 2 takes 50 XP, and the Story tab has 10."]


def test_finish_for_me_keeps_the_players_choices(builder):
    builder.begin("dsas", level=4)
    builder.press("Marksman", "Finish for me")
    assert {level.class_id for level in builder.character.levels} == {"marksman"}
    assert "This character is legal and ready to play." in texts(builder.page)


def test_an_illegal_choice_is_made_and_explained(builder):
    editing(builder, BRANN).step("Stats")
    builder.spend(spirit=1)
    assert builder.character.stats["spirit"] == 3
    assert "You have spent 1 stat point too many." in texts(builder.page)
    assert builder.control("Step: Stats").accessibleDescription().startswith("Needs a look")


def test_the_sheet_beside_the_steps_follows_each_choice(builder):
    editing(builder, BRANN).step("Race")
    builder.press("Human")
    (view,) = showing(builder.page, SheetView)
    assert view.sheet.who.max_hp == 23


def test_other_cards_catch_up_with_a_choice(builder, qtbot):
    def once_previewed(card):
        card.grab()
        card.catch_up()
        return card.grab().toImage()

    editing(builder, BRANN.changed(race="human")).step("Race")
    as_a_human_sees_it = once_previewed(builder.control("Night Elf"))
    editing(builder, BRANN).step("Race")
    card = builder.control("Night Elf")
    assert once_previewed(card) != as_a_human_sees_it
    builder.press("Human")
    qtbot.waitUntil(lambda: card.grab().toImage() == as_a_human_sees_it)


def test_a_wizards_new_level_asks_for_the_new_spell(builder, workspace):
    """A wizard knows 6 spells at level 3, and 7 at level 4."""
    wizard = VEX.changed(spells=tuple({"name": f"Charm {n}"} for n in range(6)))
    workspace.save(wizard)
    builder.page.level_up(wizard)
    builder.type("Level 4 HP roll", 3)
    assert "There is room for 1 more spell." in texts(builder.page)
    assert builder.control("Step: Spells").accessibleDescription() == "To do. 6 of 7"
    builder.press("Next: Spells", "Crow Step")
    assert builder.control("Step: Spells").accessibleDescription() == "Done. 7 of 7"
    assert builder.control("Open the sheet")


def test_a_level_raises_the_limit_of_resolve_and_says_nothing_of_play(builder, workspace):
    workspace.save(JO)
    builder.page.level_up(JO)
    (gains,) = showing(builder.page, GainsCard)
    assert "Now reads: Bank up to 3." in texts(gains)


def test_each_game_has_a_face_of_its_own(builder):
    faces = [named(builder.page, game_of(system).name) for system in SYSTEM_IDS]
    assert len({find(face, w.Avatar)._icon for face in faces}) == len(SYSTEM_IDS)


def test_the_builder_keeps_a_readable_width_at_4k(window):
    window.resize(3840, 2160)
    builder = Builder.new(window)
    assert named(builder.page, "dSAS").width() < 450
    builder.begin("dsas")
    (view,) = showing(window, StepView)
    assert 900 < view.width() < 1200


def test_a_change_made_elsewhere_is_there_on_coming_back(window):
    builder = editing(Builder.new(window), BRANN)
    window.go("dice")
    window.workspace.save(BRANN.changed(name="Brannoc"))
    window.go("characters")
    assert "Brannoc" in texts(builder.page)


def test_a_level_up_multiclasses_and_shows_before_and_after(builder, workspace):
    workspace.save(ZIK)
    builder.page.level_up(ZIK)
    builder.press("Take another class", "Martial Artist", "Keen Reflexes")
    builder.type("Level 3 HP roll", 5)
    assert named(builder.page, "HP 13 → 19")
    assert guide(builder.character).problems == []
    builder.press("Take back level 3")
    assert builder.character == ZIK


def test_a_level_up_takes_an_awarded_level_and_adds_no_second(builder, workspace):
    awarded = with_level_added(ZIK, workspace.rulebook_for(ZIK))
    workspace.save(awarded)
    builder.page.level_up(awarded)
    builder.type("Level 3 HP roll", 5)
    assert [level.number("hp_roll") for level in builder.character.levels] == [None, 4, 5]


def test_a_hit_die_is_rolled_and_redo_does_not_roll_again(builder, workspace):
    workspace.save(HILD)
    builder.page.level_up(HILD)
    builder.press("Roll Level 4 HP")
    rolled = builder.character.levels[3].number("hp_roll")
    assert 1 <= rolled <= 12
    workspace.undo_stack.undo()
    assert named(builder.page, "Level 4 HP roll").text() == ""
    workspace.undo_stack.redo()
    assert named(builder.page, "Level 4 HP roll").text() == str(rolled)


def test_an_unreadable_roll_says_so_and_changes_nothing(builder):
    editing(builder, HILD).step("Scores")
    builder.type("Strength roll", "4 7 1")
    assert any("cannot show 7" in text for text in texts(builder.page))
    assert builder.character == HILD


def test_a_question_that_arises_is_scrolled_into_view(builder, qtbot):
    editing(builder, BRANN).step("Race")
    builder.press("Unbroken Draenei")
    answer = named(builder.page, "Spirit", OptionButton)
    qtbot.waitUntil(lambda: not answer.visibleRegion().isEmpty())


def test_a_second_click_on_a_class_loses_nothing(builder):
    editing(builder, BRANN).step("Class")
    QTest.keyClick(builder.control("Sentry"), Qt.Key.Key_Return)
    assert builder.character == BRANN


def test_tab_goes_from_the_steps_through_the_cards_to_next(window):
    builder = Builder.new(window)
    builder.begin("steven-universe")
    builder.control("Step: Name").setFocus()
    visited = []
    for _ in range(5):
        QTest.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
        visited.append(window.focusWidget().accessibleName())
    assert visited == ["Gem", "Human", "Half-gem", "Back", "Next: Stats"]


def test_half_typed_text_is_kept_when_something_else_is_pressed(builder):
    editing(builder, ONYX).step("Race")
    field = named(builder.page, "Gem location", QLineEdit)
    QTest.keyClicks(field, "<b>Knee</b>")
    builder.press("Half-gem")
    assert builder.character.answer("race") == "half-gem"
    assert builder.character.choices["gem-location"] == "<b>Knee</b>"


def test_a_sub_stat_is_invented_narrowed_and_removed(builder):
    editing(builder, ONYX).step("Sub-stats")
    builder.type("New Skill sub-stat", "Quick draw")
    builder.select("Used for: Quick draw", "Hand gun attacks")
    builder.set_number("Bonus: Quick draw", 2)
    builder.press("Remove Attack")
    defend, invented = builder.character.written("sub_stats")
    assert (defend["name"], invented["name"]) == ("Defend", "Quick draw")
    assert (invented["use"], invented["only"], invented["bonus"]) == ("attack", "hand-gun", 2)


def test_a_large_homebrew_pack_is_searched(builder, workspace):
    items = "".join(f'[[item]]\nname = "Trinket {n}"\n' for n in range(200))
    pack = f'name = "Attic"\ngame = "dsas"\n{items}'
    editing(builder, BRANN).step("Kit")
    workspace.save(PackFile.named("attic", pack.encode()))
    assert len(showing(builder.page, OptionButton)) < 70
    builder.type("Search: Anything else", "trinket 199")
    assert builder.control("Trinket 199").option.homebrew
    builder.press("Trinket 199")
    assert [gear.id for gear in builder.character.gear] == ["trinket-199"]


def test_the_builder_closes_when_its_character_is_deleted(builder, workspace, qtbot):
    editing(builder, BRANN)
    with qtbot.waitSignal(builder.page.finished):
        workspace.delete(BRANN)


@pytest.mark.parametrize("size", [(1280, 720), (960, 540)], ids=str)
@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_every_step_fits_the_window(window, system, size):
    window.resize(*size)
    builder = Builder.new(window)
    assert_usable(window, within=size)
    builder.begin(system, level=3)
    builder.press("Finish for me")
    for step in list(builder.page.session.guide.pages.values()):
        builder.step(step.title)
        assert_usable(window, within=size)
        (view,) = showing(window, StepView)
        assert view.horizontalScrollBar().maximum() == 0, step.title


def test_a_level_up_leads_straight_back_to_the_sheet(builder, workspace, qtbot):
    workspace.save(BRANN)
    builder.page.level_up(BRANN)
    builder.press("Finish for me")
    assert "Choose one Sentry ability" in texts(builder.page)
    with qtbot.waitSignal(builder.page.finished):
        qtbot.keyClick(builder.control("Open the sheet"), Qt.Key.Key_Return)


def test_a_card_has_both_its_caution_and_its_numbers(builder):
    builder.begin("dsas")
    builder.press("Sentry", "Step: Race")
    assert builder.control("High Elf").option.preview.cautions == ()
    builder.step("Stats")
    builder.spend(strength=5, agility=3)
    builder.step("Race")
    said = explanation(builder.control("High Elf").option)
    assert "SPI 1 → 2" in said and "Meditation restores nothing" in said


def test_typing_replaces_a_name_that_was_chosen_for_you(builder):
    builder.begin("dsas")
    builder.press("Finish for me")
    field = builder.page.focusWidget()
    assert field.selectedText() == builder.character.name != ""


def test_the_keyboard_comes_back_to_the_builder_after_a_look_elsewhere(window):
    Builder.new(window).begin("dsas")
    window.go("abilities")
    window.go("characters")
    assert window.focusWidget().accessibleName() == "Next: Stats"


def test_a_form_that_was_left_open_follows_a_new_campaign(builder, workspace):
    builder.page.start_new()
    open_campaign(workspace, "deeds")
    builder.press("Random character")
    assert [each.system for each in workspace.party(workspace.campaign)] == ["deeds"]


def test_a_thing_of_ones_own_is_kept_on_going_to_another_step(builder):
    editing(builder, ONYX).step("Sub-stats")
    QTest.keyClicks(named(builder.page, "New Skill sub-stat"), "Quick draw")
    builder.step("Gear")
    assert "Quick draw" in [each["name"] for each in builder.character.written("sub_stats")]
