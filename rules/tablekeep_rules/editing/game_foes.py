"""Writes foes into a game's text, as its [[foe]] tables."""

from __future__ import annotations

from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.editing.game_forms import GameForms


def put_foe(forms: GameForms, foe: Foe) -> None:
    """Adds a foe, or rewrites the one that has its id. The id is written, to outlast a new name."""
    left_out = {"system", "copy_of", *(foe.model_extra or ())}
    table = foe.model_dump(mode="json", exclude_defaults=True, exclude=left_out)
    if foe.id in (ids := _ids(forms)):
        written = forms.listed("foe")[ids.index(foe.id)]
        written.clear()
        written.update(table)
    else:
        forms.append("foe", table)


def remove_foe(forms: GameForms, foe_id: str) -> None:
    forms.remove("foe", _ids(forms).index(foe_id))


def _ids(forms: GameForms) -> list[str]:
    tables = forms.listed("foe")
    return [str(each.get("id", forms.pack.id_for(str(each.get("name", ""))))) for each in tables]
