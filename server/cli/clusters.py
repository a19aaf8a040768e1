"""`clusters`."""

from pathlib import Path

import click

from ner.errors import UserError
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
    from itertools import chain

    from mongolian import ablation
    from mongolian.features import clustering
    from mongolian.task import MongolianTask
    from server.documents.recorded import current_documents

    collection = open_project().collection(name)
    if not isinstance(collection.task, MongolianTask):
        raise UserError(f"{name} does not have the task mongolian, which alone uses clusters. Name one that does.")
    if all_sizes:
        w2v, lda = ablation.W2V_SIZES, ablation.LDA_SIZES
    elif not w2v and not lda:
        w2v, lda = clustering.W2V_SIZES, clustering.LDA_SIZES
    with progress_bar(name) as progress:
        progress("Reading", 0)
        texts = (document.text for document in current_documents(collection))
        text = clustering.keyed(chain(texts, clustering.raw_lines(raw_text)))
        found = clustering.build(text, w2v, lda, progress)
    path = found.save(collection.lists)
    tokens = counted(sum(map(len, text)), "token")
    say(f"Wrote {', '.join(found.classes)} to {path}, from {tokens}. The next training uses them.")
