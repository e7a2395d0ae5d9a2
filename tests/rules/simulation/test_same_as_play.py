"""A simulated fight, and the same commands and answers at the table, end alike."""

from itertools import chain
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.games import SYSTEM_IDS
from support.setups import sample_setup
from tablekeep_rules.building import random_character
from tablekeep_rules.engine.answers import Answers
from tablekeep_rules.engine.commands import apply
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.simulation.simulator import Simulator

ONLY_A_TABLE_SAYS_YES = "Half damage all the same"


class Spent(int):
    """Points that were spent on a roll. A simulation passes over those that it does not spend."""


def noted(question):
    def ask(self, *arguments):
        answer = getattr(self.policy, question)(*arguments)
        self.answers.append(tuple(c.id for c in answer) if question == "pick" else answer)
        return answer

    return ask


class Listening(Answers):
    """Passes each question on to the policy, and notes its answer."""

    roll, offer, amend, choose, pick = map(noted, ("roll", "offer", "amend", "choose", "pick"))

    def __init__(self, policy):
        super().__init__(policy.random)
        self.policy, self.answers = policy, []

    def meet(self, summoned):
        self.policy.meet(summoned)

    def read(self, *written):
        self.policy.read(*written)

    def confirm(self, who, text, default):
        answer = self.policy.confirm(who, text, default)
        if text != ONLY_A_TABLE_SAYS_YES:
            self.answers.append(answer)
        return answer

    def points(self, spending):
        if spent := self.policy.points(spending):
            self.answers.append(Spent(spent))
            self.answers[-1].who = spending.who.id
        return spent


def at_the_table(fight, command, answers):
    """A simulation passes over what only a table would say yes to."""
    draft, place = Draft(fight, command), 0

    def passed_over(question):
        return question.text.startswith(("Luck on ", ONLY_A_TABLE_SAYS_YES))

    for answer in answers:
        asked = draft.all_questions
        if not isinstance(answer, Spent):
            place = next(n for n in range(place, len(asked)) if not passed_over(asked[n]))
        elif asked[place].who != answer.who:
            place += 1
        if asked[place].needed or asked[place].answer != answer:
            draft = draft.answering(
                {asked[place].key: int(answer) if type(answer) is Spent else answer}
            )
        place += 1
    assert draft.complete and all(map(passed_over, draft.all_questions[place:]))
    return draft


def state_of(fight):
    return fight.round, fight.acting, [(each.id, each.hp, each.state) for each in fight]


@pytest.mark.parametrize("system", SYSTEM_IDS)
@settings(max_examples=8)
@given(seed=st.integers(0, 10**6), level=st.integers(1, 6), encounter=st.integers(0, 2))
def test_a_simulated_fight_and_the_same_fight_in_play_end_alike(system, seed, level, encounter):
    setup, random = sample_setup(system, encounter), Random(seed)
    party = [random_character(setup.rulebook, level, random).changed(id=name) for name in "abc"]
    setup = setup._replace(party=tuple(party), seed=seed, tactics=())
    simulated_fight, played, log = Simulator(setup).simulated_fight(1), setup.opening(), []
    for command in chain(simulated_fight.commands(), simulated_fight.aftermath(goes_on=False)):
        listening = Listening(simulated_fight.policy)
        apply(simulated_fight.fight, command, listening, explains=False)
        draft = at_the_table(played, command, listening.answers)
        played, log = draft.after, log + draft.lines
        assert state_of(played) == state_of(simulated_fight.fight)
    assert Simulator(setup).replay(1).lines == log


@pytest.mark.parametrize("system", SYSTEM_IDS)
def test_a_fight_does_not_depend_on_those_played_before_it(system):
    setup = sample_setup(system)._replace(tactics=())
    seasoned = Simulator(setup)
    seasoned.play(range(100, 130))
    for number in (1, 2, 3):
        assert seasoned.replay(number) == Simulator(setup).replay(number)
