import random
import re
import textwrap

import pytest

from support.games import game_of, standard_rulebook
from support.import_samples import SAMPLES, read_files, unpack
from support.skirmish import Skirmish
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.dcc.attack_text import attacks_in
from tablekeep_rules.exchange.dcc.labels import without_deed
from tablekeep_rules.exchange.detect_format import (
    Pasted,
    unpack_all,
    unpacking,
)
from tablekeep_rules.exchange.quick_foe import foe_from_line
from tablekeep_rules.exchange.writing import as_csv
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.views.data import as_data
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.work import finished

TABLES = game_of("deeds").values["crit_table"].names
RAT = "Rat: Init +2; Atk bite +1 melee (1d3); AC 12; HD 1d6; hp 3; MV 30'; Act 1d20; "
RAT += "SV Fort +1, Ref +2, Will -1; AL N."


def foes(text):
    return unpack_all([Pasted(text)])[0].items


def test_a_paste_from_a_pdf():
    lurker, giant = read_files([SAMPLES / "monsters.txt"])
    assert (lurker.name, lurker.count, lurker.level) == ("Bog lurker", 3, 2)
    assert lurker.values == {
        "initiative": -1,
        "ac": 13,
        "max_hp": 11,
        "speed": 20,
        "action_dice": "2d20",
        "fortitude": 3,
        "reflex": -1,
        "will": 0,
    }
    assert lurker.details["Special"] == "camouflage (+5; +10 in fog), heals 1 hp a round"
    assert [(a.name, a.to_hit, a.damage, a.tags) for a in lurker.attacks] == [
        ("Tentacle", 3, "1d6+1", ()),
        ("Mud", 1, "1d3", ("ranged",)),
    ]
    assert (giant.values["max_hp"], giant.values["threat"]) == (51, 20)
    assert (giant.values["crit_die"], TABLES[giant.values["crit_table"]]) == ("d4", "G")


@pytest.mark.parametrize(
    "text",
    [
        RAT.replace("; ", ", "),
        RAT.replace("; ", " ").rstrip("."),
        RAT.replace(" ", "\r\n"),
        RAT.replace("; ", ";\n\n"),
        RAT.replace("melee", "me-\nlee").replace("-1", "− 1"),
        RAT.replace("Rat: ", "Rat\n"),
        RAT.replace("AC", "ac:").replace("Init ", "INIT").replace("hp", "HP"),
        RAT.replace("Rat: ", "## Rat\n\n- ").replace("; ", "\n- ").replace("AC", "**AC:**"),
        RAT.replace("; ", "\n").replace("SV ", "").replace(", ", "\n"),
        RAT.replace("AC", "Armor Class").replace("MV", "Move:").replace("HD", "Hit Dice"),
        f"<p><b>{RAT.replace(':', ':</b>').replace('; ', ';&nbsp;')}</p>",
        RAT.replace("1d3", "[[/r 1d3]]").replace("1d6", "`dice: 1d6`"),
        RAT.replace("bite +1", "+1 bite"),
        RAT.replace("Fort +1, Ref +2, Will -1", "Fortitude: 1; Reflex: 2; Will, -1"),
        RAT.replace(" (1d3)", "; Dmg 1d3"),
    ],
)
def test_layout_changes_nothing(text):
    assert foes(text) == foes(RAT)


def test_prose_and_unknown_fields_go_to_the_notes():
    first = RAT.replace("AC 12;", "AC 12; Morale 7;")
    rat, other = foes(f"{first} They flee if hp 1 is left. {RAT.replace('Rat', 'Mr. Vole (2)')}")
    assert (rat.values["max_hp"], rat.notes) == (3, "Morale 7\nThey flee if hp 1 is left.")
    assert (other.name, other.count) == ("Mr. Vole", 2)
    assert [each.notes for each in foes(f"{RAT}\nPit: Atk +5 (1d6).")] == ["Pit: Atk +5 (1d6)."]


