"""Exports a game, together with the homebrew and the foes that were made for it."""

from __future__ import annotations

from PySide6.QtWidgets import QCheckBox, QWidget

from tablekeep import widgets as w
from tablekeep.workspace import Workspace
from tablekeep.workspace.saving_as import save_as
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.documents.kinds import GameFile
from tablekeep_rules.editing.whole_game import additions, whole_game
from tablekeep_rules.packs.game_pack import game_pack
from tablekeep_rules.wording import cut_short, first_few, in_words

_ADVICE = "What is ticked becomes part of the game in the file. Untick what must stay a secret."
_NAMED, _LONGEST = 3, 70


def export_game(workspace: Workspace, parent: QWidget, file: GameFile) -> None:
    game, rulebook = game_pack(file.id, file), workspace.rulebooks.for_game(file.id)
    foes = [each for each in workspace.documents(Foe) if each.system == file.id]
    packs = [pack for pack in rulebook.installed if pack.entry_sources and not pack.file.copy_of]
    if game.obstacle or not (foes or packs):
        save_as(workspace, parent, game.name, "Game", ".toml", file.to_toml())
        return
    added = {pack: additions(pack, rulebook) for pack in packs}
    boxes = {
        pack: _box(pack.name, [each.name for each in own]) for pack, own in added.items() if own
    }
    with_foes = _box("Your foes", [each.shown_name for each in foes])
    parts = [w.muted(_ADVICE, wrap=True), *boxes.values(), *[with_foes] * bool(foes)]
    if rest := [e.name for pack in packs for e in pack.entry_sources if e not in added[pack]]:
        said = f"Left out, as replacements or for a mistake: {in_words(first_few(rest, _NAMED))}."
        parts.append(w.caption(said, tone="warn", wrap=True))

    def export() -> None:
        entries = [each for pack, box in boxes.items() if box.isChecked() for each in added[pack]]
        whole = whole_game(game, entries, foes * with_foes.isChecked())
        save_as(workspace, parent, game.name, "Game", ".toml", whole.to_toml())

    w.open_once(w.Dialog(parent, f"Export {game.name}", *parts, action="Export…"), export)


def _box(title: str, names: list[str]) -> QCheckBox:
    label = f"{title}: {in_words(first_few(names, _NAMED))}"
    return w.check_box(cut_short(label, _LONGEST), checked=True)
