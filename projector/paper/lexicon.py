"""The paper's network on a collection: trained on the annotated source words, it gives each target word a type."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from ner.errors import UserError
from ner.messages import Message
from ner.parallel import Verse
from ner.suggester import Progress
from projector.paper.measure import OTHER, label, words
from projector.paper.network import Networks
from projector.paper.signatures import signatures

#: The paper's ten epochs, but more for a vocabulary so small that they would be over before anything is learnt.
_EPOCHS, _LEAST_STEPS, _BATCH = 10, 1000, 32
#: Below this probability of being a name of its likeliest type, a word is left out.
_MIN_PROBABILITY = 0.05


def learn_lexicon(
    verses: Iterable[Verse], names: Mapping[str, str], progress: Progress
) -> dict[str, tuple[str, float]]:
    """The likeliest type of each target word that may be a name, and its probability.

    A source word has its type in `names`, or else the label of most of its occurrences. No target span is looked at.
    """
    source, target = [], []
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for _, original, translation in verses:
        if original and translation:
            spans = [span.shifted(-original.segment.start) for span in original.spans]
            found = list(words(original.text))
            for word in found:
                votes[word.form][label(word, spans)] += 1
            source.append([word.form for word in found])
            target.append([word.form for word in words(translation.text)])
    labels = [names.get(form) or counts.most_common(1)[0][0] for form, counts in votes.items()]
    classes = sorted({OTHER, *labels})
    if len(classes) == 1 or not any(target):
        raise UserError(
            "The network has nothing to learn from: no verse has both a translation and a name marked in its source. "
            "Mark the names on the source side of a chapter."
        )

    known, unknown = signatures(source, target)
    examples = np.array([known.rows[form] for form in votes]).reshape(1, -1, 1)
    gold = np.array(list(map(classes.index, labels))).reshape(1, -1, 1)
    network = Networks(len(source), len(classes))
    epochs = max(_EPOCHS, _LEAST_STEPS // math.ceil(len(votes) / _BATCH))
    for epoch in range(epochs):
        progress(Message("training the network"), epoch / epochs)
        network.train_epoch(known.matrix, examples, gold, _BATCH)

    scores = network.log_probabilities(unknown.matrix, np.arange(len(unknown.rows)).reshape(1, -1, 1))
    probabilities = np.exp(scores[0, :, 0, 1:])  # (target words, types): OTHER sorts first.
    return {
        form: (classes[1 + int(row.argmax())], round(float(row.max()), 3))
        for form, row in zip(unknown.rows, probabilities, strict=True)
        if row.max() >= _MIN_PROBABILITY
    }
