"""Drafts: the documents of an import, read and checked but not yet stored."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from brat_plugin import standoff
from brat_plugin.standoff.annotations import Annotations
from brat_plugin.standoff.documents import MAX_SIZE
from ner.errors import UserError
from ner.formats.format import Format
from ner.formats.labelled import Labelled, concatenate
from ner.formats.reading import MAX_SENTENCES, Contents, InputFile
from ner.formats.records import Record
from ner.messages import Message
from ner.spans import Span, stripped

#: In characters. A page of Brat cannot show a longer line.
MAX_LINE = 20_000
#: In one import.
MAX_DOCUMENTS = 50_000
#: A text within these (segments, characters) stays one document. A longer one is cut into parts within those.
_WHOLE, _PART = (200, 40_000), (30, 10_000)
_EMPTY_SPANS = Message("spans that are empty or repeated")


@dataclass(frozen=True)
class Draft:
    name: str
    text: str
    annotations: Annotations
    #: Whether it came with labels that people made, so that `--done` may apply.
    labelled: bool
    #: Whether its name identifies it, as a chapter's does. Otherwise it takes another name if that one is in use.
    fixed_name: bool = False
    records: Sequence[Record] = ()
    #: Its sentences, if each is a record that belongs to no document of the corpus, and so can come in by itself.
    loose: Sequence[Labelled] = ()
    #: The same text as each of several annotators labelled it. It then has no spans of its own.
    annotation_sets: Mapping[str, "Draft"] = field(default_factory=dict)

    @property
    def spans(self) -> list[Span]:
        """Its own, or else those of its first annotator."""
        first = next(iter(self.annotation_sets.values()), self)
        return [line.span for line in first.annotations.entities.values()]

    @property
    def has_differences(self) -> bool:
        return any(each.spans != self.spans for each in self.annotation_sets.values())

    @classmethod
    def of(cls, document: Labelled, *, fixed_name: bool = False, loose: Sequence[Labelled] = ()) -> "Draft":
        """Silver spans come in as suggestions, so that they cannot pass for human work."""
        text = document.text
        spans = sorted({trimmed for span in document.spans if (trimmed := stripped(text, span)).start < trimmed.end})
        annotations = (
            Annotations().with_suggestions(spans, text)
            if document.silver
            else Annotations(standoff.text_bound(f"T{number}", span, text) for number, span in enumerate(spans, 1))
        )
        labelled = not (document.unlabelled or document.silver)
        return cls(document.document, text, annotations, labelled, fixed_name, document.records, loose)


@dataclass
class Drafts:
    """The `DocumentSink` of one import."""

    documents: list[Draft] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    left_out: Counter[Message] = field(default_factory=Counter)

    def read(self, file: InputFile, format: Format) -> Contents:
        contents = format.read(file)
        self.notes += contents.notes
        self.left_out += contents.left_out
        return contents

    def add(self, document: Labelled, label: str, *, fixed_name: bool = False, loose: Sequence[Labelled] = ()) -> None:
        draft = Draft.of(document, fixed_name=fixed_name, loose=loose)
        self.left_out[_EMPTY_SPANS] += len(document.spans) - len(draft.annotations.entities)
        self.append(draft, label)

    def add_sentences(self, sentences: Iterable[Labelled], name: str, label: str) -> None:
        """Put each on a line of the document that it names. `name` is the default, and prefixes one such as `-001`."""
        documents: dict[str, list[Labelled]] = {}
        for count, sentence in enumerate((each for each in sentences if each.text.strip()), 1):
            if count > MAX_SENTENCES:
                raise UserError(
                    "%(file)s has more than %(most)s sentences. Split it, and import the parts.",
                    file=label,
                    most=MAX_SENTENCES,
                )
            documents.setdefault(sentence.document, []).append(sentence)
        for document, group in documents.items():
            whole = name + document if document.startswith("-") else document or name
            parts = list(_parts(group))
            for number, part in enumerate(parts, 1):
                title = f"{whole}-{number:03}" if len(parts) > 1 else whole
                is_loose = not document and all(each.records or not each.unlabelled for each in part)
                self.add(one_a_line(part, title), label, loose=part if is_loose else ())

    def add_annotation_sets(self, contents: Contents, name: str, label: str) -> None:
        """As `add_sentences`, for a file that several annotators have labelled."""
        first, by_annotator = len(self.documents), {annotator: Drafts() for annotator in contents.annotation_sets}
        self.add_sentences(contents.targets(), name, label)
        for annotator, drafts in by_annotator.items():
            drafts.add_sentences(contents.annotation_sets[annotator], name, label)
        for index, draft in enumerate(self.documents[first:]):
            sets = {annotator: drafts.documents[index] for annotator, drafts in by_annotator.items()}
            self.documents[first + index] = replace(draft, loose=(), annotation_sets=sets)

    def append(self, draft: Draft, label: str) -> None:
        if len(draft.text) > MAX_LINE and len(line := max(draft.text.splitlines(), key=len)) > MAX_LINE:
            raise UserError(
                "%(file)s has a line or sentence of more than %(most)s characters, which starts %(text)s. "
                "Break it into sentences.",
                file=label,
                most=MAX_LINE,
                text=repr(line[:30]),
            )
        if (
            len(draft.text.encode()) > MAX_SIZE
            or sum(len(line.raw) for line in draft.annotations.lines) > MAX_SIZE // 2
        ):
            raise UserError(
                "%(file)s would make a document of more than %(most)s MB. Split it into parts.",
                file=label,
                most=MAX_SIZE // 10**6,
            )
        if len(self.documents) == MAX_DOCUMENTS:
            raise UserError(
                "With %(file)s, this import makes more than %(most)s documents. Import it in parts.",
                file=label,
                most=MAX_DOCUMENTS,
            )
        self.documents.append(draft)


def one_a_line(sentences: Sequence[Labelled], name: str) -> Labelled:
    document = concatenate(sentences, "\n")
    return document._replace(text=f"{document.text}\n", document=name)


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
