"""Regular expressions that are compiled when first used, since most are not needed by a start."""

import re
from typing import AnyStr, cast


class _Uncompiled:
    def __init__(self, text: str | bytes, flags: int) -> None:
        self.pattern, self._flags = text, flags

    def __getattr__(self, name: str) -> object:
        """Hands over a method of the compiled pattern, which is found directly from then on."""
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found


def pattern(text: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Returns a stand-in for a pattern, to be used only by its own methods.

    The functions of `re` do not accept it, and it is not the `re` of its matches.
    """
    return cast("re.Pattern[AnyStr]", _Uncompiled(text, flags))
