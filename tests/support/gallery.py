"""A screen made of the whole widget kit."""

from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QTabWidget

from tablekeep import widgets as w
from tablekeep.shell.screen import Screen
from tablekeep.shell.screens import ScreenEntry
from tablekeep.theme import Space
from tablekeep.widgets.chart import Bar, BarChart

GALLERY = (
    ScreenEntry("kit", "Kit", "party", lambda: Gallery),
    ScreenEntry("empty", "Empty", "swords", lambda: Empty),
)
ROWS = (
    w.Row("Brann Holt", "Dwarf Sentry", "Level 2", tone="#155eb0 #74b6ff"),
    w.Row("Hild", "Warrior", "2 to choose", "warn", "#9e430b #ffa660"),
    w.Row("Onyx", "Gem", "Level 1", tone="#ae2069 #ff92c6"),
    w.Row("<b>Ogre</b> & <img src=x>", "Foe", "Boss", "danger", "danger", icon="skull"),
)


class Gallery(Screen):
    def __init__(self, workspace):
        super().__init__(workspace)
        self.revealed = []
        self.notes = w.TextField("Player", placeholder="Who plays them")
        people = w.CardList("People", w.ObjectListModel(lambda row: row, ROWS, key=id))
        people.select_first()
        header = w.PageHeader(
            "Brann Holt",
            "Level 2 Dwarf Sentry",
            w.icon_button("print", "Print"),
            w.button("Delete", kind="danger", icon="trash"),
            w.button("Rest", icon="moon"),
            w.button("Level up", kind="primary", icon="plus"),
        )
        cards = w.FlowLayout(*self._cards(), gap=Space.M, cell_width=320)
        stats = w.row(
            *(w.Card(w.number("d7"), w.caption(name)) for name in ("Strength", "Agility"))
        )
        sentry = self._option("Sentry")
        w.add(stats, sentry, self._option("Scout"))
        sentry.set_selected(True)
        left = w.column(w.SearchField(), people, margin=Space.L)
        self.setLayout(w.row((left, 1), (w.ScrollPage(header, stats, cards), 3), gap=0))

    def reveal(self, target_id):
        self.revealed.append(target_id)

    def _option(self, name):
        return w.OptionCard(name, w.heading(name), w.caption("HP 14 → 19"))

    def _cards(self):
        unusable = w.button("Charge")
        unusable.disable_because("Needs 2 AP.")
        yield w.Card(
            w.PoolBar("HP", 17, 19),
            w.PoolBar("Ally's HP", 2, 14),
            w.Pips("AP", 3, 5),
            w.FlowLayout(w.Chip("Burning, 1 turn", "danger"), w.Chip("Warded", "good")),
            w.FlowLayout(w.toggle_chip("Flames", checked=True), w.toggle_chip("Empower")),
            w.row(unusable, w.button("Skip", kind="quiet"), w.STRETCH),
            title="In play",
        )
        yield w.Card(
            w.labelled(self.notes),
            w.row(
                w.labelled(w.DropDown("Race", [("dwarf", "Dwarf"), ("elf", "Elf")])),
                w.labelled(w.NumberField("Gold", 12)),
            ),
            w.row(w.check_box("Equipped", checked=True), w.check_box("Hidden")),
            title="Details",
        )
        bars = [Bar(str(n), 6 - abs(7 - n), f"{6 - abs(7 - n)}", n > 6) for n in range(2, 13)]
        yield w.Card(BarChart("Odds", bars), title="Odds")
        table = QTableWidget(2, 2, accessibleName="Gear")
        table.setHorizontalHeaderLabels(["Item", "Count"])
        table.setItem(0, 0, QTableWidgetItem("Rope"))
        tabs = QTabWidget()
        tabs.addTab(table, "Gear")
        tabs.addTab(w.TextArea("Notes"), "Notes")
        tabs.setMaximumHeight(170)
        yield w.Card(tabs)


class Empty(Screen):
    def __init__(self, workspace):
        super().__init__(workspace)
        advice = "Pick an encounter that you have prepared, or start with the party alone."
        start = w.button("Start a fight", kind="primary", icon="play")
        self.setLayout(w.column(w.EmptyState("swords", "No fight yet", advice, start)))
