"""Reads DCC stat blocks, "Name (2): Init +1; Atk …; AC 13; …", and accounts for every word."""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import islice, pairwise

from tablekeep_rules import limits
from tablekeep_rules.documents.foe import Foe
from tablekeep_rules.errors import TablekeepError
from tablekeep_rules.exchange.dcc import block_finder as finder
from tablekeep_rules.exchange.dcc.block_finder import Label
from tablekeep_rules.exchange.dcc.monster import SAVES, MonsterBuilder
from tablekeep_rules.exchange.dcc.page_breaks import in_one_column, without_page_breaks
from tablekeep_rules.exchange.dcc.tokens import Token, mark, spans_of, tokenize, trimmed, written
from tablekeep_rules.exchange.markup import ADDED_BREAK, REMOVED_BREAK, without_markup
from tablekeep_rules.exchange.parsed_file import ParsedFile, check_count
from tablekeep_rules.exchange.passage import Passage, PassageSpan
from tablekeep_rules.exchange.text import DICE, quoted
from tablekeep_rules.packs.game_pack import GamePack
from tablekeep_rules.wording import in_words
from tablekeep_rules.work import Work

_COUNT = re.compile(
    rf"\s?\(x?({DICE}|\d{{1,9}})x?\)|\sx\s?(\d{{1,9}})$|^({DICE}|\d{{1,4}})\s?x?\s(?=[^\W\d])", re.I
)
# A word and a number after a semicolon or a colon, in any language.
_ANY_LABEL = re.compile(r"[;:]\s{1,3}([^\W\d]{1,12})\.?:? (?:[^\W\d]+ ){0,3}[+-]?\d")
# Such as "Area 1-3 - The Crypt", "Room 4:" and "12. The Well".
_ROOM = re.compile(
    r"^[# ]*+(?:(?:Area|Room|Encounter|Location|AREA|ROOM) (?:[A-Z]-?)?\d[\w-]*+(?:\.\d+)?"
    r"(?: ?[-:(]| *$|\.? [A-Z])|[A-Z]?\d{1,3}(?:-\d{1,2})?[a-zA-Z]?"
    r"(?:[.:)]| -) [A-Z][^.\n]{1,40}(?::|$))",
    re.M,
)
_HEADING = re.compile(rf"^#|{_ROOM.pattern}", re.M)
_PARAGRAPH = re.compile(r"(?:[^\n]|\n(?!\s|[A-Z][\w ]{0,30}:))++")
_LONGEST_DESCRIPTION = 2_000
_IN_NOTES = "It is kept in the notes."
_BLOCKS_IN_A_STEP = 25
_SHOWN = str.maketrans({ADDED_BREAK: "\n", REMOVED_BREAK: " "})


