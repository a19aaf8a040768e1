"""The lead's two menus, to which each route module adds its own page."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from flask import Blueprint, current_app

from ner.messages import Message
from server.project import Collection

#: The menu at the top of every page, or the one beside a collection's pages.
Menu = Literal["project", "collection"]


class MenuItem(NamedTuple):
    """A link to the view `page` of a blueprint. In a collection's menu, that view takes the collection's `name`."""

    label: Message
    #: Items stand in the order of these numbers.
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
