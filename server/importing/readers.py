"""Telling what each file is, and reading it into drafts."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice
from typing import Literal

from brat_plugin.marks import Annotations
from ner.errors import UserError
from ner.formats import conll, jsonl, plain, saved
from ner.formats.labelled import Labelled, Pair, lines_of
from projector.corpus import layouts
from projector.formats import chapters, references, usfm, verse_tables
from projector.formats.references import Entry
from server.importing.drafts import MAX_SENTENCES, Draft, Reading
from server.importing.inputs import Input

Format = Literal["text", "html", "jsonl", "conll", "usfm", "table"]
_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys((*saved.PAGES, *saved.BUNDLES), "html"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".conll", ".conllu", ".bio", ".iob", ".iob2", ".bioes"), "conll"),
    **dict.fromkeys((".usfm", ".sfm", ".ptx"), "usfm"),
}
_BRAT = (".ann", ".a1", ".a2")
_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)
_BOOKS_LISTED = 70


class Reader(Reading):
    """`parallel` says whether the collection holds parallel text. `form` overrides what the files seem to be."""

    def __init__(self, *, parallel: bool, form: Format | None, encoding: str | None) -> None:
        super().__init__()
        self._parallel, self._form, self._encoding = parallel, form, encoding

    def brat_documents(self, files: Sequence[Input]) -> list[Input]:
        """Take the documents of a Brat folder byte for byte, and return the other files."""
        annotations: dict[str, list[Input]] = {}
        for file in files:
            if file.suffix in _BRAT:
                annotations.setdefault(file.name, []).append(file)
        texts = [file for file in files if file.suffix == ".txt" and annotations]
        for file in texts:
            own = annotations.pop(file.name, [])
            own = [each for each in own if each.suffix == ".ann"][:1] or own
            content = b"".join(self._standoff(each) for each in own)
            marks = Annotations.parse(content)
            self.keep(Draft(file.name, file.exact_text(self._encoding), marks, bool(own), self._parallel), file.label)
        self.notes += [f"Skipped {found[0].label}: it has no .txt beside it." for found in annotations.values()]
        return [
            file for file in files if file.suffix not in (*_BRAT, ".conf") and not (texts and file.suffix == ".txt")
        ]

    def document(self, file: Input, source: str = "", target: str = "") -> None:
        """A file that stands by itself. `source` and `target` name the columns of a table."""
        form = "table" if source or target else self._format(file)
        if form == "jsonl":
            records = jsonl.read(file.text(self._encoding), file.label)
            self._pairs([each for each in records if isinstance(each, Pair)], file)
            self._sentences([each for each in records if isinstance(each, Labelled)], file)
        elif form == "conll":
            self._sentences(self._tagged(file), file)
        elif form == "html":
            self._page(file)
        elif form == "text" and self._parallel and _is_laid_out(file.name, text := file.text(self._encoding)):
            self.add(Labelled("\n".join(lines_of(text)), (), file.name, raw=True), file.label, named=True)
        elif form == "text":
            self._prose([file.text(self._encoding)], file)
        elif form == "table" and self._parallel:
            sides = verse_tables.read_sides(file.text(self._encoding), file.label, source, target)
            self._match(*sides, file.name, file.label)
        else:
            self._sentences([entry.content._replace(document=_chapter(entry)) for entry in self._verses(file)], file)

    def sides(self, sources: Sequence[Input], targets: Sequence[Input]) -> None:
        """Files with references are matched by those. Others are paired by name, and then line by line."""
        forms = {file: self._format(file) for file in (*sources, *targets)}
        aligned = [[file for file in side if forms[file] not in ("usfm", "table")] for side in (sources, targets)]
        if not any(aligned):
            verses = [[entry for file in side for entry in self._verses(file)] for side in (sources, targets)]
            self._match(verses[0], verses[1], _stem(targets[0]), targets[0].label)
        elif len(aligned[0]) < len(sources) or len(aligned[1]) < len(targets):
            loose = (aligned[0] or aligned[1])[0]
            raise UserError(
                f"{loose.label} has no verse references, and other files of this import have. "
                "Start each line with one and a tab, as in `MAT 2:1`."
            )
        else:
            for source, target in _partners(sources, targets):
                self._match(
                    *_in_step(self._lines(source), self._lines(target), source, target), _stem(target), target.label
                )

    def _format(self, file: Input) -> Format:
        if form := self._form or _BY_SUFFIX.get(file.suffix) or ("html" if _PAGE.match(file.content) else None):
            return form
        text = file.text(self._encoding)
        if re.match(r'\s*\{\s*"', text):
            return "jsonl"
        if usfm.is_usfm(text):
            return "usfm"
        if conll.is_conll(text):
            return "conll"
        return "table" if file.suffix in (".csv", ".tsv", ".tab") or verse_tables.has_references(text) else "text"

    def _standoff(self, file: Input) -> bytes:
        content = file.text(self._encoding).encode()
        return content if content.endswith(b"\n") or not content else content + b"\n"

    def _tagged(self, file: Input) -> list[Labelled]:
        silver = ".silver." in file.path.name.lower()
        return [each._replace(silver=silver) for each in conll.read(file.text(self._encoding), file.label)]

    def _verses(self, file: Input) -> list[Entry]:
        read = usfm.read if self._format(file) == "usfm" else verse_tables.read_side
        return read(file.text(self._encoding), file.label)

    def _page(self, file: Input) -> None:
        from ner.formats import html

        encoding = self._encoding or saved.declared_encoding(file.content, file.encoding)
        paragraphs = html.article(file.text(encoding), file.label)
        if not paragraphs:
            self.notes.append(f"Skipped {file.label}: no article was found in it.")
        self._prose(paragraphs, file)

    def _prose(self, paragraphs: Sequence[str], file: Input) -> None:
        lines = islice(plain.sentence_lines(paragraphs), MAX_SENTENCES + 1)
        self._sentences([Labelled(line, raw=True) for line in lines], file)

    def _lines(self, file: Input) -> list[Labelled]:
        """One side of line-aligned text, with its blank lines."""
        form = self._format(file)
        if form == "conll":
            return self._tagged(file)
        text = file.text(self._encoding)
        if form == "jsonl":
            return [each.target if isinstance(each, Pair) else each for each in jsonl.read(text, file.label)]
        if form == "html":
            raise UserError(f"{file.label} is a web page, whose lines match no other's. Save its verses as plain text.")
        lines = lines_of(text)
        return [Labelled(line.strip(" \t"), raw=True) for line in (lines if lines[-1] else lines[:-1])]

    def _sentences(self, sentences: Sequence[Labelled], file: Input) -> None:
        if sentences and self._parallel:
            raise UserError(
                f"{file.label} holds one language, and this collection is for parallel text. "
                "Give both sides, as `--source FILE --target FILE`."
            )
        self.add_sentences(sentences, file.name, file.label)

    def _pairs(self, pairs: Sequence[Pair], file: Input) -> None:
        """What `export --format parallel` wrote. A collection in one language takes the translation."""
        if not self._parallel:
            self.add_sentences((pair.target for pair in pairs), file.name, file.label)
            return
        for name, group in groupby(pairs, key=lambda pair: pair.target.document):
            listed = list(group)
            if name and all(layouts.is_number_line(pair.target.reference) for pair in listed):
                verses = [(pair.target.reference, *pair) for pair in listed]
                self.add(chapters.document(verses, name), file.label, named=True)
            else:
                sides = ([pair.source for pair in listed], [pair.target for pair in listed])
                self._match(*_in_step(*sides, file, file), layouts.stem_and_language(name)[0] or file.name, file.label)

    def _match(self, source: Sequence[Entry], target: Sequence[Entry], name: str, label: str) -> None:
        matching = chapters.match(source, target, name)
        translated = sum(bool(entry.content.text.strip()) for entry in target)
        if matching.target_only.total() >= translated and source and target:
            raise UserError(
                f"No verse of {label} has a source: its references start with {target[0].reference}, and those of "
                f"{source[0].file} with {source[0].reference}. Name the books alike on both sides."
            )
        if not (source and translated):
            self.notes.append(f"Skipped {label}: one side has no verses.")
            return
        for chapter in matching.chapters:
            self.add(chapter, label, named=target[0].reference.chapter != references.NO_CHAPTER)
        self.notes += _by_book("have no translation, and were left out", matching.source_only)
        self.notes += _by_book("have no source, and came in without one", matching.target_only)
        self.left_out["verses that are only a number"] += matching.bare_numbers


def _by_book(what: str, counts: Counter[str]) -> list[str]:
    books = [f"{book} {count:,}" for book, count in counts.items() if count]
    listed = ", ".join(books[:_BOOKS_LISTED]) + ", …" * (len(books) > _BOOKS_LISTED)
    return [f"Verses that {what}: {counts.total():,} ({listed})."] if books else []


def _is_laid_out(name: str, text: str) -> bool:
    """Whether it is interleaved already, or one file of a pair."""
    return bool(layouts.stem_and_language(name)[1]) or any(map(layouts.is_number_line, lines_of(text)))


def _chapter(entry: Entry) -> str:
    book, chapter, *_ = entry.reference
    return "" if chapter == references.NO_CHAPTER else f"{book}-{chapter:03}"


def _stem(file: Input) -> str:
    return layouts.stem_and_language(file.name)[0]


def _partners(sources: Sequence[Input], targets: Sequence[Input]) -> list[tuple[Input, Input]]:
    if len(sources) == len(targets) == 1:
        return [(sources[0], targets[0])]
    counts = Counter(map(_stem, sources)), Counter(map(_stem, targets))
    for file in (*sources, *targets):
        if (counts[0][_stem(file)], counts[1][_stem(file)]) != (1, 1):
            raise UserError(f"{file.label} needs exactly one file of its name on the other side. Rename or remove it.")
    return list(zip(sorted(sources, key=_stem), sorted(targets, key=_stem), strict=True))


def _in_step(
    first: list[Labelled], second: list[Labelled], source: Input, target: Input
) -> tuple[list[Entry], list[Entry]]:
    """Line by line. Blank lines count unless the files differ in length by those alone."""
    filled = [[line for line in side if line.text.strip()] for side in (first, second)]
    ends = [max((index for index, line in enumerate(side) if line.text.strip()), default=0) for side in (first, second)]
    if len(first) != len(second) and ends[0] != ends[1]:
        if len(filled[0]) != len(filled[1]):
            raise UserError(
                f"{source.label} has {len(filled[0])} lines and {target.label} has {len(filled[1])}, and no "
                "references match them. Make them equally long, or start each line with a reference and a tab."
            )
        first, second = filled
    return _running(first, source.label), _running(second, target.label)


def _running(lines: Sequence[Labelled], label: str) -> list[Entry]:
    return [Entry(references.running(number), line, label, number) for number, line in enumerate(lines, 1)]
