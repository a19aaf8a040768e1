"""Bringing documents or another system's predictions into a collection, or showing what that would do."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ner.errors import UserError
from ner.messages import Message, first_few, joined
from ner.runtime.gc_pause import gc_paused
from ner.spans import Segment, Span, by_segment
from ner.suggester import Progress, no_progress
from server.documents import scanning
from server.documents.locking import LockedDocument, lock_document
from server.documents.state import DocumentState
from server.importing import predictions, taking_back
from server.importing.drafts import Draft
from server.importing.planning import Plan
from server.importing.reading import NAMES_LISTED, ImportOptions, Reading, SharedGuess
from server.importing.storing import Store
from server.importing.type_names import adopt_types
from server.importing.versions import Update, apply_update, records_file
from server.project import Collection
from server.sets.adjudication import import_sets
from server.storage.imports import ImportedDocument
from server.storage.texts import digest

__all__ = ["ImportOptions", "ImportReport", "import_files", "preview_import"]

#: How many segments the preview shows of each of the first documents.
_SAMPLES = (6, 2, 2)
_LONGEST_SAMPLE, _FILES_RECORDED = 600, 100


class Sample(NamedTuple):
    """One of the first sentences, or sides of a verse."""

    document: str
    segment: Segment
    #: Its text in runs, each with its type, which is empty outside names.
    runs: list[tuple[str, str]]


@dataclass
class ImportReport:
    """What an import did, or would do."""

    #: The names of the new documents, and of those that were updated or got predictions.
    documents: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    #: How many spans of each type the files bring.
    types: Counter[str] = field(default_factory=Counter)
    #: How many of the documents come in as done.
    done: int = 0
    #: Documents that were there already, or came twice.
    repeated: int = 0
    #: Everything else that the lead should hear.
    notes: list[Message] = field(default_factory=list)
    guesses: list[SharedGuess] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)
    #: Of all that would be stored, by which an import knows that its preview still holds.
    digest: str = ""
    #: In a preview, why the import would be refused.
    error: Message | None = None
    #: By which it is taken back; 0 if it changed nothing.
    number: int = 0

    @property
    def spans(self) -> int:
        return self.types.total()


def preview_import(
    collection: Collection, paths: Sequence[Path], options: ImportOptions, progress: Progress = no_progress
) -> ImportReport:
    """What `import_files` would do. Nothing is stored."""
    job = _Import(collection, paths, options, progress)
    try:
        job.run(dry_run=True)
    except UserError as error:
        job.report = ImportReport(error=error.message)
    job.report.guesses = job.reading.guesses()
    return job.report


def import_files(
    collection: Collection,
    paths: Sequence[Path],
    options: ImportOptions,
    progress: Progress = no_progress,
    *,
    author: str = "",
    previewed: str = "",
) -> ImportReport:
    """Add or update the documents of these files, folders and archives, and of the options' two sides.

    No work is lost, and nothing is added twice. On a `UserError` or any other failure, nothing is imported. It is safe
    while `serve` runs. Given the `digest` of a preview as `previewed`, it refuses to do anything else.
    """
    job = _Import(collection, paths, options, progress, author, previewed)
    job.run(dry_run=False)
    return job.report


@dataclass
class _Import:
    collection: Collection
    paths: Sequence[Path]
    options: ImportOptions
    progress: Progress
    author: str = ""
    previewed: str = ""

    def __post_init__(self) -> None:
        self.reading, self.report = Reading(self.collection, self.options), ImportReport()
        self.imports = self.collection.ledger.imports

    @gc_paused()
    def run(self, *, dry_run: bool) -> None:
        if not (folder := self.collection.folder).is_dir():
            raise UserError("The folder %(folder)s is gone. Put it back; every decision is kept.", folder=folder)
        (self._predictions if self.options.system else self._documents)(dry_run)

    def _predictions(self, dry_run: bool) -> None:
        collection, options, report, drafts = self.collection, self.options, self.report, self.reading.drafts
        if options.done or options.source or options.target:
            raise UserError("Predictions come in as suggestions: they cannot be done, and need no two sides.")
        records = self.reading.read_records(self.paths)
        if all(record.unlabelled for record in records):
            self._refuse(Message("Check that it holds predictions."))
        with collection.project.locks.hold("import"):
            matched = predictions.match_predictions(collection, records, options.system, drafts.left_out, drafts.notes)
            report.updated, report.notes = [*matched], self.reading.notes()
            report.types.update(span.type for each in matched.values() for span in each.spans)
            report.samples = self._samples((name, each.text, [*each.spans]) for name, each in matched.items())
            self._check_digest(digest(repr(matched)))
            if matched and not dry_run:
                report.number = self.imports.add(
                    collection.name, self.author, self._files(), len(matched), system=options.system
                )
                predictions.store_predictions(collection, report.number, matched)

    def _documents(self, dry_run: bool) -> None:
        collection, options, report = self.collection, self.options, self.report
        self.reading.read_documents(self.paths, self.progress)
        if not (found := self.reading.drafts.documents):
            self._refuse(Message("Check that it holds text."))
        if options.done and not any(draft.labelled for draft in found):
            raise UserError(
                "These files bring no labels that people made, so they cannot be done.",
                terminal="Leave out `--done`.",
                page=Message("Upload them without marking them done."),
            )
        report.notes, store = self.reading.notes(), Store(collection)
        with collection.project.locks.hold("import"), store.keeping_configuration() as before:
            plan = Plan(collection, found, options.into, separate=options.separate)
            self._check_digest(plan.digest())
            drafts = [*plan.new, *(each.draft for each in plan.updates)]
            drafts = adopt_types(collection, drafts, report.notes, dry_run=dry_run)
            drafts = [_mark_done(collection, draft) for draft in drafts] if options.done else drafts
            new, newer = drafts[: len(plan.new)], drafts[len(plan.new) :]
            if drafts and not dry_run:
                changes = taking_back.configuration_changes(collection, before, store.configuration())
                updates = [each._replace(draft=draft) for each, draft in zip(plan.updates, newer, strict=True)]
                self._store(store, new, updates, changes)
        if not dry_run:
            self.progress(Message("listing"), 1)
            # Labels get their first snapshot at once. Bare text is listed by whatever reads the collection next.
            scanning.scan(collection, [draft.name for draft in new if draft.annotations.lines])
        report.documents, report.updated = [draft.name for draft in new], [draft.name for draft in newer]
        report.types.update(span.type for draft in drafts for span in draft.spans)
        disputed = sum(draft.has_differences for draft in drafts)
        report.done = sum(draft.annotations.done or bool(draft.annotation_sets) for draft in drafts) - disputed
        report.repeated = len(plan.repeated)
        report.samples = self._samples((draft.name, draft.text, draft.spans) for draft in drafts)
        report.notes += [*plan.notes(), *self._closing_notes(plan, disputed)]

    def _store(self, store: Store, new: list[Draft], updates: list[Update], changes: dict[str, list[str]]) -> None:
        """The import is recorded first, so that one that is killed can be taken back too."""
        collection, count = self.collection, len(new) + len(updates)
        with collection.ledger.transaction():
            number = self.imports.add(collection.name, self.author, self._files(), count, configuration=changes)
            for draft in new:
                work = taking_back.work_digest(draft.annotations)
                self.imports.add_document(number, ImportedDocument(draft.name, digest(draft.text), work))
        try:
            for update in updates:
                with lock_document(collection, update.draft.name) as locked:
                    locked.change(partial(self._update, update=update, number=number))
            store.add(new, self.progress)
        except BaseException:
            taking_back.revert_updates(collection, number, self.author)
            self.imports.forget(number)
            raise
        self.report.number = number
        for index, draft in enumerate(shared := [draft for draft in new if draft.annotation_sets]):
            self.progress(Message("merging"), index / len(shared))
            import_sets(collection, draft.name, {name: each.spans for name, each in draft.annotation_sets.items()})
            with lock_document(collection, draft.name) as locked:
                work = taking_back.work_digest(locked.state.annotations)
                self.imports.add_document(number, ImportedDocument(draft.name, locked.record.digest, work))

    def _update(self, locked: LockedDocument, update: Update, number: int) -> None:
        old, file = locked.state, records_file(locked)
        old_records = file.read_bytes() if file.is_file() else None
        apply_update(locked, update, self.author)
        after = locked.name, locked.record.digest, taking_back.work_digest(locked.state.annotations)
        self.imports.add_document(number, ImportedDocument(*after, old.text, old.annotations.to_bytes(), old_records))

    def _files(self) -> list[str]:
        return [Path(label).name or label for label in self.options.labels(self.paths)[:_FILES_RECORDED]]

    def _refuse(self, advice: Message) -> None:
        nothing = Message("Found nothing to import in %(files)s.", files=self.options.labels(self.paths))
        raise UserError(joined([nothing, *self.reading.notes()[:5], advice]))

    def _check_digest(self, found: str) -> None:
        self.report.digest = found
        if self.previewed not in ("", found):
            raise UserError("Nothing is imported yet: the preview has changed. Look at it again, and then import.")

    def _samples(self, documents: Iterable[tuple[str, str, list[Span]]]) -> list[Sample]:
        samples = list[Sample]()
        for most, (name, text, spans) in zip(_SAMPLES, documents, strict=False):
            segments = self.collection.task.segments(name, text)
            with_spans = zip(segments, by_segment(segments, spans), strict=True)
            shown = islice((each for each in with_spans if each[1] or not self.options.system), most)
            samples += [Sample(name, segment, list(_runs(text, segment, inside))) for segment, inside in shown]
        return samples

    def _closing_notes(self, plan: Plan, disputed: int) -> Iterator[Message]:
        report, rows = self.report, self.collection.documents()
        new, changed = set(report.documents), len(report.documents) + len(report.updated) - disputed
        if disputed:
            yield Message(
                "Documents in which the annotators differ, and that wait for a lead to adjudicate: %(count)s. "
                "Spans are counted as the first annotator has them.",
                count=disputed,
            )
        if report.updated:
            yield Message(
                "New versions of documents, which keep the work on them: %(documents)s.",
                documents=first_few(report.updated, 3 * NAMES_LISTED),
            )
        if self.options.done and report.done < changed:
            yield Message(
                "Not marked done, as they have no labels or have suggestions: %(count)s documents.",
                count=changed - report.done,
            )
        old = set(plan.repeated) - new if self.options.done else set()
        if unfinished := [row.name for row in rows if row.name in old and not row.done]:
            yield Message(
                "There already, and left as they are: %(documents)s.",
                documents=first_few(unfinished, NAMES_LISTED),
                terminal="`brat-assist done` marks them done.",
            )
        if flawed := [row.name for row in rows if row.name in new and row.read_problems()]:
            yield Message(
                "With gaps or faults: %(documents)s.",
                documents=first_few(flawed, NAMES_LISTED),
                terminal="`brat-assist check` lists them.",
                page=Message("The list of problems has them."),
            )


def _mark_done(collection: Collection, draft: Draft) -> Draft:
    annotations = draft.annotations
    state = DocumentState(draft.name, collection.task, draft.text, annotations, {}, frozenset())
    if draft.annotation_sets:  # It is done once its differences are settled.
        return draft
    if not draft.labelled or annotations.done or (annotations.pending and state.pending_on("target")):
        return draft
    return replace(draft, annotations=annotations.stamped(annotations.revision + 1, done=True))


def _runs(text: str, segment: Segment, spans: Sequence[Span]) -> Iterator[tuple[str, str]]:
    """Of spans that overlap, the first is shown."""
    place, end = segment.start, min(segment.end, segment.start + _LONGEST_SAMPLE)
    for span in spans:
        if place <= span.start < end:
            yield from ((text[place : span.start], ""), (text[span.start : span.end], span.type))
            place = span.end
    yield text[place:end] + "…" * (end < segment.end), ""
