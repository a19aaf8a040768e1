"""What lets Hugging Face `datasets` load a release: rows with the same columns throughout, and the card's header."""

import json
import re
from collections.abc import Iterable, Sequence

from ner.formats.jsonl import to_line

_COLUMNS = ("document", "text", "tokens", "ner_tags", "spans")
#: Declared, because they cannot be inferred from a split that has no name.
_FEATURES = """\
dataset_info:
  features:
  - {name: document, dtype: string}
  - {name: text, dtype: string}
  - {name: tokens, sequence: string}
  - {name: ner_tags, sequence: string}
  - name: spans
    list:
    - {name: start, dtype: int64}
    - {name: end, dtype: int64}
    - {name: label, dtype: string}
  - {name: fields, dtype: string}
"""
#: As the Hugging Face Hub names them.
LICENCES = ("cc-by-4.0", "cc-by-sa-4.0", "cc-by-nc-4.0", "cc-by-nc-sa-4.0", "cc0-1.0", "mit", "apache-2.0", "odbl")


def uniform_rows(jsonl: bytes) -> bytes:
    """A `jsonl --tokens` export, with each imported record's own fields as JSON in the one column `fields`."""
    lines = []
    for fields in map(json.loads, jsonl.splitlines()):
        row = {column: fields.pop(column) for column in _COLUMNS}
        lines.append(to_line(row | {"fields": json.dumps(fields, ensure_ascii=False)}))
    return b"".join(lines)


def front_matter(name: str, language: str, licence: str, splits: Iterable[str]) -> str:
    """YAML. A language that is no code, or a licence that the Hub may not know, is only in the card's text."""
    known = "-".join(licence.lower().split())
    lines: Sequence[str] = [
        f"pretty_name: {json.dumps(name)}",
        *[f"language: [{json.dumps(language)}]"] * bool(re.fullmatch("[a-z]{2,3}", language)),
        f"license: {known if known in LICENCES else 'other' if licence else 'unknown'}",
        "task_categories: [token-classification]",
        "configs:\n- config_name: default\n  data_files:",
        *(f"  - {{split: {'validation' if each == 'dev' else each}, path: data/{each}.jsonl}}" for each in splits),
    ]
    return "---\n" + "\n".join(lines) + f"\n{_FEATURES}---\n"
