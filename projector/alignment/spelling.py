"""How alike two words are spelt, given the letter correspondences that a collection shows."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein
from rapidfuzz.process import cpdist

from projector.alignment.batches import Batch
from projector.arrays import Floats
from projector.corpus.vocabulary import letter_bits

#: Unrelated words are often this alike.
CHANCE_SIMILARITY = 0.4


class Spelling:
    """`rules` rewrite one or two source letters as the translation usually has them: j → y, ph → f."""

    def __init__(self, rules: Mapping[str, str]) -> None:
        self.rules = dict(rules)
        self._pattern = re.compile("|".join(map(re.escape, sorted(rules, key=len, reverse=True))) or "(?!)")

    @classmethod
    def learn(cls, pairs: Iterable[tuple[str, str]]) -> "Spelling":
        """Keep each change that most of the (source, target) words with those letters show, and three at least."""
        seen: Counter[str] = Counter()
        changes: Counter[tuple[str, str]] = Counter()
        for source, target in sorted(set(pairs)):
            if Indel.normalized_similarity(source, target) < 0.45:
                continue
            written = [""] * len(source)
            for step in Levenshtein.opcodes(source, target):
                if step.src_end - step.src_start == step.dest_end - step.dest_start:
                    written[step.src_start : step.src_end] = target[step.dest_start : step.dest_end]
            for size in (1, 2):
                for at in range(len(source) - size + 1):
                    seen[source[at : at + size]] += 1
                    changes[source[at : at + size], "".join(written[at : at + size])] += 1
        usual = {old: new for (old, new), count in changes.items() if count >= 3 and 2 * count > seen[old]}
        single = {old: new for old, new in usual.items() if len(old) == 1 and new != old}
        double = {old: new for old, new in usual.items() if new != "".join(single.get(c, c) for c in old)}
        return cls(single | double)

    def respell(self, word: str) -> str:
        return self._pattern.sub(lambda match: self.rules[match[0]], word)

    def similarity(self, batch: Batch) -> Floats:
        """(B, I, J), from 0 to 1. Only source words that may be names, or parts of names, are compared."""
        source, target = batch.source, batch.target
        wanted = source.attributes["word"] & batch.named | source.attributes["number"] | source.capitals
        verse, row = np.nonzero(wanted)
        forms, form = np.unique(source.forms[verse, row], return_inverse=True)
        plain = batch.spellings[forms]
        respelt = np.array([self.respell(word) for word in plain], object)
        own = source.attributes["letter_bits"][verse, row]
        letters = own | np.array(list(map(letter_bits, respelt)), np.uint32)[form]
        # Most pairs of words share too few letters to be worth comparing.
        shared = np.bitwise_count(
            letters[:, None] & (target.attributes["letter_bits"] * target.attributes["word"])[verse]
        )
        compared, column = np.nonzero(2 * shared >= np.minimum(np.bitwise_count(own), 8)[:, None])
        others = batch.spellings[target.forms[verse[compared], column]]
        scores = cpdist(plain[form[compared]], others, scorer=Indel.normalized_similarity)
        changed = (plain != respelt)[form[compared]]
        again = cpdist(respelt[form[compared[changed]]], others[changed], scorer=Indel.normalized_similarity)
        scores[changed] = np.maximum(scores[changed], again)
        similarity = np.zeros((*source.mask.shape, target.mask.shape[1]), np.float32)
        similarity[verse[compared], row[compared], column] = scores
        return similarity
