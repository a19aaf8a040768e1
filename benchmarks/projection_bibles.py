"""Bibles with no label on either side, and a team's bounds: python -m benchmarks.projection_bibles"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import mean

from benchmarks.harness import corpora, report
from benchmarks.projection_corpora import TEXTS, bible, ewondo
from ner.documents import Document
from ner.spans import Span, by_segment
from ner.suggester import Setup, Suggester
from ner.types import Types
from projector.corpus.prefixes import prefix_at
from projector.names.kinds import PERSON, PLACE
from projector.names.lists import NameLists
from projector.names.paratext import is_term_file, read_terms
from projector.versification.numbering import original_references
from tests.projector.corpora import TASK, Labelled, score, trained

SHIPPED = Setup(Types(("Person", "Location", "Organization", "Misc")))


def setups() -> dict[str, Setup]:
    return {"shipped list": SHIPPED, "bible-terms": replace(SHIPPED, lists=corpora() / "bible-terms")}


def unlabelled(chapters: Sequence[Labelled]) -> list[Document]:
    return [replace(chapter.document, spans=()) for chapter in chapters]


def suggested(suggester: Suggester, documents: Sequence[Document]) -> list[list[Span]]:
    proposals = suggester.suggest([document.name for document in documents])
    return [[one.span for one in proposal.suggestions] for proposal in proposals]


def from_nothing() -> None:
    chapters = ewondo()
    for name, setup in setups().items():
        found = score(trained(unlabelled(chapters), setup), chapters)
        report(f"Span F1 with no label, ewondo, {name}", f"{found.f1:.1f}", target="90")


def _names_in(text: str, span: Span) -> int:
    """The list has Simon and Peter, where one suggestion has both."""
    capitalised = sum(not word.islower() for word in text[span.start : span.end].split())
    return max(capitalised, 1) if span.type in ("Person", "Location") else 0


def coverage(title: str, documents: list[Document]) -> None:
    """Of the persons and places that Paratext's list has in a verse, the share that the translation's suggestions
    of those types could stand for: a count for each verse, since the list gives no offsets."""
    expected: dict[str, int] = {}
    for term in read_terms([path for path in (corpora() / "bible-terms").iterdir() if is_term_file(path)]):
        for reference in set(term.references) if term.kinds[0] in (PERSON, PLACE) else ():
            expected[reference] = expected.get(reference, 0) + 1
    for name, setup in setups().items():
        covered = total = 0
        for document, spans in zip(documents, suggested(trained(documents, setup), documents), strict=True):
            references = original_references(document)
            for segment, inside in zip(document.segments, by_segment(document.segments, spans), strict=True):
                if segment.side == "target":
                    wanted = sum(expected.get(one, 0) for one in references.get(segment.reference, ()))
                    total += wanted
                    covered += min(wanted, sum(_names_in(document.text, span) for span in inside))
        report(f"Expected persons and places with a suggestion, {title}, {name}", f"{100 * covered / total:.1f}%")


def guesses(documents: list[Document]) -> None:
    guessed = trained(documents, SHIPPED).learn().data["bible names"]["guessed"]
    bearers = NameLists(corpora() / "bible-terms", SHIPPED.types).bearers
    agree = [kind == bearers[name].most_common(1)[0][0] for name, kind in guessed.items() if name in bearers]
    report("Guessed kinds that agree with Paratext's list", f"{100 * mean(agree):.1f}% of {len(agree)}")


def prefixes() -> None:
    """Ten Zulu suggestions lose their prefix, and the figure is for the names that were not among them."""
    documents = unlabelled(bible("bible/zul-nt.tsv"))
    suggester, first = trained(documents, SHIPPED), documents[0]

    def kept(known: set[str]) -> str:
        found = [
            span.start == prefix[0]
            for document, spans in zip(documents[1:], suggested(suggester, documents[1:]), strict=True)
            for span in document.on("target", spans)
            if (prefix := prefix_at(document.text, span.start)) and document.text[prefix[1] : span.end] not in known
        ]
        return f"{sum(found)} of {len(found)}"

    before = kept(set())
    offered = first.on("target", suggested(suggester, [first])[0])
    whole = [span for span in offered if (prefix := prefix_at(first.text, span.start)) and prefix[0] == span.start][:10]
    trimmed = [TASK.toggle_prefix(first.text, span) or span for span in whole]
    suggester.observe([TASK.document(first.name, first.text, trimmed, [span.bounds for span in whole])])
    suggester.use(suggester.learn())
    after = kept({first.text[span.start : span.end] for span in trimmed})
    report("Zulu suggestions that keep their prefix after ten corrections", after, f"before, {before}", "0")


def main() -> None:
    from_nothing()
    prefixes()
    guesses(unlabelled(bible(TEXTS["Swahili Bible"])))
    for title, path in TEXTS.items():
        coverage(title, unlabelled(bible(path)))


if __name__ == "__main__":
    main()
