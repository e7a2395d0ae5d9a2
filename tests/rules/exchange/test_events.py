"""What happened to either copy of a character counts once after a merge."""

import json
from random import Random

import pytest

from support.cast import BRANN, HILD
from support.tables import Table
from tablekeep_rules.building import purse
from tablekeep_rules.documents.character import Gear, Level
from tablekeep_rules.documents.diary import latest_first
from tablekeep_rules.documents.state import PlayState
from tablekeep_rules.engine.commands import Hurt, PassTime, SetHp, Use
from tablekeep_rules.engine.creature import edits
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.engine.fight.downtime import downtime_fight
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.views.diary_lines import after_play, with_milestones
from tablekeep_rules.views.gear import holdings
from tablekeep_rules.views.sheet import Sheet

POTION = "Potion that heals 2"
WORTH = {"gold": 100, "silver": 10, "copper": 1, "gp": 100, "sp": 10, "cp": 1}
REST = PassTime()


class Player(Table):
    """A library in which the character is played, as its sheet would play it."""

    @property
    def rulebook(self):
        return self.rules(self.own)

    def play(self, command):
        own, fight = self.own, downtime_fight([self.own], self.rulebook)
        fight.hours = own.hours_passed
        draft = Draft(fight, command)
        played = own.changed(state=draft.after[own.id].state, hours_passed=draft.after.hours)
        self.library.save(after_play(own, played, draft))

    def hurt(self, amount):
        self.play(Hurt((BRANN.id,), amount, ignore_armor=True))

    def heal(self, amount):
        self.play(SetHp(BRANN.id, Creature.of(self.own, self.rulebook).hp + amount))

    def drink(self):
        actions = Creature.of(self.own, self.rulebook).active_rules.actions
        (key,) = (key for key, action in actions.items() if POTION in action.name)
        self.play(Use(BRANN.id, key, (BRANN.id,)))

    def spend(self, **coins):
        self.library.save(purse.spent(self.own, coins, "", self.rulebook.game))

    def gain(self, **coins):
        self.library.save(purse.gained(self.own, coins, "", self.rulebook.game))

    def buy(self, line):
        self.library.save(purse.acquired(self.own, line, self.rulebook, free=False))

    def earn(self, xp):
        self.library.save(with_milestones(self.own, edits.with_award(self.own, xp, "")))

    def left(self, name):
        held = holdings(Sheet.of(self.own, self.rulebook))
        return sum(each.left for each in held if name in (each.gear.name, each.gear.id))


def parted(folder, character):
    here, home = Player(folder / "here", character.changed(id=BRANN.id)), Player(folder / "home")
    home.take(here.export())
    return here, home


def worth(coins):
    return sum(WORTH[coin] * count for coin, count in coins.items())


@pytest.mark.parametrize(
    ("here_pays", "home_pays", "left"),
    [(5, 7, {"gold": 20, "silver": 1}), (8, 8, {"gold": 19, "silver": 7, "copper": 7})],
)
def test_two_copies_that_each_broke_a_coin(tmp_path, here_pays, home_pays, left):
    here, home = parted(tmp_path, BRANN.changed(money={"gold": 21, "silver": 3, "copper": 7}))
    here.spend(silver=here_pays)
    home.spend(silver=home_pays)
    merge = here.compare(home.export())
    # A purse is one tick, since half of a payment's coins would make money.
    (theirs,) = (c for c in merge.changes if (c.side, c.path[0]) == ("theirs", "money"))
    assert merge.to_save({theirs.key})[0].money == here.own.money
    here.take(home.export())
    assert here.own.money == left | {"copper": 7}


@pytest.mark.parametrize("blow", [6, 10])
def test_two_rests_are_one_night_and_a_later_wound_stays(tmp_path, blow):
    here, home = parted(tmp_path, BRANN.changed(state=PlayState(wounds=10)))
    here.play(REST)
    here.hurt(blow)
    home.hurt(3)
    home.play(REST)
    home.change(levels=(*BRANN.levels, Level(class_id="sentry", hp_roll=5)))
    most = Creature.of(home.own, home.rulebook).max_hp
    merge = here.take(home.export())
    outcomes = [merge.outcome(c) for c in merge.changes if c.path == ("state", "wounds")]
    assert (here.own.state.wounds, outcomes) == (blow, [f"HP 9 → {most - blow}"] * 2)


def test_a_rest_that_was_merged_is_not_slept_again_with_a_later_file(tmp_path):
    here, home = parted(tmp_path, HILD.changed(state=PlayState(wounds=10)))
    here.play(PassTime(days=2))
    for wounds in (8, 8, 7):
        home.play(REST)
        here.take(home.export())
        assert here.own.state.wounds == wounds


@pytest.mark.parametrize("strikers", [(0,), (1,), (0, 1)])
@pytest.mark.parametrize(("event", "wounds"), [(REST, 9), (Hurt((BRANN.id,), 2, True), 14)])
def test_striking_out_a_line_changes_no_merge(tmp_path, strikers, event, wounds):
    here, home = tables = parted(tmp_path, HILD.changed(state=PlayState(wounds=10)))
    for table in tables:
        table.play(event)
    home.hurt(3)
    for table in (tables[each] for each in strikers):
        *later, line = latest_first(table.own.diary)
        table.library.save(purse.taken_back(table.own, line, table.rulebook))
        assert list(latest_first(table.own.diary)) == later
    here.take(home.export())
    assert here.own.state.wounds == wounds + 3


