"""The tint of the words that the players never get."""

from html import escape

from tablekeep.theme import colour, wash


def tinted(html: str) -> str:
    tint = f"color: {colour('brand').name()}; background-color: {wash('brand').name()}"
    return f'<span style="{tint}">{html}</span>'


def with_secrets_tinted(text: str) -> str:
    """Returns plain words as rich text."""
    from tablekeep_rules.pages.gm_only import secret_parts

    lines = []
    for line in text.split("\n"):
        html, done = "", 0
        for start, end in secret_parts(line):
            html += escape(line[done:start], False) + tinted(escape(line[start:end], False))
            done = end
        lines.append(html + escape(line[done:], False))
    return "<br>".join(lines)
