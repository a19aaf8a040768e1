"""Reading the files of an import, with the lead's corrections of what the readers guess."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ner.errors import UserError
from ner.formats import saved_pages
from ner.formats.conll import ANNOTATORS
from ner.formats.labelled import Labelled, Pair
from ner.formats.reading import Guess, InputFile, TypedFile, encoding_notes
from ner.messages import Message, first_few
from ner.suggester import Progress
from server.conversion.drafts import ConvertedDrafts
from server.formats import IMPORT_FORMATS, detect_format, left_out_notes
from server.importing.brat_folder import add_brat_documents
from server.importing.inputs import Inputs
from server.project import Collection

NAMES_LISTED = 3
#: Among corrections, the label that stands for every file.
ALL_FILES = ""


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
    #: By default it is detected.
    encoding: str | None = None
    #: A key of `IMPORT_FORMATS`. By default each file's name and content tell.
    format: str | None = None
    #: A folder inside the collection.
    into: str = ""
    #: Add likely duplicates and new versions as documents of their own.
    separate: bool = False
    #: If given, the files hold this system's predictions for documents that are there already.
    system: str = ""
    #: For a file's label, or `ALL_FILES`, the value that replaces each guess.
    corrections: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    #: What messages call a file.
    label_of: Callable[[Path], str] = str

    def labels(self, paths: Sequence[Path]) -> list[str]:
        return [*map(self.label_of, (*paths, *self.source, *self.target))]


class SharedGuess(NamedTuple):
    """A guess, and the labels of the files for which it was made."""

    guess: Guess
    files: list[str]


class Reading:
    """The files of one import. `guesses` also serves after reading them has failed."""

    def __init__(self, collection: Collection, options: ImportOptions) -> None:
        self.drafts = ConvertedDrafts(collection.task)
        self._collection, self._options = collection, options
        self._inputs = Inputs(options.encoding, options.label_of)
        self._files: list[InputFile] = []
        #: The labels of the files that were read as the work of several annotators.
        self._with_sets = set[str]()

    def read_documents(self, paths: Sequence[Path], progress: Progress) -> None:
        options, drafts, stage = self._options, self.drafts, Message("reading")
        parallel, columns = self._collection.task.parallel_reader(), (options.source_column, options.target_column)
        if (options.source or options.target or any(columns)) and not parallel:
            raise UserError(
                "%(collection)s holds one language. Import two sides into a collection for parallel text.",
                collection=self._collection.name,
            )
        if bool(options.source) != bool(options.target):
            raise UserError(
                "Parallel text has two sides.",
                terminal="Give both `--source` and `--target`.",
                page=Message("Upload both the source and the translation."),
            )
        progress(stage, 0)
        if parallel and options.source:
            parallel.read_sides(drafts, self._side(options.source), self._side(options.target))
        for path in _main_files(paths):
            files = add_brat_documents(drafts, [*self._open(path), *self._ann_file(path)], fixed_names=bool(parallel))
            for index, file in enumerate(files):
                progress(stage, index / len(files))
                if not parallel:
                    self._add_sentences(file)
                elif any(columns):
                    parallel.read_columns(drafts, file, *columns)
                else:
                    parallel.read_file(drafts, *self._typed(file))

    def _add_sentences(self, file: InputFile) -> None:
        contents = self.drafts.read(*self._typed(file))
        if contents.annotation_sets:
            self.drafts.add_annotation_sets(contents, file.name, file.label)
            self._with_sets.add(file.label)
        else:
            self.drafts.add_sentences(contents.targets(), file.name, file.label)

    def read_records(self, paths: Sequence[Path]) -> list[Labelled]:
        """Every segment of the files, and of a pair both sides."""
        contents = [self.drafts.read(*self._typed(file)) for path in paths for file in self._open(path)]
        segments = (each for found in contents for each in found.segments)
        return [side for each in segments for side in (each if isinstance(each, Pair) else [each])]

    def notes(self) -> list[Message]:
        """All that was understood in an unusual way, or left out."""
        notes = [*self._inputs.notes, *encoding_notes(self._files), *self.drafts.notes]
        notes += self.drafts.conversion_notes()
        if passed_over := sorted(self._inputs.passed_over):
            labels = first_few(passed_over, NAMES_LISTED)
            notes.append(Message("Passed over files of other kinds: %(files)s.", files=labels))
        for file in self._files:
            if file.corrections.get(ANNOTATORS, "").strip() and file.label not in self._with_sets:
                raise UserError(
                    "%(file)s cannot be read as the work of several annotators. That needs CoNLL with a column of tags "
                    "for each, imported as documents into a collection with one language.",
                    file=file.label,
                )
        asked = {key for file in self._files for key in file.guesses or ()} | {"format", "encoding"}
        if unknown := sorted(self._options.corrections.get(ALL_FILES, {}).keys() - asked):
            raise UserError(
                "These files leave no `%(key)s` to choose.", key=unknown[0], terminal="`--dry-run` lists the guesses."
            )
        return notes + left_out_notes((+self.drafts.left_out).items())

    def guesses(self) -> list[SharedGuess]:
        shared: dict[tuple[object, ...], SharedGuess] = {}
        for file in self._files:
            for guess in (file.guesses or {}).values():
                key = guess.key, guess.value, *guess.choices
                shared.setdefault(key, SharedGuess(guess, [])).files.append(file.label)
        return list(shared.values())

    def _open(self, path: Path) -> list[InputFile]:
        files, corrections = [], self._options.corrections
        for file in self._inputs.read(path):
            own = {**corrections.get(ALL_FILES, {}), **corrections.get(file.label, {})}
            files.append(file._replace(encoding=own.get("encoding", file.encoding), corrections=own, guesses={}))
        self._files += files
        return files

    def _typed(self, file: InputFile) -> TypedFile:
        is_parallel = self._collection.task.is_parallel
        choices = {name: each.title for name, each in IMPORT_FORMATS.items()}
        given = file.corrections.get("format") in choices and file.corrections["format"]
        guessed = given or self._options.format or detect_format(file, parallel=is_parallel).name
        return file, IMPORT_FORMATS[file.guess("format", Message("Format"), guessed, choices)]

    def _side(self, paths: Iterable[Path]) -> list[TypedFile]:
        files = [file for path in paths for file in self._open(path) if file.suffix not in (".conf", ".ann")]
        if not files:
            labels = [*map(self._options.label_of, paths)]
            raise UserError("%(path)s holds no USFM, text or table files. Check its name.", path=labels[0])
        return [*map(self._typed, files)]

    def _ann_file(self, path: Path) -> list[InputFile]:
        """The `.ann` beside a text that was named by itself, so that no labels stay behind."""
        ann = path.with_suffix(".ann") if path.suffix == ".txt" else None
        return self._open(ann) if ann and ann.is_file() else []


def _main_files(paths: Sequence[Path]) -> list[Path]:
    """A Brat document is named by its text, whichever of its files were given, and a saved page without its folder."""
    assets = saved_pages.asset_folders(map(str, paths))
    texts = (text if path.suffix == ".ann" and (text := path.with_suffix(".txt")).is_file() else path for path in paths)
    return [path for path in dict.fromkeys(texts) if str(path) not in assets]
