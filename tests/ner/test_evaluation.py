import random

import pytest

from ner.documents import Document
from ner.errors import UserError
from ner.evaluation.cross_validation import cross_validate, folds, predictions
from ner.evaluation.scores import total
from ner.spans import Segment, Span, Suggestion
from ner.suggester import Proposal, Setup
from ner.text import TextTask
from ner.types import Types

TASK = TextTask()


def noisy_documents():
    generator, documents = random.Random(0), []
    for number in range(10):
        text, spans = "", []
        for _ in range(8):
            before, kind = generator.choice([("met", "PER"), ("in", "LOC"), ("saw", "PER"), ("saw", "LOC")])
            name = " ".join(generator.choices(["Ana", "Bo", "Cy", "Dag", "Eli"], k=generator.randint(1, 2)))
            text += f"we {before} "
            spans += [Span(len(text), len(text) + len(name), kind)] * (generator.random() < 0.9)
            text += f"{name} today\n"
        documents.append(TASK.document(str(number), text, spans, done=True))
    return documents


def build():
    return TASK.suggester(Setup(Types(("PER", "LOC"))))


def tags(document, spans):
    labels = {start: "O" for start, _ in TASK.tokens(document.text)}
    for span in spans:
        labels |= {
            start: f"{'BI'[start > span.start]}-{span.type}" for start in labels if span.start <= start < span.end
        }
    return list(labels.values())


@pytest.mark.filterwarnings("ignore:np.append converted:FutureWarning")  # inside seqeval, from NumPy 2.6
def test_scores_equal_seqevals():
    metrics = pytest.importorskip("seqeval.metrics")
    documents = noisy_documents()
    found = [(each, [one.span for one in suggested]) for each, suggested in predictions(documents, build)]
    expected, predicted = [tags(each, each.spans) for each, _ in found], [tags(*pair) for pair in found]
    theirs = metrics.classification_report(expected, predicted, output_dict=True)
    ours = cross_validate(documents, build)
    assert 20 < total(ours).f1 < 100
    for kind, score in (*ours.items(), ("micro avg", total(ours))):
        expected = [100 * theirs[kind][measure] for measure in ("precision", "recall", "f1-score")]
        assert [score.precision, score.recall, score.f1] == pytest.approx(expected)


def test_each_done_document_is_in_one_fold_together_with_its_copies():
    documents = [TASK.document(f"{name}{n}", f"text {n}", done=True) for n in range(6) for name in "ab"]
    parts = folds([*documents, TASK.document("pending", "text")], 3)
    assert sorted(each.name for part in parts for each in part) == sorted(each.name for each in documents)
    assert [len({each.text for each in part}) for part in parts] == [2, 2, 2]


def test_too_few_done_documents_are_an_error_that_says_what_to_do():
    with pytest.raises(UserError, match=r"needs 5 .* there are 2.*brat-assist done"):
        folds(noisy_documents()[:2], 5)


class Copier:
    """Suggests every span that it is shown, and each source span's counterpart."""

    def observe(self, documents):
        self.documents = {document.name: document for document in documents}

    def needs_learning(self):
        return False

    def suggest(self, names):
        shown = [self.documents[name].spans for name in names]
        return [
            Proposal([Suggestion(one, 1, "") for span in spans for one in (span, span.shifted(6))]) for spans in shown
        ]


def test_a_held_out_document_shows_its_source_side_and_is_scored_on_its_target_side():
    segments = Segment(0, 5, "source"), Segment(6, 11)
    spans = Span(0, 2, "PER"), Span(6, 8, "PER"), Span(9, 11, "LOC")
    documents = [Document(str(n), f"Al {n:2}\nAl Ur", segments, spans, done=True) for n in range(2)]
    scores = cross_validate(documents, Copier, 2)
    assert (scores["PER"].f1, scores["PER"].gold, scores["LOC"].recall) == (100, 2, 0)
