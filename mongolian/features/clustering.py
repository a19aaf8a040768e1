"""Builds word clusters from unlabelled text, as in section 4 of the paper. It needs the `clusters` extra."""

import gzip
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from sys import intern

import numpy as np
from scipy import sparse

from mongolian.features.clusters import Clusters
from mongolian.orthography.menksoft import to_unicode
from mongolian.orthography.scripts import to_native_script
from mongolian.orthography.spelling import fold
from mongolian.orthography.suffixes import tokenise
from ner.crf.language import Indices, Reals
from ner.errors import UserError
from ner.messages import Message, joined
from ner.runtime.extras import require
from ner.sentences import sentences
from ner.suggester import Progress, no_progress
from ner.task import ClusterReport
from ner.word_lists import list_files

#: The paper's settings: skip-gram with negative sampling, over words that occur at least three times.
DIMENSIONS, WINDOW, LEAST_COUNT = 200, 8, 3
#: The sizes that did best in the paper, alone (Table 3) and with all other features (Table 5).
W2V_SIZES, LDA_SIZES = (100,), (100, 200)
#: The sizes that the ablation study compares.
ALL_W2V_SIZES, ALL_LDA_SIZES = (50, 100, 200), (50, 100, 200, 500)
_EPOCHS, _LDA_PASSES = 5, 30
_WORD_PRIOR, _CONTEXT_PRIOR = 1.0, 0.001
_PAIRS_AT_ONCE = 2000
#: More would take hours, and the tokens are held in memory.
MAX_TOKENS = 100_000_000

Sentence = list[str]


def build_and_save(
    texts: Iterable[str],
    raw_text: Sequence[Path],
    folder: Path,
    *,
    w2v: Sequence[int],
    lda: Sequence[int],
    all_sizes: bool,
    progress: Progress,
) -> ClusterReport:
    """Implements `ClusterBuilder`. With no sizes given, it builds the paper's best."""
    if all_sizes:
        w2v, lda = ALL_W2V_SIZES, ALL_LDA_SIZES
    elif not w2v and not lda:
        w2v, lda = W2V_SIZES, LDA_SIZES
    progress(Message("Reading"), 0)
    text = sentence_keys(chain(texts, raw_lines(raw_text)))
    clusters = build(text, w2v, lda, progress)
    return ClusterReport(clusters.save(folder), list(clusters.classes), sum(map(len, text)))


def raw_lines(paths: Iterable[Path]) -> Iterator[str]:
    """The lines of UTF-8 files, which may be gzipped, and of the `.txt` and `.txt.gz` files in folders."""
    for given in paths:
        inside = (path for path in list_files(given) if path.name.lower().endswith((".txt", ".txt.gz")))
        for path in inside if given.is_dir() else [given]:
            try:
                with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
                    yield from map(to_unicode, file)
            except UnicodeDecodeError:
                raise UserError("%(path)s is not UTF-8 text. Save it as UTF-8, or leave it out.", path=path) from None
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise UserError(
                    "%(path)s cannot be unpacked: %(cause)s. Copy it again, or leave it out.",
                    path=path,
                    cause=str(error),
                ) from None


def sentence_keys(texts: Iterable[str]) -> list[Sentence]:
    """Each sentence as the keys of its tokens, with suffixes split off."""
    found, count = [], 0
    for text in texts:
        for start, end, *_ in sentences(text):
            sentence = to_native_script(text[start:end])
            found.append(list(map(intern, fold(" ".join(sentence[a:b] for a, b in tokenise(sentence))).split())))
            if (count := count + len(found[-1])) > MAX_TOKENS:
                raise UserError(
                    "The text for clusters has more than %(most)s tokens. Give less of it.", most=MAX_TOKENS
                )
    return found


