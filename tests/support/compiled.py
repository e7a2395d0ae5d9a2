"""Tells whether the rules under test are compiled, as under `bootstrap.py test-compiled`."""

import pytest

from tablekeep_rules.engine import resolver

COMPILED = not resolver.__file__.endswith(".py")
patches_the_engine = pytest.mark.skipif(COMPILED, reason="Compiled methods cannot be replaced")
