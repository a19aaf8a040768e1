"""Passing a request on to Brat: only for what the account may open, and an edit under its document's lock."""

import json
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from brat_plugin.archive import SUFFIXES, archive
from brat_plugin.host.process import EDITING_ACTIONS, IMPORT_ACTION, NO_DOCUMENT, READ_ONLY_ACTIONS, Reply
from brat_plugin.standoff.documents import MAX_SIZE
from ner.errors import UserError
from server.annotation.brat_edits import edit, view
from server.live.sidecar import Sidecar
from server.project import Collection, Project, check_name
from server.sets.copies import hidden_documents, working_name
from server.team.access import Access, check_inside
from server.team.accounts import Account

#: What Brat's page asks wherever it is. None of these reads a document.
_PAGE_ACTIONS = frozenset(
    {
        *("getCollectionInformation", "whoami", "loadConf", "saveConf", "logAnnotatorAction"),
        *("storeSVG", "retrieveStored", "normData", "normGetName", "normSearch"),
    }
)
_SEARCHES = frozenset(action for action in READ_ONLY_ACTIONS if action.startswith("search"))
#: What reads the one document that it names, and what tells of the annotations in several.
_DOCUMENT_ACTIONS = {"getDocument", "getDocumentTimestamp", "downloadFile"} | {
    action for action in _SEARCHES if action.endswith("InDocument")
}
_LISTING_ACTIONS = _SEARCHES - {"searchTextInCollection"} | {"getCollectionInformation"}


def relay(sidecar: Sidecar, params: Mapping[str, str], account: Account, *, overrule: bool = False) -> Reply:
    """Brat's reply. When it returns, an edit is on disk, and in the ledger under the account's name."""
    assert sidecar.brat
    project, action, document = sidecar.project, params.get("action"), params.get("document")
    access, path = Access(project, account), params.get("collection", "")
    if (folder := access.folder(path)) is None:
        raise _no_folder_error(path)
    if action == "downloadCollection":
        return _download(project, folder, access, with_conf=params.get("include_conf") == "1")
    if action == "downloadFile" and params.get("extension") not in SUFFIXES:
        raise UserError("Only a document's text and annotations can be downloaded.")
    if action == IMPORT_ACTION:
        _check_import(params, access)
    if found := access.locate(path):
        collection = found[0]
        brat = sidecar.brat.within(collection.folder)
        name = asked = f"{found[1]}/{document}".lstrip("/")
        if document and action in EDITING_ACTIONS | _DOCUMENT_ACTIONS and document != NO_DOCUMENT:
            name = working_name(collection, asked, account.name, is_lead=access.is_lead)
            brat = brat if name == asked else brat.redirected(f"{collection.name}/{name}")
        if document and (action in EDITING_ACTIONS or action == "getDocument"):
            check_inside(collection, name)
            call = partial(edit, overrule=overrule) if action in EDITING_ACTIONS else view
            reply = call(brat, collection, name, params, account.name)
            if runner := sidecar.runners.get(collection.name):
                runner.notice([name])
            return reply
    elif access.is_lead:
        # Brat takes one edit at a time, which is all the lock that a folder outside our collections needs.
        brat = sidecar.brat
    elif action in _PAGE_ACTIONS or (action == "getDocument" and access.folder(f"{path}/{document}")):
        # Brat's page learns that an address without a last slash is a folder by asking for it as a document.
        brat = sidecar.brat.within(None)
    else:
        raise _no_folder_error(path)
    reply = brat.call(params, account.name)
    if found and not (access.is_lead or brat.redirection) and action in _LISTING_ACTIONS:
        reply = _without_results(*found, reply)
    return _filter_listing(folder, access, reply) if action == "getCollectionInformation" else reply


def relay_late_edit(sidecar: Sidecar, account: Account, params: Mapping[str, str], overrule: bool) -> None:
    """Apply an edit that waited in the page's outbox, or raise why Brat refuses it."""
    if params.get("action") not in EDITING_ACTIONS:
        raise UserError("The server cannot read this request. Reload the page.")
    answer = json.loads(relay(sidecar, params, account, overrule=overrule).body)
    if answer.get("exception"):
        reasons = [Markup(text).striptags() for text, *_ in answer.get("messages", [])]
        raise UserError("Brat refuses that edit: %(reasons)s", reasons=reasons)


def _no_folder_error(path: str) -> UserError:
    """A folder that the account may not open looks like one that is not there."""
    return UserError(
        "There is no folder “%(path)s” that this account may open. Choose one from the list, or ask a lead.", path=path
    )


def _filter_listing(folder: Path, access: Access, reply: Reply) -> Reply:
    """A listing without the folders that the account may not open."""
    if access.is_lead:
        return reply
    listing = json.loads(reply.body)
    if "items" in listing:
        listing["items"] = [
            item for item in listing["items"] if item[0] != "c" or item[2] == ".." or access.may_list(folder / item[2])
        ]
    return reply._replace(body=json.dumps(listing).encode())


def _without_results(collection: Collection, folder: str, reply: Reply) -> Reply:
    """A search without the hits in shared documents, or a listing without the counts of their spans."""
    if not (hidden := hidden_documents(collection)) or "items" not in (answer := json.loads(reply.body)):
        return reply
    items = []
    for item in answer["items"]:
        if item[0] == "c" or f"{folder}/{item[2]}".lstrip("/") not in hidden:
            items.append(item)
        elif item[0] == "d":
            items.append(item[:4] + [0] * len(item[4:]))
    return reply._replace(body=json.dumps(answer | {"items": items}).encode())


def _download(project: Project, folder: Path, access: Access, *, with_conf: bool) -> Reply:
    def may_read(path: Path) -> bool:
        # A collection's configuration may lie above it.
        return access.may_read(path) or (path.suffix == ".conf" and access.may_list(path.parent))

    closed = [] if access.is_lead else access.collections
    hidden = {each.folder.resolve() / f"{name}.ann" for each in closed for name in hidden_documents(each)}
    body = archive(project.data, folder, may_read, with_conf=with_conf, omitted=hidden)
    disposition = f"attachment; filename*=UTF-8''{quote(os.fsencode(folder.name), safe='')}.tar.gz"
    return Reply([("Content-Type", "application/gzip"), ("Content-Disposition", disposition)], body)


def _check_import(params: Mapping[str, str], access: Access) -> None:
    if not access.is_lead:
        raise UserError("Only a lead may add documents.")
    check_name(params.get("docid", ""))
    if len(params.get("text", "").encode()) >= MAX_SIZE:
        raise UserError("The text is larger than %(size)s MB. Split it into parts.", size=MAX_SIZE // 10**6)
