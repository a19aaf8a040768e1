"""Another system's predictions: finding their sentences in a collection, and storing them as suggestions."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from brat_plugin.standoff.documents import document_names
from ner.errors import UserError
from ner.formats.labelled import Labelled
from ner.messages import Message
from ner.spans import Span, overlap, stripped
from server.documents import scanning
from server.documents.locking import LockedDocument, change_document, lock_document
from server.documents.state import DocumentState
from server.importing.storing import Store
from server.project import Collection
from server.storage.imports import Predictions
from server.suggestions.imported import refresh_predictions

#: How many of a sentence's first characters it is looked up by.
_KEY = 40
_LONGEST_SYSTEM = 60
_NOT_FOUND = Message("records whose text is in no document")
_IN_DONE = Message("predictions in documents that are done")
_DECIDED = Message("predictions that people have marked or rejected already")
_REPEATED = Message("predictions that were imported already")


def match_predictions(
    collection: Collection, records: Sequence[Labelled], system: str, left_out: Counter[Message], notes: list[Message]
) -> dict[str, Predictions]:
    """For each document, the predictions that it can take. A repeated sentence gets them in each place."""
    if not (system.isprintable() and len(system) <= _LONGEST_SYSTEM):
        raise UserError("Name the system in at most %(most)d characters, on one line.", most=_LONGEST_SYSTEM)
    index, types = _SentenceIndex(collection), collection.aliased_types()
    found: defaultdict[str, dict[Span, float]] = defaultdict(dict)
    unplaced = 0
    for record in records:
        places = index.find(record)
        unplaced += not places
        for given in record.spans if places else ():
            span, confidence = stripped(record.text, given), record.confidences.get(given, 0.0)
            if not (kind := types.resolve(span.type)):
                left_out[Message("predictions of the type %(type)s, which the collection lacks", type=span.type)] += 1
            elif span.start < span.end:
                start, end = (len(_squeezed(record.text[:offset])) for offset in span.bounds)
                for name, first in places:
                    offsets = index.offsets(name)
                    found[name][Span(offsets[first + start], offsets[first + end - 1] + 1, kind)] = confidence
    if unplaced == len(records):
        raise UserError(
            "No text of these files is in %(collection)s. Predictions are for documents that are there already.",
            collection=collection.name,
        )
    left_out[_NOT_FOUND] += unplaced
    matched, waiting = {}, 0
    for name, spans in sorted(found.items()):
        with lock_document(collection, name) as locked:
            state, earlier = locked.state, collection.ledger.imports.predictions(locked.record.id)
        known = {span for each in earlier if each[:2] == (system, state.text) for span in each.spans}
        causes = {span: _REPEATED if span in known else _why_not(state, span) for span in spans}
        left_out.update(filter(None, causes.values()))
        if wanted := {span: confidence for span, confidence in spans.items() if not causes[span]}:
            matched[name] = Predictions(system, index.texts[name], wanted)
            ours = {line.span for line in state.annotations.pending.values()}
            waiting += sum(span not in ours and any(overlap(span, other) for other in ours) for span in wanted)
    if waiting:
        notes.append(
            Message("Predictions that overlap a suggestion, and are shown once that is gone: %(count)s.", count=waiting)
        )
    return matched


def store_predictions(collection: Collection, identifier: int, matched: dict[str, Predictions]) -> None:
    scanning.scan(collection, matched)
    for name, predictions in matched.items():
        change_document(collection, name, partial(_store, identifier=identifier, predictions=predictions))


def _store(locked: LockedDocument, identifier: int, predictions: Predictions) -> None:
    locked.ledger.imports.add_predictions(identifier, locked.record.id, predictions.text, predictions.spans)
    refresh_predictions(locked)


def _why_not(state: DocumentState, span: Span) -> Message | None:
    if state.annotations.done or not state.needs_review(span):
        return _IN_DONE
    return _DECIDED if span.bounds in state.rejected or any(overlap(span, each) for each in state.spans) else None


class _SentenceIndex:
    """Finds a run of whole sentences or lines in the documents, whatever its spacing."""

    def __init__(self, collection: Collection) -> None:
        self.texts = dict(Store(collection).read_texts(sorted(document_names(collection.folder))))
        self._squeezed = {name: _squeezed(text) for name, text in self.texts.items()}
        self._offsets: dict[str, list[int]] = {}
        self._cuts: dict[str, set[int]] = {}
        self._starts: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        for name, text in self.texts.items():
            cuts = sorted(set(_cuts(text, [end for each in collection.task.segments(name, text) for end in each[:2]])))
            self._cuts[name] = set(cuts)
            for place, start in enumerate(cuts[:-1]):
                near = cuts[place + 1 : bisect_left(cuts, start + _KEY)]
                for key in {self._squeezed[name][start:end] for end in (*near, start + _KEY)}:
                    self._starts[key].append((name, start))

    def find(self, record: Labelled) -> list[tuple[str, int]]:
        """Each document that has the text, and where among its letters. If the record names one of them, only that."""
        letters = _squeezed(record.text)
        places = [
            (name, start)
            for name, start in self._starts.get(letters[:_KEY], ())
            if self._squeezed[name].startswith(letters, start) and start + len(letters) in self._cuts[name]
        ]
        return [place for place in places if place[0] == record.document] or places

    def offsets(self, name: str) -> list[int]:
        """Where each letter stands in the document's text."""
        if name not in self._offsets:
            self._offsets[name] = [
                i for i, each in enumerate(self.texts[name]) if not each.isspace() and each != "\ufeff"
            ]
        return self._offsets[name]


def _cuts(text: str, ends: list[int]) -> Iterator[int]:
    """How many letters stand before each of these offsets, and before each line."""
    letters = previous = 0
    for offset in sorted({0, len(text), *ends, *(i for i, each in enumerate(text) if each == "\n")}):
        letters, previous = letters + len(_squeezed(text[previous:offset])), offset
        yield letters


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace("\ufeff", "")
