"""Fit the ranker's shipped weights, on German, Spanish, Portuguese and Russian. No Ewondo label is read."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.projection_corpora import parallel
from ner.suggester import no_progress
from projector import ranking, training
from projector.corpus.parallel import ParallelCorpus
from projector.examples import build_examples
from projector.model import ProjectionModel
from projector.ranking.ranker import Examples, Weights, fit
from tests.projector.corpora import LANGUAGES, TASK, Labelled, setup_for

_L2_PENALTY = 1.0


def collection_examples(chapters: Sequence[Labelled], *, learnt: bool = True) -> list[Examples]:
    documents = [chapter.done() for chapter in chapters]
    corpus = ParallelCorpus(setup_for(documents), TASK.threshold)
    corpus.observe(documents, ())
    verses = corpus.verses(corpus.documents)
    model = training.learn_unsupervised(verses, corpus, None, no_progress) if learnt else ProjectionModel()
    return build_examples(verses, corpus, model)[0]


def examples(language: str) -> Iterator[Examples]:
    """From English and into English, and in collections as users begin them: two chapters, or no model yet."""
    chapters = parallel(LANGUAGES[language], "en", language)
    yield from collection_examples(chapters)
    yield from collection_examples(parallel(LANGUAGES[language], language, "en"))
    for at in range(0, len(chapters), 2):
        yield from collection_examples(chapters[at : at + 2], learnt=at % 8 > 0)


def fitted(languages: dict[str, list[Examples]], without: str = "") -> Weights:
    return fit([part for code, parts in languages.items() if code != without for part in parts], {}, _L2_PENALTY)


def main() -> None:
    weights = fitted({language: list(examples(language)) for language in LANGUAGES})
    path = Path(ranking.__file__).with_name("weights.json")
    path.write_text(json.dumps(weights, indent=0) + "\n", "utf-8")
    print(f"Wrote {len(weights)} weights to {path}.")


if __name__ == "__main__":
    main()
