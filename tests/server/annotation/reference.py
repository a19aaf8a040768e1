"""What steps mean, as plainly as it can be said, for test_reference.py to compare the product with.

A place is a document with a word, its hint or its Done. It holds a value, and the step that put it there.
"""

from collections import defaultdict
from dataclasses import dataclass

WORDS, DOCUMENTS, TYPES = ["Anna", "Lima", "Oslo"], ["a", "b"], ["Person", "Location"]
HINT, DONE, LEAD = "hint", "done", "cat"
#: What a place is while nobody has decided on it, whether or not it is suggested, and once it is rejected or dismissed.
OPEN, GONE = "open", "gone"


@dataclass
class Taken:
    id: str
    kind: str
    #: For each place, what stood there before and after.
    changes: dict
    #: The documents that were done right after it.
    done: set

    @property
    def documents(self):
        return {name for name, _ in self.changes}

    @property
    def verdicts(self):
        return {place: change for place, change in self.changes.items() if place[1] in WORDS}


class Reference:
    def __init__(self):
        self.places = {(name, each): (OPEN, "") for name in DOCUMENTS for each in (*WORDS, HINT, DONE)}
        self.undoable, self.redoable = defaultdict(list), defaultdict(list)
        #: Each document's Dones that nobody has taken back, and who finished it last.
        self.dones, self.finisher = defaultdict(list), {}

    @property
    def done(self):
        return {name for name in DOCUMENTS if self.places[name, DONE][0] == DONE}

    def apply(self, author, name, step, wishes, pending):
        """False if the step is refused. `pending` holds the places that the model suggests at this moment."""
        if step.undoes:
            return self._move(author, name, step, pending)
        if step.kind == "reopen":
            return self._reopen(author, name, step)
        return self._decide(author, name, step, wishes, pending)

    def _decide(self, author, name, step, wishes, pending):
        """`wishes` has the value that was shown and the one that is wanted, by place."""
        disputed = {place for place, wish in wishes.items() if self.places[place][0] not in (OPEN, *wish)}
        if disputed and not step.keep:
            return False
        if step.kind == "done" and {place for place in pending if place[0] == name} - wishes.keys():
            return False
        changes = {}
        for place, (_, wanted) in wishes.items():
            value, _ = old = self.places[place]
            # A done document has no suggestion to decide on, though a name can still be added to it.
            is_void = place[0] in self.done and value == OPEN and place[1] in WORDS
            is_void &= wanted == GONE or step.kind in ("spread", "done")
            if value != wanted and not is_void and (place not in disputed or step.keep == "mine"):
                changes[place] = old, (wanted, step.id)
        self._take(author, step, changes)
        return True

    def _reopen(self, author, name, step):
        if name not in self.done:
            return True
        if author not in (LEAD, self.finisher[name]):
            return False
        last = next((each for each in self.undoable[author][-1:] if name in each.documents and each.kind != HINT), None)
        changes = {(name, DONE): (self.places[name, DONE], (OPEN, step.id))}
        # Whoever reopens their own last Done keeps its verdicts, and can undo it.
        while self.dones[name] and not (last and last in self.dones[name] and last.verdicts):
            done = self.dones[name].pop()
            changes |= {place: (new, old) for place, (old, new) in done.verdicts.items() if self.places[place] == new}
            for stack in self.undoable.values():
                stack[:] = [each for each in stack if each is not done]
        self._take(author, step, changes, stacked=not last)
        return True

    def _take(self, author, step, changes, stacked=True):
        if changes:
            taken = self._change(author, step.id, HINT if step.hints else step.kind, changes)
            self.undoable[author] += [taken] * stacked
            self.redoable[author] = []

    def _change(self, author, identifier, kind, changes, is_undo=False):
        self.places |= {place: new for place, (_, new) in changes.items()}
        taken = Taken(identifier, kind, changes, self.done)
        for name in taken.documents:
            finishes = (name, DONE) in changes and name in self.done
            self.dones[name] += [taken] * (finishes or (kind == "done" and not is_undo))
            self.finisher |= {name: author} if finishes else {}
        return taken

    def _move(self, author, name, step, pending):
        """Undo or redo, place by place, but not in a document that was finished since."""
        source, target = (self.undoable[author], self.redoable[author])[:: 1 if step.kind == "undo" else -1]
        taken = next((each for each in source if each.id == step.undoes), None)
        if step.kind == "undo" and name in self.done and not (taken and taken.kind != HINT and name in taken.documents):
            return False
        if taken is None:
            return True
        barred = {
            each
            for each in (taken.documents & self.done if taken.kind != HINT else ())
            if each not in taken.done or ((each, DONE) in taken.changes and self.finisher[each] != author)
        }
        changes = {
            place: (self.places[place], (old[0], taken.id) if place[1] == HINT else old)
            for place, (old, new) in taken.changes.items()
            if place[0] not in barred and self._can_go_back(place, old, new)
        }
        for (each, kind), (_, (value, _)) in list(changes.items()):
            if kind == DONE == value and {place for place in pending if place[0] == each} - changes.keys():
                changes = {}
        if changes or not barred:
            source.remove(taken)
        if changes:
            for dones in self.dones.values():
                dones[:] = [each for each in dones if each is not taken]
            target.append(self._change(author, taken.id, taken.kind, changes, step.kind == "undo"))
        return bool(changes)

    def _can_go_back(self, place, old, new):
        """A name may also be put where a colleague has since withdrawn their rejection: it overrules nobody."""
        now = self.places[place]
        if place[1] == DONE:
            return now[0] == new[0]
        return now == new or ((now[0], new[0]) == (OPEN, GONE) and old[0] in TYPES)
