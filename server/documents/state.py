"""One document as it stands: its files, with what the ledger knows about them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from brat_plugin.standoff import Line
from brat_plugin.standoff.annotations import Annotations
from ner.documents import Document
from ner.messages import Message, Value, plural
from ner.spans import Bounds, Segment, Side, Span, Suggestion, overlap, segment_at
from ner.task import Task
from server.documents import gold
from server.storage.documents import Problem

#: The suggestion made under each ID, for as long as it is pending or somebody has decided on it.
Suggestions = Mapping[str, Suggestion]


@dataclass(frozen=True)
class DocumentState:
    name: str
    task: Task
    text: str
    annotations: Annotations
    suggestions: Suggestions
    rejected: frozenset[Bounds]
    #: Whether human work has vanished from the file, and the lead has neither restored it nor dismissed the report.
    lost: bool = False
    #: The segments that gained words after the document was done. Only they need review again.
    unread: tuple[Segment, ...] = ()

    @cached_property
    def segments(self) -> list[Segment]:
        """All of them, also those that somebody is unsure of."""
        return _segments(self.task, self.name, self.text)

    @cached_property
    def misaligned(self) -> frozenset[str]:
        """The entities whose offsets do not hold the words that they quote."""
        return frozenset(key for key, line in self.annotations.entities.items() if not line.fits(self.text))

    @cached_property
    def misaligned_human(self) -> frozenset[str]:
        """The misaligned entities that no model will make again: human spans and unsure suggestions."""
        return self.misaligned.difference(self.annotations.pending)

    @cached_property
    def is_aligned(self) -> bool:
        """Whether all the human and unsure spans can be read, each under an ID of its own, and placed in the text."""
        entities = self.annotations.entities
        unreadable = any(
            not line.fragments or entities[line.id].span != line.span
            for line in self.annotations.lines
            if line.id[:1] == "T"
        )
        return not unreadable and not self.misaligned_human

    @cached_property
    def spans(self) -> list[Span]:
        """The settled human spans that fit the text, untrimmed."""
        excluded = self.misaligned | self.annotations.unsure
        return [
            span
            for key, line in self.annotations.human.items()
            if key not in excluded
            for span in line.spans(self.text)
        ]

    @cached_property
    def document(self) -> Document:
        """What suggesters and exports may know. It counts as done only if it is gold."""
        annotations = self.annotations
        unsure = [line.span for key, line in annotations.entities.items() if key in annotations.unsure]
        segments = self.segments
        if unsure:
            segments = [segment for segment in segments if not any(overlap(segment, span) for span in unsure)]
        done = gold.exclusion(self) is None
        return self.task.document(self.name, self.text, self.spans, self.rejected, done=done, segments=segments)

    def side(self, line: Line) -> Side:
        """The side that an entity is on. What lies outside every segment, like a title, counts as source."""
        if not self._has_source:
            return "target"
        index = segment_at(self.segments, self.task.trim(self.text, line.span).start)
        return "source" if index is None else self.segments[index].side

    @cached_property
    def _has_source(self) -> bool:
        return any(segment.side == "source" for segment in self.segments)

    def needs_review(self, span: Span) -> bool:
        """False for words that were there when the document was done, while others wait for review."""
        return not self.unread or segment_at(self.unread, span.start) is not None

    def pending_on(self, side: Side) -> list[str]:
        return [key for key, line in self.annotations.pending.items() if self.side(line) == side]

    def problems(self, earlier_texts: Callable[[], Iterable[str]] = tuple) -> list[Problem]:
        """The spans that are not on their words are one problem, at the line of the first."""
        found = [
            Problem(".txt", self.text.count("\n", 0, flaw.offset) + 1, flaw.message)
            for flaw in self.task.flaws(self.name, self.text)
        ]
        if self.unread:
            found.append(
                Problem(".txt", self.text.count("\n", 0, self.unread[0].start) + 1, gold.EXPLANATIONS["new_words"])
            )
        used_ids, misplaced = set(), dict[int, Line]()
        for number, line in enumerate(self.annotations.lines, 1):
            if not line.type:
                message = (
                    Message("Brat cannot read this line. It is kept; mend or remove it.")
                    if line.content.strip()
                    else Message("Brat refuses a blank line. It is kept; mend or remove it.")
                )
                found.append(Problem(".ann", number, message))
            elif line.id in used_ids and line.id != "*":
                message = Message("%(id)s is used twice. Give this line another ID.", id=line.id)
                found.append(Problem(".ann", number, message))
            elif line.id in self.misaligned_human:
                misplaced[number] = line
            used_ids.add(line.id)
        if misplaced:
            was_edited = any(line.fits(text) for text in earlier_texts() for line in misplaced.values())
            message = misplaced_message(len(misplaced), was_edited=was_edited, terminal="Run `check`.")
            found.append(Problem(".ann", min(misplaced), message))
        return found


def misplaced_message(count: int, *, was_edited: bool, **advice: Value) -> Message:
    if was_edited:
        return plural(
            "The text of this document was edited, and %(count)s span is no longer on its words.",
            "The text of this document was edited, and %(count)s spans are no longer on their words.",
            count,
            **advice,
        )
    return plural("%(count)s span is not on its words.", "%(count)s spans are not on their words.", count, **advice)


@lru_cache(maxsize=8)
def _segments(task: Task, name: str, text: str) -> list[Segment]:
    """A document passes through several states while it is locked, all with one text."""
    return task.segments(name, text)


def with_new_words(state: DocumentState, done_text: str) -> DocumentState:
    """The state of a document that was done with another text. If that has gained words, it is done no longer."""
    from server.documents.offsets import added_words

    places = {segment_at(state.segments, start) for start, _ in added_words(done_text, state.text)}
    unread = tuple(segment for index, segment in enumerate(state.segments) if index in places)
    annotations = state.annotations
    if unread and annotations.done:
        annotations = annotations.stamped(annotations.revision, done=False)
    return replace(state, annotations=annotations, unread=unread)


def without_stale_markers(annotations: Annotations, suggestions: Suggestions, text: str) -> Annotations:
    """The file without stale markers: on a suggestion that a person changed, or on one that is cut off or gone."""
    annotations = annotations.without_truncated_line()
    changed = {
        key
        for key, line in annotations.pending.items()
        if key in suggestions and line.span != suggestions[key].span and line.fits(text)
    }
    orphans = annotations.suggested - annotations.entities.keys()
    return annotations.with_accepted(changed).without(orphans) if changed or orphans else annotations
