"""An audit of a collection: what is wrong, in which file and on which line."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import regex

from brat_plugin.documents import DocumentFiles, is_conflict_copy, is_hidden
from ner.documents import Document
from ner.errors import UserError
from ner.gc_pause import gc_paused
from ner.spans import Span
from ner.suggester import Progress, no_progress
from server.documents import scanning
from server.documents.locking import lock_document
from server.documents.state import DocumentState
from server.project import Collection
from server.quality.consistency import labelled_names
from server.quality.repair import Misfit, misfits
from server.storage.documents import DocumentRow

Kind = Literal["file", "line", "offsets", "type", "text", "word", "conflict"]
#: Letters of scripts that put no space between words.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_WORD_REACH = 60


class Finding(NamedTuple):
    #: The path in the data directory.
    file: str
    #: 0 for the whole file.
    line: int
    kind: Kind
    message: str
    #: The document's name in its collection, and the entity's ID, where the finding is about one.
    document: str = ""
    entity: str = ""
    #: Whether `repair` mends it.
    repairable: bool = False

    @property
    def is_error(self) -> bool:
        """The others are warnings: they may be what the annotators meant."""
        return self.kind not in ("text", "word", "conflict")


@gc_paused()
def check(collection: Collection, progress: Progress = no_progress) -> list[Finding]:
    """Every finding, by file and line. No document is changed."""
    if not collection.folder.is_dir():
        raise UserError(f"The folder {collection.folder} is gone. Put it back; every decision is kept.")
    fresh = scanning.scan(collection).states
    entries = collection.documents()
    found, states = list(_stray_files(collection)), {}
    declared = _declared_types(collection, [entry.name for entry in entries], found)
    for index, entry in enumerate(entries):
        progress("checking", index / len(entries))
        name, stem = entry.name, f"{collection.name}/{entry.name}"
        try:
            if (state := fresh.get(name)) and not state.misaligned:
                astray = {}
            else:
                with lock_document(collection, name) as locked:
                    state, astray = locked.state, misfits(locked.state, locked.texts)
        except UserError as error:
            found.append(Finding(f"{stem}.txt", 0, "file", str(error), name))
            continue
        states[name] = state
        found += _listed(entry, state, stem, astray)
        found += _spans(state, f"{stem}.ann", astray, declared.get(name.rpartition("/")[0]))
        found += _access(DocumentFiles(f"{collection.folder}/{name}", stem), name)
    found += _conflicts(collection, states)
    whole = (Document(name, state.text, tuple(state.segments)) for name, state in states.items())
    for name, (offset, message) in collection.task.pairing_flaws(whole):
        line = states[name].text.count("\n", 0, offset) + 1
        found.append(Finding(f"{collection.name}/{name}.txt", line, "text", message, name))
    return sorted(found, key=lambda finding: finding[:2])


def _declared_types(collection: Collection, names: Sequence[str], found: list[Finding]) -> dict[str, tuple[str, ...]]:
    """For each folder whose annotation.conf can be read. The others are added to what is `found`."""
    declared = {}
    for folder in sorted({"", *(name.rpartition("/")[0] for name in names)}):
        try:
            declared[folder] = collection.types(f"{folder}/" * bool(folder))
        except UserError as error:
            if all(finding.message != str(error) for finding in found):
                found.append(Finding(str(Path(collection.name, folder, "annotation.conf")), 0, "file", str(error)))
    return declared


def _stray_files(collection: Collection) -> Iterator[Finding]:
    for parent, folders, names in os.walk(collection.folder):
        folders[:] = [name for name in folders if not is_hidden(name)]
        place, present = Path(parent).relative_to(collection.project.data), set(names)
        for name in (name for name in names if not is_hidden(name)):
            stem, suffix, file = name[:-4], name[-4:], str(place / name)
            if suffix == ".ann" and f"{stem}.txt" not in present and not is_conflict_copy(stem):
                yield Finding(file, 0, "file", f"There is no {stem}.txt for it. Put the text back.")
            elif suffix.lower() in (".txt", ".ann") and not suffix.islower():
                yield Finding(file, 0, "file", f"Brat does not see it. Rename it {stem}{suffix.lower()}.")
            elif suffix == ".txt" and (shown := os.fsencode(file).decode(errors="replace")) != file:
                yield Finding(shown, 0, "file", "Its name is not UTF-8. Rename it.")


def _listed(entry: DocumentRow, state: DocumentState, stem: str, astray: Mapping[str, Misfit]) -> Iterator[Finding]:
    """The problems that the ledger lists, less the misfits, of which we can say more."""
    lines = state.annotations.lines
    explained = {number for number, line in enumerate(lines, 1) if line.id in astray and _is_first(state, number)}
    for suffix, number, message in scanning.problems_of(entry):
        if suffix == ".txt" or number not in explained:
            yield Finding(stem + suffix, number, "text" if suffix == ".txt" else "line", message, entry.name)


def _is_first(state: DocumentState, number: int) -> bool:
    """Whether this line is the entity that Brat reads under its ID."""
    line = state.annotations.lines[number - 1]
    return state.annotations.entities.get(line.id) is line


def _spans(
    state: DocumentState, file: str, astray: Mapping[str, Misfit], types: Sequence[str] | None
) -> Iterator[Finding]:
    marks = state.annotations
    defined = {line.id for line in marks.lines}
    triggers = {line.targets[0] for line in marks.lines if line.id[:1] == "E" and line.targets}
    for number, line in enumerate(marks.lines, 1):
        if missing := [key for key in line.targets if key not in defined]:
            message = f"{line.id} refers to {missing[0]}, which is not in the file. Remove this line."
            yield Finding(file, number, "line", message, state.name)
        if line.id not in marks.human or not _is_first(state, number):
            continue
        about = state.name, line.id
        if types is not None and line.type not in types and line.id not in triggers:
            message = f"{line.id} has the undeclared type {line.type}. Change it, or declare it in annotation.conf."
            yield Finding(file, number, "type", message, *about)
        if line.id in state.misaligned and (misfit := astray.get(line.id)):
            there = " ".join(state.text[start:end] for start, end in line.fragments)
            advice = "`check --repair` moves it" if misfit.mended else "Mend or remove this line"
            message = f"{line.id} quotes {line.tail[:60]!r}, but its offsets hold {there[:60]!r}: {misfit.cause}."
            yield Finding(file, number, "offsets", f"{message} {advice}.", *about, misfit.mended is not None)
        elif word := _cut_word(state, state.task.trim(state.text, line.span)):
            message = f"{line.id} “{line.tail[:60]}” cuts the word “{word}”. Mend its bounds if that is a slip."
            yield Finding(file, number, "word", message, *about)


def _cut_word(state: DocumentState, span: Span) -> str:
    text = state.text
    for offset in span.bounds:
        around = text[max(offset - 1, 0) : offset + 1]
        if regex.fullmatch(r"\w\w", around) and not _UNSPACED.search(around):
            first = max(offset - _WORD_REACH, 0)
            for start, end in state.task.tokens(text[first : offset + _WORD_REACH]):
                if first + start < offset < first + end:
                    return text[first + start : first + end]
    return ""


def _access(files: DocumentFiles, name: str) -> Iterator[Finding]:
    """As far as this user can tell: Brat may run as another."""
    path = files.ann if files.ann.exists() else files.ann.parent
    if not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        what = "This file" if path == files.ann else "The folder in which Brat would create this file"
        message = f"{what} is read-only, so Brat cannot write annotations. Allow writing, as with `chmod ug+w`."
        yield Finding(f"{files.label}.ann", 0, "file", message, name)


def _conflicts(collection: Collection, states: Mapping[str, DocumentState]) -> Iterator[Finding]:
    """Each place where a name has another type than its usual one. Where none is usual, every place."""
    odd: defaultdict[str, dict[Span, str]] = defaultdict(dict)
    names = labelled_names(state.document for state in states.values())
    for conflict in (each for each in names if each.in_conflict):
        types = conflict.types
        usual = types[0][0] if types[0][1] > types[1][1] else None
        counts = ", ".join(f"{kind} {count}×" for kind, count in types)
        for document, span in conflict.places:
            if span.type != usual:
                odd[document.name][span] = f"“{conflict.words[:60]}” is {span.type} here; in all it is {counts}."
    for name, messages in odd.items():
        state = states[name]
        for number, line in enumerate(state.annotations.lines, 1):
            if line.fragments and line.id in state.annotations.human and line.id not in state.misaligned:
                spans = (state.task.trim(state.text, span) for span in line.spans(state.text))
                if message := next(filter(None, map(messages.get, spans)), None):
                    yield Finding(f"{collection.name}/{name}.ann", number, "conflict", message, name, line.id)
