"""The Mongolian task on native text and the public news: `python -m benchmarks.mongolian [PART...]`.

On the news, models learn from the training file and are scored on the development file, with default settings. The
traditional set was converted from Cyrillic by machine. Times are processor time.
"""

import random
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from benchmarks import learning_news as news
from benchmarks.harness import corpora, report, run_parts
from benchmarks.learning_tagging import TRAINING_SENTENCES, PlainPeer, WordPeer, race
from mongolian import ablation
from mongolian.features import clustering
from mongolian.features.clusters import Clusters
from mongolian.language import Mongolian
from mongolian.lexicons.lexicon import Lexicon
from mongolian.orthography.scripts import NNBSP, SELECTORS, TRADITIONAL, VOWEL_SEPARATOR, from_latin
from mongolian.task import MongolianTask
from ner.documents import Document
from ner.evaluation.scores import Score
from ner.spans import Span
from ner.suggester import Setup, Suggester
from ner.text import TextTask
from ner.types import Types

TASK = MongolianTask()
SCRIPTS = ("traditional", "cyrillic")
#: By the number of sentences done; `None` is all 6,122.
TARGETS = {("traditional", None): 80, ("traditional", 300): 60, ("cyrillic", None): 85, ("cyrillic", 300): 70}
NATIVE_TARGETS = {"standard": {0: 70, 300: 78}, "typed-by-look": {0: 68, 300: 76}}
#: The tables train 47 models, so each learns from only this many sentences.
ABLATION_SENTENCES = 500


def _answers(labelled: Sequence[news.Sentence]) -> list[Document]:
    """With spans as they were labelled: our own trimming must not bend them towards our suggestions."""
    return news.documents(TextTask(), labelled, "fresh")


def _split(script: str, count: int | None) -> tuple[list[Document], list[Document]]:
    done = news.documents(TASK, news.sentences("train", script)[:count], "done")
    return done, _answers(news.sentences("dev", script))


def _trained(suggester: Suggester, done: Sequence[Document], fresh: Sequence[Document]) -> Score:
    suggester.observe([*done, *news.blank(fresh)])
    if done:
        suggester.use(suggester.learn())
    return news.score(suggester, fresh)


def _report(what: str, score: Score, target: object = "") -> None:
    report(what, f"F1 {score.f1:.1f}", f"precision {score.precision:.1f}, recall {score.recall:.1f}", str(target))


def _retyped(sentence: news.Sentence, joiner: str, generator: random.Random) -> news.Sentence:
    """With selectors, swapped look-alike letters, and another joiner before suffixes."""
    alike = dict(zip(from_latin("wvoutd"), from_latin("vwuodt"), strict=True))
    text, spans = sentence
    typed, starts = "", []
    for letter in text:
        starts.append(len(typed))
        if letter == NNBSP:
            typed += joiner
        elif letter not in SELECTORS:
            typed += alike[letter] if letter in alike and generator.random() < 0.3 else letter
            typed += generator.choice(SELECTORS) if TRADITIONAL.match(letter) and generator.random() < 0.05 else ""
    starts.append(len(typed))
    return typed, [Span(starts[start], starts[end], kind) for start, end, kind in spans]


def _cases(script: str) -> None:
    for count in (None, 300):
        suggester = TASK.suggester(news.SETUP)
        score = _trained(suggester, *_split(script, count))
        _report(f"{script}, {count or 'all'} sentences done", score, TARGETS[script, count])
        for name, joiner in (("U+180E", VOWEL_SEPARATOR), ("spaces", " ")) if script == "traditional" else ():
            generator = random.Random(0)
            typed = [_retyped(sentence, joiner, generator) for sentence in news.sentences("dev", script)]
            retyped = _answers(typed)
            suggester.observe(news.blank(retyped))
            lost = score.f1 - news.score(suggester, retyped).f1
            report(f"  lost by retyping, with {name} before suffixes", f"F1 {lost:.2f}", target="under 0.5")


