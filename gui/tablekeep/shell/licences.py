"""The window that shows the licence of everything in the program."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from tablekeep import widgets as w
from tablekeep.theme import Space, scaled
from tablekeep_resources.licences import licences


class LicencesDialog(w.Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Licences")
        texts = licences()
        names = sorted(texts, key=lambda name: (name.lower() != "tablekeep", name.lower()))
        model: w.ObjectListModel[str] = w.ObjectListModel(w.Row, key=str, parent=self)
        model.set_items(names)
        self.parts = w.CardList("Parts of the program", model, avatars=False)
        self.terms = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.terms.setAccessibleName("Licence")
        w.add(self.body, (w.row((self.parts, 1), (self.terms, 3), gap=Space.L), 1))
        self.parts.current_changed.connect(
            lambda name: self.terms.setPlainText(texts.get(name, ""))
        )
        self.parts.select_first()
        self.resize(scaled(900), scaled(500))
