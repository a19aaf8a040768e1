"""Spans as one tag for each token, and back."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from ner.formats.labelled import Labelled
from ner.messages import Message
from ner.spans import Bounds, Span, overlap

Scheme = Literal["bio2", "bioes", "bilou"]
#: For the schemes that mark them, the prefixes of a name of one token and of the last token of a longer one.
_ENDS = {"bioes": ("S", "E"), "bilou": ("U", "L")}
OUTSIDE = "O"
EMPTY_TOKENS = Message("empty tokens")
_BETWEEN_TOKENS = "\ufeff\u200b" + "".join(filter(str.isspace, map(chr, range(0x3001))))


class Tagged(NamedTuple):
    tokens: list[str]
    tags: list[str]
    #: The spans that tags cannot hold: they overlap a longer one, or cover no token.
    left_out: list[Span]


def encode(sentence: Labelled, bounds: Sequence[Bounds], scheme: Scheme) -> Tagged:
    """Tag the tokens with these bounds. A token in which a span starts or ends is split there."""
    text = sentence.text
    kept, left_out = _drop_overlaps(sentence.spans)
    pieces = _split_tokens(bounds, kept)
    if not text.isprintable():  # Control characters count as tokens, and some of them as white space.
        pieces = [piece for piece in pieces if text[piece[0] : piece[1]].strip()]
    tags = [OUTSIDE] * len(pieces)
    for span in kept:
        first, after = bisect_left(pieces, (span.start,)), bisect_left(pieces, (span.end,))
        if first == after:
            left_out.append(span)
            continue
        tags[first:after] = [f"B-{span.type}"] + [f"I-{span.type}"] * (after - first - 1)
        if scheme in _ENDS:
            tags[after - 1] = f"{_ENDS[scheme][after - first > 1]}-{span.type}"
    return Tagged([text[start:end] for start, end in pieces], tags, left_out)


def _drop_overlaps(spans: Sequence[Span]) -> tuple[list[Span], list[Span]]:
    """The spans that overlap no longer one, and the rest."""
    if all(one.end <= other.start for one, other in pairwise(spans)):
        return list(spans), []
    kept: list[Span] = []
    left_out: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start - span.end, span)):
        (left_out if any(overlap(span, other) for other in kept) else kept).append(span)
    return kept, left_out


def _split_tokens(bounds: Sequence[Bounds], spans: Iterable[Span]) -> list[Bounds]:
    pieces = list(bounds)
    for cut in [offset for span in spans for offset in span[:2]]:
        index = bisect_right(pieces, (cut,)) - 1
        if index >= 0 and cut < pieces[index][1]:
            pieces[index : index + 1] = pairwise((pieces[index][0], cut, pieces[index][1]))
    return pieces


def decode(tokens: Sequence[str], tags: Iterable[str], text: str = "", fields: Mapping[str, object] = {}) -> Labelled:
    """A record from tags in IO, BIO1, BIO2, BIOES or BILOU. A bare type counts as `I-`. Blank tokens are dropped."""
    text, bounds = locate_tokens([token for token in tokens if token.strip()], text)
    spans: list[Span] = []
    continued, places = "", iter(bounds)
    for token, tag in zip(tokens, tags, strict=True):
        prefix, kind = (tag[0], tag[2:]) if has_prefix(tag) else ("I", tag)
        continues = kind == continued and prefix in "IMEL"
        if not token.strip():
            continued = kind if continues and prefix in "IM" else ""
            continue
        start, end = next(places)
        if continues:
            spans[-1] = Span(spans[-1].start, end, kind)
        elif tag != OUTSIDE:
            spans.append(Span(start, end, kind))
        continued = kind if prefix in "BIM" and tag != OUTSIDE else ""
    return Labelled(text, spans).as_record(fields, bounds)


def locate_tokens(tokens: Sequence[str], text: str = "") -> tuple[str, list[Bounds]]:
    """A text and the bounds of these tokens in it: `text` if they spell it, or else the tokens joined by spaces."""
    bounds, end = [], 0
    for token in tokens:
        if (start := text.find(token, end)) < 0 or text[end:start].strip(_BETWEEN_TOKENS):
            break
        bounds.append((start, end := start + len(token)))
    if len(bounds) == len(tokens) and not text[end:].strip(_BETWEEN_TOKENS):
        return text, bounds
    ends = accumulate(len(token) + 1 for token in tokens)
    return " ".join(tokens), [(end - 1 - len(token), end - 1) for token, end in zip(tokens, ends, strict=True)]


def has_prefix(tag: str) -> bool:
    return len(tag) > 2 and tag[0] in "BIMELSU" and tag[1] in "-_"