@pytest.mark.parametrize(
    ("name", "attack", "hit_dice", "hp", "crit"),
    [
        ("Bandit", "spear", "6d8", 27, ("d12", "IV")),
        ("Giant rat", "bite", "½d6", 2, ("d4", "M")),
        ("Hill giant", "club", "12d10", 66, ("d6", "G")),
        ("Ash dragon", "bite", "11d12 + 3", 75, ("2d14", "DR")),
        ("Skeletons (4)", "sword", "3d6", 11, ("d8", "U")),
        ("Frog demon", "claw", "30d4", 75, ("d30", "DN")),
    ],
)
def test_hp_and_crits_follow_from_hit_dice_and_kind(name, attack, hit_dice, hp, crit):
    (foe,) = foes(f"{name}: Init +0; Atk {attack} +1 melee (1d6); AC 10; HD {hit_dice}.")
    assert foe.values["max_hp"] == hp
    shown = Sheet.of(foe, standard_rulebook("deeds")).values
    assert (shown["crit_die"].text, shown["crit_table"].text) == crit


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sting -1 melee (1 point plus poison)", [("Sting", -1, "1", "plus poison")]),
        ("+1 sword +4 melee (dmg 1d8 - 1)", [("+1 sword", 4, "1d8-1", "")]),
        ("ball and chain +2 melee (1d6)", [("Ball and chain", 2, "1d6", "")]),
        ("claw +1 (1d4) and gaze (sleep 1d4 turns)", [
            ("Claw", 1, "1d4", ""), ("Gaze", 0, "0", "sleep 1d4 turns"),
        ]),
        ("+2 melee (1d4/1d4)", [("Attack", 2, "1d4", "/1d4")]),
        ("net +2 ranged, gaff +1 melee (1d5)", [("Net", 2, "0", ""), ("Gaff", 1, "1d5", "")]),
        ("claw +2 (1d4) horn +3 (2d4)", [("Claw", 2, "1d4", ""), ("Horn", 3, "2d4", "")]),
        ("touch +1 (1d3 Stamina)", [("Touch", 1, "0", "1d3 Stamina")]),
        ("touch +1 (1d6 + 1d3 Luck)", [("Touch", 1, "1d6", "+ 1d3 Luck")]),
        ("magic missile +3 (cold 2d4 damage)", [("Magic missile", 3, "2d4", "cold")]),
        ("tail +2 (hurled 2d6 feet)", [("Tail", 2, "0", "hurled 2d6 feet")]),
        ("fog (DC 9 Ref save or 2d4, cloud 10' wide)", [("Fog", 0, "2d4", "cloud 10' wide")]),
        ("kick +2 1d6+1 or spell", [("Kick", 2, "1d6+1", ""), ("Spell", 0, "0", "")]),
    ],
)  # fmt: skip
def test_attacks(text, expected):
    assert [
        (a.name, a.to_hit, a.damage, a.note) for a in attacks_in(without_deed(text))
    ] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (RAT.removeprefix("Rat: "), "line 1: it has no name"),
        (RAT.replace("Rat", "Rat (5000)"), "limit of 1,000"),
        ("A dark and empty room.", "holds no character or foe"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(TablekeepError, match=cause):
        foes(text)


DRAKE = (
    "Fen drake (3): Init +1; Atk sting +d4+2 melee (1d6 plus venom) or breath; AC 15; HD 4d8; "
    "hp 20, 14, 17; MV 30'; Act 1d24; SP venom (DC 12 Fort save or 2d4 damage and sleep), "
    "breath (2/day, 30' cone, 3d6, Ref DC 15 for half), crits on 22-24; "
    "SV Fort +3, Ref +1, Will +0; AL C."
)


def passage_of(text):
    (passage,) = unpack(Pasted(text)).passages.values()
    return passage


def test_what_a_foe_can_do_arrives_as_rules():
    (drake,) = foes(DRAKE)
    data = as_data(Sheet.of(drake, standard_rulebook("deeds")))
    sting, breath = data["attacks"]
    assert (data["count"], list(data["hp_each"]), drake.values["threat"]) == (3, [20, 14, 17], 18)
    assert (sting["roll"], sting["damage"]) == ("d24+d4+2", "1d6")
    assert sting["save"] == {"check": "fortitude", "needs": 12, "half": False}
    assert sting["failed_save"] == {"damage": "2d4", "effect": "sleep"}
    assert (breath["damage"], breath["area"], breath["uses"]) == ("3d6", True, 2)
    assert breath["save"] == {"check": "reflex", "needs": 15, "half": True}
    assert passage_of(DRAKE).doubts == [
        "Guessed: “and sleep”. It is shown on a failed save, for you to play."
    ]


def test_those_rules_survive_the_bestiarys_csv():
    assert foes(as_csv(foes(DRAKE), BUILT_IN).decode()) == foes(DRAKE)


def test_a_count_and_hp_may_be_dice():
    (rats,) = foes(RAT.replace("Rat", "Rats (2d4)").replace("hp 3; ", ""))
    assert (rats.name, rats.count_dice, rats.hp_dice) == ("Rats", "2d4", "1d6")
    imps = foe_from_line("1d4 imps hd 1d8 ac 12 1d6", BUILT_IN["deeds"])
    assert (imps.count_dice, imps.hp_dice, len(imps.attacks)) == ("1d4", "1d8", 1)


@pytest.mark.parametrize(
    ("old", "new", "doubted"),
    [
        ("AC 12", "AC 12/16", "16"),
        ("AC 12", "AC 12; Morale 7", "Morale 7"),
        ("AC 12", "AC 12; AC 14", "AC 14"),
        ("1d3", "1d3 then 1d8", "1d8"),
        ("hp 3", "hp 3-9", "-9"),
        ("30'", "9 m", "9 m"),
        ("Init +2", "Init (last)", "Init (last)"),
        ("AC 12; ", "", "Armor Class 10"),
    ],
)
def test_a_number_is_never_dropped_or_guessed_in_silence(old, new, doubted):
    assert passage_of(RAT).doubts == []
    assert doubted in passage_of(RAT.replace(old, new)).doubts[0]


def test_blocks_are_found_in_a_long_chapter_and_a_bad_one_is_named():
    prose = "The door has AC 10 and hp 20, and it will not act.\n" * 2000
    text = f"{prose}\n{RAT}\n{prose}\n{RAT.replace('Rat', 'Bat (5000)')}\n{DRAKE}"
    read = unpack(Pasted(text))
    assert [each.name for each in read.items] == ["Rat", "Fen drake"]
    assert [(each.name, each.place) for each in read.refused] == [("Bat (5000)", "line 4004")]


def test_a_field_to_a_line_under_a_title_and_a_description():
    lines = "Melee Atk\n • paw +2 (1d4)\nRanged Atk\n • spit +1 (1d3)\nAC: 13\nHit Dice: 2d8\n"
    bear, cub = foes(f"Moss Bear\n9 feet tall. Shy.\nInitiative: +2\n{lines}Cub\n{lines}")
    assert (bear.name, bear.count, bear.notes) == ("Moss Bear", 1, "9 feet tall. Shy.")
    assert [(each.name, each.tags) for each in cub.attacks] == [("Paw", ()), ("Spit", ("ranged",))]


@pytest.mark.parametrize("between", ["\n", ". "])
def test_a_block_that_ends_in_its_special_abilities_does_not_swallow_the_next(between):
    read = foes(f"Imp: Init +1; AC 11; HD 1d4; SP sly{between}{RAT}")
    assert [each.name for each in read] == ["Imp", "Rat"]


def test_another_language_is_refused_with_its_labels():
    with pytest.raises(TablekeepError, match="“CA”, “DG”"):
        foes("Rata: Inic +2; Atq diente +1 (1d3); CA 12; DG 1d6; Mov 9; Acc 1d20; Al N.")


def test_mangled_blocks_are_read_or_refused_and_every_span_is_in_its_text():
    chance, pieces = random.Random(1), re.findall(r"\w+|.", f"{DRAKE} {RAT}")
    for _ in range(300):
        mangled = list(pieces)
        for _ in range(6):
            mangled[chance.randrange(len(mangled))] = chance.choice([*pieces, "", "\n", "d0"])
        (read,) = finished(unpacking([Pasted("".join(mangled))]))
        for passage in () if isinstance(read, TablekeepError) else read.passages.values():
            assert all(0 <= start < end <= len(passage.text) for start, end, *_ in passage.spans)


@pytest.mark.parametrize("page", ["14", "Page 14", "\n14\nTHE SALT MINE\n", "The Salt Mine • 14"])
@pytest.mark.parametrize("after", ["Atk bite +1", "AC", "1d6;", "hp", "MV", "Ref"])
def test_a_page_break_in_a_block_is_left_out_and_mentioned(after, page):
    read = unpack(Pasted(RAT.replace(f"{after} ", f"{after}\n{page}\n")))
    (broken,), (whole,) = read.items, foes(RAT)
    assert (broken.values, broken.attacks) == (whole.values, whole.attacks)
    (doubt,) = read.passages[broken.id].doubts
    assert "14" in doubt


def test_split_ligatures_soft_hyphens_and_initials_for_saves():
    text = "Moth: Init +1; Atk dust +1 mis\xad\nsile ﬁ re (1d3), sling +2 (1d4); AC 12; HD 1d4; "
    (moth,) = foes(text + "MV fl y 40'; Act 1d20, 1d14; SV F +1, R +2, W -3")
    assert [each.tags for each in moth.attacks] == [("ranged",), ("ranged",)]
    wanted = {"action_dice": "1d20+1d14", "fortitude": 1, "reflex": 2, "will": -3}
    assert moth.values.items() >= wanted.items()


def test_of_two_damages_around_a_save_the_second_is_for_failing_and_the_first_is_doubted():
    text = RAT.replace("(1d3)", "(1d3 plus venom)")
    read = unpack(Pasted(text.replace("SV", "SP venom (1d2 and DC 9 Fort or 3d4 damage); SV")))
    (rat,) = read.items
    assert rat.attacks[0].save.damage == "3d4"
    assert "“1d2”" in read.passages[rat.id].doubts[0]


def test_saves_in_the_prose_after_a_block_join_the_attacks_that_it_names_as_guesses():
    prose = "Whoever it bites makes a DC 11 Fort save or takes 1d6 damage. The stair is slick "
    prose += "(DC 8 Ref save).\n\nTwice a day it can howl in a 20' cone. That deals 2d4 damage "
    prose += "(DC 13 Will save for half)."
    read = unpack(Pasted(f"{RAT.replace('(1d3)', '(1d3) or howl')}\n{prose}"))
    (rat,) = read.items
    bite, howl = rat.attacks
    assert (bite.damage, str(bite.save)) == ("1d3", "DC 11 Fortitude save or 1d6 damage")
    assert (howl.damage, howl.area, howl.uses) == ("2d4", True, 2)
    assert (str(howl.save), rat.notes) == ("DC 13 Will save, half on a success", prose)
    doubts = " ".join(read.passages[rat.id].doubts)
    assert all(each in doubts for each in ("DC 11", "DC 8 Ref save”. It is not tied", "DC 13"))
    assert "0 is used" not in doubts


@pytest.mark.parametrize("before", ["Salt Mine Page 9 RAT ", "Then they all flee! "])
def test_a_name_is_parted_from_what_runs_into_its_line(before):
    assert foes(before + RAT)[0].name == "Rat"


def test_an_area_with_a_save_is_not_rolled_to_hit_unless_it_has_a_bonus():
    attacks = "roar (20' cone, 2d6, DC 12 Will for half) or spit +2 (5' radius, 1d4, DC 9 Ref)"
    (rat,) = foes(RAT.replace("bite +1 melee (1d3)", attacks))
    fight = Skirmish(rat, rat.changed(id="wall", name="Wall", values={"max_hp": 20, "ac": 30}))
    assert [fight.option("Rat", "Wall", weapon=each).roll for each in ("Roar", "Spit")] == [
        "",
        "d20+2",
    ]
    fight.attack("Rat", "Wall", weapon="Roar", dice=[7, 1])
    assert fight.hp("Wall") == 13


def test_two_blocks_side_by_side():
    bat = RAT.replace("Rat", "Bat").replace("AC 12", "AC 15")
    lines = zip(textwrap.wrap(RAT, 40), textwrap.wrap(bat, 40), strict=True)
    read = foes("\n".join(f"{left:44}{right}" for left, right in lines))
    assert [(each.name, each.values) for each in read] == [
        (each.name, each.values) for each in foes(f"{RAT}\n{bat}")
    ]
