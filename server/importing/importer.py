"""Bringing Bible files, news pages and labelled corpora into a collection."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ner.errors import UserError
from ner.formats import saved_pages
from ner.formats.format import Format
from ner.formats.reading import InputFile, TypedFile
from ner.messages import Message, first_few, joined
from ner.runtime.gc_pause import gc_paused
from ner.suggester import Progress, no_progress
from server.documents import scanning
from server.documents.state import DocumentState
from server.formats import IMPORT_FORMATS, detect_format, left_out_notes
from server.importing.brat_folder import add_brat_documents
from server.importing.drafts import Draft, Drafts
from server.importing.inputs import Inputs
from server.importing.storing import Store
from server.importing.type_names import adopt_types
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
    #: A key of `IMPORT_FORMATS`. By default each file's name and content tell.
    format: str | None = None
    #: A folder inside the collection.
    into: str = ""
    #: What messages call a file.
    label_of: Callable[[Path], str] = str


@dataclass(frozen=True)
class ImportReport:
    #: The names of the new documents.
    documents: list[str]
    spans: int
    #: How many of the new documents are done.
    done: int
    #: Documents that were there already, or came twice.
    repeated: int
    #: Everything else that the lead should hear.
    notes: list[Message] = field(default_factory=list)


@gc_paused()
def import_files(
    collection: Collection, paths: Sequence[Path], options: ImportOptions, progress: Progress = no_progress
) -> ImportReport:
    """Add the documents of these files, folders and archives, and of the options' two sides.

    No document is overwritten, and none is added twice. On a `UserError` or any other failure, nothing is added.
    It is safe while `serve` runs.
    """
    if not collection.folder.is_dir():
        raise UserError("The folder %(folder)s is gone. Put it back; every decision is kept.", folder=collection.folder)
    found = read_drafts(collection, paths, options, progress)
    notes = found.notes + left_out_notes((+found.left_out).items())
    if not found.documents:
        labels = [*map(options.label_of, (*paths, *options.source, *options.target))]
        nothing = Message("Found nothing to import in %(files)s.", files=labels)
        advice = Message("Check that it holds text.")
        raise UserError(joined([nothing, *notes[:5], advice]))
    if options.done and not any(draft.labelled for draft in found.documents):
        raise UserError(
            "These files bring no labels that people made, so they cannot be done.",
            terminal="Leave out `--done`.",
            page=Message("Upload them without marking them done."),
        )
    store = Store(collection)
    with collection.project.locks.hold("import"), store.keeping_configuration():
        drafts = adopt_types(collection, store.new_among(found.documents, options.into), notes)
        if options.done:
            drafts = [_mark_done(collection, draft) for draft in drafts]
        store.add(drafts, progress)
    progress(Message("listing"), 1)
    names = [draft.name for draft in drafts]
    # Labels get their first snapshot at once. Bare text is listed by whatever reads the collection next.
    scanning.scan(collection, [draft.name for draft in drafts if draft.annotations.lines])
    done = sum(draft.annotations.done for draft in drafts)
    if options.done and done < len(drafts):
        notes.append(
            Message(
                "Not marked done, as they have no labels or have suggestions: %(count)s documents.",
                count=len(drafts) - done,
            )
        )
    notes += _closing_notes(collection, store, set(names), options)
    return ImportReport(
        names, sum(len(draft.annotations.entities) for draft in drafts), done, len(store.repeated), notes
    )


def read_drafts(
    collection: Collection, paths: Sequence[Path], options: ImportOptions, progress: Progress = no_progress
) -> Drafts:
    """What an import would bring in, with its notes. Nothing is stored."""
    parallel, columns = collection.task.parallel_reader(), (options.source_column, options.target_column)
    if (options.source or options.target or any(columns)) and not parallel:
        raise UserError(
            "%(collection)s holds one language. Import two sides into a collection for parallel text.",
            collection=collection.name,
        )
    if bool(options.source) != bool(options.target):
        raise UserError(
            "Parallel text has two sides.",
            terminal="Give both `--source` and `--target`.",
            page=Message("Upload both the source and the translation."),
        )
    inputs, drafts, stage = Inputs(options.encoding, options.label_of), Drafts(), Message("reading")
    progress(stage, 0)
    if parallel and options.source:
        parallel.read_sides(drafts, _side(inputs, options.source, options), _side(inputs, options.target, options))
    for path in _main_files(paths):
        files = add_brat_documents(drafts, [*inputs.read(path), *_ann_file(inputs, path)], fixed_names=bool(parallel))
        for index, file in enumerate(files):
            progress(stage, index / len(files))
            if not parallel:
                drafts.add_sentences(drafts.read(file, _format(file, options)).targets(), file.name, file.label)
            elif any(columns):
                parallel.read_columns(drafts, file, *columns)
            else:
                parallel.read_file(drafts, file, _format(file, options))
    if inputs.passed_over:
        labels = first_few(sorted(inputs.passed_over), _NAMES_LISTED)
        drafts.notes.append(Message("Passed over files of other kinds: %(files)s.", files=labels))
    return drafts


def _format(file: InputFile, options: ImportOptions) -> Format:
    return IMPORT_FORMATS[options.format] if options.format else detect_format(file)


def _side(inputs: Inputs, paths: Sequence[Path], options: ImportOptions) -> list[TypedFile]:
    files = [file for path in paths for file in inputs.read(path) if file.suffix not in (".conf", ".ann")]
    if not files:
        raise UserError("%(path)s holds no USFM, text or table files. Check its name.", path=options.label_of(paths[0]))
    return [(file, _format(file, options)) for file in files]


def _main_files(paths: Sequence[Path]) -> list[Path]:
    """A Brat document is named by its text, whichever of its files were given, and a saved page without its folder."""
    assets = saved_pages.asset_folders(map(str, paths))
    texts = (text if path.suffix == ".ann" and (text := path.with_suffix(".txt")).is_file() else path for path in paths)
    return [path for path in dict.fromkeys(texts) if str(path) not in assets]


def _ann_file(inputs: Inputs, path: Path) -> list[InputFile]:
    """The `.ann` beside a text that was named by itself, so that no labels stay behind."""
    return inputs.read(path.with_suffix(".ann")) if path.suffix == ".txt" and path.with_suffix(".ann").is_file() else []


def _mark_done(collection: Collection, draft: Draft) -> Draft:
    annotations = draft.annotations
    state = DocumentState(draft.name, collection.task, draft.text, annotations, {}, frozenset())
    if not draft.labelled or annotations.done or (annotations.pending and state.pending_on("target")):
        return draft
    return replace(draft, annotations=annotations.stamped(annotations.revision + 1, done=True))


def _closing_notes(collection: Collection, store: Store, new: set[str], options: ImportOptions) -> Iterator[Message]:
    rows, old = collection.documents(), set(store.repeated) - new - set(store.relabelled)
    if store.differing:
        yield Message(
            "Kept, though the files have another text for them: %(documents)s.",
            documents=first_few(store.differing, _NAMES_LISTED),
            terminal="`--into FOLDER` takes both.",
            page=Message("To keep both, give a folder under Options."),
        )
    if store.relabelled:
        yield Message(
            "There already without labels, so the files' labels were not taken: %(documents)s. "
            "Remove them and import again.",
            documents=first_few(store.relabelled, _NAMES_LISTED),
        )
    if unfinished := [row.name for row in rows if options.done and row.name in old and not row.done]:
        yield Message(
            "There already, and left as they are: %(documents)s.",
            documents=first_few(unfinished, _NAMES_LISTED),
            terminal="`brat-assist done` marks them done.",
        )
    if flawed := [row.name for row in rows if row.name in new and row.read_problems()]:
        yield Message(
            "With gaps or faults: %(documents)s.",
            documents=first_few(flawed, _NAMES_LISTED),
            terminal="`brat-assist check` lists them.",
            page=Message("The list of problems has them."),
        )
