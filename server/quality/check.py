"""An audit of a collection: what is wrong, in which file and on which line."""

import os
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import regex

from brat_plugin.standoff import Line
from brat_plugin.standoff.documents import DocumentFiles, is_conflict_copy, is_hidden
from ner.documents import Document
from ner.errors import UserError
from ner.messages import Message, Value, first_few, joined
from ner.runtime.gc_pause import gc_paused
from ner.spans import Span
from ner.suggester import Progress, no_progress
from server.documents import scanning
from server.documents.locking import lock_document
from server.documents.offsets import UNSPACED
from server.documents.state import DocumentState, misplaced_message
from server.project import Collection
from server.quality.consistency import labelled_names
from server.quality.repair import Misalignment, find_misalignments
from server.storage.documents import DocumentRow

Kind = Literal["file", "line", "offsets", "type", "text", "word", "conflict"]
_WORD_REACH = 60


class Finding(NamedTuple):
    #: The path in the data directory.
    file: str
    #: 0 for the whole file.
    line: int
    kind: Kind
    message: Message
    #: The document's name in its collection, and the entity's ID, where the finding is about one.
    document: str = ""
    entity: str = ""
    #: Whether `repair` mends it.
    repairable: bool = False
    #: The words of a span that an edit of the text has displaced.
    displaced: str = ""

    @property
    def is_error(self) -> bool:
        """The others are warnings: they may be what the annotators meant."""
        return self.kind not in ("text", "word", "conflict")


@gc_paused()
def check(collection: Collection, progress: Progress = no_progress) -> list[Finding]:
    """Every finding, by file and line. No document is changed."""
    if not collection.folder.is_dir():
        raise UserError("The folder %(folder)s is gone. Put it back; every decision is kept.", folder=collection.folder)
    fresh = scanning.scan(collection).states
    rows = collection.documents()
    found, states = list(_stray_file_findings(collection)), {}
    misaligned: dict[str, dict[str, Misalignment]] = {}
    declared = _declared_types(collection, [row.name for row in rows], found)
    for index, row in enumerate(rows):
        progress(Message("checking"), index / len(rows))
        name, stem = row.name, f"{collection.name}/{row.name}"
        try:
            if (state := fresh.get(name)) and not state.misaligned:
                misalignments = {}
            else:
                with lock_document(collection, name) as locked:
                    state, misalignments = locked.state, find_misalignments(locked.state, locked.texts)
        except UserError as error:
            found.append(Finding(f"{stem}.txt", 0, "file", error.message, name))
            continue
        states[name] = state
        found += _ledger_findings(row, state, stem, misalignments)
        misaligned[name] = misalignments
        found += _permission_findings(DocumentFiles(f"{collection.folder}/{name}", stem), name)
    cuts = collection.task.conventional_cuts(state.document for state in states.values())
    for name, state in states.items():
        types = declared.get(name.rpartition("/")[0])
        found += _span_findings(state, f"{collection.name}/{name}.ann", misaligned[name], types, cuts)
    found += _type_conflicts(collection, states)
    whole = (Document(name, state.text, tuple(state.segments)) for name, state in states.items())
    for name, (offset, message) in collection.task.pairing_flaws(whole):
        line = states[name].text.count("\n", 0, offset) + 1
        found.append(Finding(f"{collection.name}/{name}.txt", line, "text", message, name))
    return sorted(found, key=lambda finding: finding[:2])


def with_edits_merged(findings: Sequence[Finding]) -> list[Finding]:
    """The findings for a person to read: an edit of a text is one, however many spans it has displaced."""
    by_file = defaultdict[str, list[Finding]](list)
    for finding in (each for each in findings if each.displaced):
        by_file[finding.file].append(finding)
    merged = [each for each in findings if not each.displaced]
    for displaced in by_file.values():
        message = misplaced_message(len(displaced), was_edited=True)
        if stranded := [f"“{each.displaced}”" for each in displaced if not each.repairable]:
            advice = Message("Mend or drop %(spans)s on the page Problems.", spans=first_few(stranded, 5))
            message = joined([message, advice])
        merged.append(displaced[0]._replace(message=message, entity=""))
    return sorted(merged, key=lambda finding: finding[:2])


