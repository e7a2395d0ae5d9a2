"""A party rests for a night or lets time pass, after a preview of what that does."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QScrollArea

from tablekeep import widgets as w
from tablekeep.play.draft_panel import DraftPanel
from tablekeep.theme import Space
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.pool import Option, OptionButtons
from tablekeep.workspace import Workspace
from tablekeep.workspace.attendance import with_kin
from tablekeep.workspace.stages import Downtime, RunningFight
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character, living
from tablekeep_rules.documents.kinds import RULES_KINDS
from tablekeep_rules.engine.commands import Command
from tablekeep_rules.engine.commands.clock import MOST_DAYS, PassTime
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.views.recovery import assumed_in, changes_in, time_passing
from tablekeep_rules.wording import in_words

_MOST_HOURS = 96
# Long enough for the page around the panel to be laid out again.
_SETTLING_MS = 60
_KINDS = (
    Option("rest", "Rest", about="Sleep until the next morning."),
    Option("time", "Pass time", about="Let some hours or days go by."),
)


class RestPanel(w.LivePage):
    """This panel previews and applies a rest. `done` carries the label of the step it saved."""

    done = Signal(str)
    # The user has gone to a fight that stands in the way.
    left = Signal()

    def __init__(self, workspace: Workspace, after: RunningFight | None = None) -> None:
        super().__init__()
        self._workspace, self._after = workspace, after
        self._ids: list[str] = []
        self._campaign: Campaign | None = None
        self._kind = "rest"
        self._stage: Downtime | None = None
        self._applied: Command | None = None
        self._kinds, self._asking = OptionButtons(), DraftPanel()
        self._asking.is_narrow = True
        self._days = w.NumberField("Days", high=MOST_DAYS - _MOST_HOURS // 24)
        self._hours = w.NumberField("Hours", high=_MOST_HOURS)
        self._sleepless = w.check_box("No sleep", self.refresh)
        self._in_bed = w.check_box("In bed all day", self.refresh)
        self._span = w.panel(w.row(w.labelled(self._days), w.labelled(self._hours), w.STRETCH))
        self._clock, self._absent = w.muted(wrap=True), w.body(tone="warn", wrap=True)
        self._preview = w.column(gap=Space.XS)
        self._apply = w.button("Apply", self._perform, kind="primary", tip="Enter")
        self._footer = w.panel(
            w.FlowLayout(self._apply, self._in_bed, self._sleepless, gap=Space.M)
        )
        self._fights = OptionButtons()
        self._fights.picked.connect(self._open_fight)
        parts = (self._span, self._clock, self._preview, self._absent, self._fights, self._asking)
        self.setLayout(w.column(self._kinds, *parts, self._footer, w.STRETCH, gap=Space.M))
        self.setFocusProxy(self._apply)
        self._kinds.picked.connect(self.choose)
        for field in (self._days, self._hours):
            field.setKeyboardTracking(True)
            field.valueChanged.connect(self.refresh)
        self._asking.committed.connect(self._announce)
        self._asking.cancelled.connect(lambda: self.choose(self._kind))
        # A rest changes the whole party, which is previewed again only once.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._catch_up_if_shown)
        workspace.kind_changed.connect(self._follow)
        self._settled = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settled.timeout.connect(self._bring_into_view)
        self._asking.redrawn.connect(self._settled.start)

    def show_party(self, characters: Sequence[Character], campaign: Campaign | None = None) -> None:
        """Shows these characters, and the rest of their party, since a campaign has one clock."""
        ids = [each.id for each in characters]
        if ids != self._ids:
            self._applied = None
        self._ids, self._campaign = ids, campaign
        self.fall_behind()

    def choose(self, kind: str) -> None:
        """Turns to "rest" or "time", and takes the keyboard there."""
        self._kind, self._applied = "time" if kind == "time" else "rest", None
        self.refresh()
        self.setFocusProxy(self._days if self._kind == "time" else self._apply)
        self.setFocus(Qt.FocusReason.TabFocusReason)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat() and self._asking.draft is None:
            self._perform()

    def _bring_into_view(self) -> None:
        """Scrolls to the question and Accept, since a result alone looks as if it were applied."""
        page = self.parentWidget()
        while page and not isinstance(page, QScrollArea):
            page = page.parentWidget()
        if isinstance(page, QScrollArea) and (body := page.widget()) and self._asking.draft:
            end = self._asking.mapTo(body, self._asking.rect().bottomLeft())
            page.ensureVisible(0, end.y(), 0, Space.S)
            if focused := self._asking.focusWidget():
                page.ensureWidgetVisible(focused, 0, Space.S)

    def _open_fight(self, fight_id: str) -> None:
        self.left.emit()
        self._workspace.navigate.emit("fight", fight_id)

    def _follow(self, kind: str) -> None:
        if kind in ("character", "campaign", "fight", *RULES_KINDS):
            self.stale = True
            self._soon.start()

    def _catch_up_if_shown(self) -> None:
        if self.isVisible():
            self.catch_up()

    def _command(self) -> PassTime | None:
        """Returns the command that the fields describe, or None if they give no length of time."""
        in_bed = self._in_bed.isChecked()
        if self._kind == "rest":
            return PassTime(in_bed=in_bed)
        hours, days = self._hours.value(), self._days.value()
        sleeps = not self._sleepless.isChecked()
        return PassTime(hours, days, sleeps, sleeps and in_bed) if hours or days else None

    def refresh(self, *_: object) -> None:
        self._kinds.show_options([each._replace(checked=each.key == self._kind) for each in _KINDS])
        self._span.setVisible(self._kind == "time")
        self._asking.clear()
        self._footer.show()
        self._gather()
        w.clear(self._preview)
        command = self._command()
        if self._stage and command:
            self._show_preview(Draft(self._stage.fight, command), command)
        else:
            self._clock.setText("Type how long." if self._stage else "No one is free to rest.")
            self._in_bed.hide()
            self._sleepless.hide()
        # The preview then shows what a second one would do.
        self._apply.set_text("Apply again" if command and command == self._applied else "Apply")
        self._apply.disable_because("" if self._stage else "No one is free to rest.")

    def _gather(self) -> None:
        """Finds whom time passes for, and says who is left out."""
        workspace = self._workspace
        given = living(found for each in self._ids if (found := workspace.get(Character, each)))
        homes = ((workspace.campaign_of(each), each.system) for each in given)
        joined = next((home for home, system in homes if home and home.system == system), None)
        calendar = workspace.get(Campaign, self._campaign.id) if self._campaign else joined
        party = given.copy()
        if calendar:
            others = (each for each in workspace.party(calendar) if each.id not in self._ids)
            party += [each for each in others if each.system == calendar.system]
        party = with_kin(workspace, party)
        fights = {each.id: workspace.fights.holding(each.id) for each in party}
        fighting: dict[str, list[str]] = {}
        for each in party:
            if held := fights[each.id]:
                fighting.setdefault(held.file.name, []).append(each.name)
        busy = (
            f"{in_words(names)} {'are' if names[1:] else 'is'} still in “{fight}”."
            for fight, names in fighting.items()
        )
        w.show_text(self._absent, " ".join(busy))
        names = {held.id: held.file.name for held in fights.values() if held}
        self._fights.show_options([Option(key, f"Open “{e[:30]}”") for key, e in names.items()])
        self._fights.setVisible(bool(names))
        self._stage = None
        if any(not fights[each.id] for each in given):
            free = [each for each in party if not fights[each.id]]
            self._stage = Downtime(workspace, free, calendar=calendar, after=self._after)

    def _show_preview(self, draft: Draft, command: PassTime) -> None:
        self._clock.setText(time_passing(draft.before, command))
        recoveries = changes_in(draft)
        for name, changes, is_grave in recoveries:
            if changes:
                words = w.body(", ".join(changes), tone="danger" if is_grave else "", wrap=True)
                w.add(self._preview, w.row((w.heading(name), 2), (words, 3)))
        if same := ", ".join(each.name for each in recoveries if not each.changes):
            w.add(self._preview, w.muted(f"No change for {same}.", wrap=True))
        if assumed := assumed_in(draft):
            w.add(self._preview, w.caption(assumed, tone="warn", wrap=True))
        nights = command.nights(draft.before)
        self._sleepless.setVisible(self._kind == "time" and nights > 0)
        # Only some games care where one sleeps.
        other = Draft(draft.before, command._replace(in_bed=not command.in_bed))
        self._in_bed.setVisible(command.in_bed or changes_in(other) != recoveries)

    def _perform(self) -> None:
        self.catch_up()
        if not (w.all_understood(self) and self._stage):
            return
        if command := self._command():
            # Any questions come with their own preview and buttons.
            w.clear(self._preview)
            self._asking.perform(self._stage, command)
            self._footer.setHidden(self._asking.draft is not None)
        else:
            self._days.setFocus(Qt.FocusReason.TabFocusReason)

    def _announce(self, draft: Draft) -> None:
        self._applied = draft.command
        self._footer.show()
        self.fall_behind()
        self.done.emit(draft.label)
