"""Bringing Bible files, news pages and labelled corpora into a collection."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ner.errors import UserError
from ner.formats import saved
from ner.gc_pause import gc_paused
from ner.messages import first_few
from ner.suggester import Progress, no_progress
from server.documents import scanning
from server.documents.state import DocumentState
from server.importing.drafts import Draft
from server.importing.inputs import Input, Inputs
from server.importing.readers import Format, Reader
from server.importing.storing import Store
from server.importing.type_names import retyped
from server.project import Collection

_NAMES_LISTED = 3


@dataclass(frozen=True)
class ImportOptions:
    #: The files, folders or archives of each side of parallel text.
    source: Sequence[Path] = ()
    target: Sequence[Path] = ()
    #: In a table that holds both sides, a heading or a number from 1. Needed only where the header is not clear.
    source_column: str = ""
    target_column: str = ""
    #: Mark labelled documents done, which makes them training data.
    done: bool = False
    #: By default UTF-8, or what a web page declares.
    encoding: str | None = None
    #: By default each file's name and content tell.
    format: Format | None = None
    #: A folder inside the collection.
    into: str = ""


@dataclass(frozen=True)
class ImportReport:
    #: The names of the new documents.
    documents: list[str]
    spans: int
    #: How many of the new documents are done.
    done: int
    #: Documents that were there already, or came twice.
    repeated: int
    #: Sentences for the lead about everything else.
    notes: list[str] = field(default_factory=list)


@gc_paused()
def import_files(
    collection: Collection, paths: Sequence[Path], options: ImportOptions, progress: Progress = no_progress
) -> ImportReport:
    """Add the documents of these files, folders and archives, and of the options' two sides.

    No document is overwritten, and none is added twice. On a `UserError` or any other failure, nothing is added.
    It is safe while `serve` runs.
    """
    if not collection.folder.is_dir():
        raise UserError(f"The folder {collection.folder} is gone. Put it back; every decision is kept.")
    reader = _read(collection, paths, options, progress)
    notes = reader.notes + [f"Left out {what}: {count:,}." for what, count in (+reader.left_out).items()]
    if not reader.drafts:
        named = ", ".join(map(str, (*paths, *options.source, *options.target)))
        raise UserError(" ".join([f"Found nothing to import in {named}.", *notes[:5], "Check that it holds text."]))
    if options.done and not any(draft.labelled for draft in reader.drafts):
        raise UserError("These files bring no labels that people made, so they cannot be done. Leave out `--done`.")
    store = Store(collection)
    with collection.project.locks.hold("import"), store.keeping_configuration():
        drafts = retyped(collection, store.new_among(reader.drafts, options.into), notes)
        if options.done:
            drafts = [_finished(collection, draft) for draft in drafts]
        store.add(drafts, progress)
    progress("listing", 1)
    names = [draft.name for draft in drafts]
    # Labels get their first snapshot at once. Bare text is listed by whatever reads the collection next.
    scanning.scan(collection, [draft.name for draft in drafts if draft.marks.lines])
    done = sum(draft.marks.done for draft in drafts)
    if options.done and done < len(drafts):
        notes.append(f"Not marked done, as they have no labels or have suggestions: {len(drafts) - done:,} documents.")
    notes += _remarks(collection, store, set(names), options)
    return ImportReport(names, sum(len(draft.marks.entities) for draft in drafts), done, len(store.repeated), notes)


def _read(collection: Collection, paths: Sequence[Path], options: ImportOptions, progress: Progress) -> Reader:
    parallel = collection.task.is_parallel
    if (options.source or options.target or options.source_column or options.target_column) and not parallel:
        raise UserError(f"{collection.name} holds one language. Import two sides into a `projection` collection.")
    if bool(options.source) != bool(options.target):
        raise UserError("Parallel text has two sides. Give both `--source` and `--target`.")
    inputs, reader = Inputs(), Reader(parallel=parallel, form=options.format, encoding=options.encoding)
    progress("reading", 0)
    if options.source:
        reader.sides(_side(inputs, options.source), _side(inputs, options.target))
    for path in _without_partners(paths):
        files = reader.brat_documents([*inputs.read(path), *_partner(inputs, path)])
        for index, file in enumerate(files):
            progress("reading", index / len(files))
            reader.document(file, options.source_column, options.target_column)
    if inputs.passed_over:
        reader.notes.append(
            f"Passed over files of other kinds: {first_few(sorted(inputs.passed_over), _NAMES_LISTED)}."
        )
    return reader


def _side(inputs: Inputs, paths: Sequence[Path]) -> list[Input]:
    files = [file for path in paths for file in inputs.read(path) if file.suffix not in (".conf", ".ann")]
    if not files:
        raise UserError(f"{paths[0]} holds no USFM, text or table files. Check its name.")
    return files


def _without_partners(paths: Sequence[Path]) -> list[Path]:
    """A Brat document is named by its text, whichever of its files were given, and a saved page without its folder."""
    beside = saved.folders_beside(map(str, paths))
    texts = (text if path.suffix == ".ann" and (text := path.with_suffix(".txt")).is_file() else path for path in paths)
    return [path for path in dict.fromkeys(texts) if str(path) not in beside]


def _partner(inputs: Inputs, path: Path) -> list[Input]:
    """The `.ann` beside a text that was named by itself, so that no labels stay behind."""
    return inputs.read(path.with_suffix(".ann")) if path.suffix == ".txt" and path.with_suffix(".ann").is_file() else []


def _finished(collection: Collection, draft: Draft) -> Draft:
    marks = draft.marks
    state = DocumentState(draft.name, collection.task, draft.text, marks, {}, frozenset())
    if not draft.labelled or marks.done or (marks.pending and state.pending_on("target")):
        return draft
    return replace(draft, marks=marks.stamped(marks.revision + 1, done=True))


def _remarks(collection: Collection, store: Store, new: set[str], options: ImportOptions) -> list[str]:
    entries, old = collection.documents(), set(store.repeated) - new - set(store.relabelled)
    flawed = [entry.name for entry in entries if entry.name in new and entry.read_problems()]
    unfinished = [entry.name for entry in entries if options.done and entry.name in old and not entry.done]
    remarks = {
        "Kept, though the files have another text for them: {}. `--into FOLDER` takes both.": store.differing,
        "There already without labels, so the files' labels were not taken: {}. Remove them and import again.": (
            store.relabelled
        ),
        "There already, and left as they are: {}. `brat-assist done` marks them done.": unfinished,
        "With gaps or faults that `brat-assist check` lists: {}.": flawed,
    }
    return [words.format(first_few(names, _NAMES_LISTED)) for words, names in remarks.items() if names]
