"""A boss is written in the editor, given a wave, and fought."""

from support.cast import GHOUL, adventurer, foe
from support.prepping import choose_from_menu, enter
from support.screens import named, press
from support.tracker import Gm
from tablekeep_rules.documents.campaign import Campaign, Encounter, Group
from tablekeep_rules.documents.foe import Foe

# Each has 15 HP and +1 to Reflex.
NAMES = ("Ada", "Bo", "Cy", "Di")
PARTY = [adventurer(name, "wizard", "dagger") for name in NAMES]
SAVE = {"check": "reflex", "needs": 12, "half": True, "effect": "prone"}
BREATH = {"name": "Breath", "damage": "3d6", "area": True, "uses": 2, "save": SAVE}
RAGE = {"name": "Rage", "text": "It rears up.", "values": {"ac": 12}, "attacks": [BREATH]}
WYRM = foe("deeds", "Wyrm", 20, ac=15, phases=[RAGE])


def at_half_hp(window):
    gm = Gm.setting_up(window, PARTY, "Wyrm", bestiary=[WYRM])
    gm.start_in_order("Ada", "Wyrm", *NAMES[1:])
    gm.press("Start the fight")
    gm.harm("Wyrm", 10)
    assert gm.sees("It rears up.")
    gm.enter("")
    assert gm.chips("Wyrm") == ["Phase: Rage"]
    gm.keys("n")
    return gm


def test_a_breath_on_four_heroes_is_five_typed_dice(window):
    gm = at_half_hp(window)
    gm.enter(8, 11, 10, 15, 2)
    assert gm.hp(*NAMES) == (11, 7, 11, 7)
    assert [gm.chips(name) for name in NAMES] == [[], ["Prone"], [], ["Prone"]]
    gm.undo()
    assert gm.hp(*NAMES) == (15,) * 4


def test_an_area_catches_the_selected_rows(window):
    gm = at_half_hp(window)
    gm.press("Attack")
    gm.select("Bo", "Di")
    gm.press("Breath")
    gm.keys("r")
    gm.enter("")
    assert [hp < 15 for hp in gm.hp(*NAMES)] == [False, True, False, True]


def test_a_phase_and_its_summons_are_written_in_the_editor(window, workspace):
    workspace.save(GHOUL, imp := foe("deeds", "Pocket Imp", 2))
    screen = window.go("foes", GHOUL.id)
    screen.page.edit()
    press(screen, "Add phase")
    enter(screen, "Name of phase 2", "Starving")
    enter(screen, "Speed in phase 2", 50)
    press(screen, "Add attack in phase 2")
    press(screen, "Area, save or uses of attack 1 in phase 2")
    named(screen, "Save against attack 1 in phase 2").choose("will")
    press(screen, "It loses its earlier attacks in phase 2")
    enter(screen, "Summon a foe in phase 2", "Pocket Imp x3")
    (phase,) = workspace.get(Foe, GHOUL.id).phases
    assert (phase.name, phase.at, phase.values) == ("Starving", 50, {"speed": 50})
    assert (phase.attacks[0].save.check, phase.only_these) == ("will", True)
    assert [(each.foe, each.count) for each in phase.summons] == [(imp, "3")]
    press(screen, "Remove phase 2")
    assert workspace.get(Foe, GHOUL.id).phases == ()


def test_a_wave_is_given_a_cue_and_brought_in_early(window, workspace):
    campaign = Campaign(system="deeds", name="Fen", party=("ada",))
    groups = (Group(foe=WYRM), Group(foe=GHOUL, count=2))
    encounter = Encounter(system="deeds", name="Lair", campaign=campaign.id, groups=groups)
    workspace.save(PARTY[0], campaign, encounter)
    workspace.set_campaign(campaign.id)
    screen = window.go("encounters", encounter.id)
    screen.simulator.hide()
    choose_from_menu(screen, "Ghoul: more", "Arrive when Wyrm enters phase Rage")
    press(screen, "Run")
    gm = Gm(window)
    gm.press("Start the fight")
    assert gm.rows["Ghoul B"].away == "Arrives when Wyrm enters phase Rage"
    gm.select("Ghoul A")
    gm.menu("Bring in now")
    assert not gm.rows["Ghoul B"].away
