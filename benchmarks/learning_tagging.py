"""`tag` beside CRFsuite's tagger, from text to spans and confidences."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import cycle, pairwise
from pathlib import Path

import pycrfsuite

from benchmarks import learning_news as news
from benchmarks.harness import report
from ner.crf.language import Word
from ner.crf.neutral import shape
from ner.spans import Bounds, Span
from ner.text import TextTask
from ner.tokens import tokenise

TOKENS = 1_000_000
#: Both models learn from this many sentences.
LESSONS = 2000


def features(text: str, tokens: Sequence[Bounds]) -> list[list[str]]:
    """The `text` task's features, built for each token, less those that need the rest of the collection."""
    forms = [text[start:end] for start, end in tokens]
    keys = ["", "", *(form.casefold() for form in forms), "", ""]
    shapes = ["", "", *(shape(Word(form, "", "")) for form in forms), "", ""]
    glued = [False, *(one[1] == two[0] for one, two in pairwise(tokens)), False]
    items = []
    for place in range(len(forms)):
        far_left, left, key, right, far_right = keys[place : place + 5]
        s1, s2, s3, s4, s5 = shapes[place : place + 5]
        items.append(
            [
                *("bias", f"k1={far_left}", f"k2={left}", f"k3={key}", f"k4={right}", f"k5={far_right}"),
                *(f"b1={left}|{key}", f"b2={key}|{right}", f"g1={glued[place]}", f"g2={glued[place + 1]}"),
                *(f"p3={key[:3]}", f"p4={key[:4]}", f"p5={key[:5]}", f"p6={key[:6]}", f"pl={left[:4]}"),
                *(f"pr={right[:4]}", f"e2={key[-2:]}", f"e3={key[-3:]}", f"e4={key[-4:]}", f"el={left[-2:]}"),
                *(f"s1={s1}", f"s2={s2}", f"s3={s3}", f"s4={s4}", f"s5={s5}", f"t={s2}|{s3}|{s4}"),
            ]
        )
    return items


def train_peer(labelled: Sequence[news.Sentence], path: Path) -> None:
    trainer = pycrfsuite.Trainer("lbfgs", {"c2": 0.3, "max_iterations": 30}, verbose=False)
    for text, spans in labelled:
        tokens = tokenise(text)
        labels = ["O"] * len(tokens)
        for span in spans:
            inside = [place for place, (start, end) in enumerate(tokens) if span.start <= start and end <= span.end]
            places = "U" if len(inside) == 1 else "B" + "I" * (len(inside) - 2) + "L"
            for place, letter in zip(inside, places, strict=False):
                labels[place] = f"{letter}-{span.type}"
        trainer.append(features(text, tokens), labels)
    trainer.train(str(path))


def tag_with_peer(tagger: pycrfsuite.Tagger, line: str) -> Iterator[tuple[Span, float]]:
    tokens = tokenise(line)
    start, confidence = 0, 1.0
    for place, label in enumerate(tagger.tag(features(line, tokens))):
        if label[0] in "BU":
            start, confidence = tokens[place][0], 1.0
        if label != "O":
            confidence = min(confidence, tagger.marginal(label, place))
        if label[0] in "LU":
            yield Span(start, tokens[place][1], label[2:]), confidence


def tag() -> None:
    """The public text has 0.89 million tokens, so its beginning comes twice. Our suggester starts with empty caches."""
    task, labelled = TextTask(), news.sentences("train")[:LESSONS]
    lines, tokens = [], 0
    for line in cycle(news.raw_lines()):
        lines.append(line)
        tokens += len(tokenise(line))
        if tokens >= TOKENS:
            break
    model = news.suggester(task, news.documents(task, labelled, "done")).learn()
    seconds = news.timed(lambda: len(news.suggester(task, [], model).tag(lines)))[1]
    with tempfile.TemporaryDirectory() as folder:
        train_peer(labelled, Path(folder) / "model")
        tagger = pycrfsuite.Tagger()
        with tagger.open(f"{folder}/model"):
            peer = news.timed(lambda: len([list(tag_with_peer(tagger, line)) for line in lines]))[1]
    theirs = f"CRFsuite {tokens / peer:,.0f} tokens/s: {peer / seconds:.1f}×"
    report("Tag a million tokens", f"{tokens / seconds:,.0f} tokens/s", theirs, "10×")
