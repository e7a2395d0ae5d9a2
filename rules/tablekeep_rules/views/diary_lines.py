"""Writes the lines that a diary fills itself with. None of them names anything hidden."""

from __future__ import annotations

from collections import Counter

from tablekeep_rules.documents import diary
from tablekeep_rules.documents.amounts import recorded
from tablekeep_rules.documents.character import Award, Character
from tablekeep_rules.documents.diary import STARTING_XP, new_line
from tablekeep_rules.documents.state import WAYS_OUT
from tablekeep_rules.engine.fight.draft import Draft
from tablekeep_rules.engine.fight.fight import STAND_IN, Combatant, Fight
from tablekeep_rules.packs.coins import added, sum_text
from tablekeep_rules.packs.game import Game
from tablekeep_rules.wording import as_counted, counted, in_words

_OUTCOMES = {"won": "Won", "fled": "Fled from", "lost": "Lost"}


def with_milestones(before: Character, after: Character, fight: str = "") -> Character:
    """Writes down new levels, XP and a death. A level or XP that has gone takes its line along."""
    gone = [(f"Reached level {n + 1}", "") for n in range(after.level, before.level)]
    gone += [each.diary_words for each in _surplus(before, after)]
    for words in gone:
        lines = diary.latest_first(after.diary)
        if line := next((each for each in lines if (each.text, each.result) == words), None):
            after = after.changed(diary=diary.removed(after.diary, line))
    new = [new_line("xp", *a.diary_words, fight=a.fight) for a in _surplus(after, before)]
    # A character who is still being made has not reached its levels in play.
    if before.name and (before.level or before.awards or before.diary):
        new += [
            new_line("level", f"Reached level {n + 1}") for n in range(before.level, after.level)
        ]
    if after.state.is_dead != before.state.is_dead:
        cause = after.epitaph.cause if after.epitaph else ""
        # One who lay dying has had an epitaph since they fell.
        lingered = before.epitaph and before.epitaph.cause == cause
        how = "Died of wounds from" if lingered else "Killed by"
        died = f"{how} {cause}" if cause else "Died"
        new.append(new_line("death", died if after.state.is_dead else "Lives again", fight=fight))
    return after.noting(*new) if new else after


def _surplus(one: Character, other: Character) -> list[Award]:
    """Returns the awards from play that one has and the other lacks."""
    extra = list(one.awards) if one.awards != other.awards else []
    for each in other.awards:
        if each in extra:
            extra.remove(each)
    return [each for each in extra if each.reason != STARTING_XP]


def after_merge(mine: Character, merged: Character, source: str, game: Game) -> Character:
    """Makes a merged diary agree with the sheet, and writes down the merge and what it moved."""
    old, new = diary.by_id(mine.diary), diary.by_id(merged.diary)
    arrived = [line for key, line in new.items() if key not in old]
    true, written = _milestones(merged), Counter((e.text, e.result) for e in new.values())
    doubtful = {(each.text, each.result) for each in arrived} | {*(_milestones(mine) - true)}
    for line in new.values():
        words = (line.text, line.result)
        if line.kind in ("xp", "level") and words in doubtful and written[words] > true[words]:
            merged = merged.changed(diary=diary.removed(merged.diary, line))
            written[words] -= 1
    due = with_milestones(mine, merged.changed(diary={})).diary
    for line in reversed(list(diary.latest_first(due))):
        words = (line.text, line.result)
        is_untold = line.kind == "death" and all(each.kind != "death" for each in arrived)
        if is_untold or written[words] < true[words]:
            merged = merged.noting(line)
    text = f"Merged with “{source}”"
    if moved := added(merged.money, mine.money, -1):
        # The line holds only what no other line accounts for.
        for lines, sign in ((old, 1), (new, -1)):
            for line in lines.values():
                moved = added(moved, line.coins, sign)
        return merged.noting(new_line(diary.MONEY, text, sum_text(merged.money, game), moved))
    is_same = merged.changed(diary=mine.diary, versions=mine.versions) == mine
    return merged if is_same else merged.noting(new_line("play", text))


def _milestones(character: Character) -> Counter[tuple[str, str]]:
    levels = ((f"Reached level {n + 1}", "") for n in range(character.level))
    return Counter((*levels, *(each.diary_words for each in character.awards)))


def after_play(before: Character, after: Character, draft: Draft) -> Character:
    """Writes down what a command outside a fight did to the character, if it did anything."""
    # The first sheet is shown without this.
    from tablekeep_rules.views.result import change_in, numbers_moved

    was, who = draft.before.combatants.get(after.id), draft.after.combatants.get(after.id)
    if was and who:
        change = change_in(was, who, ())
        said = [f"{change.before} → {change.after} {change.unit}"] * (change.before != change.after)
        moved = numbers_moved(was, who) if change.gained else []
        gained = (each for each in change.gained if not (moved and draft.label.endswith(each)))
        said += [*change.changes, *gained, *moved, *(f"{each} ends" for each in change.ended)]
        if said or was.uses != who.uses or draft.before.hours != draft.after.hours:
            blows = (e for e in draft.remarks if (e.kind, e.who) == ("damage", STAND_IN))
            said += [f"{each.number} damage dealt" for each in blows]
            nights = max(draft.after.hours // 24 - draft.before.hours // 24, 0)
            after = recorded(before, after, new_line("play", draft.label, ", ".join(said)), nights)
    return with_milestones(before, after)


def after_fight(
    before: Character, after: Character, fight: Fight, rounds: int, fight_id: str
) -> Character:
    """Writes down how a fight went for a character who has just come out of it."""
    if rounds and not after.state.is_absent:
        who = fight.combatants.get(after.id)
        side = who.side if who else "party"
        seen = [c for c in fight if c.side != side and not (fight.is_unseen(c) or c.part_of)]
        against = ", ".join(_groups(seen))
        verb = _OUTCOMES.get(fight.outcome or "", "Ended") if side == "party" else "Ended"
        text = f"{verb if fight.ended else 'Left'} a fight{against and ' against '}{against}"
        for how in WAYS_OUT:
            if gone := _groups([each for each in seen if each.has(how) and each.hp > 0]):
                text += f"; {in_words([as_counted(each) for each in gone])} {how}"
        line = new_line("fight", text, counted(rounds, "round"), fight=fight_id)
        after = recorded(before, after, line)
    return with_milestones(before, after, fight_id)


def _groups(foes: list[Combatant]) -> list[str]:
    counts = Counter(each.profile.source.shown_name for each in foes)
    return [name + f" ×{n}" * (n > 1) for name, n in counts.items()]


def back_in_fight(own: Character, fight_id: str) -> Character:
    """Takes out what was written when the character last came out of a fight, and since."""
    for line in diary.by_id(own.diary).values():
        if line.fight == fight_id:
            own = own.changed(diary=diary.removed(own.diary, line))
            if line.kind in ("fight", diary.STRUCK):
                break
    return own
