"""What every response gets: limits on what a browser does with it, caching, and compression."""

import base64
import gzip
import hashlib
import re
from functools import lru_cache

from flask import Response, request

#: In seconds: how long a browser keeps a file whose address changes with its content.
YEAR = 365 * 86400

_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'self'"
)
_INLINE_SCRIPT = re.compile(rb"<script(?![^>]*\bsrc=)[^>]*>(.*?)</script>", re.DOTALL)
_COMPRESSIBLE = re.compile(r"text/.*|.*(json|xml|javascript|ttf|font-sfnt)")
_WORTH_COMPRESSING = range(1000, 16_000_000)


def finalize_response(response: Response) -> Response:
    """Run after every request."""
    response.headers.setdefault("Content-Security-Policy", _policy(response))
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    if request.endpoint == "static" and "edition" in request.args and response.status_code == 200:
        response.headers["Cache-Control"] = f"private, max-age={YEAR}"
    elif "Cache-Control" not in response.headers:
        response.cache_control.no_store = True
    elif response.cache_control.public:
        response.cache_control.public, response.cache_control.private = False, True
    _compress(response)
    return response


def _policy(response: Response) -> str:
    if response.mimetype != "application/xhtml+xml" or response.direct_passthrough:
        return _POLICY
    # Brat's page holds no user's text. It needs its own inline scripts, and draws with inline styles.
    scripts = _INLINE_SCRIPT.findall(response.get_data().replace(b"\r\n", b"\n"))
    hashes = "".join(f" 'sha256-{base64.b64encode(hashlib.sha256(each).digest()).decode()}'" for each in scripts)
    return f"{_POLICY}; script-src 'self'{hashes}; style-src 'self' 'unsafe-inline'"


def _compress(response: Response) -> None:
    if not _COMPRESSIBLE.fullmatch(response.mimetype or "") or "Content-Encoding" in response.headers:
        return
    response.vary.add("Accept-Encoding")
    size = response.content_length or 0
    if response.status_code != 200 or size not in _WORTH_COMPRESSING or not request.accept_encodings["gzip"]:
        return
    response.direct_passthrough = False
    tag, _ = response.get_etag()
    response.set_data(_compress_static_file(response.get_data()) if tag else gzip.compress(response.get_data(), 1))
    response.content_encoding = "gzip"
    if tag:
        response.set_etag(tag, weak=True)


@lru_cache(64)
def _compress_static_file(content: bytes) -> bytes:
    return gzip.compress(content)
