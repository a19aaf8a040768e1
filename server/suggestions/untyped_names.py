"""The source-side names that nobody has labelled, and that wait for the lead to give them a type."""

from collections.abc import Iterable
from unicodedata import normalize

from ner.errors import UserError
from ner.parallel import UntypedName
from ner.spans import Source
from ner.suggester import Setup
from ner.task import Task
from server.documents.recorded import recorded_documents, recorded_state
from server.project import Collection
from server.quality.consistency import Name, Place, labelled_names
from server.quality.quotes import Quote, quote
from server.suggestions.typed_names import type_names, typed_names


def parallel_task(collection: Collection) -> Task:
    if not collection.task.is_parallel:
        raise UserError(
            "%(collection)s is not parallel text, so it has no source names. Name another collection.",
            collection=collection.name,
        )
    return collection.task


def waiting_names(collection: Collection) -> list[UntypedName]:
    types = collection.aliased_types()
    setup = Setup(types, collection.lists, typed_names(collection))
    return parallel_task(collection).untyped_names(recorded_documents(collection), setup)


def contradicted_answers(collection: Collection) -> list[tuple[Name, str]]:
    """Each answer that human spans disagree with, as the name with those places, and the type that was given."""
    if not (answers := typed_names(collection)):
        return []
    task = collection.task
    given = {task.name_key(name): kind for name, kind in answers.items()}
    found = []
    for name in labelled_names(task, recorded_documents(collection)):
        kind = given.get(task.name_key(name.words)) if name.side == "source" else None
        if kind is not None and (others := {key: places for key, places in name.by_type.items() if key != kind}):
            found.append((Name(name.words, name.side, others), kind))
    return found


def accepted_translations(collection: Collection, name: Name) -> list[Place]:
    """The human spans that were suggested from these places of a source name."""
    sources = {Source(document.name, span) for document, span in name.places}
    groups = {collection.task.document_group(source.document) for source in sources}
    rows = (row for row in collection.documents() if collection.task.document_group(row.name) in groups)
    return [
        Place(state.document, state.task.trim(state.text, line.span))
        for state in filter(None, (recorded_state(collection, row.name) for row in rows))
        for key, line in state.annotations.human.items()
        if key in state.suggestions and state.suggestions[key].source in sources
    ]


def first_occurrences(collection: Collection, names: Iterable[UntypedName]) -> dict[str, Quote]:
    """The first occurrence of each name."""
    texts = {document.name: document.text for document in recorded_documents(collection)}
    return {each.name: quote(texts.get(each.document, ""), each.start, each.end) for each in names}


def type_entered_names(collection: Collection, typed: Iterable[str], kind: str | None) -> list[str]:
    """As `type_names`, for names entered by hand. Returns those that occur in no document, which may be typos."""
    known = {normalize("NFC", name): name for name in typed_names(collection)}
    names = [normalize("NFC", " ".join(filter(None, name.split(" ")))) for name in typed]
    if not all(name.strip() for name in names):
        raise UserError("One of the names is empty. Leave it out.")
    if kind is None and (unknown := next((name for name in names if name not in known), None)):
        raise UserError(
            "Nothing was said of “%(name)s” in %(collection)s.",
            name=unknown,
            collection=collection.name,
            terminal="`--answered` lists what was.",
        )
    type_names(collection, {known.get(name, name): kind for name in names})
    texts = [normalize("NFC", document.text) for document in recorded_documents(collection)]
    return [name for name in names if kind is not None and not any(name in text for text in texts)]
