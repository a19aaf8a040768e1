"""Fine-tuning an encoder on labelled lines, in a way that survives being stopped."""

import hashlib
import math
import random
import time
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import torch

from ner.errors import UserError
from ner.messages import Message
from ner.model import Model
from ner.neural.network import Line, Network, Window
from ner.runtime.files import write_atomically
from ner.spans import Span
from ner.suggester import Progress

_BATCH_SIZE = 16
_LEARNING_RATE = 6e-5
#: Two passes, or for few lines as many as make this many steps, up to a limit.
_LEAST_STEPS, _LEAST_PASSES, _MOST_PASSES = 200, 2, 40
_SAVE_EVERY = 180


def fine_tune(
    name: str, examples: Sequence[tuple[Line, Sequence[Span]]], checkpoint: Path | None, progress: Progress
) -> Network:
    """The encoder `name`, fine-tuned on the lines that it can read. It resumes from a checkpoint of the same run."""
    types = sorted({span.type for _, spans in examples for span in spans})
    labels = ["O", *(f"{mark}-{kind}" for kind in types for mark in "BI")]
    torch.manual_seed(0)
    network = Network(name, labels)
    examples = [(line, spans) for line, spans in examples if network.knows_script(line[0])]
    if not any(spans for _, spans in examples):
        raise UserError(
            "The encoder `%(name)s` does not know the letters of the done documents, so it would teach wrong names. "
            "Choose one that knows this script, or remove the setting `encoder`.",
            name=name,
        )
    # The word embeddings are most of a multilingual model, and few labels teach them little.
    network.module.get_input_embeddings().requires_grad_(False)
    weights = {key: weight for key, weight in network.module.named_parameters() if weight.requires_grad}
    gold = [_word_labels(words, spans, labels) for (_, words), spans in examples]
    batches = _batches(list(network.windows([line for line, _ in examples])))
    run_digest = hashlib.sha256(ascii((name, labels, gold, batches)).encode()).hexdigest()

    resumed = _resume(checkpoint, run_digest, weights) if checkpoint else 0
    optimiser = torch.optim.AdamW(weights.values(), _LEARNING_RATE, fused=True)
    saved = time.monotonic()
    network.module.train()
    for step, batch in islice(enumerate(batches, 1), resumed, None):
        progress(Message("fine-tuning the encoder"), step / len(batches))
        # The optimiser's moments are not kept, so the learning rate warms up again after resuming.
        warmup = min(1, step / (0.08 * len(batches)), (step - resumed) / 10)
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min(warmup, 1.1 * (1 - (step - 1) / len(batches)))
        targets = [label for each in batch for label in gold[each.line][each.first : each.first + len(each.places)]]
        loss: Any = torch.nn.functional.cross_entropy(
            network.logits(batch), torch.tensor(targets, device=network.device)
        )
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1)
        optimiser.step()
        optimiser.zero_grad()
        if checkpoint and (step == len(batches) or time.monotonic() - saved > _SAVE_EVERY):
            arrays = {key: weight.detach().cpu().numpy() for key, weight in weights.items()}
            checkpoint.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(checkpoint, Model({"work": run_digest, "step": step}, arrays).to_bytes())
            saved = time.monotonic()
    return network


def _word_labels(words: Sequence[tuple[int, int]], spans: Sequence[Span], labels: list[str]) -> list[int]:
    """Each word's label. Of spans that share a word, the longest wins."""
    gold = [0] * len(words)
    for span in sorted(spans, key=lambda span: span.start - span.end):
        first = bisect_right(words, span.start, key=lambda word: word[1])
        stop = bisect_left(words, span.end, key=lambda word: word[0])
        if first < stop and not any(gold[first:stop]):
            begin = labels.index(f"B-{span.type}")
            gold[first:stop] = [begin] + [begin + 1] * (stop - first - 1)
    return gold


def _batches(windows: list[Window]) -> list[list[Window]]:
    """Every step's windows. Those of a step are of about one length, so that little is padding."""
    generator = random.Random(0)
    passes = min(max(_LEAST_PASSES, math.ceil(_LEAST_STEPS / math.ceil(len(windows) / _BATCH_SIZE))), _MOST_PASSES)
    steps: list[list[Window]] = []
    for _ in range(passes):
        ordered = sorted(windows, key=lambda window: len(window.subwords) * generator.uniform(0.95, 1.05))
        batches = [ordered[start : start + _BATCH_SIZE] for start in range(0, len(ordered), _BATCH_SIZE)]
        steps += generator.sample(batches, len(batches))
    return steps


def _resume(checkpoint: Path, run_digest: str, weights: dict[str, torch.Tensor]) -> int:
    """Load a checkpoint of this run, and return the steps that it has taken."""
    try:
        stored = Model.from_bytes(checkpoint.read_bytes(), str(checkpoint))
    except (FileNotFoundError, UserError):
        return 0
    if stored.data["work"] != run_digest:
        return 0
    with torch.no_grad():
        for key, weight in weights.items():
            weight.copy_(torch.from_numpy(stored.arrays[key]))
    return int(stored.data["step"])
