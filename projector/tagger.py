"""Names that a pretrained tagger finds in the source. It reads each verse once, in training; the model keeps them."""

import hashlib
from collections.abc import Iterable

from ner.crf.choosing import choose
from ner.spans import Bounds, Suggestion
from ner.suggester import Progress
from projector.readings import Reading

#: For the digest of a verse, the names in it: first token and the one after, counted from the verse's; type; chance.
Tags = dict[str, list[tuple[int, int, str, float]]]
#: Taggers are surer of themselves than they should be on text unlike their training data.
_MOST = 0.9
_LEAST = 0.3


def digest(reading: Reading, first: int, after: int) -> str:
    return hashlib.blake2b(_text(reading, first, after).encode(), digest_size=8).hexdigest()


def unread(readings: Iterable[Reading], tags: Tags) -> dict[str, tuple[str, list[Bounds]]]:
    """By digest, the text and words of each source verse that is not done and has no tags yet."""
    lines = {}
    for reading in readings:
        for first, after in () if reading.document.done else reading.passages("source"):
            if first < after and (key := digest(reading, first, after)) not in tags:
                offset = reading.bounds(first, after)[0]
                words = (reading.bounds(token, token + 1) for token in range(first, after))
                lines[key] = _text(reading, first, after), [(start - offset, end - offset) for start, end in words]
    return lines


def read(tagger: str, lines: dict[str, tuple[str, list[Bounds]]], progress: Progress) -> Tags:
    from ner.neural.network import Network

    tags: Tags = {}
    found = Network(tagger).spans(list(lines.values()), progress)
    for (key, (_, words)), chances in zip(lines.items(), found, strict=True):
        firsts, afters = ({bounds[side]: token + side for token, bounds in enumerate(words)} for side in (0, 1))
        names = choose([Suggestion(span, chance, "") for span, chance in chances.items() if chance >= _LEAST])
        tags[key] = [
            (firsts[span.start], afters[span.end], span.type, round(min(chance, _MOST), 2))
            for span, chance, *_ in names
        ]
    return tags


def _text(reading: Reading, first: int, after: int) -> str:
    return reading.document.text[slice(*reading.bounds(first, after))] if first < after else ""
