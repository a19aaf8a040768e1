"""Converting what an import reads."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ner.formats.format import Format
from ner.formats.labelled import Labelled
from ner.formats.prose.plain import split_sentences
from ner.formats.reading import Contents, InputFile
from ner.formats.records import Record
from ner.messages import Message, first_few
from ner.runtime.conversion import MENKSOFT_WORD, NOT_CONVERTED, Conversion
from ner.task import Task
from server.annotation.text_edits import moved_line
from server.importing.drafts import Draft, Drafts

_FILES_LISTED = 3


class ConvertedDrafts(Drafts):
    """Drafts whose text the task has converted."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task
        #: The labels of the files that were converted, and of those that still hold private-use letters.
        self._converted, self._left = dict[str, None](), dict[str, None]()

    def read(self, file: InputFile, format: Format) -> Contents:
        contents = super().read(file, format)
        segments = [
            new
            for each in contents.segments
            for new in (self._segments(each, file.label) if isinstance(each, Labelled) else [each])
        ]
        sets: dict[str, Sequence[Labelled]] = {
            annotator: [new for each in labelled for new in self._segments(each, file.label)]
            for annotator, labelled in contents.annotation_sets.items()
        }
        return replace(contents, segments=segments, annotation_sets=sets)

    def append(self, draft: Draft, label: str) -> None:
        """A Brat document whose spans do not fit stays as it is, so that they can still be repaired."""
        lines = draft.annotations.lines
        if (conversion := self._task.convert(draft.text)) and all(
            line.fits(draft.text) for line in lines if line.fragments
        ):
            text, self._converted[label] = conversion.text, None
            moved = (moved_line(line, conversion.map_bounds, text) if line.fragments else line for line in lines)
            draft = replace(draft, text=text, annotations=draft.annotations.with_lines(filter(None, moved)))
        elif not conversion and MENKSOFT_WORD.search(draft.text):
            self._left[label] = None
        super().append(draft, label)

    def conversion_notes(self) -> Iterator[Message]:
        if self._converted:
            yield Message(
                "Converted from Menksoft's encoding to Unicode, with any spans: %(files)s.",
                files=first_few([*self._converted], _FILES_LISTED),
            )
        if self._left:
            yield Message("%(files)s: %(note)s", files=first_few([*self._left], _FILES_LISTED), note=NOT_CONVERTED)

    def _segments(self, old: Labelled, label: str) -> list[Labelled]:
        """Prose is cut again, because its full stops can only now be read."""
        if not (conversion := self._task.convert(old.text)):
            return [old]
        self._converted[label] = None
        if old.unlabelled and not (old.records or old.reference):
            return [old._replace(text=each.text) for each in split_sentences([conversion.text])]
        return [
            old._replace(
                text=conversion.text,
                spans=[*map(conversion.map_span, old.spans)],
                records=[_converted_record(each, conversion) for each in old.records],
                confidences={conversion.map_span(span): value for span, value in old.confidences.items()},
            )
        ]


def _converted_record(record: Record, conversion: Conversion) -> Record:
    start, end = conversion.map_bounds((record.start, record.end))
    own = Conversion(
        conversion.text[start:end], [offset - start for offset in conversion.offsets[record.start : record.end + 1]]
    )
    tokens, spans = [*map(own.map_bounds, record.tokens)], [*map(own.map_span, record.spans)]
    return record._replace(start=start, length=end - start, tokens=tokens, spans=spans)