def _declared_types(collection: Collection, names: Sequence[str], found: list[Finding]) -> dict[str, tuple[str, ...]]:
    """For each folder whose annotation.conf can be read. The others are added to what is `found`."""
    declared = {}
    for folder in sorted({"", *(name.rpartition("/")[0] for name in names)}):
        try:
            declared[folder] = collection.types(f"{folder}/" * bool(folder))
        except UserError as error:
            if all(finding.message != error.message for finding in found):
                found.append(Finding(str(Path(collection.name, folder, "annotation.conf")), 0, "file", error.message))
    return declared


def _stray_file_findings(collection: Collection) -> Iterator[Finding]:
    for parent, folders, names in os.walk(collection.folder):
        folders[:] = [name for name in folders if not is_hidden(name)]
        place, present = Path(parent).relative_to(collection.project.data), set(names)
        for name in (name for name in names if not is_hidden(name)):
            stem, suffix, file = name[:-4], name[-4:], str(place / name)
            if suffix == ".ann" and f"{stem}.txt" not in present and not is_conflict_copy(stem):
                yield Finding(
                    file, 0, "file", Message("There is no %(stem)s.txt for it. Put the text back.", stem=stem)
                )
            elif suffix.lower() in (".txt", ".ann") and not suffix.islower():
                yield Finding(
                    file, 0, "file", Message("Brat does not see it. Rename it %(name)s.", name=stem + suffix.lower())
                )
            elif suffix == ".txt" and (shown := os.fsencode(file).decode(errors="replace")) != file:
                yield Finding(shown, 0, "file", Message("Its name is not UTF-8. Rename it."))


def _ledger_findings(
    row: DocumentRow, state: DocumentState, stem: str, misalignments: Mapping[str, Misalignment]
) -> Iterator[Finding]:
    """The problems that the ledger lists, except misaligned spans, which `_span_findings` explains."""
    lines = state.annotations.lines
    explained = {
        number for number, line in enumerate(lines, 1) if line.id in misalignments and _is_first_with_id(state, number)
    }
    for suffix, number, message in scanning.problems_of(row):
        if suffix == ".txt" or number not in explained:
            yield Finding(stem + suffix, number, "text" if suffix == ".txt" else "line", message, row.name)


def _is_first_with_id(state: DocumentState, number: int) -> bool:
    """Whether this line is the entity that Brat reads under its ID."""
    line = state.annotations.lines[number - 1]
    return state.annotations.entities.get(line.id) is line


def _span_findings(
    state: DocumentState,
    file: str,
    misalignments: Mapping[str, Misalignment],
    types: Sequence[str] | None,
    cuts: Container[tuple[str, int]],
) -> Iterator[Finding]:
    annotations = state.annotations
    defined = {line.id for line in annotations.lines}
    triggers = {line.targets[0] for line in annotations.lines if line.id[:1] == "E" and line.targets}
    for number, line in enumerate(annotations.lines, 1):
        if missing := [key for key in line.targets if key not in defined]:
            message = Message(
                "%(entity)s refers to %(missing)s, which is not in the file. Remove this line.",
                entity=line.id,
                missing=missing[0],
            )
            yield Finding(file, number, "line", message, state.name)
        if line.id not in annotations.human or not _is_first_with_id(state, number):
            continue
        about = state.name, line.id
        if types is not None and line.type not in types and line.id not in triggers:
            message = Message(
                "%(entity)s has the undeclared type %(type)s. Change it, or declare it in annotation.conf.",
                entity=line.id,
                type=line.type,
            )
            yield Finding(file, number, "type", message, *about)
        if line.id in state.misaligned and (misalignment := misalignments.get(line.id)):
            message = _describe_misalignment(line, state.text, misalignment)
            displaced = line.tail[:60] if misalignment.is_edited else ""
            yield Finding(file, number, "offsets", message, *about, misalignment.repaired is not None, displaced)
        elif word := _word_cut_by(state, state.task.trim(state.text, line.span), cuts):
            message = Message(
                "%(entity)s “%(words)s” cuts the word “%(word)s”. Mend its bounds if that is a slip.",
                entity=line.id,
                words=line.tail[:60],
                word=word,
            )
            yield Finding(file, number, "word", message, *about)


