"""The spaCy component `brat_assist`. spaCy finds this module through an entry point; nothing else imports it.

nlp = spacy.blank("xx")
nlp.add_pipe("brat_assist", config={"path": "news.tagger"})
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from pathlib import Path
from typing import Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

from brat_assist.tagger import Name, Tagger, load_tagger

#: The key of `Doc.spans` that has every name, with `attrs["scores"]`.
SPANS_KEY = "brat_assist"
_SAVED = "model.tagger"


class TaggerComponent:
    """Adds names to `Doc.ents`, where no entity stands yet. A token in which a name starts or ends is split there."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._loaded: Tagger | None = None

    @property
    def tagger(self) -> Tagger:
        """Read on first use, since a saved pipeline has its own copy and no longer needs `path`."""
        self._loaded = self._loaded or load_tagger(self._path)
        return self._loaded

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        remaining = iter(docs)
        while batch := list(islice(remaining, batch_size)):
            texts = [doc.text.split("\n") for doc in batch]
            tagged = self.tagger.tag(line for lines in texts for line in lines)
            for doc, lines in zip(batch, texts, strict=True):
                starts = accumulate((len(line) + 1 for line in lines), initial=0)
                names = [
                    name._replace(start=start + name.start, end=start + name.end)
                    for start, found in zip(starts, islice(tagged, len(lines)), strict=False)
                    for name in found
                ]
                yield _annotate(doc, names)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        self.tagger.save(Path(path, _SAVED))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._loaded = load_tagger(Path(path, _SAVED))
        return self


@Language.factory("brat_assist", assigns=["doc.ents", "doc.spans"], retokenizes=True)
def make_component(nlp: Language, name: str, path: str) -> TaggerComponent:
    return TaggerComponent(path)


def _annotate(doc: Doc, names: Sequence[Name]) -> Doc:
    _split_tokens(doc, {offset for name in names for offset in (name.start, name.end)})
    found = ((doc.char_span(start, end, kind, alignment_mode="expand"), score) for start, end, kind, score in names)
    scored = [(span, score) for span, score in found if span is not None]
    spans = [span for span, _ in scored]
    doc.spans[SPANS_KEY] = spans
    doc.spans[SPANS_KEY].attrs["scores"] = [score for _, score in scored]
    free = (span for span in spans if not any(token.ent_type for token in span))
    doc.set_ents(filter_spans(free), default="unmodified" if doc.has_annotation("ENT_IOB") else "outside")
    return doc


def _split_tokens(doc: Doc, offsets: set[int]) -> None:
    """spaCy's entities are whole tokens, and a name may leave out a word's prefix or suffix."""
    with doc.retokenize() as retokenizer:
        for token in doc:
            if not token.ent_type and (cuts := [at for at in range(1, len(token)) if token.idx + at in offsets]):
                parts = [token.text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
                retokenizer.split(token, parts, heads=[(token, 0)] * len(parts))
