"""Learning a collection: its lexicon, spelling and signatures, the annotators' ways, and the names it holds."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar
from zlib import crc32

import numpy as np

from ner.suggester import Progress
from projector import decisions, glossary
from projector.alignment import Lexicon
from projector.batches import Batch, batches
from projector.knowledge import Knowledge, Stamp
from projector.library import Entry, Library
from projector.ranker import Weights, fit
from projector.signatures import Signatures
from projector.spelling import Spelling

#: Alignment is learnt from this many verses, and from those that a name needs to be seen `_SIGHTINGS` times.
_SAMPLE = 2500
_SIGHTINGS = 4
#: How firmly the ranker keeps to its shipped weights, and the most decided verses that re-weight it.
_STIFFNESS = 4.0
_DECIDED = 3000

_T = TypeVar("_T")


def stamp(library: Library) -> Stamp:
    readings = library.readings.values()
    return Stamp(
        sum(reading.text_checksum for reading in readings),
        sum(reading.decisions_checksum for reading in readings if reading.document.done),
        crc32(ascii((library.given, library.types.declared)).encode()),
        sum(len(reading.document.spans) + len(reading.document.rejected) for reading in readings),
    )


def learn(
    entries: Sequence[Entry], library: Library, prior: Weights, earlier: Knowledge | None, progress: Progress
) -> Knowledge:
    """Everything but the recogniser. The lexicon and spelling are kept from `earlier`, if it is given."""
    knowledge = from_text(entries, library, earlier, progress)
    progress("Learning from decisions", 0.6)
    decided = spread(list(filter(decisions.is_decided, entries)), _DECIDED)
    examples, retyped = decisions.study(decided, library, knowledge)
    knowledge = replace(knowledge, weights=fit(examples, prior, _STIFFNESS) if examples else prior, retyped=retyped)
    progress("Listing names", 0.7)
    knowledge = replace(knowledge, glossary=glossary.learn(lesson_of(entries), entries, library, knowledge))
    done = spread([entry for entry in entries if entry.pair and entry.done], _DECIDED)
    return replace(knowledge, second_pass=glossary.second_pass(done, library, knowledge))


def from_text(entries: Sequence[Entry], library: Library, earlier: Knowledge | None, progress: Progress) -> Knowledge:
    """What needs no label in the translation."""
    progress("Comparing signatures", 0)
    signatures = Signatures.learn(_batches(entries, library))
    progress("Aligning words", 0.15)
    if earlier:
        return Knowledge(stamp(library), earlier.lexicon, earlier.spelling, signatures)
    return Knowledge(stamp(library), *_alignment(list(_batches(lesson_of(entries), library))), signatures)


def _batches(entries: Sequence[Entry], library: Library) -> Iterator[Batch]:
    return batches([entry.pair for entry in entries if entry.pair], library.vocabulary)


def spread(items: Sequence[_T], most: int) -> list[_T]:
    """At most so many items, evenly spaced."""
    return list(items) if len(items) <= most else [items[index * len(items) // most] for index in range(most)]


def lesson_of(entries: Sequence[Entry], size: int = _SAMPLE) -> list[Entry]:
    """An even sample of the verses with both sides, and then those that rare names need."""
    paired = [entry for entry in entries if entry.pair]
    sample = set(spread(range(len(paired)), size))
    seen: Counter[str] = Counter()
    lesson = []
    for index in chain(sorted(sample), (index for index in range(len(paired)) if index not in sample)):
        source, _, mentions, _ = paired[index]
        names = {source.reading.name(mention.first, mention.after) for mention in mentions if source}
        if index in sample or any(seen[name] < _SIGHTINGS for name in names):
            seen.update(names)
            lesson.append(paired[index])
    return lesson


def _alignment(lesson: list[Batch]) -> tuple[Lexicon, Spelling]:
    """The lexicon, and the spelling rules that the names it links show."""
    plain = Spelling({})
    if not lesson:
        return Lexicon(), plain
    compared = [(batch, plain.similarity(batch)) for batch in lesson]
    lexicon = Lexicon.learn(compared)
    linked: list[Iterable[tuple[str, str]]] = []
    for batch, similarity in spread(compared, 8):
        links = lexicon.align(batch, similarity)
        verse, i, j = np.nonzero((links.forward * links.backward > 0.5) & (similarity > 0))
        forms = batch.source.forms[verse, i], batch.target.forms[verse, j]
        linked.append(zip(batch.spellings[forms[0]], batch.spellings[forms[1]], strict=True))
    return lexicon, Spelling.learn(chain.from_iterable(linked))
