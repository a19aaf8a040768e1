"""The kinds of name in a Bible, and the entity type that a collection has for each."""

from ner.types import Types

PERSON, PLACE, DEITY, PEOPLE, NO_NAME = "person", "place", "deity", "people", "none"

_DEITY_TYPES = ("Deity", "Deities", "Divinity", "Divine", "God", "Divinité", "Divinite", "Dieu")
_PEOPLE_TYPES = ("Peoples", "Group", "Nation", "Tribe", "Ethnic", "Ethnicity", "Ethnonym", "NORP", "Peuple", "Groupe")


def entity_types(types: Types) -> dict[str, str]:
    """As in the paper's corpus, a deity is Misc unless there is a type for it. A kind with no type is left out."""
    person = types.resolve("PER")
    # `People` is a type for peoples only beside another for persons.
    peoples = (found for found in map(types.resolve, (*_PEOPLE_TYPES, "People")) if found != person)
    chosen = {
        PERSON: person,
        PLACE: types.resolve("LOC"),
        DEITY: next(filter(None, map(types.resolve, (*_DEITY_TYPES, "MISC"))), None),
        PEOPLE: next(filter(None, peoples), None),
    }
    return {kind: entity_type for kind, entity_type in chosen.items() if entity_type}
