"""An export as one file to download."""

import tempfile
from pathlib import Path

from server.exporting.archive import archive
from server.exporting.exporter import ExportOptions, export
from server.project import Collection


def file_stem(collection: Collection) -> str:
    return collection.name.replace("/", "-")


def packed_export(collection: Collection, options: ExportOptions) -> tuple[str, bytes]:
    """The name and content of a ZIP file with the corpus, its data card and a list of what stayed out, if any did."""
    stem = file_stem(collection)
    with tempfile.TemporaryDirectory(prefix="brat-assist-export-") as temporary:
        folder = Path(temporary).resolve()
        report = export(
            collection, options, folder / (stem + ("" if options.split else options.file_format().export_suffix))
        )
        if report.notes:
            (folder / "left-out.txt").write_text("".join(f"{note}\n" for note in report.notes), "utf-8", "replace")
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    return f"{stem}-{options.format}{'.silver' * options.include_pending}.zip", archive(files)
