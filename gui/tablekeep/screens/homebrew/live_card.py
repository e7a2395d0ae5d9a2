"""The entry as a player will meet it, worked out for a sample character."""

from __future__ import annotations

from collections.abc import Sequence

from tablekeep import widgets as w
from tablekeep.theme import Space
from tablekeep_rules.documents.character import Character
from tablekeep_rules.editing.homebrew.entry_preview import tried
from tablekeep_rules.packs.entries import Entry
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.sheet import headline


class LiveCard(w.Card):
    """Shows what the entry being edited does for a sample character."""

    def __init__(self) -> None:
        super().__init__(title="Try it out")
        self._shown: tuple[Entry | None, Rulebook] | None = None
        self._samples: dict[str, Character] = {}
        self._sample = w.DropDown[str]("Sample character")
        self._sample.chosen.connect(self._draw)
        self._result = w.column(gap=Space.S)
        w.add(self.body, self._sample, self._result)

    def set_samples(self, samples: Sequence[Character]) -> None:
        self._samples = {each.id: each for each in samples}
        self._sample.set_options((key, each.shown_name) for key, each in self._samples.items())

    def show_value(self, entry: Entry | None, rulebook: Rulebook) -> None:
        self._shown = entry, rulebook
        self._draw()

    def _draw(self) -> None:
        w.clear(self._result)
        entry, rulebook = self._shown or (None, None)
        if entry is None or rulebook is None:
            waiting = "This entry is out of play until the mistake marked in red is mended."
            w.add(self._result, w.body(waiting, tone="danger", wrap=True))
            return
        sample = self._samples[self._sample.value or ""]
        trial = tried(entry, sample, rulebook)
        w.add(self._result, w.caption(headline(sample, rulebook), wrap=True), w.divider())
        chips = [w.Chip(label, "accent") for label in trial.labels]
        chips += [w.Chip("Homebrew", "warn")] if entry.pack else []
        w.add(self._result, w.heading(entry.name, wrap=True), w.FlowLayout(*chips, gap=Space.XS))
        for words, tone in ((entry.text, ""), (trial.worked, "accent")):
            if words:
                w.add(self._result, w.body(words, tone=tone, wrap=True))
        if entry.kind == "ability" and not (entry.text or trial.worked):
            advice = "Describe it, or its sheet and its card will show only the name and the cost."
            w.add(self._result, w.caption(advice, tone="warn", wrap=True))
        if trial.changes:
            lines = w.body("\n".join(map(str, trial.changes)), wrap=True)
            w.add(self._result, w.divider(), w.section("On the sheet"), lines)
        if trial.story:
            told = [w.caption(line, tone="text", wrap=True) for line in trial.story]
            w.add(self._result, w.divider(), w.section("In a practice fight"), *told)
