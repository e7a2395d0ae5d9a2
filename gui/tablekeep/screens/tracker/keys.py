"""These are a fight's shortcuts. Letters work even while a die box has the keyboard."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QKeySequence

from tablekeep import widgets as w
from tablekeep.play.quote_line import go_to_next_quoted
from tablekeep_rules.engine import commands

if TYPE_CHECKING:
    from tablekeep.screens.tracker.page import FightPage


class Key(NamedTuple):
    """This is one shortcut. `act` is given the place in `keys` of the key that was pressed."""

    keys: tuple[str, ...]
    what: str
    act: Callable[[FightPage, int], object]


_STEP = (1, -1)
KEYS = (
    Key(("R",), "Roll the remaining dice", lambda p, _: p.roll_the_rest()),
    Key(("E",), "Everyone in the group acts; again changes the aim", lambda p, _: p.act_as_group()),
    Key(("N",), "Accept, and go to the next turn", lambda p, _: p.next_turn()),
    Key(
        ("T", "Shift+T"),
        "Next or previous target",
        lambda p, n: (p.runner.group or p.actions_panel).step_target(_STEP[n]),
    ),
    Key(
        ("W", "Shift+W"),
        "Next or previous attack or ability",
        lambda p, n: (p.runner.group or p.actions_panel).step_choice(_STEP[n]),
    ),
    Key(
        tuple(f"Alt+{n}" for n in range(1, 10)),
        "Switch a rider on or off",
        lambda p, n: p.actions_panel.toggle_nth_rider(n),
    ),
    Key(("K",), "A check or save for the selected", lambda p, _: p.make_check()),
    Key(("I",), "Interrupt with a reaction, even a late one", lambda p, _: p.react()),
    Key(("O",), "Overrule the result", lambda p, _: p.overrule()),
    Key(("B",), "A one-off bonus, advantage or ±1d", lambda p, _: p.draft_panel.offer_one_off()),
    Key(("Q",), "Go to the dice in a quoted text", lambda p, _: go_to_next_quoted(p)),
    Key(("Y",), "How the result was worked out", lambda p, _: p.gm_panel.result_card.why.click()),
    Key(("Shift+O",), "Correct an earlier action", lambda p, _: p.runner.correct()),
    Key(("D",), "Damage or heal (↑ ↓ change the row)", lambda p, _: p.type_harm()),
    Key(("C",), "Add a condition or label", lambda p, _: p.gm_panel.type_condition()),
    Key(("F",), "Add a foe", lambda p, _: p.add_bar.line.setFocus()),
    Key(("Shift+F",), "Replace a dead character", lambda p, _: p.replacements.take_keyboard()),
    Key(("S",), "Select in the order (← → fold a group)", lambda p, _: p.go_to_order()),
    Key(("G",), "Select the whole group, and then the side", lambda p, _: p.select_group()),
    Key(("A",), "The selected acts out of turn", lambda p, _: p.act_out_of_turn()),
    Key(("L",), "Delay: act later", lambda p, _: p.runner.perform(commands.Delay())),
    Key(("H",), "Hide or reveal the selected", lambda p, _: p.menu.switch_hidden()),
    Key(("Shift+H",), "Reveal a hidden attacker", lambda p, _: p.gm_panel.acting.reveal_attacker()),
    Key(("U",), "Do what the banner offers", lambda p, _: p.gm_panel.acting.follow_up()),
    Key(
        ("X", "Del"),
        "Remove the selected",
        lambda p, _: p.menu.remove() if p.order.selected else None,
    ),
    Key(("Alt+Down", "Alt+Up"), "Move the selected", lambda p, n: p.menu.shift(_STEP[n])),
    Key(("M",), "More for the selected", lambda p, _: p.gm_panel.selection.more.click()),
    Key(("Shift+E",), "End the fight", lambda p, _: p.end()),
    Key(("Shift+R",), "Go to the rest, once it is over", lambda p, _: p.gm_panel.go_to_rest()),
    Key(("V",), "Players’ screen", lambda p, _: p.header.players.click()),
    Key(("Shift+V",), "Show a picture or text there", lambda p, _: p.header.handout.click()),
    Key(("?",), "This list", lambda p, _: p.header.keys.click()),
)


def listed() -> dict[str, str]:
    def spelled(keys: tuple[str, ...]) -> str:
        native = [
            QKeySequence(each).toString(QKeySequence.SequenceFormat.NativeText) for each in keys
        ]
        return f"{native[0]}…{native[-1][-1]}" if len(keys) > 2 else " / ".join(native)

    enter = {"Enter": "Take the typed die, roll an empty one, or accept", "Esc": "Start afresh"}
    return enter | {spelled(key.keys): key.what for key in KEYS}


def bind(page: FightPage) -> None:
    for key in KEYS:
        for place, sequence in enumerate(key.keys):
            w.shortcut_within(page, sequence, partial(key.act, page, place)).setAutoRepeat(False)
