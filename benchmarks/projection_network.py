"""Whether the paper's network helps the ranker as a further feature: python -m benchmarks.projection_network"""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from unittest.mock import patch

import numpy as np

from benchmarks import projection_weights
from benchmarks.harness import report
from benchmarks.projection_corpora import ewondo, parallel
from ner.suggester import no_progress
from projector.corpus.pairing import verses
from projector.corpus.vocabulary import fold
from projector.paper.lexicon import learn_lexicon
from projector.ranking import features
from tests.projector.corpora import LANGUAGES, Labelled, projector_of, score


def _name_probabilities(chapters: list[Labelled]) -> dict[str, float]:
    """The network's probability that each folded target word is a name."""
    lexicon = learn_lexicon(verses(chapter.document for chapter in chapters), {}, no_progress)
    return {fold(form): probability for form, (_, probability) in sorted(lexicon.items(), key=lambda item: item[1][1])}


@contextmanager
def _with_network(probabilities: dict[str, float]) -> Iterator[None]:
    usual = features._token_features

    def extended(batch, *rest):
        column = np.array([probabilities.get(spelling, 0) for spelling in batch.spellings], np.float32)
        return usual(batch, *rest) | {"network": column[batch.target.forms[batch.verse]]}

    with patch.object(features, "_token_features", extended):
        yield


def main() -> None:
    """Each language is scored with weights fitted on the other labelled ones, Ewondo never among them."""
    cases = {"ewondo": ewondo()} | {code: parallel(folder, "en", code) for code, folder in LANGUAGES.items()}
    probabilities = {name: _name_probabilities(chapters) for name, chapters in cases.items()}
    found = {}
    for used in (True, False):
        examples = {}
        for name in LANGUAGES:
            with _with_network(probabilities[name]) if used else nullcontext():
                examples[name] = projection_weights.collection_examples(cases[name])
        for name, chapters in cases.items():
            with _with_network(probabilities[name]) if used else nullcontext():
                found[name, used] = score(
                    projector_of(chapters, projection_weights.fitted(examples, name)), chapters
                ).f1
    for name in cases:
        report(f"Span F1 with the network, {name}", f"{found[name, True]:.1f}", f"without {found[name, False]:.1f}")


if __name__ == "__main__":
    main()
