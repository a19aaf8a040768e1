"""The public corpora that `fetch` knows: where their owners keep them, and the SHA-256 of each file."""

from collections.abc import Mapping
from typing import NamedTuple


class PublicCorpus(NamedTuple):
    task: str
    #: The address of the folder that holds the files, at one commit.
    address: str
    credit: str
    documents: Mapping[str, str]
    lists: Mapping[str, str]


_HOST = "https://raw.githubusercontent.com"
_NO_LICENCE = "Licence: none is stated. Ask the owners before you pass on the data, or anything made from it."

CORPORA = {
    "ewondo-bible": PublicCorpus(
        "projection",
        f"{_HOST}/frankl1/Word2vec-For-NER-In-Low-Resource-Languages/e3b513dd05b58025a0618fa3c5cc877461ea4a2e/data",
        "English and Ewondo verses, labelled by Mbouopda and Melatagia Yonta with a native speaker.\n"
        f"From github.com/frankl1/Word2vec-For-NER-In-Low-Resource-Languages.\n{_NO_LICENCE}",
        {
            "Acts1-en-ewo.ann": "024c77391e0be8e07200028c26d3b670f22e40135b07a0441b40c810d1271aa5",
            "Acts1-en-ewo.txt": "a4022ba3d73011f61f9c9ce1086ff0366a0c25e89a48c2e8f0829213c79c4531",
            "Acts3-en-ewo.ann": "7f8caa18fe208c1c86d80c1897cf867b10fb2de9cb92c5cb26ee9b3dd6023927",
            "Acts3-en-ewo.txt": "c7c292183ffd5f9f2e55dfe431bbdc3e5e9386aba3a3eb3143de596be0adafcc",
            "Acts4-en-ewo.ann": "a3f75a49dde51e2afedaaf6b29109815dfe72b8c14215a42e5d48c605136de62",
            "Acts4-en-ewo.txt": "184a4eef017efa905056db6effc5025269f0a4c449fdb272d98ba85490ca65d4",
            "Luke1-en-ewo.ann": "e26ba1bdda29916382843086adfb110cabc714b70ffcdff6a9038944664a60c1",
            "Luke1-en-ewo.txt": "248109480f34a244a531f722684d5155628a525442d01be93c4f2a57c7aa867b",
            "Matthew1-en-ewo.ann": "f051c28c9a2c1c40b4243d3d1f8d1d42337b6dba9bf8a0bf2abdc4316b1cb878",
            "Matthew1-en-ewo.txt": "315535a9dea90ef3ab2b81ab916f9f48dccbd8ccefc98f0d388a4e69fe05dbf6",
        },
        {},
    ),
    "bible-terms": PublicCorpus(
        "projection",
        f"{_HOST}/sillsdev/silnlp/8d9230eddb57d05d8f190032366dfb2dcd044f5e/silnlp/assets",
        "Paratext's Major Biblical Terms, by SIL International.\n"
        "From github.com/sillsdev/silnlp, whose licence is MIT.",
        {},
        {
            "Major-metadata.txt": "b02f5dc5283115046754e8b813e864ad490707fe36dff08dac052d6996e9504c",
            "Major-vrefs.txt": "b492df5159d8fc4b0cc12ac1a27d4b84c24259bf06f28ebece9442667783504c",
            "en-Major-glosses.txt": "5494d91e9241e25bc955e2ad019cb09ccc25e61a966f6b609a405424c8027dd2",
            "es-Major-glosses.txt": "2059d0e976fe4de39f5917535d12bdb0c9fbccac78bd1974d6aae74575019c7e",
            "fr-Major-glosses.txt": "9047c858a78e4760a8341925635b4812948cc64c22dc1edd6018fd56869b6ca3",
            "id-Major-glosses.txt": "93d390218992d62f13690d7870a918103265314e0c2b63b142803204257baacb",
            "pt-Major-glosses.txt": "7eebe0d450b678074d32cef0a92110198256d101d9c25565639742b4a6ad91f3",
        },
    ),
    "mongolian-news": PublicCorpus(
        "mongolian",
        f"{_HOST}/tugstugi/mongolian-nlp/465a9a5f01a810b25c45ac175be776fffbf6cd66/datasets",
        "Cyrillic Mongolian news, labelled by tugstugi and enod, and lists of names.\n"
        f"From github.com/tugstugi/mongolian-nlp.\n{_NO_LICENCE}",
        {"NER_v1.0.json.gz": "452727769270bc1b063f9bd2903830211b61ddbf2a8e361d73ff87c00a3f4dab"},
        {
            "countries.csv": "05773726bee8f0aac701d2d74884b1e3bc784b9c5058c1fa41f0be454d44ed4c",
            "districts.csv": "535a17642c62a3549130402a0126c621c87914b0012a8c80727992673c09534e",
            "mongolian_abbreviations.csv": "79db73e1bcbd9a13526c598fe38e883e5744db10a790e905872b644ea6d51cc2",
            "mongolian_personal_names.csv.gz": "de99d27061dc2e9708881dfcb3a638492f8ad88eeb7239871f9e10c0f91f17aa",
        },
    ),
}
