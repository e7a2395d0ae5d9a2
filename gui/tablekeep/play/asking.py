"""Each kind of question that a draft asks has a control here."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, TypeSize, scaled
from tablekeep.widgets.buttons import ENTER
from tablekeep.widgets.painting import text_width
from tablekeep.widgets.pool import Option, OptionButtons
from tablekeep_rules.engine.fight.draft import Answer, Question
from tablekeep_rules.views import prompts
from tablekeep_rules.wording import dotted

Answering = Callable[[Question, Answer], None]
_MOST_BUTTONS = 12
_NO_ONE = ""
_LARGEST = 99_999
_LETTERS_IN_A_LINE = 22
_ROLL_HINT = (
    "Type the faces or their sum, or = and a total with every bonus in it. The cursor moves on by "
    "itself once no digit can follow. Enter alone rolls it."
)


class FigureBox(QLineEdit):
    """This box takes numbers, and leaves letters free to be shortcuts while it has the keyboard."""

    entered = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.textChanged.connect(self._withdraw_refusal)

    def _withdraw_refusal(self) -> None:
        w.withdraw_refusal(self)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            plain = not event.modifiers() & Qt.KeyboardModifier.ControlModifier
            # The d of "2d6" is kept as text, so that the dice are refused and not half obeyed.
            begun_dice = bool(self.text()) and event.key() == Qt.Key.Key_D
            if plain and not begun_dice and (event.text().isalpha() or event.text() == "?"):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.entered.emit()


class RollBox(QWidget):
    """This names the dice to throw, and takes what they show."""

    question: Question

    def __init__(
        self,
        typed: Callable[[Question, str], None],
        entered: Callable[[Question], None],
        left: Callable[[RollBox], object],
        *,
        in_a_list: bool,
        has_room: bool = False,
    ) -> None:
        super().__init__()
        self._has_room = has_room
        self._label = w.heading(wrap=True) if in_a_list else w.elided(tone="muted", small=True)
        self._dice, self.box = w.caption() if in_a_list else w.heading(), FigureBox()
        self._label.setMaximumWidth(scaled(220))
        self.box.setFixedWidth(scaled(60 if in_a_list else 50))
        self.box.setPlaceholderText("roll")
        self.box.setToolTip(w.tooltip(_ROLL_HINT))
        self.box.textEdited.connect(lambda text: typed(self.question, text))
        self.box.entered.connect(lambda: entered(self.question))
        self.box.editingFinished.connect(lambda: left(self))
        words = (w.column(w.STRETCH, self._label, self._dice, w.STRETCH, gap=0), 1)
        layout = w.row(self.box, words) if in_a_list else w.row(words, self.box, gap=Space.XS)
        layout.setContentsMargins(0, 0, Space.S * in_a_list, 0)
        self.setLayout(layout)

    def ask(self, question: Question, label: str, caption: str, text: str) -> None:
        self.question = question
        self._label.setText(f"{caption} ({question.one_off})" if any(question.one_off) else caption)
        if self._has_room:
            self._label.setWordWrap(len(self._label.text()) > _LETTERS_IN_A_LINE)
        self._dice.setText(prompts.dice_to_throw(question))
        self.box.setAccessibleName(label)
        self.box.setAccessibleDescription(f"Roll {question.dice}")
        if text != self.box.text():
            self.box.setText(text)


class ChoiceBox(QWidget):
    """This offers a button for each option, or a drop-down list when they are many."""

    question: Question

    def __init__(self, answer: Answering) -> None:
        super().__init__()
        self._answer = answer
        self._label, self._buttons = w.caption(wrap=True), OptionButtons("chip")
        self._list: w.DropDown[str] = w.DropDown("")
        self._buttons.picked.connect(self._pick)
        self._list.chosen.connect(self._pick)
        self._label.setMaximumWidth(scaled(128))
        self.setLayout(w.row(self._label, (self._buttons, 1), (self._list, 1)))

    def ask(self, question: Question, label: str, asides: Mapping[str, str] | None = None) -> None:
        self.question, asides = question, asides or {}
        self._label.setText(f"{label}: on whom?" if question.kind == "pick" else label)
        # Left to itself, Qt wraps a short label after each word.
        words = text_width(self._label.text(), TypeSize.SMALL) + Space.XS
        self._label.setMinimumWidth(min(words, self._label.maximumWidth()))
        self._list.setAccessibleName(label)
        listed = list(question.options.items())
        as_buttons = question.several or len(listed) <= _MOST_BUTTONS
        chosen = () if question.open else self._chosen
        options = [Option(key, name, asides.get(key, ""), key in chosen) for key, name in listed]
        if question.several:
            options.append(Option(_NO_ONE, "No one", checked=question.answered and not chosen))
        self._buttons.show_options(options if as_buttons else [])
        self._list.setVisible(not as_buttons)
        if not as_buttons:
            self._list.set_options(
                [(key, dotted(name, asides.get(key, ""))) for key, name in listed]
            )
            self._list.show_value(self._chosen[0])

    @property
    def shows_an_answer(self) -> bool:
        """Whether it is a list, which shows the likeliest option before any is chosen."""
        return not self._list.isHidden()

    def take_keyboard(self) -> None:
        buttons = sorted(self._buttons.shown, key=lambda each: not each.isChecked())
        (buttons[0] if buttons else self._list).setFocus(Qt.FocusReason.TabFocusReason)

    @property
    def _chosen(self) -> tuple[str, ...]:
        answer = self.question.answer
        return tuple(map(str, answer)) if isinstance(answer, tuple) else (str(answer),)

    def _pick(self, key: str) -> None:
        question = self.question
        if question.several:
            toggled = () if key == _NO_ONE else {key}.symmetric_difference(self._chosen)
            self._answer(question, tuple(each for each in question.options if each in toggled))
        else:
            self._answer(question, (key,) if question.kind == "pick" else key)


class AmountBox(QWidget):
    """This labelled number tells `changed` its key and value, at each keystroke if `live`."""

    def __init__(self, changed: Callable[[str, int], None], *, live: bool = False) -> None:
        super().__init__()
        self._key = ""
        self._label, self.field = w.elided(tone="muted", small=True), w.NumberField("")
        self.field.setKeyboardTracking(live)
        self.field.valueChanged.connect(lambda value: changed(self._key, value))
        self.setLayout(w.row(self._label, self.field, gap=Space.XS + 2))

    def show_value(self, key: str, label: str, value: int, low: int, high: int | None) -> None:
        self._key = key
        self._label.setText(label)
        self.field.setAccessibleName(label)
        self.field.setFixedWidth(scaled(62 if high is not None and high < 100 else 72))
        with QSignalBlocker(self.field):
            self.field.setRange(low, _LARGEST if high is None else max(high, low))
        self.field.show_value(value)
