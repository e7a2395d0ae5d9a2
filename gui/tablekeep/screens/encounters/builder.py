"""The encounter builder edits who is in an encounter, and its notes and rewards."""

from collections.abc import Callable
from functools import partial, reduce

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.screens.encounters.pickers import Picker, foe_row
from tablekeep.theme import Space, scaled
from tablekeep.widgets.pool import WidgetPool
from tablekeep.widgets.word_picker import Suggester
from tablekeep.workspace import Workspace
from tablekeep_rules.documents.campaign import Encounter, Group, Hazard
from tablekeep_rules.documents.document import new_id
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.editing.prep.encounters import cues_for, with_foe, with_group
from tablekeep_rules.engine.commands.hazards import EXAMPLE, check_names, hazard_from
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.limits import MAX_COMBATANTS
from tablekeep_rules.packs.bestiary import bestiary, stat_line
from tablekeep_rules.packs.registry import Games
from tablekeep_rules.views.emblems import foe_emblem
from tablekeep_rules.wording import dotted

_HINT = "Add a foe: a name, or Bandit x3, HP 8, 1d6"


class GroupRow(w.Card):
    """This card edits one group: their number, their round of arrival and their side."""

    # The group as changed, or None to take it out.
    edited = Signal(object)

    def __init__(self, tune: Callable[[], object], menu: Callable[[], w.MenuItems]) -> None:
        self._name, self._line = w.heading(), w.elided(tone="muted", small=True)
        self._face = w.Avatar(side=36)
        self._count = w.NumberField("", low=1, high=MAX_COMBATANTS)
        self._count.setPrefix("× ")
        self._ally, self._hidden = w.toggle_chip("Ally"), w.toggle_chip("Hidden")
        self._rolled = w.toggle_chip("Roll")
        self._rolled.setToolTip(w.tooltip("Roll how many come when the fight starts"))
        self._arrives = w.NumberField("", low=1, high=99)
        self._arrives.setPrefix("Round ")
        self._arrives.setToolTip(
            w.tooltip("The round in which they join. The ⋯ menu has other cues.")
        )
        self._cue = w.caption(tone="accent", wrap=True)
        self._renew = w.button("Differs from the bestiary: update", self._take_newer)
        self._renew.setToolTip(w.tooltip("This replaces any tuning for this encounter."))
        self._tune = w.icon_button("edit", "Tune for this encounter", tune)
        self._more = w.with_menu(w.icon_button("more", "More"), menu)
        self._remove = w.icon_button("close", "Remove", lambda: self.edited.emit(None))
        self._count.setFixedWidth(scaled(76))
        self._arrives.setFixedWidth(scaled(104))
        who = w.column(self._name, self._line, gap=0)
        super().__init__(
            w.row(self._face, Space.S, (who, 1), self._tune, self._more, self._remove, gap=0),
            w.row(
                self._count, self._rolled, self._arrives, w.STRETCH, self._hidden, self._ally, gap=6
            ),
            self._cue,
            self._renew,
            gap=Space.M,
            margin=Space.M,
        )
        self._count.valueChanged.connect(lambda count: self._edit(count=count, rolled=False))
        self._rolled.clicked.connect(lambda on: self._edit(rolled=on))
        self._arrives.valueChanged.connect(lambda round_: self._edit(arrives=round_))
        self._hidden.clicked.connect(lambda on: self._edit(hidden=on))
        self._ally.clicked.connect(lambda on: self._edit(side="party" if on else "foes"))

    def show_value(self, group: Group, encounter: Encounter, games: Games, kept: Foe) -> None:
        """Shows a group. `kept` is its foe as the bestiary has it now."""
        self._group, self._kept, foe = group, kept, group.foe
        self._renew.setVisible(kept != foe)
        rank = "" if foe.rank == "normal" else f"{foe.rank.capitalize()} · "
        self._name.setText(foe.name)
        self._line.setText(rank + stat_line(foe, games))
        self._count.show_value(group.count)
        self._count.setVisible(not group.count_dice)
        self._rolled.setVisible(bool(foe.count_dice))
        self._rolled.setText(f"× {foe.count_dice}" if group.count_dice else "Roll")
        self._rolled.setChecked(group.rolled)
        self._arrives.show_value(group.arrives)
        self._arrives.setVisible(group.cue is None)
        foes = (each.foe for each in encounter.groups)
        w.show_text(self._cue, f"Arrives {group.cue.described(foes)}" if group.cue else "")
        self._hidden.setChecked(group.hidden)
        self._ally.setChecked(group.side == "party")
        tone = "good" if group.side == "party" else "danger"
        self._face.show_value(foe.name, tone=tone, icon=foe_emblem(games[foe.system].look, foe))
        for control, what in {
            self._count: "how many",
            self._rolled: "roll how many",
            self._arrives: "round of arrival",
            self._hidden: "hidden",
            self._ally: "ally",
            self._renew: "update from the bestiary",
            self._tune: "tune",
            self._more: "more",
            self._remove: "take out",
        }.items():
            control.setAccessibleName(f"{foe.name}: {what}")

    def _take_newer(self) -> None:
        self._edit(foe=self._kept)

    def _edit(self, **fields: object) -> None:
        self.edited.emit(self._group.changed(**fields))


