"""The suggestions for one verse's translation: the projected names, then known names that the source does not have."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ner.messages import Message, joined, plural
from ner.spans import Bounds, Source, Span, Suggestion, overlap
from ner.types import Types
from projector.corpus.parallel import Mention, ParallelCorpus, TokenizedVerse, TokenRange
from projector.corpus.tokenized import NameMatcher
from projector.corpus.vocabulary import fold
from projector.model import ProjectionModel
from projector.projection import Projection

#: The weight of a gazetteer name in a verse that has no source, or is too long.
_WITHOUT_SOURCE = 0.95
_MARKED = Message("marked elsewhere in the translation")
_REPEATED = Message("repeated in this verse")
_REPEATED_WEIGHT = 0.95


class VerseSuggestions(NamedTuple):
    suggestions: list[Suggestion]
    #: The source spans that have no counterpart.
    unmatched: list[Span]
    #: The projections of middling confidence, suggested or not.
    unsure: list[Suggestion]


def suggest_for_verse(
    verse: TokenizedVerse,
    projections: Sequence[Projection],
    recognised: Sequence[Suggestion],
    corpus: ParallelCorpus,
    model: ProjectionModel,
) -> VerseSuggestions:
    """`recognised` are the recogniser's names, for a verse with no source. The verse must have a translation."""
    source, target, mentions, pair = verse
    assert target
    projected = [
        _to_suggestion(source, target, mention, projection, corpus, model)
        for mention, projection in zip(mentions, projections, strict=False)
        if source
    ]
    remembered = list(_remembered_names(target, corpus))
    projected = _apply_trust((_widen(suggestion, remembered) for suggestion in projected), target, corpus)
    placed = {one.span.bounds for one in projected if one.confidence >= corpus.threshold}
    unprojected = [
        source.tokenized.text_at(mention.span)
        for mention, one in zip(mentions, projected, strict=False)
        if source and not mention.pending and one.confidence < corpus.threshold
    ]
    known = _apply_trust(
        [*gazetteer_suggestions(verse, corpus.types, model, placed, unprojected), *recognised], target, corpus
    )
    # Once a model has learnt a name, it can tell better than the memory whether the source leaves it out on purpose.
    fresh = (one for one in remembered if not (pair and _name(target, one) in model.gazetteer))
    repeated = _apply_trust(_repetitions(verse, projected, corpus.threshold), target, corpus)
    marked = corpus.target_memory.verdicts
    projected = model.conventions.apply(projected, target, marked)
    others = model.conventions.apply([*fresh, *known, *repeated], target, marked)
    if corpus.finder.non_names:
        others = [one for one in others if not _translates_non_name(_name(target, one), corpus, model)]
    chosen = select_suggestions(target, projected, others, corpus.threshold)
    unsure = [suggestion for suggestion in projected if 0.1 < suggestion.confidence < 0.9]
    return VerseSuggestions(chosen, _unmatched_sources(target, projected, chosen), unsure)


def select_suggestions(
    target: TokenRange, projected: list[Suggestion], others: Iterable[Suggestion], threshold: float
) -> list[Suggestion]:
    """The allowed candidates that do not overlap: the most confident projected ones, then the longest of the others."""
    chosen: list[Suggestion] = []
    taken: set[int] = set()
    for suggestion in (
        *sorted(projected, key=lambda one: -one.confidence),
        *sorted(others, key=lambda one: (one.span.start - one.span.end, -one.confidence)),
    ):
        bounds = suggestion.span.bounds
        if (
            suggestion.confidence >= threshold
            and taken.isdisjoint(range(*bounds))
            and target.tokenized.may_suggest(bounds)
        ):
            chosen.append(suggestion)
            taken.update(range(*bounds))
    return chosen


