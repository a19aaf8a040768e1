"""`tag` beside CRFsuite's tagger, from text to spans and confidences."""

import tempfile
from abc import ABC, abstractmethod
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle, pairwise
from unicodedata import normalize

import pycrfsuite

from benchmarks import learning_news as news
from benchmarks.harness import report
from ner.crf.features.attributes import Features
from ner.crf.features.neutral import shape
from ner.crf.language import Language, Ngram, Word, WordBag, WordFeature
from ner.sentences import sentences
from ner.spans import Bounds, Span
from ner.task import Task
from ner.text import TextTask
from ner.tokens import tokenise

TOKENS = 1_000_000
#: Every model learns from this many sentences.
TRAINING_SENTENCES = 1000
#: The text is tagged in parts, each side in turn, so that a busy machine slows both alike.
PARTS = 6
#: A peer keeps nothing from line to line, so one line in this many tells its speed.
SAMPLE = 11


class Peer(ABC):
    """CRFsuite's tagger, with features built for each token. Only its speed is measured."""

    def __init__(self, labelled: Sequence[news.Sentence]) -> None:
        trainer = pycrfsuite.Trainer("lbfgs", {"c2": 0.3, "max_iterations": 30}, verbose=False)
        for text, spans in labelled:
            tokens, items = self.read(text)
            labels = ["O"] * len(tokens)
            for span in spans:
                inside = [place for place, (start, end) in enumerate(tokens) if span.start <= start < end <= span.end]
                for place, label in zip(inside, _labels(len(inside), span.type), strict=False):
                    labels[place] = label
            trainer.append(items, labels)
        self._tagger = pycrfsuite.Tagger()
        with tempfile.TemporaryDirectory() as folder:
            trainer.train(f"{folder}/model")
            self._tagger.open(f"{folder}/model")

    @abstractmethod
    def read(self, text: str) -> tuple[list[Bounds], list[list[str]]]:
        """The tokens of a sentence, and the attributes of each."""

    def tag(self, lines: Sequence[str]) -> list[list[tuple[Span, float]]]:
        return [[name for a, b, _, _ in sentences(line) for name in self._names_in(line[a:b], a)] for line in lines]

    def _names_in(self, text: str, offset: int) -> Iterator[tuple[Span, float]]:
        tokens, items = self.read(text)
        start, confidence = 0, 1.0
        for place, label in enumerate(self._tagger.tag(items)):
            if label[0] in "BU":
                start, confidence = tokens[place][0], 1.0
            if label != "O":
                confidence = min(confidence, self._tagger.marginal(label, place))
            if label[0] in "LU":
                yield Span(offset + start, offset + tokens[place][1], label[2:]), confidence


class WordPeer(Peer):
    """With a language's own features of words. It is spared those of lists, statistics, phrases and rules."""

    def __init__(self, labelled: Sequence[news.Sentence], language: Language) -> None:
        features = Features(language).all
        self._language = language
        self._features = [each for each in features if isinstance(each, WordFeature)]
        self._bags = [each for each in features if isinstance(each, WordBag)]
        ngrams = (each.parts for each in features if isinstance(each, Ngram))
        self._ngrams = [parts for parts in ngrams if all(part in self._features for part, _ in parts)]
        super().__init__(labelled)

    def read(self, text: str) -> tuple[list[Bounds], list[list[str]]]:
        pieces = self._language.split(self._language.prepare(text))
        words = [self._language.word(form) for _, _, form in pieces]
        values = {feature: list(map(feature.value, words)) for feature in self._features}
        present = {feature: [pair for pair in enumerate(column) if pair[1]] for feature, column in values.items()}
        for bag in self._bags:
            present[bag] = [(place, value) for place, word in enumerate(words) for value in bag.values(word)]
        # Four spare items at either end take what falls beyond the sentence.
        items = [["bias"] for _ in range(len(words) + 8)]
        for feature, found in present.items():
            for offset in feature.offsets if found else ():
                name, shift = f"{feature.name}@{offset}=", 4 - offset
                for place, value in found:
                    items[place + shift].append(name + value)
        for number, parts in enumerate(self._ngrams):
            columns = [["", "", *values[part], "", ""][2 + offset :] for part, offset in parts]
            for item, joint in zip(items[4:-4], zip(*columns, strict=False), strict=False):
                item.append(f"{number}={'|'.join(joint)}")
        return [piece[:2] for piece in pieces], items[4:-4]


