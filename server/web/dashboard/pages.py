"""What the dashboard's views share: rendering a collection's page, pagination, notices and redirects."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Generic, NamedTuple, TypeVar
from urllib.parse import quote, urlencode

from flask import flash, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from ner.errors import UserError
from ner.messages import Message
from server.documents.records import Action
from server.management.bin_entries import BinEntry
from server.project import Collection
from server.status import collection_status
from server.web.catalogue.languages import render_message
from server.web.guard import current_sidecar

T = TypeVar("T")


class Page(NamedTuple, Generic[T]):
    items: Sequence[T]
    number: int
    last: int
    total: int


def paginate(items: Sequence[T], size: int = 50) -> Page[T]:
    """The part that the request's `page` asks for, or the nearest that there is."""
    last = max(-(-len(items) // size), 1)
    number = min(max(request.args.get("page", 1, int), 1), last)
    return Page(items[(number - 1) * size : number * size], number, last, len(items))


def runner_errors(collection: Collection) -> list[Message]:
    """What keeps suggestions from the collection, or from some of its documents, at this moment."""
    runner = current_sidecar().runners.get(collection.name)
    return [each for each in (runner.trouble, *runner.failures()) if each] if runner else []


def count_problems(collection: Collection, status: Mapping[str, Any]) -> int:
    return len(status["problems"]) + len(runner_errors(collection))


def render_collection_page(template: str, collection: Collection, **values: object) -> str:
    return render_template(template, collection=collection, status=collection_status(collection), **values)


def notify(message: Message, *, failed: bool = False, undo: tuple[Collection, Action] | None = None) -> None:
    """Show a notice at the top of the next page, with a button that undoes an action if one is given."""
    _flash(
        message, "failed" if failed else "done", undo and url_for("history.undo", name=undo[0].name, action=undo[1].id)
    )


def notify_binned(message: Message, entry: BinEntry) -> None:
    """Show a notice with a button that restores an entry of the bin."""
    _flash(message, "done", url_for("bin.restore", identifier=entry.id))


def _flash(message: Message, kind: str, undo_address: str | None) -> None:
    # Notices travel in a cookie, which a browser drops if it is long.
    flash({"text": render_message(message)[:600], "undo": undo_address}, kind)  # type: ignore[arg-type]


@contextmanager
def notify_on_error() -> Iterator[None]:
    """Show a `UserError` as a notice on the next page, so that the user stays where they were working."""
    try:
        yield
    except UserError as error:
        notify(error.message, failed=True)


def redirect_to_same_page() -> Response:
    """After a form that was sent to its own page's address, that page again."""
    return redirect(url_for("overview.page") + current_path().lstrip("/"))


def current_path() -> str:
    """This page, as the `next` field of a form that leads back to it."""
    query = urlencode(request.args.to_dict())
    return quote(request.path) + (query and f"?{query}")


def redirect_back() -> Response:
    """To the page in the form's `next`, or else the address's, which cannot lead to another site."""
    next_path = request.form.get("next", request.args.get("next", "")).lstrip("/\\")
    return redirect(url_for("overview.page") + (next_path if next_path.isprintable() else ""))
