"""Addresses inside Brat's page."""

from urllib.parse import quote

from flask import url_for


def brat_url(path: str, focus: str = "") -> str:
    """Where Brat shows a document, given as `COLLECTION/NAME`, with an entity's ID or `START~END` highlighted."""
    return f"{url_for('brat.page')}#/{quote(path)}" + (f"?focus={quote(focus)}" if focus else "")
