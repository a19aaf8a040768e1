"""A document under its lock, and writing it so that a crash loses nothing."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, replace
from typing import TypeVar

from brat_plugin.standoff.annotations import Annotations
from brat_plugin.standoff.documents import MAX_SIZE, QUIET, Changed, DocumentFiles, signature, sync_folder
from ner.errors import UserError
from ner.messages import to_json
from ner.runtime.files import write_atomically
from ner.runtime.os_errors import cause_of
from server.documents import transitions
from server.documents.records import Action, annotations_after, load_suggestions, read_state
from server.documents.renames import renamed_record
from server.documents.stable_files import read_stable_files
from server.documents.state import DocumentState, Suggestions, without_stale_markers
from server.project import Collection, check_name
from server.sets.names import original_name
from server.storage.documents import DocumentRecord
from server.storage.texts import digest

#: How long a command waits for a file that somebody keeps writing, in seconds.
PATIENCE = 30
T = TypeVar("T")


@contextmanager
def lock_document(collection: Collection, name: str, *, patience: float = PATIENCE) -> Iterator["LockedDocument"]:
    """Lock a document against every other writer of ours, our Brat among them, and bring its record up to date.

    The caller must hold no other document lock. Raises `UserError` if it cannot be read.
    """
    with document_lock(collection, name):
        yield LockedDocument(collection, name, patience)


def document_lock(collection: Collection, name: str) -> AbstractContextManager[None]:
    """A document's lock alone, which needs no ledger."""
    check_name(original_name(name))
    return collection.project.locks.hold(f"document {collection.name}/{name}")


def change_document(
    collection: Collection, name: str, step: "Callable[[LockedDocument], T]", *, patience: float = PATIENCE
) -> T:
    """Lock a document for one `LockedDocument.change`."""
    with lock_document(collection, name, patience=patience) as locked:
        return locked.change(step)


