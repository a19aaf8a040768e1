"""What the projector has learnt from a collection, and its stored form."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import NamedTuple

from ner.model import Model
from projector.alignment.hmm import Lexicon
from projector.alignment.signatures import Signatures
from projector.alignment.spelling import Spelling
from projector.conventions import Conventions
from projector.corpus.tokenized import NameMatcher
from projector.names.bible_names import BibleNames
from projector.ranking.ranker import Weights, shipped_weights

#: Models of any other kind or version are ignored, and so learnt anew.
KIND = "projector 3"
#: A name of the gazetteer with less confidence is not looked for.
_MIN_CONFIDENCE = 0.2
_RECOGNISER = "recogniser."


class KnownName(NamedTuple):
    """A target name that projection found: its type, the probability that an occurrence is a name, and its source."""

    type: str
    confidence: float
    source: str


class TrainingDigest(NamedTuple):
    """Checksums of a model's texts, done documents and listed names, and the number of decisions it learnt from."""

    texts: int = 0
    done: int = 0
    names: int = 0
    decisions: int = 0


@dataclass(frozen=True)
class ProjectionModel:
    """With no arguments, the model before any training."""

    digest: TrainingDigest = field(default_factory=TrainingDigest)
    lexicon: Lexicon = field(default_factory=Lexicon)
    spelling: Spelling = field(default_factory=lambda: Spelling({}))
    signatures: Signatures = field(default_factory=Signatures)
    weights: Weights = field(default_factory=shipped_weights)
    gazetteer: Mapping[str, KnownName] = field(default_factory=dict)
    #: The weight of a gazetteer name in a verse whose source lacks it, and in one whose source has it unmarked.
    gazetteer_weights: Sequence[float] = (0.7, 0.2)
    #: By "TYPE source name": the other type that annotators give its translation.
    type_overrides: Mapping[str, str] = field(default_factory=dict)
    recogniser: Model | None = None
    #: Whether the recogniser was left out of the last training, and so is missing or older than the rest.
    partial: bool = True
    bible_names: BibleNames = field(default_factory=BibleNames)
    conventions: Conventions = field(default_factory=Conventions)

    @cached_property
    def matcher(self) -> NameMatcher:
        return NameMatcher(
            name for name, known_name in self.gazetteer.items() if known_name.confidence >= _MIN_CONFIDENCE
        )

    def to_model(self) -> Model:
        """The keys belong to the stored format, and must not change."""
        data = {
            "kind": KIND,
            "stamp": list(self.digest),
            "spelling": self.spelling.rules,
            "weights": dict(self.weights),
            "glossary": {name: list(known_name) for name, known_name in self.gazetteer.items()},
            "second pass": list(self.gazetteer_weights),
            "retyped": dict(self.type_overrides),
            "recogniser": self.recogniser and self.recogniser.data,
            "partial": self.partial,
            "bible names": asdict(self.bible_names),
            "conventions": asdict(self.conventions),
        }
        nested = {_RECOGNISER + name: part for name, part in self.recogniser.arrays.items()} if self.recogniser else {}
        return Model(data, {**self.lexicon.arrays(), **self.signatures.arrays(), **nested})

    @classmethod
    def from_model(cls, stored: Model | None) -> "ProjectionModel":
        if stored is None or stored.data.get("kind") != KIND:
            return cls()
        data, arrays = stored.data, stored.arrays
        nested = {name.removeprefix(_RECOGNISER): part for name, part in arrays.items() if name.startswith(_RECOGNISER)}
        return cls(
            TrainingDigest(*data["stamp"]),
            Lexicon.from_arrays(arrays),
            Spelling(data["spelling"]),
            Signatures.from_arrays(arrays),
            data["weights"],
            {name: KnownName(*known_name) for name, known_name in data["glossary"].items()},
            data["second pass"],
            data["retyped"],
            Model(data["recogniser"], nested) if data["recogniser"] else None,
            data["partial"],
            BibleNames(**data.get("bible names", {})),
            Conventions(**data.get("conventions", {})),
        )
