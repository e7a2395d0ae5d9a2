"""Every ability of every game, played with only what a lone sheet offers."""

import re
from itertools import product

import pytest

from support.cast import BRANN, VEX
from support.compiled import patches_the_engine
from support.games import standard_rulebook
from support.starters import LARK, TAMSIN, VOSS, copy_of, hero, rulebook_of
from tablekeep_rules.documents.character import Gear
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.engine.commands import AddEffect, End, PassTime, Rider, RollCheck, Use
from tablekeep_rules.engine.commands.alone import DropTarget, EndMyTurn, StartMyFight, StartMyTurn
from tablekeep_rules.engine.commands.attacked import Attacked
from tablekeep_rules.engine.fight import alone
from tablekeep_rules.engine.fight.downtime import downtime_fight
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.procedures.reactions import React
from tablekeep_rules.engine.procedures.steps import AbilityRun
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.packs.rules import Action, Trigger
from tablekeep_rules.packs.samples import sample_of
from tablekeep_rules.views import lines
from tablekeep_rules.views.attacked import attacked_form
from tablekeep_rules.views.callout import callout_of
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.views.turn import Intent, Turn

# These abilities build on something that no sample character has.
SUITED = {
    "Combat Finesse": BRANN.changed(stats=BRANN.stats | {"strength": 3, "agility": 8}),
    "Blessing of Prosperity": BRANN.changed(
        levels=(BRANN.levels[0].with_answer("picks", ("gift-of-the-naaru", "heal")),)
    ),
    "Augur 14: spell damage": VEX.changed(stats=VEX.stats | {"luck": 18}),
}


class Evening:
    """Plays commands as the sheet does, saving the character after each and taking every offer."""

    def __init__(self, character, luck, rulebook=None):
        self.character, self.luck = character, luck
        self.rulebook = rulebook or standard_rulebook(character.system)
        self.me, self.told, self.used = character.id, [], set()

    @property
    def sheet(self):
        fight = downtime_fight([self.character], self.rulebook)
        alone.seat(fight, fight[self.me], self.character.own_fight)
        return Sheet(fight, fight[self.me])

    def play(self, command):
        draft = Draft(self.sheet.fight, command, {}, lambda: self.luck)
        while answers := {
            each.key: answer
            for each in draft.questions
            if not each.answered and (answer := _answer(each)) is not None
        }:
            draft = Draft(draft.before, command, draft.answers | answers, lambda: self.luck)
        assert draft.complete
        call = callout_of(draft, self.me)
        self.told += [
            *draft.lines,
            call.brief,
            *call.for_the_gm,
            *(e.text for e in draft.questions),
        ]
        who = draft.after[self.me]
        own_fight = alone.remembered(draft.after, who)
        self.character = self.character.changed(state=who.state, own_fight=own_fight)

    def click(self, doing):
        sheet = self.sheet
        if doing.kind == "reaction":
            return self.play(React(self.me, doing.key))
        intent = doing if isinstance(doing, Intent) else Intent(doing.kind, doing.key)
        turn = Turn(sheet.fight, sheet.who, intent)
        if doing.kind == "rider":
            turn = Turn(sheet.fight, sheet.who, turn.attack_with(doing.key, ()))
        self.used |= {each.owned.entry.id for each in turn.chosen_riders}
        self.told += turn.obstacles
        command = turn.command
        return self.play(command._replace(targets=()) if isinstance(command, Use) else command)

    def scenes(self, entry):
        """Yields each thing that can happen, as commands to play from the start of a turn."""
        sheet, me = self.sheet, self.me
        usable = lines.usable_lines(sheet) + lines.other_action_lines(sheet)
        # The card of what answers a fall is refused to anyone who is on their feet.
        answers_a_fall = any(getattr(rule, "on", "") == "would-drop" for rule in entry.rules)
        for line in [] if answers_a_fall else usable + lines.entry_lines(sheet):
            if line.doing and (entry.name in SUITED or line.doing.key.split("/")[0] == entry.id):
                yield [line.doing, EndMyTurn(me), StartMyTurn(me)]
        for line in lines.attack_lines(sheet):
            yield [line.doing, DropTarget(me)]
            for chip in Turn(sheet.fight, sheet.who, Intent("attack", line.key)).riders:
                yield [Intent("attack", line.key, riders=(Rider(chip.key),))] * chip.applies
        form = attacked_form(sheet.who)
        kinds = [(), *((each,) for each in form.kinds)]
        for victim, reach, kind in product(form.victims, form.ranges or ["melee"], kinds):
            yield from ([Attacked(me, victim, 40, n, (reach, *kind))] for n in ("0", "9", "99"))
        yield [RollCheck(me, sheet.checks[0].key)]
        yield [End(), PassTime()]
        for each in self.rulebook.entries.values():
            if each.kind == "condition":
                yield [AddEffect((me,), Effect(each.id))]


