import pytest

from support.cast import BRANN, CAPTAIN, GHOUL, GNOLL, HILD, YSOLDE, character, foe
from support.games import SYSTEM_IDS, standard_rulebook
from support.paper import assert_legible, composed, letters_on, text_of
from tablekeep.printing.pen import Pen
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.foe import Foe, FoeAttack, Save
from tablekeep_rules.errors import TablekeepError

on_both_papers = pytest.mark.parametrize("paper", ["a4", "letter"])
for_each_game = pytest.mark.parametrize("system", SYSTEM_IDS)


@on_both_papers
@for_each_game
@pytest.mark.parametrize("four_up", [False, True])
def test_a_blank_sheet_is_one_page_with_no_ones_numbers(printed, system, paper, four_up):
    pdf = printed(character(system, ""), kind="blank", paper=paper, four_up=four_up)
    (page,) = pdf.pages
    text = text_of(page)
    assert text.count("NAME") == (4 if four_up else 1)
    assert "Unarmed" not in text
    assert "+0" not in text
    assert not pdf.attachments
    assert_legible(page)


@on_both_papers
@for_each_game
def test_the_reference_is_one_page_with_every_house_rule_changed(printed, system, paper):
    rulebook = standard_rulebook(system)
    changed = {key: list(rule.options)[-1] for key, rule in rulebook.house_rules.items()}
    campaign = Campaign(system=system, name="Ashen Pass", house_rules=changed)
    (page,) = printed(campaign, kind="reference", paper=paper).pages
    text = text_of(page)
    assert "As played in Ashen Pass" in text
    assert text.count("CHANGED") == len(changed)
    for entry in (*rulebook.basics, *rulebook.house_rules.values()):
        assert entry.name in text
    assert "Stunned" in text
    assert_legible(page)


@on_both_papers
def test_cards_are_poker_size(printed, paper):
    (page,) = printed(BRANN, kind="cards", paper=paper).pages
    assert "Roll 2d7." in text_of(page)
    # Each of Brann's four cards has his name at the same place in its foot.
    letters = letters_on(page)
    lowest = max(letter.y for letter in letters)
    first_foot = [letter.x for letter in letters if abs(letter.y + 3.5 * 72 - lowest) < 0.01]
    for n in range(3):
        assert any(abs(x - min(first_foot) - n * 2.5 * 72) < 0.01 for x in first_foot)


def test_no_abilities_make_no_cards(qapp):
    with pytest.raises(TablekeepError, match="Gnoll has no abilities"):
        composed(GNOLL, kind="cards")


def peasants(count, **fields):
    return [character("deeds", f"Peasant{n}", gear=["club"], **fields) for n in range(count)]


@on_both_papers
def test_level_0_characters_go_four_to_a_page(printed, paper):
    pdf = printed(HILD, *peasants(5), paper=paper)
    assert [text_of(page).count("Peasant") for page in pdf.pages] == [0, 4, 1]
    assert len(pdf.attachments) == 6
    assert_legible(pdf.pages[1])
    assert len(composed(*peasants(3), four_up=False).pages) == 3


def test_one_who_outgrows_a_quarter_gets_a_page(printed):
    talker = character("deeds", "Talker", notes="And another thing. " * 200 + "Finis")
    whole, quarters = (text_of(page) for page in printed(talker, *peasants(2)).pages)
    assert "Finis" in whole
    assert quarters.count("Peasant") == 2


@on_both_papers
def test_the_gms_page_lists_everyone_and_has_hp_boxes_for_each_foe(printed, paper):
    groups = (Group(foe=GNOLL, count=3), Group(foe=CAPTAIN, arrives=2, hidden=True))
    ambush = Encounter(system="dsas", name="Ambush", groups=groups, notes="They flee.", xp=3)
    pdf = printed(ambush, BRANN, paper=paper, fillable=True)
    text = text_of(pdf.pages[1])
    for words in ("Brann", "Gnoll C", "hidden, arrives in round 2", "1d8+4", "They flee.", "3 XP"):
        assert words in text
    fields = pdf.get_form_text_fields()
    assert [fields[f"{name} HP"] for name in ("Gnoll A", "Gnoll C", "Captain")] == ["8", "8", "25"]
    assert_legible(pdf.pages[1])


def test_each_copy_of_a_foe_has_its_own_uses_to_tick(printed):
    pair = Group(foe=GNOLL.changed(abilities=("stoneskin",)), count=2)
    fields = printed(Encounter(system="dsas", groups=(pair,)), fillable=True).get_fields()
    ticks = [name for name in fields if "Stoneskin" in name]
    assert ticks == ["Gnoll A Stoneskin used 1", "Gnoll B Stoneskin used 1"]


@pytest.mark.parametrize(
    ("count", "room", "rows"),
    [(11, 10, [6, 5]), (11, 12, [11]), (19, 15, [10, 9]), (40, 15, [15, 15, 10]), (0, 5, [])],
)
def test_pips_wrap_in_even_rows(qapp, count, room, rows):
    pen = Pen(standard_rulebook("dsas"), colour=True)
    assert [len(row.marks) for row in pen.pips(count, pen.pips_width(room), "", "")] == rows


def test_a_horde_flows_on(printed):
    horde = Encounter(system="dsas", groups=(Group(foe=foe("dsas", "Rat", 300), count=70),))
    pages = printed(horde).pages
    assert "Rat BR" in text_of(*pages)
    for page in pages:
        assert_legible(page)


def test_loose_foes_share_a_page_for_each_game(printed):
    first, second = (text_of(page) for page in printed(GNOLL, GHOUL, CAPTAIN).pages)
    assert "Gnoll" in first and "Captain" in first
    assert "Ghoul" in second


def test_a_campaign_prints_its_party_once_under_its_rules_and_then_the_reference(printed):
    campaign = Campaign(
        system="dsas",
        party=(BRANN.id, YSOLDE.id),
        house_rules={"strength-hp": "each-level"},
        notes="The duke did it.",
    )
    brann, ysolde, rules = (text_of(page) for page in printed(campaign, BRANN, YSOLDE).pages)
    # Half of Strength 7 counts a second time.
    assert "/ 22" in brann
    assert "Ysolde" in ysolde
    assert "At every level. CHANGED" in rules
    assert "duke" not in brann + ysolde + rules


def test_the_gms_page_gives_an_area_its_save_and_uses_and_no_roll_to_hit(printed):
    save = Save(check="reflex", needs=13, half=True)
    breath = FoeAttack(name="Breath", damage="2d6", area=True, uses=2, save=save, note="20' cone")
    bite = FoeAttack(name="Bite", damage="1d6", to_hit=3)
    drake = Foe(system="deeds", name="Drake", attacks=(bite, breath), count_dice="1d3")
    group = Group(foe=drake.changed(values={"max_hp": 9}), count=2, rolled=True)
    (page,) = printed(Encounter(system="deeds", name="Lair", groups=(group,))).pages
    text = text_of(page)
    assert "Area; 2/day; 20' cone; DC 13 Reflex save, half on a success" in text
    assert ("d20+3 1d6" in text, "2d6" in text, "d20 2d6" in text) == (True, True, False)
    assert (text.count("Breath"), text.count("one of 1d3")) == (3, 2)
    assert_legible(page)


def test_a_stat_of_zero_is_printed_beside_its_roll(printed):
    crab = Foe(system="steven-universe", name="Crab", values={"max_hp": 9, "skill": 2})
    text = text_of(*printed(Encounter(system=crab.system, groups=(Group(foe=crab),))).pages)
    assert "Strength 0 (d20)" in text