def _to_suggestion(
    source: TokenRange,
    target: TokenRange,
    mention: Mention,
    projection: Projection,
    corpus: ParallelCorpus,
    model: ProjectionModel,
) -> Suggestion:
    first, stop = target.first + projection.first, target.first + projection.stop
    confidence = projection.probability
    if mention.pending:
        # Where an annotator has passed over a name, only one that is well established is likely an oversight.
        confidence *= mention.pending.confidence ** (3 if source.tokenized.source_is_annotated else 1)
    entity_type = corpus.types.resolve(mention.span.type) or ""
    if model.type_overrides and (
        usual := model.type_overrides.get(f"{entity_type} {source.tokenized.name(*mention[:2])}")
    ):
        entity_type = corpus.types.resolve(usual) or entity_type
    name = source.tokenized.text_at(mention.span)
    reason = _reason(name, _grounds(projection), source_is_pending=bool(mention.pending))
    span = Span(*target.tokenized.bounds(first, stop), entity_type)
    return Suggestion(span, min(round(confidence, 2), 0.99), reason, Source(source.document.name, mention.span))


def _reason(name: str, grounds: Message, *, source_is_pending: bool) -> Message:
    if source_is_pending:
        return Message("from %(name)s (itself a suggestion): %(grounds)s", name=name, grounds=grounds)
    return Message("from %(name)s: %(grounds)s", name=name, grounds=grounds)


def _grounds(projection: Projection) -> Message:
    return _describe_grounds(
        projection.spelling > 0.999, projection.spelling > 0.3, int(projection.verses_together), projection.link > 0.5
    )


@lru_cache(maxsize=4096)
def _describe_grounds(same: bool, similar: bool, shared_verses: int, aligned: bool) -> Message:
    spelling = Message("same spelling") if same else Message("similar spelling")
    together = plural("together in %(count)s verse", "together in %(count)s verses", shared_verses)
    if similar:
        return joined([spelling, together], ", ") if shared_verses else spelling
    if shared_verses:
        return together
    return Message("the words around it match") if aligned else Message("a likely word in a likely place")


def _remembered_names(target: TokenRange, corpus: ParallelCorpus) -> Iterator[Suggestion]:
    tokenized, first, stop = target
    for start, end, name in corpus.target_memory.matcher.find(tokenized.folded, first, stop):
        entity_type, confidence, _ = corpus.target_memory.verdicts[name]
        if entity_type:
            yield Suggestion(Span(*tokenized.bounds(start, end), entity_type), confidence, _MARKED)


def _translates_non_name(name: str, corpus: ParallelCorpus, model: ProjectionModel) -> bool:
    """Whether it stands for a word that the lead says is no name."""
    known = model.gazetteer.get(name)
    return known is not None and corpus.vocabulary.names([known.source])[0] in corpus.finder.non_names


def _repetitions(verse: TokenizedVerse, projected: list[Suggestion], threshold: float) -> Iterator[Suggestion]:
    """The other places of a verse's projected and marked names, where a source would have a pronoun."""
    source, target, mentions, _ = verse
    assert target
    tokenized, first, stop = target
    names = {annotation[:2]: (annotation.span.type, 1.0, "") for annotation in target.annotations if annotation.whole}
    for mention, (span, confidence, *_) in zip(mentions, projected, strict=False):
        if source and confidence >= threshold:
            names.setdefault(tokenized.token_bounds(span), (span.type, confidence, source.tokenized.name(*mention[:2])))
    words = tokenized.folded[first:stop]
    starts = [tokenized.folded[start] for start, _ in names]
    for (start, end), (entity_type, confidence, original) in names.items():
        word = tokenized.folded[start]
        if words.count(word) == starts.count(word) or (name := tokenized.name(start, end)).islower():
            continue
        # If the source has the word once more and it is no name there, this may be its translation.
        if source and original and is_unmarked(original, source, [one._replace(pending=None) for one in mentions]):
            continue
        for at, until, _ in NameMatcher([name]).find(tokenized.folded, first, stop):
            if (at, until) not in names:
                span = Span(*tokenized.bounds(at, until), entity_type)
                yield Suggestion(span, round(_REPEATED_WEIGHT * confidence, 2), _REPEATED)


