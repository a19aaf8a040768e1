"""Comparing drafts with a collection: which are new, which update a document, and which are there already."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from rapidfuzz.distance import Levenshtein

from brat_plugin.standoff.annotations import Annotations
from brat_plugin.standoff.documents import document_names
from ner.messages import Message, first_few
from server.documents.locking import lock_document
from server.importing import versions
from server.importing.drafts import Draft, one_a_line
from server.importing.reading import NAMES_LISTED
from server.importing.storing import Store, safe_name, span_keys
from server.importing.versions import Update, plain_lines
from server.project import Collection
from server.storage.texts import digest

_DUPLICATES_LISTED = 20
#: A line that more documents share, such as a site's motto, makes no further ones alike.
_MOST_SHARING = 20


class Plan:
    """What an import will do. Making one changes no document.

    With `separate`, a new version or a likely duplicate becomes a document of its own, unless its name identifies it.
    """

    def __init__(self, collection: Collection, drafts: Sequence[Draft], into: str, *, separate: bool = False) -> None:
        self.new: list[Draft] = []
        self.updates: list[Update] = []
        #: For each draft that the collection has already or that an earlier draft repeats, that document.
        self.repeated: list[str] = []
        self._collection, self._store, self._separate = collection, Store(collection), separate
        #: The documents that stay as they are, though a draft has other labels or another text, or would lose spans.
        self._relabelled, self._differing, self._blocked = list[str](), list[str](), list[str]()
        self._without_sets: list[str] = []
        self._duplicates: list[tuple[str, str]] = []
        self._known_records = self._lost_links = 0
        names = sorted(document_names(collection.folder))
        self._texts = dict(self._store.read_texts(names))
        self._names = {name.casefold(): name for name in names}
        self._by_fingerprint = {_fingerprint(text): name for name, text in self._texts.items()}
        taken_back = collection.ledger.imports.digests_taken_back(collection.name)
        self._by_earlier_text = {
            key: name
            for key, name in collection.ledger.texts.document_names(collection.name).items()
            if name in self._texts and key not in taken_back
        }
        self._lines = _LineIndex()
        if not all(draft.fixed_name for draft in drafts):
            for name, text in self._texts.items():
                self._lines.add(name, text)
        self._seen: dict[tuple[bytes, str], str] = {}
        self._updated = set[str]()
        for draft in drafts:
            self._place(replace(draft, name=safe_name(f"{into}/{draft.name}")))

    def digest(self) -> str:
        """It differs between two plans that would store other texts or labels."""
        new = [(draft.text, draft.annotations.to_bytes(), *draft.annotation_sets) for draft in self.new]
        updates = [(each.draft.name, each.text, each.draft.annotations.to_bytes()) for each in self.updates]
        return digest(repr((new, updates)))

    def notes(self) -> Iterator[Message]:
        for name, twin in self._duplicates[:_DUPLICATES_LISTED]:
            yield Message("Left out %(document)s: it is a likely duplicate of %(other)s.", document=name, other=twin)
        if self._duplicates:
            yield Message(
                "Likely duplicates in all: %(count)s.",
                count=len(self._duplicates),
                terminal="`--separate` adds them.",
                page=Message("The preview has a box to tick that adds them."),
            )
        if self._known_records:
            yield Message(
                "Records that are there already, and are not added again: %(count)s.", count=self._known_records
            )
        if self._lost_links:
            yield Message(
                "Left out relations, attributes and notes of updated documents: %(count)s.", count=self._lost_links
            )
        if self._differing:
            yield Message(
                "Kept, though the files have another text for them: %(documents)s.",
                documents=first_few(self._differing, NAMES_LISTED),
                terminal="Take the earlier import back, or keep both with `--into FOLDER`.",
                page=Message("Take the earlier import back, or give a folder to keep both."),
            )
        if self._blocked:
            yield Message(
                "Not updated, as the new text lacks names that are marked in them: %(documents)s. "
                "Remove those marks, or put the words back.",
                documents=first_few(self._blocked, NAMES_LISTED),
            )
        if self._without_sets:
            yield Message(
                "There already, so the annotators' labels are not added: %(documents)s. "
                "To add them, take the earlier import back first.",
                documents=first_few(self._without_sets, NAMES_LISTED),
            )
        if self._relabelled:
            yield Message(
                "There already with other labels, which are kept: %(documents)s. "
                "To replace them, take the earlier import back first.",
                documents=first_few(self._relabelled, NAMES_LISTED),
            )

    def _place(self, draft: Draft) -> None:
        key = _fingerprint(draft.text)
        # Two annotators' copies of one text, or the source file of two pairs, are two documents.
        identity = (key, draft.name if draft.labelled or draft.fixed_name else "")
        namesake = self._names.get(draft.name.casefold(), "")
        if twin := self._by_fingerprint.get(key) or self._by_earlier_text.get(digest(draft.text)):
            self._place_repeat(replace(draft, name=twin))
        elif identity in self._seen:
            self.repeated.append(self._seen[identity])
        elif (text := self._new_version(draft, namesake)) is not None:
            self._update(replace(draft, name=namesake), text)
        elif draft.fixed_name and namesake:
            self._differing.append(draft.name)
        elif draft.loose and (known := self._known_among(draft)):
            self._known_records += len(known)
            if rest := [each for index, each in enumerate(draft.loose) if index not in known]:
                self._add(Draft.of(one_a_line(rest, draft.name)), identity)
        elif self._may_be_duplicate(draft) and (twin := self._lines.most_alike(draft.text)):
            self._duplicates.append((draft.name, twin))
        else:
            self._add(draft, identity)

    def _place_repeat(self, draft: Draft) -> None:
        """A text that is there without labels takes those of the draft."""
        if draft.annotation_sets:
            self._without_sets.append(draft.name)
        elif draft.annotations.human and draft.name not in self._updated:
            present = Annotations.parse(self._store.files(draft.name).read_annotations())
            if not (present.human or present.done) and draft.text == self._texts[draft.name]:
                with lock_document(self._collection, draft.name) as locked:
                    is_untouched = not versions.has_labels(locked.state)
                if is_untouched:
                    self._update(draft, draft.text)
                    return
            if span_keys(present) != span_keys(draft.annotations):
                self._relabelled.append(draft.name)
        self.repeated.append(draft.name)

    def _new_version(self, draft: Draft, name: str) -> str | None:
        """The text that the document of the draft's name gets, if the draft is a fuller or mended version of it."""
        is_separate = draft.annotation_sets or (self._separate and not draft.fixed_name)
        if name not in self._texts or name in self._updated or is_separate:
            return None
        old, text = self._texts[name], draft.text
        if self._collection.task.is_parallel:
            text = versions.with_old_verses(self._collection.task, name, old, text)
        elif draft.loose and not self._only_mends_or_adds(old, text):
            return None
        return text if versions.is_version(old, text) else None

    def _only_mends_or_adds(self, old: str, new: str) -> bool:
        """Whether most records stay, and none has moved from or to another part of a corpus that was cut into parts."""
        before, after = plain_lines(old), plain_lines(new)
        edits = Levenshtein.editops(before, after)
        mended = [(before[edit.src_pos], after[edit.dest_pos]) for edit in edits if edit.tag == "replace"]
        return (
            len(after) == len(before) + sum(edit.tag == "insert" for edit in edits)
            and 2 * len(mended) <= len(before)
            and all(Levenshtein.normalized_similarity(*pair) >= versions.SHARED for pair in mended)
            and all(self._texts.keys().isdisjoint(self._lines.holders(line)) for line in {*after} - {*before})
        )

    def _update(self, draft: Draft, text: str) -> None:
        old = self._texts[draft.name]
        if text != draft.text and _fingerprint(text) == _fingerprint(old):
            self.repeated.append(draft.name)
            return
        with lock_document(self._collection, draft.name) as locked:
            state = locked.state
        if versions.loses_work(state, text):
            self._blocked.append(draft.name)
            return
        if versions.has_labels(state) or text != draft.text:
            self._lost_links += sum(
                bool(line.targets) for line in draft.annotations.without(draft.annotations.pending).unstamped().lines
            )
        self._updated.add(draft.name)
        self.updates.append(Update(draft, old, text))

    def _known_among(self, draft: Draft) -> set[int]:
        """Those of its records that the collection had before this import. A corpus may repeat a sentence."""
        return {
            index
            for index, record in enumerate(draft.loose)
            if self._texts and not self._texts.keys().isdisjoint(self._lines.holders(*plain_lines(record.text)))
        }

    def _may_be_duplicate(self, draft: Draft) -> bool:
        return not (self._separate or draft.fixed_name or draft.labelled or draft.loose)

    def _add(self, draft: Draft, identity: tuple[bytes, str]) -> None:
        spellings = (f"{draft.name}-{number}" if number > 1 else draft.name for number in count(1))
        name = next(
            each for each in spellings if each.casefold() not in self._names and self._store.is_free(each, draft)
        )
        self._names[name.casefold()] = self._seen[identity] = name
        if self._may_be_duplicate(draft):
            self._lines.add(name, draft.text)
        self.new.append(replace(draft, name=name))


