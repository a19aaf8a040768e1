"""Several people, a model, reloads and offline spells in any order, against a plain reference of what steps mean."""

import json
import os
import random
from contextlib import closing
from functools import partial

import pytest

from ner.spans import Span, Suggestion
from server.adoption import add_collection
from server.annotation.seen import Disagreement, text_checksum
from server.annotation.steps import Seen, Step, apply_steps
from server.annotation.view import view
from server.documents.locking import lock_document
from server.documents.records import Action
from server.live.relay import relay_late_edit
from server.live.sidecar import Sidecar
from server.suggestions.reconcile import reconcile
from server.team.accounts import Accounts
from tests.server.annotation.reference import DOCUMENTS, DONE, GONE, HINT, LEAD, OPEN, TYPES, WORDS, Reference
from tests.workspace import Workspace

#: The later ones each found a fault. Set BRAT_ASSIST_SEEDS=500 to try many more.
SEEDS = sorted({*range(int(os.environ.get("BRAT_ASSIST_SEEDS", "6"))), 26, 71, 88, 332})
TEXT = " ".join(WORDS) + "\n"
KINDS = ["accept", "reject", "correct", "all", "spread", "dialog", "hint", "done", "undo", "undo", "undo", "redo"]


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
        kind = choose(KINDS)
        if kind in ("undo", "redo"):
            unsent = [step.id for step, _ in self.outbox if not step.undoes and step.kind != "reopen"]
            stack = unsent[::-1] if kind == "undo" else []
            stack += [each["step"] for each in self.view[f"{kind}able"]]
            for undoes in [each for each in stack if all(step.undoes != each for step, _ in self.outbox)][:1]:
                self.outbox.append((Step(id=identifier, kind=kind, undoes=undoes), {}))
            return
        if kind == "hint":
            self.outbox.append((Step(id=identifier, kind="accept", hints=[(0, 4)]), {(self.name, HINT): (OPEN, GONE)}))
            return
        if self.view["status"]["done"] and kind in ("done", "all", "accept"):
            self.outbox.append((Step(id=identifier, kind="reopen"), {}))
            return
        shown = [
            Seen(**entity, words=WORDS[entity["start"] // 5], document=self.name)
            for entity in self.view["entities"]
            if entity["start"] not in self.touched
            and (entity["status"] == "pending" or kind in ("reject", "correct", "dialog"))
        ]
        if kind == "done":
            leftovers = choose(["accept", "reject"])
            wishes = {(self.name, each.words): (OPEN, GONE if leftovers == "reject" else each.type) for each in shown}
            step = Step(id=identifier, kind="done", spans=shown, leftovers=leftovers)
            self.outbox.append((step, wishes | {(self.name, DONE): (OPEN, DONE)}))
            self.touched |= {seen.start for seen in shown}
            return
        if not shown:
            return
        spans, to = shown if kind == "all" else [choose(shown)], None
        if kind == "correct" or (kind == "dialog" and choose([True, False])):
            to = spans[0].model_copy(update={"type": TYPES[spans[0].type == TYPES[0]]})
        if kind == "spread":
            spans = [spans[0].model_copy(update={"id": None, "status": None, "document": name}) for name in DOCUMENTS]
        self.touched |= {seen.start for seen in spans}
        wishes = {
            (seen.document, seen.words): (
                seen.type if seen.status == "settled" else OPEN,
                GONE if kind == "reject" or (kind == "dialog" and not to) else (to or seen).type,
            )
            for seen in spans
        }
        if kind == "dialog":
            self.outbox.append((self.dialog_step(identifier, spans[0], to), wishes))
        else:
            step = Step(id=identifier, kind="accept" if kind == "all" else kind, spans=spans, to=to)
            self.outbox.append((step, wishes))

    def dialog_step(self, identifier, seen, to):
        """Retype or delete a span, as edits.js sends that."""
        page = {"checksum": text_checksum(TEXT), "span": seen.model_dump(), "step": identifier}
        params = {"collection": f"/{self.world.collection.name}/", "document": self.name, "seen": json.dumps(page)}
        params |= {"id": seen.id, "offsets": json.dumps([seen.span.bounds]), "type": (to or seen).type}
        return Step(id=identifier, kind="edit", params=params | {"action": "createSpan" if to else "deleteSpan"})

    def send(self):
        world, reference = self.world, self.world.reference
        while self.outbox:
            step, wishes = self.outbox.pop(0)
            applies = reference.apply(self.author, self.name, step, wishes, world.pending)
            refusals = world.refusals(self.name, step, self.author)
            assert applies == (not refusals), (step.kind, step.keep, wishes, refusals, reference.places)
            if applies:
                world.sent.append((self.name, step, self.author))
            elif not step.undoes and (
                step.kind not in ("done", "reopen") or isinstance(refusals[step.id], Disagreement)
            ):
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
    def __init__(self, sidecar, collection, seed):
        self.sidecar = sidecar
        self.collection, self.random, self.reference, self.sent = collection, random.Random(seed), Reference(), []
        for name in DOCUMENTS:
            self.suggest(name, share=1)
        self.pages = [Page(self, author) for author in ("ann", "bob", LEAD)]
        self.check()

    def refusals(self, name, step, author):
        editor = partial(relay_late_edit, self.sidecar, Accounts(self.sidecar.project).all()[author])
        return apply_steps(self.collection, name, [step], author, editor).refusals

    def suggest(self, name, share=0.8):
        spans = [Span(5 * index, 5 * index + 4, "Person") for index in range(len(WORDS))]
        proposed = [Suggestion(span, 0.9, "") for span in spans if self.random.random() < share]
        with lock_document(self.collection, name) as locked:
            annotations, suggestions = reconcile(locked.state, proposed, TYPES, is_open=False)
            if not annotations.done:
                locked.write(annotations, Action("model"), suggestions=suggestions)

    def turn(self):
        page, event = self.random.choice(self.pages), self.random.random()
        if event < 0.1:
            self.suggest(self.random.choice(DOCUMENTS))
        elif event < 0.2:
            page.is_online = not page.is_online
        elif event < 0.3 and self.sent:  # An answer was lost, so a step comes again.
            name, step, author = self.random.choice(self.sent)
            assert not self.refusals(name, step, author)
        elif event < 0.4 and page.is_online:
            page.send()
            page.load()
        else:
            page.press()
            if page.is_online:
                page.send()
        self.check()

    def check(self):
        self.pending = set()
        for name in DOCUMENTS:
            with lock_document(self.collection, name) as locked:
                annotations, rejected = locked.state.annotations, locked.state.rejected
            self.pending |= {(name, line.tail) for line in annotations.pending.values()}
            assert annotations.done == (name in self.reference.done) and not (annotations.done and annotations.pending)
            dismissed = self.collection.ledger.dismissed_hints.of(locked.record.id)
            assert bool(dismissed) == (self.reference.places[name, HINT][0] == GONE)
            words = [line.tail for line in annotations.entities.values()]
            assert len(words) == len(set(words))
            found = {line.tail: line.type for line in annotations.human.values()}
            for index, word in enumerate(WORDS):
                value = found.get(word, GONE if (5 * index, 5 * index + 4) in rejected else OPEN)
                assert value == self.reference.places[name, word][0], (name, word)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """One project with its Brat, in which each seed gets a collection."""
    workspace = Workspace(tmp_path_factory.mktemp("reference"))
    with workspace.project() as project, closing((sidecar := Sidecar(project)).brat):
        for name in ("ann", "bob", LEAD):
            Accounts(project).add(name, "lead" if name == LEAD else "annotator")
        yield workspace, sidecar


@pytest.mark.parametrize("seed", SEEDS)
def test_the_files_and_each_persons_stacks_follow_the_reference(site, seed):
    workspace, sidecar = site
    for name in DOCUMENTS:
        workspace.write(f"c{seed}/{name}", TEXT)
    add_collection(sidecar.project, f"c{seed}", "text")
    world = World(sidecar, sidecar.project.collection(f"c{seed}"), seed)
    for _ in range(120):
        world.turn()
    for page in world.pages:
        page.send()
