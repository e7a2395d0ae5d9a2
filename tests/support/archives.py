"""Archives for tests that have no need to watch one being made."""

from tablekeep_rules.library.archive import exporting


def export_archive(library, path, campaign=None):
    list(exporting(library, path, campaign))
