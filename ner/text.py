"""The task for text in any one language, and what it shares with other tasks that use the CRF."""

from abc import abstractmethod

from pydantic import Field

from ner.messages import Message
from ner.sentences import sentences
from ner.spans import Bounds, Segment
from ner.suggester import Setup, Suggester
from ner.task import Task
from ner.tokens import tokenise


class CrfTask(Task):
    """Sentences in one language, labelled by a CRF."""

    encoder: str | None = Field(
        default=None,
        description="A pretrained encoder that teaches the CRF: a Hugging Face name, or a folder's full path.",
    )

    @abstractmethod
    def crf(self, setup: Setup) -> Suggester:
        """The suggester without a teacher."""

    def segments(self, name: str, text: str) -> list[Segment]:
        return sentences(text)

    def suggester(self, setup: Setup) -> Suggester:
        if self.encoder is None:
            return self.crf(setup)
        from ner.neural.teacher import TaughtSuggester

        def crf(threshold: float) -> Suggester:
            return self.model_copy(update={"threshold": threshold}).crf(setup)

        return TaughtSuggester(self, crf, self.encoder, setup.work_folder)


class TextTask(CrfTask):
    """Any one language, with a CRF whose features need no knowledge of it."""

    title = Message("Text in one language")

    threshold: float = Field(default=0.4, ge=0, le=1, description=Task.model_fields["threshold"].description)

    def tokens(self, text: str) -> list[Bounds]:
        return tokenise(text)

    def crf(self, setup: Setup) -> Suggester:
        from ner.crf.features.neutral import Neutral
        from ner.crf.suggester import CrfSuggester

        return CrfSuggester(self, Neutral(), setup)
