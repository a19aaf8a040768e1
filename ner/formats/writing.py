"""What writers are given."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ner.formats import tags
from ner.formats.labelled import Labelled
from ner.messages import Message
from ner.spans import Bounds, Span

_OVERLAPPING = Message("tags for nested or overlapping spans")
_TAKEN = Message("fields whose names the export needs for its own")


@dataclass(frozen=True)
class WriteContext:
    """The options of an export, and the counts for its data card."""

    silver: bool
    with_tokens: bool
    scheme: tags.Scheme
    tokenise: Callable[[str], Sequence[Bounds]]
    #: A writer calls this for each segment that it writes, with the spans of it that the format could not hold.
    count: Callable[[Labelled, Sequence[Span]], None]
    #: How many of each kind of thing were not written.
    left_out: Counter[Message]

    def tag(self, segment: Labelled) -> tags.Tagged:
        tagged = tags.encode(segment, self._tokens(segment), self.scheme)
        if tagged.left_out:
            self.left_out[_OVERLAPPING] += len(tagged.left_out)
        return tagged

    def with_fields(self, ours: dict[str, object], segment: Labelled) -> dict[str, object]:
        """With the fields that the segment was imported with, but for those whose names are taken."""
        fields = segment.records[0].fields if segment.records else {}
        self.left_out[_TAKEN] += len(fields.keys() & ours.keys()) + sum(
            len(each.fields) for each in segment.records[1:]
        )
        return ours | {key: value for key, value in fields.items() if key not in ours}

    def _tokens(self, segment: Labelled) -> Sequence[Bounds]:
        """Those that it was imported with, and the task's in any text that those do not cover."""
        text = segment.text
        given = [(each.start + start, each.start + end) for each in segment.records for start, end in each.tokens]
        if not given:
            return self.tokenise(text)
        tokens, done = list[Bounds](), 0
        for start, end in [*(token for token in given if token[0] >= 0 and token[1] <= len(text)), (len(text),) * 2]:
            if text[done:start].strip():
                tokens += [(done + first, done + last) for first, last in self.tokenise(text[done:start])]
            tokens.append((start, done := end))
        return tokens[:-1]
