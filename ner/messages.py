"""What the product says to people: an ID with parameters, which becomes text only where it is shown.

As in gettext, the ID is the English text with a `%(name)s` for each parameter:

>>> str(Message("%(file)s has more than %(most)s lines.", file="a.txt", most=2000, terminal="Run `split`."))
'a.txt has more than 2,000 lines. Run `split`.'
"""

import json
from collections.abc import Callable, Iterable, Sequence
from gettext import NullTranslations
from os import PathLike
from typing import Any, NamedTuple, TypeAlias

#: A whole number is grouped as the language does it, unless its placeholder ends in `d`. A list is joined by commas.
Value: TypeAlias = "str | float | PathLike[str] | Message | Sequence[Value]"


class Audience(NamedTuple):
    """Who reads a message, and where. By default that is an English reader at a terminal."""

    translations: NullTranslations = NullTranslations()
    format_number: Callable[[int], str] = "{:,}".format
    on_page: bool = False


class Message:
    """A sentence, or a phrase inside one. It never changes once it is made.

    The ID must suit both a terminal and a page. Advice that names a command or an option goes into `terminal`, and
    its counterpart for the browser into `page`. Either is added as a further sentence.
    """

    __slots__ = ("id", "values")

    def __init__(self, id: str, /, **values: Value) -> None:
        self.id, self.values = id, values

    def render(self, audience: Audience) -> str:
        shown = {name: _rendered(value, audience) for name, value in self.values.items()}
        if "plural" in shown:
            text = audience.translations.ngettext(self.id, str(shown["plural"]), int(shown["count"]))
        else:
            text = audience.translations.gettext(self.id) if self.id else ""
        advice = shown.get("page" if audience.on_page else "terminal")
        return (text % shown if shown else text) + (f" {advice}" if advice else "")

    def __str__(self) -> str:
        return self.render(Audience())

    def __repr__(self) -> str:
        return f"Message({self.id!r}, **{self.values!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self.id == other.id and self.values == other.values

    def __hash__(self) -> int:
        return hash((self.id, *(value for value in self.values.values() if isinstance(value, str))))


def plural(one: str, many: str, count: int, /, **values: Value) -> Message:
    """A message whose form depends on a number, for which `%(count)s` stands."""
    return Message(one, plural=many, count=count, **values)


def joined(parts: Iterable[Value], separator: str = " ") -> Message:
    """Several messages as one, each translated by itself."""
    values = {f"part{number}": part for number, part in enumerate(parts)}
    return Message(separator.join(f"%({name})s" for name in values), **values)


def first_few(names: Sequence[Value], most: int) -> Message:
    """The first names of a list, and how many more there are."""
    if len(names) <= most:
        return joined(names, ", ")
    return Message("%(names)s and %(count)s more", names=list(names[:most]), count=len(names) - most)


def to_json(data: object) -> str:
    """JSON in which messages keep their IDs and parameters."""
    return _ENCODER.encode(data)


def from_json(stored: Any) -> Message:
    """A message from its part of what `to_json` wrote, once that is parsed."""
    if isinstance(stored, str):
        return Message(stored)
    return Message(stored[""], **{name: _value_from_json(value) for name, value in stored.items() if name})


def _value_from_json(stored: Any) -> Any:
    if isinstance(stored, list):
        return [*map(_value_from_json, stored)]
    return from_json(stored) if isinstance(stored, dict) else stored


_ENCODER = json.JSONEncoder(
    separators=(",", ":"),
    check_circular=False,
    default=lambda value: {"": value.id, **value.values} if isinstance(value, Message) else str(value),
)


class _Number(int):
    """A whole number that `%s` shows grouped, and `%d` plain."""

    text: str

    def __str__(self) -> str:
        return self.text


def _rendered(value: Value, audience: Audience) -> Any:
    if isinstance(value, Message):
        return value.render(audience)
    if isinstance(value, int):
        number = _Number(value)
        number.text = audience.format_number(value)
        return number
    if isinstance(value, list | tuple):
        return ", ".join(str(_rendered(each, audience)) for each in value)
    return value
