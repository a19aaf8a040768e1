"""Spans as one tag for each token, and back."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from ner.formats.labelled import Labelled
from ner.spans import Bounds, Span, overlap

Scheme = Literal["bio2", "bioes", "bilou"]
#: For the schemes that mark them, the prefixes of a name of one token and of the last token of a longer one.
_ENDS = {"bioes": ("S", "E"), "bilou": ("U", "L")}
OUTSIDE = "O"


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
        pieces = [piece for piece in pieces if not text[piece[0]].isspace()]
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


def decode(tokens: Sequence[str], tags: Iterable[str], text: str = "") -> tuple[str, list[Span]]:
    """A text and its spans, from tags in IO, BIO1, BIO2, BIOES or BILOU. A bare type counts as `I-`.

    The tokens are joined by spaces, unless they spell the `text` that is given.
    """
    if not _match_text(tokens, text):
        text = " ".join(tokens)
    spans: list[Span] = []
    continued, end = "", 0
    for token, tag in zip(tokens, tags, strict=True):
        start = text.index(token, end)
        end = start + len(token)
        if tag == OUTSIDE:
            continued = ""
            continue
        prefix, kind = (tag[0], tag[2:]) if has_prefix(tag) else ("I", tag)
        if kind == continued and prefix in "IMEL":
            spans[-1] = Span(spans[-1].start, end, kind)
        else:
            spans.append(Span(start, end, kind))
        continued = kind if prefix in "BIM" else ""
    return text, spans


def _match_text(tokens: Iterable[str], text: str) -> bool:
    """Whether the text is these tokens in order, with nothing but white space around them."""
    end = 0
    for token in tokens:
        if (start := text.find(token, end)) < 0 or text[end:start].strip():
            return False
        end = start + len(token)
    return not text[end:].strip()


def has_prefix(tag: str) -> bool:
    return len(tag) > 2 and tag[0] in "BIMELSU" and tag[1] in "-_"
