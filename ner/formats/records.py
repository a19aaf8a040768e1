"""What a corpus holds beyond text and spans: its records, with their fields and tokens.

They are kept in `NAME.records.json` beside a document, with the text as it was imported. Brat lists no such file.
"""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ner.errors import UserError
from ner.spans import Bounds, Span

SUFFIX = ".records.json"
FORMAT = 1
_SPLIT = re.compile(r"(?<![a-z])(?:(train(?:ing)?)|(dev(?:el)?|val(?:id(?:ation)?)?|testa)|(testb?))(?![a-z])")


class Record(NamedTuple):
    """A sentence of a CoNLL file, a line of JSONL or a row of a table, and where it stands in its document."""

    start: int
    length: int
    #: Such as `id`, `url` and `date`, as JSON holds them.
    fields: Mapping[str, object] = {}
    #: The corpus's own tokens, if it has any, and its spans. Both are counted from `start`.
    tokens: Sequence[Bounds] = ()
    spans: Sequence[Span] = ()
    #: The path of the imported file, and the record's number in it.
    file: str = ""
    number: int = 0
    #: How many of each kind of thing the import of that file could not keep, by the ID of its message.
    left_out: Mapping[str, int] = {}

    @property
    def end(self) -> int:
        return self.start + self.length

    @property
    def key(self) -> tuple[str, int]:
        """Tells records apart, and sorts them as they were imported."""
        return self.file, self.number

    @property
    def split(self) -> str:
        return split_in_name(self.file)


def split_in_name(path: str) -> str:
    """`train`, `dev` or `test` if the name of a file says so, or else that of a folder above it; else empty."""
    found = _SPLIT.findall(path.lower())
    return ("train" if found[-1][0] else "dev" if found[-1][1] else "test") if found else ""


def serialise(text: str, records: Sequence[Record]) -> bytes:
    content = {"format": FORMAT, "text": text, "records": [record._asdict() for record in records]}
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()


def parse(content: bytes, label: str) -> tuple[str, list[Record]]:
    """The text as it was imported, and its records."""
    try:
        stored = json.loads(content)
        if stored["format"] > FORMAT:
            raise UserError("%(file)s was written by a later release. Upgrade brat-assist.", file=label)
        records = [Record(**each) for each in stored["records"]]
        return stored["text"], [
            each._replace(tokens=[(start, end) for start, end in each.tokens], spans=[Span(*s) for s in each.spans])
            for each in records
        ]
    except (ValueError, KeyError, TypeError):
        raise UserError(
            "%(file)s is damaged. Restore it, or remove it to export without its tokens and fields.", file=label
        ) from None
