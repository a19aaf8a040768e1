"""Mongolian as the CRF sees it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal
from unicodedata import normalize

from mongolian.features.clusters import Clusters
from mongolian.features.families import NEAR, families
from mongolian.features.rules import match_rules
from mongolian.features.words import Trait, analyse, getter
from mongolian.lexicons.lexicon import Lexicon, look_up
from mongolian.orthography.scripts import NNBSP, to_native_script
from mongolian.orthography.shapes import VERSION
from mongolian.orthography.suffixes import join_suffixes, split
from ner.crf.language import Feature, Language, RuleMatches, Tokens, Word, WordFeature

_ENGINE_MODES: dict[str, Literal["separate", "feature", "drop"]] = {"FE": "feature", "RE": "drop"}


class Mongolian(Language):
    """The form of a suffix starts with U+202F, however it was joined."""

    l2_penalty = 0.7

    def __init__(self, lexicon: Lexicon, clusters: Clusters, suffixes: str, without: Iterable[str]) -> None:
        self._lexicon, self._clusters = lexicon, clusters
        self._whole_words = suffixes == "none"
        self.suffixes = _ENGINE_MODES.get(suffixes, "separate")
        self.without = frozenset(without)
        self.fingerprint = f"{VERSION} {suffixes} {lexicon.fingerprint} {clusters.fingerprint}"

    def prepare(self, segment: str) -> str:
        return join_suffixes(to_native_script(segment))

    def split(self, chunk: str) -> Sequence[tuple[int, int, str]]:
        if chunk.isalpha():
            return [(0, len(chunk), chunk)]
        pieces: list[tuple[int, int, str]] = []
        for start, end, is_suffix in split(chunk):
            form = NNBSP * is_suffix + normalize("NFC", chunk[start:end])
            if is_suffix and self._whole_words and pieces:
                # The token keeps the bounds of its stem, so that a name never ends with a suffix.
                pieces[-1] = (*pieces[-1][:2], pieces[-1][2] + form)
            else:
                pieces.append((start, end, form))
        return pieces

    def word(self, form: str) -> Word:
        return analyse(form, self._lexicon)

    def families(self) -> Mapping[str, Sequence[Feature]]:
        found = families(self._lexicon)
        for method in ("W2V", "LDA"):
            names = [name for name in self._clusters.classes if name.startswith(method)]
            found[method] = [self._cluster_feature(name) for name in names]
        return found

    def leans_on_rules(self, word: Word) -> bool:
        return word.suffix or bool(getter("traditional")(word))

    def is_ambiguous(self, word: Word) -> bool:
        return bool(getter("traits")(word) & (Trait.ORDINARY | Trait.SYLLABLE))

    def may_recur(self, word: Word) -> bool:
        return bool(getter("traits")(word) & Trait.UNKNOWN)

    def match_rules(self, tokens: Tokens) -> Iterable[RuleMatches]:
        return () if self.without & {"GAZ", "guess"} else match_rules(tokens, self._lexicon)

    def _cluster_feature(self, name: str) -> WordFeature:
        """As in the paper, words that have no cluster share one of their own."""
        classes = self._clusters.classes[name]
        return WordFeature(
            name, lambda word: str(classes.get(word.stem) if word.suffix else look_up(classes, word)), NEAR
        )
