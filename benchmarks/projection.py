"""The default projector's accuracy, beside eflomal's: python -m benchmarks.projection"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import mean

from benchmarks import projection_peer, projection_weights
from benchmarks.harness import report
from benchmarks.projection_corpora import bible, ewondo, parallel
from ner.evaluation.scores import Score, scores_by_type, total
from ner.spans import Span, by_segment
from projector.paper.measure import word_type_score
from tests.projector.corpora import LANGUAGES, TASK, Labelled, projector_of, score, setup_for, trained

TARGETS = {"ewondo": 93, "de": 88, "es": 89, "pt": 84, "ru": 72}


def _shown(found: Score) -> str:
    return f"{found.f1:.1f} (P {found.precision:.1f}, R {found.recall:.1f})"


def spans(cases: dict[str, list[Labelled]]) -> None:
    """The shipped weights have seen the labels of all but Ewondo, so the main figure leaves a case's own labels out."""
    examples = {language: list(projection_weights.examples(language)) for language in LANGUAGES}
    for name, chapters in cases.items():
        left_out = projector_of(chapters, projection_weights.fitted(examples, without=name))
        peer = f"eflomal {projection_peer.best_score(chapters).f1:.1f}"
        report(f"Span F1, {name}, its own labels left out", _shown(score(left_out, chapters)), peer)
        shipped = score(projector_of(chapters), chapters)
        report(f"Span F1, {name}, shipped weights", _shown(shipped), target=str(TARGETS[name]))


def _translations(chapter: Labelled, *kinds: Sequence[Span]) -> list[tuple[str, list[list[Span]]]]:
    """The text of each target segment, and its part of each list of spans."""
    text, segments = chapter.document.text, chapter.document.segments
    return [
        (text[segment.start : segment.end], [[span.shifted(-segment.start) for span in part] for part in parts])
        for segment, *parts in zip(segments, *(by_segment(segments, kind) for kind in kinds), strict=True)
        if segment.side == "target"
    ]


def word_types(chapters: list[Labelled]) -> None:
    proposals = projector_of(chapters).suggest([chapter.document.name for chapter in chapters])
    texts = [
        (text, gold, predicted)
        for chapter, proposal in zip(chapters, proposals, strict=True)
        for text, (gold, predicted) in _translations(
            chapter, chapter.hidden, [one.span for one in proposal.suggestions]
        )
    ]
    report("The paper's word-type F1, ewondo", _shown(word_type_score(texts)), "published 71.23", "90")


def beginnings(chapters: list[Labelled]) -> None:
    alone = [score(projector_of([chapter]), [chapter]).f1 for chapter in chapters]
    peer = mean(projection_peer.best_score([chapter]).f1 for chapter in chapters)
    report("Span F1, one chapter alone, mean of five", f"{mean(alone):.1f}", f"eflomal {peer:.1f}", "90")
    untrained = TASK.suggester(setup_for(chapter.document for chapter in chapters))
    untrained.observe([chapter.document for chapter in chapters])
    report("Span F1, ewondo, before any model", _shown(score(untrained, chapters)))


def reviewing(name: str, chapters: list[Labelled], step: int) -> None:
    """Mark `step` more documents done, learn, and score the next ones."""
    suggester = projector_of(chapters)
    without, learnt = score(suggester, chapters[step:]), Score()
    for at in range(step, len(chapters), step):
        suggester.observe([chapter.done() for chapter in chapters[at - step : at]])
        suggester.use(suggester.learn())
        learnt += score(suggester, chapters[at : at + step])
    report(
        f"Span F1 on what is reviewed next, {name}", f"{learnt.f1:.1f}", f"without learning {without.f1:.1f}", "higher"
    )


def tagging(chapters: list[Labelled]) -> None:
    """The collection is the New Testament and the other four chapters, whose English alone is annotated.

    The ACAI list stands in for the lead, and gives each unlabelled English name its commonest type.
    """
    testament = [chapter.document for chapter in bible("ewondo-nt/ewo.tsv")]
    listed = Counter((one.text[start:end], kind) for one in testament for start, end, kind in one.spans)
    acai = dict(entry for entry, _ in reversed(listed.most_common()))
    found = {True: Score(), False: Score()}
    for unseen in chapters:
        documents = [replace(document, spans=()) for document in testament]
        documents += [chapter.document for chapter in chapters if chapter is not unseen]
        setup = setup_for(documents + testament)
        names = {one.name: acai[one.name] for one in TASK.untyped_names(documents, setup) if one.name in acai}
        setup = replace(setup, names=names)
        lines, gold = zip(*_translations(unseen, unseen.hidden), strict=True)
        for full in found:
            predicted = ([one.span for one in line] for line in trained(documents, setup, full=full).tag(lines))
            found[full] += total(scores_by_type(zip((spans for (spans,) in gold), predicted, strict=True)))
    peer = f"without the recogniser {found[False].f1:.1f}"
    report("Span F1 of `tag` on an unseen chapter's Ewondo", _shown(found[True]), peer, "85")


def main() -> None:
    cases = {"ewondo": ewondo()} | {code: parallel(folder, "en", code) for code, folder in LANGUAGES.items()}
    spans(cases)
    word_types(cases["ewondo"])
    beginnings(cases["ewondo"])
    for name, chapters in cases.items():
        reviewing(name, chapters, len(chapters) // 5)
    tagging(cases["ewondo"])


if __name__ == "__main__":
    main()
