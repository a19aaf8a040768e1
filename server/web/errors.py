"""The response to an error: a page for a person who navigated here, and `{"error": sentence}` for a script."""

from flask import Response, jsonify, make_response, render_template
from werkzeug.exceptions import HTTPException

from ner.errors import UserError
from ner.messages import Message
from server.documents.stable_files import DocumentMissing
from server.faults import explain
from server.web.guard import wants_page

#: For errors that bring no `Message`, such as those that werkzeug raises with an English description.
_STATUS_MESSAGES = {
    404: Message("There is no page at this address."),
    405: Message("This address does not take that kind of request."),
    413: Message("This request is too large. Send it in parts."),
    500: Message("An internal error occurred. The server's log has the details."),
}
_BAD_REQUEST = Message("The server cannot read this request. Reload the page.")


def error_response(error: Exception) -> Response:
    """Views give their own text as `abort(status, Message(…))`."""
    if isinstance(error, HTTPException):
        status = error.code or 500
        given: object = error.description
        message = given if isinstance(given, Message) else _STATUS_MESSAGES.get(status, _BAD_REQUEST)
    else:
        status = 404 if isinstance(error, DocumentMissing) else 400 if isinstance(error, UserError) else 503
        message = explain(error)
    body = render_template("error.html", message=message) if wants_page() else jsonify(error=message)
    return make_response(body, status)
