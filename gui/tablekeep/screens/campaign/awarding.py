"""The form that awards XP to everyone who is present."""

from tablekeep import widgets as w
from tablekeep.shell.screen import Screen
from tablekeep_rules.documents.character import attending
from tablekeep_rules.engine.creature.edits import with_award
from tablekeep_rules.views.lines import has_earned_a_level
from tablekeep_rules.wording import first_few, in_words


def ask_for_xp(screen: Screen, xp: int = 1, key: str = "", *, again: bool = False) -> None:
    """The campaign notes the `key` of an award that is written on a page."""
    workspace = screen.workspace
    amount = w.NumberField("XP for each", xp, low=-999_999, high=999_999)
    reason = w.TextField("Reason", placeholder="Talked their way past the gate")

    def award() -> None:
        if not (campaign := workspace.campaign):
            return
        party = attending(workspace.party(campaign))
        noted = (
            [campaign.changed(handed_out=(*campaign.handed_out, key))] if key and not again else []
        )
        richer = [with_award(each, amount.value(), reason.text()) for each in party]
        if richer and workspace.save(*richer, *noted, label="Award XP"):
            game = workspace.games[campaign.system].game
            ready = first_few([c.shown_name for c in richer if has_earned_a_level(c, game)], 3)
            news = f" {in_words(ready)} can level up." * bool(ready)
            screen.undo_offered.emit(f"{amount.value():+,} XP for everyone.{news}")

    fields = w.row(w.labelled(amount), (w.labelled(reason), 1))
    dialog = w.Dialog(screen, "Award XP", fields, action="Award it again" if again else "Award")
    amount.setFocus()
    amount.selectAll()
    w.open_once(dialog, award)