def _describe_misalignment(line: Line, text: str, misalignment: Misalignment) -> Message:
    at_offsets = " ".join(text[start:end] for start, end in line.fragments)
    advice: dict[str, Value] = {"terminal": "`check --repair` moves it.", "page": Message("A repair moves it.")}
    if not misalignment.repaired:
        advice = dict.fromkeys(advice, Message("Mend or remove this line."))
    return Message(
        "%(entity)s quotes %(quoted)s, but its offsets hold %(found)s: %(cause)s.",
        entity=line.id,
        quoted=repr(line.tail[:60]),
        found=repr(at_offsets[:60]),
        cause=misalignment.cause,
        **advice,
    )


def _word_cut_by(state: DocumentState, span: Span, conventional: Container[tuple[str, int]]) -> str:
    """A span may start inside a word where the team leaves prefixes out."""
    text = state.text
    for offset in span.bounds[(state.name, span.start) in conventional :]:
        around = text[max(offset - 1, 0) : offset + 1]
        if regex.fullmatch(r"\w\w", around) and not UNSPACED.search(around):
            first = max(offset - _WORD_REACH, 0)
            for start, end in state.task.tokens(text[first : offset + _WORD_REACH]):
                if first + start < offset < first + end:
                    return text[first + start : first + end]
    return ""


def _permission_findings(files: DocumentFiles, name: str) -> Iterator[Finding]:
    """An `.ann` that cannot be written, as far as this user can tell: Brat may run as another."""
    path = files.ann if files.ann.exists() else files.ann.parent
    if not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        what = Message("This file") if path == files.ann else Message("The folder in which Brat would create this file")
        message = Message(
            "%(what)s is read-only, so Brat cannot write annotations.",
            what=what,
            terminal="Allow writing, as with `chmod ug+w`.",
            page=Message("Allow writing to it."),
        )
        yield Finding(f"{files.label}.ann", 0, "file", message, name)


def _type_conflicts(collection: Collection, states: Mapping[str, DocumentState]) -> Iterator[Finding]:
    """Each place where a name has another type than its usual one. Where none is usual, every place."""
    unusual: defaultdict[str, dict[Span, Message]] = defaultdict(dict)
    names = labelled_names(collection.task, (state.document for state in states.values()))
    for conflict in (each for each in names if each.in_conflict):
        types = conflict.types
        usual = types[0][0] if types[0][1] > types[1][1] else None
        counts = ", ".join(f"{kind} {count}×" for kind, count in types)
        for document, span in conflict.places:
            if span.type != usual:
                unusual[document.name][span] = Message(
                    "“%(words)s” is %(type)s here; in all it is %(counts)s.",
                    words=conflict.words[:60],
                    type=span.type,
                    counts=counts,
                )
    for name, messages in unusual.items():
        state = states[name]
        for number, line in enumerate(state.annotations.lines, 1):
            if line.fragments and line.id in state.annotations.human and line.id not in state.misaligned:
                spans = (state.task.trim(state.text, span) for span in line.spans(state.text))
                if message := next(filter(None, map(messages.get, spans)), None):
                    yield Finding(f"{collection.name}/{name}.ann", number, "conflict", message, name, line.id)
