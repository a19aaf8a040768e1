"""The lead's two menus, to which each route module adds its own page."""

from collections.abc import Callable, Mapping
from itertools import groupby
from typing import Any, Literal, NamedTuple

from flask import Blueprint, current_app

from ner.messages import Message
from server.project import Collection

#: The menu at the top of every page, or the one beside a collection's pages.
Menu = Literal["project", "collection"]
#: The headings in a collection's menu, each with the position from which items stand under it.
_GROUPS = {0: Message("Corpus"), 60: Message("Learning"), 80: Message("Files"), 95: Message("Set-up")}


class MenuItem(NamedTuple):
    """A link to the view `page` of a blueprint. In a collection's menu, that view takes the collection's `name`."""

    label: Message
    #: Items stand in the order of these numbers, which also choose their heading in `_GROUPS`.
    position: int
    menu: Menu = "collection"
    #: The number shown beside the label, from the collection and its status.
    badge: Callable[[Collection, Mapping[str, Any]], int] = lambda collection, status: 0
    #: Whether a collection has the page.
    applies_to: Callable[[Collection], bool] = lambda collection: True


def add_to_menu(blueprint: Blueprint, item: MenuItem) -> None:
    blueprint.record_once(lambda state: state.app.extensions["menu_items"].update({blueprint.name: item}))


def menu_items(menu: Menu) -> list[tuple[str, MenuItem]]:
    """The items of a menu in order, each after the name of its blueprint."""
    items: dict[str, MenuItem] = current_app.extensions["menu_items"]
    return sorted((each for each in items.items() if each[1].menu == menu), key=lambda each: each[1].position)


def menu_groups(collection: Collection) -> list[tuple[Message, list[tuple[str, MenuItem]]]]:
    """The items of a collection's menu, under their headings."""
    items = (each for each in menu_items("collection") if each[1].applies_to(collection))
    groups = groupby(items, lambda each: max(start for start in _GROUPS if start <= each[1].position))
    return [(_GROUPS[start], list(members)) for start, members in groups]
