"""The 640–160 sigmoid network (section 4), and Zennaki's, whose first layer feeds back into itself (section 3).

An example is a sequence of words, as rows of a signature matrix, filled up with `PADDING`: one word for the
feed-forward network and a phrase for the recurrent one. Several independent runs are trained at once, so `words` and
`labels` are (runs, examples, length).
"""

import math
from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import nll_loss

Indices = NDArray[np.int64]
PADDING = -1
FIRST_LAYER, SECOND_LAYER = 640, 160
#: The paper names no optimiser. These are RMSprop's settings in Keras.
LEARNING_RATE, DECAY, EPSILON = 1e-3, 0.9, 1e-7
#: The most words of each run that are made dense at once when predicting.
_BLOCK = 512


class Networks:
    """`runs` networks with their own Glorot weights and their own order of examples."""

    def __init__(
        self, phrases: int, classes: int, *, runs: int = 1, recurrent: bool = False, seed: int = 0, device: str = "cpu"
    ) -> None:
        self._random = np.random.default_rng(seed)
        self._device = device
        layers = {
            "first": (phrases, FIRST_LAYER),
            "second": (FIRST_LAYER, SECOND_LAYER),
            "last": (SECOND_LAYER, classes),
        }
        biases = {f"{name} bias": torch.zeros(runs, 1, size, device=device) for name, (_, size) in layers.items()}
        if recurrent:
            layers["feedback"] = FIRST_LAYER, FIRST_LAYER
        #: Each is (runs, inputs, outputs).
        self.weights = {name: self._glorot(runs, *shape) for name, shape in layers.items()} | biases
        self._mean_squares = {name: torch.zeros_like(weight) for name, weight in self.weights.items()}
        self._steps = 0
        self._last_step = np.zeros(phrases, np.int64)

    def train_epoch(self, signatures: csr_array, words: Indices, labels: Indices, batch_size: int = 32) -> None:
        """One pass over the examples in random order. A run whose labels are all `PADDING` stays as it is."""
        runs, examples, _ = words.shape
        order = self._random.permuted(np.tile(np.arange(examples), (runs, 1)), axis=1)
        run = np.arange(runs)[:, None]
        for start in range(0, examples, batch_size):
            batch = run, order[:, start : start + batch_size]
            length = (words[batch] != PADDING).sum(axis=2).max()
            self.step(signatures, words[batch][..., :length], labels[batch][..., :length])

    def step(self, signatures: csr_array, words: Indices, labels: Indices) -> None:
        """One step of RMSprop on each run's mean cross-entropy, at a cost that grows with the bi-phrases in the batch.

        The first layer's weights for other bi-phrases have no gradient, so they would not move. Their mean squares
        would only decay, and that is made up for when they are next used.
        """
        used, inputs = self._inputs(signatures, words)
        rows = self._tensor(used)
        weights = {name: weight.detach().requires_grad_() for name, weight in self._weights_for(rows).items()}
        gold = self._tensor(labels).flatten(1)
        scores = _log_probabilities(weights, inputs).flatten(1, 2).transpose(1, 2)
        losses = nll_loss(scores, gold, ignore_index=PADDING, reduction="none")
        loss = (losses.sum(1) / (gold != PADDING).sum(1).clamp(min=1)).sum()
        gradients = torch.autograd.grad(loss, list(weights.values()), materialize_grads=True)

        self._steps += 1
        decay = self._tensor((DECAY ** (self._steps - self._last_step[used])).astype(np.float32))[:, None]
        self._last_step[used] = self._steps
        for (name, weight), gradient in zip(weights.items(), gradients, strict=True):
            stored = self._mean_squares[name]
            mean_square = stored.index_select(1, rows).mul_(decay) if name == "first" else stored.mul_(DECAY)
            # The floor is far below EPSILON², and keeps out subnormal numbers, which are a hundred times slower.
            mean_square.addcmul_(gradient, gradient, value=1 - DECAY).clamp_(min=1e-30)
            weight.detach().addcdiv_(gradient, mean_square.sqrt().add_(EPSILON), value=-LEARNING_RATE)
            if name == "first":
                stored.index_copy_(1, rows, mean_square)
                self.weights[name].index_copy_(1, rows, weight.detach())

    def log_probabilities(self, signatures: csr_array, words: Indices) -> NDArray[np.float32]:
        """(runs, examples, length, classes)."""
        return torch.cat(list(self._blocks(signatures, words)), dim=1).cpu().numpy()

    def _blocks(self, signatures: csr_array, words: Indices) -> Iterator[Tensor]:
        size = math.ceil(_BLOCK / words.shape[2])
        for start in range(0, words.shape[1], size):
            used, inputs = self._inputs(signatures, words[:, start : start + size])
            yield _log_probabilities(self._weights_for(self._tensor(used)), inputs)

    def _weights_for(self, rows: Tensor) -> dict[str, Tensor]:
        return self.weights | {"first": self.weights["first"].index_select(1, rows)}

    def _inputs(self, signatures: csr_array, words: Indices) -> tuple[Indices, Tensor]:
        """The bi-phrases that hold any of the words, and the signatures over just those: (*words.shape, bi-phrases)."""
        distinct, places = np.unique(words, return_inverse=True)
        # Padding reads the last word's signature. It comes after an example's end, so it changes no result.
        block = signatures[distinct]
        used, columns = np.unique(block.indices, return_inverse=True)
        dense = csr_array((block.data, columns, block.indptr), (len(distinct), len(used))).toarray()
        return used.astype(np.int64), self._tensor(dense)[self._tensor(places.reshape(words.shape))]

    def _glorot(self, runs: int, inputs: int, outputs: int) -> Tensor:
        uniform = self._tensor(self._random.random((runs, inputs, outputs), np.float32))
        return uniform.mul_(2).sub_(1).mul_(math.sqrt(6 / (inputs + outputs)))

    def _tensor(self, array: NDArray[np.generic]) -> Tensor:
        return torch.from_numpy(array).to(self._device)


def _log_probabilities(weights: dict[str, Tensor], inputs: Tensor) -> Tensor:
    def layer(name: str, values: Tensor) -> Tensor:
        flat = torch.baddbmm(weights[f"{name} bias"], values.flatten(1, 2), weights[name])
        return flat.view(*values.shape[:3], -1)

    sums = layer("first", inputs)
    if "feedback" in weights:
        first, *later = sums.unbind(2)
        states = [first.sigmoid()]
        for own in later:
            states.append(torch.baddbmm(own, states[-1], weights["feedback"]).sigmoid())
        hidden = torch.stack(states, dim=2)
    else:
        hidden = sums.sigmoid()
    return layer("last", layer("second", hidden).sigmoid()).log_softmax(dim=3)
