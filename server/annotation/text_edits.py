"""Replacing a document's text, so that the work on it follows."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from brat_plugin import standoff
from brat_plugin.standoff import Line
from brat_plugin.standoff.annotations import Annotations
from ner.spans import Bounds, Span, Suggestion
from server.documents.locking import LockedDocument
from server.documents.offsets import TextEdit
from server.documents.records import Action
from server.documents.state import DocumentState, Suggestions

#: Where a stretch of the old text stands in the new one, or None if it is gone.
MapBounds = Callable[[Bounds], Bounds | None]


class Followed(NamedTuple):
    """A document's annotations, as they are for another text."""

    annotations: Annotations
    suggestions: Suggestions
    #: The human and unsure spans whose words are gone.
    stranded: list[Line]


def replace_text(
    locked: LockedDocument,
    text: str,
    action: Action,
    *,
    needs_review: bool = True,
    drop_stranded: bool = False,
    map_bounds: MapBounds | None = None,
) -> list[Line]:
    """Give a document another text, and return the human and unsure spans that could not follow.

    Those stay in the file for the lead to mend or drop on Problems, unless `drop_stranded`. Without `needs_review`, a
    done document stays gold though it gains words. `map_bounds` is for a caller who knows where each word went.
    """
    old, done = locked.state, locked.state.annotations.done
    if text == old.text:
        return []
    followed = follow(old, text, drop_stranded=drop_stranded, map_bounds=map_bounds)
    action = replace(action, cause="repair", vouches=done and not needs_review)
    locked.write(followed.annotations, action, suggestions=followed.suggestions, done=done, text=text)
    return followed.stranded


def follow(
    state: DocumentState, text: str, *, drop_stranded: bool = False, map_bounds: MapBounds | None = None
) -> Followed:
    """What `replace_text` would make of the annotations. Nothing is written, so it serves as a preview."""
    map_bounds = map_bounds or _bounds_map(state, text)
    annotations = state.annotations
    lines = {key: line for key, line in annotations.entities.items() if key not in state.misaligned}
    moved = {line: new for line in lines.values() if (new := moved_line(line, map_bounds, text))}
    gone = [line for line in lines.values() if line not in moved]
    stranded = [line for line in gone if line.id not in annotations.pending]
    # A line whose old offsets hold the same words by chance could never be told from one that is in place.
    dropped = {line.id for line in gone if drop_stranded or line.id in annotations.replaceable or line.fits(text)}
    annotations, suggestions = with_moved_lines(state, moved)
    suggestions = {key: _with_moved_source(each, state.name, map_bounds) for key, each in suggestions.items()}
    return Followed(without_linked(annotations, dropped), suggestions, stranded)


def _bounds_map(state: DocumentState, text: str) -> MapBounds:
    """A conversion to Unicode, or its undoing, leaves no letter to compare, but knows where each went."""
    if (conversion := state.task.convert(state.text)) and conversion.text == text:
        return conversion.map_bounds
    if (conversion := state.task.convert(text)) and conversion.text == state.text:
        return conversion.old_bounds
    return TextEdit(state.text, text).map_bounds


def moved_line(line: Line, map_bounds: MapBounds, text: str) -> Line | None:
    """An entity's line for the new text, or None if a part of it is gone."""
    fragments: list[Bounds] = []
    for bounds in map(map_bounds, line.fragments):
        if bounds is None:
            return None
        is_broken = len(text[bounds[0] : bounds[1]].splitlines()) > 1
        fragments += standoff.text_bound(line.id, Span(*bounds, line.type), text).fragments if is_broken else [bounds]
    is_in_place = tuple(fragments) == line.fragments and line.fits(text)
    return line if is_in_place else standoff.fragmented(line.id, line.type, fragments, text)


def with_moved_lines(state: DocumentState, moved: Mapping[Line, Line]) -> tuple[Annotations, Suggestions]:
    """Recorded suggestions move with their lines, or one that was only moved would look as if it was corrected."""
    suggestions = dict(state.suggestions)
    for old, new in moved.items():
        if old.id in suggestions and suggestions[old.id].span == old.span:
            suggestions[old.id] = suggestions[old.id]._replace(span=new.span)
    return state.annotations.with_lines(moved.get(line, line) for line in state.annotations.lines), suggestions


def without_linked(annotations: Annotations, identifiers: set[str]) -> Annotations:
    """Without these entities, and the relations and events that need them."""
    while identifiers:
        links = {line for key in identifiers for line in annotations.links(key)}
        annotations = annotations.with_lines(line for line in annotations.lines if line not in links)
        annotations, identifiers = annotations.without(identifiers), {line.id for line in links} - {"*"}
    return annotations


def _with_moved_source(suggestion: Suggestion, name: str, map_bounds: MapBounds) -> Suggestion:
    if not (source := suggestion.source) or source.document != name:
        return suggestion
    bounds = map_bounds(source.span.bounds)
    return suggestion._replace(source=source._replace(span=Span(*bounds, source.span.type)) if bounds else None)
