"""A CRF for the target language alone, learnt from projected and done verses.

It reads folded words, so that it finds the same names in every spelling of the language.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from ner.documents import Document
from ner.model import Model
from ner.spans import Segment, Span, Suggestion, overlap
from ner.suggester import Progress, Setup
from ner.text import TextTask
from ner.types import Types
from projector.knowledge import Knowledge
from projector.learning import lesson_of
from projector.library import Entry, Library, Stretch
from projector.offers import offers
from projector.projection import project
from projector.unlabelled import proper_words

_VERSES_IN_A_DOCUMENT = 25
#: The size of the sample of projected verses that it learns from.
_PROJECTED = 4000


class Recogniser:
    def __init__(self, model: Model, types: Types, threshold: float) -> None:
        self._crf = TextTask(threshold=threshold).suggester(Setup(types))
        self._crf.use(model)

    def recognise(self, stretches: Sequence[Stretch]) -> list[list[Suggestion]]:
        """The names in each stretch, in the offsets of its document."""
        folded = [_folded(stretch) for stretch in stretches]
        found = []
        for stretch, (_, starts), names in zip(
            stretches, folded, self._crf.tag([text for text, _ in folded]), strict=True
        ):
            found.append([name._replace(span=_unfolded(stretch, starts, name.span)) for name in names])
        return found


def learn(entries: Sequence[Entry], library: Library, knowledge: Knowledge, progress: Progress) -> Model | None:
    """A recogniser, going on from that of `knowledge` if it has one; or none, if no name is known."""
    verses = _examples(entries, library, knowledge)
    if not any(names for _, names in verses):
        return None
    crf, size = TextTask().suggester(Setup(library.types)), _VERSES_IN_A_DOCUMENT
    crf.observe([_document(str(at), verses[at : at + size]) for at in range(0, len(verses), size)])
    if knowledge.recogniser:
        crf.use(knowledge.recogniser)
    return crf.learn(progress=progress)


def _examples(entries: Sequence[Entry], library: Library, knowledge: Knowledge) -> list[tuple[Stretch, list[Span]]]:
    """Translations whose names are all known: the done ones, and those where either side has no name left over."""
    source_names, target_names = (proper_words(library.readings.values(), side) for side in ("source", "target"))
    lesson = lesson_of([entry for entry in entries if not entry.done], _PROJECTED)
    found = [(entry.target, _marked(entry.target)) for entry in entries if entry.target and entry.done]
    for entry, picks in zip(lesson, project(lesson, library.vocabulary, knowledge), strict=True):
        source, target, mentions, _ = entry
        assert source and target
        offered = offers(entry, picks, (), library, knowledge)
        names = _marked(target) + [suggestion.span for suggestion in offered.suggestions]
        all_projected = not offered.unmatched and _covers([one.span for one in mentions], source, source_names)
        if all_projected or (names and _covers(names, target, target_names)):
            found.append((target, names))
    return found


def _marked(target: Stretch) -> list[Span]:
    return [mark.span for mark in target.reading.marks(target.first, target.after) if mark.whole]


def _covers(spans: list[Span], stretch: Stretch, proper: set[str]) -> bool:
    """Whether every word that looks like a name lies in one of the spans."""
    reading, first, after = stretch
    words = (reading.bounds(at, at + 1) for at in range(first, after) if reading.shapes[at] in proper)
    return all(any(overlap(word, span) for span in spans) for word in words)


def _folded(stretch: Stretch) -> tuple[str, list[int]]:
    """The folded words with spaces between them, and where each starts, and would start after the last."""
    shapes = stretch.reading.shapes[stretch.first : stretch.after]
    return " ".join(shapes), [0, *accumulate(len(shape) + 1 for shape in shapes)]


def _unfolded(stretch: Stretch, starts: list[int], span: Span) -> Span:
    first, after = bisect_right(starts, span.start) - 1, bisect_left(starts, span.end)
    return Span(*stretch.reading.bounds(stretch.first + first, stretch.first + after), span.type)


def _document(name: str, verses: Sequence[tuple[Stretch, list[Span]]]) -> Document:
    text, segments, spans = "", [], []
    for stretch, names in verses:
        line, starts = _folded(stretch)
        for span in names:
            first, after = (token - stretch.first for token in stretch.reading.range(span))
            spans.append(Span(starts[first], starts[after] - 1, span.type).shifted(len(text)))
        segments.append(Segment(len(text), len(text) + len(line)))
        text += line + "\n"
    return Document(name, text, tuple(segments), tuple(sorted(spans)), done=True)
