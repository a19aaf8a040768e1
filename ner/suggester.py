"""The interface between the sidecar and whatever finds names."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ner.documents import Document
from ner.messages import Message
from ner.spans import Span, Suggestion
from ner.types import Types

if TYPE_CHECKING:
    from ner.model import Model

#: Called with the current stage, and the share of it that is finished.
Progress = Callable[[Message, float], None]


def no_progress(stage: Message, share: float) -> None:
    """A `Progress` that does nothing."""


@dataclass(frozen=True)
class Setup:
    """What a collection gives its suggester. When any of it changes, a new suggester is built."""

    types: Types
    #: The lead's folder of word lists and clusters for this collection. It may not exist.
    lists: Path | None = None
    #: Source-side names to which the lead has given a type.
    names: Mapping[str, str] = field(default_factory=dict)
    #: Another collection's model, to suggest with at first and to go on learning from.
    parent: "Model | None" = None
    #: A folder of its own, for work that is too large for a model. It may not exist.
    work_folder: Path | None = None
    #: Whether nobody writes its suggestions. It may then leave texts unread, and out of what `observe` returns.
    only_learns: bool = False


@dataclass(frozen=True, slots=True)
class Proposal:
    """A suggester's answer for one document."""

    #: In text order. None overlaps another or a human span, or has rejected bounds. One may run over a line break.
    suggestions: Sequence[Suggestion] = ()
    #: How much the suggester would learn from each word of the document; words it is certain of are left out.
    uncertainty: Mapping[str, float] = field(default_factory=dict)
    #: Source-side spans of this document that have no counterpart, suggested or human, in the translation.
    unmatched: Sequence[Span] = ()


class Suggester(Protocol):
    """Makes suggestions for one collection, and learns from its decisions. One thread uses it at a time.

    The sidecar keeps one to suggest and its training process keeps another to learn; only a `Model` passes between
    them. Answers depend on the model and the documents as they now are, never on the order they were observed in, so a
    restart changes no suggestion.
    """

    def observe(self, documents: Sequence[Document], removed: Sequence[str] = ()) -> set[str]:
        """Take in new or changed documents, and forget removed ones, at a cost that grows with the change alone.

        Returns the other documents whose suggestions may now differ.
        """

    def suggest(self, names: Sequence[str]) -> list[Proposal]:
        """One proposal for each of these observed documents. It works with no model, as well as it then can."""

    def tag(self, lines: Sequence[str]) -> list[list[Suggestion]]:
        """The names in each line of plain target-side text, from the model and lists alone."""

    def needs_learning(self) -> bool:
        """Whether the observed documents or the setup hold something that the model in use has not learnt."""

    def needs_full_learning(self) -> bool:
        """Whether slow work is due that only a `full` training does. Whoever asks for training then gets a full one."""

    def learn(self, *, full: bool = False, progress: Progress = no_progress) -> "Model":
        """A new model of the observed documents, continued from the one in use unless `full`. It is not put in use.

        Raises `UserError` when there is nothing to learn from.
        """

    def use(self, model: "Model") -> None:
        """Suggest and tag with this model from now on. It may be an older one, or come from other settings."""
