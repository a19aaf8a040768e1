"""Distributional signatures (equations 1–3): a word is the bi-phrases that it occurs in, weighed by its rarity."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

#: What counts as a document for equation 2.
Frequency = Literal["phrase", "side", "corpus"]
Normalisation = Literal["natural", "binary", "logarithmic", "maximal", "log average"]
Phrases = Sequence[Sequence[str]]


class Signatures(NamedTuple):
    """The words of one side, each with its row of `matrix` (words × bi-phrases), in order of first occurrence."""

    rows: dict[str, int]
    matrix: csr_array


def signatures(
    source: Phrases, target: Phrases, frequency: Frequency = "side", normalisation: Normalisation = "natural"
) -> tuple[Signatures, Signatures]:
    """The signatures of both sides. `binary` gives Zennaki's (equation 1), whatever the frequency."""
    if len(source) != len(target):
        raise ValueError(f"{len(source)} source phrases cannot be paired with {len(target)} target phrases")
    sides = [Counter(word for phrase in phrases for word in phrase) for phrases in (source, target)]
    documents = [sides[0] + sides[1]] * 2 if frequency == "corpus" else sides
    first, second = (
        _side(phrases, None if frequency == "phrase" else _weights(document, normalisation), normalisation)
        for phrases, document in zip((source, target), documents, strict=True)
    )
    return first, second


def _side(phrases: Phrases, shared: dict[str, float] | None, normalisation: Normalisation) -> Signatures:
    """Equation 3, with the `shared` weights, or else with those of each phrase."""
    rows: dict[str, int] = {}
    cell_rows, cell_columns, values = [], [], []
    for column, phrase in enumerate(phrases):
        counts = Counter(phrase)
        weights = shared or _weights(counts, normalisation)
        cell_rows += [rows.setdefault(word, len(rows)) for word in counts]
        cell_columns += [column] * len(counts)
        values += [weights[word] for word in counts]
    return Signatures(rows, csr_array((values, (cell_rows, cell_columns)), (len(rows), len(phrases)), np.float32))


def _weights(document: Counter[str], normalisation: Normalisation) -> dict[str, float]:
    """norm(1 / tf) for each word of a document, where tf is equation 2."""
    if not document:
        return {}
    rarity = document.total() / np.array(list(document.values()), np.float64)
    return dict(zip(document, _normalise(rarity, normalisation).tolist(), strict=True))


def _normalise(rarity: NDArray[np.float64], normalisation: Normalisation) -> NDArray[np.float64]:
    """The maximum and the average are those of 1 / tf, over the document's distinct words."""
    match normalisation:
        case "natural":
            return rarity
        case "binary":
            return np.ones_like(rarity)
        case "logarithmic":
            return 1 + np.log(rarity)
        case "maximal":
            return 0.5 + 0.5 * rarity / float(rarity.max())
        case "log average":
            return _normalise(rarity, "logarithmic") / (1 + math.log(rarity.mean()))
