"""What one verse's translation is offered: the projected names, then known names that the source does not have."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from ner.spans import Bounds, Source, Span, Suggestion, overlap
from ner.types import Types
from projector.knowledge import Knowledge
from projector.library import Entry, Library, Mention, Stretch
from projector.projection import Pick
from projector.words import fold

#: What a name of the glossary counts for where there is no source to ask, or it is too long.
_WITHOUT_SOURCE = 0.95
_MARKED = "marked elsewhere in the translation"


class Offers(NamedTuple):
    suggestions: list[Suggestion]
    #: The source spans that have no counterpart.
    unmatched: list[Span]
    #: What the projector is unsure of, offered or not.
    doubtful: list[Suggestion]


def offers(
    entry: Entry, picks: Sequence[Pick], recognised: Sequence[Suggestion], library: Library, knowledge: Knowledge
) -> Offers:
    """`recognised` are the recogniser's names, for a verse with no source. The entry must have a translation."""
    source, target, mentions, pair = entry
    assert target
    projected = [
        _projected(source, target, mention, pick, library, knowledge)
        for mention, pick in zip(mentions, picks, strict=False)
        if source
    ]
    remembered = list(_remembered(target, library))
    projected = _trusted((_widened(suggestion, remembered) for suggestion in projected), target, library)
    placed = {one.span.bounds for one in projected if one.confidence >= library.threshold}
    lost = [
        source.reading.wording(mention.span)
        for mention, one in zip(mentions, projected, strict=False)
        if source and not mention.pending and one.confidence < library.threshold
    ]
    known = _trusted([*known_names(entry, library.types, knowledge, placed, lost), *recognised], target, library)
    # Once a model has learnt a name, it can tell better than the memory whether the source leaves it out on purpose.
    fresh = (one for one in remembered if not (pair and _name(target, one) in knowledge.glossary))
    chosen = settle(target, projected, [*fresh, *known], library.threshold)
    doubtful = [suggestion for suggestion in projected if 0.1 < suggestion.confidence < 0.9]
    return Offers(chosen, _unmatched(target, projected, chosen), doubtful)


def settle(
    target: Stretch, projected: list[Suggestion], others: Iterable[Suggestion], threshold: float
) -> list[Suggestion]:
    """Those that may be offered and do not overlap: the surest projected ones, then the longest of the others."""
    chosen: list[Suggestion] = []
    taken: set[int] = set()
    for suggestion in (
        *sorted(projected, key=lambda one: -one.confidence),
        *sorted(others, key=lambda one: (one.span.start - one.span.end, -one.confidence)),
    ):
        bounds = suggestion.span.bounds
        if suggestion.confidence >= threshold and taken.isdisjoint(range(*bounds)) and target.reading.may_offer(bounds):
            chosen.append(suggestion)
            taken.update(range(*bounds))
    return chosen


def _projected(
    source: Stretch, target: Stretch, mention: Mention, pick: Pick, library: Library, knowledge: Knowledge
) -> Suggestion:
    first, after = target.first + pick.first, target.first + pick.after
    confidence = pick.chance
    if mention.pending:
        # Where an annotator has passed over a name, only one that is well established is likely an oversight.
        confidence *= mention.pending.confidence ** (3 if source.reading.source_is_annotated else 1)
    kind = library.types.resolve(mention.span.type) or ""
    if knowledge.retyped and (usual := knowledge.retyped.get(f"{kind} {source.reading.name(*mention[:2])}")):
        kind = library.types.resolve(usual) or kind
    name = source.reading.wording(mention.span)
    reason = f"from {name}{' (itself a suggestion)' if mention.pending else ''}: {_grounds(pick)}"
    span = Span(*target.reading.bounds(first, after), kind)
    return Suggestion(span, min(round(confidence, 2), 0.99), reason, Source(source.reading.document.name, mention.span))


def _grounds(pick: Pick) -> str:
    grounds = []
    if pick.spelling > 0.3:
        grounds.append("same spelling" if pick.spelling > 0.999 else "similar spelling")
    if pick.verses_together:
        grounds.append(f"together in {pick.verses_together:.0f} verses")
    if not grounds:
        return "the words around it match" if pick.link > 0.5 else "a likely word in a likely place"
    return ", ".join(grounds)


