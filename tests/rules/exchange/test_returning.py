"""A character goes home and comes back, between two real libraries."""

import json
import shutil
from dataclasses import fields, replace
from itertools import count
from random import Random

import pytest

from support.archives import export_archive
from support.cast import BRANN, ODO
from support.import_samples import unpack
from support.tables import Table
from tablekeep_rules.building import purse
from tablekeep_rules.documents.character import Award, Character, Gear, Henchman, Level
from tablekeep_rules.documents.diary import latest_first, new_line
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.exchange.change_words import FIELD_WORDS
from tablekeep_rules.exchange.import_plan import ImportPlan
from tablekeep_rules.exchange.returning import CharacterMerge
from tablekeep_rules.library.exchanged import HEADING
from tablekeep_rules.views.diary_lines import with_milestones

START = BRANN.changed(money={"gold": 34}, notes="Owes Tam.", gear=(Gear(name="Rope"),))


@pytest.fixture
def gm(tmp_path):
    return Table(tmp_path / "gm", START)


@pytest.fixture
def player(tmp_path, gm):
    table = Table(tmp_path / "player")
    table.take(gm.export())
    return table


def edited(text, **changes):
    return json.dumps(json.loads(text) | changes)


def words(merge, side):
    return [merge.words(each) for each in merge.changes if each.side == side]


def test_every_field_has_words():
    named = {*Character.model_fields, *(each.name for each in fields(PlayState))} - HEADING
    # Unknown fields are compared under their own names.
    assert named - {"unknown_fields"} == set(FIELD_WORDS)


def test_each_sides_changes_are_said_and_kept(gm, player):
    gm.change(awards=(Award(xp=50),), gm_notes="Cursed.", state=PlayState(wounds=4))
    player.change(
        money={"gold": 340},
        gear=(Gear(name="Rope", count=2), Gear(name="Lamp")),
        notes="Owes Tam.\nPaid him.",
        levels=(*START.levels, Level(class_id="spellcaster", hp_roll=3, picks=["heal"])),
    )
    merge = gm.take(player.export())
    assert words(merge, "mine") == ["You gave 50 XP", "HP 19 → 15"]
    assert words(merge, "theirs") == [
        "Level 3 gained: Spellcaster (HP roll 3, Heal)",
        "Gear Rope: count 1 → 2",
        "Gear: added Lamp",
        "Gold 34 → 340",
        "Notes: added “Paid him.”",
    ]
    own = gm.own
    assert (own.xp, own.money, own.level, own.state.wounds) == (50, {"gold": 340}, 3, 4)
    assert own.gm_notes == "Cursed."


@pytest.mark.parametrize(
    ("start", "moved", "said"),
    [
        (ODO.changed(id=BRANN.id), {"disapproval": 1}, "Disapproval range 1 → 2"),
        (BRANN, {"ap": -2}, "AP 5 → 3"),
    ],
)
def test_a_pool_is_told_as_the_sheet_shows_it(tmp_path, start, moved, said):
    gm, player = Table(tmp_path / "gm", start), Table(tmp_path / "player")
    player.take(gm.export())
    player.change(state=PlayState(changes=moved))
    assert words(gm.compare(player.export()), "theirs") == [said]


def test_an_unticked_change_is_taken_back_on_either_side(gm, player):
    gm.change(awards=(Award(xp=50),), player="Ana")
    player.change(money={"gold": 340}, gear=())
    merge = gm.compare(player.export())
    (saved,) = merge.to_save({c.key for c in merge.changes if c.path[0] in ("awards", "gear")})
    assert (saved.xp, saved.player, saved.money, saved.gear) == (
        0,
        "Ana",
        {"gold": 340},
        START.gear,
    )


def test_what_both_changed_is_joined_where_it_can_be(gm, player):
    gm.change(money={"gold": 44}, notes="Owes Tam.\nCursed.", name="Bran", gear=())
    player.change(
        money={"gold": 30},
        notes="Owes Tam.\nPaid.",
        name="Brand",
        gear=(Gear(name="Rope", count=3),),
    )
    merge = gm.take(player.export())
    clashes = {each.path[0]: each.clash for each in merge.changes}
    assert clashes == {"money": "joins", "notes": "joins", "name": "excludes", "gear": "excludes"}
    own = gm.own
    assert (own.money, own.notes, own.name) == ({"gold": 40}, "Owes Tam.\nCursed.\nPaid.", "Bran")
    assert own.gear == (Gear(name="Rope", count=3),)


def test_a_file_that_is_edited_again_and_again_counts_each_change_once(gm):
    left = gm.export()
    first, second = edited(left, money={"gold": 40}), edited(left, money={"gold": 45})
    gm.take(first)
    gm.change(money={"gold": 140})
    for text, gold in ((first, 140), (second, 145), (first, 145), (left, 145), (second, 145)):
        gm.take(text)
        assert gm.own.money == {"gold": gold}


def test_an_export_holds_nothing_that_was_deleted_and_is_the_same_twice(gm):
    gm.export()
    gm.change(notes="")
    assert gm.export() == gm.export()
    assert all(len(each) == 12 for each in json.loads(gm.export())["versions"])


def test_with_no_base_nothing_is_removed_or_added_up(gm):
    gm.change(awards=(Award(xp=50),))
    merge = gm.take(START.changed(money={"gold": 9}, gear=(Gear(name="Lamp"),)).to_json().decode())
    assert not merge.is_known
    assert [each.clash for each in merge.changes if each.path[0] == "money"] == ["excludes"] * 2
    assert ([each.name for each in gm.own.gear], gm.own.xp) == (["Rope", "Lamp"], 50)


