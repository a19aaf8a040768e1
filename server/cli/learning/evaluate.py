"""`evaluate`."""

import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import click

from server.cli.root import cli, counted, open_project, progress_bar, say, say_left_out

if TYPE_CHECKING:
    from ner.documents import Document
    from ner.evaluation.scores import Score
    from ner.suggester import Setup
    from server.project import Collection


@cli.command()
@click.argument("name")
@click.option(
    "--folds", type=click.IntRange(2, 100), default=5, show_default=True, help="How many parts to split into."
)
@click.option("--ablation", is_flag=True, help="Give Tables 2 to 5 of the Mongolian paper. It trains 47 models a fold.")
@click.option("--table", "tables", type=click.IntRange(2, 5), multiple=True, help="Give only this table of the four.")
@click.option("--json", "as_json", is_flag=True, help="A line of JSON for each row.")
def evaluate(name: str, folds: int, ablation: bool, tables: tuple[int, ...], as_json: bool) -> None:
    """Score the suggestions by cross-validation on the done documents.

    Precision, recall and F1 count exact matches, as CoNLL does. The model in service is left alone.
    """
    from ner.evaluation.cross_validation import cross_validate
    from ner.evaluation.scores import total
    from server.suggestions.session import setup_of
    from server.training.held_out import learnable_documents

    collection = open_project().collection(name)
    documents, setup = learnable_documents(collection), setup_of(collection)
    say_left_out(collection)
    if ablation or tables:
        _print_ablation_tables(collection, setup, documents, sorted(set(tables)) or range(2, 6), folds, as_json)
        return
    with progress_bar(name) as progress:
        scores = cross_validate(documents, lambda: collection.task.suggester(setup), folds, progress)
    if not as_json:
        click.echo(f"{'type':24} {'precision':>9} {'recall':>9} {'F1':>9} {'names':>9}")
    for kind, score in (*scores.items(), ("all", total(scores))):
        _print_row({"type": kind}, f"{kind:24}", score, as_json)
    say(f"{folds} folds of {counted(sum(document.done for document in documents), 'done document')}.")


def _print_ablation_tables(
    collection: "Collection",
    setup: "Setup",
    documents: "Sequence[Document]",
    tables: Sequence[int],
    folds: int,
    as_json: bool,
) -> None:
    if not (ablation := collection.task.ablation_study(setup, documents, folds)):
        raise click.ClickException(
            f"The ablations are of the task mongolian, which {collection.name} does not have. Leave them out."
        )
    if max(tables) > 2 and not ablation.has_clusters():
        more = f"brat-assist clusters {collection.name} RAW_TEXT --all-sizes"
        say(f"The clusters come from the collection's text alone. For better ones, first run `{more}`.")
    for number, table in enumerate(tables):
        with progress_bar(f"Table {table}") as progress:
            rows = ablation.table(table, progress)
        if not as_json:
            heading = f"Table {table}"
            click.echo("\n" * bool(number) + f"{heading:60} {'precision':>9} {'recall':>9} {'F1':>9} {'names':>9}")
        for suffixes, features, score in rows:
            fields = {"table": table, "suffixes": suffixes, "features": features}
            _print_row(fields, f"{suffixes:4} {features:55}", score, as_json)


def _print_row(fields: Mapping[str, object], label: str, score: "Score", as_json: bool) -> None:
    measures = {"precision": score.precision, "recall": score.recall, "f1": score.f1}
    if as_json:
        rounded = {measure: round(value, 2) for measure, value in measures.items()}
        click.echo(json.dumps({**fields, **rounded, "names": score.gold}, ensure_ascii=False))
    else:
        click.echo(" ".join([label, *(f"{value:9.2f}" for value in measures.values()), f"{score.gold:9}"]))
