"""Searching a collection's whole text, and marking the hits as names."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from operator import contains, eq
from typing import NamedTuple
from urllib.parse import quote as quote_url

from ner.documents import Document
from ner.errors import UserError
from ner.messages import Message
from ner.spans import Bounds, Span, overlap
from ner.task import Task
from server.annotation import actions
from server.annotation.stepping import take_step
from server.documents.locking import LockedDocument
from server.documents.recorded import recorded_documents
from server.documents.records import Action
from server.project import Collection
from server.quality.quotes import Quote, quote

MAX_HITS, MAX_QUERY = 5000, 200

#: By task and document: the text that was last searched, and the shortened keys of its tokens.
_document_keys: dict[Task, dict[str, tuple[str, bytes]]] = {}


class Query(NamedTuple):
    words: str
    #: Whether a word is also found inside a longer one, which is then the hit.
    inside: bool = False
    match_case: bool = False


class Hit(NamedTuple):
    document: Document
    start: int
    end: int

    @property
    def words(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def key(self) -> str:
        """What a form knows it by."""
        return f"{self.start}:{self.end}:{quote_url(self.document.name)}"

    @property
    def quote(self) -> Quote:
        return quote(self.document.text, self.start, self.end)

    @property
    def marked_as(self) -> str:
        """The type of the human span that it touches, if there is one."""
        return next((span.type for span in self.document.spans if overlap(span, (self.start, self.end))), "")

    @property
    def was_rejected(self) -> bool:
        return (self.start, self.end) in self.document.rejected


def search(collection: Collection, query: Query) -> list[Hit]:
    """The first `MAX_HITS` runs of tokens that are spellings of the query's, those that nobody has marked first."""
    found = islice(find_hits(collection.task, recorded_documents(collection), query), MAX_HITS)
    return sorted(found, key=lambda hit: (bool(hit.marked_as), hit.was_rejected))


def find_hits(task: Task, documents: Iterable[Document], query: Query) -> Iterator[Hit]:
    """In text order. A document is read only when its hits are asked for."""
    if len(query.words) > MAX_QUERY:
        raise UserError("Search for at most %(most)s characters.", most=MAX_QUERY)

    @cache
    def keyed_tokens(word: str) -> list[tuple[str, Bounds]]:
        keys = ((task.name_key(word[start:end]), (start, end)) for start, end in task.tokens(word))
        return [(key if query.match_case else key.casefold(), bounds) for key, bounds in keys]

    wanted = [key for word in query.words.split(" ") for key, _ in keyed_tokens(word)]
    if not wanted:
        return iter(())
    matches = contains if query.inside else eq
    may_start = cache(lambda word: any(matches(key, wanted[0]) for key, _ in keyed_tokens(word)))

    def hits(document: Document) -> Iterator[Hit]:
        offset = 0
        for line in document.text.splitlines(keepends=True):
            if any(map(may_start, words := line.split(" "))):
                tokens = list(_line_tokens(words, offset, keyed_tokens))
                for first in range(len(tokens) - len(wanted) + 1):
                    run = tokens[first : first + len(wanted)]
                    if all(matches(key, each) for (key, _), each in zip(run, wanted, strict=True)):
                        yield Hit(document, run[0][1][0], run[-1][1][1])
            offset += len(line)

    known, sought = _document_keys.setdefault(task, {}), [_shortened(key) for key in wanted]
    word_keys = cache(lambda word: _shortened(" ".join(key for key, _ in keyed_tokens(word))))

    def may_match(document: Document) -> bool:
        text, keys = known.get(document.name, (None, b""))
        if text != document.text:
            words = {word for line in document.text.splitlines(keepends=True) for word in line.split(" ")}
            known[document.name] = _, keys = document.text, b" ".join(set(map(word_keys, words)))
        return all(key in keys for key in sought)

    return (hit for document in documents if may_match(document) for hit in hits(document))


def mark_hits(collection: Collection, hits: Sequence[Hit], kind: str, author: str) -> tuple[int, Action]:
    """Mark the hits as one step, and count them. Those that somebody has marked or edited meanwhile are left."""
    by_document: defaultdict[str, list[Hit]] = defaultdict(list)
    for hit in hits:
        by_document[hit.document.name].append(hit)
    description = Message("marking the hits of a search as %(type)s", type=kind)
    with take_step(collection, author, description, bulk=len(hits) > 1) as step:
        changes = ((name, partial(_mark, hits=own, kind=kind, action=step.action)) for name, own in by_document.items())
        return sum(step.change(name, change) for name, change in changes), step.action


def _shortened(keys: str) -> bytes:
    """A byte for each letter, in any case. Where one key contains another, so does its shortened form."""
    return keys.casefold().encode("utf-32-le", "surrogatepass")[::4]


def _line_tokens(
    words: Iterable[str], offset: int, keyed_tokens: Callable[[str], list[tuple[str, Bounds]]]
) -> Iterator[tuple[str, Bounds]]:
    for word in words:
        yield from ((key, (offset + start, offset + end)) for key, (start, end) in keyed_tokens(word))
        offset += len(word) + 1


def _mark(locked: LockedDocument, hits: Iterable[Hit], kind: str, action: Action) -> int:
    count = 0
    for hit in hits:
        span, annotations = Span(hit.start, hit.end, kind), locked.state.annotations
        work = (line for key, line in annotations.entities.items() if key not in annotations.pending)
        if locked.state.text[hit.start : hit.end] == hit.words and not any(overlap(line.span, span) for line in work):
            actions.add(locked, span, action)
            count += 1
    return count
