"""The export or release that a request asks for, for the dashboard and the API alike."""

import io
from dataclasses import fields

from flask import Response, request, send_file
from pydantic import TypeAdapter, ValidationError

from ner.errors import UserError
from server.exporting.download import file_stem, packed_export
from server.exporting.exporter import ExportOptions
from server.project import Collection
from server.releases import store
from server.tagger.file import SUFFIX
from server.tagger.packing import pack_tagger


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
    if options.is_tagger():
        return _attachment(
            file_stem(collection) + SUFFIX, pack_tagger(collection).to_bytes(), "application/octet-stream"
        )
    return _attachment(*packed_export(collection, options))


def release_download(collection: Collection, version: str) -> Response:
    return _attachment(f"{file_stem(collection)}-{version}.zip", store.find(collection, version).checked_bytes())


def _attachment(name: str, content: bytes, mimetype: str = "application/zip") -> Response:
    return send_file(io.BytesIO(content), mimetype, as_attachment=True, download_name=name)
