import base64
from random import Random

import pytest
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage

from support.cast import BRANN, HILD, JO, VEX, adventurer, character, foe, hero
from support.games import SYSTEM_IDS, standard_rulebook
from support.paper import assert_legible, colours_on, composed, text_of
from tablekeep.printing.text_layout import Style, set_lines
from tablekeep.theme.style import Theme
from tablekeep_rules.building import random_character
from tablekeep_rules.documents.character import Gear
from tablekeep_rules.documents.state import Effect, PlayState
from tablekeep_rules.engine.creature.written import supply_key

on_both_papers = pytest.mark.parametrize("paper", ["a4", "letter"])


def test_a_sheet_has_the_characters_own_dice_and_the_rules_to_play_by(printed):
    pdf = printed(BRANN)
    text = text_of(*pdf.pages)
    for words in ("Level 2 Bronzebeard Dwarf Sentry", "/ 19", "1d7+2", "Roll 2d7.", "per fight"):
        assert words in text
    assert "A turn is a move and one action." in text
    assert pdf.metadata.title == "Brann"
    # Ligatures would lose the "fi", and Qt by itself gives tabs for spaces.
    assert "in each fight" in pdf.pages[0].extract_text()
    for font in pdf.pages[0]["/Resources"]["/Font"].values():
        assert "/FontFile2" in font["/DescendantFonts"][0].get_object()["/FontDescriptor"]


def test_only_those_who_cast_get_the_tables(printed):
    wizard, warrior = (text_of(*printed(each).pages) for each in (VEX, HILD))
    for title in ("BLIGHTY RESULTS", "SPELLBURN COSTS"):
        assert title in wizard
        assert title not in warrior
    assert "LUCK / 11" in warrior


def test_sub_stats_stand_under_their_stats(printed):
    human = text_of(*printed(JO).pages)
    assert human.index("SKILL") < human.index("Dodge d20+6") < human.index("STRENGTH")


def test_spell_results_that_differ_in_a_word_make_one_sentence(printed):
    spells = [
        {"name": "Glow", "results": [f"It lights {n} feet." for n in (5, 10, 20)]},
        {"name": "Hex", "results": ["It sneezes.", "", "A toad falls on it."]},
    ]
    text = text_of(*printed(adventurer("Vex", "wizard", "dagger", 1, spells=spells)).pages)
    assert "It lights 5 / 10 / 20 feet." in text
    assert "1st: It sneezes. 3rd: A toad falls on it." in text


def fullest_beginners():
    spells = [each for each in standard_rulebook("deeds").among("spell") if each.own["level"] == 1]
    book = [{"name": each.name, "results": each.own["results"]} for each in spells[:7]]
    gear = ["longbow", "staff", "leather"]
    choices = {"academic-study": "shamanism"}
    return [
        adventurer("Vex", "wizard", "dagger", 1, spells=book[:6], gear=gear, intelligence=18),
        adventurer("Lir", "elf", "dagger", 1, spells=book, gear=gear, intelligence=18),
        hero(
            "Orm", "night-elf", "spellcaster", (3, 2, 6), "heal", kit="bandits-kit", choices=choices
        ),
    ]


@on_both_papers
def test_the_fullest_level_1_characters_fit_one_page(printed, paper):
    pages = printed(*fullest_beginners(), paper=paper).pages
    assert len(pages) == 3
    assert "Invoke Vitality" in text_of(pages[2])
    for page in pages:
        assert_legible(page)


@on_both_papers
@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_any_level_1_character_fits_one_page(qapp, system, paper):
    random = Random(paper)
    party = [random_character(standard_rulebook(system), 1, random) for _ in range(6)]
    assert len(composed(*party, paper=paper).pages) == len(party)


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_a_level_10_character_is_legible(printed, system):
    veteran = random_character(standard_rulebook(system), 10, Random(10))
    for page in printed(veteran, paper="letter").pages:
        assert_legible(page)


def loremaster():
    """Has 40 homebrew abilities, one of 600 words. No word is used twice."""
    texts = [[f"w{n}x{m}" for m in range(600 if n == 7 else 8)] for n in range(40)]
    abilities = [
        {"kind": "ability", "id": f"lore-{n}", "name": f"Lore{n}", "text": " ".join(words)}
        for n, words in enumerate(texts)
    ]
    picks = [each["id"] for each in abilities]
    made = hero("Sage", "human", "sentry", (3, 3, 5), *picks, level=1, homebrew=abilities)
    return made, {word for words in texts for word in words} | {f"Lore{n}" for n in range(40)}


@on_both_papers
@pytest.mark.parametrize("kind", ["sheets", "cards"])
def test_every_word_of_forty_abilities_appears_with_no_overlap(printed, kind, paper):
    sage, words = loremaster()
    pages = printed(sage, kind=kind, paper=paper).pages
    texts = [text_of(page) for page in pages]
    assert len(pages) > 1
    assert words <= set(" ".join(texts).split())
    assert " ".join(texts).lower().count("homebrew") >= 40
    for n, (page, text) in enumerate(zip(pages, texts, strict=True), 1):
        assert_legible(page)
        assert "Sage" in text
        assert kind == "cards" or f"Page {n} of {len(pages)}" in text


