"""What learning saves an annotator: fewer sentences, confidences that can be trusted, and fewer actions."""

import random
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks import learning_news as news
from benchmarks.harness import report
from ner.crf.inference.calibration import BINS
from ner.documents import Document
from ner.model import Model
from ner.ranking import PendingDocument, rank
from ner.spans import Span, overlap
from ner.text import TextTask

#: Sentences in the random sample that sets the mark, and between two models.
SAMPLE, ROUND = 1000, 50
SEEDS = range(3)


def ranking() -> None:
    """Both curves are means over the seeds. Ranking starts from one random round, and its models are incremental."""
    task = TextTask()
    gold = news.documents(task, news.sentences("dev"), "fresh")
    for size, target in ((1, f"{SAMPLE // 2}"), (10, "")):
        pool = news.documents(task, news.sentences("train"), "pool", size)
        marks, runs = [], []
        for seed in SEEDS:
            shuffled = random.Random(seed).sample(pool, len(pool))
            peer = news.suggester(task, shuffled[: SAMPLE // size] + news.blank(shuffled[SAMPLE // size :] + gold))
            peer.use(peer.learn())
            marks.append(news.score(peer, gold).f1)
            runs.append(_ranked_curve(shuffled, gold, ROUND // size))
        mark, needed = statistics.mean(marks), ROUND
        while needed < 2 * SAMPLE and statistics.mean(map(next, runs)) < mark:
            needed += ROUND
        what = f"Ranked sentences for the F1 of {SAMPLE:,}, {size} to a document"
        report(what, f"{needed}", f"random order {SAMPLE:,}, F1 {mark:.1f}", target)


def _ranked_curve(pool: Sequence[Document], gold: Sequence[Document], count: int) -> Iterator[float]:
    """F1 after each round of `count` documents."""
    task = TextTask()
    ours = news.suggester(task, news.blank([*pool, *gold]))
    by_name = {document.name: document for document in pool}
    lengths = {document.name: len(task.tokens(document.text)) for document in pool}
    queue = list(by_name)
    while True:
        ours.observe([by_name[name] for name in queue[:count]])
        ours.use(ours.learn())
        yield news.score(ours, gold).f1
        proposals = zip(queue[count:], ours.suggest(queue[count:]), strict=True)
        queue = rank({name: PendingDocument(proposal.uncertainty, lengths[name]) for name, proposal in proposals})


def calibration() -> None:
    """The expected calibration error of the suggestions, in ten bins of equal width."""
    task = TextTask()
    gold = news.documents(task, news.sentences("dev"), "fresh")
    for size in (100, 300, 1000, 3000):
        ours = news.suggester(task, news.documents(task, news.sentences("train")[:size], "done") + news.blank(gold))
        model = ours.learn()
        errors = []
        for variant in (model, _uncalibrated(model)):
            ours.use(variant)
            pairs = zip(gold, news.offered(ours, gold), strict=True)
            outcomes = [(each.confidence, each.span in document.spans) for document, found in pairs for each in found]
            confidences, right = np.array(outcomes).T
            errors.append(np.abs(np.bincount(np.minimum(confidences * 10, 9).astype(int), confidences - right)).sum())
            errors[-1] /= len(right)
        peer = f"the CRF's own probabilities {errors[1]:.3f}"
        report(f"Calibration error, {size:,} sentences done", f"{errors[0]:.3f}", peer, "under 0.05")


def _uncalibrated(model: Model) -> Model:
    """With a long record of probabilities that came exactly true."""
    predicted = np.full(len(BINS), 1e9)
    return Model(model.data, model.arrays | {"calibration": np.stack([predicted, predicted / (1 + np.exp(-BINS))])})


def effort() -> None:
    """A simulated annotator turns the suggestions for one document after another into the public labels."""
    task = TextTask()
    gold = news.documents(task, news.sentences("train")[:2000], "news")
    ours = news.suggester(task, news.blank(gold))
    edit_counts = []
    for document in gold:
        edit_counts.append(_edits(document.spans, [each.span for each in news.offered(ours, [document])[0]]))
        ours.observe([document])
        ours.use(ours.learn())
    for label, part in (("1–100", slice(0, 100)), ("1–10", slice(0, 10)), ("91–100", slice(90, 100))):
        edits = sum(edit_counts[part], Counter())
        alone = _ACTIONS["add"] * sum(len(document.spans) for document in gold[part])
        corrections = sum(_ACTIONS[edit] * count for edit, count in edits.items() if edit != "accept")
        for how, actions in (("singly", edits["accept"]), ("at once", len(gold[part]))):
            saved = f"without suggestions {alone:,}: {1 - (corrections + actions) / alone:.0%} fewer"
            report(f"Actions for documents {label}, accepting {how}", f"{corrections + actions:,}", saved)


#: Selecting text or a suggestion is one action, and choosing what to do with it another. New bounds take a third.
_ACTIONS = {"add": 2, "reject": 2, "retype": 2, "move": 3}


def _edits(gold: Sequence[Span], predicted: Sequence[Span]) -> Counter[str]:
    edits: Counter[str] = Counter()
    missing = [span for span in gold if span not in predicted]
    for span in predicted:
        if span in gold:
            edits["accept"] += 1
        elif meant := next((other for other in missing if overlap(span, other)), None):
            missing.remove(meant)
            edits["retype" if meant.bounds == span.bounds else "move"] += 1
            edits["retype"] += meant.bounds != span.bounds and meant.type != span.type
        else:
            edits["reject"] += 1
    edits["add"] = len(missing)
    return edits
