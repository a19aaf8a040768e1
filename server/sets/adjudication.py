"""Merging finished sets into their document, and what happens when an annotator changes one afterwards.

Only spans are merged. The caller must hold no document lock.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count, product

from brat_plugin import standoff
from brat_plugin.standoff.annotations import FIRST_ID, SUGGESTED, Annotations
from ner.errors import UserError
from ner.evaluation.agreement import clusters
from ner.messages import Message
from ner.spans import Side, Span, overlap
from server.annotation import actions
from server.annotation.stepping import take_step
from server.annotation.text_edits import follow
from server.documents.locking import LockedDocument, lock_document
from server.documents.recorded import recorded_state
from server.documents.records import Action, annotations_after
from server.documents.state import DocumentState
from server.project import Collection
from server.sets.copies import current_state, own_set, sets_lock, share
from server.sets.differences import (
    RESULT,
    Difference,
    dump_differences,
    load_differences,
    present_types,
    versions_of,
)
from server.storage.sets import SetRow


def import_sets(collection: Collection, name: str, marked: Mapping[str, Sequence[Span]]) -> None:
    """Give a new document without spans a finished set for each annotator, who needs no account, and merge them."""
    with sets_lock(collection):
        shared = share(collection, name, len(marked), suggested=False)
        with lock_document(collection, name) as locked:
            text = locked.state.text
        for annotator, spans in marked.items():
            lines = (standoff.text_bound(f"T{number}", span, text) for number, span in enumerate(spans, 1))
            own_set(collection, name, annotator, Annotations(lines).stamped(1, done=True))
    merge_if_ready(collection, shared.document)


def merge_if_ready(collection: Collection, document: int) -> None:
    """Once enough sets are finished, settle what they agree on. A document without a difference is then done."""
    sets = collection.ledger.sets
    with sets_lock(collection):
        shared, rows = sets.shared(document), [row for row in sets.of(document) if row.done]
        if shared and shared.differences is None and len(states := _states(collection, rows)) >= shared.wanted:
            with lock_document(collection, rows[0].name) as locked:
                if not locked.state.annotations.done:
                    locked.change(partial(_merge, states=states, changed=None, action=Action("merge")))
                    _note_merged(collection, (row for row in rows if row.annotator in states))


def merge_early(collection: Collection, name: str) -> None:
    """Merge the sets that are finished, without waiting for more."""
    with sets_lock(collection):
        sets = collection.ledger.sets.of_collection(collection.name)
        if not (rows := [row for row in sets if row.name == name and row.done]):
            raise UserError("Nobody has finished %(document)s yet.", document=name)
        share(collection, name, len(rows))
    merge_if_ready(collection, rows[0].document)


def merge_all_ready(collection: Collection) -> None:
    """Catch up on the merges that a crash, or a change outside Brat, has left."""
    sets = collection.ledger.sets
    finished = Counter(row.document for row in sets.of_collection(collection.name) if row.done)
    for document, shared in sets.all_shared(collection.name).items():
        if shared.differences is None and finished[document] >= shared.wanted:
            with suppress(UserError):  # A document that cannot be read is on the list of problems.
                merge_if_ready(collection, document)


def late_changes(collection: Collection) -> dict[str, list[str]]:
    """By document, the annotators whose finished set has changed since the result was made from it."""
    shared, found = collection.ledger.sets.all_shared(collection.name), dict[str, list[str]]()
    for row in collection.ledger.sets.of_collection(collection.name):
        if not row.done or shared[row.document].differences is None or row.merged == row.latest:
            continue
        if _changed_spans(collection, row):
            found.setdefault(row.name, []).append(row.annotator)
        else:  # So that it is not compared again.
            _note_merged(collection, [row])
    return found


def count_waiting(collection: Collection) -> int:
    """How many documents wait for a lead: to be adjudicated, or for a late change."""
    return len(collection.ledger.sets.unadjudicated(collection.name) | late_changes(collection).keys())


def compare_again(collection: Collection, name: str, author: str) -> Action:
    """Reopen a result, with a difference wherever a late change departs from it. All else in it stands."""
    description = Message("comparing %(document)s again", document=name)
    with sets_lock(collection):
        rows = _finished(collection, name)
        changed = [span for row in rows for span in _changed_spans(collection, row)]
        with take_step(collection, author, description, cause="merge", document=name) as step:
            step.change(name, partial(_merge, states=_states(collection, rows), changed=changed, action=step.action))
        _note_merged(collection, rows)
    return step.action


def keep_result(collection: Collection, name: str) -> None:
    """Stop reporting the late changes of a document."""
    with sets_lock(collection):
        _note_merged(collection, _finished(collection, name))


def _finished(collection: Collection, name: str) -> list[SetRow]:
    record = collection.ledger.documents.find(collection.name, name)
    shared = record and collection.ledger.sets.shared(record.id)
    if not shared or shared.differences is None:
        raise UserError("%(document)s has no result that was merged from several annotators.", document=name)
    return [row for row in collection.ledger.sets.of(shared.document) if row.done]


def _states(collection: Collection, rows: Iterable[SetRow]) -> dict[str, DocumentState]:
    return {row.annotator: state for row in rows if (state := current_state(collection, row))}


def _note_merged(collection: Collection, rows: Iterable[SetRow]) -> None:
    for row in rows:
        collection.ledger.sets.set_merged(row.copy, row.latest)


def _marked(state: DocumentState, side: Side = "target", among: Iterable[str] | None = None) -> dict[Span, str]:
    """The trimmed spans that a person marked or was unsure of, each with its ID."""
    annotations = state.annotations
    keys = annotations.human.keys() | annotations.unsure if among is None else among
    lines = (annotations.entities[key] for key in keys if key in annotations.entities and key not in state.misaligned)
    return {
        trimmed: line.id
        for line in lines
        if state.side(line) == side
        for span in line.spans(state.text)
        if (trimmed := state.task.trim(state.text, span)).start < trimmed.end
    }


def _changed_spans(collection: Collection, row: SetRow) -> set[Span]:
    """Those that a set has gained or lost since the merge. For one that came too late, those unlike the result."""
    ledger = collection.ledger
    if row.merged == row.latest or (now := current_state(collection, row)) is None:
        return set()
    then = recorded_state(collection, row.name) or now
    if row.merged and (snapshot := ledger.snapshots.find(row.copy, row.merged)):
        text = ledger.texts.find(row.copy, snapshot.new_text) or now.text
        then = replace(now, text=text, annotations=annotations_after(ledger, row.copy, row.merged) or Annotations())
        then = replace(now, annotations=follow(then, now.text, drop_stranded=True).annotations)
    types = present_types(collection, row.name)
    before, after = (
        {span._replace(type=types[span.type]) for span in _marked(state) if span.type in types} for state in (then, now)
    )
    return before ^ after


def _merge(
    locked: LockedDocument, states: Mapping[str, DocumentState], changed: Sequence[Span] | None, action: Action
) -> None:
    """Write what the sets agree on, and a pending version of each difference. With `changed`, only at those spans."""
    state, shared, types = (
        locked.state,
        locked.ledger.sets.shared(locked.record.id),
        locked.collection.types(locked.name),
    )
    assert shared
    if any(each.text != state.text for each in states.values()):
        raise UserError("%(document)s.txt has just changed.", document=locked.files.label)
    marks = {annotator: _marked(each) for annotator, each in states.items()} | {RESULT: _marked(state)}
    marked = {annotator: {span for span in spans if span.type in types} for annotator, spans in marks.items()}
    pending = _marked(state, among=state.annotations.pending)
    differences = list(load_differences(shared.differences))
    number, removed = _free_number(locked, differences), set[str]()
    settled, waiting = [] if changed is not None else _agreed_sources(state, states), dict[str, Span]()
    for cluster in clusters([*set[Span]().union(*marked.values()), *pending, *(changed or ())]):
        if changed is not None and not any(span in cluster for span in changed):
            continue
        removed.update(pending[span] for span in cluster if span in pending)
        if not (cluster := [span for span in cluster if any(span in spans for spans in marked.values())]):
            continue
        versions, own = versions_of(cluster, marked, state.text), marked[RESULT].intersection(cluster)
        doubts = tuple(_doubts(cluster, states, marks))
        first = [span for span in cluster if span in marked[versions[0].annotators[0]]]
        if len(versions) == 1 and not doubts and (own or changed is None):
            settled += [] if own else first
            continue
        removed.update(marks[RESULT][span] for span in own)
        entities = {f"T{each}": span for each, span in enumerate(first, number)}
        waiting, number = waiting | entities, number + len(first)
        differences.append(Difference(tuple(entities), versions, doubts))
    annotations = _with_merged(
        actions.without_entities(locked, state.annotations, removed), settled, waiting, state.text
    )
    # A first merge that a crash cuts off here is made again; it replaces what is pending.
    if changed is None or annotations.lines != state.annotations.lines:
        locked.write(annotations, action, done=not annotations.pending and (changed is None or annotations.done))
    locked.ledger.sets.share(shared._replace(differences=dump_differences(differences)))


def _with_merged(annotations: Annotations, settled: list[Span], waiting: Mapping[str, Span], text: str) -> Annotations:
    lines, numbers = list(annotations.lines), count(annotations.next_id)
    lines += (standoff.text_bound(f"T{next(numbers)}", span, text) for span in settled)
    for key, span in waiting.items():
        lines += standoff.attribute(f"A{next(numbers)}", SUGGESTED, key), standoff.text_bound(key, span, text)
    return annotations.with_lines(lines)


def _free_number(locked: LockedDocument, differences: Iterable[Difference]) -> int:
    """Among the low IDs, whose suggestions no model may withdraw."""
    used = [*locked.state.annotations.entities, *(key for each in differences for key in each.entities)]
    numbers = (int(key[1:]) for key in used if key[1:].isdecimal())
    decided = locked.ledger.decisions.highest_entity_number(locked.record.id, below=FIRST_ID - 1)
    return 1 + max([decided, *(number for number in numbers if number < FIRST_ID - 1)])


def _agreed_sources(result: DocumentState, states: Mapping[str, DocumentState]) -> list[Span]:
    """The source side is not adjudicated: the result gains the spans there that everybody has."""
    agreed, own = (
        set.intersection(*(set(_marked(each, "source")) for each in states.values())),
        _marked(result, "source"),
    )
    return sorted(span for span in agreed if not any(overlap(span, other) for other in own))


def _doubts(
    cluster: Iterable[Span], states: Mapping[str, DocumentState], marks: Mapping[str, Mapping[Span, str]]
) -> Iterator[tuple[str, str]]:
    for span, (annotator, state) in product(cluster, states.items()):
        if (key := marks[annotator].get(span, "")) in state.annotations.unsure:
            yield annotator, note.tail if (note := state.annotations.note(key)) else ""
