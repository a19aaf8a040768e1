"""A fuller or mended version of a document: knowing one, and putting it in place without losing work."""

import re
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from rapidfuzz import process
from rapidfuzz.distance.Levenshtein import normalized_similarity as similarity

from brat_plugin.standoff.annotations import Annotations
from ner.errors import UserError
from ner.formats import records
from ner.runtime.files import write_atomically
from ner.spans import Span, overlap, segment_at
from ner.task import Task
from server.annotation.text_edits import follow
from server.documents.locking import LockedDocument
from server.documents.offsets import TextEdit
from server.documents.records import Action
from server.documents.state import DocumentState
from server.importing.drafts import Draft

#: The share of a text that another version of it keeps.
SHARED = 0.75


class Update(NamedTuple):
    #: Under the name of the document that it updates.
    draft: Draft
    old_text: str
    #: The draft's text, with the verses that only the document has.
    text: str


class _Verse(NamedTuple):
    first: int
    last: int
    text: str


def plain_lines(text: str) -> list[str]:
    """The lines that are not blank, without differences of spacing, a byte-order mark or the composition of letters."""
    lines = (" ".join(line.split()) for line in normalize("NFC", text.lstrip("\ufeff")).splitlines())
    return [*filter(None, lines)]


def is_version(old: str, new: str) -> bool:
    """Whether the new text keeps most of the old one's lines, in any order, and perhaps mended or continued."""
    before, after = plain_lines(old), plain_lines(new)
    running, missing = " ".join(after), (1 - SHARED) * sum(map(len, before))
    for line in before:
        if line not in running and not process.extractOne(line, after, scorer=similarity, score_cutoff=SHARED):
            missing -= len(line)
            if missing < 0:
                return False
    return True


def with_old_verses(task: Task, name: str, old: str, new: str) -> str:
    """The new text of a chapter, with those verses of the old one that it does not have."""
    (title, old_verses), (new_title, new_verses) = _verses(task, name, old), _verses(task, name, new)
    covered = {number for verse in new_verses for number in range(verse.first, verse.last + 1)}
    kept = [verse for verse in old_verses if not covered.issuperset(range(verse.first, verse.last + 1))]
    if not (kept and new_verses):
        return new
    # Where a range is only partly replaced, it stays whole.
    stay = {number for verse in kept for number in range(verse.first, verse.last + 1)}
    verses = sorted(kept + [verse for verse in new_verses if stay.isdisjoint(range(verse.first, verse.last + 1))])
    gap = "\n\n" if "\n\n" in new_verses[0].text else "\n"
    return (title or new_title) + "".join(verse.text.rstrip() + gap for verse in verses)


def _verses(task: Task, name: str, text: str) -> tuple[str, list[_Verse]]:
    """What stands before the first verse, and each verse from its number on. There are none unless all are numbered."""
    starts, previous, end = list[tuple[int, int, int]](), None, 0
    for segment in task.segments(name, text):
        if segment.reference != previous:
            numbers = re.fullmatch(r"(\d+)(?:-(\d+))?", segment.reference)
            if not numbers or (place := text.rfind(numbers[1], end, segment.start)) < 0:
                return text, []
            starts.append((text.rfind("\n", 0, place) + 1, int(numbers[1]), int(numbers[2] or numbers[1])))
        previous, end = segment.reference, segment.end
    cuts = [*(start for start, _, _ in starts), len(text)]
    return text[: cuts[0]], [
        _Verse(first, last, text[start:end]) for (start, first, last), end in zip(starts, cuts[1:], strict=True)
    ]


def loses_work(state: DocumentState, text: str) -> bool:
    return text != state.text and bool(state.misaligned_human or follow(state, text).stranded)


def has_labels(state: DocumentState) -> bool:
    return bool(state.annotations.human or state.annotations.unsure or state.annotations.done or state.rejected)


def apply_update(locked: LockedDocument, update: Update, author: str) -> None:
    """Replace the text, and add the draft's labels where nobody has worked: in all of it, or in the new sentences."""
    draft, old = update.draft, locked.state
    if old.text != update.old_text or loses_work(old, update.text):
        raise UserError(
            "%(document)s changed during the import, so nothing was imported. Run it again.",
            document=locked.files.label,
        )
    annotations, suggestions, _ = follow(old, update.text)
    if draft.annotations.lines and not has_labels(old) and update.text == draft.text:
        annotations, suggestions, vouches = annotations.with_lines(draft.annotations.lines), {}, draft.annotations.done
    else:
        annotations = _with_new_labels(old, annotations, update)
        vouches = old.annotations.done and draft.annotations.done
    action, done = Action("repair", author, vouches=vouches), vouches or old.annotations.done
    locked.write(annotations, action, text=update.text, suggestions=suggestions, done=done)
    if draft.records:
        write_atomically(records_file(locked), records.serialise(draft.text, draft.records))


def _with_new_labels(old: DocumentState, annotations: Annotations, update: Update) -> Annotations:
    """With the draft's names in the segments that are new or changed, unless people have decided otherwise there."""
    draft, text = update.draft, update.text
    if not draft.annotations.human:
        return annotations
    known = {old.text[segment.start : segment.end] for segment in old.segments}
    new = [segment for segment in old.task.segments(old.name, text) if text[segment.start : segment.end] not in known]
    rejected, edit = {*map(TextEdit(old.text, text).map_bounds, old.rejected)}, TextEdit(draft.text, text)
    annotations = annotations.without(annotations.replaceable)
    taken = [line.span for line in annotations.entities.values()]
    for line in draft.annotations.human.values():
        bounds = edit.map_bounds(line.span.bounds)
        is_new = bounds and bounds not in rejected and segment_at(new, bounds[0]) is not None
        if bounds and is_new and not any(overlap(bounds, other) for other in taken):
            annotations = annotations.with_span(Span(*bounds, line.type), text)
    return annotations


def records_file(locked: LockedDocument) -> Path:
    return Path(locked.files.stem + records.SUFFIX)
