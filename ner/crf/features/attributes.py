"""From a language's features to the sparse matrix of a batch, the same way for training and tagging."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from scipy import sparse

from ner.crf.batch import Batch
from ner.crf.features.counts import Counts, SeenNameMatches, statistic_codes
from ner.crf.features.phrases import TokenSpans
from ner.crf.hashing import Hashes, Index, chain, distinct, hash_of, hashes, runs, scramble
from ner.crf.inference.lattice import Packing
from ner.crf.inference.states import States
from ner.crf.labels import to_labels
from ner.crf.language import (
    Column,
    CorpusStatistic,
    Feature,
    Gazetteer,
    Indices,
    Language,
    Ngram,
    Reals,
    SeenNames,
    TokenFeature,
    WordBag,
    WordFeature,
)
from ner.crf.vocabulary import KEY

#: Non-zero cells of a matrix: the row of each, and the hash of its attribute.
_Cells = tuple[Indices, Hashes]
#: Where a language leans on rules, their suggestion is this many attributes, so the penalty holds it back less.
_GUESS_COPIES = 8


class Features:
    """The features of a language that are switched on."""

    def __init__(self, language: Language) -> None:
        self.language = language
        families = language.families().items()
        self.all: list[Feature] = [each for name, family in families if name not in language.without for each in family]
        parts = [part for feature in self.all if isinstance(feature, Ngram) for part, _ in feature.parts]
        self._columns = list(dict.fromkeys(each for each in (*self.all, *parts) if not isinstance(each, Ngram)))
        self.statistics = [each for each in self._columns if isinstance(each, CorpusStatistic)]
        self.seen = [each for each in self._columns if isinstance(each, SeenNames)]

    @cached_property
    def fingerprint(self) -> str:
        """Differs between settings and lists that would train different models."""
        language = self.language
        settings = (language.fingerprint, language.suffixes, sorted(language.without), language.l2_penalty)
        names = [_name(each) if isinstance(each, Ngram) else (each.name, each.offsets) for each in self.all]
        digest = hashlib.sha256(ascii((settings, names)).encode())
        for each in self._columns:
            if isinstance(each, Gazetteer):
                digest.update(chain(hashes(list(each.entries)), hashes(list(each.entries.values()))).tobytes())
        return digest.hexdigest()


def _name(ngram: Ngram) -> str:
    return "|".join(f"{part.name}@{offset}" for part, offset in ngram.parts)


def _is_of_one_word(ngram: Ngram) -> bool:
    return all(isinstance(part, WordFeature | CorpusStatistic) and offset == 0 for part, offset in ngram.parts)


@dataclass(frozen=True)
class FeatureMatrix:
    """The (tokens, attributes) matrix as `windows @ words + tokens`, in which a word's attributes are held once."""

    windows: sparse.csr_array  # (tokens, offsets × words): the word at each offset from a token
    words: sparse.csr_array  # (offsets × words, attributes)
    tokens: sparse.csr_array  # (tokens, attributes)

    def scores(self, states: States) -> Reals:
        """(tokens, labels)"""
        scores: Reals = self.windows @ states.scores(self.words)
        scores += states.scores(self.tokens)
        return scores

    def occurrences(self) -> Reals:
        """(attributes): how many tokens have each."""
        totals: Reals = self.windows.sum(axis=0) @ self.words + self.tokens.sum(axis=0)
        return totals

    def rows(self, which: Indices) -> "FeatureMatrix":
        return FeatureMatrix(self.windows[which], self.words, self.tokens[which])