def native() -> None:
    """On Inner Mongolian text, whose labels are model-written. Each case scores the sentences that are not done."""
    for spelling, targets in NATIVE_TARGETS.items():
        labelled = news.read_sentences(corpora() / "mongolian-native" / f"{spelling}.jsonl")
        setup = Setup(Types(("PER", "LOC", "ORG")))
        last = _trained(TASK.suggester(setup), [], _answers(labelled[max(targets) :]))
        _report(f"native, {spelling}, nothing done, on the last sentences", last)
        for count, target in targets.items():
            done, fresh = news.documents(TASK, labelled[:count], "done"), _answers(labelled[count:])
            _report(f"native, {spelling}, {count} sentences done", _trained(TASK.suggester(setup), done, fresh), target)


def start() -> None:
    for script in SCRIPTS:
        for count in (0, 20, 100):
            score = _trained(TASK.suggester(news.SETUP), *_split(script, count))
            _report(f"{script}, {count} sentences done", score, "" if count else "precision 70")


def reviews() -> None:
    """How much is suggested with nothing done in shop reviews, which have few names."""
    fresh = _answers([(line, []) for line in news.unlabelled("traditional")])
    offered = news.offered(news.suggester(TASK, news.blank(fresh)), fresh)
    report("shop reviews, nothing done", f"{sum(map(len, offered))} suggestions")


def _with_resources(script: str) -> None:
    """With the public lists copied in as they are, and clusters from the news and the raw text in its script."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(corpora() / "mongolian-lists", Path(scratch) / "lists", copy_function=shutil.copyfile)
        folder.chmod(0o700)
        names = ("traditional", "latin") if script == "traditional" else ("cyrillic",)
        raw = clustering.raw_lines(corpora() / "mongolian-text" / f"{name}.txt.gz" for name in names)
        text = clustering.sentence_keys(chain((document.text for document in chain(*_split(script, None))), raw))
        clusters, seconds = news.timed(lambda: clustering.build(text, clustering.W2V_SIZES, clustering.LDA_SIZES))
        report(f"{script}: cluster {sum(map(len, text)):,} tokens", f"{seconds:.0f} s")
        clusters.save(folder)
        setup = replace(news.SETUP, lists=folder)
        for count in (0, 300, None):
            score = _trained(TASK.suggester(setup), *_split(script, count))
            _report(f"{script} with lists and clusters, {'all' if count is None else count} sentences done", score)


def suffixes() -> None:
    """The first row of the paper's Table 2, on all the traditional set."""
    done, fresh = _split("traditional", None)
    study = ablation.Ablation(TASK, news.SETUP, done)
    for trial in ablation.trials(2)[:4]:
        _report(f"n-grams alone, {trial.suffixes}", _trained(study.builder(trial)(), done, fresh))


def tables() -> None:
    """The paper's Tables 2 to 5, with clusters from the text of the whole traditional set."""
    done, fresh = _split("traditional", ABLATION_SENTENCES)
    text = clustering.sentence_keys(document.text for document in chain(*_split("traditional", None)))
    with tempfile.TemporaryDirectory() as folder:
        clustering.build(text, clustering.ALL_W2V_SIZES, clustering.ALL_LDA_SIZES).save(Path(folder))
        study = ablation.Ablation(TASK, Setup(news.SETUP.types, Path(folder)), done)
    for table in range(2, 6):
        for trial in ablation.trials(table):
            _report(f"Table {table}: {trial.suffixes} {trial.label}", _trained(study.builder(trial)(), done, fresh))


def speed() -> None:
    """Beside CRFsuite's tagger with this task's features of words, and with the far fewer of the `text` task."""
    for script in SCRIPTS:
        labelled = news.sentences("train", script)[:TRAINING_SENTENCES]
        language = Mongolian(Lexicon(), Clusters(), TASK.suffixes, TASK.without)
        ours, *peers = race(TASK, script, [WordPeer(labelled, language), PlainPeer(labelled)])
        for features, peer in zip(("our features of words", "the text task's features"), peers, strict=True):
            beside = f"CRFsuite, {features}, {peer:,.0f}: {ours / peer:.1f}×"
            report(f"{script}: tag a million tokens", f"{ours:,.0f} tokens/s", beside, "10×")


PARTS = {
    "native": native,
    **{script: partial(_cases, script) for script in SCRIPTS},
    "start": start,
    "reviews": reviews,
    **{f"{script}-lists": partial(_with_resources, script) for script in SCRIPTS},
    "suffixes": suffixes,
    "tables": tables,
    "speed": speed,
}


if __name__ == "__main__":
    run_parts(PARTS, __doc__)
