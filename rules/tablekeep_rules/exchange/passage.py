"""A piece of imported text, with what each stretch of it was taken for."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tablekeep_rules.documents.document import Document
from tablekeep_rules.exchange.text import quoted

Status = Literal["understood", "guessed", "unread"]


class PassageSpan(NamedTuple):
    """A stretch of a passage's text. Text that lies in no span is kept as plain words."""

    start: int
    end: int
    status: Status
    # The field that it was read as or, for a guess or unread text, what was done with it.
    meaning: str


@dataclass(eq=False)
class Passage:
    """The source of one imported thing, such as a stat block or a row."""

    name: str
    # Such as "line 12" or "row 3".
    place: str
    text: str
    spans: list[PassageSpan] = field(default_factory=list)
    # Sentences about numbers that the text does not give, and that were filled in.
    assumptions: list[str] = field(default_factory=list)
    # Why nothing could be made of it.
    problem: str = ""
    # What must stand above the text for it to be read alone, such as a row of column names.
    heading: str = ""
    # The user sets these two in the preview.
    corrected: Document | None = None
    left_out: bool = False

    @property
    def doubts(self) -> list[str]:
        """Returns a sentence for each guess and for all that was not understood."""
        verdicts = {"guessed": "Guessed", "unread": "Not understood"}
        said = [
            f"{verdicts[status]}: {quoted(self.text[start:end])}. {meaning}".strip()
            for start, end, status, meaning in self.spans
            if status != "understood"
        ]
        return said + [f"Assumed: {each}" for each in self.assumptions]
