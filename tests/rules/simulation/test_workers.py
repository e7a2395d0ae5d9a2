import multiprocessing
import os
import subprocess
import sys
from multiprocessing.connection import wait

import pytest

from support.cast import BRANN, GNOLL, foe
from support.setups import loaded_modules, sample_setup, setup_of, simulate
from tablekeep_rules.documents.campaign import Group
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.simulation.pool import ProcessPool
from tablekeep_rules.simulation.run import Run
from tablekeep_rules.simulation.simulator import Simulator
from tablekeep_rules.simulation.workers import Workers

DUEL = setup_of([BRANN], GNOLL, house={"least-damage": "one"})


@pytest.fixture(scope="module")
def workers():
    with Workers(3) as three:
        yield three


def played(workers, setup, fights, progress=lambda _: None):
    """Plays in the workers alone, as the window does."""
    workers.begin(run := Run(setup, fights))
    while workers.busy:
        workers.wait()
        for each in workers.collect():
            progress(each)
    return run.results


def process_of(pool):
    pid = pool.start().submit(os.getpid).result()
    return next(each for each in multiprocessing.active_children() if each.pid == pid)


def has_ended(process):
    return bool(wait([process.sentinel], 10))


def test_a_seed_gives_the_same_result_on_any_number_of_cores(workers):
    setup = sample_setup("dsas")._replace(tactics=())
    assert played(workers, setup, 40) == simulate(setup, 40)
    assert played(workers, DUEL, 2) == simulate(DUEL, 2)


def test_a_verdict_settles_at_the_same_fight_whoever_plays(workers):
    setup = setup_of([BRANN], GNOLL, foe("dsas", "Boar", 9, "1d8+3"))
    alone, helped = Run(setup), Run(setup)
    Workers(0).finish(alone)
    workers.finish(helped)
    assert alone.results.settled and alone.results == helped.results == played(workers, setup, None)
    assert alone.results.outcomes == simulate(setup, alone.results.fights).outcomes


def test_many_setups_are_played_at_once_and_each_is_reported(workers):
    runs, finished = [Run(DUEL._replace(seed=seed), 30) for seed in range(9)], []
    workers.finish(*runs, progress=lambda run: run.done and finished.append(run))
    assert sorted(finished, key=runs.index) == runs
    assert [run.results for run in runs] == [simulate(run.setup, 30) for run in runs]


def test_a_cancelled_run_leaves_nothing_in_the_next(workers):
    def cancel(results):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        played(workers, sample_setup("deeds")._replace(tactics=()), 1_000_000, cancel)
    assert played(workers, DUEL, 50) == simulate(DUEL, 50)


def test_a_fight_too_long_to_wait_for_is_cut_short():
    horde = setup_of([BRANN], Group(foe=foe("dsas", "Gnat", 99, "0"), count=999))
    with Workers(1) as workers:
        first = process_of(workers)
        workers.begin(Run(horde, 1))
        workers.wait()
        workers.collect()
        assert played(workers, DUEL, 5) == simulate(DUEL, 5)
        assert has_ended(first)


def test_a_refusal_comes_back_as_a_message(workers):
    with pytest.raises(TablekeepError, match="needs a party"):
        played(workers, DUEL._replace(party=()), 10)


def test_a_worker_has_no_qt_even_if_the_program_has():
    import PySide6.QtCore  # noqa: F401

    worker = ProcessPool()
    worker.give(loaded_modules)
    while not (arrived := worker.collect()):
        worker.wait()
    worker.close()
    assert "tablekeep_rules.simulation.simulator" in arrived[0] and "PySide6" not in arrived[0]


def test_a_worker_that_dies_is_reported_and_replaced():
    with Workers(1) as workers:
        first = process_of(workers)
        with pytest.raises(TablekeepError, match="stopped before"):
            played(workers, DUEL, 1_000_000, lambda _: first.kill())
        assert played(workers, DUEL, 5).fights == 5
        second = process_of(workers)
    assert has_ended(second)


HOST = """
from tablekeep_rules.simulation.run import Run
from support.setups import sample_setup
from tablekeep_rules.simulation.simulator import Simulator
from tablekeep_rules.simulation.workers import Workers
def tell(results):
    print("playing", flush=True)
Workers(2).finish(Run(sample_setup("dsas", 0), 1_000_000), progress=tell)
"""


def test_workers_end_with_a_program_that_is_killed(request):
    tests = request.config.rootpath / "tests"
    with subprocess.Popen([sys.executable, "-c", HOST], stdout=subprocess.PIPE, cwd=tests) as host:
        assert host.stdout.readline().strip() == b"playing"
        host.kill()
        # The workers share its output, which therefore ends only when they all have.
        host.communicate(timeout=30)


@pytest.mark.parametrize("system", ["dsas", "deeds", "steven-universe"])
def test_what_an_earlier_simulator_worked_out_changes_no_fight(system):
    setup = sample_setup(system)._replace(tactics=())
    earlier = Simulator(setup)
    earlier.play(range(5))
    first = setup.encounter.groups[0]
    groups = (first.changed(side="party"), *setup.encounter.groups, first)
    edited = setup._replace(encounter=setup.encounter.changed(groups=groups)).with_count(1, 5)
    later = Simulator(edited, earlier)
    assert next(iter(later.opening)).profile is next(iter(earlier.opening)).profile
    assert [*map(later.replay, range(5))] == [*map(Simulator(edited).replay, range(5))]


def test_fights_are_handed_out_a_few_at_a_time_and_each_once():
    run = Run(DUEL, 50)
    shares = [*iter(run.take_a_few, range(0))]
    assert max(map(len, shares)) == 5 and [n for each in shares for n in each] == [*range(1, 51)]


def test_one_late_batch_does_not_have_the_others_play_on_without_end():
    run, simulator = Run(DUEL._replace(tactics=())), Simulator(DUEL._replace(tactics=()))
    late = run.take()
    for _ in range(20):
        if numbers := run.take():
            run.record(numbers, simulator.play(numbers))
    assert not run.take() and not run.done
    run.record(late, simulator.play(late))
    assert run.done or run.take()
