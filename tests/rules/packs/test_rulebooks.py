"""Which homebrew applies where, and how it travels."""

import pickle

import pytest

from support import cast
from support.games import standard_rulebook
from support.packs import (
    REAVER,
    campaign_with,
    mistakes_in,
    pack_file,
    rulebook_with,
    rulebooks_with,
)
from support.skirmish import Skirmish
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.engine.creature import written
from tablekeep_rules.engine.fight.saving import Saver, resumed
from tablekeep_rules.exchange.embedding import packed
from tablekeep_rules.library.rulebook_cache import RulebookCache
from tablekeep_rules.packs.checking import Checker
from tablekeep_rules.views.sheet import Sheet

PACK = pack_file(REAVER)
# AC: 1 for half Agility, and 2 for Thick Skin.
RHEA = cast.hero("Rhea", "human", "reaver", (6, 3, 2), "gash")
LONG_LUNGE = pack_file(
    """
    [[ability]]
    name = "Lunging Strikes"
    rules = [{ kind = "modifier", target = "reach", add = 15 }]
    """,
    "changes",
)
LUNGER = cast.hero("Lou", "human", "sentry", (6, 3, 2), "lunging-strikes")


def sheet(character, rulebooks, campaign=None):
    return Sheet.of(character, rulebooks.for_document(character, campaign))


def sent(document, rulebook):
    return type(document).model_validate_json(packed(document, rulebook).to_json())


def test_a_pack_applies_where_it_is_switched_on_and_outside_any_campaign():
    books = rulebooks_with(PACK)
    assert sheet(RHEA, books, campaign_with(PACK)).who.number("ac") == 3
    assert sheet(RHEA, books).who.number("ac") == 3
    off = sheet(RHEA, books, campaign_with())
    assert off.who.number("ac") == 1
    assert any("Reaver does nothing while" in problem for problem in off.problems)


def test_homebrew_is_marked_and_the_same_rules_are_the_same_object():
    books, campaign = rulebooks_with(PACK), campaign_with(PACK)
    rulebook = books.for_document(RHEA, campaign)
    assert (rulebook.entries["gash"].pack, rulebook.entries["heal"].pack) == ("Mine", "")
    assert books.for_document(campaign) is rulebook
    books.library.files = [pack_file(REAVER.replace("add = 2", "add = 5"))]
    assert sheet(RHEA, books, campaign).who.number("ac") == 6


def test_a_replacement_holds_only_in_a_campaign_that_has_it_on():
    books = rulebooks_with(LONG_LUNGE)
    tables = (campaign_with(LONG_LUNGE), campaign_with(), None)
    assert [sheet(LUNGER, books, each).who.number("reach") for each in tables] == [20, 10, 10]


def test_a_faulty_replacement_leaves_the_built_in_standing():
    broken = pack_file('[[ability]]\nname = "Lunging Strikes"\nrules = 3')
    assert Sheet.of(LUNGER, rulebook_with(broken)).who.number("reach") == 10


def test_two_packs_with_one_id_are_both_reported_and_neither_wins():
    rival = pack_file('[[ability]]\nname = "Gash"', "theirs")
    assert [(m.file, m.entry) for m in mistakes_in(PACK, rival)] == [
        ("mine.toml", "Gash"),
        ("theirs.toml", "Gash"),
    ]
    rulebook = rulebook_with(PACK, rival)
    assert "gash" not in rulebook.entries
    assert any("theirs.toml, so neither" in each for each in Sheet.of(RHEA, rulebook).problems)


def test_a_built_in_class_offers_a_new_ability_without_being_replaced():
    rulebook = rulebook_with(pack_file("[[ability]]\nname = 'Glare'\noffered_by = ['sentry']"))
    sentry = rulebook.class_named("sentry")
    assert (sentry.offers[-1], sentry.pack) == ("glare", "")
    hero = cast.hero("Ann", "human", "sentry", (6, 3, 2), "glare")
    assert Sheet.of(hero, rulebook).problems == []


def test_a_class_outlives_an_ability_that_it_offered():
    file = pack_file(REAVER.replace('name = "Gash"', 'name = "Slash"'))
    assert [mistake.disables for mistake in mistakes_in(file)] == [False]
    assert Sheet.of(RHEA, rulebook_with(file)).who.number("ac") == 3


def test_a_judges_own_table_comes_up_in_play():
    rows = '[[table]]\nname = "Fumbles"\nrows = [{ at = 0, cells = ["You drop your helmet."] }]'
    fight = Skirmish(cast.HILD, cast.GHOUL, rulebook=rulebook_with(pack_file(rows, game="deeds")))
    fight.attack("Hild", "Ghoul", dice=[1, 2, 3])
    assert any("You drop your helmet." in line for line in fight.log)


def test_playing_checks_only_the_entries_in_use(monkeypatch):
    filler = "".join(f'[[ability]]\nname = "Filler {n}"\n' for n in range(300))
    checked, check = [], Checker.mistakes
    monkeypatch.setattr(Checker, "mistakes", lambda me, it: checked.append(it) or check(me, it))
    fight = Skirmish(RHEA, cast.GNOLL, rulebook=rulebook_with(pack_file(REAVER + filler)))
    fight.attack("Rhea", "Gnoll", "Gash", dice=[3])
    assert 0 < len(checked) < 6


