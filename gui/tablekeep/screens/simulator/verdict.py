"""The verdict heads the simulator's panel."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, colour, scaled
from tablekeep.widgets.painting import paint_bar
from tablekeep_rules.dice.odds import percent
from tablekeep_rules.simulation.caveats import tactics_in_words
from tablekeep_rules.simulation.results import TOO_MANY_DEATHS
from tablekeep_rules.simulation.run import Run
from tablekeep_rules.simulation.setup import MOST_ROUNDS

_STEPS = 1000


class ChanceBar(QWidget):
    """This bar is filled up to a chance, with a bracket under the range that the true one is in."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedHeight(scaled(16))
        self.show_value(0, "muted")

    def show_value(self, chance: float, tone: str, span: tuple[float, float] | None = None) -> None:
        self.chance, self._tone, self._span = chance, tone, span
        self.setAccessibleDescription(percent(chance))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(scaled(120), self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        width, height = self.width(), self.height()
        with QPainter(self) as painter:
            track = QRectF(0, height / 5, width, height / 2)
            paint_bar(painter, track, round(self.chance * _STEPS), _STEPS, self._tone)
            if self._span:
                low, high = (1 + (width - 2) * end for end in self._span)
                ink, foot = colour("text"), height - 1
                painter.fillRect(QRectF(low, foot, high - low, 1), ink)
                for end in (low, high - 1):
                    painter.fillRect(QRectF(end, foot - 3, 1, 4), ink)


class VerdictCard(w.Card):
    """This card shows the verdict, the chance to win and how far the simulation has got."""

    def __init__(self) -> None:
        self.word, self.chance = w.title(), w.number()
        self.meaning = w.body(wrap=True)
        self.bar = ChanceBar("Chance to win")
        self.deaths = w.body(wrap=True)
        self.tactics = w.muted(wrap=True)
        self.status = w.caption(wrap=True)
        self.stop = w.button("Stop", kind="quiet", icon="pause")
        self.resume = w.button("Play", kind="quiet", icon="play", tip="Play all the fights")
        self.status.setMinimumHeight(self.stop.sizeHint().height())
        super().__init__(
            w.row((self.word, 1), self.chance, w.caption("to win"), gap=Space.XS),
            self.bar,
            self.meaning,
            self.deaths,
            self.tactics,
            w.row((self.status, 1), self.stop, self.resume),
            gap=Space.XS,
            margin=Space.M,
        )
        self.setAccessibleName("Verdict")
        self.tactics.hide()

    def forget(self) -> None:
        for label in (self.word, self.meaning, self.deaths):
            label.setText("")
        self.chance.setText("–")
        self.tactics.hide()
        self.bar.show_value(0, "muted")

    def show_value(
        self, run: Run, *, running: bool, is_early: bool = False, without: str = ""
    ) -> None:
        results = run.results
        self.stop.setVisible(running)
        self.resume.setVisible(not (running or run.done))
        of = f" of {run.fights:,}" if run.fights and not run.done else ""
        count = f"{results.fights:,}{of} {'evenings' if run.setup.later else 'fights'}"
        if not run.has_a_verdict:
            # The last verdict stays, greyed, so that the panel does not jump with each edit.
            self.word.setText(self.word.text() or "Playing…")
            self._tint("muted")
            self.bar.show_value(self.bar.chance, "muted")
            w.restyle(self.deaths, tone="muted")
            self.status.setText(count)
            return
        verdict, stuck = results.verdict, ""
        if results.stalemates:
            stuck = f" {percent(results.stalemates)} are undecided after {MOST_ROUNDS} rounds."
        self.word.setText(verdict.word)
        self.chance.setText(percent(results.party_wins))
        self._tint(verdict.tone)
        meaning = verdict.meaning + stuck
        self.meaning.setText(f"{without}: {meaning}" if without else meaning)
        self.deaths.setText(results.deaths)
        w.restyle(self.deaths, tone="danger" if results.someone_dies >= TOO_MANY_DEATHS else "")
        w.show_text(self.tactics, tactics_in_words(run.setup, run.plan, results))
        self.bar.show_value(results.party_wins, verdict.tone, results.interval)
        said = f"Likely {results.likely_range}, from {count}"
        self.status.setText(f"{said}. Still practising its tactics…" if is_early else said)

    def _tint(self, tone: str) -> None:
        for label in (self.word, self.chance):
            w.restyle(label, tone=tone)
