"""What the projector has learnt from a collection, and its form as a `Model`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ner.model import Model
from projector.alignment import Lexicon
from projector.ranker import Weights, shipped_weights
from projector.readings import Finder
from projector.signatures import Signatures
from projector.spelling import Spelling

#: Models of any other kind or version are ignored, and so learnt anew.
KIND = "projector 3"
#: A name of the glossary with less confidence is not looked for.
_FAINT = 0.2
_RECOGNISER = "recogniser."


class Gloss(NamedTuple):
    """A target name that projection found: its type, the chance that an occurrence is a name, and its source."""

    type: str
    confidence: float
    source: str


class Stamp(NamedTuple):
    """What a model was learnt from: checksums of the texts, the done documents and the lead's names; and decisions."""

    texts: int = 0
    done: int = 0
    names: int = 0
    decisions: int = 0


@dataclass(frozen=True)
class Knowledge:
    """With no arguments, what is known before any learning."""

    stamp: Stamp = field(default_factory=Stamp)
    lexicon: Lexicon = field(default_factory=Lexicon)
    spelling: Spelling = field(default_factory=lambda: Spelling({}))
    signatures: Signatures = field(default_factory=Signatures)
    weights: Weights = field(default_factory=shipped_weights)
    glossary: Mapping[str, Gloss] = field(default_factory=dict)
    #: What a name of the glossary counts for in a verse whose source lacks it, and in one that has it but unmarked.
    second_pass: Sequence[float] = (0.7, 0.2)
    #: By "TYPE source name": the other type that annotators give its translation.
    retyped: Mapping[str, str] = field(default_factory=dict)
    recogniser: Model | None = None
    #: Whether the recogniser was left out of the last learning, and so is missing or older than the rest.
    partial: bool = True

    @cached_property
    def finder(self) -> Finder:
        return Finder(name for name, gloss in self.glossary.items() if gloss.confidence >= _FAINT)

    def to_model(self) -> Model:
        data = {
            "kind": KIND,
            "stamp": list(self.stamp),
            "spelling": self.spelling.rules,
            "weights": dict(self.weights),
            "glossary": {name: list(gloss) for name, gloss in self.glossary.items()},
            "second pass": list(self.second_pass),
            "retyped": dict(self.retyped),
            "recogniser": self.recogniser and self.recogniser.data,
            "partial": self.partial,
        }
        nested = {_RECOGNISER + name: part for name, part in self.recogniser.arrays.items()} if self.recogniser else {}
        return Model(data, {**self.lexicon.arrays(), **self.signatures.arrays(), **nested})

    @classmethod
    def from_model(cls, model: Model | None) -> "Knowledge":
        if model is None or model.data.get("kind") != KIND:
            return cls()
        data, arrays = model.data, model.arrays
        nested = {name.removeprefix(_RECOGNISER): part for name, part in arrays.items() if name.startswith(_RECOGNISER)}
        return cls(
            Stamp(*data["stamp"]),
            Lexicon.from_arrays(arrays),
            Spelling(data["spelling"]),
            Signatures.from_arrays(arrays),
            data["weights"],
            {name: Gloss(*gloss) for name, gloss in data["glossary"].items()},
            data["second pass"],
            data["retyped"],
            Model(data["recogniser"], nested) if data["recogniser"] else None,
            data["partial"],
        )
