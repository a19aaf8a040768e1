"""Passing a request on to Brat: only for what the account may open, and an edit under its document's lock."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from brat_plugin.archive import SUFFIXES, archive
from brat_plugin.documents import MAX_SIZE
from brat_plugin.process import EDITING_ACTIONS, IMPORT_ACTION, Reply
from ner.errors import UserError
from server.accounts import Account
from server.live.edits import edit, view
from server.live.sidecar import Sidecar
from server.project import Collection, Project, check_name


def relay(sidecar: Sidecar, params: Mapping[str, str], account: Account) -> Reply:
    """Brat's reply. When it returns, an edit is on disk, and in the ledger under the account's name."""
    assert sidecar.brat
    project, action, document = sidecar.project, params.get("action"), params.get("document")
    folder = _folder(project, params.get("collection", ""), account)
    if action == "downloadCollection":
        return _download(project, folder, account, with_conf=params.get("include_conf") == "1")
    if action == "downloadFile" and params.get("extension") not in SUFFIXES:
        raise UserError("Only a document's text and annotations can be downloaded.")
    if action == IMPORT_ACTION:
        _check_import(params)
    if document and (action in EDITING_ACTIONS or action == "getDocument") and (found := _locate(project, folder)):
        collection, name = found[0], f"{found[1]}/{document}".lstrip("/")
        reply = (edit if action in EDITING_ACTIONS else view)(sidecar.brat, collection, name, params, account.name)
        if runner := sidecar.runners.get(collection.name):
            runner.notice([name])
        return reply
    # Brat takes one request at a time, which is all the lock that a folder outside our collections needs.
    reply = sidecar.brat.call(params, account.name)
    return _listed(project, folder, account, reply) if action == "getCollectionInformation" else reply


def _folder(project: Project, path: str, account: Account) -> Path:
    """Where a folder really is. One that the account may not open looks like one that is not there."""
    folder = Path(f"{project.data}/{path}")
    # Unlike `Path`, `os.path` takes any string.
    if "/." not in f"/{path}" and os.path.isdir(folder) and _may_open(project, folder, account):  # noqa: PTH112
        return folder.resolve()
    raise UserError(f"There is no folder “{path}” that this account may open. Choose one from the list, or ask a lead.")


def _may_open(project: Project, folder: Path, account: Account) -> bool:
    if not (real := folder.resolve()).is_relative_to(project.data):
        return False
    found = _locate(project, real)
    return found is None or account.may_open(found[0])


def _locate(project: Project, folder: Path) -> tuple[Collection, str] | None:
    """The collection that holds a folder, and the rest of its path, through any link or other spelling."""
    collections = {_identity(each.folder): each for each in project.collections.values()}
    parts = folder.relative_to(project.data).parts
    for depth in range(1, len(parts) + 1):
        if (identity := _identity(project.data.joinpath(*parts[:depth]))) and identity in collections:
            return collections[identity], "/".join(parts[depth:])
    return None


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _listed(project: Project, folder: Path, account: Account, reply: Reply) -> Reply:
    """A listing without the folders that the account may not open."""
    if all(map(account.may_open, project.collections.values())):
        return reply
    listing = json.loads(reply.body)
    if "items" in listing:
        names = {item[2] for item in listing["items"] if item[0] == "c"} - {".."}
        closed = {name for name in names if not _may_open(project, folder / name, account)}
        listing["items"] = [item for item in listing["items"] if item[0] != "c" or item[2] not in closed]
    return reply._replace(body=json.dumps(listing).encode())


def _download(project: Project, folder: Path, account: Account, *, with_conf: bool) -> Reply:
    body = archive(project.data, folder, lambda place: _may_open(project, place, account), with_conf=with_conf)
    disposition = f"attachment; filename*=UTF-8''{quote(os.fsencode(folder.name), safe='')}.tar.gz"
    return Reply([("Content-Type", "application/gzip"), ("Content-Disposition", disposition)], body)


def _check_import(params: Mapping[str, str]) -> None:
    check_name(params.get("docid", ""), "The document")
    if len(params.get("text", "").encode()) >= MAX_SIZE:
        raise UserError(f"The text is larger than {MAX_SIZE // 10**6} MB. Split it into parts.")
