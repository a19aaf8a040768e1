"""Views and edits that come from Brat's own client, under their document's lock."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from brat_plugin.host.process import Brat, Reply, save_edit
from brat_plugin.standoff.annotations import FIRST_ID, Annotations
from brat_plugin.standoff.documents import DocumentFiles
from ner.errors import UserError
from ner.spans import Bounds, Span
from server.annotation import actions
from server.annotation.seen import Seen, check_text, check_unchanged
from server.documents.conflicts import Conflict
from server.documents.locking import LockedDocument, document_lock
from server.documents.records import Action
from server.documents.state import without_stale_markers
from server.project import Collection
from server.storage.ledger import LedgerError

_OFFSETS = TypeAdapter(list[Bounds])


class _PageState(BaseModel):
    """What Brat's page showed, as the plugin's edits.js adds it to an edit."""

    checksum: int
    #: The entity that is edited.
    span: Seen | None = None
    overlapped: list[Seen] = []
    nested: bool = False


def edit(brat: Brat, collection: Collection, name: str, params: Mapping[str, str], user: str) -> Reply:
    """Let Brat work out the edit, and write it like any other: under a new stamp, and never over an unseen change."""
    try:
        page = _PageState.model_validate_json(params["seen"]) if "seen" in params else None
    except ValidationError:
        raise UserError("The server cannot read this request. Reload the page.") from None
    with document_lock(collection, name):
        if (locked := _open_document(collection, name, user)) is None:
            if page:
                check_text(DocumentFiles(f"{collection.folder}/{name}", name).read_text(), page.checksum)
            return brat.call(params, user)
        return locked.change(lambda document: _edit(brat, document, params, page, user))


def view(brat: Brat, collection: Collection, name: str, params: Mapping[str, str], user: str) -> Reply:
    """Our Brat saves nothing on a view, and an open document keeps what is shown, so the lock is released first."""
    if not (collection.folder / name).is_dir() or (collection.folder / f"{name}.txt").exists():
        # Whoever merges two versions of a document must be able to read them.
        with document_lock(collection, name), suppress(Conflict):
            _open_document(collection, name, user)
    return brat.call(params, user)


def _edit(brat: Brat, locked: LockedDocument, params: Mapping[str, str], page: _PageState | None, user: str) -> Reply:
    state, intent = locked.state, actions.Intent()
    if page:
        check_text(state.text, page.checksum)
        if page.span:
            check_unchanged(state, page.span.id, page.span)
        intent = actions.Intent(page.nested, [seen.span for seen in page.overlapped])
    places_span = params.get("action") == "createSpan"
    if places_span and not params.get("id"):
        params = _redirect_to_twin(locked, params, intent)
    saves: dict[Path, str] = {}
    retired = locked.ledger.decisions.highest_entity_number(locked.record.id, below=FIRST_ID - 1)
    reply = brat.call(params, user, retired=retired, write=saves.__setitem__)
    for path, content in saves.items():
        if content.encode() == locked.record.content:
            continue
        edited = Annotations.parse(content.encode(), state.annotations.next_id)
        annotations = edited = without_stale_markers(edited, state.suggestions, state.text)
        for key in edited.entities if places_span else ():
            if key == params.get("id") or key not in state.annotations.entities:
                annotations = actions.without_displaced(locked, annotations, key, intent)
        _write(locked, annotations, user, path)
        if annotations.lines != edited.lines:
            # Brat's page draws what the reply holds.
            document = json.loads(brat.call({**params, "action": "getDocument"}, user).body)
            reply = reply._replace(body=json.dumps(json.loads(reply.body) | {"annotations": document}).encode())
    return reply


def _redirect_to_twin(locked: LockedDocument, params: Mapping[str, str], intent: actions.Intent) -> Mapping[str, str]:
    """A new span on the very words of an entity, as an edit of that entity, so that its relations and note survive."""
    try:
        [(start, end)] = _OFFSETS.validate_json(params.get("offsets", ""))
    except ValueError:  # Several fragments, or a fault that Brat reports.
        return params
    types, span = locked.collection.types(locked.name), Span(start, end, params.get("type", ""))
    twin = span.type in types and actions.find_twin(locked.state, span, intent)
    if not twin or twin.type not in types:
        return params
    note = locked.state.annotations.note(twin.id)
    return {**params, "id": twin.id, "comment": params.get("comment") or (note.tail if note else "")}


def _write(locked: LockedDocument, annotations: Annotations, user: str, path: Path) -> None:
    old = locked.record.content
    try:
        locked.write(annotations, Action("edit", user))
    except LedgerError:
        # A fault of the ledger must cost no edit. The next `sync_from_disk` records it.
        if locked.files.read_annotations() == old:
            save_edit(path, annotations.to_bytes().decode())


def _open_document(collection: Collection, name: str, user: str) -> LockedDocument | None:
    """The locked document, or None while the ledger or the task's settings are at fault, which must stop nobody."""
    try:
        collection.task  # noqa: B018 - the collection's runner reports it
    except UserError:
        return None
    try:
        locked = LockedDocument(collection, name)
        locked.mark_open(user)
    except LedgerError:
        return None
    return locked
