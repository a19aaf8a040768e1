"""Label Studio's tasks: read from its JSON and JSON-MIN exports, and written for its import."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ner.errors import UserError
from ner.formats import jsonl
from ner.formats.labelled import Labelled
from ner.formats.reading import Contents, InputFile
from ner.formats.writing import WriteContext
from ner.messages import Message

_START = re.compile(r"\s*\[?\s*(?=\{)")
_LINK = re.compile(r"((https?|s3|gs|azure-blob)://|/data/(upload|local-files)/)\S+")
#: What JSON-MIN says of an annotation, beside the task's data.
_BOOKKEEPING = ("annotator", "annotation_id", "lead_time", "created_at", "updated_at", "agreement")
_SKIPPED = Message("tasks that were skipped")
_OTHER_ANNOTATIONS = Message("annotations of the same task by others")
_DATA_LABELS = Message("labels among the data of tasks")
_OTHER_RESULTS = Message("choices, remarks and other results that are no spans")


class _Annotation(NamedTuple):
    annotator: str
    #: The `value` of each span.
    values: list[dict[str, Any]]
    #: The `type` of each result that is no span.
    others: list[str]


class _Task(NamedTuple):
    data: dict[str, Any]
    annotations: list[_Annotation]
    predictions: list[_Annotation]
    skipped: bool = False


def is_label_studio(file: InputFile) -> bool:
    """By its first record."""
    if file.suffix not in (".json", ".jsonl", ".ndjson") or not (start := _START.match(text := file.text())):
        return False
    try:
        first, _ = json.JSONDecoder().raw_decode(text, start.end())
    except (ValueError, RecursionError):
        return False
    if isinstance(first.get("data"), dict) and "text" not in first:
        return True
    return "annotation_id" in first or any(map(_are_spans, first.values()))


def read_file(file: InputFile) -> Contents:
    """One annotation of each task, the ground truth if there is one. Predictions come in as suggestions."""
    tasks = _tasks(file)
    annotators = sorted({each.annotator for task in tasks.values() for each in task.annotations} - {""})
    choices: dict[str, Message | str] = {"": Message("the first of each task")} | {name: name for name in annotators}
    annotator = file.guess("annotator", Message("Annotator"), "", choices) if len(annotators) > 1 else ""
    left_out: Counter[Message] = Counter()
    records = []
    for place, task in tasks.items():
        if task.skipped:
            left_out[_SKIPPED] += 1
            continue
        chosen = [each for each in task.annotations if annotator in ("", each.annotator)][:1]
        left_out[_OTHER_ANNOTATIONS] += len(task.annotations) - len(chosen)
        result = next(iter(chosen or task.predictions), None)
        data = {key: value for key, value in task.data.items() if key not in jsonl.SPAN_KEYS}
        left_out[_DATA_LABELS] += len(task.data) - len(data)
        record = {"text": data.pop(_text_key(task.data, result, file.label), None)}
        if result:
            record["label"] = [value | {"label": kind} for value in result.values for kind in value["labels"]]
            left_out.update(jsonl.RELATIONS if kind == "relation" else _OTHER_RESULTS for kind in result.others)
        records.append((place, data | record | ({"silver": True} if result and not chosen else {})))
    return jsonl.read_records(file, records, left_out)


def _tasks(file: InputFile) -> dict[jsonl.Place, _Task]:
    tasks: dict[jsonl.Place, _Task] = {}
    seen: dict[str, _Task] = {}
    for place, record in jsonl.parse(file):
        try:
            task = _full_task(record) if isinstance(record.get("data"), dict) else _short_task(record)
        except (AttributeError, KeyError, TypeError):
            raise place.error(file, Message("is not a task of Label Studio")) from None
        # JSON-MIN repeats a task for each of its annotations.
        first = seen.setdefault(json.dumps(task.data), task) if "id" in record and "data" not in record else task
        if first is task:
            tasks[place] = task
        else:
            first.annotations.extend(task.annotations)
    return tasks


def _full_task(record: dict[str, Any]) -> _Task:
    made = record.get("annotations") or record.get("completions") or []
    kept = [each for each in made if not (each.get("was_cancelled") or each.get("skipped"))]
    kept.sort(key=lambda each: not each.get("ground_truth"))
    predictions = [each for each in record.get("predictions") or () if isinstance(each, dict)]
    data = ({"id": record["id"]} if "id" in record else {}) | record["data"]
    return _Task(data, [*map(_annotation, kept)], [*map(_annotation, predictions)], skipped=bool(made and not kept))


def _annotation(content: dict[str, Any]) -> _Annotation:
    results, author = content["result"], content.get("completed_by")
    values = [each["value"] for each in results if _are_spans([each.get("value")])]
    others = [each.get("type", "") for each in results if not _are_spans([each.get("value")])]
    if "hypertextlabels" in others or "paragraphlabels" in others:
        raise TypeError("Their offsets count inside an element, and not in a text.")
    return _Annotation(str((author.get("email") if isinstance(author, dict) else author) or ""), values, others)


def _short_task(record: dict[str, Any]) -> _Task:
    data = {key: value for key, value in record.items() if key not in _BOOKKEEPING and not _are_spans(value)}
    values = [value for listed in record.values() if _are_spans(listed) for value in listed]
    is_annotated = values or record.get("annotator") or record.get("annotation_id")
    return _Task(data, [_Annotation(str(record.get("annotator") or ""), values, [])] if is_annotated else [], [])


def _are_spans(content: object) -> bool:
    return (
        isinstance(content, list)
        and bool(content)
        and all(isinstance(each, dict) and "start" in each and isinstance(each.get("labels"), list) for each in content)
    )


def _text_key(data: dict[str, Any], result: _Annotation | None, label: str) -> str:
    """A project names its text as it likes: it is the one that holds the quoted words, or `text`, or the longest."""
    quotes = [str(value.get("text", "")) for value in result.values] if result else []
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    key = max(
        texts, key=lambda key: (sum(each in texts[key] for each in quotes), key == "text", len(texts[key])), default=""
    )
    if _LINK.fullmatch(texts.get(key, "")):
        raise UserError(
            "%(file)s holds links to its texts, such as %(link)s, and not the texts. "
            "Put each text in place of its link.",
            file=label,
            link=texts[key][:80],
        )
    return key


def write_segments(segments: Sequence[Labelled], context: WriteContext) -> bytes:
    """Offsets are code points. What nobody has reviewed is a prediction."""
    tasks = []
    for segment in segments:
        context.count(segment, ())
        data: dict[str, object] = {"text": segment.text, "document": segment.document}
        results = [{"result": list(_results(segment))}]
        task = {"data": context.with_fields(data, segment), "predictions" if segment.silver else "annotations": results}
        tasks.append(jsonl.to_line(task).rstrip())
    return b"[\n" + b",\n".join(tasks) + b"\n]\n"


def _results(segment: Labelled) -> Iterator[dict[str, object]]:
    """With the names that Label Studio's template for named entities has."""
    for number, (start, end, kind) in enumerate(segment.spans, 1):
        value = {"start": start, "end": end, "text": segment.text[start:end], "labels": [kind]}
        yield {"id": f"s{number}", "from_name": "label", "to_name": "text", "type": "labels", "value": value}
