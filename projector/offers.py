"""What one verse's translation is offered: the projected names, then known names that the source does not have."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ner.spans import Source, Span, Suggestion, overlap
from projector.knowledge import Knowledge
from projector.library import Entry, Library, Mention, Stretch
from projector.projection import Pick

#: A known name counts for this much beside a projected one, which has the source to vouch for it.
_SECOND_PASS = 0.8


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
    source, target, mentions, _ = entry
    assert target
    projected = [
        _projected(source, target, mention, pick, library, knowledge)
        for mention, pick in zip(mentions, picks, strict=False)
        if source
    ]
    remembered = list(_remembered(target, library))
    projected = [_widened(suggestion, remembered) for suggestion in projected]
    unsourced = sorted([*remembered, *_glossed(target, library, knowledge), *recognised], key=_longest_then_surest)
    chosen: list[Suggestion] = []
    for suggestion in (*sorted(projected, key=_surest), *unsourced):
        span = suggestion.span
        if suggestion.confidence < library.threshold or any(overlap(span, other.span) for other in chosen):
            continue
        if target.reading.may_offer(span.bounds):
            chosen.append(suggestion)
    doubtful = [suggestion for suggestion in projected if 0.1 < suggestion.confidence < 0.9]
    return Offers(chosen, _unmatched(target, projected, chosen), doubtful)


def _surest(suggestion: Suggestion) -> float:
    return -suggestion.confidence


def _longest_then_surest(suggestion: Suggestion) -> tuple[int, float]:
    return suggestion.span.start - suggestion.span.end, -suggestion.confidence


def _projected(
    source: Stretch, target: Stretch, mention: Mention, pick: Pick, library: Library, knowledge: Knowledge
) -> Suggestion:
    first, after = target.first + pick.first, target.first + pick.after
    confidence = pick.chance * (mention.pending.confidence if mention.pending else 1)
    if verdict := library.target_memory.verdicts.get(target.reading.name(first, after)):
        confidence *= verdict.trust
    kind = library.types.resolve(mention.span.type) or ""
    if knowledge.retyped and (usual := knowledge.retyped.get(f"{kind} {source.reading.name(*mention[:2])}")):
        kind = library.types.resolve(usual) or kind
    document = source.reading.document
    name = " ".join(document.text[mention.span.start : mention.span.end].split())
    reason = f"from {name}{' (itself a suggestion)' if mention.pending else ''}: {_grounds(pick)}"
    span = Span(*target.reading.bounds(first, after), kind)
    return Suggestion(span, round(confidence, 2), reason, Source(document.name, mention.span))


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
            yield Suggestion(Span(*reading.bounds(start, end), kind), confidence, "marked elsewhere in the translation")


def _glossed(target: Stretch, library: Library, knowledge: Knowledge) -> Iterator[Suggestion]:
    reading, first, after = target
    for start, end, name in knowledge.finder.find(reading.shapes, first, after):
        gloss, verdict = knowledge.glossary[name], library.target_memory.verdicts.get(name)
        if kind := library.types.resolve(gloss.type):
            confidence = round(_SECOND_PASS * gloss.confidence * (verdict.trust if verdict else 1), 2)
            yield Suggestion(
                Span(*reading.bounds(start, end), kind), confidence, f"stands for {gloss.source} elsewhere"
            )


def _widened(suggestion: Suggestion, remembered: list[Suggestion]) -> Suggestion:
    """Where annotators mark a longer name around the projected one, their bounds hold."""
    span = suggestion.span
    for known, confidence, *_ in remembered:
        if confidence > 0.5 and known.start <= span.start and span.end <= known.end and known.bounds != span.bounds:
            return suggestion._replace(span=Span(*known.bounds, span.type))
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
