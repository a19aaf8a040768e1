"""Downloading a public corpus, and making a working collection of it."""

import hashlib
import http.client
import urllib.error
import urllib.request
from pathlib import Path

from ner.errors import UserError
from ner.messages import joined
from ner.runtime.files import write_atomically
from ner.suggester import Progress, no_progress
from server.adoption import add_collection
from server.importing.importer import ImportOptions, ImportReport, import_files
from server.importing.inputs import MAX_FILE
from server.importing.public_corpora import CORPORA, PublicCorpus
from server.project import Project
from server.storage.models import ModelRow
from server.suggestions.session import SuggesterSession
from server.training.train import train

#: Seconds of silence after which a download is given up.
_TIMEOUT = 60
_BY_HAND = "Or download the files yourself, and name their folder with `--from`."


def collections_for(project: Project, key: str, name: str | None) -> list[str]:
    """Where a corpus goes. Without a `name`, one that has only lists goes to every collection with its task."""
    if name or CORPORA[key].documents:
        return [name or key]
    if names := [each.name for each in project.collections.values() if each.settings.task == CORPORA[key].task]:
        return names
    raise UserError(
        "The project has no collection of parallel text for these lists.",
        terminal="Import a Bible first, or name a new collection with `--name`.",
    )


def fetch(
    project: Project, corpus: PublicCorpus, name: str, folder: Path | None = None, progress: Progress = no_progress
) -> tuple[ImportReport | None, ModelRow | None]:
    """As `fetch_documents`, and then train if the collection has any document."""
    report = fetch_documents(project, corpus, name, folder, progress)
    session = SuggesterSession(project.collection(name))
    session.sync_documents()
    return report, train(session, asked=True, progress=progress) if session.documents else None


def fetch_documents(
    project: Project, corpus: PublicCorpus, name: str, folder: Path | None = None, progress: Progress = no_progress
) -> ImportReport | None:
    """Import the corpus's documents as done, if it has any, and put its lists in place.

    With a `folder`, nothing is downloaded. No collection is touched until every file has the right hash. Whole files
    are kept for the next attempt.
    """
    downloads = project.state / "downloads"
    downloads.mkdir(exist_ok=True)
    files = {**corpus.documents, **corpus.lists}
    for index, (file, digest) in enumerate(files.items()):
        progress(joined([file]), index / len(files))
        if not _has_digest(downloads / file, digest):
            content = _copy(folder, file, digest) if folder else _download(f"{corpus.address}/{file}", digest)
            write_atomically(downloads / file, content)
    collection, _ = add_collection(project, name, corpus.task)
    extras = {collection.lists / file: (downloads / file).read_bytes() for file in corpus.lists}
    report = None
    if corpus.documents:
        paths = [downloads / file for file in corpus.documents]
        report = import_files(collection, paths, ImportOptions(done=True), progress)
        # Brat shows the README as the collection's description.
        extras[collection.folder / "README"] = f"{corpus.credit}\n".encode()
    for path, content in extras.items():
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content)
    return report


def _has_digest(path: Path, digest: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == digest


def _copy(folder: Path, file: str, digest: str) -> bytes:
    if not (found := sorted(folder.rglob(file))):
        raise UserError(
            "There is no %(file)s in %(folder)s.",
            file=file,
            folder=folder,
            terminal="Download it there, or leave out `--from`.",
        )
    if right := next((path for path in found if _has_digest(path, digest)), None):
        return right.read_bytes()
    raise UserError(
        "%(file)s is not the published file: its SHA-256 hash is not %(digest)s. Download it again.",
        file=found[0],
        digest=digest,
    )


def _download(address: str, digest: str) -> bytes:
    try:
        with urllib.request.urlopen(address, timeout=_TIMEOUT) as response:
            content: bytes = response.read(MAX_FILE)
            missing = response.length
    except (OSError, http.client.HTTPException) as error:
        if isinstance(error, urllib.error.HTTPError):
            error.close()
        raise UserError(
            "%(address)s cannot be downloaded. Try again.",
            address=address,
            terminal=f"{_BY_HAND} ({getattr(error, 'reason', error)})",
        ) from None
    if missing and len(content) < MAX_FILE:
        raise UserError(
            "The download of %(address)s was cut off after %(count)s bytes. Try again.",
            address=address,
            count=len(content),
            terminal=_BY_HAND,
        )
    if hashlib.sha256(content).hexdigest() != digest:
        raise UserError(
            "%(file)s is not the published file: its SHA-256 hash is not %(digest)s. Download it again.",
            file=address,
            digest=digest,
            terminal=_BY_HAND,
        )
    return content
