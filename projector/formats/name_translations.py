"""The list of name translations: which name in a source verse is which in its translation."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from anyascii import anyascii
from rapidfuzz.distance import Indel

from ner.formats import spreadsheet
from ner.formats.labelled import Labelled, Pair
from ner.formats.writing import WriteContext
from ner.messages import Message

#: A name's words and its type.
_Name = tuple[str, str]
#: Where a verse has several names of one type, a pair needs this sum of co-occurrence and spelling, out of 2.
_MIN_SIMILARITY = 0.8
_UNMATCHED = Message("names with no clear counterpart in their source verse")


def write_pairs(pairs: Sequence[Pair], context: WriteContext) -> bytes:
    if rows := _translations(pairs, context.left_out):
        for pair in pairs:
            context.count(pair.target, ())
    header = ("source", "translation", "type", "verses", "first place", "silver")
    return spreadsheet.write(row if context.silver else row[:-1] for row in (header, *rows)).encode()


def _translations(pairs: Sequence[Pair], left_out: Counter[Message]) -> list[tuple[str, str, str, int, str, bool]]:
    """(source, translation, type, verses, first place, silver), in alphabetical order.

    Within a verse, names of one type are paired by their spelling and by how often they share a verse (Dice).
    """
    sides = [(_names(source), _names(target)) for source, target in pairs]
    sources, targets = (Counter(name for verse in sides for name in verse[side]) for side in (0, 1))
    together = Counter(both for verse in sides for both in product(*verse) if both[0][1] == both[1][1])
    similarity = {
        (one, other): 2 * count / (sources[one] + targets[other])
        + Indel.normalized_similarity(anyascii(one[0]).lower(), anyascii(other[0]).lower())
        for (one, other), count in together.items()
    }
    places: dict[tuple[str, str, str], list[Pair]] = {}
    for pair, verse in zip(pairs, sides, strict=True):
        matched = list(_match_names(*verse, similarity))
        left_out[_UNMATCHED] += len(verse[1]) - len(matched)
        for (source, kind), (target, _) in matched:
            places.setdefault((source, target, kind), []).append(pair)
    return [
        (*names, len(found), _place(found[0].target), all(pair.source.silver or pair.target.silver for pair in found))
        for names, found in sorted(places.items())
    ]


def _names(side: Labelled) -> set[_Name]:
    return {(side.text[start:end].replace("\n", " "), kind) for start, end, kind in side.spans}


def _place(verse: Labelled) -> str:
    return f"{verse.document} {verse.reference}"


def _match_names(
    sources: set[_Name], targets: set[_Name], similarity: dict[tuple[_Name, _Name], float]
) -> Iterator[tuple[_Name, _Name]]:
    candidates = [both for both in product(sources, targets) if both in similarity]
    rivals = Counter(one[1] for one, _ in candidates)
    sources, targets = set(sources), set(targets)
    for one, other in sorted(candidates, key=lambda both: (-similarity[both], both)):
        if one in sources and other in targets and (rivals[one[1]] == 1 or similarity[one, other] >= _MIN_SIMILARITY):
            sources.remove(one)
            targets.remove(other)
            yield one, other
