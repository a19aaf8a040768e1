"""JSON Lines: doccano's form, one with tokens for Hugging Face `datasets`, and one for parallel text."""

import json
from collections.abc import Iterator, Sequence
from typing import Any
from unicodedata import normalize

from pydantic_core import to_json

from ner.errors import UserError
from ner.formats.labelled import Labelled, Pair, lines_of
from ner.formats.tags import Tagged, decode
from ner.spans import Span
from ner.tokens import tokenise

MAX_BRACKETS = 3_000_000
_LINE_BREAKS = [(each.encode(), json.dumps(each)[1:-1].encode()) for each in "\x85\u2028\u2029"]
_SPAN_KEYS = ("label", "labels", "entities", "spans")


class _Unreadable(Exception):
    """What is wrong with a record."""


def read(text: str, label: str) -> list[Labelled | Pair]:
    """Each record of any form that this module writes, and of doccano's older and newer ones. An array will do too."""
    if text.count("[") + text.count("{") > MAX_BRACKETS:
        raise UserError(f"{label} has more than {MAX_BRACKETS:,} lists and objects. Split it, and import the parts.")
    found = []
    for where, record in _records(text, label):
        try:
            found.append(_record(record))
        except _Unreadable as error:
            raise UserError(f"{label}, {where}, {error}. Mend or remove it.") from None
    if _counted_composed([each for each in found if isinstance(each, Labelled) and not each.document]):
        return [
            each._replace(text=normalize("NFC", each.text)) if isinstance(each, Labelled) else each for each in found
        ]
    return found


def _counted_composed(sentences: Sequence[Labelled]) -> bool:
    """Whether the letters were decomposed after labelling: the spans cut words, and do not once they are composed."""
    as_written = composed = 0
    for sentence in sentences:
        if sentence.spans and (text := normalize("NFC", sentence.text)) != sentence.text:
            if max(span.end for span in sentence.spans) > len(text):
                return False
            as_written += _cuts(sentence.text, sentence.spans)
            composed += _cuts(text, sentence.spans)
    return as_written > 1 + 4 * composed


def _cuts(text: str, spans: Sequence[Span]) -> int:
    """How many of the spans' ends are not those of a token."""
    tokens = tokenise(text)
    starts, ends = {start for start, _ in tokens}, {end for _, end in tokens}
    return sum((span.start not in starts) + (span.end not in ends) for span in spans)


def _records(text: str, label: str) -> Iterator[tuple[str, object]]:
    whole = text.lstrip().startswith(("[", "{\n", "{\r"))
    for number, line in enumerate([text] if whole else lines_of(text), 1):
        if not line.strip():
            continue
        try:
            content = json.loads(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            where = number + getattr(error, "lineno", 1) - 1
            cause = getattr(error, "msg", "it is nested too deeply, or holds too long a number")
            raise UserError(f"{label}, line {where}, is not JSON: {cause}. Mend or remove that line.") from None
        if whole and isinstance(content, list):
            yield from ((f"record {index}", record) for index, record in enumerate(content, 1))
        else:
            yield f"line {number}", content


def _record(record: Any) -> Labelled | Pair:
    if not isinstance(record, dict):
        raise _Unreadable("is not a JSON object")
    document, reference = _words(record.get("document")), _words(record.get("reference"))
    about = Labelled("", (), document, reference, record.get("silver") is True)
    if "text" not in record and "source" in record and "target" in record:
        return Pair(*(_labelled(about, record[side], record.get(f"{side}_spans")) for side in ("source", "target")))
    listed = [record[key] for key in _SPAN_KEYS if record.get(key) is not None]
    if not listed and "tokens" in record and (key := next((k for k in ("ner_tags", "tags") if k in record), None)):
        tokens, tags = record["tokens"], record[key]
        if not (_are_strings(tokens) and _are_strings(tags) and len(tokens) == len(tags)):
            raise _Unreadable(f"needs as many `{key}` as `tokens`, by name, such as B-PER, and not by number")
        text, spans = decode(tokens, tags)
        return about._replace(text=_words(text), spans=spans)
    return _labelled(about, record.get("text", record.get("data")), next(filter(None, listed), [] if listed else None))


def _labelled(about: Labelled, text: object, spans: object) -> Labelled:
    if not isinstance(text, str):
        raise _Unreadable("has no `text`")
    if not isinstance(spans, list | None):
        raise _Unreadable("has labels that are not a list of [start, end, type]")
    return about._replace(text=_words(text), spans=[_span(each, text) for each in spans or ()], raw=spans is None)


def _span(content: object, text: str) -> Span:
    match content:
        case (
            [int(start), int(end), str(kind)]
            | {"start": int(start), "end": int(end), "label": str(kind)}
            | {"start_offset": int(start), "end_offset": int(end), "label": str(kind)}
        ) if kind.strip():
            if not 0 <= start <= end <= len(text):
                raise _Unreadable(f"has a span from {start} to {end} in a text of {len(text)} characters")
            return Span(int(start), int(end), _words(kind.strip()))
    raise _Unreadable("has a label that is not [start, end, type]")


def _words(content: object) -> str:
    """A string that UTF-8 can hold: JSON can also spell half of an emoji."""
    words = str(content) if isinstance(content, str | int) else ""
    try:
        words.encode()
    except UnicodeEncodeError:
        raise _Unreadable("holds half of a character (a lone surrogate)") from None
    return words


def _are_strings(content: object) -> bool:
    return isinstance(content, list) and all(isinstance(each, str) and each for each in content)


def doccano(sentence: Labelled) -> dict[str, object]:
    return {"text": sentence.text, "label": sentence.spans, "document": sentence.document}


def tokenised(sentence: Labelled, tagged: Tagged) -> dict[str, object]:
    columns = {"tokens": tagged.tokens, "ner_tags": tagged.tags, "document": sentence.document}
    return {"text": sentence.text, "spans": _objects(sentence), **columns}


def parallel(pair: Pair, *, silver: bool) -> dict[str, object]:
    """Outside silver data, the spans of a source that nobody reviewed are unknown, which is not the same as none."""
    source, target = pair
    return {
        "document": target.document,
        "reference": target.reference,
        "source": source.text,
        "source_spans": _objects(source) if silver or not source.silver else None,
        "target": target.text,
        "target_spans": _objects(target),
    }


def write(record: dict[str, object]) -> bytes:
    """One line, even for a reader that cuts lines as `str.splitlines` does."""
    line = to_json(record)  # Much faster than `json` on lists of tokens.
    for character, escaped in _LINE_BREAKS:
        if character[0] in line:
            line = line.replace(character, escaped)
    return line + b"\n"


def _objects(sentence: Labelled) -> list[dict[str, object]]:
    """Arrow, on which `datasets` is built, has no lists that mix numbers and strings."""
    return [{"start": start, "end": end, "label": kind} for start, end, kind in sentence.spans]
