"""The Flask application."""

import hashlib
import pkgutil
import secrets
from importlib import import_module

from flask import Flask, Response, jsonify, make_response, render_template
from werkzeug.exceptions import HTTPException

from ner.errors import UserError
from ner.files import write_atomically
from server.documents.locking import DocumentMissing
from server.faults import EXPECTED_ERRORS, explain
from server.live.sidecar import Sidecar
from server.team.accounts import LOGIN_LASTS, Accounts
from server.web import routes
from server.web.guard import MAX_REQUEST, Welcome, guard, wants_page
from server.web.headers import finish
from server.web.languages import shown
from server.web.site import Site
from server.web.throttle import Throttle


def create_app(sidecar: Sidecar, *, host: str = "127.0.0.1", welcome: Welcome | None = None) -> Flask:
    """The front of a sidecar that listens on `host`. Every module in `routes` adds its `blueprint`."""
    app = Flask(__name__, static_url_path="/assets")
    site, secret = Site(host, sidecar.project.settings.url), _secret(sidecar)
    app.config.update(
        SECRET_KEY=secret,
        # Cookies know no ports, so two projects on one machine need two names.
        SESSION_COOKIE_NAME=f"brat-assist-{hashlib.sha256(secret).hexdigest()[:8]}",
        SESSION_COOKIE_PATH=site.prefix or "/",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=site.is_secure,
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=LOGIN_LASTS,
        MAX_FORM_MEMORY_SIZE=MAX_REQUEST,
        MAX_FORM_PARTS=10_000,
        WELCOME=welcome,
    )
    app.extensions.update(sidecar=sidecar, site=site, throttle=Throttle(Accounts(sidecar.project).seals))
    app.jinja_env.globals["random_key"] = secrets.token_urlsafe
    app.wsgi_app = site.mounted(app.wsgi_app)  # type: ignore[method-assign, assignment]
    # Flask would redirect to the name that the proxy knows us by.
    app.url_map.merge_slashes = False
    app.after_request(finish)
    app.before_request(guard)
    for module in pkgutil.iter_modules(routes.__path__):
        app.register_blueprint(import_module(f"{routes.__name__}.{module.name}").blueprint)
    for kind in (*EXPECTED_ERRORS, HTTPException):
        app.register_error_handler(kind, _refusal)
    return app


def _refusal(error: Exception) -> Response:
    """A page for a person who navigated here, and `{"error": sentence}` for a script."""
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description
    else:
        status = 404 if isinstance(error, DocumentMissing) else 400 if isinstance(error, UserError) else 503
        message = shown(explain(error))
    return make_response(
        render_template("refusal.html", message=message) if wants_page() else jsonify(error=message), status
    )


def _secret(sidecar: Sidecar) -> bytes:
    """The key that signs logins. It is kept, so that a restart signs nobody out."""
    path = sidecar.project.state / "secret"
    if not path.exists() or path.stat().st_size < 32:
        write_atomically(path, secrets.token_bytes(32), mode=0o600)
    return path.read_bytes()
