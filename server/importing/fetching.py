"""Downloading a public corpus, and making a working collection of it."""

import hashlib
import http.client
import urllib.error
import urllib.request
from pathlib import Path

from ner.errors import UserError
from ner.files import write_atomically
from ner.suggester import Progress, no_progress
from server.adoption import add_collection
from server.importing.importer import ImportOptions, ImportReport, import_files
from server.importing.inputs import MAX_FILE
from server.importing.public_corpora import PublicCorpus
from server.project import Project
from server.storage.models import ModelRow
from server.suggestions.session import SuggesterSession
from server.training.train import train

#: Seconds of silence after which a download is given up.
_PATIENCE = 60


def fetch(
    project: Project, corpus: PublicCorpus, name: str, folder: Path | None = None, progress: Progress = no_progress
) -> tuple[ImportReport, ModelRow | None]:
    """Import the corpus as done documents, put its lists in place, and train. With a `folder`, nothing is downloaded.

    No collection is touched until every file has the right hash. Whole files are kept for the next attempt.
    """
    kept = project.state / "downloads"
    kept.mkdir(exist_ok=True)
    files = {**corpus.documents, **corpus.lists}
    for index, (file, digest) in enumerate(files.items()):
        progress(file, index / len(files))
        if not _has_digest(kept / file, digest):
            content = _copy(folder, file, digest) if folder else _download(f"{corpus.address}/{file}", digest)
            write_atomically(kept / file, content)
    collection, _ = add_collection(project, name, corpus.task)
    report = import_files(collection, [kept / file for file in corpus.documents], ImportOptions(done=True), progress)
    # Brat shows the README as the collection's description.
    extras = {collection.lists / file: (kept / file).read_bytes() for file in corpus.lists}
    for path, content in (extras | {collection.folder / "README": f"{corpus.credit}\n".encode()}).items():
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content)
    return report, train(SuggesterSession(collection), asked=True, progress=progress)


def _has_digest(path: Path, digest: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == digest


def _copy(folder: Path, file: str, digest: str) -> bytes:
    if not (found := sorted(folder.rglob(file))):
        raise UserError(f"There is no {file} in {folder}. Download it there, or leave out `--from`.")
    if right := next((path for path in found if _has_digest(path, digest)), None):
        return right.read_bytes()
    raise UserError(f"{found[0]} is not the published file: its SHA-256 hash is not {digest}. Download it again.")


def _download(address: str, digest: str) -> bytes:
    advice = "Try again, or download the files yourself and name their folder with `--from`."
    try:
        with urllib.request.urlopen(address, timeout=_PATIENCE) as response:
            content: bytes = response.read(MAX_FILE)
            missing = response.length
    except (OSError, http.client.HTTPException) as error:
        if isinstance(error, urllib.error.HTTPError):
            error.close()
        raise UserError(f"{address} cannot be downloaded: {getattr(error, 'reason', error)}. {advice}") from None
    if missing and len(content) < MAX_FILE:
        raise UserError(f"The download of {address} was cut off after {len(content):,} bytes. {advice}")
    if hashlib.sha256(content).hexdigest() != digest:
        raise UserError(f"{address} is not the published file: its SHA-256 hash is not {digest}. {advice}")
    return content
