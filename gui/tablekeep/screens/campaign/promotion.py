"""Those who have lived through level 0 are promoted in one step."""

from collections.abc import Sequence
from random import Random

from PySide6.QtWidgets import QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, scaled
from tablekeep.workspace import Workspace
from tablekeep_rules.building.edits import with_answer
from tablekeep_rules.building.funnel import classes_for, leanings_of, promoted, promotion_roll
from tablekeep_rules.building.offered import replies
from tablekeep_rules.building.random_choice import total
from tablekeep_rules.documents.character import Character
from tablekeep_rules.packs.rulebook import Rulebook
from tablekeep_rules.views.sheet import Sheet
from tablekeep_rules.wording import counted, dotted


class _LevelRoll(QWidget):
    """This shows a class's die for the new level with a roll of it, which can be typed over."""

    def __init__(self, novice: Character, rulebook: Rulebook, random: Random) -> None:
        super().__init__()
        self._novice, self._rulebook, self._random = novice, rulebook, random
        self._dice, self._field = w.muted(), w.NumberField(f"{novice.shown_name} rolls")
        self._field.setFixedWidth(scaled(72))
        self.setLayout(w.row(w.STRETCH, self._dice, self._field))
        self.setFixedWidth(scaled(130))

    @property
    def value(self) -> int:
        return self._field.value()

    def roll_for(self, class_id: str | None) -> None:
        roll = class_id is not None and promotion_roll(self._novice, class_id, self._rulebook)
        self._field.setVisible(bool(roll))
        self._dice.setText(str(roll[1]) if roll else "")
        if roll:
            self._field.setRange(roll[1].lowest, roll[1].highest)
            self._field.show_value(total(roll[1], self._random))


def _leaning_lists(novice: Character, rulebook: Rulebook) -> dict[str, w.DropDown[str]]:
    lists = {}
    for each in leanings_of(novice, rulebook):
        options = [("", f"No {each.choice.name.lower()}")] * (not each.answer)
        options += [(reply.id, reply.name) for reply in replies(each, rulebook)]
        name = f"{novice.shown_name}’s {each.choice.name.lower()}"
        lists[each.key] = w.DropDown[str](name, options, each.answer)
        lists[each.key].setFixedWidth(scaled(140))
    return lists


def ask_to_promote(parent: QWidget, workspace: Workspace, novices: Sequence[Character]) -> None:
    """Offers each of them a class, with a suitable one already chosen."""
    random, rows, choices, rolls, leanings = Random(), [], {}, {}, {}
    for each in novices:
        sheet, name = Sheet.of(each, workspace.rulebook_for(each)), each.shown_name
        classes = [(entry.id, entry.name) for entry in classes_for(each, sheet.rulebook, random)]
        options = [*(classes or [("", "Level 1")]), (None, "Not yet")]
        choices[each.id] = choice = w.DropDown[str | None](
            f"{name} becomes", options, options[0][0]
        )
        choice.setFixedWidth(scaled(140))
        rolls[each.id] = roll = _LevelRoll(each, sheet.rulebook, random)
        roll.roll_for(choice.value)
        choice.chosen.connect(roll.roll_for)
        title = dotted(name, each.player, sheet.headline, f"{each.xp:,} XP")
        stats = (sheet.values[key] for key in sheet.game.stats if key in sheet.values)
        scores = "  ".join(f"{stat.spec.brief} {stat.text}" for stat in stats)
        words = w.column(w.heading(title), w.elided(scores, tone="muted", small=True), gap=0)
        leanings[each.id] = _leaning_lists(each, sheet.rulebook)
        rows.append(w.row((words, 1), *leanings[each.id].values(), choice, roll))

    def decided(novice: Character) -> Character:
        for key, listed in leanings[novice.id].items():
            novice = with_answer(novice, listed.value, key=key) if listed.value else novice
        return novice

    def promote() -> None:
        risen = [
            promoted(
                decided(own), choice.value, workspace.rulebook_for(own), random, rolls[key].value
            )
            for key, choice in choices.items()
            if choice.value is not None and (own := workspace.get(Character, key)) and not own.level
        ]
        if risen and workspace.save(*risen, label="Promote the survivors"):
            workspace.told.emit(f"Promoted {counted(len(risen), 'survivor')}.")

    advice = w.muted(
        "Anyone short of the level’s XP is given it. Each die is rolled beside the class: type "
        "over it what the player rolls.",
        wrap=True,
    )
    listed = w.ScrollPage(*rows, gap=Space.S, margin=0)
    dialog = w.Dialog(parent, "Promote the survivors", advice, (listed, 1), action="Promote")
    dialog.resize(scaled(900), scaled(min(220 + 48 * len(rows), 600)))
    w.open_once(dialog, promote)
