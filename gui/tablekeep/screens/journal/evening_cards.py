"""The cards beside a page: who is here tonight, the party's stash, and the evening so far."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLabel, QLineEdit, QListWidget, QWidget

from tablekeep import widgets as w
from tablekeep.screens.treasure.card import open_form
from tablekeep.theme import Space, scaled
from tablekeep.widgets.pool import WidgetPool
from tablekeep.workspace import Workspace, attendance, evenings
from tablekeep_rules.documents import diary
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.editing.evenings import date_of, tonight, under_way
from tablekeep_rules.editing.treasure_text import listed
from tablekeep_rules.engine.creature.creature import Creature
from tablekeep_rules.views.status import how_fallen
from tablekeep_rules.wording import capitalised, cut_short, first_few, in_words

_LINES_SHOWN, _ITEMS_SHOWN = 6, 8
_LOOT_LETTERS = 80


class _SideCard(w.LivePage):
    """A card that redraws once after a run of changes, and only while it is on show."""

    def __init__(self, workspace: Workspace, title: str, *parts: w.Part) -> None:
        super().__init__()
        self._workspace = workspace
        self._header = w.row(w.section(title), w.STRETCH, gap=0)
        self._card = w.Card(self._header, *parts, gap=6, margin=Space.M)
        self.setLayout(w.column(self._card))
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.fall_behind)
        for signal in (workspace.changed, workspace.campaign_changed, workspace.packs_changed):
            signal.connect(self._note_change)

    def _note_change(self) -> None:
        self._soon.start()

    def refresh(self) -> None:
        campaign = self._workspace.campaign
        is_playable = campaign and not self._workspace.games[campaign.system].obstacle
        self._card.setVisible(bool(is_playable))
        if campaign and is_playable:
            self.show_campaign(campaign)

    def show_campaign(self, campaign: Campaign) -> None:
        raise NotImplementedError


class _Member(QWidget):
    """Shows a character's HP, with a box to tick while the evening has yet to start."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._ids = workspace, list[str]()
        self._here, self._name, self._hp = w.check_box(""), w.elided(), w.caption(tone="")
        self._bar = w.PoolBar("", figures=False)
        self._bar.setFixedHeight(scaled(10))
        self._fallen = w.caption(tone="danger", wrap=True)
        top = w.row(self._here, (self._name, 1), self._hp, gap=0)
        self.setLayout(w.column(top, self._bar, self._fallen, gap=2))
        self._here.clicked.connect(self._mark)

    def show_value(self, member: Character, stands_for: list[Character], *, is_asked: bool) -> None:
        who = Creature.of(member, self._workspace.rulebook_for(member))
        self._ids = [each.id for each in stands_for]
        self._name.setText(member.shown_name)
        self._hp.setText(f"{who.hp}/{who.max_hp}".replace("-", "−"))
        w.show_text(self._fallen, capitalised(how_fallen(who)))
        self._bar.setAccessibleName(member.shown_name)
        self._bar.show_value(who.hp, who.max_hp)
        self._here.setAccessibleName(f"{member.shown_name} is here")
        self._here.setChecked(not all(each.state.is_absent for each in stands_for))
        self._here.setVisible(is_asked)

    def _mark(self, is_here: bool) -> None:
        label = f"{self._name.text()} is {'back' if is_here else 'absent'}"
        attendance.mark_absent(self._workspace, self._ids, not is_here, label)


class TonightCard(_SideCard):
    """Asks who is present, starts the evening, and then shows how they are holding up."""

    def __init__(
        self, workspace: Workspace, page: Callable[[], str], award: Callable[[], None]
    ) -> None:
        self._page = page
        self._members = WidgetPool(lambda: _Member(workspace), w.column(gap=Space.S))
        self._about = w.caption(wrap=True)
        self._start = w.button("Start the evening", self._begin, kind="primary", icon="play")
        super().__init__(workspace, "Tonight", self._members, self._about, self._start)
        self._more = w.with_menu(w.icon_button("party", "Who is here"), self._menu)
        self._award = w.icon_button("star", "Award XP", award)
        w.add(self._header, self._award, self._more)
        workspace.all_read.connect(self._note_change)

    def show_campaign(self, campaign: Campaign) -> None:
        party, evening = attendance.living_party(self._workspace, campaign), under_way(campaign)
        shown = [each for each in party if not (evening and each.state.is_absent)]
        playing = attendance.with_fusions(self._workspace, shown)
        for row, (member, stands_for) in self._members.paired_with(playing):
            row.show_value(member, stands_for, is_asked=not evening)
        away = [each.shown_name for each in party if evening and each.state.is_absent]
        said = [f"{in_words(away)} {'are' if away[1:] else 'is'} away"] * bool(away)
        if evening and diary.evening_of(evening.began) != diary.this_evening():
            said.append(f"The evening of {date_of(evening)} has not been ended.")
        said += ["Add to the party on the Campaign screen."] * (not party)
        w.show_text(self._about, "\n".join(said))
        self._start.setVisible(not evening)
        self._award.setVisible(bool(party))
        self._more.setVisible(bool(party))

    def _begin(self) -> None:
        evenings.start(self._workspace, self._page())

    def _menu(self) -> w.MenuItems:
        if campaign := self._workspace.campaign:
            yield from attendance.comings_and_goings(self._workspace, campaign)


