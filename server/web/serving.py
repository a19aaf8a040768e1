"""Running the application under waitress until it is told to stop."""

import logging
import signal
import socket
import sys
from collections.abc import Callable
from typing import Any

from waitress.server import create_server

from ner.errors import UserError
from ner.runtime.os_errors import cause_of
from server.live.sidecar import Sidecar
from server.project import Project
from server.settings import Settings
from server.web.app import create_app
from server.web.guard import MAX_UPLOAD, LoginLink

_LIMITS: dict[str, Any] = {
    "threads": 16,
    # A browser keeps six connections open. Only `poll` can watch that many.
    "connection_limit": 600,
    "asyncore_use_poll": True,
    # Waitress takes a whole body in, on disk, before we see it. Just past our limit, the refusal is still ours.
    "max_request_body_size": 2 * MAX_UPLOAD,
}


def serve(
    project: Project,
    host: str,
    port: int,
    ready: Callable[[str], None],
    *,
    watch_only: bool = False,
    login_link: LoginLink | None = None,
) -> None:
    """Serve until Ctrl-C or SIGTERM. `ready` is given the address once it answers; port 0 takes any that is free."""
    # By default a thread that wants the interpreter waits 5 ms each time, which adds up in a page's many small reads.
    sys.setswitchinterval(0.0005)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with Sidecar(project, watch_only=watch_only) as sidecar, _listen(host, port) as listener:
        app = create_app(sidecar, host=host, login_link=login_link)
        server = create_server(app, sockets=[listener], **_LIMITS, **_proxy_options(project.settings, host))
        ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
        server.run()


def _proxy_options(settings: Settings, host: str) -> dict[str, Any]:
    """Trust the proxy for the client's address, so that one stranger's failed logins do not count against everybody."""
    if settings.url is None:
        return {}
    address = settings.proxy or ("::1" if ":" in host else "127.0.0.1")
    return {"trusted_proxy": str(address), "trusted_proxy_headers": "x-forwarded-for"}


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UserError(
            "Cannot listen on %(address)s: %(cause)s.",
            address=f"{host}:{port}",
            cause=cause_of(error),
            terminal="Choose another with `--port`.",
        ) from None
