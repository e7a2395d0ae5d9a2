"""Turns a page's text into blocks and spans. markdown-it does the parsing."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tablekeep_rules.pages import gm_only, model, obsidian
from tablekeep_rules.pages.model import Block, Link, Span, WebLink

_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": 40})
    .enable(["table", "strikethrough"])
    .use(obsidian.plugin)
)
_WEB = re.compile(r"https?://[^\s<>]*[^\s<>.,;:!?)\"'”’]", re.I)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.I)
_BREAK = re.compile(r"<br ?/?>", re.I)
_TASK = re.compile(r"\[(.)\](?:\s|$)")
_ANCHOR = re.compile(r"(?:^|\s)\^([A-Za-z0-9-]+)$")
_SIZE = re.compile(r"(?:^|\|)(\d{1,5})(?:x\d+)?$")


@lru_cache(maxsize=32)
def parse(text: str, path: str = "") -> model.Page:
    """Returns a page whose links have yet to be looked up. Its comments are not in it."""
    properties, start = obsidian.front_matter(text)
    body, lines = obsidian.with_footnotes_in_place(*obsidian.without_comments(text, start))
    listed = [
        model.Property(name=name, spans=spans_of(", ".join(values)))
        for name, values in properties.items()
        if values
    ]
    blocks, stray = _split_at_callouts(_blocks(iter(_MARKDOWN.parse(body)), lines))
    page = model.Page(path=path, end=lines[-1], blocks=(*listed, *blocks, *stray))
    page = page.mapped(lambda block: block.with_spans(_WEB, lambda m: WebLink(m[0], url=m[0])))
    return gm_only.marked(page)


def spans_of(text: str) -> tuple[Span, ...]:
    """Reads one line of Markdown."""
    return _spans(_MARKDOWN.parseInline(text)[0])


def _blocks(
    tokens: Iterator[Token], lines: Sequence[int], around: Sequence[int] = (0, 1)
) -> list[Block]:
    """Reads blocks up to the token that closes the one that they are in."""
    found: list[Block] = []
    for token in tokens:
        if token.nesting < 0:
            break
        first, after = token.map or around
        line, end = lines[first], lines[after - 1] + 1
        if token.type == "inline":
            found.append(Block(spans=_spans(token)))
            continue
        inside = _blocks(tokens, lines, (first, after)) if token.nesting else []
        for block in _made_of(token, inside):
            found.append(block if block.end else replace(block, line=line, end=end))
            if type(block) is model.Paragraph and not block.spans:
                # An id on a line of its own names the block before it.
                found[-2:] = [replace(each, anchor=block.anchor) for each in found[-2:-1]]
    return found


def _made_of(token: Token, inside: list[Block]) -> Sequence[Block]:
    spans = inside[0].spans if inside else ()
    match token.type.removesuffix("_open"):
        case "paragraph":
            return _paragraphs(spans)
        case "heading":
            return [model.Heading(level=int(token.tag[1]), spans=spans)]
        case "blockquote":
            before, callouts = _split_at_callouts(inside)
            return [model.Quote(blocks=tuple(before)), *callouts] if before else callouts
        case "callout":
            folded = token.markup == "-" if token.markup else None
            callout = model.Callout(kind=token.info, folded=folded, spans=spans)
            is_the_gms = gm_only.is_gms_callout(callout.kind, callout.text)
            return [_Title(callout=replace(callout, gm_only=is_the_gms))]
        case "ordered_list":
            numbered = enumerate(inside, int(token.attrs.get("start", 1)))
            return [
                replace(b, marker=f"{n}.") for n, b in numbered if isinstance(b, model.ListItem)
            ]
        case "list_item":
            before, callouts = _split_at_callouts(inside)
            return [_list_item([*before, *callouts])]
        case "fence" | "code_block":
            code = Span(token.content.rstrip("\n"), frozenset({"code"}))
            return [model.Code(spans=(code,))]
        case "hr":
            return [model.Divider()]
        case "table":
            return [model.Table(blocks=tuple(inside))]
        case "tr":
            return [model.TableRow(blocks=tuple(inside))]
        case "th" | "td":
            align = str(token.attrs.get("style", "left")).removeprefix("text-align:")
            return [model.Cell(spans=spans, align=align)]
    return inside


@dataclass(frozen=True, kw_only=True)
class _Title(Block):
    """A callout's first line, until the blocks after it have been read."""

    callout: model.Callout


