"""A CRF for the target language alone, learnt from projected and done verses.

It reads folded words, so that it finds the same names in every spelling of the language.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from ner.documents import Document
from ner.model import Model
from ner.spans import Segment, Span, Suggestion
from ner.suggester import Progress, Setup
from ner.text import TextTask
from ner.types import Types
from projector.library import Stretch

_VERSES_IN_A_DOCUMENT = 25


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


def learn(
    verses: Sequence[tuple[Stretch, list[Span]]], types: Types, earlier: Model | None, progress: Progress
) -> Model:
    """From verses and all their names, going on from an earlier recogniser if there is one."""
    crf = TextTask().suggester(Setup(types))
    size = _VERSES_IN_A_DOCUMENT
    crf.observe([_document(str(at), verses[at : at + size]) for at in range(0, len(verses), size)])
    if earlier:
        crf.use(earlier)
    return crf.learn(progress=progress)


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
