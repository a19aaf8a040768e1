"""Passing a request on to Brat, under the lock of the document that it is about."""

from collections.abc import Mapping

from brat_plugin.process import EDITING_ACTIONS, READ_ONLY_ACTIONS, Reply
from ner.errors import UserError
from server.accounts import Account
from server.live.sidecar import Sidecar
from server.review.held import hold


def relay(sidecar: Sidecar, params: Mapping[str, str], account: Account, *, may_edit: bool) -> Reply:
    """Brat's reply. When it returns, an edit is on disk and in the ledger, under the account's name."""
    assert sidecar.brat
    action = params.get("action")
    if action not in READ_ONLY_ACTIONS and not may_edit:
        raise UserError("An edit must be sent with POST.")
    folder = "/".join(filter(None, params.get("collection", "").split("/")))
    found = sidecar.project.locate(folder)
    if found and not account.may_open(found[0]):
        raise UserError("This account may not open that collection. Ask a lead.")
    if found is None or not params.get("document") or action not in (*EDITING_ACTIONS, "getDocument"):
        # Brat takes one request at a time, which is all the lock that a folder outside our collections needs.
        return sidecar.brat.call(params, account.name)
    collection, name = found[0], f"{found[1]}/{params['document']}".lstrip("/")
    with hold(collection, name) as held:
        held.touch(account.name)
        reply = sidecar.brat.call(params, account.name)
        if action in EDITING_ACTIONS:
            held.look(account.name)
    sidecar.runner(collection.name).notice([name])
    return reply
