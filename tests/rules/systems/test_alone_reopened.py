"""Whatever state a command on a lone sheet ends in is the state that is saved and reopened."""

import random

import pytest

from support.cast import JO
from support.games import standard_rulebook
from support.starters import LARK, TAMSIN, VOSS, copy_of, hero, rulebook_of
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.state import Effect
from tablekeep_rules.editing.prep.fight_sync import in_state_of
from tablekeep_rules.engine import commands as do
from tablekeep_rules.engine.commands.alone import EndMyTurn, StartMyFight, StartMyTurn
from tablekeep_rules.engine.commands.attacked import Attacked
from tablekeep_rules.engine.fight import alone
from tablekeep_rules.engine.fight.downtime import downtime_fight
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.packs.samples import sample_of

STARTERS = {"embers": TAMSIN, "threshold": VOSS, "fortunes": LARK, "plain": hero("Ash")}


def opened(character, rulebook):
    fight = downtime_fight([character], rulebook)
    alone.seat(fight, fight[character.id], character.own_fight)
    return fight


def played(character, command, rulebook, dice):
    """Returns the character as its file then reads, and as the command left it."""
    draft = Draft(opened(character, rulebook), command, {}, dice.random)
    while draft.open:
        asked = draft.open[0]
        answer = dice.choice(list(asked.options))
        answers = draft.answers | {asked.key: (answer,) if asked.kind == "pick" else answer}
        draft = Draft(draft.before, command, answers, dice.random)
    who = draft.after[character.id]
    saved = in_state_of(character, who, "", 0).changed(own_fight=alone.remembered(draft.after, who))
    return Character.model_validate_json(saved.model_dump_json()), who


def any_command(fight, me, dice):
    who, game = fight[me], fight.rulebook.game
    conditions = [each.id for each in fight.rulebook.among("condition")]
    turn = EndMyTurn if fight.acting == me else StartMyTurn
    return dice.choice(
        [
            Attacked(me, me, 40, str(max(who.hp + dice.randint(-2, 8), 1))),
            do.Hurt((me,), max(who.hp + dice.randint(-2, 4), 1), ignore_armor=True),
            do.Restore((me,), dice.randint(1, 9)),
            do.SetHp(me, dice.randint(-4, who.max_hp)),
            do.AdjustPool(me, dice.choice([*game.pools, *game.stats]), dice.randint(-4, 2)),
            do.AddEffect((me,), Effect(dice.choice(conditions))),
            *(do.RemoveEffect(me, each) for each in who.effects[-1:]),
            *([turn(me)] * 2 if fight.round else [StartMyFight(me), do.NextTurn(), do.PassTime()]),
            do.End(),
        ]
    )


@pytest.mark.parametrize("game", [*BUILT_IN.ids, *STARTERS])
def test_a_character_reopens_as_each_command_left_it(game):
    if game in STARTERS:
        rulebook, party = rulebook_of(copy_of(game)), [STARTERS[game]]
    else:
        rulebook, party = standard_rulebook(game), sample_of(game).party
    for seed in range(60):
        dice, character, story = random.Random(seed), party[seed % len(party)], []
        for _ in range(10):
            story.append(any_command(opened(character, rulebook), character.id, dice))
            character, was = played(character, story[-1], rulebook, dice)
            now = opened(character, rulebook)[character.id]
            assert (now.hp, now.state) == (was.hp, was.state), story


def test_a_human_who_is_knocked_below_nothing_passes_out_and_bleeds_from_there():
    rulebook, jo, left = standard_rulebook(JO.system), JO, []
    blow = do.Hurt((JO.id,), opened(JO, rulebook)[JO.id].hp + 3, ignore_armor=True)
    for command in (blow, *[do.NextTurn()] * 4):
        jo, _ = played(jo, command, rulebook, random.Random(1))
        left.append(opened(jo, rulebook)[JO.id].hp)
    # She fights on to the end of her next turn, and bleeds from the one after.
    assert left == [-3, -3, -3, -4, -5]
