"""Matching each verse's source with its translation, within one document or across a pair."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby

from ner.documents import Document
from ner.parallel import Passage, Verse
from ner.spans import Segment
from projector.corpus.layouts import HEADING, LINE, line_numbers, stem_and_language


def document_group(name: str) -> str:
    """What the documents that can be paired with one another have in common."""
    return stem_and_language(name)[0]


def verses(documents: Iterable[Document]) -> list[Verse]:
    """Every verse of these documents, by document name and then in text order.

    A source file with several translations has its verses listed once for each of them.
    """
    groups = defaultdict(list)
    for document in sorted(documents, key=lambda document: document.name):
        groups[document_group(document.name)].append(document)
    return [verse for members in groups.values() for verse in _group_verses(members)]


def _group_verses(members: list[Document]) -> Iterator[Verse]:
    sides = {document.name: {segment.side for segment in document.segments} for document in members}
    source = next((document for document in members if sides[document.name] == {"source"}), None)
    translations = {name for name, found in sides.items() if found == {"target"}}
    for document in members:
        if source and document.name in translations:
            yield from _pair_files(source, document)
        elif not (document is source and translations):
            yield from _pair_interleaved(document)


def _pair_interleaved(document: Document) -> Iterator[Verse]:
    waiting = None
    for segment in document.segments:
        passage = Passage(document, segment)
        if waiting and (segment.side == "source" or segment.reference != waiting.segment.reference):
            yield Verse(waiting.segment.reference, waiting, None)
            waiting = None
        if segment.side == "source":
            waiting = passage
        else:
            yield Verse(segment.reference, waiting, passage)
            waiting = None
    if waiting:
        yield Verse(waiting.segment.reference, waiting, None)


def _pair_files(source: Document, target: Document) -> Iterator[Verse]:
    """Segments that share a verse number, directly or through a range, make one verse."""
    source_keys, target_keys = _verse_keys(source.segments), _verse_keys(target.segments)
    by_line = [document.segments[0].reference.startswith(LINE) for document in (source, target)]
    if all(by_line):
        source_lines, target_lines = line_numbers(source.text), line_numbers(target.text)
        if len(source_lines) == len(target_lines) and source_lines[-1] != target_lines[-1]:
            # The files differ only in their blank lines.
            beside = dict(zip(target_lines, source_lines, strict=True))
            target_keys = [[("", 0, beside[keys[0][2]], 0)] for keys in target_keys]
    elif any(by_line) and len(source_keys) == len(target_keys):
        target_keys = source_keys
    first_key: dict[Hashable, Hashable] = {}
    for keys in sorted((keys for keys in source_keys + target_keys if len(keys) > 1), key=lambda keys: keys[0]):
        first_key |= dict.fromkeys(keys, first_key.get(keys[0], keys[0]))
    groups: dict[Hashable, tuple[list[Segment], list[Segment]]] = defaultdict(lambda: ([], []))
    for side, document, all_keys in ((1, target, target_keys), (0, source, source_keys)):
        keyed = zip((first_key.get(keys[0], keys[0]) for keys in all_keys), document.segments, strict=True)
        # A number that comes again later is another verse: joined to the first, it would swallow those between.
        repeats: Counter[Hashable] = Counter()
        for key, run in groupby(keyed, key=lambda pair: pair[0]):
            repeats[key] += 1
            groups[key, repeats[key]][side].extend(segment for _, segment in run)
    for sources, targets in groups.values():
        reference = min((run for run in (targets, sources) if run), key=len)[0].reference
        yield Verse(reference, _join_segments(source, sources), _join_segments(target, targets))


def _join_segments(document: Document, run: list[Segment]) -> Passage | None:
    return Passage(document, run[0]._replace(end=run[-1].end)) if run else None


def _verse_keys(segments: Sequence[Segment]) -> list[list[tuple[str, int, int, int]]]:
    """For each segment, the verses it covers, as (chapter, restarts of the numbering, verse, headings after it)."""
    keys: list[list[tuple[str, int, int, int]]] = []
    restarts = previous = headings = 0
    for segment in segments:
        if segment.reference == HEADING:
            headings += 1
            keys.append([("", restarts, previous, headings)])
            continue
        chapter, _, numbers = segment.reference.rpartition(":")
        first, *rest = map(int, re.findall(r"\d+", numbers) or ["0"])
        restarts += not chapter and first < previous and first <= 2
        previous, headings = max([first, *rest]), 0
        keys.append([(chapter, restarts, number, 0) for number in range(first, previous + 1)])
    return keys
