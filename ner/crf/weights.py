"""A trained CRF, and its form as a `Model`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from ner.crf.features.counts import Counts
from ner.crf.hashing import Hashes, Index
from ner.crf.inference.calibration import Calibration
from ner.crf.inference.states import States
from ner.crf.labels import label_count
from ner.crf.language import Mask, Reals
from ner.errors import UserError
from ner.messages import Message
from ner.model import Model
from ner.types import Types

_FORMAT = "crf 1"
MOST_OCCURRENCES = 255


@dataclass(frozen=True)
class Weights:
    """The weights of attributes and transitions. Labels are numbered after `types`, as `ner.crf.labels` says."""

    types: tuple[str, ...]
    index: Index
    states: States
    transitions: Reals  # (labels, labels)
    #: The labels that occur in the training data. No other is ever predicted.
    seen_labels: Mask
    #: How often each attribute occurs in the training data, up to `MOST_OCCURRENCES`.
    occurrences: NDArray[np.uint8]

    def reindexed(self, types: tuple[str, ...], index: Index) -> "Weights":
        """The same weights for other types and attributes; 0 for those that are new."""
        size = label_count(len(types))
        labels = np.full(size, -1)  # of the old, for each new one
        labels[0] = 0
        for number, name in enumerate(types):
            if name in self.types:
                labels[1 + 4 * number : 5 + 4 * number] = 4 * self.types.index(name) + np.arange(1, 5)
        kept = labels >= 0
        attributes = self.index.find(index.keys)
        states = self.states.reindexed(attributes, labels)
        occurrences = self.occurrences[attributes] * (attributes >= 0)
        transitions = self.transitions[np.ix_(labels, labels)] * np.outer(kept, kept)
        return Weights(types, index, states, transitions, self.seen_labels[labels] & kept, occurrences)

    def __add__(self, other: "Weights") -> "Weights":
        """The sum, for the types of the first."""
        index = Index(np.append(self.index.keys, other.index.keys))
        one, two = self.reindexed(self.types, index), other.reindexed(self.types, index)
        return Weights(
            self.types,
            index,
            one.states + two.states,
            one.transitions + two.transitions,
            one.seen_labels | two.seen_labels,
            one.occurrences + np.minimum(two.occurrences, MOST_OCCURRENCES - one.occurrences),
        )


@dataclass(frozen=True)
class TrainedCrf:
    """The weights, with the counts and the calibration that inference needs."""

    weights: Weights
    #: By the name of the feature that reads them.
    counts: Mapping[str, Counts]
    calibration: Calibration = field(default_factory=Calibration)
    #: How many names it has learnt from, its parent's included.
    names: int = 0
    #: A hash of the features and the parent.
    fingerprint: str = ""
    #: The digest of each document it has learnt.
    documents: Mapping[str, str] = field(default_factory=dict)
    #: The hashes of the texts over which its statistics were counted, if they are known.
    texts: Hashes | None = None
    #: How many of its documents were added by quick updates since the last pass over all. None if it allows none.
    quick_documents: int | None = None

    def with_declared_types(self, types: Types) -> "TrainedCrf":
        """With each type called what this collection calls it, unless another type has that name already."""
        names = list(self.weights.types)
        for number, name in enumerate(names):
            if (declared := types.resolve(name)) and declared not in names:
                names[number] = declared
        return replace(self, weights=replace(self.weights, types=tuple(names)))

    def to_model(self) -> Model:
        weights = self.weights
        places, states = weights.states.flattened()
        arrays = {
            "attributes": weights.index.keys,
            "places": places,
            "states": states,
            "transitions": weights.transitions,
            "met": weights.seen_labels,
            "occurrences": weights.occurrences,
            "calibration": self.calibration.histogram,
        }
        for name, counts in self.counts.items():
            arrays |= {f"keys.{name}": counts.index.keys, f"counts.{name}": counts.table}
        if self.texts is not None:
            arrays["texts"] = self.texts
        data = {
            "format": _FORMAT,
            "types": list(weights.types),
            "counts": list(self.counts),
            "names": self.names,
            "fingerprint": self.fingerprint,
            "documents": dict(self.documents),
            "quick documents": self.quick_documents,
        }
        return Model(data, arrays)

    @staticmethod
    def from_model(model: Model) -> "TrainedCrf":
        data, arrays = model.data, model.arrays
        if data.get("format") != _FORMAT:
            raise UserError(
                "That model was made for another task or by another version of brat-assist.",
                terminal="Choose a model of the same task, or train again with --full.",
                page=Message("Choose a model of the same task."),
            )
        states = States.of((len(arrays["attributes"]), len(arrays["met"])), arrays["places"], arrays["states"])
        index = Index(arrays["attributes"])
        occurrences = arrays.get("occurrences", np.zeros(len(index), np.uint8))
        weights = Weights(tuple(data["types"]), index, states, arrays["transitions"], arrays["met"], occurrences)
        counts = {name: Counts(Index(arrays[f"keys.{name}"]), arrays[f"counts.{name}"]) for name in data["counts"]}
        calibration = Calibration(arrays["calibration"])
        learnt = data["names"], data["fingerprint"], data["documents"], arrays.get("texts"), data.get("quick documents")
        return TrainedCrf(weights, counts, calibration, *learnt)