def reading_stat_blocks(text: str, source: str, game: GamePack) -> Work[ParsedFile | None]:
    """Returns the foes in a text, with the blocks that it refused, or None if it has no block."""
    text, page_breaks = without_page_breaks(in_one_column(without_markup(text)))
    broken_at = list(page_breaks)
    outside = finder.outside_brackets(text)
    found = (run for run in finder.runs_of_labels(outside) if finder.is_block(run, outside))
    blocks = list(islice(found, limits.MAX_LIST_LENGTH + 1))
    check_count(blocks, "stat blocks", source)
    if not blocks:
        for paragraph in re.split(r"\n\s*\n", outside):
            if "d20" in paragraph and len(labels := _ANY_LABEL.findall(paragraph)) > 3:
                raise TablekeepError(f"{source}: {_in_another_language(labels)}.")
        return None
    names, floor = [], 0
    for block, following in pairwise([*blocks, None]):
        assert block
        names.append(finder.name_before(block[0].start, outside, floor))
        floor = finder.end_of(block[-1], outside, following[0].start if following else len(text))
        # With no full stop between them, the next name begins after this block's last word.
        if following and floor == following[0].start:
            floor = block[-1].end + len(
                re.split(r"\s", outside[block[-1].end : floor], maxsplit=1)[0]
            )
    # Prose belongs to the block before it, unless a heading gives it to the next.
    starts = [0]
    for block, (next_name, _) in zip(blocks, names[1:], strict=False):
        headings = [each.start() for each in _HEADING.finditer(text, block[-1].end, next_name)]
        room = _ROOM.search(text, block[-1].end, next_name)
        starts.append(room.start() if room else headings[-1] if headings else next_name)
    breaks = [each.start() for each in re.finditer(f"[\n{REMOVED_BREAK}]", text)]
    text, parsed_file = text.translate(_SHOWN), ParsedFile(source)
    for block, name, (start, end) in zip(
        blocks, names, pairwise([*starts, len(text)]), strict=True
    ):
        line = bisect_left(breaks, block[0].start) + 1
        passage = Passage("A stat block", f"line {line}", text[start:end].rstrip())
        passage.assumptions += [
            f"{quoted(page_breaks[at])} marks a new page, and is left out."
            for at in broken_at[bisect_left(broken_at, start) : bisect_left(broken_at, end)]
        ]
        labels_here = [Label(field, a - start, b - start) for field, a, b in block]
        reader = _BlockReader(passage, outside[start:end][: len(passage.text)], game)
        try:
            parsed_file.add(reader.read(name[0] - start, name[1] - start, labels_here), passage)
        except TablekeepError as error:
            passage.problem = f"{str(error).rstrip('.')}."
            parsed_file.refused.append(passage)
        if not (count := len(parsed_file.items) + len(parsed_file.refused)) % _BLOCKS_IN_A_STEP:
            yield count / len(blocks)
    return parsed_file


def _in_another_language(labels: list[str]) -> str:
    listed = in_words([quoted(each) for each in list(dict.fromkeys(labels))[:12]])
    return f"the labels {listed} cannot be read. Use Init, Atk, AC, HD, hp, MV, Act, SP, SV and AL"