def _split_at_callouts(inside: list[Block]) -> tuple[list[Block], list[Block]]:
    """Returns the blocks before any callout, and the callouts. A secret takes all that follows."""
    before: list[Block] = []
    titled: list[tuple[_Title, list[Block]]] = []
    for block in inside:
        if isinstance(block, _Title) and not (titled and titled[-1][0].callout.gm_only):
            titled.append((block, []))
        elif isinstance(block, _Title):
            titled[-1][1].append(replace(block.callout, line=block.line, end=block.end))
        else:
            (titled[-1][1] if titled else before).append(block)
    return before, [
        replace(title.callout, line=title.line, end=(body or [title])[-1].end, blocks=tuple(body))
        for title, body in titled
    ]


def _list_item(inside: list[Block]) -> Block:
    first = inside[0] if inside else Block()
    if type(first) is model.Paragraph and (task := _TASK.match(first.spans[0].text)):
        rest = replace(first.spans[0], text=first.spans[0].text[task.end() :])
        first = replace(first, spans=(rest, *first.spans[1:]))
        return model.ListItem(done=task[1] != " ", blocks=(first, *inside[1:]))
    return model.ListItem(blocks=tuple(inside))


def _paragraphs(spans: tuple[Span, ...]) -> list[Block]:
    """Gives each embed a block of its own, between the words before it and those after."""
    anchor = ""
    if spans and type(spans[-1]) is Span and (named := _ANCHOR.search(spans[-1].text)):
        spans = (*spans[:-1], replace(spans[-1], text=spans[-1].text[: named.start()]))
        anchor = named[1]
    found: list[Block] = []
    spans = gm_only.marked_across_embeds(spans)
    for embeds, grouped in groupby(spans, lambda span: isinstance(span, Link) and span.embeds):
        run = list(grouped)
        if embeds:
            found += (_embed(each) for each in run if isinstance(each, Link))
        elif any(each.text.strip() for each in run):
            run[0] = replace(run[0], text=run[0].text.lstrip())
            run[-1] = replace(run[-1], text=run[-1].text.rstrip())
            found.append(model.Paragraph(spans=tuple(each for each in run if each.text)))
    if anchor:
        return [replace(each, anchor=anchor) for each in found or [model.Paragraph()]]
    return found


def _embed(link: Link) -> Block:
    is_the_gms = model.SECRET in link.styles
    if not model.is_picture(link.target):
        return model.Embed(spans=(link,), gm_only=is_the_gms)
    size = _SIZE.search(link.text)
    caption = _SIZE.sub("", link.text) or link.target
    width = int(size[1]) if size else 0
    return model.Picture(spans=(replace(link, text=caption),), width=width, gm_only=is_the_gms)


def _spans(inline: Token) -> tuple[Span, ...]:
    tokens = inline.children or []
    last_mark = max((at for at, each in enumerate(tokens) if each.meta.get("closes")), default=0)
    spans: list[Span] = []
    styles: frozenset[str] = frozenset()
    address = ""
    for at, token in enumerate(tokens):
        opens = token.meta.get("opens") and at < last_mark
        if token.type == "mark" and (token.meta["closes"] if "mark" in styles else opens):
            styles ^= {"mark"}
        elif token.tag == "a":
            address = str(token.attrs.get("href", ""))
        elif token.nesting:
            styles = styles | {token.tag} if token.nesting > 0 else styles - {token.tag}
        elif token.type == "wikilink":
            spans.append(_wikilink(token, styles))
        elif token.type == "image":
            source = str(token.attrs["src"])
            spans.append(_linked(token.content or unquote(source), styles, source, embeds=True))
        elif token.type == "code_inline":
            spans.append(_linked(token.content, styles | {"code"}, address))
        elif text := "\n" if token.tag == "br" else _BREAK.sub("\n", token.content):
            spans.append(_linked(text, styles, address))
    joined: list[Span] = []
    for alike, grouped in groupby(spans, lambda span: type(span) is Span and (span.styles,)):
        run = list(grouped)
        joined += [Span("".join(each.text for each in run), alike[0])] if alike else run
    return tuple(joined)


def _wikilink(token: Token, styles: frozenset[str]) -> Link:
    named, _, alias = token.content.replace("\\|", "|").partition("|")
    target, _, heading = (part.strip() for part in named.partition("#"))
    shown = re.sub(r"^(character|foe|encounter|entry):", "", target)
    text = alias.strip() or " › ".join(filter(None, (shown, *heading.split("#"))))
    return Link(text, styles, target=target, heading=heading, embeds=bool(token.markup))


def _linked(text: str, styles: frozenset[str], address: str, *, embeds: bool = False) -> Span:
    """Returns a link to the web or within the journal. Any other could start a program."""
    if _WEB.match(address):
        return WebLink(text, styles, url=address)
    if not address or _SCHEME.match(address):
        return Span(text, styles)
    target, _, heading = map(unquote, address.partition("#"))
    return Link(text, styles, target=target, heading=heading, embeds=embeds)
