"""Archives for tests that have no need to watch one being made or read."""

from tablekeep_rules.library.archive import exporting, reading_archive
from tablekeep_rules.library.parse_document import read_file
from tablekeep_rules.limits import MAX_ARCHIVE_BYTES
from tablekeep_rules.work import finished


def export_archive(library, path, campaign=None):
    list(exporting(library, path, campaign))


def read_archive(path):
    return finished(reading_archive(read_file(path, MAX_ARCHIVE_BYTES), path.name))
