"""Takes the markup out of text that was copied from a web page, a notebook or a PDF."""

from __future__ import annotations

import csv
import html
import re
from unicodedata import normalize

from tablekeep_rules import limits
from tablekeep_rules.exchange.parsed_file import check_count
from tablekeep_rules.exchange.text import plain

# These stand for a break that the source lacks and for one that is gone, so lines can be counted.
ADDED_BREAK, REMOVED_BREAK = "\v", "\r"
_PROSE_STEPS = [
    (re.compile(pattern, re.M | re.I), replacement)
    for pattern, replacement in (
        (r"<br ?/?>(?!\n)|</(?:li|tr|dd)>(?!\n)", ADDED_BREAK),
        (r"</(?:p|div|h\d|table)>", ADDED_BREAK * 2),
        # A PDF ends a line with a soft hyphen, and may put a space after a ligature.
        (r"\xad(?=\n)", "-"),
        (r"(?-i:([ﬁﬂ]|f[il])(?<!-fi) (?=[a-z]))", r"\1"),
        (r"\x1b\[[\d;]{0,20}m", ""),
        (r"</t[dh]>|\||\t", " "),
        (r"</?[a-z][a-z\d]*+(?: [a-z-]++=[^<>\n]{0,300}+)? ?/?>|\[/?[biu]\]", ""),
        # Rolls and links in Foundry, Roll20, Obsidian and Markdown.
        (r"\[\[(?:/[a-z]++ )?([^\[\]\n#]{1,80}+)(?:#[^\[\]\n]{0,80}+)?\]\]", r"\1"),
        (r"@[a-z]{1,20}\[[^\[\]\n]{1,200}+\]\{([^{}\n]{0,80}+)\}", r"\1"),
        (r"\[([^\[\]\n]{1,80}+)\]\((?:http|[#/.])[^()\s]{0,300}+\)", r"\1"),
        (r"`dice: ?|`|^ {0,8}(?:> ?)++|^ {0,8}[-•] (?=[^\d\s])|\\(?=[-+.()*])", ""),
        (r"\*(?<!\d\*)|\*(?!\d)|(?<![^\W_])_++|_(?![^\W_])", ""),
    )
]
_BROKEN_WORD = re.compile(
    r"-(?<=[a-z]-)(?<!\btwo-)(?<!\bone-)(?<!\bhalf-)(?<!\bun-)(?<!\bnon-)"
    r"(?: ?(\n)| )(?!and\b|or\b|to\b)([a-z]\S*)"
)
_TABLE_STEPS = [
    (re.compile(pattern, re.I | re.M), replacement)
    for pattern, replacement in (
        (r"\r\n?|</(?:tr|li|p|h\d)>\s*+", "\n"),
        (r"\xad(?=\n)", "-"),
        (r"</t[dh]>\s*+", "\t"),
        (r"<br ?/?>|[\xa0\u2000-\u200a\u202f]", " "),
        (r"</?(?:t[rdh]|table|thead|tbody|[pbia]|em|strong|span|[ou]l|li|h\d)\b[^<>\n]*+>", ""),
        (r"\[\[(?:/r(?:oll)? )?([^\[\]\n]*+)\]\]|\[([^\[\]\n]*+)\]\(http[^\s()]*+\)", r"\1\2"),
        (r"\*\*++|__|`(?:dice: ?)?|[\0\xad\u200b\ufeff]|\\(?=[.+-])", ""),
    )
]
# A copy from a web page may lose the gap after the first cell, as in "3-4Fog".
_GLUED = re.compile(
    r"^((?:[≤≥] ?)?\d{1,3}(?:[-–]\d{1,3})?\+?|(?:Roll )?\d*[dD]\d+)(?=[A-Z][a-z]|[AI] )", re.M
)
_CSV_ROW = re.compile(r'^(?:"[-–\d, +]+"|[-–\d+]+)([,;])(?! ?\d+(?:[\s,.:)]|$))', re.M)


def without_markup(text: str) -> str:
    """Returns the words alone, with those that a line's end has broken made whole."""
    for pattern, replacement in _PROSE_STEPS:
        text = pattern.sub(replacement, text)
    text = re.sub(r"&#?\w{1,8};", lambda found: html.unescape(found[0]), text)
    return with_whole_words(plain(text))


def as_tabbed_text(text: str) -> str:
    """Takes out markup too, but keeps a table's rows as lines, with tabs between the cells."""
    check_count(text, "letters", "The text", limits.MAX_ENTRY_LETTERS)
    for pattern, replacement in _TABLE_STEPS:
        text = pattern.sub(replacement, text)
    text = re.sub("[ﬀ-ﬆ]", lambda joined: normalize("NFKC", joined[0]), text)
    text = re.sub(r"&(?:[a-z]{2,6}|#\d{2,5});", lambda entity: html.unescape(entity[0]), text)
    if len(_GLUED.findall(text)) > 1:
        text = _GLUED.sub("\\1\t", text)
    lines, separators = text.strip().split("\n"), _CSV_ROW.findall(text)
    if 2 * len(separators) >= max(len(list(filter(None, lines))), 3):
        csv.field_size_limit(limits.MAX_FILE_BYTES)
        rows = csv.reader((f"{line} " for line in lines), delimiter=separators[0])
        return "\n".join("\t".join(cells) for cells in rows)
    return text


def with_whole_words(text: str) -> str:
    """Returns the text with each word that a hyphen and a line's end have broken made whole."""
    return _BROKEN_WORD.sub(lambda found: found[2] + REMOVED_BREAK * bool(found[1]), text)