class LockedDocument:
    """`state` and `record` are up to date after each `sync_from_disk` and `write`."""

    state: DocumentState
    record: DocumentRecord

    def __init__(self, collection: Collection, name: str, patience: float = PATIENCE) -> None:
        self.collection, self.name = collection, name
        self._deadline = time.monotonic() + patience
        self.ledger = collection.ledger
        self.files = DocumentFiles(f"{collection.folder}/{name}", f"{collection.name}/{original_name(name)}")
        #: Inside `change_whole`: the state before it, and the action of the writes so far.
        self._unchanged: DocumentState | None = None
        self._staged: Action | None = None
        self.sync_from_disk()

    def change(self, step: "Callable[[LockedDocument], T]") -> T:
        """Take a step that writes the document. If another writer comes first, it is taken again on what they wrote."""
        while True:
            try:
                return step(self)
            except Changed:
                self.sync_from_disk()

    def change_whole(self, step: "Callable[[LockedDocument], T]") -> T:
        """As `change`, but the step's writes reach the files as one when it ends, and not at all if it raises."""

        def whole(_: LockedDocument) -> T:
            self._unchanged = self.state
            try:
                result, state, action = step(self), self.state, self._staged
            finally:
                self.state, self._unchanged, self._staged = self._unchanged, None, None
            if action:
                done = state.annotations.done
                self.write(state.annotations, action, suggestions=state.suggestions, done=done, text=state.text)
            return result

        return self.change(whole)

    def update(self, **columns: object) -> None:
        """Change the document's record in the ledger."""
        self.ledger.documents.update(self.record, **columns)

    def texts(self) -> list[str]:
        """The versions of its text that the ledger keeps, the newest first."""
        return self.ledger.texts.of(self.record.id)

    def snapshot(self, identifier: int) -> Annotations | None:
        return annotations_after(self.ledger, self.record.id, identifier)

    def mark_open(self, user: str) -> None:
        """Note that somebody has the document open."""
        self.update(opened_at=time.time(), opened_by=user)

    def sync_from_disk(self) -> None:
        """Record in the ledger what changed in the files."""
        collection, name = self.collection, self.name
        record = self.ledger.documents.find(collection.name, name)
        on_disk = read_stable_files(collection, name, self.files, record, quiet=QUIET, deadline=self._deadline)
        if record and record.intended and transitions.stopped_between_files(record, on_disk):
            self.files.replace_annotations(on_disk.content, record.intended)
            on_disk = on_disk._replace(signature=signature(self.files.stem), content=record.intended)
        text, content, text_digest = on_disk.text, on_disk.content, digest(on_disk.text)
        if record is None or record.digest != text_digest:
            record = renamed_record(collection, name, on_disk.signature, text_digest, content) or record
        self.record = record = record or self.ledger.documents.create(collection.name, name)
        if record.intended is not None:
            transitions.recover_interrupted_write(collection, record, on_disk)
        found = Annotations.parse(content, record.next_id)
        if found.too_new:
            raise UserError(
                "%(document)s.ann was marked by a newer brat-assist. Upgrade it.", document=self.files.label
            )
        if record.content != content or record.digest != text_digest:
            self.state = transitions.record_outside_change(collection, record, self.files, on_disk, found)
            return
        suggestions = load_suggestions(record.suggestions)
        self.state = read_state(collection, record, text, without_stale_markers(found, suggestions, text), suggestions)
        if record.signature != on_disk.signature:
            self.update(signature=on_disk.signature, **transitions.summary_columns(self.ledger, record, self.state))

    def write(
        self,
        annotations: Annotations,
        action: Action,
        *,
        suggestions: Suggestions | None = None,
        done: bool | None = None,
        text: str | None = None,
    ) -> None:
        """Replace the `.ann`, under a new stamp, and the `.txt` if another text is given.

        Raises `Changed`, having harmed nothing, if another writer came first. The intention is recorded first. After
        a crash, the stamp in the file says whether it was carried out.
        """
        state, record = self.state, self.record
        suggestions = state.suggestions if suggestions is None else suggestions
        text = state.text if text is None else text
        stamped = annotations.stamped(record.revision + 1, done=state.annotations.done if done is None else done)
        if self._unchanged and (self._staged or action.cause != "model"):
            self._staged = self._staged.joined(action) if self._staged else action
            self.state = replace(state, text=text, annotations=stamped, suggestions=suggestions)
            return
        content = stamped.to_bytes()
        with self.ledger.transaction():
            text_digest = record.digest if text == state.text else digest(text)
            intention = json.dumps([asdict(action), to_json(suggestions), text_digest])
            self.update(intended=content, intention=intention, revision=stamped.revision, next_id=stamped.next_id)
        # Waiting for the disk is most of what a pass over many files takes, and suggestions can be made again.
        expendable = action.cause == "model" and record.version == 1 and stamped.only_suggestions
        try:
            self._replace_files(text, content, sync=not expendable)
        except OSError as error:
            raise UserError(
                "%(document)s.ann cannot be written (%(cause)s). It is unchanged; mend that.",
                document=self.files.label,
                cause=cause_of(error),
            ) from error
        if action.cause != "model":
            sync_folder(self.files.ann)
        new_signature = signature(self.files.stem)
        # If another program has already changed the files, no signature is stored, so the next scan reads them.
        intact = self.files.read_annotations() == content and new_signature.split()[:1] == record.signature.split()[:1]
        with self.ledger.transaction():
            self.state = transitions.record_transition(
                self.collection, record, action, text, state.annotations, stamped, suggestions, content
            )
            self.update(signature=new_signature if intact else "")
        self._unchanged = self._unchanged and self.state

    def _replace_files(self, text: str, content: bytes, *, sync: bool) -> None:
        old_text = self.state.text
        if text != old_text:
            self._replace_text(old_text, text)
        try:
            self.files.replace_annotations(self.record.content, content, sync=sync)
        except (OSError, Changed, UserError):
            if text != old_text:
                self._replace_text(text, old_text)
            raise

    def _replace_text(self, old: str, new: str) -> None:
        files, content = self.files, new.encode()
        if len(content) > MAX_SIZE:
            raise UserError(
                "%(file)s is larger than %(most)s MB. Split the document into parts.",
                file=f"{files.label}.txt",
                most=MAX_SIZE // 10**6,
            )

        def check() -> None:
            if files.read_text() != old:
                raise Changed

        try:
            write_atomically(files.txt, content, check=check)
        except OSError as error:
            raise UserError(
                "%(document)s.txt cannot be written (%(cause)s). It is unchanged; mend that.",
                document=files.label,
                cause=cause_of(error),
            ) from error
        self.update(signature=signature(files.stem))  # The write is ours, so there is no other writer to wait for.

    def update_suggestions(self, suggestions: Suggestions) -> None:
        """Store new confidences and reasons for a file that stays as it is."""
        if suggestions != self.state.suggestions:
            self.update(suggestions=to_json(suggestions))
            self.state = replace(self.state, suggestions=suggestions)

    def dismiss_loss(self, reported: int | None = None) -> None:
        """Stop reporting that work vanished from the file, because the lead meant it to.

        `reported` is the snapshot that the lead was told of, so that an old page cannot dismiss a newer loss.
        """
        if reported is not None and self.record.lost not in (None, reported):
            raise UserError(
                "More work has vanished from %(document)s since this page was opened. Look again.",
                document=self.files.label,
            )
        self.state = replace(self.state, lost=False)
        summary = transitions.summary_columns(self.ledger, self.record, self.state)
        self.update(lost=None, version=self.record.version + 1, **summary)