class _LineIndex:
    """Which documents have which lines."""

    def __init__(self) -> None:
        self._holders: defaultdict[int, list[str]] = defaultdict(list)
        self._sizes: dict[str, int] = {}

    def add(self, name: str, text: str) -> None:
        lines = set(plain_lines(text))
        self._sizes[name] = sum(map(len, lines))
        for line in lines:
            if len(holders := self._holders[hash(line)]) < _MOST_SHARING:
                holders.append(name)

    def holders(self, line: str = "", *others: str) -> set[str]:
        """The documents that have all these lines."""
        return set(self._holders.get(hash(line), ())).intersection(*(self._holders.get(hash(x), ()) for x in others))

    def most_alike(self, text: str) -> str | None:
        """A document with which the text shares most of its lines, and that has little else."""
        lines, shared = set(plain_lines(text)), Counter[str]()
        for line in lines:
            for name in self._holders.get(hash(line), ()):
                shared[name] += len(line)
        size = sum(map(len, lines))
        alike = (name for name, both in shared.most_common() if both >= versions.SHARED * max(size, self._sizes[name]))
        return next(alike, None)


def _fingerprint(text: str) -> bytes:
    """The same for texts that differ only in white space, a byte-order mark or the composition of letters."""
    return hashlib.blake2b(" ".join(plain_lines(text)).encode(), digest_size=12).digest()
