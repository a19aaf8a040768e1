"""Training the projector: the lexicon, spelling rules and signatures, the ranker's weights, and the gazetteer."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar
from zlib import crc32

import numpy as np

from ner.messages import Message
from ner.suggester import Progress
from projector import examples, gazetteer
from projector.alignment.batches import Batch, batches
from projector.alignment.hmm import Lexicon
from projector.alignment.signatures import Signatures
from projector.alignment.spelling import Spelling
from projector.conventions import Conventions
from projector.corpus.parallel import ParallelCorpus, TokenizedVerse
from projector.model import ProjectionModel, TrainingDigest
from projector.ranking.ranker import Weights, fit

#: Alignment is learnt from this many verses, and from those that a name needs to be seen `_MIN_OCCURRENCES` times.
_SAMPLE_SIZE = 2500
_MIN_OCCURRENCES = 4
#: The penalty on moving the ranker from its shipped weights, and the most decided verses that it is fitted on.
_L2_PENALTY = 4.0
_MAX_DECIDED_VERSES = 3000

_T = TypeVar("_T")


def training_digest(corpus: ParallelCorpus) -> TrainingDigest:
    tokenized_documents = corpus.documents.values()
    return TrainingDigest(
        sum(tokenized.text_checksum for tokenized in tokenized_documents),
        sum(tokenized.decisions_checksum for tokenized in tokenized_documents if tokenized.document.done),
        crc32(ascii((corpus.finder.given, corpus.finder.lists.checksum, corpus.types.declared)).encode()),
        sum(len(tokenized.document.spans) + len(tokenized.document.rejected) for tokenized in tokenized_documents),
    )


def learn(
    verses: Sequence[TokenizedVerse],
    corpus: ParallelCorpus,
    prior: Weights,
    earlier: ProjectionModel | None,
    progress: Progress,
) -> ProjectionModel:
    """Everything but the recogniser. The lexicon and spelling are kept from `earlier`, if it is given."""
    model = learn_unsupervised(verses, corpus, earlier, progress)
    progress(Message("Learning from decisions"), 0.6)
    decided = sample_evenly(list(filter(examples.is_decided, verses)), _MAX_DECIDED_VERSES)
    training_examples, type_overrides = examples.build_examples(decided, corpus, model)
    model = replace(
        model,
        weights=fit(training_examples, prior, _L2_PENALTY) if training_examples else prior,
        type_overrides=type_overrides,
        bible_names=corpus.finder.bible,
        conventions=Conventions.learn(corpus.documents.values()),
    )
    progress(Message("Listing names"), 0.7)
    model = replace(model, gazetteer=gazetteer.learn(training_sample(verses), verses, corpus, model))
    done = sample_evenly([verse for verse in verses if verse.pair and verse.done], _MAX_DECIDED_VERSES)
    return replace(model, gazetteer_weights=gazetteer.fit_weights(done, corpus, model))


def learn_unsupervised(
    verses: Sequence[TokenizedVerse], corpus: ParallelCorpus, earlier: ProjectionModel | None, progress: Progress
) -> ProjectionModel:
    """The parts of the model that need no annotation in the translation."""
    progress(Message("Comparing signatures"), 0)
    signatures = Signatures.learn(_batches(verses, corpus))
    progress(Message("Aligning words"), 0.15)
    if earlier:
        return ProjectionModel(training_digest(corpus), earlier.lexicon, earlier.spelling, signatures)
    return ProjectionModel(
        training_digest(corpus), *_learn_alignment(list(_batches(training_sample(verses), corpus))), signatures
    )


def _batches(verses: Sequence[TokenizedVerse], corpus: ParallelCorpus) -> Iterator[Batch]:
    return batches([verse.pair for verse in verses if verse.pair], corpus.vocabulary)


def sample_evenly(items: Sequence[_T], most: int) -> list[_T]:
    """At most so many items, evenly spaced."""
    return list(items) if len(items) <= most else [items[index * len(items) // most] for index in range(most)]


def training_sample(verses: Sequence[TokenizedVerse], size: int = _SAMPLE_SIZE) -> list[TokenizedVerse]:
    """An even sample of the verses with both sides, and then those that rare names need."""
    paired = [verse for verse in verses if verse.pair]
    sampled = set(sample_evenly(range(len(paired)), size))
    seen: Counter[str] = Counter()
    sample = []
    for index in chain(sorted(sampled), (index for index in range(len(paired)) if index not in sampled)):
        source, _, mentions, _ = paired[index]
        names = {source.tokenized.name(mention.first, mention.stop) for mention in mentions if source}
        if index in sampled or any(seen[name] < _MIN_OCCURRENCES for name in names):
            seen.update(names)
            sample.append(paired[index])
    return sample


def _learn_alignment(sample: list[Batch]) -> tuple[Lexicon, Spelling]:
    """The lexicon, and the spelling rules that the names it links show."""
    plain = Spelling({})
    if not sample:
        return Lexicon(), plain
    compared = [(batch, plain.similarity(batch)) for batch in sample]
    lexicon = Lexicon.learn(compared)
    linked: list[Iterable[tuple[str, str]]] = []
    for batch, similarity in sample_evenly(compared, 8):
        links = lexicon.align(batch, similarity)
        verse, i, j = np.nonzero((links.forward * links.backward > 0.5) & (similarity > 0))
        forms = batch.source.forms[verse, i], batch.target.forms[verse, j]
        linked.append(zip(batch.spellings[forms[0]], batch.spellings[forms[1]], strict=True))
    return lexicon, Spelling.learn(chain.from_iterable(linked))
