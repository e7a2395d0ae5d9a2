"""What someone who has never programmed changes in Plain, and what they are told."""

from itertools import permutations

import pytest

from support.skirmish import Skirmish
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.kinds import GameFile
from tablekeep_rules.editing.game_entries import SimpleEntry, add_entry
from tablekeep_rules.editing.game_forms import GameForms, edited, text_of
from tablekeep_rules.editing.game_preview import practice_fight, sample_sheet
from tablekeep_rules.editing.game_rolls import set_style, style_of
from tablekeep_rules.editing.homebrew.entry_preview import tried
from tablekeep_rules.editing.new_game import new_game, original_named
from tablekeep_rules.engine import commands
from tablekeep_rules.engine.fight.history import LogEntry
from tablekeep_rules.engine.procedures.attack_line import attack_line
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.import_plan import described
from tablekeep_rules.exchange.quick_foe import foe_from_line
from tablekeep_rules.packs.bestiary import stat_line
from tablekeep_rules.packs.fields import read_entry
from tablekeep_rules.packs.game_pack import game_pack
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.packs.rulebook import standard_of
from tablekeep_rules.packs.writing import ids_to_keep
from tablekeep_rules.views.secrets import FightLog, for_players
from tablekeep_rules.views.sheet import Sheet

ADA = Character(system="mine", name="Ada", stats={"might": 13, "grace": 11, "wits": 9})


def plain(*changes):
    pack = game_pack("mine", new_game("mine", original_named("plain", BUILT_IN), BUILT_IN))
    for change in changes:
        pack = game_pack("mine", edited(pack, change))
    return pack


def setting(label, value):
    return lambda f: f.set_setting([each.label for each in f.settings()].index(label), value)


def typed(more="", old="", new=""):
    pack = plain(
        lambda f: f.rename_value("might", "Sinew"), lambda f: f.rename_value("armor", "Oilskin")
    )
    return game_pack(
        "mine", GameFile("mine", (text_of(pack.file).replace(old, new) + more).encode())
    )


def test_rolling_under_with_armour_that_soaks_holds_for_foes_too():
    pack = plain(setting("Check die", "3d6"), lambda f: set_style(f, under=True, soaks=True))
    rulebook = standard_of(pack)
    ada, bandit = Sheet.of(ADA, rulebook), Sheet.of(pack.foes["mine-bandit"], rulebook)
    assert (pack.mistakes, pack.game.soak) == ([], "armor")
    assert (ada.who.number("armor"), bandit.who.number("armor")) == (0, 1)
    assert Sheet.of(Foe(system="mine", name="Eel"), rulebook).who.number("armor") == 0
    # A usual foe has the middle of 3d6, and the Club adds 1.
    assert attack_line(bandit.who, bandit.attacks[0].plan)[0] == "3d6 ≤ 11"
    assert "at or under the stat, and armour comes off" in pack.entries["fighting-and-rest"].text


@pytest.mark.parametrize(("under", "soaks"), [(True, True), (True, False), (False, True)])
def test_each_style_plays_and_can_be_left_again(under, soaks):
    def there(forms):
        set_style(forms, under=under, soaks=soaks)

    assert style_of(GameForms(plain(there))) == (under, soaks)
    assert practice_fight(standard_of(plain(there)), 1).lines
    back = plain(there, lambda f: set_style(f, under=False, soaks=False))
    assert (back.game.attack, back.foes) == (plain().game.attack, plain().foes)
    assert back.entries["checks-and-turns"] == plain().entries["checks-and-turns"]


def roll_under(forms):
    set_style(forms, under=True)


def test_the_words_follow_the_style_whichever_is_changed_first():
    changes = (lambda f: f.rename_value("armor", "Dodge"), roll_under)
    for pack in (plain(*changes), plain(*changes[::-1])):
        assert "at or under the stat less the Dodge." in pack.entries["fighting-and-rest"].text
        assert pack.game.about.endswith("Roll at or under a stat.")
        assert "Melee roll to hit: at or under" in [e.label for e in GameForms(pack).settings()]


@pytest.mark.parametrize(
    ("method", "die", "detail"),
    [
        ("assign", "d20", "14, 11, 8"),
        ("assign", "d100", "70, 55, 40"),
        ("points", "d20", "33"),
        ("dice", "3d6", "3d6"),
        ("typed", "3d6", ""),
    ],
)
def test_stats_suit_the_die_that_is_rolled_under_them_in_any_order(method, die, detail):
    changes = (lambda f: f.set_method(method), setting("Check die", die), roll_under)
    packs = [plain(*each) for each in permutations(changes)]
    assert {GameForms(pack).method() for pack in packs} == {(method, detail)}
    assert all(pack.game.build == packs[0].game.build for pack in packs)
    assert all(pack.game.values == packs[0].game.values for pack in packs)


def test_numbers_that_were_typed_stay_when_the_rolls_change():
    pack = plain(lambda f: f.set_method("assign", "15, 12, 9"), roll_under)
    assert GameForms(pack).method() == ("assign", "15, 12, 9")


