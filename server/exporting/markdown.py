"""The pieces that cards are made of."""

import re
from collections.abc import Iterable, Sequence


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A section, or nothing if there are no rows."""
    lines = ["| " + " | ".join(escape(str(cell)) for cell in row) + " |\n" for row in (header, *rows)]
    return f"## {title}\n\n{lines[0]}{'|---' * len(header)}|\n{''.join(lines[1:])}" if lines[1:] else ""


def escape(text: str) -> str:
    """Users' text, such that Markdown shows it as typed."""
    return re.sub(r"[\\|<>\[\]*&]", r"\\\g<0>", " ".join(text.splitlines()))


def page(*sections: str) -> str:
    return "\n".join(filter(None, sections)) + "\n"
