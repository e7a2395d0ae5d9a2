"""The wait for a verdict, a count and a first estimate; rounds played for each B; memory."""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from benchmarks.figure import Figure
from benchmarks.timing import SHIPPED_AS, in_b, quick, run_as_shipped, seconds
from tablekeep.shell.preferences import settings_folder
from tablekeep_rules.documents.campaign import Encounter, Group
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.packs.registry import BUILT_IN
from tablekeep_rules.packs.samples import sample_of
from tablekeep_rules.simulation.balance import CountSearch
from tablekeep_rules.simulation.results import Results
from tablekeep_rules.simulation.run import BATCH, Run
from tablekeep_rules.simulation.setup import Setup
from tablekeep_rules.simulation.simulator import Simulator
from tablekeep_rules.simulation.workers import Workers

# A quick run plays a fifth of the fights.
SHORTER = 5 if quick() else 1
FEW, MANY = 500 // SHORTER, 2000 // SHORTER


def hero(race: str, class_id: str, level: int, stats: str, kit: str, picks: str = "") -> Character:
    levels = [{"class": class_id, "picks": picks.split()}]
    levels += [{"class": class_id, "hp_roll": 5}] * (level - 1)
    bought = dict(zip(("strength", "agility", "spirit"), map(int, stats), strict=True))
    fields = {"system": "dsas", "name": class_id, "race": race, "kit": f"{kit}-kit"}
    return Character.model_validate(
        fields | {"stats": bought, "levels": levels, "choices": {"academic-study": "fire"}}
    )


def against_four(party: list[Character], hp: int, damage: str) -> Setup:
    block = {"values": {"max_hp": hp, "ac": 4}, "attacks": [{"damage": damage}]}
    foe = Foe.model_validate({"system": "dsas", "name": "Orc", **block})
    encounter = Encounter(system="dsas", groups=(Group(foe=foe, count=4),))
    return Setup(encounter, tuple(party), BUILT_IN.rulebook("dsas"))


def plain() -> Setup:
    party = [hero("", "marksman", 3, "732", "aggressors") for _ in range(4)]
    return against_four(party, 19, "1d7+3")


def level_five() -> Setup:
    """Each has five abilities and a racial trait, against foes that make a fight of it."""
    picks = (
        "intercept overpowering-blow danger-sense rallying-cry mocking-blow",
        "back-swing last-stand bloodbath death-or-glory intimidate",
        "heal empower-spell meditation blood-to-mana protective-blessing",
        "steady-shot headshot take-aim explosive-shot armshot",
    )
    party = [
        hero("bronzebeard-dwarf", "sentry", 5, "732", "guardians", picks[0]),
        hero("human", "savage", 5, "832", "aggressors", picks[1]),
        hero("gnome", "spellcaster", 5, "238", "apprentices", picks[2]),
        hero("goblin", "marksman", 5, "283", "scouts", picks[3]),
    ]
    return against_four(party, 90, "2d8+9")


def measure(b: float) -> Iterator[Figure]:
    # The window leaves this folder, where `simulate` then keeps the games that it has read.
    settings_folder().mkdir(exist_ok=True)
    samples = {system: sample_of(system) for system in BUILT_IN.ids}
    verdicts = [verdict_in_b(s.party, each) for s in samples.values() for each in s.encounters]
    yield Figure(f"A sample's verdict {SHIPPED_AS}, the median", median(verdicts), at_most=6)
    yield Figure(f"A sample's verdict {SHIPPED_AS}, the slowest", max(verdicts))
    with Workers() as workers:
        yield Figure("First estimate, with workers to start", first_estimate(workers, plain()) / b)
        play(workers, Run(plain(), 100))

        def pace(name: str, setup: Setup, fights: int, at_least: int | None = None) -> Figure:
            start = perf_counter()
            rounds = play(workers, Run(setup._replace(tactics=()), fights // SHORTER)).total_rounds
            return Figure(name, rounds * b / (perf_counter() - start), "rounds/B", None, at_least)

        yield pace("Four against four, plain attacks", plain(), 5000, 4300)
        yield pace("A level 5 party using its abilities", level_five(), 2000)
        for system, sample in samples.items():
            setup = Setup(sample.encounters[1], tuple(sample.party), BUILT_IN.rulebook(system))
            wait = seconds(partial(find_the_count, workers, setup), repeats=1)
            yield Figure(f"Find the count, {setup.rulebook.game.short}", wait / b, at_most=20)
        wait = first_estimate(workers, level_five(), repeats=5)
        yield Figure("First estimate after an edit", wait / b, at_most=4)
    yield Figure(
        f"Memory after {MANY:,} fights against {FEW}", memory_growth(), "times", at_most=1.25
    )


def verdict_in_b(party: list[Character], encounter: Encounter) -> float:
    with TemporaryDirectory() as folder:
        files = {Path(folder, f"{each.id}.json"): each for each in (*party, encounter)}
        for path, document in files.items():
            path.write_bytes(document.to_json())
        run = partial(run_as_shipped, "simulate", *map(str, files))
        run()
        return in_b(partial(seconds, run, repeats=1), repeats=3)


def play(workers: Workers, run: Run) -> Results:
    """The workers alone play, as they do for the window."""
    workers.begin(run)
    while workers.busy:
        workers.wait()
        workers.collect()
    return run.results


def find_the_count(workers: Workers, setup: Setup) -> None:
    """It counts the largest group, which is the one that the window offers."""
    counts = [group.count * (group.side == "foes") for group in setup.encounter.groups]
    search = CountSearch(setup, counts.index(max(counts)))
    while not search.done:
        play(workers, search.next_run())


def first_estimate(workers: Workers, setup: Setup, repeats: int = 1) -> float:
    """An edit calls off what was under way, and the window looks as often as this does."""

    def edit() -> None:
        workers.begin(Run(setup._replace(tactics=()), BATCH), Run(setup))
        while not workers.collect():
            sleep(0.005)

    return seconds(edit, repeats=repeats)


def memory_growth() -> float:
    tracemalloc.start()
    simulator = Simulator(plain())
    simulator.play(range(FEW))
    early = tracemalloc.get_traced_memory()[1]
    simulator.play(range(FEW, MANY))
    late = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return late / early
