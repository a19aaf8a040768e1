"""Fit the ranker's shipped weights, on German, Spanish, Portuguese and Russian. No Ewondo label is read."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import projector
from benchmarks.projection_corpora import LANGUAGES, TASK, Labelled, parallel, setup_for
from ner.suggester import no_progress
from projector import decisions, learning
from projector.knowledge import Knowledge
from projector.library import Library
from projector.ranker import Examples, Weights, fit

_STIFFNESS = 1.0


def collection_examples(chapters: Sequence[Labelled], *, learnt: bool = True) -> list[Examples]:
    documents = [chapter.done() for chapter in chapters]
    library = Library(setup_for(documents), TASK.threshold)
    library.observe(documents, ())
    entries = library.entries(library.readings)
    knowledge = learning.from_text(entries, library, None, no_progress) if learnt else Knowledge()
    return decisions.study(entries, library, knowledge)[0]


def examples(language: str) -> Iterator[Examples]:
    """From English and into English, and in collections as users begin them: two chapters, or no model yet."""
    chapters = parallel(LANGUAGES[language], "en", language)
    yield from collection_examples(chapters)
    yield from collection_examples(parallel(LANGUAGES[language], language, "en"))
    for at in range(0, len(chapters), 2):
        yield from collection_examples(chapters[at : at + 2], learnt=at % 8 > 0)


def fitted(languages: dict[str, list[Examples]], without: str = "") -> Weights:
    return fit([part for code, parts in languages.items() if code != without for part in parts], {}, _STIFFNESS)


def main() -> None:
    weights = fitted({language: list(examples(language)) for language in LANGUAGES})
    path = Path(projector.__file__).with_name("weights.json")
    path.write_text(json.dumps(weights, indent=0) + "\n", "utf-8")
    print(f"Wrote {len(weights)} weights to {path}.")


if __name__ == "__main__":
    main()
