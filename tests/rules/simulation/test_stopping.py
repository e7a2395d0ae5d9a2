from collections import Counter
from math import comb
from random import Random

import pytest

from tablekeep_rules.simulation.results import MARGIN, Results
from tablekeep_rules.simulation.run import BATCH, Run, is_settled


def flipped(chance, random, fights=None):
    run = Run(None, fights)
    while numbers := run.take():
        wins = sum(random() < chance for _ in numbers)
        run.record(numbers, Results(Counter(win=wins, loss=len(numbers) - wins)))
    return run.results


@pytest.mark.parametrize("chance", [0.5, 0.86, 0.95, 0.995])
def test_the_interval_holds_a_coins_true_chance(chance):
    random = Random(1).random
    intervals = [flipped(chance, random).interval for _ in range(150)]
    assert all(high - low <= 2 * MARGIN + 1e-9 for low, high in intervals)
    # A true 95% falls below this in one sample of a hundred.
    assert sum(low <= chance <= high for low, high in intervals) >= 136


def coverage(chance):
    """Sums every way that the flips can go, with no sampling."""
    batch = [comb(BATCH, k) * chance**k * (1 - chance) ** (BATCH - k) for k in range(BATCH + 1)]
    going, fights, covered = {0: 1.0}, 0, 0
    while going:
        fights, reached = fights + BATCH, Counter()
        for wins, share in going.items():
            for more, odds in enumerate(batch):
                reached[wins + more] += share * odds
        ended = {wins for wins in reached if is_settled(wins, fights)}
        covered += sum(reached[wins] for wins in ended if abs(wins / fights - chance) <= MARGIN)
        going = {wins: p for wins, p in reached.items() if wins not in ended and p > 1e-7}
    return covered


def test_the_coverage_is_95_percent_or_more_at_every_chance():
    assert min(coverage(0.5 + step / 61.1) for step in range(31)) >= 0.95


def test_a_sure_thing_settles_soonest_and_a_set_number_is_played_exactly():
    random = Random(1).random
    assert flipped(1, random).fights < 200 < 1000 < flipped(0.5, random).fights < 1200
    for fights in (1, 21, 3333):
        results = flipped(1, random, fights)
        assert (results.fights, results.settled) == (fights, False)


def test_batches_played_ahead_or_in_pieces_change_nothing():
    run = Run(None)
    batches = [run.take() for _ in range(12)]
    for numbers in reversed(batches):
        # Only the fights beyond those that a sure thing needs are lost.
        outcome = "win" if numbers[0] < 200 else "loss"
        run.record(numbers, Results(Counter({outcome: 7})))
        run.record(run.take(), Results(Counter({outcome: BATCH - 7})))
    assert run.done and run.results == flipped(1, Random(1).random)