class PlainPeer(Peer):
    """With the `text` task's features."""

    def __init__(self, labelled: Sequence[news.Sentence]) -> None:
        words = [text[start:end] for text, _ in labelled for start, end in tokenise(text)[1:]]
        counted, capitals = Counter(map(str.casefold, words)), Counter(w.casefold() for w in words if w[0].isupper())
        self._capital_shares = {
            key: bisect((0.02, 0.3, 0.7, 0.95), capitals[key] / n) for key, n in counted.items() if n > 1
        }
        self._names: dict[str, dict[tuple[str, ...], str]] = {}
        for text, spans in labelled:
            for start, end, kind in spans:
                if keys := tuple(text[start:end][a:b].casefold() for a, b in tokenise(text[start:end])):
                    self._names.setdefault(keys[0], {})[keys] = kind
        super().__init__(labelled)

    def read(self, text: str) -> tuple[list[Bounds], list[list[str]]]:
        tokens = tokenise(text)
        forms = [normalize("NFC", text[start:end]) for start, end in tokens]
        keys = ["", "", *(form.casefold() for form in forms), "", ""]
        shapes = ["", "", *(shape(Word(form, "", "")) for form in forms), "", ""]
        capital_shares = [self._capital_shares.get(key) for key in keys]
        glued = [False, *(one[1] == two[0] for one, two in pairwise(tokens)), False]
        seen = self._seen(keys[2:-2])
        items = []
        for place in range(len(forms)):
            far_left, left, key, right, far_right = keys[place : place + 5]
            s1, s2, s3, s4, s5 = shapes[place : place + 5]
            h2, h3, h4 = capital_shares[place + 1 : place + 4]
            item = ["bias", f"k1={far_left}", f"k2={left}", f"k3={key}", f"k4={right}", f"k5={far_right}"]
            item += f"b1={left}|{key}", f"b2={key}|{right}", f"g1={glued[place]}", f"g2={glued[place + 1]}"
            item += f"p3={key[:3]}", f"p4={key[:4]}", f"p5={key[:5]}", f"p6={key[:6]}", f"pl={left[:4]}"
            item += f"pr={right[:4]}", f"e2={key[-2:]}", f"e3={key[-3:]}", f"e4={key[-4:]}", f"el={left[-2:]}"
            item += f"s1={s1}", f"s2={s2}", f"s3={s3}", f"s4={s4}", f"s5={s5}", f"t={s2}|{s3}|{s4}"
            item += f"h2={h2}", f"h3={h3}", f"h4={h4}", f"sh={s3}|{h3}", seen[place]
            items.append(item)
        return tokens, items

    def _seen(self, keys: Sequence[str]) -> list[str]:
        """Each token's place in the longest known name, from the left."""
        labels: list[str] = []
        while (place := len(labels)) < len(keys):
            names = self._names.get(keys[place], {})
            length = next((n for n in range(8, 0, -1) if tuple(keys[place : place + n]) in names), 0) if names else 0
            name = tuple(keys[place : place + length])
            labels += _labels(len(name), names[name]) if name else ["O"]
        return labels


def _labels(length: int, kind: str) -> list[str]:
    return [f"{place}-{kind}" for place in ("U" if length == 1 else "B" + "I" * (length - 2) + "L")]


def race(task: Task, script: str, peers: Sequence[Peer]) -> list[float]:
    """Tokens a second over a million, for the task with empty caches and then for each peer.

    The public text is shorter than that, so it starts again: Cyrillic after 0.89 million, traditional after 0.42.
    """
    lines, counts, tokens = [], [], 0
    for line in cycle(news.raw_lines(script)):
        lines.append(line)
        counts.append(len(task.tokens(line)))
        if (tokens := tokens + counts[-1]) >= TOKENS:
            break
    done = news.documents(task, news.sentences("train", script)[:TRAINING_SENTENCES], "done")
    taggers = [(news.suggester(task, [], news.suggester(task, done).learn()), 1), *((peer, SAMPLE) for peer in peers)]
    tagged, seconds = [0] * len(taggers), [0.0] * len(taggers)
    for part in range(PARTS):
        for number, (tagger, step) in enumerate(taggers):
            some = slice(len(lines) * part // PARTS, len(lines) * (part + 1) // PARTS, step)
            tagged[number] += sum(counts[some])
            seconds[number] += news.timed(partial(tagger.tag, lines[some]))[1]
    return [count / taken for count, taken in zip(tagged, seconds, strict=True)]


def tag() -> None:
    ours, peer = race(TextTask(), "cyrillic", [PlainPeer(news.sentences("train")[:TRAINING_SENTENCES])])
    report("Tag a million tokens", f"{ours:,.0f} tokens/s", f"CRFsuite {peer:,.0f}: {ours / peer:.1f}×", "10×")
