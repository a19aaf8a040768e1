"""Authentication and authorisation. Every route needs a login unless it is marked `public`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from flask import abort, current_app, g, redirect, request, session, url_for
from werkzeug.wrappers import Response

from ner.messages import Message, joined
from server.faults import explain
from server.live.sidecar import Sidecar
from server.project import Collection
from server.sets.copies import working_name
from server.team.access import Access, SettingsUnclear, check_inside
from server.team.accounts import Account, Accounts, Login
from server.web.site import Site

View = TypeVar("View", bound=Callable[..., object])
#: The largest body in bytes: of a lead's upload, of any other request with a login, and of one without.
MAX_UPLOAD, MAX_REQUEST, MAX_PUBLIC_REQUEST = 100_000_000, 16_000_000, 10_000


class LoginLink(NamedTuple):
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


def current_sidecar() -> Sidecar:
    found: Sidecar = current_app.extensions["sidecar"]
    return found


def current_account() -> Account:
    """Who has signed in."""
    found: Account = g.account
    return found


def current_access() -> Access:
    """What the account that has signed in may reach."""
    found: Access = g.access
    return found


def visible_collections() -> list[Collection]:
    return current_access().collections


def collection_or_404(name: str) -> Collection:
    """A collection that this account may open. One that it may not looks like one that is not there."""
    with _unavailable_if_access_unknown():
        return current_access().collection(name) or abort(404, Message("There is no such collection."))


def document_or_404(path: str) -> tuple[Collection, str]:
    """The collection and the name of a document that this account may open, from its path in the data directory.

    In a view that annotators may use, that is the account's own copy of a shared document.
    """
    folder, _, last = path.strip("/").rpartition("/")
    with _unavailable_if_access_unknown():
        found = current_access().locate(folder)
    if found is None:
        abort(404, Message("There is no such collection."))
    collection, name = found[0], f"{found[1]}/{last}".lstrip("/")
    check_inside(collection, name)
    if _required_role() == "lead":
        return collection, name
    return collection, working_name(collection, name, current_account().name, is_lead=current_access().is_lead)


@contextmanager
def _unavailable_if_access_unknown() -> Iterator[None]:
    """With this status, a page keeps its annotator's decisions and sends them again."""
    try:
        yield
    except SettingsUnclear as error:
        abort(503, explain(error))


def begin_login(found: Account) -> None:
    """Sign this browser in."""
    session.clear()
    session.permanent = True
    session["login"] = list(Login(found.name, found.seal, time.time()))


def change_password(name: str, chosen: str | None = None) -> str:
    """Set a password, by default a random one, and return it. Whoever changes their own stays signed in here."""
    accounts = Accounts(current_sidecar().project)
    password = accounts.set_password(name, chosen)
    if (changed := accounts.named(name)).name == current_account().name:
        begin_login(changed)
    return password


def current_login() -> Login | None:
    return Login(*session["login"]) if "login" in session else None


def wants_page() -> bool:
    """Whether a person navigated here. Scripts take anything, or JSON, and do not name HTML."""
    return "text/html" in request.accept_mimetypes.values()


def check_request() -> Response | None:
    """Run before every request."""
    _check_site()
    role = _required_role()
    if role is None:
        _limit_body(MAX_PUBLIC_REQUEST)
        return None
    g.account = _authenticate()
    if g.account is None:
        if not wants_page():
            abort(401, Message("Sign in first."))
        next_path = request.full_path.rstrip("?") if request.method == "GET" else None
        return redirect(url_for("login.sign_in", next=next_path))
    if role == "lead" and g.account.role != "lead":
        abort(403, Message("Only a lead may do this."))
    g.access = Access(current_sidecar().project, g.account)
    is_upload = g.account.role == "lead" and request.mimetype == "multipart/form-data"
    _limit_body(MAX_UPLOAD if is_upload else MAX_REQUEST)
    return None


def _required_role() -> str | None:
    view = current_app.view_functions.get(request.endpoint or "")
    return None if request.endpoint == "static" else getattr(view, "role", "annotator")


def _check_site() -> None:
    site: Site = current_app.extensions["site"]
    advice = Message("If this address is right, the lead must set it as `url` in brat-assist.toml.")
    if not site.is_own_host(request):
        abort(400, joined([Message("This server does not answer to that name."), advice]))
    if request.method not in ("GET", "HEAD") and not site.is_same_origin(request):
        abort(403, joined([Message("This request came from another site, and was refused."), advice]))


def _authenticate() -> Account | None:
    accounts = Accounts(current_sidecar().project)
    if request.authorization and request.authorization.type == "bearer":
        return accounts.with_token(request.authorization.token or "")
    login = current_login()
    return accounts.with_login(login) if login else None


def _limit_body(limit: int) -> None:
    request.max_content_length = limit
    if (request.content_length or 0) > limit:
        abort(413, Message("This is more than %(size)g MB. Send it in parts.", size=limit / 10**6))
