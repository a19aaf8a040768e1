"""Several people, a model, reloads and offline spells in any order, against a plain reference of what steps mean."""

import random
from dataclasses import dataclass, field

import pytest

from ner.spans import Span, Suggestion
from server.annotation.seen import Disagreement
from server.annotation.steps import Seen, Step, apply_steps
from server.annotation.view import view
from server.documents.locking import lock_document
from server.documents.records import Action
from server.suggestions.reconcile import reconcile

WORDS, DOCUMENTS, TYPES = ["Anna", "Lima", "Oslo"], ["a", "b"], ["Person", "Location"]
#: What a word is while nobody has decided on it, whether or not it is suggested, and once it is rejected.
OPEN, GONE = "open", "gone"


@dataclass
class Taken:
    id: str
    #: For each place, what stood there before and after.
    changes: dict


@dataclass
class Reference:
    """A place is a document and a word. It holds a value, and the step that put it there."""

    places: dict = field(default_factory=lambda: {(name, word): (OPEN, "") for name in DOCUMENTS for word in WORDS})
    undoable: dict = field(default_factory=dict)
    redoable: dict = field(default_factory=dict)

    def decide(self, author, step, wishes):
        """`wishes` has the value that was shown and the one that is wanted, by place. False if it is refused."""
        disputed = {place for place, wish in wishes.items() if self.places[place][0] not in (OPEN, *wish)}
        if disputed and not step.keep:
            return False
        changes = {}
        for place, (_, wanted) in wishes.items():
            value, _ = old = self.places[place]
            if value != wanted and (place not in disputed or step.keep == "mine"):
                changes[place] = old, (wanted, step.id)
        self.places |= {place: new for place, (_, new) in changes.items()}
        if changes:
            self.undoable.setdefault(author, []).append(Taken(step.id, changes))
            self.redoable[author] = []
        return True

    def move(self, author, step):
        """Undo or redo, place by place. False if nothing can go back."""
        source, target = (
            stacks.setdefault(author, [])
            for stacks in (self.undoable, self.redoable)[:: 1 if step.kind == "undo" else -1]
        )
        if (taken := next((each for each in source if each.id == step.undoes), None)) is None:
            return True
        source.remove(taken)
        changes = {place: (new, old) for place, (old, new) in taken.changes.items() if self.places[place] == new}
        self.places |= {place: new for place, (_, new) in changes.items()}
        if changes:
            target.append(Taken(taken.id, changes))
        return bool(changes)


class Page:
    def __init__(self, world, author):
        self.world, self.author, self.outbox, self.is_online = world, author, [], True
        self.load()

    def load(self):
        self.name = self.world.random.choice(DOCUMENTS)
        self.refresh()

    def refresh(self):
        self.view = view(self.world.collection, self.name, self.author, patience=1)
        self.touched = set()

    def press(self):
        choose, identifier = self.world.random.choice, f"{self.world.random.getrandbits(64):016x}"
        kind = choose(["accept", "reject", "correct", "all", "spread", "undo", "undo", "redo"])
        if kind in ("undo", "redo"):
            stack = [step.id for step, _ in self.outbox if not step.undoes][::-1] if kind == "undo" else []
            stack += [each["step"] for each in self.view[f"{kind}able"]]
            for undoes in [each for each in stack if all(step.undoes != each for step, _ in self.outbox)][:1]:
                self.outbox.append((Step(id=identifier, kind=kind, undoes=undoes), {}))
            return
        shown = [
            Seen(**entity, words=WORDS[entity["start"] // 5], document=self.name)
            for entity in self.view["entities"]
            if entity["start"] not in self.touched and (entity["status"] == "pending" or kind in ("reject", "correct"))
        ]
        if not shown:
            return
        spans, to = shown if kind == "all" else [choose(shown)], None
        if kind == "correct":
            to = spans[0].model_copy(update={"type": TYPES[spans[0].type == TYPES[0]]})
        if kind == "spread":
            spans = [spans[0].model_copy(update={"id": None, "status": None, "document": name}) for name in DOCUMENTS]
        self.touched |= {seen.start for seen in spans}
        wishes = {
            (seen.document, seen.words): (
                seen.type if seen.status == "settled" else OPEN,
                GONE if kind == "reject" else (to or seen).type,
            )
            for seen in spans
        }
        self.outbox.append((Step(id=identifier, kind="accept" if kind == "all" else kind, spans=spans, to=to), wishes))

    def send(self):
        world, reference = self.world, self.world.reference
        while self.outbox:
            step, wishes = self.outbox.pop(0)
            applies = reference.move(self.author, step) if step.undoes else reference.decide(self.author, step, wishes)
            refusals = apply_steps(world.collection, self.name, [step], self.author).refusals
            assert applies == (not refusals), (step.kind, step.keep, wishes, refusals, reference.places)
            if applies:
                world.sent.append((self.name, step, self.author))
            elif not step.undoes:
                assert isinstance(refusals[step.id], Disagreement)
                self.outbox.insert(
                    0, (step.model_copy(update={"keep": world.random.choice(["mine", "theirs"])}), wishes)
                )
            world.check()
        self.refresh()
        for key in ("undoable", "redoable"):
            expected = [each.id for each in getattr(reference, key).get(self.author, [])]
            assert [each["step"] for each in self.view[key]] == expected[::-1][:10]


class World:
    def __init__(self, collection, seed):
        self.collection, self.random, self.reference, self.sent = collection, random.Random(seed), Reference(), []
        for name in DOCUMENTS:
            self.suggest(name, share=1)
        self.pages = [Page(self, author) for author in ("ann", "bob", "cat")]

    def suggest(self, name, share=0.8):
        spans = [Span(5 * index, 5 * index + 4, "Person") for index in range(len(WORDS))]
        proposed = [Suggestion(span, 0.9, "") for span in spans if self.random.random() < share]
        with lock_document(self.collection, name) as locked:
            annotations, suggestions = reconcile(locked.state, proposed, TYPES, is_open=False)
            locked.write(annotations, Action("model"), suggestions=suggestions)

    def turn(self):
        page, event = self.random.choice(self.pages), self.random.random()
        if event < 0.1:
            self.suggest(self.random.choice(DOCUMENTS))
        elif event < 0.2:
            page.is_online = not page.is_online
        elif event < 0.3 and self.sent:  # An answer was lost, so a step comes again.
            name, step, author = self.random.choice(self.sent)
            assert not apply_steps(self.collection, name, [step], author).refusals
        elif event < 0.4 and page.is_online:
            page.send()
            page.load()
        else:
            page.press()
            if page.is_online:
                page.send()
        self.check()

    def check(self):
        for name in DOCUMENTS:
            with lock_document(self.collection, name) as locked:
                annotations, rejected = locked.state.annotations, locked.state.rejected
            words = [line.tail for line in annotations.entities.values()]
            assert len(words) == len(set(words))
            found = {line.tail: line.type for line in annotations.human.values()}
            for index, word in enumerate(WORDS):
                value = found.get(word, GONE if (5 * index, 5 * index + 4) in rejected else OPEN)
                assert value == self.reference.places[name, word][0], (name, word)


@pytest.mark.parametrize("seed", range(10))
def test_the_files_and_each_persons_stacks_follow_the_reference(workspace, seed):
    for name in DOCUMENTS:
        workspace.write(f"c/{name}", " ".join(WORDS) + "\n")
    workspace.run("add", "c", "--task", "text")
    with workspace.project() as project:
        world = World(project.collection("c"), seed)
        for _ in range(120):
            world.turn()
        for page in world.pages:
            page.send()
