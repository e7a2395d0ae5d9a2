"""Drafts an evening's recap: its story, then its treasure and experience.

It is made of the characters' own diary lines and of what the table was told or shown, so it can
name nothing that is hidden.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from typing import TYPE_CHECKING

from tablekeep_rules.documents.campaign import Campaign
from tablekeep_rules.documents.character import Character
from tablekeep_rules.documents.evening import Evening
from tablekeep_rules.editing import evenings
from tablekeep_rules.editing.evenings import GIFT, LOOT, PICTURE, READ_OUT, TOLD, Happening
from tablekeep_rules.pages.obsidian import as_read_out
from tablekeep_rules.pages.roles import evening_name
from tablekeep_rules.views.secrets import for_players
from tablekeep_rules.wording import capitalised, in_words

if TYPE_CHECKING:
    from tablekeep_rules.editing.journal.targets import Targets

_DEFEATED = r" defeated \1 in "
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~=%]")


def title_of(evening: Evening, campaign: Campaign) -> str:
    # Any other page may be named after something that the players have yet to learn.
    if name := evening_name(evening.page):
        return f"{name[:40].strip()} (recap)"
    return f"Day {evening.day}" + f" to {campaign.day}" * (campaign.day > evening.day)


def draft(
    evening: Evening,
    campaign: Campaign,
    members: Sequence[Character],
    targets: Targets | None,
    stash: str = "",
    states: Iterable[str] = (),
) -> str:
    """Returns Markdown to send to the players.

    `stash` words what the party holds in common, and `states` tell who is fallen or fused.
    """
    came = [each.shown_name for each in members if each.id in evening.present]
    away = [c.shown_name for c in members if c.state.is_absent and c.id not in evening.present]
    opening = f"We played on {evenings.date_of(evening)}{' with ' * bool(came)}{in_words(came)}."
    opening += f" {in_words(away)} {'were' if away[1:] else 'was'} away." * bool(away)
    record = evenings.record_of(evening, campaign, members)
    spoils = (each.text for each in record if each.kind in (LOOT, GIFT))
    found = [capitalised(each.removeprefix("The party found ")) for each in spoils]
    standing = [f"It is now day {campaign.day}."] * (campaign.day > evening.day)
    standing += states
    standing += [f"The party stash holds {stash}."] * bool(stash)
    sections = {
        "What happened": "\n\n".join(_story(record, targets)),
        "Treasure": "\n".join(f"- {_escaped(each)}" for each in found),
        "Experience": _escaped(" ".join(_experience(record))),
        "Where we left off": _escaped(" ".join(standing)),
    }
    written = (f"## {title}\n\n{text}" for title, text in sections.items() if text)
    return "\n\n".join((f"*{_escaped(opening)}*", *written)) + "\n"


def _story(record: Sequence[Happening], targets: Targets | None) -> Iterator[str]:
    """Yields paragraphs. A handout stands alone, and a fight ends the paragraph that led to it."""
    sentences: list[str] = []
    later, seen = cycle(("Later they", "After that they", "Then they")), set[str]()
    has_fought = is_closed = False
    for _, kind, text in record:
        if kind == TOLD and not (text := _as_told(text, targets)):
            continue
        is_handout = kind in (READ_OUT, PICTURE) and text not in seen
        if sentences and (is_handout or (is_closed and kind in (TOLD, "fight"))):
            yield _escaped(" ".join(sentences))
            sentences = []
        if is_handout:
            seen.add(text)
            quoted = "\n".join(f"> {_escaped(line)}" for line in text.split(evenings.LINE_BREAK))
            yield quoted if kind == READ_OUT else f"![[{text}]]"
        elif kind == "fight":
            # A further sentence tells of foes who fled or gave in, and so were not defeated.
            text = re.sub(r" won a fight against (.+) after (?=\S+ rounds?\.$)", _DEFEATED, text)
            text = text.replace(" 1 round.", " a single round.")
            if has_fought and text.startswith("The party "):
                text = next(later) + text.removeprefix("The party")
            has_fought = True
        if kind in (TOLD, "fight", "death"):
            sentences.append(text)
            is_closed = kind != TOLD
        # A label such as "Treasure:" speaks for its whole paragraph, so nothing may follow it.
        if sentences and re.match(r"\w+:", sentences[0]):
            yield _escaped(sentences.pop())
    if sentences:
        yield _escaped(" ".join(sentences))


def _as_told(line: str, targets: Targets | None) -> str:
    """Returns what the players may hear of a typed line, as a whole sentence or else "".

    Each line is judged alone, and its secrets are never written into the recap. So no secret
    depends on what the line is joined to, or on how the page is edited later.
    """
    from tablekeep_rules.pages.model import Block, Link
    from tablekeep_rules.pages.parsing import parse

    def looked_up(block: Block) -> Block:
        spans = (
            targets.looked_up(each, "") if targets and isinstance(each, Link) else each
            for each in block.spans
        )
        return replace(block, spans=tuple(spans))

    page = parse(line).mapped(looked_up)
    public = for_players(page).whole_text
    words = as_read_out(line) if public == page.whole_text else public
    words = re.sub(r" (?=[.,;!?](?: |$))", "", " ".join(words.split())).strip(",;: ")
    if not re.search(r"\w", words):
        return ""
    return capitalised(words) + "." * (not re.search(r"[.!?…][\"'”’)*_]*$", words))


def _experience(record: Sequence[Happening]) -> Iterator[str]:
    """Yields the evening's awards, added up for those who shared them, and then the rest."""
    totals, others = Counter[tuple[str, str]](), []
    for _, kind, text in record:
        if kind == "xp" and (award := re.fullmatch(r"(.+ earned) (\d+) ([^(]+)", text)):
            totals[award[1], award[3]] += int(award[2])
        elif kind in ("xp", "level"):
            others.append(text)
    yield from (f"{who} {total:,} {unit}" for (who, unit), total in totals.items())
    earners = {who for who, _ in totals}
    for text in others:
        who, earned, rest = text.partition(" earned ")
        yield f"{who} also earned {rest}" if f"{who} earned" in earners else text
        earners.add(f"{who}{earned}".strip())


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", re.sub("  +", " ", as_read_out(text)))
