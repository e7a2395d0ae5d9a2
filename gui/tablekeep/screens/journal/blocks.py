"""The widgets for Markdown's own blocks."""

import re
from dataclasses import replace
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from tablekeep import widgets as w
from tablekeep.screens.journal.showing import with_show_button
from tablekeep.screens.journal.shown_page import TEXT_SIZE, Passage, ShownPage, widget_of
from tablekeep.theme import RADIUS, Space, TypeSize, colour, scaled, wash
from tablekeep.widgets.painting import paint_rounded
from tablekeep_rules.editing.journal.handouts import HANDOUT_KINDS
from tablekeep_rules.editing.journal.reading import Comment
from tablekeep_rules.pages import model
from tablekeep_rules.views.secrets import for_players

_TOP = Qt.AlignmentFlag.AlignTop
_HEADING_SIZES = {1: 25, 2: 21, 3: 19}
# The tone and icon of Obsidian's kinds of callout, and of a secret.
_CALLOUTS = {
    kind: look
    for kinds, look in {
        "secret": ("brand", "hidden"),
        "tip hint important": ("good", "star"),
        "success check done todo": ("good", "check"),
        "question help faq": ("warn", "help"),
        "warning caution attention": ("warn", "warning"),
        "failure fail missing danger error bug": ("danger", "bolt"),
        "quote cite example handout": ("muted", "note"),
    }.items()
    for kind in kinds.split()
}


class Aside(QWidget):
    """A tinted box with a bar down its left side."""

    def __init__(self, *parts: w.Part, tone: str = "accent") -> None:
        super().__init__()
        self._tone = tone
        layout = w.column(*parts)
        layout.setContentsMargins(Space.L, Space.M, Space.M, Space.M)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_rounded(
                painter, self.rect().adjusted(-RADIUS, 0, 0, 0), RADIUS, wash(self._tone, 0.08)
            )
            painter.fillRect(0, 0, Space.XS, self.height(), colour(self._tone))


class FoldButton(w.Button):
    """Shows or hides a callout's body."""

    def __init__(self, name: str, body: QWidget, *, folded: bool) -> None:
        super().__init__("", "chip", "down")
        self._name, self._body = name, body
        self.setCheckable(True)
        self.setChecked(not folded)
        self.toggled.connect(self._follow)
        self._follow(not folded)

    def _follow(self, is_open: bool) -> None:
        self._body.setVisible(is_open)
        self.set_text("Fold" if is_open else "Unfold")
        self.setAccessibleName(f"{self.text()} {self._name}")


@widget_of.register
def _comment(comment: Comment, page: ShownPage) -> QWidget:
    words = Passage(page, size=TypeSize.BODY)
    words.show_html(words.html(comment.spans), comment.text, f"color: {colour('muted').name()}")
    return w.panel(w.row(w.Icon("hidden", "muted"), (words, 1)))


@widget_of.register
def _heading(heading: model.Heading, page: ShownPage) -> QWidget:
    prose = Passage(page, size=_HEADING_SIZES.get(heading.level, TEXT_SIZE))
    prose.show_html(prose.html(heading.spans), heading.text, "font-weight: 700")
    prose.setContentsMargins(0, Space.S, 0, 0)
    prose.setIndent(0)
    if heading.gm_only:
        return w.panel(w.row((prose, 1), w.Chip("GM only", "brand")))
    return prose


@widget_of.register
def _quote(quote: model.Quote, page: ShownPage) -> QWidget:
    return Aside(with_show_button(page.column(quote.blocks), quote, page))


@widget_of.register
def _callout(callout: model.Callout, page: ShownPage) -> QWidget:
    page = replace(page, is_secret=page.is_secret or for_players(callout) == model.Block())
    tone, icon = _CALLOUTS.get("secret" if callout.gm_only else callout.kind, ("accent", "info"))
    name = callout.text or callout.kind_in_words
    title = Passage(page)
    title.setAlignment(Qt.AlignmentFlag.AlignVCenter)
    style = f"font-weight: 600; color: {colour(tone).name()}"
    title.show_html(title.html(callout.spans) or escape(name), name, style)
    header, body = w.row(w.Icon(icon, tone), (title, 1)), w.panel(page.column(callout.blocks))
    is_for_them = callout.kind in HANDOUT_KINDS
    box = Aside(with_show_button(header, callout, page) if is_for_them else header, body, tone=tone)
    body.setVisible(bool(callout.blocks) and not callout.folded)
    if callout.folded is not None and callout.blocks:
        w.add(header, FoldButton(name, body, folded=callout.folded))
    return box


@widget_of.register
def _list_item(item: model.ListItem, page: ShownPage) -> QWidget:
    def tick(done: bool) -> None:
        line = re.sub(r"\[.\]", "[x]" if done else "[ ]", page.line(item.line), count=1)
        page.replace_line(item.line, line, "Tick a task" if done else "Untick a task")

    marker: QWidget
    if item.done is None:
        marker = w.body(item.marker)
        marker.setAlignment(Qt.AlignmentFlag.AlignCenter)
        marker.setMinimumSize(scaled(22), scaled(22))
    else:
        marker = w.check_box("", tick, checked=item.done)
        marker.setAccessibleName(item.blocks[0].text or "Task")
        marker.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    # A check box brings its own gap.
    gap = Space.S if item.done is None else 0
    layout = w.row(marker, (page.column(item.blocks, gap=Space.XS), 1), gap=gap)
    layout.setAlignment(marker, _TOP)
    return w.panel(layout)


@widget_of.register
def _code(code: model.Code, page: ShownPage) -> QWidget:
    prose = Passage(page, size=TypeSize.BODY)
    words = prose.html(tuple(replace(each, styles=each.styles - {"code"}) for each in code.spans))
    prose.show_html(f"<code>{words}</code>", code.text, "white-space: pre-wrap")
    return Aside(prose, tone="muted")


@widget_of.register
def _divider(divider: model.Divider, page: ShownPage) -> QWidget:
    return w.divider()


@widget_of.register
def _property(listed: model.Property, page: ShownPage) -> QWidget:
    name = w.elided(listed.name, tone="muted")
    name.setFixedWidth(scaled(110))
    return w.panel(w.row(name, (Passage(page, listed.spans, TypeSize.BODY), 1)))


@widget_of.register
def _table(table: model.Table, page: ShownPage) -> QWidget:
    prose = Passage(page, size=TypeSize.BODY)
    rule = f"border-bottom: 1px solid {colour('line').name()}; padding: 5px 10px"

    def row(cells: model.Block, tag: str) -> str:
        return "".join(
            f'<{tag} align="{cell.align}" style="{rule}">{prose.html(cell.spans)}</{tag}>'
            for cell in cells.blocks
            if isinstance(cell, model.Cell)
        )

    rows = (f"<tr>{row(each, 'td' if at else 'th')}</tr>" for at, each in enumerate(table.blocks))
    prose.show_html(
        f'<table style="border-collapse: collapse">{"".join(rows)}</table>', table.whole_text
    )
    return prose
