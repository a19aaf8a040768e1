"""JSON Lines: doccano's form, one with tokens for Hugging Face `datasets`, and one for parallel text."""

import json

from ner.formats.labelled import Labelled, Pair
from ner.formats.tags import Tagged

_encode = json.JSONEncoder(ensure_ascii=False).encode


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


def write(record: dict[str, object]) -> str:
    """One line, even for a reader that cuts lines as `str.splitlines` does."""
    return _encode(record).replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029") + "\n"


def _objects(sentence: Labelled) -> list[dict[str, object]]:
    """Arrow, on which `datasets` is built, has no lists that mix numbers and strings."""
    return [{"start": start, "end": end, "label": kind} for start, end, kind in sentence.spans]
