from support.cast import character, foe
from support.skirmish import Skirmish
from tablekeep_rules.views import lines
from tablekeep_rules.views.order import row_of
from tablekeep_rules.views.outline import outline
from tablekeep_rules.views.sheet import Sheet

ROCK = foe("steven-universe", "Rock", 100, "1d4")


def gem(*picks, **fields):
    """Skill 4, Strength 3."""
    levels = [{"stats": {"skill": 4, "strength": 1}, "picks": picks}]
    return character("steven-universe", "Opal", race="gem", levels=levels, **fields)


def test_own_names_reach_the_log_and_the_sheet_keeps_the_rules():
    names = {"gem-weapon": "Old Faithful", "strength-boost": "Heave"}
    names["attack:element-control-1/2"] = "Water whip"
    picks = ("gem-weapon", "strength-boost", "element-control-1")
    fight = Skirmish(gem(*picks, own_names=names, colours=["#0c96a8"]), ROCK)
    assert "Heave" in " ".join(fight.use("Opal", "Heave").lines)
    hit = fight.attack("Opal", "Rock", weapon="Old Faithful", dice=[20, 1, 1])
    assert "with Old Faithful" in " ".join(hit.lines)
    assert fight["Rock"].wounds == 1 + 3 + 10
    sheet = Sheet(fight.fight, fight["Opal"])
    assert [each.name for each in sheet.effects] == ["Heave"]
    rule_names = {each.name: each.rule_name for each in lines.attack_lines(sheet)}
    assert (rule_names["Water whip"], rule_names["Unarmed"]) == ("Element (ranged)", "")
    assert "Heave (Strength Boost)" in [name for each in outline(sheet) for name, _ in each.facts]
    assert row_of(fight.fight, fight["Opal"]).tone == sheet.tone == "#0c96a8 #0c96a8"


def test_each_special_attack_has_its_own_range_stat_and_effect():
    choices = {
        "special-attack": "Slam",
        "special-attack-range": "melee",
        "special-attack-stat": "plus-strength",
        "special-attack-effect": "Stunned for 1 turn",
        "special-attack-2": "Lance",
        "special-attack-stat-2": "plus-skill",
        "special-attack-effect-2": "Knocks down",
    }
    fight = Skirmish(gem("gem-weapon", "special-attack", "special-attack", choices=choices), ROCK)
    assert "melee" in fight.option("Opal", "Rock", weapon="Slam").plan.tags
    assert "ranged" in fight.option("Opal", "Rock", weapon="Lance").plan.tags
    lanced = fight.attack("Opal", "Rock", weapon="Lance", dice=[20, 1, 5])
    assert "Knocks down" in " ".join(lanced.lines)
    assert (fight["Rock"].wounds, fight["Rock"].has("stunned")) == (5 + 4, False)
    fight.attack("Opal", "Rock", weapon="Slam", dice=[20, 1, 5])
    assert (fight["Rock"].wounds, fight["Rock"].has("stunned")) == (9 + 5 + 3, True)
