"""Starts and ends an evening, and gathers its record from the diaries."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from tablekeep_rules.documents import diary
from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.diary import Line
from tablekeep_rules.documents.evening import Evening
from tablekeep_rules.documents.state import WAYS_OUT
from tablekeep_rules.pages.obsidian import as_read_out, comments_in
from tablekeep_rules.wording import as_counted, capitalised, cut_short, in_words

# The kinds of line in a campaign's diary that the players may hear, and those that they may not.
TOLD, LOOT, GIFT, READ_OUT, PICTURE = "told", "loot", "gift", "read out", "picture"
ASIDE = "aside"
# Parts the lines of a handout, since a diary keeps each entry on one.
LINE_BREAK = " ¶ "
# The kinds of line that the record takes from a character's diary, as a fight's end tells them.
_MILESTONES = ("fight", "death", "xp", "level")
# How a character's diary tells of joining a fusion.
BECAME = "Became "
_LEFT_ALIVE = re.compile(rf"; ([^;]+ (?:{'|'.join(WAYS_OUT)}))(?=;|$)")
_AT_ONCE = timedelta(minutes=1)


class Happening(NamedTuple):
    """One thing in an evening's record, as a sentence."""

    at: datetime
    kind: str
    text: str

    @property
    def brief(self) -> str:
        """Returns the line for the GM to read. A handout is only mentioned."""
        if self.kind == TOLD:
            comments = (f"(Comment: {words})" for _, words in comments_in(self.text))
            return " ".join((*as_read_out(self.text).split(), *comments)).replace(" . ", ". ")
        if self.kind == READ_OUT:
            return f"Showed “{cut_short(self.text.replace(LINE_BREAK, ' / '), 50)}”"
        return f"Showed {self.text.rpartition('/')[2]}" if self.kind == PICTURE else self.text


def under_way(campaign: Campaign) -> Evening | None:
    return next((each for each in campaign.evenings[-1:] if not each.ended), None)


def tonight(campaign: Campaign) -> Evening:
    """Returns the evening under way or, if none was started, what is left of today."""
    ends = (each.ended for each in campaign.evenings[-1:] if each.ended)
    began = max((diary.start_of(diary.this_evening()), *ends))
    return under_way(campaign) or Evening(began=began, day=campaign.day)


def started(campaign: Campaign, present: Iterable[Character], page: str = "") -> Campaign:
    new = Evening(
        began=datetime.now(), day=campaign.day, present=tuple(c.id for c in present), page=page
    )
    return campaign.changed(evenings=(*campaign.evenings, new))


def ended(
    campaign: Campaign, present: Iterable[Character], rolls: Iterable[Line], page: str = ""
) -> Campaign:
    """Closes tonight's evening, and keeps its rolls, which the history of rolls will forget."""
    evening = tonight(campaign)
    came = tuple(dict.fromkeys((*evening.present, *(each.id for each in present))))
    earlier = campaign.evenings[:-1] if under_way(campaign) else campaign.evenings
    closed = evening.changed(ended=datetime.now(), present=came, page=evening.page or page)
    kept = (each for each in rolls if _is_within(each, closed))
    return campaign.changed(evenings=(*earlier, closed)).noting(*kept)


def record_of(
    evening: Evening, campaign: Campaign, members: Sequence[Character], rolls: Iterable[Line] = ()
) -> list[Happening]:
    """Returns what has happened, in order. What befell several at once is told once."""
    own = [*_lines_in(campaign.diary, evening), *(e for e in rolls if _is_within(e, evening))]
    found = [Happening(_time_of(each), each.kind, each.text) for each in own]
    party = set(evening.present) or {each.id for each in members if not each.state.is_absent}
    fights: dict[str, datetime] = {}
    for line, who in _shared_lines(members, evening):
        is_everyone = len(who) > 1 and party <= {each.id for each in who}
        names = "The party" if is_everyone else in_words([each.shown_name for each in who])
        at = _time_of(line)
        # A fight's end is written to one sheet after another, but is a single moment.
        if line.fight and at - fights.setdefault(line.fight, at) < timedelta(seconds=1):
            at = fights[line.fight]
        kind = line.kind if line.kind in _MILESTONES else TOLD
        found.append(Happening(at, kind, _sentence(line, names, several=len(who) > 1)))
    order = {kind: place for place, kind in enumerate(_MILESTONES)}
    return sorted(found, key=lambda each: (each.at, order.get(each.kind, -1)))


def fights_since(evening: Evening, members: Iterable[Character]) -> set[str]:
    """Returns the ids of the fights that anyone has come out of since the evening began."""
    onwards = evening.changed(ended=None)
    lines = (line for each in members for line in _lines_in(each.diary, onwards))
    return {each.fight for each in lines if each.kind == "fight"}


def date_of(evening: Evening) -> str:
    return f"{evening.began:%A} {evening.began.day} {evening.began:%B %Y}"


def _time_of(line: Line) -> datetime:
    return datetime.fromisoformat(line.at).replace(tzinfo=None)


def _is_within(line: Line, evening: Evening) -> bool:
    return evening.began <= _time_of(line) <= (evening.ended or datetime.max)


def _lines_in(written: diary.Diary, evening: Evening) -> Iterator[Line]:
    first = diary.evening_of(evening.began)
    for day in sorted(day for day in written if day >= first):
        yield from (each for each in diary.lines_on(written, day) if _is_within(each, evening))


def _is_milestone(line: Line) -> bool:
    return line.kind in _MILESTONES or (line.kind == "play" and line.text.startswith(BECAME))


def _shared_lines(
    members: Sequence[Character], evening: Evening
) -> list[tuple[Line, list[Character]]]:
    """Returns each milestone with those whose diaries have it."""
    alike: dict[tuple[str, ...], list[tuple[Line, list[Character]]]] = {}
    for member in members:
        for line in (e for e in _lines_in(member.diary, evening) if _is_milestone(e)):
            groups = alike.setdefault((line.kind, line.text, line.result, line.fight), [])
            for first, who in groups:
                if who[-1] is not member and abs(_time_of(line) - _time_of(first)) < _AT_ONCE:
                    who.append(member)
                    break
            else:
                groups.append((line, [member]))
    shared = (each for groups in alike.values() for each in groups)
    return sorted(shared, key=lambda each: each[0].at)


def _sentence(line: Line, who: str, *, several: bool) -> str:
    did = line.text[0].lower() + line.text[1:]
    if line.kind == "fight":
        fought, against, foes = _LEFT_ALIVE.sub("", did).partition(" against ")
        listed = in_words([as_counted(each) for each in foes.split(", ")])
        did = f"{fought}{against}{listed} after {line.result}"
        did = ". ".join((did, *map(capitalised, _LEFT_ALIVE.findall(line.text))))
    elif line.kind == "xp":
        verb, amount = "spent" if line.result.startswith("-") else "earned", line.result[1:]
        reason = "" if line.fight or line.text == "Experience" else f" ({line.text})"
        did = f"{verb} {amount}{' each' * several}{reason}"
    elif did.startswith("killed"):
        did = f"{'were' if several and who != 'The party' else 'was'} {did}"
        did = did.replace("by Something unseen", "by something unseen")
    elif did == "lives again":
        did = "came back to life"
    return f"{who} {did}."
