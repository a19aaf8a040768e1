"""Who is asking, and what they may reach. Every route needs a login unless it is marked `public`."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from flask import abort, current_app, g, redirect, request, session, url_for
from flask_babel import gettext
from werkzeug.wrappers import Response

from server.accounts import Account, Accounts
from server.live.sidecar import Sidecar
from server.project import Collection

View = TypeVar("View", bound=Callable[..., object])


class Welcome(NamedTuple):
    """A secret link that signs in as an account and opens a document, given as `COLLECTION/NAME`."""

    token: str
    account: str
    document: str


def public(view: View) -> View:
    """Mark a view that needs no login. Put it below the route's decorator."""
    view.__dict__["role"] = None
    return view


def lead_only(view: View) -> View:
    """Mark a view that annotators may not use. Put it below the route's decorator."""
    view.__dict__["role"] = "lead"
    return view


def sidecar() -> Sidecar:
    found: Sidecar = current_app.extensions["sidecar"]
    return found


def account() -> Account:
    """Who has signed in."""
    found: Account = g.account
    return found


def visible_collections() -> list[Collection]:
    return [each for each in sidecar().project.collections.values() if account().may_open(each)]


def collection_named(name: str) -> Collection:
    """A collection that this account may open. One that it may not looks like one that is not there."""
    found = sidecar().project.collections.get(name)
    if found is None or not account().may_open(found):
        abort(404, gettext("There is no such collection."))
    return found


def document_at(path: str) -> tuple[Collection, str]:
    """The collection and the name of a document that this account may open, from its path in the data directory."""
    if (found := sidecar().project.locate(path.strip("/"))) is None:
        abort(404, gettext("There is no such collection."))
    return collection_named(found[0].name), found[1]


def guard() -> Response | None:
    """Run before every request."""
    view = current_app.view_functions.get(request.endpoint or "")
    role = None if request.endpoint == "static" else getattr(view, "role", "annotator")
    if request.method not in ("GET", "HEAD") and request.origin not in (None, request.host_url.rstrip("/")):
        abort(403, gettext("This request came from another site, and was refused."))
    if role is None:
        return None
    g.account = Accounts(sidecar().project).all().get(session.get("account", ""))
    if g.account is None:
        if request.accept_mimetypes.best == "text/html":
            return redirect(url_for("login.sign_in", next=request.full_path.rstrip("?")))
        abort(401, gettext("Sign in first."))
    if role == "lead" and g.account.role != "lead":
        abort(403, gettext("Only a lead may do this."))
    return None