def _answer(question):
    if question.kind == "offer":
        return True
    if question.open:
        first = next(iter(question.options))
        return (first,) if question.kind == "pick" else first
    return None


def abilities():
    for system in BUILT_IN.ids:
        for entry in standard_rulebook(system).entries.values():
            acts = any(isinstance(rule, Action | Trigger) for rule in entry.rules)
            if acts and entry.kind not in ("basics", "condition") and "foe" not in entry.tags:
                yield pytest.param(system, entry, id=f"{system} {entry.id}")


def holders(system, entry):
    for each in [SUITED[entry.name]] if entry.name in SUITED else sample_of(system).party:
        if entry.kind == "item":
            yield each.changed(gear=(Gear(id=entry.id), *each.gear))
        elif each.levels:
            first, *later = each.levels
            yield each.changed(
                levels=(first.with_answer("picks", (*first.picked("picks"), entry.id)), *later)
            )


@patches_the_engine
@pytest.mark.parametrize(("system", "entry"), list(abilities()))
def test_an_ability_takes_effect_from_a_lone_sheet(system, entry, monkeypatch):
    ran, run = set(), AbilityRun.run

    def noting(self, steps):
        ran.add(self.owned.entry.id)
        run(self, steps)

    monkeypatch.setattr(AbilityRun, "run", noting)
    for holder, luck in product(holders(system, entry), (0.9, 0.0)):
        opening = Evening(holder, luck)
        opening.play(StartMyFight(holder.id))
        opening.play(StartMyTurn(holder.id))
        for scene in opening.scenes(entry):
            evening = Evening(opening.character, luck)
            for step in scene:
                (evening.click if isinstance(step, lines.Doing | Intent) else evening.play)(step)
            # A stand-in's made-up HP must never reach the player.
            assert not re.search(r"[0-9]{5}", " ".join(evening.told))
            if entry.id in ran | evening.used:
                return
    pytest.fail(f"Nothing on the sheet sets off {entry.name}.")


def wounds_after(starter, character, roll, damage):
    evening = Evening(character, 0.99, rulebook_of(copy_of(starter)))
    evening.play(Attacked(character.id, character.id, roll, damage))
    return evening.character.state.wounds, evening.sheet


@pytest.mark.parametrize(("successes", "wounds"), [(1, 0), (3, 2 + (3 - 1))])
def test_in_embers_successes_beyond_a_guard_of_one_add_to_the_damage(successes, wounds):
    assert wounds_after("embers", TAMSIN, successes, "2")[0] == wounds


@pytest.mark.parametrize(("starter", "character"), [("threshold", VOSS), ("fortunes", LARK)])
def test_a_roll_that_does_not_depend_on_the_target_is_not_asked_for(starter, character):
    wounds, sheet = wounds_after(starter, character, None, "5")
    assert not attacked_form(sheet.who).asks_for_roll
    assert wounds == 5 - sheet.who.number("armor")


@pytest.mark.parametrize(("roll", "wounds"), [(0, 0), (30, 3)])
def test_in_the_plain_game_the_roll_is_set_against_armour(roll, wounds):
    assert wounds_after("plain", hero("Ash"), roll, "3")[0] == wounds
