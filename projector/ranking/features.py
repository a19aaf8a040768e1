"""For each mention, its likeliest spans in the translation and the features of each.

Shapes: M mentions, J target tokens, K candidates, F features, and W for the words of all the mentions in a row.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ner.crf.hashing import Hashes
from projector.alignment.batches import Batch
from projector.alignment.hmm import Links
from projector.alignment.signatures import LONGEST_PHRASE, Signatures
from projector.alignment.spelling import CHANCE_SIMILARITY
from projector.arrays import Flags, Floats, Ints

CANDIDATES = 16
LONGEST_CANDIDATE = 14

#: Arrays that broadcast to one shape, by the name of the feature.
Columns = dict[str, np.ndarray]


class Candidates(NamedTuple):
    """`features` is (M, K, F), in the order of `names`; the other arrays are (M, K)."""

    first: Ints
    stop: Ints
    possible: Flags
    #: The key of each candidate's stems, as `Signatures` counts them.
    phrases: Hashes
    features: Floats
    names: list[str]

    def column(self, name: str) -> Floats:
        return self.features[:, :, self.names.index(name)]


class _MentionWords:
    """The words of a batch's mentions: each one's `mention`, `verse` and `token` (W)."""

    def __init__(self, batch: Batch) -> None:
        self.mention, self.token = np.nonzero(batch.inside)
        self.verse = batch.verse[self.mention]
        self.attributes = batch.source.attributes[self.verse, self.token]
        self.counts = batch.stop - batch.first
        self.firsts = self.counts.cumsum() - self.counts

    def total(self, values: np.ndarray) -> Floats:
        return self._reduce(np.add, values)

    def most(self, values: np.ndarray) -> Floats:
        return self._reduce(np.maximum, values)

    def _reduce(self, operation: np.ufunc, values: np.ndarray) -> Floats:
        """From (W, ...) to (M, ...). Most mentions are one word, which makes this quicker than `reduceat`."""
        result: Floats = values[self.firsts].astype(np.float32)
        for extra in range(1, self.counts.max()):
            longer = np.flatnonzero(self.counts > extra)
            result[longer] = operation(result[longer], values[self.firsts[longer] + extra])
        return result


def extract_candidates(batch: Batch, links: Links, similarity: Floats, signatures: Signatures) -> Candidates:
    """The batch must have a mention."""
    words = _MentionWords(batch)
    tokens = _token_features(batch, words, links, similarity, signatures)
    affinity = 0.4 * (tokens["forward"] + tokens["backward"]) + 0.25 * (tokens["spelling"] + tokens["signature"])
    affinity += 0.12 * tokens["capital"] - 0.2
    first, stop, possible = _best_spans(affinity, batch.target.mask[batch.verse], tokens["punctuation"])
    length = stop - first
    phrases = batch.target.phrases(LONGEST_PHRASE)[batch.verse[:, None], first, np.minimum(length, LONGEST_PHRASE) - 1]
    phrases *= length <= LONGEST_PHRASE

    # One empty token at each end stands for what lies before and after the verse.
    padded = np.zeros((len(first), affinity.shape[1] + 2, len(tokens)), np.float32)
    padded[:, 1:-1] = np.stack(list(tokens.values()), axis=2, dtype=np.float32)
    padded[:, 1:-1][~batch.target.mask[batch.verse]] = 0
    row = np.arange(len(first))[:, None] * padded.shape[1]
    sums, flat = padded.cumsum(axis=1).reshape(-1, len(tokens)), padded.reshape(-1, len(tokens))
    within = sums.take(row + stop, axis=0) - sums.take(row + first, axis=0)
    places = {"before": first, "first": first + 1, "last": stop, "after": stop + 1}
    views = {"mean": within / length[:, :, None].astype(np.float32), "sum": np.minimum(within, 3) / 2}
    views |= {name: flat.take(row + at, axis=0) for name, at in places.items()}

    spans = _span_features(batch, words, links, first, stop)
    width = affinity.shape[1]
    for name in ("backward", "spelling", "unlinked capital"):
        near = _sums(tokens[name], np.maximum(first - 3, 0), np.minimum(stop + 3, width))
        spans[f"{name}: near"] = near - within[:, :, [*tokens].index(name)]
    spans["name's share"], spans["phrase's share"] = signatures.agreement(batch.names[:, None], phrases)
    spans["signature"] = np.sqrt(spans["name's share"] * spans["phrase's share"])
    spans["both acronyms"] = words.most(words.attributes["acronym"])[:, None] * (
        within[:, :, [*tokens].index("acronym")] > 0
    )
    spans |= {name: values[:, None] for name, values in _mention_features(batch, words, tokens, signatures).items()}
    whole = np.stack(np.broadcast_arrays(*spans.values()), axis=2, dtype=np.float32)
    names = [f"{name}: {view}" for view in views for name in tokens] + list(spans)
    return Candidates(first, stop, possible, phrases, np.concatenate([*views.values(), whole], axis=2), names)


def _token_features(
    batch: Batch, words: _MentionWords, links: Links, similarity: Floats, signatures: Signatures
) -> Columns:
    """(M, J) each: how each target token relates to the mention, and what kind of token it is."""
    target, verse, own = batch.target, batch.verse, (words.verse, words.token)
    attributes = target.attributes[verse]
    agreed = np.sqrt(links.forward * links.backward)
    linked = np.minimum(words.total(agreed[own]), 1)
    to_names = np.einsum("bij,bi->bj", agreed, batch.named.astype(np.float32))
    to_any = agreed.sum(axis=1)
    spelling = np.maximum(words.most(similarity[own]), CHANCE_SIMILARITY)
    of_name, of_word = signatures.agreement(batch.names[:, None], attributes["stem"])
    inner, capitals = signatures.inner[target.attributes["key"]], signatures.capitals[target.attributes["key"]]
    capital = target.attributes["capital"] * np.where(target.starts_sentence, (capitals + 0.3) / (inner + 1), 1)
    plain = attributes["word"] & ~attributes["capital"]
    to_previous, to_next = _cohesion(batch, words, signatures)
    letters = words.attributes["letters"][:, None].astype(np.float32)
    held = similarity[own] * (letters + target.attributes["letters"][words.verse]) / (2 * np.maximum(letters, 5))
    return {
        "forward": words.total(links.forward[own]),
        "backward": np.minimum(words.total(links.backward[own]), 1),
        "linked": linked,
        "spelling": (spelling - CHANCE_SIMILARITY) / (1 - CHANCE_SIMILARITY),
        "signature": np.sqrt(of_name * of_word),
        "linked to another name": np.maximum(to_names[verse] - linked, 0),
        "linked to another word": (to_any - to_names)[verse],
        "spelt like another": np.maximum(similarity.max(axis=1)[verse] - spelling, 0),
        "capital": capital[verse],
        "unlinked capital": (capital * np.maximum(1 - to_any, 0))[verse],
        "unusual capital": (target.attributes["capital"] * (inner - capitals) / (inner + 1))[verse],
        "plain": plain,
        "short": plain & (attributes["letters"] <= 3),
        "punctuation": ~attributes["word"],
        "number": attributes["number"],
        "acronym": attributes["acronym"],
        "glued": target.continues_word[verse],
        "dangling": (target.attributes["joiner"] & target.attached & ~target.continues_word)[verse],
        "bound to the previous": to_previous,
        "bound to the next": to_next,
        "holds the name": np.maximum(words.most(held) - 0.6, 0) / 0.4,
    }


def _cohesion(batch: Batch, words: _MentionWords, signatures: Signatures) -> tuple[Floats, Floats]:
    """(M, J) each: how regularly a token occurs with the word before it, and with the one after.

    A name of one word often stands beside the same verb or preposition, so for it only cohesion between two capitals,
    or two words without, says anything of where the name ends.
    """
    capital = batch.target.attributes["capital"][batch.verse]
    several = words.counts[:, None] > 1
    to_previous, to_next = (cohesion[batch.verse] for cohesion in signatures.cohesion(batch.target))
    return (
        to_previous * (several | (capital == np.roll(capital, 1, axis=1))),
        to_next * (several | (capital == np.roll(capital, -1, axis=1))),
    )


def _span_features(batch: Batch, words: _MentionWords, links: Links, first: Ints, stop: Ints) -> Columns:
    """(M, K) each: how well the candidate as a whole covers the mention, and matches its size, place and capitals."""
    source, target, verse = batch.source, batch.target, batch.verse[:, None]
    covered = _sums(links.backward[words.verse, words.token], first[words.mention], stop[words.mention])
    letters = _sums(target.attributes["letters"][batch.verse], first, stop)
    ratio = np.log((letters + 2) / (words.total(words.attributes["letters"])[:, None] + 2))
    extra = stop - first - words.counts[:, None]
    place = (batch.first + batch.stop) / source.lengths[batch.verse]
    source_capital, target_capital = source.attributes["capital"], target.attributes["capital"]
    return {
        "mean word covered": words.total(covered) / words.counts[:, None],
        "least word covered": -words.most(-covered),
        "first word covered": covered[words.firsts],
        "last word covered": covered[words.firsts + words.counts - 1],
        "more letters": ratio,
        "other number of letters": np.abs(ratio),
        "as many words": extra == 0,
        "more words": np.clip(extra, 0, 4) / 2,
        "fewer words": np.clip(-extra, 0, 4) / 2,
        "one word": stop - first == 1,
        "distance": np.abs((first + stop) / target.lengths[verse] - place[:, None]) / 2,
        "opens a sentence": target.starts_sentence[verse, first],
        "same first case": source_capital[verse, batch.first[:, None]] == target_capital[verse, first],
        "same last case": source_capital[verse, batch.stop[:, None] - 1] == target_capital[verse, stop - 1],
    }


def _mention_features(batch: Batch, words: _MentionWords, tokens: Columns, signatures: Signatures) -> Columns:
    """(M) each: the features that tell whether the mention has a counterpart at all."""
    return {
        # Large, so that a few decisions can move it: how often names go untranslated differs much between teams.
        "bias": np.full(len(batch.verse), 4),
        "name of one word": words.counts == 1,
        "name's length": np.log(words.counts),
        "name's capitals": words.total(words.attributes["capital"]) / words.counts,
        "name is an acronym": words.most(words.attributes["acronym"]),
        "name's rarity": 1 / (1 + signatures.names[batch.names]),
        "best spelling": tokens["spelling"].max(axis=1),
        "best link": tokens["linked"].max(axis=1),
    }


def _sums(values: np.ndarray, first: Ints, stop: Ints) -> Floats:
    """For each row of values, its sums over that row's ranges."""
    reached = np.zeros((len(values), values.shape[1] + 1), np.float32)
    np.cumsum(values, axis=1, out=reached[:, 1:])
    row = np.arange(len(values))[:, None]
    return reached[row, stop] - reached[row, first]


def _best_spans(affinity: Floats, mask: Flags, punctuation: Flags) -> tuple[Ints, Ints, Flags]:
    """The K spans with the greatest summed affinity. Earlier ones win ties, however the batch is padded."""
    count, width = affinity.shape
    sums = np.full((count, width + LONGEST_CANDIDATE + 1), -1e3)
    sums[:, 0], sums[:, 1 : width + 1] = 0, np.where(mask, affinity - 1e-5 * np.arange(width), -1e3)
    sums = sums.cumsum(axis=1).astype(np.float32)
    losses = sums[:, : width + 1, None] - sliding_window_view(sums[:, 1:], LONGEST_CANDIDATE, axis=1)
    losses[:, :width] += punctuation[:, :, None]
    losses = losses.reshape(count, -1)
    best = np.argpartition(losses, CANDIDATES, axis=1)[:, :CANDIDATES]
    possible = np.take_along_axis(losses, best, axis=1) < 500
    first, extra = np.divmod(best * possible, LONGEST_CANDIDATE)
    return first, first + extra + 1, possible
