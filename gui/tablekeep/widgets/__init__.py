"""The widgets that every screen is built from. They know nothing of the games."""

# Every import here is for the screens to use.
# ruff: noqa: F401
# mypy: implicit-reexport

from tablekeep.widgets.badges import Avatar, Chip, Icon
from tablekeep.widgets.buttons import Button, button, focus_by_tab_only, icon_button, toggle_chip
from tablekeep.widgets.cards import Card, OptionCard
from tablekeep.widgets.fields import (
    DropDown,
    SearchField,
    TextArea,
    TextField,
    all_understood,
    check_box,
    commit_edits,
    completer,
    enter_on_leaving,
    for_one_item,
    labelled,
    leave_item,
    title_field,
)
from tablekeep.widgets.layouts import (
    STRETCH,
    FlowLayout,
    Part,
    add,
    centred,
    clear,
    column,
    divider,
    lay_out_now,
    own_viewport,
    panel,
    row,
)
from tablekeep.widgets.lists import CardDelegate, CardList, CardView, UnderHeadings
from tablekeep.widgets.menus import (
    Menu,
    MenuItems,
    drop_down,
    keys_for,
    on_delete_key,
    shortcut_within,
    with_menu,
)
from tablekeep.widgets.meters import Pips, PoolBar
from tablekeep.widgets.models import ObjectListModel, Row, SearchProxy
from tablekeep.widgets.number_field import NumberCell, NumberField
from tablekeep.widgets.pages import (
    Banner,
    Dialog,
    EmptyState,
    LivePage,
    OwnWindow,
    PageHeader,
    ScrollPage,
    fit_to_screen,
    open_once,
)
from tablekeep.widgets.remarks import refuse, remark, withdraw_refusal
from tablekeep.widgets.text import (
    announce,
    body,
    caption,
    elided,
    heading,
    headline,
    literal,
    muted,
    number,
    restyle,
    section,
    set_typeface,
    show_text,
    title,
    tooltip,
)
from tablekeep_rules.editing.lookup.search import fold