class Attributes:
    """Every attribute of a batch: a value of a feature at an offset, known by its hash."""

    def __init__(
        self, features: Features, batch: Batch, counts: Mapping[str, Counts], seen_names: Mapping[str, SeenNameMatches]
    ) -> None:
        self._batch, self._counts, self._seen_names = batch, counts, seen_names
        self._values: dict[Column, Hashes] = {}
        edge, words = np.zeros(1, np.intp), np.arange(1, len(batch.distinct))
        self._of_words: dict[int, list[_Cells]] = {0: [(words, np.full(len(words), hash_of("bias")))]}
        for offset in (-1, 1):
            self._of_words[offset] = [(edge, np.full(1, hash_of(f"edge@{offset}")))]
        self._of_tokens: list[_Cells] = list(self._built_in(features.language))
        for feature in features.all:
            if isinstance(feature, Ngram) and _is_of_one_word(feature):
                columns = [self._column(part) for part, _ in feature.parts]
                joint = reduce(chain, columns) * np.all(columns, axis=0)
                self._of_words[0].append(_present(joint, _name(feature)))
            elif isinstance(feature, Ngram):
                self._of_tokens.append(_present(self._ngram_values(feature), _name(feature)))
            elif isinstance(feature, WordFeature | CorpusStatistic | WordBag):
                rows, values = self._bag(feature) if isinstance(feature, WordBag) else _present(self._column(feature))
                for offset in feature.offsets:
                    place = np.sign(offset) if isinstance(feature, WordFeature) and feature.pooled else offset
                    self._of_words.setdefault(offset, []).append((rows, values + hash_of(f"{feature.name}@{place}")))
            else:
                self._of_tokens += [
                    _present(batch.shifted(self._column(feature), offset), f"{feature.name}@{offset}")
                    for offset in feature.offsets
                ]

    def index(self) -> Index:
        parts = (*self._of_words.values(), self._of_tokens)
        return Index(np.concatenate([distinct(keys) for entries in parts for _, keys in entries]))

    def matrix(self, index: Index, packing: Packing) -> FeatureMatrix:
        """The matrix with a packed row for each token and a column for each attribute in the index."""
        batch, size = self._batch, len(self._batch.distinct)
        neighbours = [batch.shifted(batch.local, offset) + size * block for block, offset in enumerate(self._of_words)]
        columns = np.stack(neighbours, axis=1).take(packing.tokens, axis=0).ravel()
        pointers = np.arange(0, len(columns) + 1, len(neighbours), dtype=np.int32)
        windows = sparse.csr_array(
            (np.ones(len(columns), np.float32), columns, pointers), (len(batch), size * len(neighbours))
        )
        of_words = (
            (rows + size * block, keys) for block, part in enumerate(self._of_words.values()) for rows, keys in part
        )
        words = _sparse(of_words, np.arange(windows.shape[1]), index)
        return FeatureMatrix(windows, words, _sparse(self._of_tokens, packing.rows, index))

    def _built_in(self, language: Language) -> Iterator[_Cells]:
        batch = self._batch
        if language.suffixes == "feature":
            yield _present(batch.vocabulary.hashed(KEY)[batch.endings], "ending")
        if "guess" not in language.without and batch.rule_matches:
            firsts, stops, kinds, confidences, *_ = zip(*batch.rule_matches, strict=True)
            first, stop = np.concatenate(firsts), np.concatenate(stops)
            lengths = stop - first
            tokens = runs(first, lengths)
            rules = np.repeat(np.repeat(np.arange(len(firsts)), list(map(len, firsts))), lengths)
            places = (tokens == np.repeat(first, lengths)) + 2 * (tokens + 1 == np.repeat(stop, lengths))
            typed = chain(hashes(kinds)[rules], scramble(places))
            steps = np.digitize(confidences, (0.3, 0.5, 0.7, 0.85))
            yield tokens, typed + hash_of("guess")
            yield tokens, chain(typed, scramble(steps[rules])) + hash_of("guess step")
            favoured = batch.word_mask(language.leans_on_rules)[tokens]
            sure = favoured & (steps > 0)[rules]
            for copy in range(_GUESS_COPIES):
                yield tokens[sure], typed[sure] + hash_of(f"guess {copy}")
            exact = (1000 * np.array(confidences)).astype(np.intp)
            yield tokens[favoured], chain(typed, scramble(exact[rules]))[favoured] + hash_of("guess rule")

    def _bag(self, feature: WordBag) -> _Cells:
        sizes, values = self._batch.vocabulary.bags(feature.values, self._batch.distinct)
        return np.repeat(np.arange(len(sizes)), sizes), values

    def _column(self, feature: Column) -> Hashes:
        """The feature's values: for each distinct word if it is a feature of words, and otherwise for each token."""
        if feature not in self._values:
            self._values[feature] = self._compute(feature)
        return self._values[feature]

    def _compute(self, feature: Column) -> Hashes:
        batch = self._batch
        match feature:
            case WordFeature():
                return batch.hashed(feature.value)
            case TokenFeature():
                return scramble(feature.codes(batch))
            case Gazetteer():
                first, stop, label, labels = batch.matches(feature)
                by_label = chain(np.repeat(hashes(labels), 4), scramble(np.tile(np.arange(4), len(labels))))
                return np.append(np.uint64(0), by_label).take(to_labels(TokenSpans(first, stop, label), len(batch)))
            case CorpusStatistic() if feature.name in self._counts:
                return scramble(statistic_codes(feature, self._counts[feature.name], batch))
            case SeenNames() if feature.name in self._seen_names:
                return scramble(self._seen_names[feature.name].codes(len(batch)))
        # The model comes from settings that lacked this feature.
        return np.zeros(len(batch.distinct) if isinstance(feature, CorpusStatistic) else len(batch), np.uint64)

    def _ngram_values(self, ngram: Ngram) -> Hashes:
        batch = self._batch
        if any(offset == 0 and not self._column(part).any() for part, offset in ngram.parts):
            return np.zeros(0, np.uint64)
        joint, complete = np.zeros(len(batch), np.uint64), np.ones(len(batch), bool)
        for part, offset in ngram.parts:
            values = self._column(part)
            values = np.roll(
                values.take(batch.local) if isinstance(part, WordFeature | CorpusStatistic) else values, -offset
            )
            values[batch.near_edge(offset)] = hash_of("edge")
            complete &= values != 0
            joint = chain(joint, values)
        return joint * complete


def _present(values: Hashes, name: str = "") -> _Cells:
    rows = np.flatnonzero(values != 0)
    return rows.astype(np.int32), values.take(rows) + hash_of(name)


def _sparse(entries: Iterable[_Cells], order: Indices, index: Index) -> sparse.csr_array:
    """Entries of row `i` go into row `order[i]`. Attributes that the index lacks are left out."""
    order = order.astype(np.int32)
    rows, columns = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
    for part_rows, keys in entries:
        known, numbers = index.held(keys)
        rows.append(order.take(part_rows.take(known)))
        columns.append(numbers)
    places = np.concatenate(rows), np.concatenate(columns)
    del rows, columns
    matrix = sparse.coo_array((np.ones(len(places[0]), np.float32), places), (len(order), len(index)))
    # Products need neither sorted rows nor summed duplicates, and this spares both.
    matrix.has_canonical_format = True
    return matrix.tocsr()
