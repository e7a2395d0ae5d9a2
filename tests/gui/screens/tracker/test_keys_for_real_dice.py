"""A whole round with real dice takes few more keys than the dice have digits."""

from itertools import cycle

from PySide6.QtCore import Qt

from support.cast import character, foe
from support.tracker import Gm

PARTY = [
    character("deeds", f"{player}{n}", player=player)
    for player in ("Sam", "Kit", "Lou", "Max")
    for n in range(4)
]
HALF = {"check": "reflex", "needs": 11, "half": True}
MILLER = foe(
    "deeds",
    "Miller",
    20,
    attacks=[
        {"name": "Flail", "damage": "1d6"},
        {"name": "Flour", "damage": "2d4", "area": True, "save": HALF},
    ],
    ac=13,
    extra_actions=1,
    phases=[{"name": "Enraged", "at": 50}],
)


class Judge:
    """This GM presses a key besides a die's digits only when the window waits for one."""

    def __init__(self, window, foes):
        self.gm = gm = Gm.setting_up(window, PARTY, foes, bestiary=[MILLER])
        gm.start_by_sides()
        self.typed, self.dice = "", 0
        self._d20s = cycle([15, 7, 19, 3, 11, 8, 13, 2, 17, 10, 5, 14])
        self._others = cycle([3, 2, 3])

    def keys(self, text):
        self.typed += text
        assert len(self.typed) < 200, self.typed
        self.gm.keys(text)

    def throw(self):
        """Types every die that is asked for."""
        page = self.gm.page
        while not page.draft_panel.draft.complete:
            roll = page.draft_panel.draft.open[0]
            if "Roll" not in self.gm.asked and self.gm.focused is not page.gm_panel.acting.as_group:
                self.keys("\r")
            asked = self.gm.focused, page.draft_panel.draft.command
            faces = [
                next(self._d20s if d.sides == 20 else self._others)
                for d in roll.dice.thrown
                for _ in range(d.number)
            ]
            self.dice += len(faces)
            self.keys(str(sum(faces)))
            group = page.runner.group
            done = group.turn.complete if group else page.draft_panel.draft.complete
            if not done and asked == (self.gm.focused, page.draft_panel.draft.command):
                self.keys("\r")

    def play_group(self):
        if self.gm.focused is not self.gm.page.gm_panel.acting.as_group:
            self.keys("e")
        self.throw()
        while self.gm.page.runner.group:
            self.keys("\r")


def test_sixteen_villagers_against_ten_foes(window):
    judge = Judge(window, "Beastman x10 hp 3 ac 12 1d6")
    for _ in range(5):
        judge.play_group()
    assert judge.gm.page.running.fight.round == 2
    # Besides digits: one E, five to accept, two to decline morale and one after a d20's 2.
    assert (judge.dice, len(judge.typed)) == (31, 52)


def test_sixteen_villagers_against_a_boss_with_two_phases(window):
    judge = Judge(window, "Miller")
    gm = judge.gm
    for _ in range(4):
        judge.play_group()
    assert gm.chips("Miller") == ["Phase: Enraged"]
    gm.select("Kit0")
    judge.keys("g")
    judge.throw()
    judge.keys("\r")
    judge.throw()
    judge.keys("n")
    assert (judge.dice, len(judge.typed)) == (31, 51)
    assert gm.page.running.fight.round == 2


def test_r_rolls_the_next_group_and_escape_lets_its_first_act_alone(window):
    gm = Judge(window, "Ogre hp 30 ac 10 1d6").gm
    gm.page.runner.panel.random = lambda: 0.2
    gm.keys("er\rr\r")
    assert gm.acting == "Lou0"
    gm.key(Qt.Key.Key_Escape)
    gm.keys("153n")
    assert (gm.acting, gm.hp("Ogre")) == ("Lou1", 27)
