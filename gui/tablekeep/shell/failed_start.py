"""Says why the window could not open. It uses nothing of the window's, which may be at fault."""

from traceback import format_exception

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from tablekeep_rules.errors import TablekeepError


def show_failed_start(error: Exception) -> None:
    if not QApplication.instance():
        QApplication([])
    box = QMessageBox(QMessageBox.Icon.Critical, "Tablekeep", "")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"Tablekeep could not start.\n\n{error}")
    if not isinstance(error, TablekeepError):
        box.setDetailedText("".join(format_exception(error)))
    box.exec()
