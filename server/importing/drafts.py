"""Documents that are ready to be stored, made from text in one language or from Brat's own files."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from brat_plugin import standoff
from brat_plugin.documents import MAX_SIZE
from brat_plugin.marks import Annotations
from ner.errors import UserError
from ner.formats.labelled import Labelled, joined
from ner.spans import stripped

#: In characters. A page of Brat cannot show a longer line.
MAX_LINE = 20_000
#: In one file, and in one import.
MAX_SENTENCES, MAX_DOCUMENTS = 500_000, 50_000
#: A text within these (segments, characters) stays one document. A longer one is cut into parts within those.
_WHOLE, _PART = (200, 40_000), (30, 10_000)


@dataclass(frozen=True)
class Draft:
    name: str
    text: str
    marks: Annotations
    #: Whether it came with labels that people made, so that `--done` may apply.
    labelled: bool
    #: Whether its name says what it is, as a chapter's does. Otherwise it takes another name if that one is in use.
    named: bool = False


@dataclass
class Reading:
    """What the files of one import gave."""

    drafts: list[Draft] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)

    def add(self, document: Labelled, label: str, *, named: bool = False) -> None:
        """Silver spans come in as suggestions, so that they cannot pass for human work."""
        text = document.text
        spans = sorted({trimmed for span in document.spans if (trimmed := stripped(text, span)).start < trimmed.end})
        self.left_out["spans that are empty or repeated"] += len(document.spans) - len(spans)
        marks = Annotations(standoff.text_bound(f"T{number}", span, text) for number, span in enumerate(spans, 1))
        marks = Annotations().suggesting(spans, text) if document.silver else marks
        self.keep(Draft(document.document, text, marks, not (document.raw or document.silver), named), label)

    def add_sentences(self, sentences: Iterable[Labelled], name: str, label: str) -> None:
        """A line each, in the documents that they name. `name` stands for none, and goes before one such as `-001`."""
        documents: dict[str, list[Labelled]] = {}
        for count, sentence in enumerate((each for each in sentences if each.text.strip()), 1):
            if count > MAX_SENTENCES:
                raise UserError(f"{label} has more than {MAX_SENTENCES:,} sentences. Split it, and import the parts.")
            documents.setdefault(sentence.document, []).append(sentence)
        for document, group in documents.items():
            whole = name + document if document.startswith("-") else document or name
            parts = list(_parts(group))
            for number, part in enumerate(parts, 1):
                text = joined(part, "\n")
                title = f"{whole}-{number:03}" if len(parts) > 1 else whole
                self.add(text._replace(text=f"{text.text}\n", document=title), label)

    def keep(self, draft: Draft, label: str) -> None:
        if len(draft.text) > MAX_LINE and len(line := max(draft.text.splitlines(), key=len)) > MAX_LINE:
            raise UserError(
                f"{label} has a line or sentence of more than {MAX_LINE:,} characters, which starts {line[:30]!r}. "
                "Break it into sentences."
            )
        if len(draft.text.encode()) > MAX_SIZE or sum(len(line.raw) for line in draft.marks.lines) > MAX_SIZE // 2:
            raise UserError(f"{label} would make a document of more than {MAX_SIZE // 10**6} MB. Split it into parts.")
        if len(self.drafts) == MAX_DOCUMENTS:
            raise UserError(
                f"With {label}, this import makes more than {MAX_DOCUMENTS:,} documents. Import it in parts."
            )
        self.drafts.append(draft)


def _parts(sentences: Sequence[Labelled]) -> Iterator[Sequence[Labelled]]:
    if len(sentences) <= _WHOLE[0] and sum(len(each.text) for each in sentences) <= _WHOLE[1]:
        yield sentences
        return
    start = size = 0
    for index, sentence in enumerate(sentences):
        if index - start == _PART[0] or (size and size + len(sentence.text) > _PART[1]):
            yield sentences[start:index]
            start, size = index, 0
        size += len(sentence.text)
    yield sentences[start:]
