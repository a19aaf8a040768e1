"""Making a tagger file of a collection's model in service."""

from collections.abc import Mapping
from pathlib import Path

from ner.errors import UserError
from ner.evaluation.scores import Score, total
from ner.word_lists import list_files
from server.exporting import markdown
from server.exporting.output import Output
from server.project import Collection
from server.storage.models import ModelRow
from server.suggestions.session import setup_of
from server.tagger.file import FORMAT, TaggerFile
from server.training import held_out
from server.training.outdated import relearn_if_outdated
from server.training.registry import ModelRegistry
from server.training.scores import collection_scores

#: Settings that serve only to read documents or to train. Left in, they would ask for torch, or name a local folder.
NOT_FOR_TAGGING = {"encoder", "source_tagger", "source_language"}
_USAGE = """\
## Use

```sh
brat-assist tag FILE text.txt
```

```python
import brat_assist

for names in brat_assist.load_tagger(FILE).tag(lines):
    print(names)
```

The file holds the collection's word lists, and words and names from its text.
"""
_TRIALS = {
    "blind": "Scores of this and earlier models on the latest documents annotated without suggestions",
    "assisted": "Scores of this and earlier models on the latest documents annotated with suggestions, which flatter",
}


def pack_tagger(collection: Collection) -> TaggerFile:
    """What `tag` would use now: the model in service, or else the one that the collection starts from."""
    relearn_if_outdated(collection)
    models, setup = ModelRegistry(collection), setup_of(collection)
    row = models.in_service()
    model = models.load(row.version) if row else None
    if model is None or model.is_blank:
        row, model = None, setup.parent
    if model is None:
        raise UserError(
            "%(collection)s has no model yet. Mark some documents done, and train one.", collection=collection.name
        )
    task = collection.task.model_validate(collection.task.model_dump(exclude=NOT_FOR_TAGGING))
    paths = list_files(collection.lists) if task.reads_lists else []
    lists = {path.relative_to(collection.lists).as_posix(): path.read_bytes() for path in paths}
    card = _card(collection, row, lists)
    return TaggerFile(collection.name, collection.settings.task, task, setup.types, setup.names, model, lists, card)


def export_tagger(collection: Collection, path: Path) -> Output:
    """Write the file, and its card beside it."""
    output, tagger = Output(collection.project, path, silver=False, folder=False), pack_tagger(collection)
    files = {"": tagger.to_bytes()}
    output.write(files, tagger.card + output.checksums(files))
    return output


def _card(collection: Collection, model: ModelRow | None, lists: Mapping[str, bytes]) -> str:
    settings = collection.task.model_dump(mode="json", exclude=NOT_FOR_TAGGING)
    facts = {
        "task": collection.settings.task,
        "types": ", ".join(collection.types()),
        "model": model and model.version,
        "documents learnt": model and model.documents,
        "started from": collection.settings.start_from and Path(collection.settings.start_from).name,
        **settings,
        "word lists": ", ".join(lists),
    }
    held_out.score_models(collection)
    on_test_set = held_out.scores(collection).get(model.version) if model else None
    trials = collection_scores(collection)
    scores = [
        _score_table("Scores on the pinned test set, which it has not learnt", on_test_set or {}),
        *(
            _score_table(title, trials[kind].by_type)
            for kind, title in _TRIALS.items()
            if kind in trials and trials[kind].overall.predicted
        ),
    ]
    return markdown.page(
        f"# Tagger of {markdown.escape(collection.name)}\n\nTagger format {FORMAT}.\n",
        markdown.table("Model", ("what", "value"), (each for each in facts.items() if each[1])),
        *(scores if any(scores) else ["## Scores\n\nIt has not been scored on text that it has not learnt.\n"]),
        _USAGE,
    )


def _score_table(title: str, by_type: dict[str, Score]) -> str:
    scores = [*by_type.items(), ("all", total(by_type))] if by_type else []
    rows = ((kind, f"{each.precision:.1f}", f"{each.recall:.1f}", f"{each.f1:.1f}", each.gold) for kind, each in scores)
    return markdown.table(title, ("type", "precision", "recall", "F1", "names"), rows)
