from functools import partial

import pytest

from support import paper


@pytest.fixture
def pdf_file(tmp_path):
    return tmp_path / "out.pdf"


@pytest.fixture
def printed(qapp, pdf_file):
    return partial(paper.printed, pdf_file)
