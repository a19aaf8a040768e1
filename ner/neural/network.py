"""A transformer that labels words, for texts of any length."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from ner.errors import UserError
from ner.messages import Message
from ner.spans import Bounds, Span
from ner.suggester import Progress

#: Subwords in a window, and how many of them at each end are only context for the words in between.
_WINDOW, _MARGIN = 254, 32
_SUBWORDS_AT_ONCE = 2000
_LEAST_PROBABILITY = 0.05
#: A text of which a larger share is unknown to the model's vocabulary is in a script that it cannot read.
_MOST_UNKNOWN = 0.25
#: The label prefixes of BIO, BIOES, BILOU and BMES: for the first word of a name, an inner, the last and the only one.
_PREFIXES = (("B-",), ("I-", "M-"), ("E-", "L-"), ("S-", "U-"))

#: A text and its words.
Line = tuple[str, Sequence[Bounds]]


class Window(NamedTuple):
    """Some subwords of a line. Word `first + i` of the line is read at `places[i]`, its first subword."""

    line: int
    first: int
    subwords: list[int]
    places: list[int]


class Network:
    """A Hugging Face model, by name or from a folder. With `labels` it gets a new head; else it must be a tagger."""

    def __init__(self, name: str, labels: Sequence[str] = ()) -> None:
        transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        head: dict[str, Any] = {"id2label": dict(enumerate(labels)), "ignore_mismatched_sizes": True} if labels else {}
        source = str(Path(name).expanduser())
        try:
            self._tokenizer: Any = transformers.AutoTokenizer.from_pretrained(source)
            # Half precision has no NumPy type in bfloat16, and is too coarse to fine-tune in.
            self.module: Any = transformers.AutoModelForTokenClassification.from_pretrained(
                source, dtype=torch.float32, **head
            )
        except (OSError, ValueError) as error:
            raise UserError(
                "The model `%(name)s` cannot be loaded. "
                "Give a Hugging Face name while online, or the full path of a folder that holds the model.",
                name=name,
                terminal=str(error).splitlines()[0],
            ) from None
        self.labels = [label for _, label in sorted(self.module.config.id2label.items())]
        if not _entity_types(self.labels):
            raise UserError(
                "The model `%(name)s` has no labels like B-PER, so it finds no names. Choose a tagger.", name=name
            )
        self.device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        self.module.to(self.device)

    def knows_script(self, text: str) -> bool:
        """Whether the model knows the letters of this text. XLM-R, for one, knows few of traditional Mongolian."""
        encoded = self._tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        pieces = zip(encoded["input_ids"], encoded["offset_mapping"], strict=True)
        unknown = sum(end - start for piece, (start, end) in pieces if piece == self._tokenizer.unk_token_id)
        return unknown <= _MOST_UNKNOWN * len(text)

    def windows(self, lines: Sequence[Line]) -> Iterator[Window]:
        """Every word of every line lies in exactly one window."""
        tokenizer = self._tokenizer
        size = min(_WINDOW, self.module.config.max_position_embeddings - 4)
        margin = min(_MARGIN, size // 4)
        for number, (text, words) in enumerate(lines):
            encoded = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
            subwords = encoded["input_ids"] or [tokenizer.unk_token_id]
            ends = [end for _, end in encoded["offset_mapping"]]
            places = np.searchsorted(ends, [start for start, _ in words], "right").clip(max=len(subwords) - 1)
            first = 0
            while first < len(words):
                start = max(places[first] - margin, 0)
                reach = start + size if start + size >= len(subwords) else start + size - margin
                stop = int(np.searchsorted(places, reach))
                inside = [tokenizer.cls_token_id, *subwords[start : start + size], tokenizer.sep_token_id]
                yield Window(number, first, inside, (places[first:stop] - start + 1).tolist())
                first = stop

    def logits(self, windows: Sequence[Window]) -> torch.Tensor:
        """(words, labels), for the words of the windows end to end."""
        rows = [torch.tensor(window.subwords) for window in windows]
        subwords = torch.nn.utils.rnn.pad_sequence(rows, True, self._tokenizer.pad_token_id).to(self.device)
        mask = torch.nn.utils.rnn.pad_sequence([torch.ones_like(row) for row in rows], True).to(self.device)
        scores: torch.Tensor = self.module(input_ids=subwords, attention_mask=mask).logits
        window_numbers = [number for number, window in enumerate(windows) for _ in window.places]
        return scores[window_numbers, [place for window in windows for place in window.places]]

    def spans(self, lines: Sequence[Line], progress: Progress) -> list[dict[Span, float]]:
        """For each line, the spans that have some probability. They may overlap."""
        probabilities = [np.zeros((len(words), len(self.labels)), np.float32) for _, words in lines]
        windows = sorted(self.windows(lines), key=lambda window: -len(window.subwords))
        self.module.eval()
        start = 0
        while start < len(windows):
            progress(Message("the pretrained model reads"), start / len(windows))
            batch = windows[start : start + _SUBWORDS_AT_ONCE // len(windows[start].subwords)]
            with torch.inference_mode():
                parts = torch.split(self.logits(batch).softmax(-1).cpu(), [len(window.places) for window in batch])
            for window, part in zip(batch, parts, strict=True):
                probabilities[window.line][window.first : window.first + len(part)] = part.numpy()
            start += len(batch)
        return [dict(decode(each, self.labels, words)) for each, (_, words) in zip(probabilities, lines, strict=True)]


def _entity_types(labels: Sequence[str]) -> list[str]:
    return sorted({label[2:] for label in labels if any(map(label.startswith, _PREFIXES))})


def decode(
    probabilities: NDArray[np.float32], labels: Sequence[str], words: Sequence[Bounds]
) -> Iterator[tuple[Span, float]]:
    """Spans and their probabilities, from those of the labels (words, labels), which are taken as independent.

    An inner or last word with no beginning starts a span too, and a span needs no label for its last word.
    """
    for kind in _entity_types(labels):
        begin, inside, end, single = (
            probabilities[:, [label[:2] in prefixes and label[2:] == kind for label in labels]].sum(1)
            for prefixes in _PREFIXES
        )
        after_no_name = 1 - np.append(0, begin + inside)[:-1]
        starts_open, starts_closed = begin + inside * after_no_name, single + end * after_no_name
        next_inside, next_end = (np.append(each[1:], 0).tolist() for each in (inside, end))
        for first in np.flatnonzero(starts_open + starts_closed >= _LEAST_PROBABILITY).tolist():
            # The probability of a name from `first` to `last` that the next word may continue, and of one it may not.
            last, is_open, is_closed = first, float(starts_open[first]), float(starts_closed[first])
            while is_open + is_closed >= _LEAST_PROBABILITY:
                if (whole := is_closed + is_open * (1 - next_inside[last] - next_end[last])) >= _LEAST_PROBABILITY:
                    yield Span(words[first][0], words[last][1], kind), whole
                last, is_open, is_closed = last + 1, is_open * next_inside[last], is_open * next_end[last]
