"""The inverse of a change in one document. It goes span by span, and leaves what somebody has changed since."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from brat_plugin import standoff
from brat_plugin.standoff import Line
from brat_plugin.standoff.annotations import Annotations
from ner.errors import UserError
from ner.messages import Message
from ner.spans import Bounds, overlap
from server.documents.locking import LockedDocument
from server.documents.records import Action
from server.documents.state import Suggestions
from server.storage.snapshots import Snapshot
from server.storage.texts import digest


class ChangedSince(UserError):
    """Nothing of a change can be taken back, because it was built on or overwritten."""


class StillDone(UserError):
    """A change can be taken back only after its document is reopened."""


class Inverted(NamedTuple):
    """How many spans went back, and the words of those that were left."""

    spans: int
    left: list[str]


class _Part(NamedTuple):
    """The lines of a change that belong together: those of one span, and of the spans that it displaced."""

    keys: set[str]
    removed: list[Line]
    added: list[Line]


def invert(locked: LockedDocument, change: Snapshot, action: Action, *, done: bool | None = None) -> Inverted:
    """Take back a change and its decisions, and keep all that was done since.

    `done` says whether the document is to be done afterwards. By default, that goes back too.
    """
    if change.cause == "restore":
        return _invert_restore(locked, change, action)
    text, then, text_digest = _text_before(locked, change), locked.snapshot(change.id), digest(locked.state.text)
    parts = _parts(standoff.parse(change.removed), standoff.parse(change.added))
    decided = locked.ledger.decisions.decided_since(locked.record.id, change.id, text_digest)
    if then and text == locked.state.text:
        _put_back_withdrawn(locked, then, {key for part in parts for key in part.keys}, decided)
    state, same_text = locked.state, change.new_text in ("", text_digest)
    annotations, went_back, left = state.annotations, 0, list[_Part]()
    # All parts at once, and by halves where that fails, since each attempt passes over the whole file.
    groups = [parts] if parts else []
    while groups:
        part = _joined(group := groups.pop())
        fits = same_text or all(line.fits(text) for line in part.removed if line.fragments)
        is_free = decided.isdisjoint(line.span.bounds for line in _entities(part, then or annotations))
        if fits and is_free and (result := _without_part(annotations, part, then)) is not None:
            annotations, went_back = result, went_back + len(group)
        elif len(group) > 1:
            groups += group[len(group) // 2 :], group[: len(group) // 2]
        elif not _is_only_suggestions(part):
            left.append(part)
    edits_text = text != state.text
    if edits_text:
        annotations = annotations.without({key for key, line in annotations.replaceable.items() if not line.fits(text)})
        action = replace(action, vouches=bool(then and then.done) and locked.record.done_digest == change.new_text)
    if done is None:
        # New words make a document look unfinished, so after a text edit only the file tells.
        stays_done = Annotations.parse(locked.record.content).done if edits_text else annotations.done
        done = change.finished < 0 if change.finished else stays_done
    new = replace(state, text=text, annotations=annotations)
    is_stuck = left and not went_back and done == state.annotations.done and action.cause != "reopen"
    if is_stuck or (edits_text and (left or not new.misaligned_human <= _misaligned_before(locked, change))):
        raise _changed_since(locked)
    if done and change.finished and new.pending_on("target"):
        raise _changed_since(locked)
    if done and annotations.pending.keys() - state.annotations.pending.keys():
        raise still_done(locked)
    kept = tuple(key for part in left for key in sorted(part.keys))
    action = replace(action, undoes=(change.id,), kept=kept)
    locked.write(annotations, action, suggestions=_matching(state.suggestions, annotations), done=done, text=text)
    return Inverted(went_back, [_words(part, then or annotations) for part in left])


def restore(locked: LockedDocument, snapshot: int, action: Action) -> None:
    """Put an earlier state back, without the decisions made since. The present state stays in the history."""
    earlier = locked.snapshot(snapshot)
    if earlier is None:
        raise UserError(
            "%(document)s has no snapshot %(snapshot)d.",
            document=locked.files.label,
            snapshot=snapshot,
            terminal="`history` lists those that are kept.",
        )
    # A decision on what was still pending did not stand then, though another restore may have revived it since.
    undone = {
        decision.snapshot
        for decision in locked.ledger.decisions.of(locked.record.id)
        if decision.snapshot > snapshot or decision.entity in earlier.pending
    }
    annotations = locked.state.annotations.with_lines(earlier.lines)
    action = replace(action, cause="restore", undoes=(*action.undoes, *sorted(undone)), restores=snapshot)
    locked.write(annotations, action, suggestions=_matching(locked.state.suggestions, annotations), done=earlier.done)


def still_done(locked: LockedDocument) -> StillDone:
    return StillDone(Message("%(document)s is done. Reopen it first.", document=locked.files.label))


def _changed_since(locked: LockedDocument) -> ChangedSince:
    return ChangedSince(
        Message(
            "That part of %(document)s has been changed since, so it cannot be undone. Correct it by hand.",
            document=locked.files.label,
        )
    )


def _invert_restore(locked: LockedDocument, change: Snapshot, action: Action) -> Inverted:
    """A restore replaces the whole file, so it goes back whole, while no later work would go with it."""
    then, now = locked.snapshot(change.id), locked.state.annotations
    previous = locked.ledger.snapshots.previous(locked.record.id, change.id)
    if not (then and previous) or _human_lines(then) != _human_lines(now):
        raise _changed_since(locked)
    restore(locked, _origin(locked, previous), replace(action, undoes=(change.id,)))
    return Inverted(len(_parts(standoff.parse(change.removed), standoff.parse(change.added))), [])


def _origin(locked: LockedDocument, snapshot: Snapshot) -> int:
    """For a restore, the snapshot whose state it put back: only that tells which decisions stood."""
    if snapshot.cause != "restore" or (state := locked.snapshot(snapshot.id)) is None:
        return snapshot.id
    earlier = (each for each in locked.ledger.snapshots.restorable(locked.record.id) if each.id < snapshot.id)
    states = ((each.id, locked.snapshot(each.id)) for each in earlier if each.cause != "restore")
    return next(
        (key for key, each in states if each and each.unstamped().lines == state.unstamped().lines), snapshot.id
    )


def _put_back_withdrawn(locked: LockedDocument, then: Annotations, keys: set[str], decided: set[Bounds]) -> None:
    """A suggestion that an undo left pending may have been withdrawn by a model, which must not prevent the redo."""
    state, now = locked.state, locked.state.annotations
    gone = [line for key, line in then.replaceable.items() if key in keys and key not in now.entities]
    for line in gone:
        under = {key for key, other in now.entities.items() if overlap(other.span, line.span)}
        if line.fits(state.text) and line.span.bounds not in decided and under <= now.replaceable.keys():
            own = (each for each in then.lines if line.id in (each.id, *each.targets))
            now = now.with_lines([*now.without(under).lines, *own])
    if now is not state.annotations and not now.done:
        locked.write(now, Action("model"))


def _text_before(locked: LockedDocument, change: Snapshot) -> str:
    if change.old_text == change.new_text:
        return locked.state.text
    old = locked.ledger.texts.find(locked.record.id, change.old_text)
    if old is None or digest(locked.state.text) != change.new_text:
        raise _changed_since(locked)
    return old


def _misaligned_before(locked: LockedDocument, change: Snapshot) -> frozenset[str]:
    """The human spans that did not fit the text before a change either."""
    previous = locked.ledger.snapshots.previous(locked.record.id, change.id)
    annotations = (previous and locked.snapshot(previous.id)) or Annotations()
    return replace(locked.state, text=_text_before(locked, change), annotations=annotations).misaligned_human


def _parts(removed: list[Line], added: list[Line]) -> list[_Part]:
    """Lines belong together if one refers to the other, or if one span took the place of the other."""
    groups: dict[str, set[str]] = {}

    def join(keys: Iterable[str]) -> None:
        group = set[str]().union(*(groups.get(key, {key}) for key in keys))
        groups.update(dict.fromkeys(group, group))

    for line in (*removed, *added):
        join([line.id, *line.targets])
    replacing = {line.id for line in removed} & {line.id for line in added}
    gone = [line for line in removed if line.fragments and line.id not in replacing]
    for new in (line for line in added if line.fragments):
        join([new.id, *(old.id for old in gone if overlap(old.span, new.span))])
    parts = {min(group): _Part(group, [], []) for group in groups.values()}
    for line in removed:
        parts[min(groups[line.id])].removed.append(line)
    for line in added:
        parts[min(groups[line.id])].added.append(line)
    return list(parts.values())


def _joined(parts: list[_Part]) -> _Part:
    return _Part(
        {key for part in parts for key in part.keys},
        [line for part in parts for line in part.removed],
        [line for part in parts for line in part.added],
    )


def _without_part(now: Annotations, part: _Part, then: Annotations | None) -> Annotations | None:
    """The file without this part of a change, or None if its spans have changed since or others depend on them."""
    added = {line.content for line in part.added}
    kept = [line for line in now.lines if line.content not in added]
    if len(now.lines) - len(kept) < len(added) or (then and any(_was_decided(key, then, now) for key in part.keys)):
        return None
    covered = {offset for line in part.removed if line.fragments for offset in range(*line.span.bounds)}
    known = {line.span.bounds for line in (then or Annotations(part.added)).human.values()}
    under = {
        key: line
        for key, line in now.entities.items()
        if key not in part.keys and not covered.isdisjoint(range(*line.span.bounds))
    }
    if any(key in now.human and line.span.bounds not in known for key, line in under.items()):
        return None
    rest = now.with_lines(kept).without(under.keys() & now.replaceable.keys() if under else ())
    lines = [*rest.lines, *part.removed]
    taken, defined = {line.id for line in rest.lines} - {"*"}, {line.id for line in lines}
    undefined = part.keys - defined
    if any(line.id in taken for line in part.removed) or any(not undefined.isdisjoint(line.targets) for line in lines):
        return None
    return now.with_lines(lines)


def _was_decided(key: str, then: Annotations, now: Annotations) -> bool:
    """Whether an entity has another type, other words or another status than it had. Moving with the text is none."""
    old, new = (
        (line.type, line.tail, key in each.suggested, key in each.unsure) if (line := each.entities.get(key)) else None
        for each in (then, now)
    )
    return old != new


def _is_only_suggestions(part: _Part) -> bool:
    """Whether a part only moved a suggestion, which a model will make again."""
    old, new = Annotations(part.removed), Annotations(part.added)
    return bool(old.entities) and bool(new.entities) and not (old.human or new.human)


def _entities(part: _Part, then: Annotations) -> list[Line]:
    lines = (*part.added, *part.removed, *(then.entities[key] for key in sorted(part.keys) if key in then.entities))
    return [line for line in lines if line.fragments]


def _words(part: _Part, then: Annotations) -> str:
    return next((line.tail for line in _entities(part, then)), min(part.keys))


def _human_lines(annotations: Annotations) -> set[str]:
    return {line.content for line in annotations.without(annotations.pending).unstamped().lines}


def _matching(suggestions: Suggestions, annotations: Annotations) -> Suggestions:
    """A stored suggestion that has moved since would make the line that is put back look corrected."""
    pending = annotations.pending
    return {key: each for key, each in suggestions.items() if key not in pending or pending[key].span == each.span}
