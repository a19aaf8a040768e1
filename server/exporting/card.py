"""The data card: what an export holds, who reviewed it, and its spans' origins. It is in English, with no date."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from server.exporting import markdown
from server.exporting.selection import SelectedDocument, Selection
from server.project import Collection
from server.quality.agreement import agreement

_SINGLY, _BULK, _CORRECTED, _ADDED, _FOUND, _PENDING = _ORIGINS = (
    "suggested, and accepted one by one",
    "suggested, and accepted in bulk",
    "suggested, and corrected",
    "added by an annotator",
    "imported, or of unrecorded origin",
    "suggested, and reviewed by nobody",
)
_SILVER = "**Silver data.** It holds suggestions and documents that nobody has reviewed. Do not evaluate on it."
_GOLD = "Gold data: every document was marked done, and no pending suggestion is in it."


@dataclass
class Counts:
    """What one split holds."""

    documents: set[str] = field(default_factory=set)
    segments: int = 0
    types: Counter[str] = field(default_factory=Counter)
    #: The document and the ID of each span that was written.
    entities: list[tuple[str, str]] = field(default_factory=list)


def data_card(
    collection: Collection, selection: Selection, counts: Mapping[str, Counts], settings: str, *, silver: bool
) -> str:
    """The card as Markdown, up to its checksums."""
    return markdown.page(
        f"# {markdown.escape(collection.name)}\n",
        f"{_SILVER if silver else _GOLD}\n\nCard format 1. Export: {settings}.\n",
        *card_sections(collection, selection, counts),
    )


def card_sections(collection: Collection, selection: Selection, counts: Mapping[str, Counts]) -> list[str]:
    """What the cards of exports and of releases have in common."""
    splits = counts.values()
    types = sorted({kind for split in splits for kind in split.types})
    contents: list[Sequence[object]] = [
        ("documents", *(len(split.documents) for split in splits)),
        ("segments", *(split.segments for split in splits)),
        *((kind, *(split.types[kind] for split in splits)) for kind in types),
    ]
    documents = [selection.documents[name] for name in sorted(set().union(*(split.documents for split in splits)))]
    origins, reviewers = _provenance(collection, documents, [each for split in splits for each in split.entities])
    return [
        markdown.table("Contents", ("", *(name or "all" for name in counts)), contents),
        _agreement_section(collection, {selected.state.name for selected in documents}),
        markdown.table("Who reviewed", ("reviewer", "documents", "decisions"), reviewers),
        markdown.table("Origin of the spans", ("origin", "spans"), [(key, origins[key]) for key in _ORIGINS]),
        markdown.table("Left out", ("what", "count"), selection.sorted_left_out()),
        markdown.table("Skipped documents", ("document", "why"), sorted(selection.skipped.items())),
    ]


def _agreement_section(collection: Collection, documents: Container[str]) -> str:
    if not (found := agreement(collection, documents)):
        return "## Agreement\n\nNot measured: no document was annotated independently by two people.\n"
    return f"## Agreement\n\n{found.sentence}{'' if found.caveat else ' The annotators saw no suggestions.'}\n"


def _provenance(
    collection: Collection, documents: Sequence[SelectedDocument], entities: Iterable[tuple[str, str]]
) -> tuple[Counter[str], list[tuple[str, int, int]]]:
    """How many of the entities have each origin, and each reviewer with their documents and decisions."""
    exported = {selected.id: selected.id for selected in documents}
    # Work on one's own copy of a document counts as work on that document.
    sets = collection.ledger.sets.of_collection(collection.name)
    exported |= {each.copy: each.document for each in sets if each.document in exported}
    origin: dict[tuple[int, str], str] = {}
    reviewed: dict[str, set[int]] = {}
    decided: Counter[str] = Counter()
    for decision in collection.ledger.decisions.standing(collection.name):
        document, _, _, author, bulk, kind, suggested, entity, *_ = decision
        if document in exported:
            reviewed.setdefault(author, set()).add(exported[document])
            decided[author] += 1
            if kind == "added":
                origin[document, entity] = _ADDED
            elif suggested and kind != "rejected":
                origin[document, entity] = _CORRECTED if kind == "corrected" else _BULK if bulk else _SINGLY
    finished_sets = ((each.document, each.annotator) for each in sets if each.done)
    for document, author in (*collection.ledger.snapshots.finishers(collection.name), *finished_sets):
        if document in exported:
            reviewed.setdefault(author, set()).add(exported[document])
    origins: Counter[str] = Counter()
    by_name = {selected.state.name: selected for selected in documents}
    for name, key in entities:
        selected = by_name[name]
        origins[_PENDING if key in selected.state.annotations.pending else origin.get((selected.id, key), _FOUND)] += 1
    return origins, [(name or "(not signed in)", len(ids), decided[name]) for name, ids in sorted(reviewed.items())]
