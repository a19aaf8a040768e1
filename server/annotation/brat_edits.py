"""Views and edits that come from Brat's own client, under their document's lock."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from brat_plugin.host.process import Brat, Reply, save_edit
from brat_plugin.standoff.annotations import FIRST_ID, Annotations
from brat_plugin.standoff.documents import DocumentFiles
from ner.errors import UserError
from ner.messages import Message
from ner.spans import Bounds, Span
from server.annotation import actions
from server.annotation.keys import check_agreement, find_on_words, put_back_withdrawn
from server.annotation.seen import STEP_ID, Seen, check_text, check_unchanged
from server.annotation.stepping import OpenStep, take_step
from server.documents.conflicts import Conflict
from server.documents.locking import LockedDocument, document_lock
from server.documents.state import without_stale_markers
from server.project import Collection
from server.storage.ledger import LedgerError

_OFFSETS = TypeAdapter(list[Bounds])
_AN_EDIT = Message("an edit in Brat's dialog")


class _PageState(BaseModel):
    """What Brat's page showed, as the plugin's edits.js adds it to an edit."""

    checksum: int
    #: The entity that is edited.
    span: Seen | None = None
    overlapped: list[Seen] = []
    nested: bool = False
    #: The ID of the step, by which an edit that is sent again is known.
    step: str = Field(default="", pattern=f"^$|{STEP_ID}")


@dataclass
class _Edit:
    """An edit that Brat has worked out."""

    reply: Reply
    #: The `.ann` before it, and after.
    old: bytes
    annotations: Annotations
    #: Whether we changed more than Brat's reply shows.
    is_extended: bool = False


def edit(
    brat: Brat, collection: Collection, name: str, params: Mapping[str, str], user: str, *, overrule: bool = False
) -> Reply:
    """Let Brat work out the edit, and take it as a step. It is refused over an unseen change, unless it `overrule`s."""
    try:
        page = _PageState.model_validate_json(params["seen"]) if "seen" in params else None
    except ValidationError:
        raise UserError("The server cannot read this request. Reload the page.") from None
    files, made = DocumentFiles(f"{collection.folder}/{name}", name), list[_Edit]()

    def change(locked: LockedDocument, step: OpenStep) -> None:
        locked.mark_open(user)
        made[:] = [found := _edit(brat, locked, params, page, user, overrule)]
        if found.annotations.lines != locked.state.annotations.lines:
            step.description = _describe(locked.state.annotations, found.annotations)
            locked.write(found.annotations, step.action)

    # A fault of the ledger or of the task's settings must cost no edit. The next `sync_from_disk` records it.
    with suppress(LedgerError):
        if _has_task(collection):
            step_id, seen = page.step if page else "", params.get("seen", "")
            if (earlier := collection.ledger.steps.find(step_id)) and earlier.complete:
                raise UserError("That edit is saved already.")
            with take_step(collection, user, _AN_EDIT, cause="edit", document=name, id=step_id, seen=seen) as step:
                step.change(name, partial(change, step=step))
            return _with_document(brat, made[0], params, user)
    with document_lock(collection, name):
        if not made:
            check_text(files.read_text(), page.checksum if page else None)
            return brat.call(params, user)
        if files.read_annotations() == made[0].old:
            save_edit(files.ann, made[0].annotations.to_bytes().decode())
    return _with_document(brat, made[0], params, user)


def view(brat: Brat, collection: Collection, name: str, params: Mapping[str, str], user: str) -> Reply:
    """Our Brat saves nothing on a view, and an open document keeps what is shown, so the lock is released first."""
    if not (collection.folder / name).is_dir() or (collection.folder / f"{name}.txt").exists():
        # Whoever merges two versions of a document must be able to read them.
        with document_lock(collection, name), suppress(Conflict, LedgerError):
            if _has_task(collection):
                LockedDocument(collection, name).mark_open(user)
    return brat.call(params, user)


def _edit(
    brat: Brat, locked: LockedDocument, params: Mapping[str, str], page: _PageState | None, user: str, overrule: bool
) -> _Edit:
    intent = actions.Intent()
    if page:
        check_text(locked.state.text, page.checksum)
        if page.span:
            params = {**params, "id": _find_edited(locked, page.span, params, overrule) or ""}
        if page.span and not params["id"] and params.get("action") == "deleteSpan":  # It is gone already.
            reply = Reply([("Content-Type", "application/json")], b'{"action": "deleteSpan", "messages": []}')
            return _Edit(reply, locked.record.content, locked.state.annotations, is_extended=True)
        intent = actions.Intent(page.nested, None if overrule else [seen.span for seen in page.overlapped])
    state, places_span = locked.state, params.get("action") == "createSpan"
    if places_span and not params.get("id"):
        params = _redirect_to_twin(locked, {key: value for key, value in params.items() if key != "id"}, intent)
    saves: dict[Path, str] = {}
    retired = locked.ledger.decisions.highest_entity_number(locked.record.id, below=FIRST_ID - 1)
    reply = brat.call(params, user, retired=retired, write=saves.__setitem__)
    content = next(iter(saves.values()), None)
    if content is None or content.encode() == locked.record.content:
        return _Edit(reply, locked.record.content, state.annotations)
    edited = Annotations.parse(content.encode(), state.annotations.next_id)
    annotations = edited = without_stale_markers(edited, state.suggestions, state.text)
    for key in edited.entities if places_span else ():
        if key == params.get("id") or key not in state.annotations.entities:
            annotations = actions.without_displaced(locked, annotations, key, intent)
    return _Edit(reply, locked.record.content, annotations, annotations.lines != edited.lines)


def _find_edited(locked: LockedDocument, seen: Seen, params: Mapping[str, str], overrule: bool) -> str | None:
    """The entity that an edit is about by now. As with a key, a colleague's very same decision is no conflict."""
    state, removes = locked.state, params.get("action") == "deleteSpan"
    wanted = _placed_span(params) if params.get("action") == "createSpan" else None
    if not (overrule or removes or wanted) or (not overrule and seen.id in state.misaligned):
        check_unchanged(state, seen.id, seen)
        return seen.id
    if not overrule:
        check_agreement(state, seen, wanted)
        if key := find_on_words(state, seen):  # The dialog writes its note and attributes back.
            check_unchanged(
                state, key, seen.model_copy(update={**state.annotations.entities[key].span._asdict(), "status": None})
            )
    if removes:
        put_back_withdrawn(locked, [seen])
    return find_on_words(locked.state, seen)


