"""How often Menksoft text converts to the same shapes as with meco-rust."""

import re

from rapidfuzz.distance import LCSseq

from benchmarks.harness import corpora
from mongolian.orthography.menksoft import to_unicode
from mongolian.orthography.suffixes import text_key

_MIXED = re.compile("[\u1800-\u18af\u200d]")


def words(text: str) -> list[str]:
    return text_key(re.sub("[^\u1820-\u1842\u180a-\u180f\u200d\u202f]", " ", text)).split()


def in_utn_57(reference: str) -> str:
    """The reference puts U+180D before an i of one tooth, and after a feminine q or g. UTN 57 does neither."""
    return re.sub(
        "(?<=[\u182c\u182d])\u180d(?=[\u180e\u1820-\u1842])", "\u180c", reference.replace("\u180dᠢ", "ᠢ\u180d")
    )


def agreement(pairs: list[tuple[str, str]]) -> str:
    keys = [(words(to_unicode(glyphs)), words(reference)) for glyphs, reference in pairs]
    strings = sum(ours == theirs for ours, theirs in keys)
    same, total = sum(LCSseq.similarity(*each) for each in keys), sum(len(theirs) for _, theirs in keys)
    return f"{strings / len(keys):6.1%} of {len(keys)} strings, {same / total:6.1%} of {total} words"


def main() -> None:
    lines = (corpora() / "mongolian-text/menksoft-pairs.tsv").read_text("utf-8").rstrip("\n").split("\n")[1:]
    for half, chosen in (("development", lines[::2]), ("held out", lines[1::2])):
        pairs = [(glyphs, reference) for glyphs, _, reference in (line.partition("\t") for line in chosen)]
        respelt = [(glyphs, in_utn_57(reference)) for glyphs, reference in pairs]
        print(f"{half:12} as given      {agreement(pairs)}")
        print(f"{half:12} in UTN 57     {agreement(respelt)}")
        print(f"{half:12} and not mixed {agreement([each for each in respelt if not _MIXED.search(each[0])])}")


if __name__ == "__main__":
    main()
