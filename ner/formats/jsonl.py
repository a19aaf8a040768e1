"""JSON Lines: doccano's form, one with tokens for Hugging Face `datasets`, and one for parallel text."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any
from unicodedata import normalize

from pydantic_core import to_json

from ner.errors import UserError
from ner.formats.labelled import Labelled, Pair, lines_of
from ner.formats.reading import Contents, InputFile
from ner.formats.tags import decode
from ner.formats.writing import WriteContext
from ner.messages import Message
from ner.spans import Span
from ner.tokens import tokenise

MAX_BRACKETS = 3_000_000
_LINE_BREAKS = [(each.encode(), json.dumps(each)[1:-1].encode()) for each in "\x85\u2028\u2029"]
_SPAN_KEYS = ("label", "labels", "entities", "spans")
_UNREVIEWED_SOURCE = Message("labels of source verses that nobody reviewed")


def is_jsonl(file: InputFile) -> bool:
    return bool(re.match(r'\s*\{\s*"', file.text()))


def read_file(file: InputFile) -> Contents:
    return Contents(read(file.text(), file.label))


def read(text: str, label: str) -> list[Labelled | Pair]:
    """Each record of any form that this module writes, and of doccano's older and newer ones. An array will do too."""
    if text.count("[") + text.count("{") > MAX_BRACKETS:
        raise UserError(
            "%(file)s has more than %(most)s lists and objects. Split it, and import the parts.",
            file=label,
            most=MAX_BRACKETS,
        )
    found = []
    for is_array, number, record in _records(text, label):
        try:
            found.append(_record(record))
        except UserError as error:
            place = (
                Message("record %(number)d", number=number) if is_array else Message("line %(number)d", number=number)
            )
            raise UserError(
                "%(file)s, %(place)s, %(fault)s. Mend or remove it.", file=label, place=place, fault=error.message
            ) from None
    if _offsets_assume_nfc([each for each in found if isinstance(each, Labelled) and not each.document]):
        return [
            each._replace(text=normalize("NFC", each.text)) if isinstance(each, Labelled) else each for each in found
        ]
    return found


def _offsets_assume_nfc(sentences: Sequence[Labelled]) -> bool:
    """Whether the letters were decomposed after labelling: the spans cut words, and do not once they are composed."""
    as_written = composed = 0
    for sentence in sentences:
        if sentence.spans and (text := normalize("NFC", sentence.text)) != sentence.text:
            if max(span.end for span in sentence.spans) > len(text):
                return False
            as_written += _count_cut_tokens(sentence.text, sentence.spans)
            composed += _count_cut_tokens(text, sentence.spans)
    return as_written > 1 + 4 * composed


def _count_cut_tokens(text: str, spans: Sequence[Span]) -> int:
    """How many of the spans' ends are not those of a token."""
    tokens = tokenise(text)
    starts, ends = {start for start, _ in tokens}, {end for _, end in tokens}
    return sum((span.start not in starts) + (span.end not in ends) for span in spans)


