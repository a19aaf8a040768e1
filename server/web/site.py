"""The addresses under which the server is reached, and whether a request really comes from one of them."""

import ipaddress
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wrappers import Request


class Site:
    """`host` is what the server listens on, and `url` the address that people type, if that is another."""

    def __init__(self, host: str, url: str | None) -> None:
        public = urlsplit(url or "")
        self.prefix = public.path.rstrip("/")
        self.is_secure = public.scheme == "https"
        self._origin = url and _origin(url)
        machine = socket.gethostname().lower()
        self._names = {"localhost", host.lower(), machine, f"{machine}.local", public.hostname or "localhost"}

    def is_own_host(self, request: Request) -> bool:
        """Whether the `Host` is ours. Another site can point its name at us, but it cannot have our IP address."""
        name = (request.host.partition("]")[0][1:] if "]" in request.host else request.host.partition(":")[0]).lower()
        try:
            ipaddress.ip_address(name)
        except ValueError:
            return name in self._names
        return True

    def is_same_origin(self, request: Request) -> bool:
        """Whether one of our pages sent it, or no browser at all. A page cannot forge or hide these headers."""
        if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
            return False
        source = request.origin or request.referrer
        return not source or _origin(source) in {self._origin, _origin(request.host_url)} - {"", None}

    def mount(self, application: WSGIApplication) -> WSGIApplication:
        """The application under the prefix, whether or not the proxy takes that off."""

        def under_prefix(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            path = environ["PATH_INFO"]
            if f"{path}/".startswith(f"{self.prefix}/"):
                path = path.removeprefix(self.prefix)
            return application(environ | {"SCRIPT_NAME": self.prefix, "PATH_INFO": path or "/"}, start_response)

        return under_prefix if self.prefix else application


def _origin(url: str) -> str:
    """The scheme, host and port as a browser writes them; empty for what is no address."""
    try:
        parts = urlsplit(url.lower())
    except ValueError:
        return ""
    usual_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.removesuffix(usual_port)}" if parts.netloc else ""
