"""What the dashboard's views share: a collection's frame, long lists cut into pages, and telling what happened."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Generic, NamedTuple, TypeVar
from urllib.parse import quote, urlencode

from flask import flash, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from ner.errors import UserError
from server.documents.records import Action
from server.faults import explain
from server.project import Collection
from server.status import collection_status
from server.web.guard import sidecar
from server.web.languages import shown

T = TypeVar("T")


class Page(NamedTuple, Generic[T]):
    items: Sequence[T]
    number: int
    last: int
    total: int


def paged(items: Sequence[T], size: int = 50) -> Page[T]:
    """The part that the request's `page` asks for, or the nearest that there is."""
    last = max(-(-len(items) // size), 1)
    number = min(max(request.args.get("page", 1, int), 1), last)
    return Page(items[(number - 1) * size : number * size], number, last, len(items))


def troubles(collection: Collection) -> list[str]:
    """What keeps suggestions from the collection, or from some of its documents, at this moment."""
    runner = sidecar().runners.get(collection.name)
    return [each for each in (runner.trouble, *runner.failures()) if each] if runner else []


def collection_page(template: str, collection: Collection, **values: object) -> str:
    status = collection_status(collection)
    return render_template(template, collection=collection, status=status, troubles=troubles(collection), **values)


def tell(sentence: str, *, failed: bool = False, undo: tuple[Collection, Action] | None = None) -> None:
    """Say something at the top of the next page, with a button that takes a step back if one is given."""
    address = undo and url_for("history.undo", name=undo[0].name, action=undo[1].id)
    # Messages travel in a cookie, which a browser drops if it is long.
    flash({"text": sentence[:600], "undo": address}, "failed" if failed else "done")  # type: ignore[arg-type]


@contextmanager
def telling_refusals() -> Iterator[None]:
    """Show a refusal on the next page, so that whoever asked stays where they were working."""
    try:
        yield
    except UserError as error:
        tell(shown(explain(error)), failed=True)


def same_page() -> Response:
    """After a form that was sent to its own page's address, that page again."""
    return redirect(url_for("overview.page") + here().lstrip("/"))


def here() -> str:
    """This page, as the `next` field of a form that leads back to it."""
    query = urlencode(request.args.to_dict())
    return quote(request.path) + (query and f"?{query}")


def go_back() -> Response:
    """To the page in the form's `next`, or else the address's, which cannot lead to another site."""
    onward = request.form.get("next", request.args.get("next", "")).lstrip("/\\")
    return redirect(url_for("overview.page") + (onward if onward.isprintable() else ""))