def gazetteer_suggestions(
    verse: TokenizedVerse,
    types: Types,
    model: ProjectionModel,
    placed: Container[Bounds] = (),
    unprojected: Sequence[str] = (),
) -> Iterator[Suggestion]:
    """The gazetteer's names that are not yet `placed`.

    `unprojected` are the source's names for which no counterpart was found. What stands for a part of one is likely
    a part of that counterpart, and no name by itself.
    """
    source, target, mentions, pair = verse
    assert target
    tokenized, first, stop = target
    for start, end, name in model.matcher.find(tokenized.folded, first, stop):
        known_name, bounds = model.gazetteer[name], tokenized.bounds(start, end)
        if bounds in placed:
            continue
        is_part = any(known_name.source != whole and f" {known_name.source} " in f" {whole} " for whole in unprojected)
        if not is_part and (entity_type := types.resolve(known_name.type)):
            weight = _WITHOUT_SOURCE
            if source and pair:
                weight = model.gazetteer_weights[is_unmarked(known_name.source, source, mentions)]
            confidence = round(known_name.confidence * weight, 2)
            reason = Message("stands for %(name)s elsewhere", name=known_name.source) if known_name.source else _MARKED
            yield Suggestion(Span(*bounds, entity_type), confidence, reason)


def is_unmarked(name: str, source: TokenRange, mentions: list[Mention]) -> bool:
    """Whether the name's last word occurs outside the human spans, with or without its capital."""
    word = fold(name.rpartition(" ")[2])
    tokenized, first, stop = source
    marked = sum(
        tokenized.name(mention.first, mention.stop).lower().split().count(word)
        for mention in mentions
        if not mention.pending
    )
    return tokenized.name(first, stop).lower().split().count(word) > marked


def _name(target: TokenRange, suggestion: Suggestion) -> str:
    return target.tokenized.name(*target.tokenized.token_bounds(suggestion.span))


def _apply_trust(suggestions: Iterable[Suggestion], target: TokenRange, corpus: ParallelCorpus) -> list[Suggestion]:
    """The suggestions, each discounted by how often people have rejected its name."""
    verdicts = corpus.target_memory.verdicts
    if not verdicts:
        return list(suggestions)
    judged = ((one, verdicts.get(_name(target, one))) for one in suggestions)
    return [
        one._replace(confidence=round(one.confidence * verdict.trust, 2)) if verdict else one for one, verdict in judged
    ]


def _widen(suggestion: Suggestion, remembered: list[Suggestion]) -> Suggestion:
    """Where annotators keep marking a longer name around the projected one, their bounds hold."""
    span = suggestion.span
    for known, confidence, *_ in remembered:
        if confidence >= 0.8 and known.type == span.type and known.start <= span.start and span.end <= known.end:
            return suggestion._replace(span=known)
    return suggestion


def _unmatched_sources(target: TokenRange, projected: list[Suggestion], chosen: list[Suggestion]) -> list[Span]:
    """A source span is matched by a span over its projection, or else by an unclaimed span of its type."""
    missing = [suggestion for suggestion in projected if suggestion not in chosen]
    if not missing:
        return []
    spare = [annotation.span for annotation in target.annotations]
    spare += [suggestion.span for suggestion in chosen if not suggestion.source]
    placed = spare + [suggestion.span for suggestion in chosen]
    missing = [one for one in missing if one.confidence < 0.1 or not any(overlap(one.span, span) for span in placed)]
    entity_types = [
        span.type for span in spare if not any(overlap(span, one.span) for one in projected if one not in missing)
    ]
    unmatched = []
    for suggestion in missing:
        if suggestion.span.type in entity_types:
            entity_types.remove(suggestion.span.type)
        elif suggestion.source:
            unmatched.append(suggestion.source.span)
    return unmatched