class StashCard(_SideCard):
    """Lists what belongs to the whole party."""

    def __init__(self, workspace: Workspace) -> None:
        self._held = w.body(wrap=True)
        self._held.setMinimumWidth(scaled(40))
        super().__init__(workspace, "Party stash", self._held)
        self._take = w.icon_button("bag", "Take from the stash", partial(self._open, finds=False))
        found = w.icon_button("plus", "Hand out new treasure", partial(self._open, finds=True))
        w.add(self._header, self._take, found)

    def show_campaign(self, campaign: Campaign) -> None:
        held = listed(campaign.stash, self._workspace.rulebook_for(campaign))
        lines = "\n".join(first_few(held, _ITEMS_SHOWN)).replace(" ×", "\N{NO-BREAK SPACE}×")
        self._held.setText(lines or "What no one takes goes here.")
        w.restyle(self._held, tone="" if held else "muted")
        self._take.disable_because("" if held else "The stash is empty.")

    def _open(self, *, finds: bool) -> None:
        if campaign := self._workspace.campaign:
            open_form(self, self._workspace, campaign, () if finds else campaign)


class RecordCard(_SideCard):
    """Shows the latest of tonight's record, takes a line for the recap, and ends the evening."""

    drafted = Signal()

    def __init__(self, workspace: Workspace, page: Callable[[], str]) -> None:
        self._page = page
        self._lines = WidgetPool(_line, w.column(gap=Space.XS))
        self.note = QLineEdit(placeholderText="Add a line for the recap", maxLength=1_000)
        self.note.setAccessibleName("Add a line for the recap")
        self._end = w.button("End and draft a recap", self._finish, icon="moon")
        super().__init__(workspace, "So far tonight", self._lines)
        # It goes under the column, where no length of record can push it out of sight.
        self._loot = w.caption(tone="warn", wrap=True)
        self._claim = w.button("Hand it out…", self._hand_out, icon="bag")
        self._claim.hide()
        parts = (self._loot, self._claim, self.note, self._end)
        self.footer = w.panel(w.column(*parts, gap=Space.XS))
        w.add(self._header, w.icon_button("clock", "The record of each evening", self._list))
        self.note.returnPressed.connect(self._write)
        w.enter_on_leaving(self.note, self._write)
        workspace.rolls.changed.connect(self._note_change)

    def show_campaign(self, campaign: Campaign) -> None:
        record = evenings.record(self._workspace, campaign, tonight(campaign))
        for label, happening in self._lines.paired_with(record[::-1][:_LINES_SHOWN]):
            label.setText(happening.brief)
        self._end.set_text("End and draft a recap" if under_way(campaign) else "Draft a recap")
        self._end.setVisible(bool(record or under_way(campaign)))
        left = ", ".join(each.text for each in evenings.unclaimed(self._workspace, campaign))
        w.show_text(self._loot, left and f"Still on the bodies: {cut_short(left, _LOOT_LETTERS)}")
        self._claim.setVisible(bool(left))

    def _hand_out(self) -> None:
        if campaign := self._workspace.campaign:
            finds = evenings.unclaimed(self._workspace, campaign)
            open_form(self, self._workspace, campaign, finds)

    def _write(self) -> None:
        if text := self.note.text().strip():
            sentence = capitalised(text) + "." * text[-1].isalnum()
            evenings.note(self._workspace, sentence, in_recap=True, label="Add a line")
            self.note.clear()

    def _finish(self) -> None:
        self._write()
        if path := evenings.end(self._workspace, self._page()):
            self._workspace.navigate.emit("journal", path)
            self.drafted.emit()

    def _list(self) -> None:
        if not (campaign := self._workspace.campaign):
            return
        earlier = [(each, date_of(each)) for each in reversed(campaign.evenings) if each.ended]
        choice = w.DropDown("Evening", [(tonight(campaign), "Tonight"), *earlier])
        lines = QListWidget()
        lines.setWordWrap(True)
        lines.setAccessibleName("Record")

        def show() -> None:
            record = evenings.record(self._workspace, campaign, choice.value or tonight(campaign))
            lines.clear()
            lines.addItems(
                [f"{e.at:%H:%M}  {e.brief}" for e in record] or ["Nothing has happened."]
            )

        choice.chosen.connect(show)
        show()
        w.open_once(w.Dialog(self, "The record", choice, (lines, 1)))


def _line() -> QLabel:
    label = w.caption(tone="", wrap=True)
    label.setMinimumWidth(scaled(40))
    return label
