"""The export that a request asks for, for the dashboard and the API alike."""

from dataclasses import fields

from flask import Response, request, send_file
from pydantic import TypeAdapter, ValidationError

from ner.errors import UserError
from server.exporting.download import packed_export
from server.exporting.exporter import ExportOptions
from server.project import Collection


def export_download(collection: Collection) -> Response:
    """The query's keys are the fields of `ExportOptions`."""
    known = [field.name for field in fields(ExportOptions)]
    if unknown := sorted(request.args.keys() - known):
        raise UserError("An export has no option `%(option)s`. Choose from: %(known)s.", option=unknown[0], known=known)
    try:
        options = TypeAdapter(ExportOptions).validate_python(request.args.to_dict())
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(
            "The option `%(option)s` is wrong.", option=first["loc"][0], terminal=f"{first['msg']}."
        ) from None
    name, content = packed_export(collection, options)
    return send_file(content, "application/zip", as_attachment=True, download_name=name)
