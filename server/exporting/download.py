"""An export as one file to download."""

import tempfile
import zipfile
from pathlib import Path
from typing import IO

from server.exporting.exporter import ExportOptions, export
from server.project import Collection


def packed_export(collection: Collection, options: ExportOptions) -> tuple[str, IO[bytes]]:
    """The name and content of a ZIP file with the corpus, its data card and a list of what stayed out, if anything did.

    The same corpus gives the same bytes. The caller closes the file, which removes it.
    """
    stem = collection.name.replace("/", "-")
    with tempfile.TemporaryDirectory(prefix="brat-assist-export-") as temporary:
        folder = Path(temporary).resolve()
        report = export(
            collection, options, folder / (stem + ("" if options.split else options.file_format().export_suffix))
        )
        if report.notes:
            (folder / "left-out.txt").write_text("".join(f"{note}\n" for note in report.notes), "utf-8", "replace")
        packed = tempfile.TemporaryFile()  # noqa: SIM115
        with zipfile.ZipFile(packed, "w") as archive:
            for path in sorted(path for path in folder.rglob("*") if path.is_file()):
                entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED, compresslevel=1)
    packed.seek(0)
    return f"{stem}-{options.format}{'.silver' * options.include_pending}.zip", packed
