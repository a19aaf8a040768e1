"""How often Menksoft text converts to the same shapes as with meco-rust, and to the glyphs that it had."""

import re
from collections.abc import Callable, Sequence

from mongol_norm import MongolianShaper
from rapidfuzz.distance import LCSseq

from benchmarks.harness import corpora
from mongolian.orthography.menksoft import to_unicode, written_units
from mongolian.orthography.scripts import NNBSP
from mongolian.orthography.suffixes import text_key

_SHAPER = MongolianShaper("MNG")
_UNICODE_WORD = re.compile("\u202f?[\u1820-\u1842\u180a-\u180f\u200d]+")
_MENKSOFT_WORD = re.compile("[\ue264-\ue34f\u1820-\u1842\u180a-\u180f\u200d]+")
#: Gaps and joiners draw nothing, and the other units have two names.
_SAME_INK = {"Mvs": "", "Zwj": "", "Nirugu": "", "Dd": "O A", "H": "A A", "Hx": "N N", "Aa": "A"}


def keys(text: str) -> list[str]:
    return text_key(re.sub("[^\u1820-\u1842\u180a-\u180f\u200d\u202f]", " ", text)).split()


def _ink(units: Sequence[str]) -> str:
    return " ".join(filter(None, (_SAME_INK.get(unit, unit) for unit in units)))


def glyphs(text: str) -> list[str]:
    """What each word draws under UTN 57."""
    return [
        ink for word in _UNICODE_WORD.findall(text.replace(NNBSP, " " + NNBSP)) if (ink := _ink(_SHAPER.shape(word)))
    ]


def charted_glyphs(menksoft: str) -> list[str]:
    return [ink for word in _MENKSOFT_WORD.findall(menksoft) if (ink := _ink(written_units(word)))]


def in_utn_57(reference: str) -> str:
    """The reference puts U+180D before an i of one tooth, and after a feminine q or g. UTN 57 does neither."""
    return re.sub(
        "(?<=[\u182c\u182d])\u180d(?=[\u180e\u1820-\u1842])", "\u180c", reference.replace("\u180dᠢ", "ᠢ\u180d")
    )


def agreement(pairs: Sequence[tuple[list[str], list[str]]]) -> str:
    strings = sum(found == expected for found, expected in pairs)
    same, total = sum(LCSseq.similarity(*pair) for pair in pairs), sum(len(expected) for _, expected in pairs)
    return f"{strings / len(pairs):6.1%} of {len(pairs)} strings, {same / total:6.1%} of {total} words"


def main() -> None:
    lines = (corpora() / "mongolian-text/menksoft-pairs.tsv").read_text("utf-8").rstrip("\n").split("\n")[1:]
    comparisons: dict[str, Callable[[str], list[str]]] = {"key": keys, "glyphs": glyphs}
    for half, chosen in (("development", lines[::2]), ("held out", lines[1::2])):
        rows = [(old, to_unicode(old), theirs) for old, _, theirs in (line.partition("\t") for line in chosen)]
        results = {}
        for name, words in comparisons.items():
            results[f"meco-rust, by {name}"] = [(words(ours), words(theirs)) for _, ours, theirs in rows]
            results[f"meco-rust respelt, by {name}"] = [
                (words(ours), words(in_utn_57(theirs))) for _, ours, theirs in rows
            ]
        results["ours against the chart"] = [(glyphs(ours), charted_glyphs(old)) for old, ours, _ in rows]
        results["meco-rust against the chart"] = [(glyphs(theirs), charted_glyphs(old)) for old, _, theirs in rows]
        for name, pairs in results.items():
            print(f"{half:12} {name:29} {agreement(pairs)}")


if __name__ == "__main__":
    main()