def _records(text: str, label: str) -> Iterator[tuple[bool, int, object]]:
    """Each record, after whether it is in an array, and its number in that array or else its line."""
    whole = text.lstrip().startswith(("[", "{\n", "{\r"))
    for number, line in enumerate([text] if whole else lines_of(text), 1):
        if not line.strip():
            continue
        try:
            content = json.loads(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            where = number + getattr(error, "lineno", 1) - 1
            cause = getattr(error, "msg", "It is nested too deeply, or holds too long a number")
            raise UserError(
                "%(file)s, line %(line)d, is not JSON. Mend or remove that line.",
                file=label,
                line=where,
                terminal=f"({cause})",
            ) from None
        if whole and isinstance(content, list):
            yield from ((True, index, record) for index, record in enumerate(content, 1))
        else:
            yield False, number, content


def _record(record: Any) -> Labelled | Pair:
    """Its errors are phrases, which `read` completes with the file and the place."""
    if not isinstance(record, dict):
        raise UserError("is not a JSON object")
    document, reference = _string(record.get("document")), _string(record.get("reference"))
    metadata = Labelled("", (), document, reference, record.get("silver") is True)
    if "text" not in record and "source" in record and "target" in record:
        return Pair(*(_labelled(metadata, record[side], record.get(f"{side}_spans")) for side in ("source", "target")))
    listed = [record[key] for key in _SPAN_KEYS if record.get(key) is not None]
    if not listed and "tokens" in record and (key := next((k for k in ("ner_tags", "tags") if k in record), None)):
        tokens, tags = record["tokens"], record[key]
        if not (_are_strings(tokens) and _are_strings(tags) and len(tokens) == len(tags)):
            raise UserError("needs as many `%(key)s` as `tokens`, by name, such as B-PER, and not by number", key=key)
        text, spans = decode(tokens, tags)
        return metadata._replace(text=_string(text), spans=spans)
    return _labelled(
        metadata, record.get("text", record.get("data")), next(filter(None, listed), [] if listed else None)
    )


def _labelled(metadata: Labelled, text: object, spans: object) -> Labelled:
    if not isinstance(text, str):
        raise UserError("has no `text`")
    if not isinstance(spans, list | None):
        raise UserError("has labels that are not a list of [start, end, type]")
    return metadata._replace(
        text=_string(text), spans=[_span(each, text) for each in spans or ()], unlabelled=spans is None
    )


def _span(content: object, text: str) -> Span:
    match content:
        case (
            [int(start), int(end), str(kind)]
            | {"start": int(start), "end": int(end), "label": str(kind)}
            | {"start_offset": int(start), "end_offset": int(end), "label": str(kind)}
        ) if kind.strip():
            if not 0 <= start <= end <= len(text):
                raise UserError(
                    "has a span from %(start)d to %(end)d in a text of %(length)d characters",
                    start=start,
                    end=end,
                    length=len(text),
                )
            return Span(int(start), int(end), _string(kind.strip()))
    raise UserError("has a label that is not [start, end, type]")


def _string(content: object) -> str:
    """A string that UTF-8 can hold: JSON can also spell half of an emoji."""
    string = str(content) if isinstance(content, str | int) else ""
    try:
        string.encode()
    except UnicodeEncodeError:
        raise UserError("holds half of a character (a lone surrogate)") from None
    return string


def _are_strings(content: object) -> bool:
    return isinstance(content, list) and all(isinstance(each, str) and each for each in content)


def write_segments(segments: Sequence[Labelled], context: WriteContext) -> bytes:
    lines = []
    for segment in segments:
        record: dict[str, object] = {"text": segment.text}
        if context.with_tokens:
            tagged = context.tag(segment)
            record |= {"spans": _span_objects(segment), "tokens": tagged.tokens, "ner_tags": tagged.tags}
        else:
            record["label"] = segment.spans
        record["document"] = segment.document
        context.count(segment, ())
        lines.append(_line(record | {"silver": segment.silver} if context.silver else record))
    return b"".join(lines)


def write_pairs(pairs: Sequence[Pair], context: WriteContext) -> bytes:
    """Outside silver data, the spans of a source that nobody reviewed are unknown, which is not the same as none."""
    lines = []
    for source, target in pairs:
        if unknown := source.silver and not context.silver:
            context.left_out[_UNREVIEWED_SOURCE] += 1
        record: dict[str, object] = {
            "document": target.document,
            "reference": target.reference,
            "source": source.text,
            "source_spans": None if unknown else _span_objects(source),
            "target": target.text,
            "target_spans": _span_objects(target),
        }
        context.count(target, ())
        lines.append(_line(record | {"silver": source.silver or target.silver} if context.silver else record))
    return b"".join(lines)


def _line(record: dict[str, object]) -> bytes:
    """One line, even for a reader that cuts lines as `str.splitlines` does."""
    line = to_json(record)  # Much faster than `json` on lists of tokens.
    for character, escaped in _LINE_BREAKS:
        if character[0] in line:
            line = line.replace(character, escaped)
    return line + b"\n"


def _span_objects(sentence: Labelled) -> list[dict[str, object]]:
    """Arrow, on which `datasets` is built, has no lists that mix numbers and strings."""
    return [{"start": start, "end": end, "label": kind} for start, end, kind in sentence.spans]