def test_two_machines_on_one_folder_merge_from_where_they_parted(tmp_path, gm):
    gm.change(money={"gold": 50})
    shutil.copytree(tmp_path / "gm", tmp_path / "laptop")
    laptop = Table(tmp_path / "laptop")
    gm.change(money={"gold": 60})
    laptop.change(money={"gold": 45}, gear=())
    shutil.copy(laptop.library.path_of(START), tmp_path / "gm/characters/Brann (conflict).json")
    shutil.copytree(tmp_path / "laptop/history", tmp_path / "gm/history", dirs_exist_ok=True)
    synced = Table(tmp_path / "gm")
    copy = synced.library.successor(synced.own)
    (saved,) = CharacterMerge(
        synced.library, synced.rules(START), synced.own, copy, "copy"
    ).to_save()
    assert (saved.name, saved.money, saved.gear) == ("Brann", {"gold": 55}, ())


@pytest.mark.parametrize("seed", range(12))
def test_nothing_is_lost_or_counted_twice_however_files_travel(seed, gm, player):
    """Files cross, come late, come twice or never come. Each amount has a digit of its own."""
    random, serial = Random(seed), count()
    post = {gm: [], player: []}
    gold, xp, used, things, gone = 34, 0, 0, {"Rope"}, set()
    written, hired = set(), set()
    for _ in range(30):
        table, other = random.sample([gm, player], 2)
        own, n = table.own, next(serial)
        match random.randrange(10):
            case 0 if n < 18:
                gold += 2**n
                table.change(money={"gold": own.money["gold"] + 2**n})
            case 1:
                xp += n + 1
                won = own.changed(awards=(*own.awards, Award(xp=n + 1)))
                table.library.save(with_milestones(own, won))
            case 2:
                things.add(f"Thing {n}")
                table.change(gear=(*own.gear, Gear(name=f"Thing {n}")))
            case 3 if own.gear:
                gone.add(own.gear[0].name)
                table.change(gear=own.gear[1:])
            case 4:
                written.add(f"Line {n}")
                diary = own.noting(new_line("note", f"Line {n}")).diary
                table.change(notes=f"{own.notes}\nLine {n}", diary=diary)
            case 5 if n < 18:
                hired.add(f"Hand {n}")
                used += 2**n
                state = replace(own.state, uses={"day:x": own.state.uses.get("day:x", 0) + 2**n})
                table.change(henchmen=(*own.henchmen, Henchman(name=f"Hand {n}")), state=state)
            case 6 | 7:
                post[other].append(table.export())
            case _ if post[table]:
                assert table.take(random.choice(post[table][-3:])).is_known
    gm.take(player.export())
    player.take(gm.export())
    for own in (gm.own, player.own):
        assert (own.money["gold"], own.xp, own.state.uses.get("day:x", 0)) == (gold, xp, used)
        assert sorted(each.name for each in own.gear) == sorted(things - gone)
        assert sorted(own.notes.splitlines()) == sorted({"Owes Tam.", *written})
        lines = list(latest_first(own.diary))
        assert sorted(line.text for line in lines if line.kind == "note") == sorted(written)
        assert sum(line.kind == "xp" for line in lines) == len(own.awards)
        assert sorted(each.name for each in own.henchmen) == sorted(hired)


def test_a_merge_makes_change_and_leaves_a_diary_that_agrees_with_the_sheet(tmp_path):
    gm, player = Table(tmp_path / "here", START), Table(tmp_path / "away")
    player.take(gm.export())
    game = gm.rules(gm.own).game
    for table in (gm, player):
        won = table.own.changed(awards=(Award(xp=1, fight="ogre"),))
        table.library.save(with_milestones(table.own, won))
    gm.library.save(purse.spent(gm.own, {"gold": 40, "silver": 5}, "on a mule", game))
    player.change(money={"gold": 94})
    gm.take(player.export())
    assert gm.own.money == {"gold": 53, "silver": 5}
    last, *earlier = latest_first(gm.own.diary)
    assert (last.result, last.coins) == ("53 gold, 5 silver", {"gold": 59, "silver": 10})
    assert [each.text for each in earlier].count("Experience from the fight") == 1
    player.take(gm.export())
    assert [each.text for each in latest_first(player.own.diary)].count(
        "Experience from the fight"
    ) == 1


def test_wounds_from_both_sides_can_bring_a_character_down(tmp_path):
    gm, player = Table(tmp_path / "here", START), Table(tmp_path / "away")
    player.take(gm.export())
    gm.change(state=PlayState(wounds=10))
    player.change(state=PlayState(wounds=9))
    gm.take(player.export())
    assert Creature.of(gm.own, gm.rules(gm.own)).down


def test_a_restored_library_knows_the_version_that_left(tmp_path):
    gm, player = Table(tmp_path / "here", START), Table(tmp_path / "away")
    player.take(gm.export())
    gm.change(money={"gold": 30})
    player.change(money={"gold": 134})
    export_archive(gm.library, zipped := tmp_path / "all.zip")
    restored = Table(tmp_path / "new")
    plan = ImportPlan([unpack(zipped)], restored.library)
    restored.library.save(*(items := plan.to_save("skip").items))
    plan.remember(items)
    assert restored.take(player.export()).is_known
    assert restored.own.money == {"gold": 130}
