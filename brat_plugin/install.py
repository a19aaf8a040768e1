"""Putting the plugin into Brat's page: as it is served, or for good in a Brat that somebody else runs."""

import hashlib
import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from xml.sax.saxutils import quoteattr

from brat_plugin.host.process import PAGE
from ner.errors import UserError
from ner.runtime.files import write_atomically

STATIC = Path(__file__).with_name("static")
#: The plugin's texts in the annotator's language. It lies beside the scripts.
STRINGS = "strings.json"
#: Where the plugin's files go in somebody else's Brat.
FOLDER = "brat-assist-plugin"
_OPENING, _CLOSING = "<!-- brat-assist -->", "<!-- /brat-assist -->"
_TAGS = re.compile(f"{_OPENING}.*?{_CLOSING}".encode(), re.DOTALL)


def _plugin_files() -> dict[str, bytes]:
    """By their paths in the plugin's folder."""
    return {str(path.relative_to(STATIC)): path.read_bytes() for path in sorted(STATIC.rglob("*")) if path.is_file()}


def plugin_version() -> str:
    """A name that changes whenever one of the plugin's files does, so that browsers may keep them for good."""
    return hashlib.blake2b(b"".join(_plugin_files().values()), digest_size=6).hexdigest()


def with_plugin(page: bytes, address: str, account: str | None = None) -> bytes:
    """Brat's page, loading the plugin once from a relative address. With an account, the plugin uses our routes."""
    signed_in = "" if account is None else f" data-account={quoteattr(account)}"
    tags = (
        f'{_OPENING}<meta name="viewport" content="width=device-width, initial-scale=1"/>'
        f'<link rel="stylesheet" href="{address}/plugin.css"/><link rel="stylesheet" href="{address}/reading.css"/>'
        f'<script src="{address}/loader.js"{signed_in}></script>{_CLOSING}'
    )
    return _TAGS.sub(b"", page).replace(b"</head>", f"{tags}</head>".encode(), 1)


def install(brat: Path, strings: Mapping[str, str]) -> None:
    """Copy the plugin into a Brat, in place of any earlier copy, and make its page load it."""
    page, folder = _find_page(brat), brat / FOLDER / plugin_version()
    files = _plugin_files() | {STRINGS: json.dumps(strings).encode()}
    # The web server may be another user, who can read whatever is like Brat's own files.
    for made in sorted({folder.parent, *((folder / name).parent for name in files)}):
        made.mkdir(exist_ok=True)
        shutil.copymode(brat / "client", made)
    for name, content in files.items():
        write_atomically(folder / name, content, like=page)
    write_atomically(page, with_plugin(page.read_bytes(), f"{FOLDER}/{folder.name}"))
    for earlier in set(folder.parent.iterdir()) - {folder}:
        shutil.rmtree(earlier)


def remove(brat: Path) -> bool:
    """Leave a Brat byte for byte as it was before `install`, and say whether the plugin was there."""
    page = _find_page(brat)
    content, found = _TAGS.subn(b"", page.read_bytes())
    if found:
        write_atomically(page, content)
    if copied := (brat / FOLDER).exists():
        shutil.rmtree(brat / FOLDER)
    return bool(found) or copied


def _find_page(brat: Path) -> Path:
    page = brat / PAGE
    if not page.is_file() or not (brat / "client/src/dispatcher.js").is_file() or b"</head>" not in page.read_bytes():
        raise UserError(
            "%(folder)s is not a Brat. Name the folder that holds Brat's %(page)s and client/.", folder=brat, page=PAGE
        )
    return page.resolve()