def _placed_span(params: Mapping[str, str]) -> Span | None:
    """None for several fragments, or for a fault that Brat reports."""
    try:
        [(start, end)] = _OFFSETS.validate_json(params.get("offsets", ""))
    except ValueError:
        return None
    return Span(start, end, params.get("type", ""))


def _with_document(brat: Brat, made: _Edit, params: Mapping[str, str], user: str) -> Reply:
    """Brat's page draws what the reply holds."""
    if not made.is_extended:
        return made.reply
    document = json.loads(brat.call({**params, "action": "getDocument"}, user).body)
    return made.reply._replace(body=json.dumps(json.loads(made.reply.body) | {"annotations": document}).encode())


def _describe(before: Annotations, after: Annotations) -> Message:
    entities = before.entities | after.entities
    old, new = set(before.unstamped().lines), set(after.unstamped().lines)
    keys = (key for line in (*sorted(new - old), *sorted(old - new)) for key in (line.id, *line.targets))
    line = next((entities[key] for key in keys if key in entities), None)
    return Message("editing “%(words)s”", words=line.tail) if line else _AN_EDIT


def _redirect_to_twin(locked: LockedDocument, params: Mapping[str, str], intent: actions.Intent) -> Mapping[str, str]:
    """A new span on the very words of an entity, as an edit of that entity, so that its relations and note survive."""
    types, span = locked.collection.types(locked.name), _placed_span(params)
    twin = span and span.type in types and actions.find_twin(locked.state, span, intent)
    if not twin or twin.type not in types:
        return params
    note = locked.state.annotations.note(twin.id)
    return {**params, "id": twin.id, "comment": params.get("comment") or (note.tail if note else "")}


def _has_task(collection: Collection) -> bool:
    """False while the task's settings are at fault, which the collection's runner reports."""
    try:
        return bool(collection.task)
    except UserError:
        return False
