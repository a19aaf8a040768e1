"""Train, dev and test splits that stay as they are while the corpus grows."""

import hashlib
import re
from collections.abc import Iterable
from itertools import accumulate
from unicodedata import normalize

from ner.errors import UserError
from ner.task import Task

#: A segment that occurs in several splits stays in the last of them, so the test set never loses one.
NAMES = ("train", "dev", "test")


class Splits:
    """A document's split follows from its name alone. With no shares, all go into one split with no name."""

    def __init__(self, task: Task, shares: str = "") -> None:
        self._group = task.document_group
        numbers = [int(number) for number in re.findall(r"\d{1,3}", shares)]
        if shares and not (re.fullmatch(r"\d+([/,:]\d+){2}", shares) and sum(numbers) == 100):
            raise UserError(
                "`%(split)s` is no split. Give three percentages that add up to 100, such as 80/10/10.", split=shares
            )
        self.names = [name for name, share in zip(NAMES, numbers, strict=False) if share] or [""]
        self._limits = list(accumulate(numbers))
        self._owners: dict[str, int] = {}

    def of(self, document: str) -> str:
        return NAMES[self._index(document)] if self._limits else ""

    def register(self, segments: Iterable[tuple[str, str]]) -> None:
        """Take note of every (document, text) that is to be exported, before asking which are `repeated`."""
        for document, text in segments if self._limits else ():
            key = _key(text)
            self._owners[key] = max(self._owners.get(key, 0), self._index(document))

    def repeated(self, document: str, text: str) -> bool:
        """Whether this segment belongs to another split, apart from case and spacing."""
        return bool(self._limits) and self._owners.get(_key(text), 0) > self._index(document)

    def _index(self, document: str) -> int:
        percentile = int.from_bytes(hashlib.sha256(normalize("NFC", self._group(document)).encode()).digest()[:8]) % 100
        return sum(percentile >= limit for limit in self._limits)


def _key(text: str) -> str:
    return " ".join(normalize("NFC", text).casefold().split())
