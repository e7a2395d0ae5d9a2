"""A campaign's page has a card for its calendar and one for its encounters."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.encounters import playing
from tablekeep.shell.screen import NEW
from tablekeep.theme import Space
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Campaign, Encounter
from tablekeep_rules.documents.fight import SavedFight
from tablekeep_rules.editing.prep.encounters import Status, status_of
from tablekeep_rules.wording import counted

_MOST_LISTED = 8
_ORDER: tuple[Status, ...] = ("running", "planned", "fled", "lost", "done")


class CalendarCard(w.Card):
    """This card shows the campaign's day, and lets the GM set it or pass time."""

    # The label of the step that moved time on.
    passed = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._day, self._hour = w.number(), w.caption()
        super().__init__(
            w.row(
                w.column(self._day, self._hour, gap=0),
                w.icon_button("edit", "Set the day", self._ask_for_day),
                w.STRETCH,
                w.button("Rest", partial(self._pass, "rest"), icon="moon"),
                w.button("Pass time", partial(self._pass, "time"), icon="clock"),
            ),
            margin=Space.M,
        )

    def show_value(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._day.setText(f"Day {campaign.day:,}")
        hours = campaign.hours_into_day
        self._hour.setText(f"{counted(hours, 'hour')} after dawn" if hours else "Dawn")

    def _pass(self, kind: str) -> None:
        from tablekeep.play.rest import RestPanel

        panel = RestPanel(self._workspace)
        panel.show_party(self._workspace.party(self._campaign), self._campaign)
        panel.choose(kind)
        dialog = w.Dialog(self, "Time passes", panel)
        w.restyle(dialog.confirm, kind="plain")
        dialog.confirm.setDefault(False)
        panel.done.connect(self.passed)
        panel.done.connect(lambda: dialog.accept())
        panel.left.connect(lambda: dialog.reject())
        w.open_once(dialog)

    def _ask_for_day(self) -> None:
        day = w.NumberField("Day", self._campaign.day, low=1, high=999_999)
        advice = w.muted("Only the counter moves: nobody rests, and no effect ends.", wrap=True)
        w.open_once(
            w.Dialog(self, "Set the day", day, advice, action="Set"),
            lambda: self._workspace.save(self._campaign.on_day(day.value()), label="Set the day"),
        )


class EncountersCard(w.Card):
    """This card lists the campaign's encounters, running ones first and finished ones last."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._shown: object = None
        self._rows = w.column(gap=Space.XS)
        super().__init__(self._rows, w.STRETCH, title="Encounters", margin=Space.M)
        new = partial(workspace.navigate.emit, "encounters", NEW)
        w.add(self.header, w.button("New encounter", new, kind="quiet", icon="plus"))

    def show_value(self, campaign: Campaign) -> None:
        fights = self._workspace.documents(SavedFight)
        encounters = playing.encounters_in(self._workspace, campaign)
        listed = [(each, status_of(each, fights)) for each in encounters]
        listed.sort(key=lambda pair: _ORDER.index(pair[1]))
        if listed == self._shown:
            return
        self._shown = listed
        w.clear(self._rows)
        w.add(self._rows, *(self._row(*pair) for pair in listed[:_MOST_LISTED]))
        if not listed:
            w.add(self._rows, w.muted("Plan one, and see how it would go for this party."))
        elif len(listed) > _MOST_LISTED:
            show_all = partial(self._workspace.navigate.emit, "encounters", "")
            w.add(self._rows, w.button(f"All {len(listed)} encounters", show_all, kind="quiet"))

    def _row(self, encounter: Encounter, status: Status) -> QWidget:
        row = playing.encounter_row(encounter, status)
        foes = w.elided(row.subtitle, tone="muted", small=True)
        words = w.column(w.heading(row.title), foes, gap=0)
        line = w.row((words, 1), w.Chip(status.capitalize(), row.badge_tone))
        if status != "planned":
            read = partial(self._read_log, encounter)
            w.add(line, w.icon_button("note", f"Log of {row.title}", read))
        if status in ("planned", "running"):
            name = f"{playing.PLAY_WORDS[status]}: {row.title}"
            start = w.icon_button("play", name, partial(playing.play, self._workspace, encounter))
            start.disable_because(playing.why_not_playable(encounter, status))
            w.add(line, start)
        card = w.OptionCard(row.title, line, margin=Space.S)
        card.clicked.connect(partial(self._workspace.navigate.emit, "encounters", encounter.id))
        return card

    def _read_log(self, encounter: Encounter) -> None:
        from tablekeep.screens.encounters.logs import LogDialog

        w.open_once(LogDialog(self, self._workspace, encounter))
