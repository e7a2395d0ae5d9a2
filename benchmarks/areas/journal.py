"""Starting, searching, opening a page and printing a folder, with 2,000 pages and 20 MB of text."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from random import Random
from time import perf_counter

from benchmarks.figure import Figure
from benchmarks.real_window import figures_of, start_in_b, until_painted

PAGES, PARAGRAPHS, SETTLING_MS = 2_000, 25, 7_000
_WORDS = "the salt king’s road runs under a grey tide where **gulls** wait for [[Page 7]] and 1d6"
_QUERY = "tide zebrawood"


def measure(b: float) -> Iterator[Figure]:
    from tablekeep_rules.library.library import Library
    from tablekeep_rules.packs.samples import sample_of

    campaign, party, encounters = sample_of("dsas")
    (library := Library()).save(campaign, *party, *encounters)
    without = start_in_b()
    random, folder = Random(1), library.journal(campaign).folder
    prose = _WORDS.split()[:10] * 10 + _WORDS.split()[10:]
    (folder / "Town").mkdir(parents=True)
    for n in range(PAGES):
        lines = [" ".join(random.choices(prose, k=82)) for _ in range(PARAGRAPHS)]
        lines += [_QUERY] * (n == PAGES - 1)
        path = ("Town/" if n < 5 else "") + f"Page {n}.md"
        (folder / path).write_text("\n\n".join(lines), encoding="utf-8")
    yield Figure("A start, against one with no pages", start_in_b() / without, "times", at_most=1.1)
    yield from figures_of(visit, campaign.id, b)


def visit(window, campaign_id: str, b: float) -> Iterator[Figure]:
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    def typing(where, field):
        typed = (partial(field.setText, _QUERY[: n + 1]) for n in range(len(_QUERY)))
        first, *rest = map(until_painted, typed)
        yield Figure(f"{where}, first key", first / b, at_most=0.3)
        yield Figure(f"{where}, slowest later key", max(rest) / b, at_most=0.3)

    window.workspace.set_campaign(campaign_id)
    QTest.qWait(SETTLING_MS)
    yield Figure("Open Ctrl+K", until_painted(partial(window.run, "search")) / b)
    QTest.qWait(300)
    palette = QApplication.activePopupWidget()
    yield from typing("Ctrl+K", palette.search)
    palette.close()
    screen = window.go("journal")
    QTest.qWait(2_000)
    yield from typing("The journal’s box", screen.search)
    opening = until_painted(partial(screen.reveal, "Page 900.md"))
    yield Figure("Open a page", opening / b, at_most=0.3)
    yield from _printing_a_folder(window, b)


def _printing_a_folder(window, b: float) -> Iterator[Figure]:
    from tablekeep.printing.booklet import compose_booklet
    from tablekeep.printing.options import Options
    from tablekeep_rules.editing.journal.booklet import Booklet

    targets = window.workspace.pages.targets
    paths = tuple(targets.folder.pages("Town"))
    town = Booklet("Town", paths, is_a_folder=True, ticked=paths, picks=lambda _: True)
    work = compose_booklet(town, targets, Options("booklet", "a4", for_players=True))
    moments = [perf_counter(), *(perf_counter() for _ in work), perf_counter()]
    yield Figure("Lay out a folder for the players", (moments[-1] - moments[0]) / b)
    longest = max(after - before for before, after in pairwise(moments))
    yield Figure("Its longest step", longest / b, at_most=0.3)
