"""The names in a source that is a Bible: those on its lists, and the other words that it always capitalises."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, pairwise
from math import log

from projector.corpus.capitals import inner_words, proper_runs, proper_words
from projector.corpus.tokenized import TokenizedDocument
from projector.corpus.vocabulary import Vocabulary
from projector.names.kinds import DEITY, NO_NAME, PEOPLE, PERSON, PLACE
from projector.names.lists import NameLists, shipped_entries

#: A source is a Bible if the lists know this share of its capitalised words, and so many of them.
_MIN_LISTED_SHARE, _MIN_LISTED = 0.2, 3
#: A word is always capitalised if it is this many times as common with its capital as without.
_ALWAYS = 10
#: A shipped context counts as that of this many names.
_CUE_WEIGHT = 5


@dataclass(frozen=True)
class BibleNames:
    """Empty for a source that is no Bible."""

    #: The kind of each name that a list has, and the guessed kind of each other one.
    listed: Mapping[str, str] = field(default_factory=dict)
    guessed: Mapping[str, str] = field(default_factory=dict)
    #: The listed names that are ordinary words too, so that at the start of a sentence their capital says nothing.
    ordinary: Sequence[str] = ()

    @classmethod
    def learn(cls, documents: Collection[TokenizedDocument], vocabulary: Vocabulary, lists: NameLists) -> "BibleNames":
        inner, bible = inner_words(documents, "source", vocabulary), lists.bible
        if not (proper := proper_words_of_bible(inner, bible)):
            return cls()
        contexts = _contexts(documents, proper, bible, inner)
        guess = _KindGuesser({name: found for name, found in contexts.items() if name in bible}, bible)
        words = set().union(*(tokenized.folded for tokenized in documents))
        listed = {
            name: guess(contexts.get(name, Counter()), kinds)
            for name, kinds in bible.items()
            if kinds != [NO_NAME] and words.issuperset(name.split(" "))
        }
        guessed = {
            name: kind
            for name, found in contexts.items()
            if name not in bible and (kind := guess(found, _possible_kinds(name, bible))) != NO_NAME
        }
        ordinary = sorted(name for name in listed if inner[name.lower()] > inner[name] and listed[name] != DEITY)
        return cls(listed, guessed, ordinary)


def proper_words_of_bible(inner: Counter[str], bible: Mapping[str, list[str]]) -> set[str]:
    """The words that a source always capitalises inside sentences, or none if it is no Bible."""
    proper = {word for word in proper_words(inner, _ALWAYS) if bible.get(word) != [NO_NAME]}
    return proper if _is_bible({word: inner[word] for word in proper}, bible) else set()


def _is_bible(counts: Mapping[str, int], bible: Mapping[str, list[str]]) -> bool:
    """Places do not count, since the news has Israel, Egypt and Rome as well."""
    listed = sum(count for word, count in counts.items() if bible.get(word, [PLACE])[0] in (PERSON, DEITY))
    unlisted = sum(count for word, count in counts.items() if word not in bible)
    return listed >= max(_MIN_LISTED, _MIN_LISTED_SHARE * (listed + unlisted))


def _possible_kinds(name: str, bible: Mapping[str, list[str]]) -> Sequence[str]:
    """Of a name that no list has. It may be a listed one in capitals, or a compound such as `God-fearing`."""
    if name.startswith("God - "):
        return [NO_NAME]
    return bible.get(name.title()) or (
        [PEOPLE] if name.endswith(shipped_entries("people's endings")) else [PERSON, PLACE]
    )


def _contexts(
    documents: Collection[TokenizedDocument], proper: set[str], bible: Mapping[str, list[str]], inner: Counter[str]
) -> dict[str, Counter[str]]:
    """For each name that the proper words make, the word before it, the two before it, and the one after."""
    contexts: defaultdict[str, list[str]] = defaultdict(list)
    plain = {word for word in inner if word[0].isupper() and inner[word.lower()] > inner[word] and word not in bible}
    for tokenized in documents:
        folded, is_poetry = tokenized.folded, _capitalises_lines(tokenized, plain)
        for first, stop in tokenized.segment_annotations("source"):
            starts = compress(range(first, stop), map(proper.__contains__, folded[first:stop]))
            for run in proper_runs(tokenized, starts, stop):
                for start, end in _split_at_listed(tokenized, *run, bible):
                    # An elided word, as in `fils d’Ophni`, counts as one with its apostrophe.
                    last = start - 2 if folded[start - 1] == "’" else start - 1
                    before = " ".join(folded[max(last, first) : start])
                    earlier = folded[last - 1] if last > first else ""
                    # A line of poetry may start anywhere, but not after a short word such as `of`.
                    if is_poetry and not (len(before) <= 4 and before[:1].isalpha()):
                        continue
                    after = folded[end] if end < stop else ""
                    contexts[tokenized.name(start, end)] += f"{before} _", f"{earlier} {before} _", f"_ {after}"
    return {name: Counter(found) for name, found in contexts.items()}


def _capitalises_lines(tokenized: TokenizedDocument, plain: set[str]) -> bool:
    """Whether `plain` words often have a capital after a comma, as where the lines of a psalm are run together."""
    folded, verses = tokenized.folded, tokenized.segment_annotations("source")
    places = (
        compress(range(first + 1, stop), map(plain.__contains__, folded[first + 1 : stop])) for first, stop in verses
    )
    return 4 * sum(folded[at - 1] in ",;" for verse in places for at in verse) > len(verses)


def _split_at_listed(
    tokenized: TokenizedDocument, first: int, stop: int, bible: Mapping[str, list[str]]
) -> Iterator[tuple[int, int]]:
    """A run is one name, unless it has a listed word. Then each word is one, with what is hyphenated to it."""
    folded = tokenized.folded
    starts = [at for at in range(first, stop) if at == first or "-" not in folded[at - 1 : at + 1]]
    return pairwise([*starts, stop] if any(folded[at] in bible for at in starts) else [first, stop])


class _KindGuesser:
    """Naive Bayes over a name's contexts, learnt from the listed names, each of which counts a context once."""

    def __init__(self, contexts: Mapping[str, Counter[str]], bible: Mapping[str, list[str]]) -> None:
        self._counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for name, found in contexts.items():
            if len(bible[name]) == 1:
                self._counts[bible[name][0]].update(found.keys())
        for kind in (PERSON, PLACE):
            self._counts[kind].update({f"{words} _": _CUE_WEIGHT for words in shipped_entries(f"before a {kind}")})
        self._totals = {kind: self._counts[kind].total() + 1 for kind in (PERSON, PLACE, PEOPLE, DEITY)}

    def __call__(self, contexts: Counter[str], kinds: Sequence[str]) -> str:
        """The likeliest of the kinds, or with no evidence the first."""
        if len(kinds) == 1:
            return kinds[0]
        whole = sum(self._totals[kind] for kind in kinds)

        def score(kind: str) -> float:
            share = self._totals[kind] / whole
            return (kind == kinds[0]) / 2 + sum(
                count * log((self._counts[kind][context] / share + 2) / 2) for context, count in contexts.items()
            )

        return max(kinds, key=score)
