"""Running the front under waitress until it is told to stop."""

import signal
import socket
import sys
from collections.abc import Callable

from waitress.server import create_server

from ner.errors import UserError
from server.live.sidecar import Sidecar
from server.project import Project
from server.web.app import create_app
from server.web.guard import Welcome


def serve(
    project: Project,
    host: str,
    port: int,
    ready: Callable[[str], None],
    *,
    watch_only: bool = False,
    welcome: Welcome | None = None,
) -> None:
    """Serve until Ctrl-C or SIGTERM. `ready` is given the address once it answers; port 0 takes any that is free."""
    # By default a thread that wants the interpreter waits 5 ms each time, which adds up in a page's many small reads.
    sys.setswitchinterval(0.0005)
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)
    with Sidecar(project, watch_only=watch_only) as sidecar, _listening(host, port) as listener:
        server = create_server(create_app(sidecar, host=host, welcome=welcome), sockets=[listener], threads=16)
        ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
        server.run()


def _listening(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UserError(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another with `--port`.") from None
