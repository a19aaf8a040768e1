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
from projector.corpus.capitals import inner_words, proper_words
from projector.corpus.parallel import ParallelCorpus, TokenizedVerse, TokenRange
from projector.model import ProjectionModel
from projector.projection import project
from projector.suggestions import suggest_for_verse
from projector.training import training_sample

_VERSES_IN_A_DOCUMENT = 25
#: The size of the sample of projected verses that it learns from.
_PROJECTED_VERSES = 4000


class Recogniser:
    def __init__(self, model: Model, types: Types, threshold: float) -> None:
        self._crf = TextTask(threshold=threshold).suggester(Setup(types))
        self._crf.use(model)

    def recognise(self, token_ranges: Sequence[TokenRange]) -> list[list[Suggestion]]:
        """The names in each range, in the offsets of its document."""
        folded_texts = [_folded_text(token_range) for token_range in token_ranges]
        found = []
        for token_range, (_, starts), names in zip(
            token_ranges, folded_texts, self._crf.tag([text for text, _ in folded_texts]), strict=True
        ):
            found.append([name._replace(span=_document_span(token_range, starts, name.span)) for name in names])
        return found


def learn(
    verses: Sequence[TokenizedVerse], corpus: ParallelCorpus, model: ProjectionModel, progress: Progress
) -> Model | None:
    """A recogniser, going on from that of `model` if it has one; or none, if no name is known."""
    examples = _build_examples(verses, corpus, model)
    if not any(names for _, names in examples):
        return None
    crf, size = TextTask().suggester(Setup(corpus.types)), _VERSES_IN_A_DOCUMENT
    crf.observe([_training_document(str(at), examples[at : at + size]) for at in range(0, len(examples), size)])
    if model.recogniser:
        crf.use(model.recogniser)
    return crf.learn(progress=progress)


def _build_examples(
    verses: Sequence[TokenizedVerse], corpus: ParallelCorpus, model: ProjectionModel
) -> list[tuple[TokenRange, list[Span]]]:
    """Translations whose names are all known: the done ones, and those where either side has no name left over."""
    source_names, target_names = (
        proper_words(inner_words(corpus.documents.values(), side, corpus.vocabulary)) for side in ("source", "target")
    )
    sample = training_sample([verse for verse in verses if not verse.done], _PROJECTED_VERSES)
    found = [(verse.target, _human_spans(verse.target)) for verse in verses if verse.target and verse.done]
    for verse, projections in zip(sample, project(sample, corpus.vocabulary, model), strict=True):
        source, target, mentions, _ = verse
        assert source and target
        suggested = suggest_for_verse(verse, projections, (), corpus, model)
        names = _human_spans(target) + [suggestion.span for suggestion in suggested.suggestions]
        all_projected = not suggested.unmatched and _covers_names([one.span for one in mentions], source, source_names)
        if all_projected or (names and _covers_names(names, target, target_names)):
            found.append((target, names))
    return found


def _human_spans(target: TokenRange) -> list[Span]:
    return [annotation.span for annotation in target.annotations if annotation.whole]


def _covers_names(spans: list[Span], token_range: TokenRange, proper: set[str]) -> bool:
    """Whether every word that looks like a name lies in one of the spans."""
    tokenized, first, stop = token_range
    words = (tokenized.bounds(at, at + 1) for at in range(first, stop) if tokenized.folded[at] in proper)
    return all(any(overlap(word, span) for span in spans) for word in words)


def _folded_text(token_range: TokenRange) -> tuple[str, list[int]]:
    """The folded words with spaces between them, and where each starts, and would start after the last."""
    folded = token_range.tokenized.folded[token_range.first : token_range.stop]
    return " ".join(folded), [0, *accumulate(len(word) + 1 for word in folded)]


def _document_span(token_range: TokenRange, starts: list[int], span: Span) -> Span:
    first, stop = bisect_right(starts, span.start) - 1, bisect_left(starts, span.end)
    return Span(*token_range.tokenized.bounds(token_range.first + first, token_range.first + stop), span.type)


def _training_document(name: str, examples: Sequence[tuple[TokenRange, list[Span]]]) -> Document:
    text, segments, spans = "", [], []
    for token_range, names in examples:
        line, starts = _folded_text(token_range)
        for span in names:
            first, stop = (token - token_range.first for token in token_range.tokenized.token_bounds(span))
            spans.append(Span(starts[first], starts[stop] - 1, span.type).shifted(len(text)))
        segments.append(Segment(len(text), len(text) + len(line)))
        text += line + "\n"
    return Document(name, text, tuple(segments), tuple(sorted(spans)), done=True)
