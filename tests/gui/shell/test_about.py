from PySide6.QtWidgets import QDialog

from support.screens import assert_usable, find, press, showing
from tablekeep.shell.licences import LicencesDialog


def licences_from_about(window):
    window.run("about")
    (about,) = showing(window, QDialog)
    press(about, "Licences…")
    return find(about, LicencesDialog)


def test_about_shows_the_licences_that_pip_installed(window):
    dialog = licences_from_about(window)
    assert_usable(dialog, within=(1280, 672))
    assert "the Tablekeep authors" in dialog.terms.toPlainText()
    dialog.parts.select("fontpkg-cinzel")
    assert "SIL OPEN FONT LICENSE" in dialog.terms.toPlainText()


def test_a_bundle_shows_the_licences_that_it_carries(window, tmp_path, monkeypatch):
    (tmp_path / "ICU.txt").write_text("© <b>Unicode</b>", "utf-8")
    monkeypatch.setattr("tablekeep_resources.licences.BUNDLED", tmp_path)
    assert licences_from_about(window).terms.toPlainText() == "© <b>Unicode</b>"
