"""Reading files into documents with two sides."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from ner.errors import UserError
from ner.formats import HTML, TEXT
from ner.formats.format import Format
from ner.formats.labelled import Labelled, Pair, lines_of
from ner.formats.reading import DocumentSink, InputFile, TypedFile
from ner.messages import Message, joined
from projector.corpus import layouts
from projector.formats import TABLE, VerseFormat, chapters, references
from projector.formats.references import VerseText

_BOOKS_LISTED = 70
_BARE_NUMBERS = Message("verses that are only a number")


class ParallelTextReader:
    """The `ParallelReader` that lays out each chapter as one interleaved document."""

    def read_file(self, sink: DocumentSink, file: InputFile, format: Format) -> None:
        if format is TEXT and _is_laid_out(file.name, text := file.text()):
            document = Labelled("\n".join(lines_of(text)), (), file.name, unlabelled=True)
            sink.add(document, file.label, fixed_name=True)
        elif isinstance(format, VerseFormat) and format.sides_reader:
            _add_chapters(sink, *format.read_sides(file), file.name, file.label)
        else:
            segments = sink.read(file, format).segments
            pairs = [each for each in segments if isinstance(each, Pair)]
            if len(pairs) < len(segments):
                raise UserError(
                    "%(file)s holds one language, and this collection is for parallel text.",
                    file=file.label,
                    terminal="Give both sides, as `--source FILE --target FILE`.",
                    page=Message("Upload both the source and the translation."),
                )
            _add_pairs(sink, pairs, file)

    def read_columns(self, sink: DocumentSink, file: InputFile, source: str, target: str) -> None:
        _add_chapters(sink, *TABLE.read_sides(file, source, target), file.name, file.label)

    def read_sides(self, sink: DocumentSink, sources: Sequence[TypedFile], targets: Sequence[TypedFile]) -> None:
        """Files with references are matched by those. Others are paired by name, and then line by line."""
        unreferenced = [file for file, format in (*sources, *targets) if not isinstance(format, VerseFormat)]
        if not unreferenced:
            first = targets[0][0]
            _add_chapters(sink, list(_verses(sources)), list(_verses(targets)), _stem(first), first.label)
        elif len(unreferenced) < len(sources) + len(targets):
            raise UserError(
                "%(file)s has no verse references, and other files of this import have. "
                "Start each line with one and a tab, as in `MAT 2:1`.",
                file=unreferenced[0].label,
            )
        else:
            for source, target in _pair_files(sources, targets):
                sides = _align_lines(_lines(sink, *source), _lines(sink, *target), source[0], target[0])
                _add_chapters(sink, *sides, _stem(target[0]), target[0].label)


def _verses(files: Sequence[TypedFile]) -> Iterator[VerseText]:
    for file, format in files:
        if isinstance(format, VerseFormat):
            yield from format.read_verses(file)


def _lines(sink: DocumentSink, file: InputFile, format: Format) -> list[Labelled]:
    """One side of line-aligned text, with its blank lines."""
    if format is HTML:
        raise UserError(
            "%(file)s is a web page, whose lines match no other's. Save its verses as plain text.", file=file.label
        )
    if format is not TEXT:
        return sink.read(file, format).targets()
    lines = lines_of(file.text())
    return [Labelled(line.strip(" \t"), unlabelled=True) for line in (lines if lines[-1] else lines[:-1])]


def _add_pairs(sink: DocumentSink, pairs: Sequence[Pair], file: InputFile) -> None:
    """Add verses that come paired already, as an export of parallel text has them."""
    for name, group in groupby(pairs, key=lambda pair: pair.target.document):
        listed = list(group)
        if name and all(layouts.is_number_line(pair.target.reference) for pair in listed):
            verses = [(pair.target.reference, *pair) for pair in listed]
            sink.add(chapters.lay_out(verses, name), file.label, fixed_name=True)
        else:
            sides = _align_lines([pair.source for pair in listed], [pair.target for pair in listed], file, file)
            _add_chapters(sink, *sides, layouts.stem_and_language(name)[0] or file.name, file.label)


def _add_chapters(
    sink: DocumentSink, source: Sequence[VerseText], target: Sequence[VerseText], name: str, label: str
) -> None:
    matching = chapters.match(source, target, name)
    translated = sum(bool(verse.content.text.strip()) for verse in target)
    if matching.target_only.total() >= translated and source and target:
        raise UserError(
            "No verse of %(file)s has a source: its references start with %(reference)s, and those of "
            "%(source)s with %(source_reference)s. Name the books alike on both sides.",
            file=label,
            reference=str(target[0].reference),
            source=source[0].file,
            source_reference=str(source[0].reference),
        )
    if not (source and translated):
        sink.notes.append(Message("Skipped %(file)s: one side has no verses.", file=label))
        return
    for chapter in matching.chapters:
        sink.add(chapter, label, fixed_name=target[0].reference.chapter != references.NO_CHAPTER)
    if count := matching.source_only.total():
        books = _counts_by_book(matching.source_only)
        sink.notes.append(
            Message(
                "Verses that have no translation, and were left out: %(count)s (%(books)s).", count=count, books=books
            )
        )
    if count := matching.target_only.total():
        books = _counts_by_book(matching.target_only)
        sink.notes.append(
            Message(
                "Verses that have no source, and came in without one: %(count)s (%(books)s).", count=count, books=books
            )
        )
    sink.left_out[_BARE_NUMBERS] += matching.bare_numbers


def _counts_by_book(counts: Counter[str]) -> list[Message | str]:
    books = [joined((book, count)) for book, count in counts.items() if count]
    return [*books[:_BOOKS_LISTED], *["…"] * (len(books) > _BOOKS_LISTED)]


def _is_laid_out(name: str, text: str) -> bool:
    """Whether it is interleaved already, or one file of a pair."""
    return bool(layouts.stem_and_language(name)[1]) or any(map(layouts.is_number_line, lines_of(text)))


def _stem(file: InputFile) -> str:
    return layouts.stem_and_language(file.name)[0]


def _pair_files(sources: Sequence[TypedFile], targets: Sequence[TypedFile]) -> list[tuple[TypedFile, TypedFile]]:
    if len(sources) == len(targets) == 1:
        return [(sources[0], targets[0])]
    counts = [Counter(_stem(file) for file, _ in side) for side in (sources, targets)]
    for file, _ in (*sources, *targets):
        if (counts[0][_stem(file)], counts[1][_stem(file)]) != (1, 1):
            raise UserError(
                "%(file)s needs exactly one file of its name on the other side. Rename or remove it.", file=file.label
            )
    ordered = (sorted(side, key=lambda each: _stem(each[0])) for side in (sources, targets))
    return list(zip(*ordered, strict=True))


def _align_lines(
    first: list[Labelled], second: list[Labelled], source: InputFile, target: InputFile
) -> tuple[list[VerseText], list[VerseText]]:
    """Line by line. Blank lines count unless the files differ in length by those alone."""
    filled = [[line for line in side if line.text.strip()] for side in (first, second)]
    ends = [max((index for index, line in enumerate(side) if line.text.strip()), default=0) for side in (first, second)]
    if len(first) != len(second) and ends[0] != ends[1]:
        if len(filled[0]) != len(filled[1]):
            raise UserError(
                "%(source)s has %(source_lines)d lines and %(target)s has %(target_lines)d, and no references match "
                "them. Make them equally long, or start each line with a reference and a tab.",
                source=source.label,
                source_lines=len(filled[0]),
                target=target.label,
                target_lines=len(filled[1]),
            )
        first, second = filled
    return _number_lines(first, source.label), _number_lines(second, target.label)


def _number_lines(lines: Sequence[Labelled], label: str) -> list[VerseText]:
    return [VerseText(references.line_reference(number), line, label, number) for number, line in enumerate(lines, 1)]
