"""The kit that every screen is built from. It knows nothing of the games."""

from tablekeep.widgets.badges import Avatar, Chip, Icon
from tablekeep.widgets.buttons import Button, button, icon_button, toggle_chip
from tablekeep.widgets.cards import Card, OptionCard
from tablekeep.widgets.chart import Bar, BarChart
from tablekeep.widgets.fields import (
    Choice,
    NumberField,
    SearchField,
    TextArea,
    TextField,
    check_box,
    commit_edits,
    labelled,
)
from tablekeep.widgets.layouts import (
    STRETCH,
    FlowLayout,
    Part,
    add,
    clear,
    column,
    divider,
    panel,
    row,
)
from tablekeep.widgets.lists import CardDelegate, CardList
from tablekeep.widgets.menus import MenuItems, with_menu
from tablekeep.widgets.meters import Pips, PoolBar
from tablekeep.widgets.models import ObjectListModel, Row, SearchProxy
from tablekeep.widgets.pages import (
    Banner,
    Dialog,
    EmptyState,
    LivePage,
    PageHeader,
    ScrollPage,
    open_once,
)
from tablekeep.widgets.text import (
    body,
    caption,
    elided,
    heading,
    literal,
    muted,
    number,
    restyle,
    section,
    title,
    tooltip,
)
from tablekeep_rules.lookup.search import fold

__all__ = [
    "STRETCH",
    "Avatar",
    "Banner",
    "Bar",
    "BarChart",
    "Button",
    "Card",
    "CardDelegate",
    "CardList",
    "Chip",
    "Choice",
    "Dialog",
    "EmptyState",
    "FlowLayout",
    "Icon",
    "LivePage",
    "MenuItems",
    "NumberField",
    "ObjectListModel",
    "OptionCard",
    "PageHeader",
    "Part",
    "Pips",
    "PoolBar",
    "Row",
    "ScrollPage",
    "SearchField",
    "SearchProxy",
    "TextArea",
    "TextField",
    "add",
    "body",
    "button",
    "caption",
    "check_box",
    "clear",
    "column",
    "commit_edits",
    "divider",
    "elided",
    "fold",
    "heading",
    "icon_button",
    "labelled",
    "literal",
    "muted",
    "number",
    "open_once",
    "panel",
    "restyle",
    "row",
    "section",
    "title",
    "toggle_chip",
    "tooltip",
    "with_menu",
]
