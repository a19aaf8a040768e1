"""The Flask application."""

import hashlib
import pkgutil
import secrets
from importlib import import_module

from flask import Flask
from werkzeug.exceptions import HTTPException

from ner.runtime.files import write_atomically
from server.faults import EXPECTED_ERRORS
from server.live.sidecar import Sidecar
from server.team.accounts import LOGIN_LASTS, Accounts
from server.web import routes
from server.web.catalogue.languages import set_up_languages
from server.web.dashboard.templating import set_up_templates
from server.web.errors import error_response
from server.web.guard import MAX_REQUEST, LoginLink, check_request
from server.web.headers import finalize_response
from server.web.site import Site
from server.web.throttle import Throttle


def create_app(sidecar: Sidecar, *, host: str = "127.0.0.1", login_link: LoginLink | None = None) -> Flask:
    """The application of a sidecar that listens on `host`. Every module in `routes` adds its `blueprint`."""
    app = Flask(__name__, static_url_path="/assets")
    site, secret = Site(host, sidecar.project.settings.url), _session_key(sidecar)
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
        LOGIN_LINK=login_link,
    )
    app.extensions.update(sidecar=sidecar, site=site, menu_items={}, throttle=Throttle(Accounts(sidecar.project).seals))
    set_up_languages(app)
    set_up_templates(app)
    app.wsgi_app = site.mount(app.wsgi_app)  # type: ignore[method-assign, assignment]
    # Flask would redirect to the name that the proxy knows us by.
    app.url_map.merge_slashes = False
    app.after_request(finalize_response)
    app.before_request(check_request)
    for module in pkgutil.walk_packages(routes.__path__, f"{routes.__name__}."):
        if not module.ispkg:
            app.register_blueprint(import_module(module.name).blueprint)
    for kind in (*EXPECTED_ERRORS, HTTPException):
        app.register_error_handler(kind, error_response)
    return app


def _session_key(sidecar: Sidecar) -> bytes:
    """The key that signs logins. It is kept, so that a restart signs nobody out."""
    path = sidecar.project.state / "secret"
    if not path.exists() or path.stat().st_size < 32:
        write_atomically(path, secrets.token_bytes(32), mode=0o600)
    return path.read_bytes()
