"""The campaign, foes and encounters screens on a large library."""

from collections.abc import Iterator
from pathlib import Path
from subprocess import check_output
from sys import executable
from tempfile import TemporaryDirectory

from benchmarks.figure import Figure
from benchmarks.timing import seconds

SCREENS = ("campaign", "foes", "encounters")
SETTLING_MS = 1_500
TARGETS = {"Open": 0.5, "Search": 0.25, "Show": 0.25, "List": 1}


def measure(b: float) -> Iterator[Figure]:
    from benchmarks.areas.library import fill
    from tablekeep_rules.prep.samples import sample_of

    with TemporaryDirectory() as scratch:
        campaign, party, encounters = sample_of("dsas")
        fill(Path(scratch), characters=500, foes=1_000).save(campaign, *party, *encounters)
        # A process each, so that no screen finds its modules imported by another.
        for screen_id in SCREENS:
            script = f"from {__name__} import visit; visit({scratch!r}, {screen_id!r})"
            output = check_output(
                [executable, "-c", script], text=True, cwd=Path(__file__).parents[2]
            )
            for line in output.splitlines():
                name, taken = line.split("\t")
                yield Figure(name, float(taken) / b, at_most=TARGETS.get(name.split()[0]))


def visit(folder: str, screen_id: str) -> None:
    """From the first screen, once that has settled and the library has been read."""
    import os

    os.environ["TABLEKEEP_LIBRARY"] = folder
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from tablekeep.shell.preferences import Preferences
    from tablekeep.shell.window import MainWindow
    from tablekeep.workspace import Workspace
    from tablekeep_rules.files.library import Library
    from tablekeep_rules.prep.samples import cover_of

    app, workspace = QApplication([]), Workspace(Library(Path(folder)))
    workspace.set_campaign(cover_of("dsas").campaign_id)
    window = MainWindow(workspace, Preferences())
    window.start()
    QTest.qWait(SETTLING_MS)

    def report(name, action):
        taken = seconds(lambda: (action(), app.processEvents()), repeats=1)
        print(name, taken, sep="\t", flush=True)

    report(f"Open {screen_id} with 500 characters and 1,000 foes", lambda: window.go(screen_id))
    if screen_id == "encounters":
        report("Then add the simulator beside it", lambda: window.current_screen.simulator)
    if screen_id == "foes":
        foes = window.current_screen.list
        report("Search 1,000 foes", lambda: window.search_field().setText("foe 7"))
        report("Show another foe", lambda: foes.select(foes.proxy.items[9].id))
        window.search_field().clear()
        more = [foes.current.changed(id=f"new-{n}", name=f"Import {n}") for n in range(5_000)]
        workspace.save(*more)
        report("List 5,000 imported foes", lambda: None)
    window.hide()
    workspace.close()
