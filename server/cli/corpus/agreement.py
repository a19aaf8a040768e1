"""`agreement`."""

import json
from typing import TYPE_CHECKING

import click

from server.cli.root import cli, counted, open_project, say

if TYPE_CHECKING:
    from server.quality.agreement import Agreement, Figures, Place

_CONFUSIONS_SHOWN, _PLACES_SHOWN = 10, 3


@cli.command()
@click.argument("name")
@click.option("--json", "as_json", is_flag=True, help="For programs, with every place where annotators differ.")
def agreement(name: str, as_json: bool) -> None:
    """Measure how far annotators agree.

    It counts the documents that two or more have finished, each in a copy of their own. span_f1 is exact match in
    percent, the mean over pairs of annotators; fleiss_kappa is over tokens, with each type and no name as classes.
    """
    from server.documents import scanning
    from server.quality import agreement as measuring

    collection = open_project().collection(name)
    scanning.scan(collection)
    if (found := measuring.agreement(collection)) is None:
        raise click.ClickException(
            f"No document of {collection.name} has been finished by two annotators. Have a share of them done twice, "
            "in its settings, or use `import --annotators`. `check --against` compares two collections."
        )
    if as_json:
        click.echo(json.dumps(_to_json(found), ensure_ascii=False, indent=1))
        return
    _print_table("type", {**found.by_type, "all": found.figures})
    _print_table("pair", {", ".join(pair): figures for pair, figures in found.by_pair.items()})
    for types, places in found.confusions[:_CONFUSIONS_SHOWN]:
        label = " or ".join(kind or "no name" for kind in types) + ", with other bounds" * (len(types) == 1)
        click.echo(f"{label}: {counted(len(places), 'place')}")
        for place in places[:_PLACES_SHOWN]:
            click.echo(f"  {collection.name}/{place.document}.txt:{place.line}: {' '.join(place.quote.words.split())}")
    say(found.sentence)


def _print_table(heading: str, rows: "dict[str, Figures]") -> None:
    click.echo(f"{heading:24} {'span_f1':>8} {'fleiss_kappa':>13} {'documents':>10}")
    for label, (span_f1, kappa, documents) in rows.items():
        measures = "-" if span_f1 is None else f"{span_f1:.2f}", "-" if kappa is None else f"{kappa:.4f}"
        click.echo(f"{label:24} {measures[0]:>8} {measures[1]:>13} {documents:10}")
    click.echo()


def _to_json(found: "Agreement") -> dict[str, object]:
    return found.figures._asdict() | {
        "tokens": found.tokens,
        "annotators": found.annotators,
        "with_suggestions": found.with_suggestions,
        "by_type": {kind: figures._asdict() for kind, figures in found.by_type.items()},
        "by_pair": [{"annotators": pair, **figures._asdict()} for pair, figures in found.by_pair.items()],
        "confusions": [
            {"types": [kind or None for kind in types], "count": len(places), "places": [*map(_place_to_json, places)]}
            for types, places in found.confusions
        ],
    }


def _place_to_json(place: "Place") -> dict[str, object]:
    start, end = place.bounds
    return {
        "document": place.document,
        "start": start,
        "end": end,
        "words": place.text[start:end],
        "spans": place.readings,
    }
