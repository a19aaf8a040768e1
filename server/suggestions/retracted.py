"""The suggestions whose reason a person has taken back. They go even while somebody has their document open."""

from collections.abc import Container

from ner.spans import Span
from server.documents.locking import LockedDocument
from server.suggestions.typed_names import typed_names


def retracted_suggestions(locked: LockedDocument, wanted: Container[Span]) -> set[str]:
    """The IDs of those no longer `wanted` whose name was unmarked somewhere, or given another answer by the lead.

    One that an undo has put back stays, so that it can be decided again.
    """
    state, decisions = locked.state, locked.ledger.decisions
    unwanted = {key: line for key, line in state.annotations.replaceable.items() if line.span not in wanted}
    if not unwanted:
        return set()
    # A name may be suggested with a suffix, or in another case.
    unmarked = tuple(words.casefold() for words in decisions.retracted_words(locked.collection.name))
    answers = {name.casefold(): kind for name, kind in typed_names(locked.collection).items()}
    found = set()
    for key, line in unwanted.items():
        names = [line.tail.casefold()]
        if key in state.suggestions and (source := state.suggestions[key].source) and source.document == state.name:
            names.append(state.text[source.span.start : source.span.end].casefold())
        if any(name.startswith(unmarked) or answers.get(name, line.type) != line.type for name in names):
            found.add(key)
    return found - {decision.entity for decision in decisions.of(locked.record.id)}
