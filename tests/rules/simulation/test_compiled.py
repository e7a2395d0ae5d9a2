"""Compares the compiled rules with their source, under `bootstrap.py test-compiled`."""

import os
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

from support.compiled import COMPILED
from tablekeep_rules.engine import resolver
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.packs.samples import sample_of
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Simulator

ROOT = Path(__file__).resolve().parents[3]
FOLDERS = ("rules", "resources", "tests")
pytestmark = pytest.mark.skipif(not COMPILED, reason="Nothing is compiled")


def account_of(system):
    """The results of each sample encounter, and the logs of some of its fights."""
    sample, lines = sample_of(system), []
    for encounter in sample.encounters:
        setup = Setup(encounter, tuple(sample.party), BUILT_IN.rulebook(system), tactics=())
        simulator = Simulator(setup)
        results = simulator.play(range(1, 41))
        lines += [str(sorted(each.items())) for each in (results.rounds, results.left)]
        lines += [line for number in range(1, 6) for line in simulator.replay(number).lines]
    return [ascii(line) for line in lines]


def test_nothing_compiled_counts_on_a_cached_property():
    # mypyc makes a plain property of it, which gives the same results far more slowly.
    for library in Path(resolver.__file__).parents[1].rglob(f"*{EXTENSION_SUFFIXES[0]}"):
        source = library.with_name(library.name.replace(EXTENSION_SUFFIXES[0], ".py"))
        assert "@cached_property" not in source.read_text("utf-8"), source.name


@pytest.mark.parametrize("system", BUILT_IN.ids)
def test_a_seed_gives_the_same_fights_compiled_and_not(system):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(str(ROOT / each) for each in FOLDERS)}
    printed = subprocess.check_output(
        [sys.executable, __file__, system], env=environment, text=True
    )
    where, *account = printed.splitlines()
    assert where == "resolver.py"
    assert account == account_of(system)


if __name__ == "__main__":
    print(Path(resolver.__file__).name, *account_of(sys.argv[1]), sep="\n")
