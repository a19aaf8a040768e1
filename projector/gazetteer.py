"""The gazetteer: the target language's names, as projection and annotators have found them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from projector.corpus.parallel import ParallelCorpus, TokenizedVerse, TokenRange
from projector.corpus.tokenized import NameMatcher, TokenBounds
from projector.model import KnownName, ProjectionModel
from projector.projection import Projection, project
from projector.suggestions import is_unmarked

#: How many occurrences the default gazetteer weights are worth.
_PRIOR_WEIGHT = 3.0

#: The names in a translation: for each range of tokens, its type, and its source's text if it has one.
_Names = dict[TokenBounds, tuple[str, str]]


def learn(
    sample: Sequence[TokenizedVerse], verses: Sequence[TokenizedVerse], corpus: ParallelCorpus, model: ProjectionModel
) -> dict[str, KnownName]:
    """The names projected in the sample, and those that people marked in any verse.

    Each is weighed by the share of its occurrences in those verses that are marked.
    """
    names_by_verse: dict[TokenRange, _Names] = {}
    for verse, projections in zip(sample, project(sample, corpus.vocabulary, model), strict=True):
        if verse.target:
            names_by_verse[verse.target] = _target_names(verse, projections)
    for verse in verses:
        target = verse.target
        if target and target not in names_by_verse and (target.document.done or target.annotations):
            names_by_verse[target] = _target_names(verse, [])
    entity_types: defaultdict[str, Counter[str]] = defaultdict(Counter)
    sources: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for target, names in names_by_verse.items():
        for tokens, (entity_type, source) in names.items():
            name = target.tokenized.name(*tokens)
            entity_types[name][entity_type] += 1
            sources[name][source] += bool(source)
    matcher = NameMatcher(entity_types)
    occurrences = Counter(
        name for target, names in names_by_verse.items() for _, name in _free_matches(matcher, target, names)
    )
    gazetteer = {}
    for name, counts in entity_types.items():
        entity_type, count = counts.most_common(1)[0]
        gazetteer[name] = KnownName(
            entity_type, round(count / (occurrences[name] + 0.5), 2), sources[name].most_common(1)[0][0]
        )
    return gazetteer


def fit_weights(done: Sequence[TokenizedVerse], corpus: ParallelCorpus, model: ProjectionModel) -> list[float]:
    """The gazetteer weights, moved towards how often done verses mark a known name that was not projected."""
    marked, expected = [_PRIOR_WEIGHT * usual for usual in model.gazetteer_weights], [_PRIOR_WEIGHT] * 2
    for verse, projections in zip(done, project(done, corpus.vocabulary, model), strict=True):
        source, target, mentions, _ = verse
        assert source and target
        names = _target_names(verse, projections)
        for tokens, name in _free_matches(model.matcher, target, names):
            known_name, (entity_type, origin) = model.gazetteer[name], names.get(tokens, ("", ""))
            if known_name.source and not origin:
                unmarked = is_unmarked(known_name.source, source, mentions)
                marked[unmarked] += entity_type == known_name.type
                expected[unmarked] += known_name.confidence
    return [round(min(times / whole, 1), 2) for times, whole in zip(marked, expected, strict=True)]


def _free_matches(matcher: NameMatcher, target: TokenRange, names: _Names) -> Iterator[tuple[TokenBounds, str]]:
    """The matcher's names in a translation, except those that overlap another of its `names`."""
    taken = {token for tokens in names for token in range(*tokens)}
    for start, end, name in matcher.find(target.tokenized.folded, target.first, target.stop):
        if (start, end) in names or taken.isdisjoint(range(start, end)):
            yield (start, end), name


def _target_names(verse: TokenizedVerse, projections: Sequence[Projection]) -> _Names:
    """The human spans and, unless the document is done, the likely projections that nobody has overruled."""
    assert verse.target
    tokenized, offset, stop = verse.target
    names = {
        (annotation.first, annotation.stop): (annotation.span.type, "")
        for annotation in tokenized.annotations(offset, stop)
        if annotation.whole
    }
    for mention, projection in zip(verse.mentions, projections, strict=False):
        tokens = offset + projection.first, offset + projection.stop
        allowed = not tokenized.document.done and tokenized.may_suggest(tokenized.bounds(*tokens))
        if verse.source and projection.probability > 0.5 and (allowed or tokens in names):
            entity_type = names[tokens][0] if tokens in names else mention.span.type
            names[tokens] = entity_type, verse.source.tokenized.text_at(mention.span)
    return names
