"""Documents in Brat's own format, which are taken byte for byte."""

from collections.abc import Sequence

from brat_plugin.standoff.annotations import Annotations
from ner.formats import BRAT
from ner.formats.reading import InputFile
from ner.messages import Message
from server.importing.drafts import Draft, Drafts


def add_brat_documents(drafts: Drafts, files: Sequence[InputFile], *, fixed_names: bool) -> list[InputFile]:
    """If there are annotation files among these, add every `.txt` with its own. Return the files of other formats."""
    standoff_files: dict[str, list[InputFile]] = {}
    for file in files:
        if file.suffix in BRAT.suffixes and file.suffix != ".conf":
            standoff_files.setdefault(file.name, []).append(file)
    texts = [file for file in files if file.suffix == ".txt" and standoff_files]
    for file in texts:
        own = standoff_files.pop(file.name, [])
        own = [each for each in own if each.suffix == ".ann"][:1] or own
        annotations = Annotations.parse(b"".join(map(_standoff, own)))
        drafts.append(Draft(file.name, file.exact_text(), annotations, bool(own), fixed_names), file.label)
    for orphan, *_ in standoff_files.values():
        drafts.notes.append(Message("Skipped %(file)s: it has no .txt beside it.", file=orphan.label))
    return [file for file in files if file.suffix not in BRAT.suffixes and not (texts and file.suffix == ".txt")]


def _standoff(file: InputFile) -> bytes:
    content = file.text().encode()
    return content if content.endswith(b"\n") or not content else content + b"\n"
