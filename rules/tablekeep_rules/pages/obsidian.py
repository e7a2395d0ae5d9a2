"""What Obsidian adds to Markdown: front matter, comments, and a plug-in for markdown-it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tablekeep_rules.limits import MAX_FRONT_MATTER_LETTERS

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_inline import StateInline

# Fenced and inline code, inside which nothing is a comment or a link.
CODE = r"^[ \t>]*(?P<fence>```+|~~~+)[^`\n]*\n(?s:.*?)(?:^[ \t>]*(?P=fence)|\Z)|`[^`\n]+`"
WIKILINK = re.compile(r"(!?)\[\[([^\[\]\n]+)\]\]")
_COMMENT = re.compile(rf"{CODE}|(?P<comment>(?s:%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z)))", re.M)
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$\n?", re.S | re.M)
_FOOTNOTE = re.compile(r" {0,3}\[\^([^\[\]\s]+)\]:(.*)")
_FOOTNOTE_MARK = re.compile(rf"{CODE}|\[\^(?P<id>[^\[\]\s]+)\]|\^\[(?P<inline>[^\[\]\n]+)\]", re.M)
_MOST_USES_OF_A_FOOTNOTE = 20
_CALLOUT = re.compile(r"\[!([^\]|\n]+)(?:\|[^\]\n]*)?\]([+-]?)(.*)")


def front_matter(text: str) -> tuple[dict[str, list[str]], int]:
    """Returns a page's properties, each as a list of texts, and where the rest of it starts."""
    if not (found := _FRONT_MATTER.match(text)):
        return {}, 0
    import yaml

    try:
        # This loader makes only texts, lists and tables. It obeys no tag and merges nothing.
        fields = yaml.load(found[1][:MAX_FRONT_MATTER_LETTERS], yaml.BaseLoader) or {}
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        return {"Front matter": [found[1].strip()]}, found.end()
    listed = {key: value if isinstance(value, list) else [value] for key, value in fields.items()}
    return {
        key: list(dict.fromkeys(each for each in values[:100] if each and isinstance(each, str)))
        for key, values in listed.items()
    }, found.end()


def without_comments(text: str, start: int) -> tuple[str, list[int]]:
    """Returns the text from `start` less its comments, and each of its lines' number in the file.

    A comment leaves no empty line behind, since that would end a secret callout early.
    """
    kept: list[tuple[int, str]] = []
    number = text.count("\n", 0, start)
    marked = _COMMENT.sub(_as_marks, text[start:].replace("\0", "").replace("\1", ""))
    for line in marked.split("\n"):
        words = line.replace("\0", "").replace("\1", "")
        if words.strip() or words == line:
            kept.append((number, words))
        number += 1 + line.count("\1")
    return "\n".join(words for _, words in kept), [*(at for at, _ in kept), number]


def _as_marks(found: re.Match[str]) -> str:
    """Puts one mark in the place of a comment, and another for each line break in it."""
    return "\0" + "\1" * found[0].count("\n") if found["comment"] else found[0]


def comments_in(text: str) -> Iterator[tuple[int, str]]:
    """Yields each comment's first line and its words."""
    line = done = 0
    for found in _COMMENT.finditer(text, front_matter(text)[1]):
        line, done = line + text.count("\n", done, found.start()), found.start()
        if words := re.sub(r"^(?:%%|<!--)|(?:%%|-->)$", "", found["comment"] or "").strip():
            yield line, words


def as_read_out(text: str) -> str:
    """Returns a typed line without its comments, and with only the words that its links show."""
    shown = without_comments(text, 0)[0]
    return WIKILINK.sub(lambda link: link[2].rpartition("|")[2], shown)


def with_footnotes_in_place(body: str, lines: list[int]) -> tuple[str, list[int]]:
    """Puts each footnote in brackets where it is called for, so that a secret's goes with it."""
    if "[^" not in body and "^[" not in body:
        return body, lines
    uses = Counter(each["id"] for each in _FOOTNOTE_MARK.finditer(body))
    notes: dict[str, str] = {}
    kept, open_note = [], ""
    for number, line in zip(lines, body.split("\n"), strict=False):
        found = _FOOTNOTE.fullmatch(line)
        if found and found[1] not in notes and 1 < uses[found[1]] <= _MOST_USES_OF_A_FOOTNOTE:
            notes[open_note := found[1]] = found[2].strip()
        elif open_note and line.strip() and line.startswith(("  ", "\t")):
            notes[open_note] += f" {line.strip()}"
        else:
            # Markdown would take a footnote of one word for a link's address, and drop it.
            kept.append((number, f"\\{line.lstrip()}" if found else line))
            open_note = ""

    def in_place(mark: re.Match[str]) -> str:
        note = mark["inline"] or notes.get(mark["id"])
        return " ({})".format(re.sub(r"\\?\|", r"\\|", note)) if note else mark[0]

    body = _FOOTNOTE_MARK.sub(in_place, "\n".join(line for _, line in kept))
    return body, [*(number for number, _ in kept), lines[-1]]


def plugin(markdown: MarkdownIt) -> None:
    markdown.inline.ruler.before("link", "wikilink", _wikilink)
    markdown.inline.ruler.before("link", "mark", _highlight_mark)
    markdown.block.ruler.before("table", "callout", _callout_title, {"alt": ["paragraph"]})


def _wikilink(state: StateInline, silent: bool) -> bool:
    if not (found := WIKILINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("wikilink", "", 0)
        token.markup, token.content = found.groups()
    state.pos = found.end()
    return True


def _highlight_mark(state: StateInline, silent: bool) -> bool:
    if silent or not state.src.startswith("==", state.pos, state.posMax):
        return False
    token = state.push("mark", "", 0)
    token.content = "=="
    token.meta = {
        "opens": bool(state.src[state.pos + 2 : state.pos + 3].strip(" \n=")),
        "closes": bool(state.src[state.pos - 1 : state.pos].strip(" \n=")),
    }
    state.pos += 2
    return True


def _callout_title(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    start = state.bMarks[line] + state.tShift[line]
    found = _CALLOUT.match(state.src, start, state.eMarks[line])
    if not found or ">" not in state.src[state.src.rfind("\n", 0, start) + 1 : start]:
        return False
    if not silent:
        token = state.push("callout_open", "", 1)
        token.info, token.markup, token.map = found[1].strip().lower(), found[2], [line, line + 1]
        title = state.push("inline", "", 0)
        title.content, title.children = found[3].strip(), []
        state.push("callout_close", "", -1)
        state.line = line + 1
        # A next line that lacks its ">" is still in the callout, as it would be in a quotation.
        if state.line < end and state.sCount[state.line] < 0:
            state.sCount[state.line] = state.blkIndent
    return True