class HazardRow(w.Card):
    """This card shows one hazard or clock, which can be hidden or taken out."""

    # The hazard as changed, or None to take it out.
    edited = Signal(object)

    def __init__(self) -> None:
        self._name, self._line = w.heading(wrap=True), w.caption(wrap=True)
        self._hidden = w.toggle_chip("Hidden")
        self._remove = w.icon_button("close", "Remove", lambda: self.edited.emit(None))
        what = w.column(self._name, self._line, gap=0)
        super().__init__(w.row((what, 1), self._hidden, self._remove), margin=Space.M)
        self._hidden.clicked.connect(lambda on: self.edited.emit(self._hazard.changed(hidden=on)))

    def show_value(self, hazard: Hazard) -> None:
        self._hazard = hazard
        self._name.setText(hazard.name)
        self._line.setText(f"Hazard · {hazard.described}")
        self._hidden.setChecked(hazard.hidden)
        self._hidden.setAccessibleName(f"{hazard.name}: hidden")
        self._remove.setAccessibleName(f"{hazard.name}: take out")


class EncounterBuilder(QWidget):
    """This edits an encounter, and saves each change to it as it stands in the library."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._id = workspace, ""
        self._rows: WidgetPool[GroupRow] = WidgetPool(self._new_row, w.column(gap=Space.M))
        self._adder = Suggester("Add a foe", _HINT, searches=True)
        browse = w.icon_button("skull", "Choose from the bestiary", self._browse, kind="plain")
        self._hazards = WidgetPool(self._new_hazard_row, w.column(gap=Space.M))
        clock = w.icon_button(
            "emblem:timer-sand", "Add a hazard or a clock", self._begin_hazard, kind="plain"
        )
        self._notes = w.TextArea("Notes", placeholder="The scene, and how the foes behave")
        self._notes.setFixedHeight(scaled(84))
        self._xp = w.NumberField("XP each", high=999_999)
        self._xp.setToolTip(w.tooltip("Each character gets this when the fight ends."))
        self._rewards = w.TextArea("Rewards", placeholder="Coins and items to hand out")
        self._rewards.setFixedHeight(scaled(64))
        spoils = w.row((w.labelled(self._rewards), 1), w.column(w.labelled(self._xp), w.STRETCH))
        self.setLayout(
            w.column(
                w.row(self._adder, browse, clock),
                self._rows,
                self._hazards,
                w.Card(w.labelled(self._notes), spoils, margin=Space.M),
                w.STRETCH,
                gap=Space.M,
            )
        )
        self.setFocusProxy(self._adder)
        self._adder.wanted.connect(self._offer)
        self._adder.picked.connect(self._add_typed)
        self._notes.committed.connect(partial(self.set_field, "notes"))
        self._rewards.committed.connect(partial(self.set_field, "rewards"))
        self._xp.valueChanged.connect(partial(self.set_field, "xp"))

    def show_value(self, encounter: Encounter) -> None:
        """Shows an encounter. Call `leave_item` first if it is a different one."""
        if encounter.id != self._id:
            self._adder.clear()
        self._id, pack = encounter.id, self._workspace.games[encounter.system]
        self._adder.setPlaceholderText(_HINT if pack.obstacle else pack.game.worded(_HINT))
        own = {each.id: each for each in self._workspace.documents_so_far(Foe)}
        for row, group in self._rows.paired_with(encounter.groups):
            kept = own.get(group.foe.id, group.foe)
            row.show_value(group, encounter, self._workspace.games, kept)
        for hazard_row, hazard in self._hazards.paired_with(encounter.hazards):
            hazard_row.show_value(hazard)
        self._notes.show_value(encounter.notes)
        self._rewards.show_value(encounter.rewards)
        self._xp.show_value(encounter.xp)

    def set_field(self, field: str, value: object) -> None:
        if encounter := self._encounter:
            self._save(encounter.changed(**{field: value}), f"Edit {encounter.name}", field)

    def set_count(self, place: int, count: int) -> None:
        if group := self._group(place):
            self._set_group(place, group.changed(count=count, rolled=False))

    def _new_row(self) -> GroupRow:
        place = len(self._rows.shown)
        row = GroupRow(partial(self._tune, place), partial(self._menu, place))
        row.edited.connect(partial(self._set_group, place))
        return row

    def _new_hazard_row(self) -> HazardRow:
        row = HazardRow()
        row.edited.connect(partial(self._set_hazard, len(self._hazards.shown)))
        return row

    def _set_hazard(self, place: int, hazard: Hazard | None) -> None:
        if encounter := self._encounter:
            hazards = list(encounter.hazards)
            hazards[place : place + 1] = [hazard] if hazard else []
            self._save(encounter.changed(hazards=tuple(hazards)), "Change the hazards")

    def _begin_hazard(self) -> None:
        self._adder.setText(EXAMPLE)
        self._adder.setFocus()
        self._adder.setSelection(EXAMPLE.index(" ") + 1, len(EXAMPLE))

    @property
    def _encounter(self) -> Encounter | None:
        return self._workspace.get(Encounter, self._id)

    def _group(self, place: int) -> Group | None:
        groups = self._encounter.groups if self._encounter else ()
        return groups[place] if place < len(groups) else None

    def _save(self, encounter: Encounter, label: str, merging: str = "") -> None:
        self._workspace.save(
            encounter, label=label, merge_key=(self._id, merging) if merging else None
        )

    def _set_group(self, place: int, group: Group | None) -> None:
        if (encounter := self._encounter) and (before := self._group(place)):
            label = f"{'Change' if group else 'Remove'} {before.foe.name}"
            self._save(with_group(encounter, place, group), label)

    def _bestiary(self) -> list[Foe]:
        workspace, encounter = self._workspace, self._encounter
        games = [workspace.games[encounter.system]] if encounter else []
        return bestiary(workspace.documents(Foe), *games)

    def _offer(self) -> None:
        self._adder.offer(foe.name for foe in self._bestiary())

    def _browse(self) -> None:
        picker = Picker(
            self, "Who is there?", "Add", partial(foe_row, self._workspace), self._bestiary()
        )
        w.open_once(picker, lambda: self._add(*picker.chosen))

    def _add_typed(self, typed: str) -> None:
        from tablekeep_rules.editing.prep.name_lookup import as_read, called_for, with_called

        if encounter := self._encounter:
            rulebook = self._workspace.rulebook_for(encounter)
            try:
                if hazard := hazard_from(typed, check_names(rulebook.game)):
                    self._set_hazard(len(encounter.hazards), Hazard(**hazard._asdict()))
                    return
                called = called_for(typed, self._bestiary(), rulebook)
                joined = with_called(encounter, called)
            except TablekeepError as error:
                self._adder.setText(typed)
                may_be_hazard = "DC" in typed.upper().split() and ":" not in typed
                advice = " For a trap, begin the line with “hazard:”." * may_be_hazard
                self._workspace.told.emit(f"No foe was added. {error}{advice}")
            else:
                self._save(joined, f"Add {called.source.name}")
                if called.is_new:
                    read = as_read(called.source, rulebook)
                    self._workspace.told.emit(dotted(called.source.name, read))

    def _add(self, *foes: Foe) -> None:
        if encounter := self._encounter:
            self._save(reduce(with_foe, foes, encounter), "Add foes")

    def _menu(self, place: int) -> w.MenuItems:
        yield "Add another wave of them", partial(self._add_wave, place)
        yield "Copy to the bestiary", partial(self._copy_to_bestiary, place)
        if (encounter := self._encounter) and (group := self._group(place)):
            foes = [each.foe for each in encounter.groups]
            for cue in (None, *cues_for(encounter, place)):
                if cue != group.cue:
                    text = f"Arrive {cue.described(foes) if cue else 'in a set round'}"
                    yield text, partial(self._set_group, place, group.changed(cue=cue))

    def _add_wave(self, place: int) -> None:
        if (encounter := self._encounter) and (group := self._group(place)):
            wave = group.changed(arrives=group.arrives + 1, cue=None)
            self._save(encounter.changed(groups=(*encounter.groups, wave)), "Add a wave")

    def _copy_to_bestiary(self, place: int) -> None:
        group = self._group(place)
        if group and self._workspace.save(group.foe.changed(id=new_id()), label="Copy a foe"):
            self._workspace.told.emit(f"{group.foe.name} is in the bestiary.")

    def _tune(self, place: int) -> None:
        from tablekeep.screens.foes.editor import FoeDialog

        if (encounter := self._encounter) and (group := self._group(place)):
            rulebook = self._workspace.rulebook_for(encounter).carrying([group.foe])
            dialog = FoeDialog(self, group.foe, rulebook, "For this encounter only")
            dialog.editor.own_foes = self._bestiary
            w.open_once(dialog, lambda: self._set_group(place, group.changed(foe=dialog.foe)))
