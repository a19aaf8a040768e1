"""The books of the Bible, by their USFM codes and their names in English, French, Spanish and Portuguese."""

import unicodedata
from functools import lru_cache

from anyascii import anyascii

#: Each book's code and English names; after the bar, its other names and the abbreviations that begin no name alone.
#: A book that comes in numbered parts is listed once, with # for the number.
_BOOKS = """
    GEN Genesis | Genese Gn, EXO Exodus | Exode Exodo, LEV Leviticus | Levitique Levitico Lv,
    NUM Numbers | Nombres Numeros Nb Nm, DEU Deuteronomy | Deuteronome Deuteronomio Dt, JOS Joshua | Josue Js,
    JDG Judges | Juges Jueces Juizes Jg Jz, RUT Ruth | Rute Rt, #SA #Samuel | #S #Sm,
    #KI #Kings #Kgs | #Rois #Reyes #Reis #R #Re #Rs, #CH #Chronicles | #Chroniques #Cronicas, EZR Ezra | Esdras Ed,
    NEH Nehemiah | Nehemie Nehemias Neemias, EST Esther | Ester Et, JOB Job | Jb,
    PSA Psalms | Psaumes Salmos Sal Sl, PRO Proverbs | Proverbes Proverbios Pv,
    ECC Ecclesiastes | Eclesiastes Qohelet Qoheleth Ecl,
    SNG SongofSongs SongofSolomon | CantiquedesCantiques CantardelosCantares Cantares CanticodosCanticos Canticos
        CantaresdeSalomao Ct Cnt,
    ISA Isaiah | Esaie Isaie Isaias Es, JER Jeremiah | Jeremie Jeremias Jr,
    LAM Lamentations | Lamentaciones Lamentacoes Lm, EZK Ezekiel | Ezechiel Ezequiel Ez, DAN Daniel | Dn,
    HOS Hosea | Osee Oseas Oseias, JOL Joel | Jl, AMO Amos, OBA Obadiah | Abdias Obadias Ab, JON Jonah | Jonas,
    MIC Micah | Michee Miqueas Miqueias Mq, NAM Nahum | Naum Nahoum, HAB Habakkuk | Habacuc Habaquq Habacuque Hc,
    ZEP Zephaniah | Sophonie Sofonias Sf, HAG Haggai | Aggee Hageo Ageo Ageu,
    ZEC Zechariah | Zacharie Zacarias Zc, MAL Malachi | Malachie Malaquias Ml,
    MAT Matthew Mt | Matthieu Mathieu Mateo Mateus, MRK Mark Mk | Marc Marcos Mc Mr, LUK Luke Lk | Luc Lucas Lc,
    JHN John Jn | Jean Juan Joao Jo,
    ACT Acts | ActesdesApotres HechosdelosApostoles AtosdosApostolos Hch At, ROM Romans | Romains Romanos Rm,
    #CO #Corinthians | #Corinthiens #Corintios, GAL Galatians | Galates Galatas Gl, EPH Ephesians | Ephesiens Efesios,
    PHP Philippians Phil | Philippiens Filipenses Ph Fil Flp Fp, COL Colossians | Colossiens Colosenses Colossenses Cl,
    #TH #Thessalonians | #Thessaloniciens #Tesalonicenses #Tessalonicenses #Ts, #TI #Timothy | #Timothee #Timoteo #Tm,
    TIT Titus | Tite Tito Tt, PHM Philemon Phlm | Filemon Filemom Flm Fm, HEB Hebrews | Hebreux Hebreos Hebreus Hb,
    JAS James | Jacques Santiago Tiago Jc Stg Tg, #PE #Peter | #Pierre #Pedro #P, #JN #John | #Jean #Juan #Joao,
    JUD Jude | Judas Jd, REV Revelation | Apocalypse Apocalipsis Apocalipse,
    TOB | Tobit Tobie Tobias Tb, JDT | Judith Judit Judite, WIS | Wisdom Sagesse Sabiduria Sabedoria Sg Sb,
    SIR | Sirach Siracide Siracida Ecclesiastique Eclesiastico Eclo, BAR | Baruch Baruc Baruque,
    #MA | #Maccabees #Macabeos #Macabeus #M, ESG, DAG, LJE, S3Y, SUS, BEL, #ES, MAN, PS2
"""
_ORDINALS = {"I": "1", "II": "2", "III": "3", "1RE": "1", "1ER": "1", "1ERE": "1", "2E": "2", "3E": "3"}
_ORDINALS |= {f"{number}{ending}": number for number in "123" for ending in "AO"}
_SAINT = ("SAINT", "ST", "SAN", "SAO", "S")


def _codes(languages: slice) -> dict[str, str]:
    return {
        name.upper().replace("#", number): book.split()[0].replace("#", number)
        for book in _BOOKS.split(",")
        for name in " ".join(book.split("|")[languages]).split()
        for number in ("123" if "#" in name else "1")
    }


_ENGLISH, _ALL = _codes(slice(1)), _codes(slice(2))
_KNOWN = frozenset(_ALL.values())


def is_known(code: str) -> bool:
    return code in _KNOWN


@lru_cache(1024)
def book_code(name: str) -> str:
    """The code of the book that the name or its abbreviation can only mean, or else the name in capitals."""
    words = unicodedata.normalize("NFC", name).upper().replace(".", " ").replace("_", " ").split() or [""]
    if words == ["JÓ"]:  # Only its accent tells the Portuguese Job from John.
        return "JOB"
    if len(words) > 1:
        first = anyascii(words[0]).upper()
        words[0] = "" if first in _SAINT else _ORDINALS.get(first, words[0])
    written = "".join(words)
    key = anyascii(written).upper()
    if key in _ALL:
        return _ALL[key]
    for names in (_ENGLISH, _ALL):
        candidates = {code for known, code in names.items() if len(key) > 1 and known.startswith(key)}
        if len(candidates) == 1:
            return candidates.pop()
    return written