def _remembered(target: Stretch, library: Library) -> Iterator[Suggestion]:
    reading, first, after = target
    for start, end, name in library.target_memory.finder.find(reading.shapes, first, after):
        kind, confidence, _ = library.target_memory.verdicts[name]
        if kind:
            yield Suggestion(Span(*reading.bounds(start, end), kind), confidence, _MARKED)


def known_names(
    entry: Entry, types: Types, knowledge: Knowledge, placed: Container[Bounds] = (), lost: Sequence[str] = ()
) -> Iterator[Suggestion]:
    """The glossary's names that are not yet `placed`.

    `lost` are the source's names for which no counterpart was found. What stands for a part of one is likely a part of
    that counterpart, and no name by itself.
    """
    source, target, mentions, pair = entry
    assert target
    reading, first, after = target
    for start, end, name in knowledge.finder.find(reading.shapes, first, after):
        gloss, bounds = knowledge.glossary[name], reading.bounds(start, end)
        is_part = any(gloss.source != whole and f" {gloss.source} " in f" {whole} " for whole in lost)
        if bounds not in placed and not is_part and (kind := types.resolve(gloss.type)):
            weight = _WITHOUT_SOURCE
            if source and pair:
                weight = knowledge.second_pass[is_unmarked(gloss.source, source, mentions)]
            confidence = round(gloss.confidence * weight, 2)
            reason = f"stands for {gloss.source} elsewhere" if gloss.source else _MARKED
            yield Suggestion(Span(*bounds, kind), confidence, reason)


def is_unmarked(name: str, source: Stretch, mentions: list[Mention]) -> bool:
    """Whether the name's last word occurs outside the human spans, with or without its capital."""
    word = fold(name.rpartition(" ")[2])
    reading, first, after = source
    marked = sum(
        reading.name(mention.first, mention.after).lower().split().count(word)
        for mention in mentions
        if not mention.pending
    )
    return reading.name(first, after).lower().split().count(word) > marked


def _name(target: Stretch, suggestion: Suggestion) -> str:
    return target.reading.name(*target.reading.range(suggestion.span))


def _trusted(suggestions: Iterable[Suggestion], target: Stretch, library: Library) -> list[Suggestion]:
    """The suggestions, each discounted as often as people have refused its name."""
    verdicts = library.target_memory.verdicts
    if not verdicts:
        return list(suggestions)
    judged = ((one, verdicts.get(_name(target, one))) for one in suggestions)
    return [
        one._replace(confidence=round(one.confidence * verdict.trust, 2)) if verdict else one for one, verdict in judged
    ]


def _widened(suggestion: Suggestion, remembered: list[Suggestion]) -> Suggestion:
    """Where annotators keep marking a longer name around the projected one, their bounds hold."""
    span = suggestion.span
    for known, confidence, *_ in remembered:
        if confidence >= 0.8 and known.type == span.type and known.start <= span.start and span.end <= known.end:
            return suggestion._replace(span=known)
    return suggestion


def _unmatched(target: Stretch, projected: list[Suggestion], chosen: list[Suggestion]) -> list[Span]:
    """A source span is matched by what lies on its pick, or else by a spare span of its type."""
    missing = [suggestion for suggestion in projected if suggestion not in chosen]
    if not missing:
        return []
    spare = [mark.span for mark in target.reading.marks(target.first, target.after)]
    spare += [suggestion.span for suggestion in chosen if not suggestion.source]
    placed = spare + [suggestion.span for suggestion in chosen]
    missing = [one for one in missing if one.confidence < 0.1 or not any(overlap(one.span, span) for span in placed)]
    kinds = [span.type for span in spare if not any(overlap(span, one.span) for one in projected if one not in missing)]
    unmatched = []
    for suggestion in missing:
        if suggestion.span.type in kinds:
            kinds.remove(suggestion.span.type)
        elif suggestion.source:
            unmatched.append(suggestion.source.span)
    return unmatched
