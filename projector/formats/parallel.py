"""Reading files into documents with two sides."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from ner.errors import UserError
from ner.formats import HTML, TEXT
from ner.formats.format import Format
from ner.formats.labelled import Labelled, Pair, lines_of
from ner.formats.reading import DocumentSink, InputFile, TypedFile
from ner.messages import Message
from projector.corpus import layouts
from projector.formats import TABLE, VerseFormat, chapters, editions, references
from projector.formats.references import VerseText
from projector.versification import reports
from projector.versification.matching import Edition, link_verses


class ParallelTextReader:
    """The `ParallelReader` that lays out each chapter as one interleaved document."""

    def read_file(self, sink: DocumentSink, file: InputFile, format: Format) -> None:
        if format is TEXT and _is_laid_out(file.name, text := file.text()):
            document = Labelled("\n".join(lines_of(text)), (), file.name, unlabelled=True)
            sink.add(document, file.label, fixed_name=True)
        elif isinstance(format, VerseFormat) and format.sides_reader:
            _add_chapters(sink, map(Edition, format.read_sides(file)), file.name, file.label)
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
        _add_chapters(sink, map(Edition, TABLE.read_sides(file, source, target)), file.name, file.label)

    def read_sides(self, sink: DocumentSink, sources: Sequence[TypedFile], targets: Sequence[TypedFile]) -> None:
        """Files with references are matched by those. Others are paired by name, and then line by line."""
        if editions.has_references([*sources, *targets]):
            source, target = (editions.read_edition(files, sink.notes) for files in (sources, targets))
            named = target.verses[0].file if target.verses else ""
            first = next((file for file, _ in targets if file.label == named), targets[0][0])
            _add_chapters(sink, (source, target), _stem(first), first.label)
            return
        for one, other in _pair_files(sources, targets):
            sides = _align_lines(_lines(sink, *one), _lines(sink, *other), one[0], other[0])
            _add_chapters(sink, map(Edition, sides), _stem(other[0]), other[0].label)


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
            _add_chapters(sink, map(Edition, sides), layouts.stem_and_language(name)[0] or file.name, file.label)


def _add_chapters(sink: DocumentSink, sides: Iterable[Edition], name: str, label: str) -> None:
    source, target = sides
    source = source._replace(verses=chapters.distinct_verses(source.verses))
    target = target._replace(verses=[verse for verse in chapters.distinct_verses(target.verses) if not verse.is_title])
    if not (source.verses and target.verses):
        sink.notes.append(Message("Skipped %(file)s: one side has no verses.", file=label))
        return
    links = link_verses(source, target)
    if not any(link.is_pair for link in links):
        raise UserError(
            "No verse of %(file)s has a source: its references start with %(reference)s, and those of "
            "%(source)s with %(source_reference)s. Name the books alike on both sides.",
            file=label,
            reference=str(target.verses[0].reference),
            source=source.verses[0].file,
            source_reference=str(source.verses[0].reference),
        )
    # The layout would take a verse that is a bare number for a verse's own.
    bare = [link for link in links if _is_bare_number(link.sources) or _is_bare_number(link.targets)]
    dropped = set(map(id, bare))
    links = [link for link in links if id(link) not in dropped]
    for chapter in chapters.build_chapters(links, name):
        sink.add(chapter, label, fixed_name=target.verses[0].reference.chapter != references.NO_CHAPTER)
    sink.notes += [*reports.pairing_notes(links, name), *reports.gap_notes(links, bare, name)]


def _is_bare_number(verses: Sequence[VerseText]) -> bool:
    return len(verses) == 1 and len(text := verses[0].content.text) < 20 and layouts.is_number_line(text)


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
