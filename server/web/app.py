"""The Flask application."""

import pkgutil
import secrets
import sqlite3
from importlib import import_module

from flask import Flask, Response, jsonify, make_response, render_template, request
from flask_babel import Babel
from werkzeug.exceptions import HTTPException

from ner.errors import UserError
from ner.files import write_atomically
from server.faults import explain
from server.live.sidecar import Sidecar
from server.review.held import Missing
from server.web import routes
from server.web.guard import Welcome, guard

LANGUAGES = ("en", "fr")


def create_app(sidecar: Sidecar, *, host: str = "127.0.0.1", welcome: Welcome | None = None) -> Flask:
    """The front of a sidecar that listens on `host`. Every module in `routes` adds its `blueprint`."""
    app = Flask(__name__, static_url_path="/assets")
    app.config.update(SECRET_KEY=_secret(sidecar), SESSION_COOKIE_SAMESITE="Lax", WELCOME=welcome, HOST=host)
    app.extensions["sidecar"] = sidecar
    Babel(app, locale_selector=_language)
    app.before_request(guard)
    for module in pkgutil.iter_modules(routes.__path__):
        app.register_blueprint(import_module(f"{routes.__name__}.{module.name}").blueprint)
    for kind in (UserError, OSError, sqlite3.Error, HTTPException):
        app.register_error_handler(kind, _refusal)
    return app


def _language() -> str | None:
    chosen = request.cookies.get("language")
    return chosen if chosen in LANGUAGES else request.accept_languages.best_match(LANGUAGES)


def _refusal(error: Exception) -> Response:
    """A page for a person who navigated here, and `{"error": sentence}` for a script."""
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description
    else:
        status, message = (
            404 if isinstance(error, Missing) else 400 if isinstance(error, UserError) else 503,
            explain(error),
        )
    wants_page = request.accept_mimetypes.best == "text/html"
    return make_response(
        render_template("refusal.html", message=message) if wants_page else jsonify(error=message), status
    )


def _secret(sidecar: Sidecar) -> bytes:
    """The key that signs logins. It is kept, so that a restart signs nobody out."""
    path = sidecar.project.state / "secret"
    if not path.exists():
        write_atomically(path, secrets.token_bytes(32), mode=0o600)
    return path.read_bytes()
