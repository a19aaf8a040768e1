"""Find names in text with a tagger file that `brat-assist export NAME --format tagger` wrote. No project is needed.

import brat_assist

tagger = brat_assist.load_tagger("news.tagger")
with open("text.txt", encoding="utf-8") as lines:
    for names in tagger.tag(lines):
        for name in names:
            print(name.start, name.end, name.type, name.confidence)
"""

from brat_assist.tagger import Name, Tagger, TaggerError, load_tagger

__all__ = ["Name", "Tagger", "TaggerError", "load_tagger"]
