"""Names that a pretrained tagger finds in the source. It reads each verse once, in training; the model keeps them."""

import hashlib
from collections.abc import Iterable

from ner.crf.inference.overlaps import resolve_overlaps
from ner.messages import Message
from ner.spans import Bounds, Suggestion
from ner.suggester import Progress
from projector.corpus.tokenized import TokenizedDocument

#: By the digest of a verse, its names: token bounds counted from the verse's start, type and probability.
Tags = dict[str, list[tuple[int, int, str, float]]]
#: Taggers are overconfident on text unlike their training data.
_MAX_CONFIDENCE = 0.9
_MIN_CONFIDENCE = 0.3
REASON = Message("found by the pretrained tagger")


def digest(tokenized: TokenizedDocument, first: int, stop: int) -> str:
    return hashlib.blake2b(_text(tokenized, first, stop).encode(), digest_size=8).hexdigest()


def untagged_verses(
    tokenized_documents: Iterable[TokenizedDocument], tags: Tags
) -> dict[str, tuple[str, list[Bounds]]]:
    """By digest, the text and words of each source verse that is not done and has no tags yet."""
    lines = {}
    for tokenized in tokenized_documents:
        for first, stop in () if tokenized.document.done else tokenized.segment_annotations("source"):
            if first < stop and (key := digest(tokenized, first, stop)) not in tags:
                offset = tokenized.bounds(first, stop)[0]
                words = (tokenized.bounds(token, token + 1) for token in range(first, stop))
                lines[key] = _text(tokenized, first, stop), [(start - offset, end - offset) for start, end in words]
    return lines


def tag_verses(tagger: str, lines: dict[str, tuple[str, list[Bounds]]], progress: Progress) -> Tags:
    from ner.neural.network import Network

    tags: Tags = {}
    found = Network(tagger).spans(list(lines.values()), progress)
    for (key, (_, words)), probabilities in zip(lines.items(), found, strict=True):
        firsts, stops = ({bounds[side]: token + side for token, bounds in enumerate(words)} for side in (0, 1))
        names = resolve_overlaps(
            [
                Suggestion(span, probability, REASON)
                for span, probability in probabilities.items()
                if probability >= _MIN_CONFIDENCE
            ]
        )
        tags[key] = [
            (firsts[span.start], stops[span.end], span.type, round(min(probability, _MAX_CONFIDENCE), 2))
            for span, probability, *_ in names
        ]
    return tags


def _text(tokenized: TokenizedDocument, first: int, stop: int) -> str:
    return tokenized.document.text[slice(*tokenized.bounds(first, stop))] if first < stop else ""