def test_equal_changes_without_lines_both_count(tmp_path):
    start = BRANN.changed(money={"gold": 30}, gear=(Gear(name="Torch", count=5),))
    used = {"money": {"gold": 28}, "gear": (Gear(name="Torch", count=4),)}
    here, home = parted(tmp_path, start)
    for table in (here, home):
        table.change(state=PlayState(wounds=3), **used)
    here.take(home.export())
    assert (here.own.money, here.left("Torch"), here.own.state.wounds) == ({"gold": 26}, 3, 6)
    home.take(here.export())
    assert (home.own.money, home.left("Torch"), home.own.state.wounds) == ({"gold": 26}, 3, 6)


def test_a_typed_number_that_matches_the_sheet_counts_again_only_if_ticked(tmp_path):
    here = Player(tmp_path, BRANN.changed(money={"gold": 30}))
    typed = json.dumps(json.loads(here.export()) | {"money": {"gold": 25}, "player": "Ana"})
    here.spend(gold=5)
    merge = here.compare(typed)
    assert merge.to_save(merge.usually_left_out)[0].money == {"gold": 25}
    assert merge.to_save()[0].money == {"gold": 20}


def test_a_wound_that_was_typed_into_the_file_outlasts_a_rest_here(tmp_path):
    here, home = parted(tmp_path, BRANN.changed(state=PlayState(wounds=10)))
    home.change(state=PlayState(wounds=14))
    here.play(REST)
    here.take(home.export())
    assert here.own.state.wounds == 4


def test_one_payment_or_wound_that_both_copies_hold_counts_once(tmp_path):
    here, home = parted(tmp_path, BRANN.changed(money={"gold": 30}))
    here.spend(gold=5)
    here.hurt(4)
    here.earn(2)
    home.library.save(here.own.changed(versions=home.own.versions))
    home.spend(gold=1)
    home.hurt(1)
    here.take(home.export())
    assert (here.own.money, here.own.state.wounds, here.own.xp) == ({"gold": 24}, 5, 2)


def test_two_counts_of_one_purse_are_not_two_gains(tmp_path):
    here, home = parted(tmp_path, BRANN.changed(money={"gold": 30}))
    for table in (here, home):
        table.library.save(purse.recounted(table.own, "gold", 40, table.rulebook.game))
    here.take(home.export())
    assert here.own.money == {"gold": 40}


def test_gear_that_was_not_listed_is_not_doubled(tmp_path):
    here, home = parted(tmp_path, HILD.changed(money={"gp": 30}, gear=(Gear(id="shortbow"),)))
    had = Creature.of(here.own, here.rulebook).amount_of("arrows")
    assert had
    for table in (here, home):
        table.buy("3 arrows for 1 gp")
    here.take(home.export())
    assert Creature.of(here.own, here.rulebook).amount_of("arrows") == had + 6


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("character", [BRANN, HILD], ids=["full rests", "1 HP a night"])
def test_random_play_on_both_sides_adds_up(tmp_path, character, seed):
    """Sums are small, so that the sides often match. The expected values never see a diary."""
    random, rests_heal_all = Random(seed), character is BRANN
    large, middle, small = ("gold", "silver", "copper") if rests_heal_all else ("gp", "sp", "cp")
    sturdy = edits.with_modifier(character, "max_hp", "Sturdy", 300)
    start = {"money": {large: 50}, "gear": (Gear(name=POTION, count=99),)}
    tables = parted(tmp_path, sturdy.changed(state=PlayState(wounds=150), **start))
    money, xp, potions, lamps, wounds, files = 5000, 0, 99, 0, 150, []
    for _ in range(3):
        # Each side's nights, and the wounds that it has taken since a rest that healed them all.
        nights, fresh = dict.fromkeys(tables, 0), dict.fromkeys(tables, 0)
        for _ in range(random.randrange(4, 16)):
            table, n = random.choice(tables), random.randint(1, 2)
            coin = random.choice((large, middle, small))
            match random.choice(("pay", "gain", "xp", "hurt", "hurt", "drink", "buy", "rest")):
                case "pay":
                    table.spend(**{coin: n})
                    money -= WORTH[coin] * n
                case "gain":
                    table.gain(**{coin: n})
                    money += WORTH[coin] * n
                case "xp":
                    table.earn(n)
                    xp += n
                case "hurt":
                    table.hurt(2 * n)
                    fresh[table] += 2 * n
                case "drink" if fresh[table] or not rests_heal_all:
                    table.drink()
                    fresh[table] -= 2
                    potions -= 1
                case "buy":
                    table.buy(f"Lamp for 3 {middle}")
                    money, lamps = money - 30, lamps + 1
                case "rest":
                    table.play(PassTime(days=n))
                    nights[table] += n
                    fresh[table] *= not rests_heal_all
        slept = max(nights.values())
        wounds = (wounds * (not slept) if rests_heal_all else wounds - slept) + sum(fresh.values())
        if random.random() < 0.5:
            files += [each.export() for each in tables]
            tables[0].take(files[-1])
            tables[1].take(files[-2])
        else:
            for sender, taker in (tables, tables[::-1]):
                files.append(sender.export())
                taker.take(files[-1])
        for table in tables:
            table.take(random.choice(files))
            own = table.own
            assert (worth(own.money), own.xp, own.state.wounds) == (money, xp, wounds)
            assert (table.left(POTION), table.left("Lamp")) == (potions, lamps)
            assert 5000 + sum(worth(line.coins) for line in latest_first(own.diary)) == money