def test_text_of_any_length_wraps_and_flows_on(printed):
    sub_stats = tuple({"stat": "skill", "name": f"Knack{n}"} for n in range(40))
    wordy = JO.changed(
        name="Jo " + "Longname" * 60,
        player="Someone " * 40,
        notes="A line\n" * 150 + "Finis",
        sub_stats=sub_stats,
    )
    pages = printed(wordy).pages
    assert {"Finis", *(each["name"] for each in sub_stats)} <= set(text_of(*pages).split())
    for page in pages:
        assert_legible(page)


def test_an_endless_word_is_given_breaks_and_loses_no_letter(printed):
    """Without the breaks, its time to print grows with the square of its length."""
    pages = printed(BRANN.changed(notes="Ж" * 3000)).pages
    assert text_of(*pages).count("Ж") == 3000
    assert len(set_lines([("Ж" * 3000, Style(8, "black"))], width=50_000)) == 3


@pytest.mark.parametrize("name", ["Łucja", "Жанна", "小玉"])
def test_a_name_extracts_or_a_message_names_its_letters(printed, name):
    named = BRANN.changed(name=name)
    if warning := composed(named).warning:
        assert name == "小玉"
        assert all(letter in warning for letter in name)
    else:
        assert name in text_of(*printed(named).pages)


def test_a_letter_that_no_font_has_is_named(qapp, monkeypatch):
    monkeypatch.setattr("tablekeep.printing.text_layout._has_glyph", lambda letter: letter != "玉")
    assert "No installed font has 玉 (U+7389)." in composed(BRANN.changed(name="小玉")).warning


@pytest.mark.parametrize("name", ["<b>Ogre</b> & <img src=x>", "=1+1"])
def test_a_name_prints_as_typed(printed, name):
    pdf = printed(BRANN.changed(name=name), foe("dsas", name, 9))
    assert all(name in text_of(page) for page in pdf.pages)


def test_the_dark_theme_does_not_reach_the_page(themed, printed):
    light = colours_on(printed(BRANN).pages[0])
    Theme(themed).apply("dark")
    assert colours_on(printed(BRANN).pages[0]) == light
    assert (0, 0, 0) in light


def test_ink_saving_has_no_colour_even_in_a_portrait(printed):
    image, buffer = QImage(8, 12, QImage.Format.Format_RGB32), QBuffer()
    image.fill("red")
    image.save(buffer, "PNG")
    portrayed = BRANN.changed(portrait=base64.b64encode(buffer.data().data()).decode())
    page = printed(portrayed, colour=False).pages[0]
    assert all(red == green == blue for red, green, blue in colours_on(page))
    (picture,) = page["/Resources"]["/XObject"].values()
    shown = QImage.fromData(picture.get_object().get_data())
    assert shown.pixelColor(4, 4).saturation() < 5


def test_a_damaged_portrait_leaves_the_frame_empty(printed):
    assert "PORTRAIT" in text_of(*printed(BRANN.changed(portrait="not a picture")).pages)


def test_the_state_of_play_and_the_house_rules_are_on_the_page(printed):
    state = PlayState(wounds=7, effects=(Effect("blinded", lasts="removed"),))
    hurt = BRANN.changed(state=state, house_rules={"least-damage": "one"})
    text = text_of(*printed(hurt).pages)
    assert "12 when printed" in text
    assert "All your damage dice are half their size." in text
    assert "No, 1 damage always gets through." in text


def test_an_ability_from_a_missing_pack_is_named(printed):
    ibex = hero("Ibex", "human", "sentry", (6, 3, 2), "goat-step")
    assert "no pack has them goat-step" in text_of(*printed(ibex).pages)


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_an_unfinished_character_prints(printed, system):
    (page,) = printed(character(system, "")).pages
    assert "Unnamed" in text_of(page)


def test_a_burned_score_is_printed_with_what_it_was(printed):
    burned = adventurer("Vex", "warrior", "mace", stamina=13)
    burned = burned.changed(state=PlayState(changes={"stamina": -4}))
    assert "of 13" in text_of(*printed(burned).pages)


def test_printing_names_a_hero_who_is_unfinished(qapp):
    assert composed(BRANN).warning == ""
    assert composed(character("dsas", "Wick")).warning.endswith("choose or roll for Wick.")


def test_advice_on_naming_a_potion_is_not_printed(printed):
    text = text_of(*printed(BRANN.changed(gear=(Gear(name="Healing potion"),))).pages)
    assert "Healing potion" in text and "heals nothing" not in text


@pytest.mark.parametrize(("bought", "drunk"), [(2, 1), (30, 27)])
def test_what_is_used_up_has_no_pip(printed, bought, drunk):
    gear = (Gear(name="Healing potion 2d4", count=bought),)
    state = PlayState(uses={supply_key("own-healing-potion-2d4"): drunk})
    fields = printed(BRANN.changed(gear=gear, state=state), fillable=True).get_fields()
    pips = [each.value for name, each in fields.items() if "used:supply" in name]
    assert pips == ["/Off"] * (bought - drunk)