def test_a_character_carries_what_it_has_grants_applies_and_is_offered():
    arrived = sent(
        RHEA.changed(levels=(RHEA.levels[0].with_answer("picks", ()),)), rulebook_with(PACK)
    )
    ids = {each["id"] for each in arrived.homebrew}
    assert ids == {"reaver", "thick-skin", "gash", "bleeding"}


def test_carried_homebrew_works_in_a_fight_that_has_never_seen_the_pack_and_after_a_restart():
    fight = Skirmish(cast.CAPTAIN.changed(values={"max_hp": 25}), sent(RHEA, rulebook_with(PACK)))
    fight.next_turn()
    fight.attack("Rhea", "Captain", "Gash", dice=[4])
    saved = Saver().saved(SavedFight(system="dsas"), fight.fight, 0)
    reread = SavedFight.model_validate_json(saved.to_json())
    fight.fight = resumed(reread, standard_rulebook("dsas"), lambda _: None)
    fight.next_turn()
    fight.next_turn()
    assert fight.hp("Captain") == 25 - 4 - 3


def test_a_foe_carries_its_abilities_and_a_rulebook_can_cross_to_another_process():
    foe = sent(cast.GNOLL.changed(abilities=("thick-skin",)), rulebook_with(PACK))
    rulebook = pickle.loads(pickle.dumps(RulebookCache().for_document(foe)))
    assert Sheet.of(foe, rulebook).who.number("ac") == 2 + 2


def test_a_spell_carries_its_description_and_rules():
    text = """
        [[spell]]
        name = "Ember Lash"
        text = "A whip of sparks."
        rules = [{ kind = "modifier", target = "speed", add = 5 }]
    """
    vex = cast.VEX.changed(spells=({"name": "Ember Lash"},))
    arrived = sheet(sent(vex, rulebook_with(pack_file(text, game="deeds"))), RulebookCache())
    assert arrived.listed_apart[0].entry.text == "A whip of sparks."
    assert arrived.who.number("speed") == 35


def test_a_learned_spell_follows_its_pack_except_where_the_player_has_written():
    def edition(*results):
        text = f'[[spell]]\nname = "Fizz"\nresults = {list(results)}'
        return rulebook_with(pack_file(text, game="deeds"))

    vex = written.with_written(cast.VEX.changed(spells=()), "spells", "Fizz", edition("a", "b"))
    vex = written.with_written_line(vex, "spells", 0, "results", 1, "mine")
    (fizz,) = Sheet.of(vex, edition("A", "B", "C")).listed_apart
    assert fizz.entry.own["results"] == ("A", "mine", "C")


def test_house_rules_and_replacements_travel_but_yield_to_a_campaign():
    campaign = campaign_with(LONG_LUNGE, house_rules={"rounding": "up"})
    arrived = sent(LUNGER, rulebooks_with(LONG_LUNGE).for_document(campaign))
    alone, joined = (
        sheet(arrived, RulebookCache()),
        sheet(arrived, RulebookCache(), campaign_with()),
    )
    assert (alone.who.number("reach"), alone.who.number("ac")) == (20, 2)
    assert (joined.who.number("reach"), joined.who.number("ac")) == (10, 1)
    assert any("follows this table’s rules" in problem for problem in joined.problems)


def test_carrying_does_not_get_round_a_pack_that_is_switched_off():
    arrived, books = sent(RHEA, rulebook_with(PACK)), rulebooks_with(PACK)
    assert sheet(arrived, books, campaign_with()).who.number("ac") == 1
    assert sheet(arrived, books, campaign_with(PACK)).who.number("ac") == 3
    again = packed(arrived, books.for_document(arrived, campaign_with()))
    assert again.homebrew == arrived.homebrew


def test_carried_homebrew_passes_the_same_checks():
    bad = [{"kind": "modifier", "target": "ac", "add": "ac"}]
    junk = [{}, {"kind": ["x"], "id": 3}, {"id": "reaver", "name": None}, {"kind": "a.b\n"}]
    fields = RHEA.model_dump() | {"homebrew": [{"id": "gash", "name": "Gash", "rules": bad}, *junk]}
    problems = sheet(Character.model_validate(fields), RulebookCache()).problems
    assert any("“Gash”, rules 1, add: Armor Class would depend" in each for each in problems)


def before_and_after(old, new):
    """The entries of one table, all checked, and then again once its pack has been edited."""
    books, campaign = rulebooks_with(PACK), campaign_with(PACK)
    before = dict(books.for_document(campaign).entries)
    assert old in REAVER
    books.library.files = [pack_file(REAVER.replace(old, new))]
    return before, books.for_document(campaign).entries


def test_an_edit_leaves_the_other_entries_as_they_were_checked():
    before, after = before_and_after("amount = 3", "amount = 4")
    assert after["thick-skin"] is before["thick-skin"]
    assert after["bleeding"].effect[0].steps[0].amount.fixed == 4


@pytest.mark.parametrize(
    ("old", "new", "spoilt"),
    [
        ('name = "Bleeding"', 'name = "Oozing"', "gash"),
        ('"modifier", target = "ac", add = 2', '"grant", entry = "reaver"', "reaver"),
        ('name = "Unused Trinket"', 'name = "Gash"', "gash"),
    ],
)
def test_an_edit_still_spoils_the_entries_that_rested_on_it(old, new, spoilt):
    before, after = before_and_after(old, new)
    assert spoilt in before
    assert spoilt not in after