def build(
    text: Sequence[Sentence], w2v: Sequence[int], lda: Sequence[int], progress: Progress = no_progress
) -> Clusters:
    """A clustering for each of the sizes. The same text gives the same clusters."""
    require("brat-assist clusters", "gensim", "sklearn")
    counts = Counter(key for sentence in text for key in sentence)
    words = sorted(key for key, count in counts.items() if count >= LEAST_COUNT)
    if len(words) < (most := max(*w2v, *lda, 0)):
        raise UserError(
            "The text has only %(words)s words that occur %(times)s times, too few for %(clusters)s clusters. "
            "Add raw text.",
            words=len(words),
            times=LEAST_COUNT,
            clusters=most,
        )
    steps, done = _EPOCHS * bool(w2v) + len(w2v) + _LDA_PASSES * len(lda), 0

    def step(method: str) -> None:
        nonlocal done
        progress(joined([method]), done / steps)
        done += 1

    found = dict(_word2vec(text, words, w2v, step)) if w2v else {}
    found |= _lda(text, words, lda, step) if lda else ()
    return Clusters({name: dict(zip(words, ids.tolist(), strict=True)) for name, ids in found.items()})


def _word2vec(
    text: Sequence[Sentence], words: Sequence[str], sizes: Sequence[int], step: Callable[[str], None]
) -> Iterator[tuple[str, Indices]]:
    """K-means over word vectors of length one."""
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec
    from sklearn.cluster import KMeans

    class Epochs(CallbackAny2Vec):  # type: ignore[misc]
        def on_epoch_begin(self, model: object) -> None:
            step("word2vec")

    settings = {"vector_size": DIMENSIONS, "window": WINDOW, "min_count": LEAST_COUNT, "epochs": _EPOCHS}
    # More workers would make the result depend on their timing.
    vectors = Word2Vec(text, sg=1, negative=5, workers=1, callbacks=[Epochs()], **settings).wv[words]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    for size in sizes:
        step(f"W2V{size}")
        yield f"W2V{size}", KMeans(size, n_init=1, random_state=0).fit_predict(vectors)


def _lda(
    text: Sequence[Sentence], words: Sequence[str], sizes: Sequence[int], step: Callable[[str], None]
) -> Iterator[tuple[str, Indices]]:
    """Chrupała (2011): a word is a document made of its left and right neighbours, and its class is its top topic."""
    numbers = {word: number for number, word in enumerate(words)}
    rare, edge, width = len(words), len(words) + 1, len(words) + 2
    ids = np.fromiter(
        (number for line in text for number in (edge, *(numbers.get(key, rare) for key in line))), np.int32
    )
    places = np.flatnonzero(ids < rare)
    columns = np.append(ids[places - 1], width + np.append(ids, edge)[places + 1])
    contexts = sparse.csr_array((np.ones(len(columns)), (np.tile(ids[places], 2), columns)), (len(words), 2 * width))
    # Otherwise a few frequent words would take all the classes.
    contexts = contexts.log1p().astype(np.float32)
    for size in sizes:
        yield f"LDA{size}", _topics(contexts, size, partial(step, f"LDA{size}")).argmax(axis=1)


def _topics(counts: sparse.csr_array, size: int, step: Callable[[], None]) -> Reals:
    """(words, contexts) → (words, topics), by expectation maximisation under LDA's Dirichlet priors.

    scikit-learn's LDA loops over documents, which is slow where each is as small as these.
    """
    random = np.random.default_rng(0)
    of_words, of_contexts = (random.standard_exponential((length, size), np.float32) for length in counts.shape)
    rows, ratios = counts.tocoo().row, counts.copy()
    for _ in range(_LDA_PASSES):
        step()
        of_contexts /= of_contexts.sum(axis=0)
        for start in range(0, counts.nnz, _PAIRS_AT_ONCE):
            part = slice(start, start + _PAIRS_AT_ONCE)
            expected = np.einsum("ij,ij->i", of_words[rows[part]], of_contexts[counts.indices[part]])
            ratios.data[part] = counts.data[part] / expected
        of_words, of_contexts = of_words * (ratios @ of_contexts), of_contexts * (ratios.T @ of_words)
        of_words += _WORD_PRIOR / size
        of_contexts += _CONTEXT_PRIOR
    return of_words
