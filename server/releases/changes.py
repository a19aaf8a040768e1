"""What changed between two releases."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ner.messages import Message, first_few

_NAMES_LISTED = 10


class Fingerprint(NamedTuple):
    """Enough of a released document to tell later how it has changed."""

    #: In the ledger.
    id: int
    split: str
    #: Of its text.
    digest: str
    #: Start, end, type and words.
    spans: list[tuple[int, int, str, str]]


class Change(NamedTuple):
    document: str
    what: Message


def earlier_names(earlier: Mapping[str, Fingerprint], now: Mapping[str, tuple[int, str]]) -> dict[str, str]:
    """For each present document that was released, its name then. `now` gives each one's ledger ID and digest."""
    found = {name: name for name in now if name in earlier}
    gone = {name: each for name, each in earlier.items() if name not in now}
    by_text = {each.digest: name for name, each in gone.items()}
    by_id = {each.id: name for name, each in gone.items()}
    for name, (identifier, digest) in now.items():
        if name not in found and (old := by_text.get(digest) or by_id.get(identifier)) and gone.pop(old, None):
            found[name] = old
    return found


def changes(earlier: Mapping[str, Fingerprint], now: Mapping[str, Fingerprint]) -> list[Change]:
    """By document."""
    names = earlier_names(earlier, {name: (each.id, each.digest) for name, each in now.items()})
    found = [Change(name, Message("removed")) for name in earlier.keys() - set(names.values())]
    for name, new in now.items():
        if name not in names:
            found.append(Change(name, Message("added to %(split)s", split=new.split)))
            continue
        old = earlier[names[name]]
        if names[name] != name:
            found.append(Change(name, Message("renamed from %(name)s", name=names[name])))
        if old.split != new.split:
            found.append(Change(name, Message("moved from %(old)s to %(new)s", old=old.split, new=new.split)))
        if old.digest != new.digest:
            found.append(Change(name, Message("text changed")))
        found += [Change(name, what) for what in _span_changes(old, new)]
    return sorted(found, key=lambda change: change.document)


def _span_changes(old: Fingerprint, new: Fingerprint) -> list[Message]:
    """After an edit of the text, spans are compared by their words alone."""
    first = 0 if old.digest == new.digest else 2
    before, after = (Counter(span[first:] for span in each.spans) for each in (old, new))
    found = []
    if gained := _listed(after - before):
        found.append(Message("names added: %(names)s", names=first_few(gained, _NAMES_LISTED)))
    if lost := _listed(before - after):
        found.append(Message("names removed: %(names)s", names=first_few(lost, _NAMES_LISTED)))
    return found


def _listed(spans: Counter[tuple[int | str, ...]]) -> list[str]:
    return [f"{words} ({kind})" for *_, kind, words in spans.elements()]
