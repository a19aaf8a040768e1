"""Transcription and phonetic keys, so that a name listed in Cyrillic is found in traditional script too."""

import re
from functools import lru_cache

from mongolian.orthography.scripts import from_latin

_LETTERS = (
    "а a б b в W г g д d е e ё yv ж j з z и i й i к k л l м m н n о v ө u п p р r с s т t у v ү u ф f х h ц c ч q "
    "ш x щ x ы i э e ю yv я ya"
)
_PAIRS = dict(zip(_LETTERS.split()[::2], _LETTERS.split()[1::2], strict=True))
_TRANSCRIBED = str.maketrans({letter: from_latin(latin) for letter, latin in _PAIRS.items()} | {"ь": "", "ъ": ""})

# A long vowel in Cyrillic is two with g between them in traditional script: улаан, vlagan.
_LONG_VOWEL = re.compile(r"(?<=\w)(?:([аэоөуү])\1|иа|ио)|\b([аэоөуү])\2")
_MERGED = str.maketrans(from_latin("Wfphkzcxt"), from_latin("vbbggjqsd"))
_G, _N = from_latin("g"), from_latin("n")
_SILENT = re.compile(f"(?<=\\w)[{from_latin('aeivuy')}]+")
_DOUBLED = re.compile(f"(?<={_N}){_G}+|(.)(?=\\1)")


def transcribe(cyrillic: str) -> str:
    """A foreign name as traditional script spells it, which is letter by letter."""
    return cyrillic.lower().translate(_TRANSCRIBED)


@lru_cache(2**17)
def phonetic_key(key: str) -> str:
    """The first letter and the consonants, with similar ones merged. It is mostly the same in both scripts."""
    traditional = _LONG_VOWEL.sub(lambda vowel: vowel[0][0] + "г", key.rstrip("-")).translate(_TRANSCRIBED)
    return _DOUBLED.sub("", _SILENT.sub("", traditional.translate(_MERGED)))
