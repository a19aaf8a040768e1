"""JSON Lines: doccano's form, one with tokens for Hugging Face `datasets`, and one for parallel text."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from types import UnionType
from typing import Any, NamedTuple

from pydantic_core import to_json

from ner.errors import UserError
from ner.formats import offsets, tags
from ner.formats.labelled import Labelled, Pair, lines_of
from ner.formats.offsets import Marked
from ner.formats.reading import Contents, InputFile
from ner.formats.writing import WriteContext
from ner.messages import Message
from ner.spans import Span

MAX_BRACKETS = 3_000_000
RELATIONS = Message("relations")
_LINE_BREAKS = [(each.encode(), json.dumps(each)[1:-1].encode()) for each in "\x85\u2028\u2029"]
SPAN_KEYS = ("label", "labels", "entities", "spans", "ents", "annotations")
_TAG_KEYS = ("ner_tags", "tags", "ner", "labels")
_UNREVIEWED_SOURCE = Message("labels of source verses that nobody reviewed")
_NOT_ACCEPTED = Message("records that were rejected or ignored")
_REJECTED_SPANS = Message("spans that were rejected")
_PAIR_KEYS = {"reference", "source", "source_spans", "target", "target_spans"}
_PAIR_FIELDS = Message("further fields of parallel records")
_FURTHER_SPANS = Message("spans in a second list of the same record")
_NO_TEXT = Message("records with no text")


class Place(NamedTuple):
    """Where a record is: its number in an array, or else its line."""

    is_array: bool
    number: int

    def error(self, file: InputFile, fault: Message) -> UserError:
        number = self.number
        place = (
            Message("record %(number)d", number=number) if self.is_array else Message("line %(number)d", number=number)
        )
        return UserError(
            "%(file)s, %(place)s, %(fault)s. Mend or remove it.", file=file.label, place=place, fault=fault
        )


class _Entry(NamedTuple):
    """A record whose offsets are still as the file counts them."""

    place: Place
    segment: Labelled | Pair
    marked: Marked | None


def is_jsonl(file: InputFile) -> bool:
    return bool(re.match(r'\s*\[?\s*\{\s*"', file.text()))


def read_file(file: InputFile) -> Contents:
    """Each record of any form that this module writes, and of doccano and Prodigy. An array will do too."""
    return read_records(file, list(parse(file)), Counter())


def parse(file: InputFile) -> Iterator[tuple[Place, dict[str, Any]]]:
    text = file.text()
    if text.count("[") + text.count("{") > MAX_BRACKETS:
        raise UserError(
            "%(file)s has more than %(most)s lists and objects. Split it, and import the parts.",
            file=file.label,
            most=MAX_BRACKETS,
        )
    whole = text.lstrip().startswith(("[", "{\n", "{\r"))
    for number, line in enumerate([text] if whole else lines_of(text), 1):
        if not line.strip():
            continue
        try:
            content = json.loads(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "It is nested too deeply, or holds too long a number")
            raise UserError(
                "%(file)s, line %(line)d, is not JSON. Mend or remove that line.",
                file=file.label,
                line=number + getattr(error, "lineno", 1) - 1,
                terminal=f"({cause})",
            ) from None
        is_array = whole and isinstance(content, list)
        for index, record in enumerate(content, 1) if is_array else [(number, content)]:
            if fault := _fault(record):
                raise Place(is_array, index).error(file, fault)
            yield Place(is_array, index), record


def _fault(record: object) -> Message | None:
    """Why a record could not be written again."""
    if not isinstance(record, dict):
        return Message("is not a JSON object")
    try:
        to_json(record)
    except ValueError as error:
        if "surrogate" in str(error):
            return Message("holds half of a character (a lone surrogate)")
        return Message("is nested too deeply")
    return None


def read_records(
    file: InputFile, records: Sequence[tuple[Place, dict[str, Any]]], left_out: Counter[Message]
) -> Contents:
    entries, notes = list[_Entry](), list[Message]()
    for place, record in records:
        if record.get("answer") in ("reject", "ignore"):
            left_out[_NOT_ACCEPTED] += 1
            continue
        try:
            entries.append(_Entry(place, *_read_record(dict(record), left_out)))
        except UserError as error:
            raise place.error(file, error.message) from None
    first = records[0][1] if records else {}
    # Every export of doccano has `Comments`, and it counts as a browser does. Every export of ours has `document`.
    usual = offsets.UTF16 if "Comments" in first else offsets.CHARACTERS
    marked = [entry.marked for entry in entries if entry.marked]
    counting = offsets.choose_counting(file, marked, notes, usual, trusted="document" in first)
    segments = [_located(entry, counting, file) for entry in entries]
    if moved := sum(offsets.count_misplaced(each, counting) for each in marked):
        notes.append(
            Message("Moved onto the words that they quote: %(count)s spans of %(file)s.", count=moved, file=file.label)
        )
    kept = [each for each in segments if isinstance(each, Pair) or each.text.strip()]
    left_out[_NO_TEXT] += len(segments) - len(kept)
    return Contents(_apart_from_gold(kept), notes, left_out)


def _located(entry: _Entry, counting: str, file: InputFile) -> Labelled | Pair:
    place, segment, marked = entry
    if isinstance(segment, Pair) or not marked:
        return segment
    spans = offsets.locate(marked, counting)
    for span, (written, quoted) in zip(spans, marked.spans, strict=True):
        if not offsets.holds(marked.text, span, quoted):
            raise place.error(file, _misplaced(marked.text, written, quoted))
    confidences = {span: value for span, value in zip(spans, marked.confidences, strict=True) if value is not None}
    return segment._replace(spans=spans, records=[segment.records[0]._replace(spans=spans)], confidences=confidences)


def _misplaced(text: str, span: Span, quoted: str) -> Message:
    if quoted:
        return Message("has a span on %(words)s, which is not in its text", words=repr(quoted[:40]))
    return Message(
        "has a span from %(start)d to %(end)d in a text of %(length)d characters",
        start=span.start,
        end=span.end,
        length=len(text),
    )


def _apart_from_gold(segments: list[Labelled | Pair]) -> list[Labelled | Pair]:
    """Records that nobody labelled get documents of their own, or they would keep the rest from being done."""
    unnamed = [each for each in segments if isinstance(each, Labelled) and not each.document]
    if len({(each.silver, each.unlabelled) for each in unnamed}) < 2:
        return segments
    return [
        each._replace(document="-suggested" if each.silver else "-unlabelled" * each.unlabelled)
        if isinstance(each, Labelled) and not each.document
        else each
        for each in segments
    ]


def _read_record(fields: dict[str, Any], left_out: Counter[Message]) -> tuple[Labelled | Pair, Marked | None]:
    """What is not taken out of `fields` is kept. Errors are phrases, which the caller completes with the place."""
    document = _string(fields.pop("document")) if isinstance(fields.get("document"), str | int) else ""
    silver = isinstance(fields.get("silver"), bool) and fields.pop("silver")
    metadata = Labelled("", (), document, _string(fields.get("reference")), silver)
    if "text" not in fields and "source" in fields and "target" in fields:
        left_out[_PAIR_FIELDS] += len(fields.keys() - _PAIR_KEYS)
        return Pair(
            *(_side(metadata, fields[side], fields.get(f"{side}_spans")) for side in ("source", "target"))
        ), None
    if isinstance(fields.get("relations"), list) and fields["relations"]:
        left_out[RELATIONS] += len(fields.pop("relations"))
    tokens = fields.pop("tokens") if isinstance(fields.get("tokens"), list) else None
    tag_key = next((key for key in _TAG_KEYS if tokens is not None and _is_list_of(fields.get(key), str | int)), "")
    token_tags = fields.pop(tag_key, None) if tag_key else None
    listed = _pop_span_lists(fields, bool(tag_key))
    left_out[_FURTHER_SPANS] += sum(map(len, [*filter(None, listed)][1:]))
    text = fields.pop("text" if "text" in fields else "data", None)
    if tokens is not None and token_tags is not None and not listed:
        if not (_is_list_of(tokens, str) and _is_list_of(token_tags, str) and len(tokens) == len(token_tags)):
            raise UserError(
                "needs as many `%(key)s` as `tokens`, by name, such as B-PER, and not by number", key=tag_key
            )
        left_out[tags.EMPTY_TOKENS] += sum(not token.strip() for token in tokens)
        decoded = tags.decode(tokens, [tag or tags.OUTSIDE for tag in token_tags], _string(text), fields)
        return metadata._replace(text=decoded.text, spans=decoded.spans, records=decoded.records), None
    marked = _marked(text, next(filter(None, listed), []), left_out)
    words = [_string(each.get("text") if isinstance(each, dict) else each) for each in tokens or ()]
    spelt, bounds = tags.locate_tokens([word for word in words if word.strip()], marked.text)
    segment = metadata._replace(text=marked.text, unlabelled=not listed and fields.get("answer") != "accept")
    return segment.as_record(fields, bounds if spelt == marked.text else ()), marked


def _pop_span_lists(fields: dict[str, Any], has_tags: bool) -> list[list[object]]:
    """Beside spans or tags, a `label` of another form is a field, such as the topic. Alone it is a fault."""
    listed = [fields.pop(key) for key in SPAN_KEYS if _is_list_of(fields.get(key), list | dict)]
    if not (listed or has_tags) and any(fields.get(key) is not None for key in SPAN_KEYS):
        raise UserError("has labels that are not a list of [start, end, type]")
    for key in SPAN_KEYS:
        # WikiANN repeats the names as strings under `spans`, which would go stale.
        if fields.get(key) is None or (has_tags and key == "spans"):
            fields.pop(key, None)
    return listed


def _side(metadata: Labelled, text: object, spans: object) -> Labelled:
    marked = _marked(text, spans or [], Counter())
    for span, quoted in marked.spans:
        if not offsets.holds(marked.text, span, quoted):
            raise UserError(_misplaced(marked.text, span, quoted))
    return metadata._replace(text=marked.text, spans=[span for span, _ in marked.spans], unlabelled=spans is None)


def _marked(text: object, spans: object, left_out: Counter[Message]) -> Marked:
    if not isinstance(text, str):
        raise UserError("has no `text`")
    if not isinstance(spans, list):
        raise UserError("has labels that are not a list of [start, end, type]")
    kept = [each for each in spans if not (isinstance(each, dict) and each.get("answer") == "reject")]
    left_out[_REJECTED_SPANS] += len(spans) - len(kept)
    objects = [each if isinstance(each, dict) else {} for each in kept]
    scores = (each.get("confidence", each.get("score")) for each in objects)
    return Marked(
        text,
        [(_span(each), _string(about.get("text"))) for each, about in zip(kept, objects, strict=True)],
        [score if isinstance(score, float | int) and 0 <= score <= 1 else None for score in scores],
    )


def _span(content: object) -> Span:
    match content:
        case (
            [int() | float() as start, int() | float() as end, str(kind)]
            | {"start": int() | float() as start, "end": int() | float() as end, "label": str(kind)}
            | {"start_offset": int() | float() as start, "end_offset": int() | float() as end, "label": str(kind)}
        ) if kind.strip() and start % 1 == end % 1 == 0:  # pandas writes 5 as 5.0.
            return Span(int(start), int(end), kind.strip())
    raise UserError("has a label that is not [start, end, type]")


def _string(content: object) -> str:
    return str(content) if isinstance(content, str | int) else ""


def _is_list_of(content: object, kind: type | UnionType) -> bool:
    return isinstance(content, list) and all(isinstance(each, kind) for each in content)


def write_for_doccano(segments: Sequence[Labelled], context: WriteContext) -> bytes:
    """Offsets count UTF-16 units, as its page does. `Comments` is in its own exports too, and tells that on import."""
    lines = []
    for segment in segments:
        context.count(segment, ())
        record: dict[str, object] = {"text": segment.text, "label": offsets.to_utf16(segment.text, segment.spans)}
        record = context.with_fields(record | _origin(segment, context), segment)
        lines.append(to_line(record | {"Comments": record.get("Comments", [])}))
    return b"".join(lines)


def _origin(segment: Labelled, context: WriteContext) -> dict[str, object]:
    return {"document": segment.document} | ({"silver": segment.silver} if context.silver else {})


def write_segments(segments: Sequence[Labelled], context: WriteContext) -> bytes:
    lines = []
    for segment in segments:
        record: dict[str, object] = {"text": segment.text}
        if context.with_tokens:
            tagged = context.tag(segment)
            record |= {"spans": _span_objects(segment), "tokens": tagged.tokens, "ner_tags": tagged.tags}
        else:
            record["label"] = segment.spans
        context.count(segment, ())
        lines.append(to_line(context.with_fields(record | _origin(segment, context), segment)))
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
        lines.append(to_line(record | {"silver": source.silver or target.silver} if context.silver else record))
    return b"".join(lines)


def to_line(record: Mapping[str, object]) -> bytes:
    """One line, even for a reader that cuts lines as `str.splitlines` does."""
    line = to_json(record)  # Much faster than `json` on lists of tokens.
    for character, escaped in _LINE_BREAKS:
        if character[0] in line:
            line = line.replace(character, escaped)
    return line + b"\n"


def _span_objects(sentence: Labelled) -> list[dict[str, object]]:
    """Arrow, on which `datasets` is built, has no lists that mix numbers and strings."""
    return [{"start": start, "end": end, "label": kind} for start, end, kind in sentence.spans]
