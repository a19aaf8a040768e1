"""What writers are given."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ner.formats import tags
from ner.formats.labelled import Labelled
from ner.messages import Message
from ner.spans import Bounds, Span

_OVERLAPPING = Message("tags for nested or overlapping spans")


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
        tagged = tags.encode(segment, self.tokenise(segment.text), self.scheme)
        if tagged.left_out:
            self.left_out[_OVERLAPPING] += len(tagged.left_out)
        return tagged