class _BlockReader:
    """Reads one block into a foe, and records in its passage what became of each word."""

    def __init__(self, passage: Passage, outside: str, game: GamePack) -> None:
        self.passage, self.text, self.outside = passage, passage.text, outside
        self.form = MonsterBuilder(game)
        self.tokens: list[Token] = []

    def read(self, name_start: int, name_end: int, labels: list[Label]) -> Foe:
        self._read_name(name_start, name_end, labels[0])
        end = finder.end_of(labels[-1], self.outside, len(self.text))
        for label, stop in zip(labels, [*(each.start for each in labels[1:]), end], strict=True):
            self._read_field(label, stop)
        if "ac" not in self.form.values:
            unknown = _ANY_LABEL.findall(self.outside, name_end, end)
            known = {self.text[start:stop].strip(" .:\n") for _, start, stop in labels}
            if len(unknown := [each for each in unknown if each not in known]) > 1:
                raise TablekeepError(_in_another_language(unknown))
        self._keep_prose(0, name_start)
        self._keep_prose(name_end, labels[0].start)
        self._keep_prose(end, len(self.text))
        self._assume_the_rest()
        self._read_description(end)
        foe = self.form.foe()
        self.passage.spans = sorted([*self.passage.spans, *spans_of(self.tokens)])
        return foe

    def _read_name(self, start: int, end: int, label: Label) -> None:
        name = " ".join(self.text[start:end].split())
        if not name:
            raise TablekeepError("it has no name. Begin it like “Goblin: Init +1; …”")
        self.passage.name = name
        span = PassageSpan(start, end, "understood", "Name")
        if len(name.split()) > (9 if ":" in self.text[end : label.start] else 5) or (
            re.search(r"[.;,\w]", self.text[end : label.start])
        ):
            span = PassageSpan(start, end, "guessed", "It is taken for the name.")
        if (count := _COUNT.search(name)) and count[0] != name:
            self.form.fill("count", count[1] or count[2] or count[3])
            name = _COUNT.sub("", name, count=1).strip()
            span = span._replace(meaning=span.meaning.replace("Name", "Name and number"))
            if count[3]:
                span = PassageSpan(
                    start, end, "guessed", f"There are taken to be {count[3]} of them."
                )
        elif re.search(r"\(\d[^()]*\)", name) and not re.search(r"tall|long|level|lbs", name):
            span = PassageSpan(
                start, end, "guessed", "Its number is kept in the name, and one comes."
            )
        self.form.fill("name", name)
        self.passage.name = name
        self.passage.spans.append(span)

    def _read_field(self, label: Label, stop: int) -> None:
        tokens = trimmed(tokenize(self.text, label.end, stop))
        cut = next((at for at in range(len(tokens)) if _ends(label.field, tokens, at)), len(tokens))
        tokens, rest = trimmed(tokens[:cut]), trimmed(tokens[cut:])
        word = self.text[label.start : label.end].strip()
        heading = Token("word", word, label.start, label.start + len(word), 0, True)
        self.tokens += [*[heading] * bool(word), *tokens, *rest]
        mark([heading], "A label")
        if label.field == "damage":
            tokens = [heading, *tokens]
            heading.kind = "damage"
        elif label.field == "attack" and word.lower().startswith(("ranged", "missile")):
            # The label gives the reach of each attack under it.
            for at in [at for at, t in enumerate(tokens) if t.kind == "bonus" and not t.depth][
                ::-1
            ]:
                tokens.insert(at + 1, Token("reach", "ranged", 0, 0, 0, True))
        try:
            self.form.read(label.field, tokens)
        except TablekeepError:
            self._keep_unread([heading, *tokens])
        self._keep_unread(rest)

    def _keep_unread(self, tokens: list[Token]) -> None:
        if any(re.search(r"\w", each.text) for each in tokens):
            mark(tokens, _IN_NOTES, "unread")
            self.form.notes.append(" ".join(self.text[tokens[0].start : tokens[-1].end].split()))

    def _keep_prose(self, start: int, end: int) -> None:
        """Keeps the text around the block, and marks any that looks like more of one."""
        prose = self.text[start:end].lstrip(".,;:) \n").rstrip("#-( \n")
        if prose and prose.strip("#: ") != self.passage.name:
            self.form.notes.append(prose)
        for run in islice(finder.runs_of_labels(self.outside[start:end]), 20):
            stop = finder.end_of(run[-1], self.outside[start:end], end - start)
            self.passage.spans.append(
                PassageSpan(start + run[0].start, start + stop, "unread", _IN_NOTES)
            )

    def _read_description(self, end: int) -> None:
        """Hands on the paragraphs that give a DC, between the block and any heading."""
        stop = min(end + _LONGEST_DESCRIPTION, len(self.text))
        stop = heading.start() if (heading := _HEADING.search(self.text, end, stop)) else stop
        for paragraph in _PARAGRAPH.finditer(self.text, end, stop):
            if "DC" in paragraph[0]:
                tokens = tokenize(self.text, *paragraph.span())
                self.form.description.append(tokens)
                self.tokens += tokens

    def _assume_the_rest(self) -> None:
        form, assumptions = self.form, self.passage.assumptions
        if not form.has_hp:
            form.fill("hit_dice", "1")
            assumptions.append("It has neither hp nor Hit Dice, so it is given one Hit Die.")
        wanted = ("initiative", "ac", "speed", "action_dice", *SAVES.values())
        specs = [form.game.values[each] for each in wanted if each not in form.values]
        if specs:
            assumptions.append(f"{in_words([f'{each.name} {each.foe}' for each in specs])}.")


def _ends(field: str, tokens: list[Token], at: int) -> bool:
    """Says whether a field's own text ends at this token, and something unlabelled follows."""
    token, ahead = tokens[at], tokens[at + 1 : at + 9]
    if token.depth or token.text != ";" or field == "special":
        return False
    if field == "attack":
        return not any(each.kind in ("bonus", "reach", "dice", "open") for each in ahead)
    return not (field == "saves" and written(ahead).lower().startswith(tuple(SAVES)))
