"""Aligning a passage by its text, with the links that its numbers give as the prior."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple

from projector.formats.references import VerseText
from projector.versification.links import Link
from projector.versification.similarity import Run, Similarity

#: Costs, as negative log probabilities. Against its numbers, a verse is paired, split or joined, or left alone;
_RENUMBERED, _SPLIT, _ALONE = 0.3, 4.0, 5.0
#: one side of a chapter ends before the other; and a verse is there after all, though the other side skips its number.
_ENDS_EARLY, _NOT_OMITTED = 1.5, 4.0
#: The best alignment must beat by this much every one that gives a verse a wholly different source.
_MARGIN = 2.5
#: Consecutive pairs whose evidence sums to less than this are not translations of each other.
_UNRELATED = -12.0
#: How many verses of each side a link may have, unless the numbers give it; and more where there are ranges.
_SHAPES, _RANGE_SHAPES = [(1, 1), (1, 2), (2, 1), (1, 0), (0, 1)], [(1, 3), (3, 1)]
#: How far from its number a verse is looked for: at least, and at most.
_NEAREST, _FARTHEST = 3, 12

#: How many verses of the source and of the translation are behind us.
_Point = tuple[int, int]


class _Step(NamedTuple):
    start: _Point
    end: _Point
    evidence: float
    score: float

    def run(self, side: int) -> range:
        return range(self.start[side], self.end[side])


def realign(links: Sequence[Link], similarity: Similarity) -> list[Link]:
    """The likeliest links between the same verses, with those that stay in doubt marked."""
    sources = [verse for link in links for verse in link.sources]
    targets = [verse for link in links for verse in link.targets]
    if not (sources and targets):
        return list(links)
    steps = _score_steps(links, (sources, targets), similarity)
    goal = len(sources), len(targets)
    before: dict[_Point, float] = defaultdict(lambda: -inf, {(0, 0): 0.0})
    after: dict[_Point, float] = defaultdict(lambda: -inf, {goal: 0.0})
    onward: dict[_Point, _Step] = {}
    for step in steps:
        before[step.end] = max(before[step.end], before[step.start] + step.score)
    for step in reversed(steps):
        if step.score + after[step.end] > after[step.start]:
            after[step.start], onward[step.start] = step.score + after[step.end], step
    path = [onward[0, 0]]
    while path[-1].end != goal:
        path.append(onward[path[-1].end])
    chosen = {target: step for step in path for target in step.run(1)}
    doubtful = {
        chosen[target]
        for step in steps
        if before[step.start] + step.score + after[step.end] > after[0, 0] - _MARGIN
        for target in step.run(1)
        if set(step.run(0)).isdisjoint(chosen[target].run(0))
    }
    doubtful |= _unrelated(path)
    return [
        Link(sources[i:k], targets[j:m], links[0].chapter, step in doubtful and i < k and j < m)
        for step in path
        for (i, j), (k, m) in [step[:2]]
    ]


def _unrelated(path: Sequence[_Step]) -> set[_Step]:
    """The runs of steps whose summed evidence speaks clearly against them."""
    found, start, total = set[_Step](), 0, 0.0
    for index, step in enumerate(path):
        total += step.evidence
        if total >= 0:
            start, total = index + 1, 0.0
        elif total < _UNRELATED:
            found.update(path[start : index + 1])
            start, total = index + 1, _UNRELATED
    return found


def _score_steps(links: Sequence[Link], sides: Sequence[Sequence[VerseText]], similarity: Similarity) -> list[_Step]:
    """Every step that an alignment may take, by its start."""
    costs = _step_costs(links, sides)
    runs: list[dict[Run, int]] = [{}, {}]
    cells = [
        (runs[0].setdefault((i, k), len(runs[0])), runs[1].setdefault((j, m), len(runs[1]))) for (i, j), (k, m) in costs
    ]
    texts = [[verse.content.text for verse in side] for side in sides]
    rows, columns = zip(*cells, strict=True)
    scores = similarity.scores(texts, [list(side) for side in runs])[rows, columns].tolist()
    steps = []
    for (((i, j), (k, m)), cost), score in zip(costs.items(), scores, strict=True):
        evidence = score if i < k and j < m else 0.0
        if evidence < 0 and not cost and _opens_psalm(sides[1][j]):
            evidence = 0.0
        steps.append(_Step((i, j), (k, m), evidence, evidence - cost))
    return steps


def _step_costs(links: Sequence[Link], sides: Sequence[Sequence[VerseText]]) -> dict[tuple[_Point, _Point], float]:
    numbered = [(0, 0)]
    for link in links:
        numbered.append((numbered[-1][0] + len(link.sources), numbered[-1][1] + len(link.targets)))
    reach = min(_NEAREST + sum(not link.is_pair for link in links), _FARTHEST)
    passed = {i for i, _ in numbered}
    points = {(i, near) for i, j in numbered for near in range(max(j - reach, 0), min(j + reach, len(sides[1])) + 1)}
    points |= {(i - back, j) for i, j in points for back in (1, 2) if i >= back and i - back not in passed}
    widths = [[0, *accumulate(each.reference.last - each.reference.first + 1 for each in side)] for side in sides]
    alone, omitted = _verse_costs(links)
    costs = {}
    ends = dict(step for step, link in zip(pairwise(numbered), links, strict=True) if link.is_pair)
    shapes = _SHAPES + _RANGE_SHAPES * any(side[-1] >= len(side) for side in widths)
    for i, j in sorted(points):
        for a, b in shapes:
            if (end := (i + a, j + b)) not in points:
                continue
            if a and b:
                difference = widths[0][i + a] - widths[0][i] - widths[1][j + b] + widths[1][j]
                used = max(omitted[0][i : i + a] + omitted[1][j : j + b])
                costs[(i, j), end] = _RENUMBERED + _SPLIT * abs(difference) + used
            else:
                costs[(i, j), end] = alone[0][i] if a else alone[1][j]
        if (i, j) in ends:
            costs[(i, j), ends[i, j]] = 0
    return costs


def _verse_costs(links: Sequence[Link]) -> tuple[list[list[float]], list[list[float]]]:
    """For each verse of each side, the cost of having no counterpart, and of having one that its number denies."""
    last_pairs = {link.chapter: index for index, link in enumerate(links) if link.is_pair}
    alone: list[list[float]] = [[], []]
    omitted: list[list[float]] = [[], []]
    for index, link in enumerate(links):
        beyond = index - last_pairs.get(link.chapter, len(links))
        cost = _ALONE if link.is_pair else _ENDS_EARLY if beyond == 1 else 0
        for side, verses in enumerate((link.sources, link.targets)):
            for verse in verses:
                alone[side].append(0 if verse.is_title else min(cost, _ENDS_EARLY) if _opens_psalm(verse) else cost)
                is_omitted = not (link.is_pair or beyond > 0 or verse.is_title or _opens_psalm(verse))
                omitted[side].append(_NOT_OMITTED * is_omitted)
    return alone, omitted


def _opens_psalm(verse: VerseText) -> bool:
    """Such a verse may be a title that the other side does not have, or may start with one."""
    return verse.reference.first == 1 and verse.reference.book == "PSA"
