"""What a player needs is on the page, nothing else is, and all of it can be filled in."""

from random import Random

import pytest
from PySide6.QtGui import QImage, QPainter

from support.cast import BRANN, JO, ONYX, adventurer, character
from support.games import SYSTEM_IDS, standard_rulebook
from support.paper import assert_legible, colours_on, composed, text_of
from tablekeep.printing.drawing import stacked
from tablekeep.printing.pen import Pen
from tablekeep_rules.building import random_character
from tablekeep_rules.documents.character import Award, Gear, Henchman, Level
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.editing.fusing import fusion_of

POWERS = ("element-control-2", "element-control-3", "special-attack", "special-attack")
LARIMAR = ONYX.changed(
    levels=(*ONYX.levels, Level(picks=list(POWERS))),
    choices={
        "element-control-1": "Water",
        "special-attack": "Riptide",
        "special-attack-dice": "2d6",
        "special-attack-2": "Undertow",
        "special-attack-dice-2": "1d12",
    },
    own_names={"strength-boost": "Heave Ho"},
)


def keys_in(pdf):
    return {name.split("|")[2].partition(" #")[0] for name in pdf.get_fields()}


def test_gear_is_a_table_with_counts(printed):
    laden = BRANN.changed(gear=(Gear(name="Candle", count=12, note="Beeswax."),))
    text = text_of(*printed(laden).pages)
    assert "Item No. Details" in text
    assert "Candle 12 Beeswax." in text


@pytest.mark.parametrize("kind", ["sheets", "cards"])
def test_outgrown_and_unowned_powers_are_left_off(printed, kind):
    text = text_of(*printed(LARIMAR, kind=kind).pages)
    assert "Element Control 3" in text and "Element: Water." in text
    for name in ("Element Control 1", "Element Control 2", "Element Control 4", "Space Flight"):
        assert name not in text


def test_a_card_has_the_players_name_for_it_and_its_own_numbers(printed):
    text = text_of(*printed(LARIMAR, kind="cards").pages)
    assert "Heave Ho Strength Boost" in text
    first, _, second = text.partition("Riptide Special Attack")[2].partition("Undertow Special")
    assert "d20+4 to hit 2d6" in first and "1d12" not in first
    assert "d20+4 to hit 1d12" in second


def test_a_bonus_that_depends_on_the_character_is_worked_out(printed):
    lucky = adventurer("Pim", "thief", "dagger", luck=16, choices={"augur": "augur-24"})
    assert "Modifier: 2." in text_of(*printed(lucky, kind="cards").pages)


def test_a_fusion_names_its_members_and_lists_a_shared_attack_once(printed):
    members = [ONYX, ONYX.changed(id="twin", name="Jet")]
    text = text_of(*printed(fusion_of(members, standard_rulebook("steven-universe"), ())).pages)
    assert "Fusion of Onyx and Jet" in text
    assert text.count("Element (melee)") == 1


def test_defence_is_the_best_roll_against_an_attack(printed):
    assert "DEFENCE Dodge d20+6" in text_of(*printed(JO).pages)
    assert "DEFENCE" not in text_of(*printed(BRANN).pages)


def test_a_caster_past_level_1_has_a_page_of_spells(printed):
    spells = [{"name": f"Glow{n}", "results": ["It is dim.", "It is bright."]} for n in range(6)]
    front, book = printed(adventurer("Vex", "wizard", "dagger", 2, spells=spells)).pages
    assert "Glow" not in text_of(front)
    assert text_of(book).count("1st: It is dim. 2nd: It is bright.") == 6
    assert "BLIGHTY RESULTS" in text_of(book) and "Page 2 of 2" in text_of(book)
    assert_legible(book)


def test_a_count_with_no_maximum_says_what_it_was(printed):
    text = text_of(*printed(adventurer("Bo", "warrior", "longbow")).pages)
    assert "ARROWS when printed 20" in text


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_a_villagers_quarter_has_luck_xp_race_alignment_and_the_player(printed, paper):
    villagers = [random_character(standard_rulebook("deeds"), 0, Random(n)) for n in range(4)]
    villagers[0] = villagers[0].changed(
        player="Ann",
        stats=villagers[0].stats | {"luck": 13},
        awards=(Award(xp=7),),
        choices={"occupation": "Miner", "folk": "dwarf", "alignment": "lawful"},
        gear=(Gear(id="shortbow"),),
        state=PlayState(changes={"luck": -4}),
    )
    (page,) = printed(*villagers, paper=paper).pages
    assert "Ann PLAYER 7 XP Dwarf FOLK Lawful ALIGNMENT" in text_of(page)
    assert "LUCK / 13 now 9" in text_of(page)
    assert_legible(page)


def test_henchmen_and_the_characters_colour_are_printed(printed):
    porter = Henchman(name="Wat", wage={"silver": 5}, morale=2)
    (page,) = printed(BRANN.changed(henchmen=(porter,), colours=("#006000",))).pages
    assert "Wat 5 silver +2" in text_of(page)
    assert (0, 0.38, 0) in colours_on(page)


@pytest.mark.parametrize("four_up", [False, True])
@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_a_blank_sheet_can_be_filled_in_whole(printed, system, four_up):
    pdf = printed(character(system, ""), kind="blank", four_up=four_up, fillable=True)
    game, keys = standard_rulebook(system).game, keys_in(pdf)
    wanted = {"name", "player", "level", "xp", "pool:hp", "value:max_hp", "attack:0:damage"}
    wanted |= {f"value:{each}" for each in game.stats} | {f"money:{each}" for each in game.coins}
    if system == "steven-universe":
        wanted |= {"pick:race", "choice:gem-location"}
        wanted |= set() if four_up else {"has:gem-weapon", "write:sub_stats:skill"}
    assert wanted <= keys
    assert len({name.split("|")[1] for name in pdf.get_fields()}) == (4 if four_up else 1)


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_no_field_lies_over_another(qapp, system):
    veteran = random_character(standard_rulebook(system), 6, Random(6))
    for options in ({}, {"kind": "blank", "four_up": False}, {"kind": "blank"}):
        for page in composed(veteran, **options).pages:
            blanks = list(page.every_blank())
            for n, blank in enumerate(blanks):
                inside = blank.area.adjusted(0.5, 0.5, -0.5, -0.5)
                assert not [each for each in blanks[:n] if each.area.intersects(inside)], blank


def test_arabic_starts_at_the_right_and_has_its_full_stop_at_the_left(qapp):
    pen = Pen(standard_rulebook("dsas"), colour=False)

    def ink(text):
        image = QImage(400, 60, QImage.Format.Format_Grayscale8)
        image.fill("white")
        with QPainter(image) as painter:
            painter.scale(4, 4)
            stacked(pen.paragraph([(text, pen.body)], 100)).paint(painter)
        return [[image.pixelColor(x, y).value() < 128 for y in range(60)] for x in range(400)]

    bare, stopped = ink("هذا سيف قديم"), ink("هذا سيف قديم.")
    start = next(x for x, column in enumerate(bare) if any(column))
    assert start > 100
    assert any(map(any, stopped[: start - 2]))
    assert any(map(any, bare[-12:]))


@pytest.mark.parametrize("drunk", [1, 2])
def test_a_potion_is_printed_only_while_some_is_left(printed, drunk):
    state = PlayState(uses={"supply:healing-draught": drunk})
    brann = BRANN.changed(gear=(Gear(id="healing-draught", count=2),), state=state)
    text = text_of(*printed(brann).pages)
    assert ("Healing Draught" in text, "in all" in text) == (drunk < 2, False)
