"""Forms that are safe in an older tab, and safe to send twice.

A form that edits stored values carries what it showed, in `macros.shown_values(values)`, and its view asks `form_edits`
what to save. A form whose result is shown only once carries `macros.submission_key()`, and its view goes through
`submit_once`.
"""

import hashlib
import json
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from flask import abort, current_app, request, session
from werkzeug.wrappers import Response

from ner.messages import Message
from server.web.dashboard.pages import notify, redirect_to_same_page
from server.web.guard import current_account

T = TypeVar("T")
#: How long a submission is remembered, in seconds.
_REMEMBERED_FOR = 3600


class Edits(NamedTuple, Generic[T]):
    """The fields that a form's user changed."""

    to_save: dict[str, T]
    #: Those that have been given yet another value since the form was shown, and that keep it.
    conflicts: list[str]


def shown_values() -> dict[str, Any]:
    """The value of each field when the form was shown."""
    try:
        return dict(json.loads(request.form["shown"]))
    except (KeyError, ValueError, TypeError):
        abort(400, Message("This page is out of date. Reload it, and make your change again."))


def form_edits(sent: Mapping[str, T], stored: Mapping[str, T]) -> Edits[T]:
    """A three-way merge of what was shown, sent and is now stored. The caller holds a lock until it has saved."""
    shown = shown_values()
    changed = {key: value for key, value in sent.items() if value not in (shown.get(key), stored.get(key))}
    conflicts = [key for key in changed if stored.get(key) != shown.get(key)]
    return Edits({key: value for key, value in changed.items() if key not in conflicts}, conflicts)


def notify_conflicts(labels: Sequence[str | Message]) -> None:
    if labels:
        message = Message(
            "Changed elsewhere since you opened the page, and so not saved: %(fields)s. Look again before you save.",
            fields=labels,
        )
        notify(message, failed=True)


@dataclass
class Submission:
    """One filled-in form, however often it arrives. It is kept in memory only, since its result may be a secret."""

    began: float = field(default_factory=time.monotonic)
    lock: threading.Lock = field(default_factory=threading.Lock)
    done: bool = False
    #: Empty once it has been shown.
    result: Mapping[str, object] = field(default_factory=dict)


def submit_once(action: Callable[[], Mapping[str, object]]) -> Response:
    """Run the action unless this submission has run already, and lead to the page that calls `take_result`."""
    key = _fingerprint()
    submission = _submissions().setdefault(key, Submission())
    with submission.lock:
        if not submission.done:
            submission.result, submission.done = action(), True
        if submission.result:
            session["submission"] = [request.path, key]
        else:
            notify(Message("That was sent already, so nothing was changed this time."))
    return redirect_to_same_page()


def take_result() -> Mapping[str, object]:
    """The result of what this browser has just submitted to this page. It is given once."""
    path, key = session.get("submission", ("", ""))
    if path != request.path:
        return {}
    del session["submission"]
    submission = _submissions().get(key, Submission())
    result, submission.result = submission.result, {}
    return result


def _submissions() -> dict[str, Submission]:
    recent: dict[str, Submission] = current_app.extensions.setdefault("submissions", {})
    for key, submission in recent.copy().items():
        if time.monotonic() - submission.began > _REMEMBERED_FOR:
            recent.pop(key, None)
    return recent


def _fingerprint() -> str:
    """A digest that repeats only if one account sends the same fields and files from the same page load."""
    parts: list[object] = [current_account().name, request.path, request.form["once"], *request.form.lists()]
    for name, file in request.files.items(multi=True):
        parts.append((name, file.filename, hashlib.sha256(file.read()).digest()))
        file.seek(0)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