@pytest.mark.parametrize(("when", "verdict"), [("hit", "a hit."), ("not hit", "a miss.")])
def test_an_entry_is_tried_against_a_likely_roll_under(when, verdict):
    steps = [{"do": "note", "text": "Ping."}]
    rule = {"kind": "trigger", "on": "resolved", "when": when, "steps": steps}
    entry = read_entry("ability", {"name": "Duck", "pack": "Mine", "rules": [rule]})
    story = tried(entry, ADA, standard_of(plain(roll_under)).extended([entry])).story
    assert "Ping." in story and f"needing 10 or under, {verdict}" in " ".join(story)
    assert ("Ada begins hurt, on 18 of 23 HP." in story) == (when == "hit")


def test_a_foes_usual_armour_follows_everyones_and_is_listed():
    pack, eel = plain(setting("Armour: start at", "4")), Foe(system="mine", values={"max_hp": 3})
    assert stat_line(eel, {"mine": pack}) == "HP 3 · Armour 4"


def test_a_calling_is_offered_and_its_words_and_bonus_reach_the_sheet():
    pack = plain(
        lambda f: add_entry(f, "Warden", kind="class"),
        lambda f: SimpleEntry(f, "class", "warden").set_text("Keeps the bell."),
        lambda f: SimpleEntry(f, "class", "warden").set_bonus_to("armor"),
        lambda f: SimpleEntry(f, "class", "warden").set_bonus("+2"),
    )
    sheet = sample_sheet(standard_of(pack), 1)
    assert (pack.mistakes, pack.game.build[0].id) == ([], "calling")
    assert ("Warden", 2) in [(p.label, p.value) for p in sheet.who.explain("armor").parts]
    assert "Keeps the bell." in [each.entry.text for each in sheet.abilities]
    emptied = game_pack("mine", edited(pack, lambda f: SimpleEntry(f, "class", "warden").remove()))
    assert emptied.game.build == plain().game.build


def test_only_a_rename_keeps_an_id():
    bow = '[[item]]\nname = "Bow"\ntext = "Far."\n'
    sling = bow.replace("Bow", "Sling")
    assert ids_to_keep(bow, sling) == ids_to_keep(bow, bow.replace('Bow"', "Bo")) == [(1, "bow")]
    assert ids_to_keep(bow, bow + sling) == ids_to_keep(bow, sling.replace("Far", "Near")) == []


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        (("", 'against = "target.armor"', "under = true"), 'Add against = "to_hit"'),
        (("", "check_die + might", "check_die + sinew"), "Write “might”"),
        (("", "target.armor", "target.oilskin"), "Write “target.armor”"),
        (("", 'target = "armor", add = 1', 'target = "oilskin", add = 1'), "Write “armor”"),
        (("", "armor = 11", "oilskin = 11"), "Write “armor”"),
        (("", 'set = "d20"', 'set = "3d6 under"'), "give only the dice"),
        (('[[calling]]\nname = "Diver"',), "Write [[class]]"),
        (('[[class]]\nname = "Diver"',), 'among = ["class"]'),
        (('[kinds.race]\n[[race]]\nname = "Selkie"',), 'among = ["race"]'),
        (('[[item]]\nname = "Gaff"\ndamage = "d8+1"',), '{ kind = "attack", damage = "d8+1"'),
        (('[[item]]\nname = "Coat"\noilskin = 1',), 'target = "armor", add = 1'),
    ],
)
def test_a_mistake_says_what_to_write(change, advice):
    assert advice in typed(*change).mistakes[0].advice


def test_under_in_the_check_die_points_to_its_choice():
    with pytest.raises(TablekeepError, match="choose to roll at or under"):
        plain(setting("Check die", "3d6 under"))


def test_a_foes_line_is_not_offered_an_unlike_word():
    with pytest.raises(TablekeepError, match=r"no number called “under”\.$"):
        foe_from_line("Eel, HP 4, under 10", plain(lambda f: f.rename_value("wits", "Nerve")))


def test_the_log_says_breath_and_keeps_a_foes_from_the_players():
    pack = plain(lambda f: f.rename_value("max_hp", "Last Breath"))
    play = Skirmish(ADA, pack.foes["mine-bandit"], rulebook=standard_of(pack))
    play.hurt(["Ada", "Bandit"], 3)
    label = commands.SetHp(play["Bandit"].id, 4).label(play.fight)
    assert label == "Set Bandit to 4 Last Breath"
    assert "Bandit has 5 of 8 Last Breath." in play.log
    entry = LogEntry(1, label, (*play.log, "Bandit has 8 of 8 HP."))
    (told,) = for_players(FightLog(play.fight, [entry])).entries
    stated = [line for line in (told.label, *told.lines) if "Breath" in line or "HP" in line]
    assert stated == ["Ada has 20 of 23 Last Breath."]


def test_hints_use_the_games_words():
    assert typed().game.worded("Ignore armour") == "Ignore Oilskin"
    assert plain().game.worded("Ignore armour") == "Ignore armour"


def test_a_sheet_says_how_to_get_back_what_was_renamed_elsewhere():
    ada = Character(system="mine", gear=[{"id": "gaff"}])
    (problem,) = Sheet.of(ada, standard_of(plain())).problems
    assert 'write id = "gaff"' in problem


def test_a_game_is_imported_by_its_name():
    assert described([plain(lambda f: f.rename("Brine & Bell")).file]) == "Brine & Bell"
