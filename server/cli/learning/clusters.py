"""`clusters`."""

from pathlib import Path

import click

from server.cli.root import cli, counted, open_project, progress_bar, say

_SIZE = click.IntRange(2, 2000)


@cli.command()
@click.argument("name")
@click.argument("raw_text", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--w2v", type=_SIZE, multiple=True, metavar="N", help="Make N word2vec clusters. May be repeated.")
@click.option("--lda", type=_SIZE, multiple=True, metavar="N", help="Make N LDA classes. May be repeated.")
@click.option("--all-sizes", is_flag=True, help="Make all seven that `evaluate --ablation` compares.")
def clusters(
    name: str, raw_text: tuple[Path, ...], w2v: tuple[int, ...], lda: tuple[int, ...], all_sizes: bool
) -> None:
    """Build word clusters for a Mongolian collection.

    They come from its text and any RAW_TEXT: UTF-8 files, which may be gzipped, or folders of them. With no option they
    are the paper's best: 100 from word2vec, and 100 and 200 from LDA.
    """
    from server.training.held_out import learnable_documents

    collection = open_project().collection(name)
    if not (build := collection.task.cluster_builder()):
        raise click.ClickException(
            f"{name} does not have the task mongolian, which alone uses clusters. Name one that does."
        )
    with progress_bar(name) as progress:
        texts = (document.text for document in learnable_documents(collection))
        built = build(texts, raw_text, collection.lists, w2v=w2v, lda=lda, all_sizes=all_sizes, progress=progress)
    tokens = counted(built.tokens, "token")
    say(f"Wrote {', '.join(built.clusterings)} to {built.path}, from {tokens}. The next training uses them.")
