"""The target language's names as projection and annotators have found them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from projector.knowledge import Gloss, Knowledge
from projector.library import Entry, Library, Stretch
from projector.offers import is_unmarked
from projector.projection import Pick, project
from projector.readings import Finder, Range

#: How many occurrences the usual weights of the second pass are worth.
_PRIOR_WEIGHT = 3.0

#: The names in a translation: for each range of tokens, its type, and its source's text if it has one.
_Names = dict[Range, tuple[str, str]]


def learn(
    lesson: Sequence[Entry], entries: Sequence[Entry], library: Library, knowledge: Knowledge
) -> dict[str, Gloss]:
    """The names projected in the lesson, and those that people marked in any entry.

    Each is weighed by the share of its occurrences in those verses that are marked.
    """
    verses: dict[Stretch, _Names] = {}
    for entry, picks in zip(lesson, project(lesson, library.vocabulary, knowledge), strict=True):
        if entry.target:
            verses[entry.target] = _names(entry, picks)
    for entry in entries:
        target = entry.target
        if target and target not in verses and (target.reading.document.done or target.reading.marks(*target[1:])):
            verses[target] = _names(entry, [])
    kinds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    sources: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for target, names in verses.items():
        for tokens, (kind, source) in names.items():
            name = target.reading.name(*tokens)
            kinds[name][kind] += 1
            sources[name][source] += bool(source)
    finder = Finder(kinds)
    occurrences = Counter(name for target, names in verses.items() for _, name in _alone(finder, target, names))
    glossary = {}
    for name, counts in kinds.items():
        kind, count = counts.most_common(1)[0]
        glossary[name] = Gloss(kind, round(count / (occurrences[name] + 0.5), 2), sources[name].most_common(1)[0][0])
    return glossary


def second_pass(done: Sequence[Entry], library: Library, knowledge: Knowledge) -> list[float]:
    """`Knowledge.second_pass`, moved towards how often these done verses mark a known name that no pick gives."""
    marked, expected = [_PRIOR_WEIGHT * usual for usual in knowledge.second_pass], [_PRIOR_WEIGHT] * 2
    for entry, picks in zip(done, project(done, library.vocabulary, knowledge), strict=True):
        source, target, mentions, _ = entry
        assert source and target
        names = _names(entry, picks)
        for tokens, name in _alone(knowledge.finder, target, names):
            gloss, (kind, origin) = knowledge.glossary[name], names.get(tokens, ("", ""))
            if gloss.source and not origin:
                unmarked = is_unmarked(gloss.source, source, mentions)
                marked[unmarked] += kind == gloss.type
                expected[unmarked] += gloss.confidence
    return [round(min(times / whole, 1), 2) for times, whole in zip(marked, expected, strict=True)]


def _alone(finder: Finder, target: Stretch, names: _Names) -> Iterator[tuple[Range, str]]:
    """The finder's names in a translation, but for those that run into another of its `names`."""
    taken = {token for tokens in names for token in range(*tokens)}
    for start, end, name in finder.find(target.reading.shapes, target.first, target.after):
        if (start, end) in names or taken.isdisjoint(range(start, end)):
            yield (start, end), name


def _names(entry: Entry, picks: Sequence[Pick]) -> _Names:
    """The human spans and, unless the document is done, the likely picks that nobody has overruled."""
    assert entry.target
    reading, offset, after = entry.target
    names = {(mark.first, mark.after): (mark.span.type, "") for mark in reading.marks(offset, after) if mark.whole}
    for mention, pick in zip(entry.mentions, picks, strict=False):
        tokens = offset + pick.first, offset + pick.after
        allowed = not reading.document.done and reading.may_offer(reading.bounds(*tokens))
        if entry.source and pick.chance > 0.5 and (allowed or tokens in names):
            kind = names[tokens][0] if tokens in names else mention.span.type
            names[tokens] = kind, entry.source.reading.wording(mention.span)
    return names
