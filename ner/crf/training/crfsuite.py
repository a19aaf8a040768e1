"""Training from scratch with python-crfsuite.

Its tagger crashes the process on a damaged model file, so the file is only read here, once, for its weights.
"""

import struct
import tempfile
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pycrfsuite

from ner.crf.language import Indices, Reals
from ner.crf.training.objective import Objective
from ner.errors import UserError

ITERATIONS = 100
_FEATURE = np.dtype([("kind", "<u4"), ("source", "<u4"), ("label", "<u4"), ("weight", "<f8")])


def sequences(objective: Objective) -> Iterator[tuple[list[list[bytes]], list[str]]]:
    """Each segment as CRFsuite takes it. Attributes and labels are named by their numbers."""
    names = np.array([b"%d" % number for number in range(objective.shape[0])], object)
    limits = np.append(0, np.cumsum(objective.packing.lengths))
    for start in range(0, len(objective.packing.lengths), 500):
        cuts = limits[start : start + 501]
        part = objective.matrix.rows(objective.packing.rows[cuts[0] : cuts[-1]])
        token_attributes = part.windows @ part.words + part.tokens
        repeats = token_attributes.data.astype(np.intp)
        attributes = names[np.repeat(token_attributes.indices, repeats)].tolist()
        items = [
            attributes[a:b] for a, b in pairwise(np.append(0, np.cumsum(repeats))[token_attributes.indptr].tolist())
        ]
        for a, b in pairwise(cuts.tolist()):
            yield items[a - cuts[0] : b - cuts[0]], list(map(str, objective.labels[a:b].tolist()))


def train(objective: Objective, path: Path, progress: Callable[[float], None]) -> None:
    """Minimise the objective from nothing, and write CRFsuite's model file."""

    class Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
        def message(self, message: str) -> None:
            if message.startswith("***** Iteration #"):
                progress(int(message.split("#")[1].split()[0]) / ITERATIONS)

    settings = {"c1": 0, "c2": objective.l2_penalty, "max_iterations": ITERATIONS, "feature.possible_transitions": True}
    trainer = Trainer("lbfgs", settings)
    for items, labels in sequences(objective):
        trainer.append(items, labels)
    trainer.train(str(path))


def read(content: bytes, attributes: int, labels: int) -> tuple[Reals, Reals]:
    """The state and transition weights of a model file, laid out as CRFsuite's crf1d_model.c writes it."""
    if len(content) < 48 or struct.unpack_from("<4sI", content) != (b"lCRF", len(content)):
        raise UserError(
            "CRFsuite could not save its model in %(folder)s. Free some disk space there.", folder=tempfile.gettempdir()
        )
    features_at, labels_at, attributes_at = struct.unpack_from("<3I", content, 28)
    (count,) = struct.unpack_from("<I", content, features_at + 8)
    features = np.frombuffer(content, _FEATURE, count, features_at + 12)
    label_numbers = _numbers(content, labels_at)
    states, transitions = np.zeros((attributes, labels), np.float32), np.zeros((labels, labels), np.float32)
    for kind, (table, sources) in enumerate([(states, _numbers(content, attributes_at)), (transitions, label_numbers)]):
        part = features[features["kind"] == kind]
        table[sources[part["source"]], label_numbers[part["label"]]] = part["weight"]
    return states, transitions


def _numbers(content: bytes, start: int) -> Indices:
    """Our number for each of CRFsuite's, from one of its string tables (cqdb.c)."""
    count, records_at = struct.unpack_from("<2I", content, start + 16)
    names = (np.frombuffer(content, "<u4", count, start + records_at) + start + 8).tolist()
    return np.array([int(content[at : content.index(0, at)]) for at in names], np.intp)


def minimise(objective: Objective, progress: Callable[[float], None]) -> Reals:
    """CRFsuite's answer, as the objective's vector."""
    with tempfile.TemporaryDirectory(prefix="brat-assist-") as folder:
        path = Path(folder) / "model.crfsuite"
        path.touch()
        train(objective, path, progress)
        return objective.flatten(*read(path.read_bytes(), *objective.shape))
