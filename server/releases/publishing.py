"""Making a release of the gold documents as they are now."""

import time
from collections.abc import Mapping, Sequence

from ner.errors import UserError
from ner.messages import Message
from ner.runtime.gc_pause import gc_paused
from ner.suggester import Progress, no_progress
from server.exporting import markdown
from server.exporting.card import card_sections
from server.exporting.exporter import ExportOptions, Rendering, render
from server.exporting.selection import Selection, select
from server.exporting.splits import DEFAULT_SHARES, Splits, parse_shares
from server.project import Collection
from server.releases import dataset, store
from server.releases.changes import Change, Fingerprint, changes, earlier_names
from server.releases.store import Release
from server.storage.texts import digest

_LONGEST_FIELD = 200
_FOLDERS = {
    "data": "A segment a line, as `datasets.load_dataset` on this folder loads it. There `dev` is called `validation`.",
    "conll": "A token a line, with BIO2 tags.",
    "brat": "The documents with every annotation, for Brat.",
    "parallel": "A verse a line, with its source.",
}


@gc_paused()
def create_release(
    collection: Collection,
    version: str,
    *,
    language: str | None = None,
    licence: str | None = None,
    shares: str | None = None,
    author: str = "",
    progress: Progress = no_progress,
) -> tuple[Release, list[Message]]:
    """Store a release, and return it with notes on what stayed out. What is None is as in the release before."""
    path = store.path_of(collection, version)
    with collection.project.locks.hold("management"):
        earlier = store.releases(collection)
        if path.exists() or any(each.version.casefold() == version.casefold() for each in earlier):
            raise UserError("Release %(version)s exists, and never changes. Choose another name.", version=version)
        last = next(iter(earlier), None)
        language, licence = (
            _one_line(language, last.language if last else ""),
            _one_line(licence, last.licence if last else ""),
        )
        parse_shares(shares := shares or (last.shares if last else DEFAULT_SHARES))
        selection = select(collection, silver=False, progress=progress)
        splits = _splits(collection, selection, shares, earlier)
        progress(Message("writing"), 1)
        main, files = _render_formats(collection, selection, splits, shares)
        sizes = {
            name: {"documents": len(each.documents), "segments": each.segments, "spans": each.types.total()}
            for name, each in main.counts.items()
        }
        when = max(time.time(), last.time + 1e-3 if last else 0)
        release = Release(version, when, author, language, licence, shares, last.version if last else "", sizes, path)
        documents = _fingerprints(selection, splits)
        changed = changes(last.documents(), documents) if last else []
        folders = {name.partition("/")[0] for name in files}
        card = _card(collection, release, main, splits, changed, [name for name in _FOLDERS if name in folders])
        release.store(files | {store.CARD: card.encode(errors="replace")}, documents, changed)
    notes = [Message("The card names no language.", terminal="Give `--language` next time.")] * (not language)
    notes += [Message("The card names no licence.", terminal="Give `--licence` next time.")] * (not licence)
    return release, main.notes + notes


def documents_in_test_split(collection: Collection) -> list[str]:
    """Those that the next release would put there."""
    earlier, selection = store.releases(collection), select(collection, silver=False, progress=no_progress)
    splits = _splits(collection, selection, earlier[0].shares if earlier else DEFAULT_SHARES, earlier)
    if found := [name for name in selection.documents if splits.of(name) == "test"]:
        return found
    raise UserError("No document is in the test split. Name a folder or documents to pin.")


def _one_line(given: str | None, before: str) -> str:
    if len(text := " ".join((before if given is None else given).split())) > _LONGEST_FIELD:
        raise UserError("Give the language and the licence in at most %(most)s characters each.", most=_LONGEST_FIELD)
    return text


def _splits(collection: Collection, selection: Selection, shares: str, earlier: Sequence[Release]) -> Splits:
    """Each document keeps the split of the last release that had it, also under a new name."""
    now = {name: (each.id, digest(each.state.text)) for name, each in selection.documents.items()}
    kept: dict[str, str] = {}
    for release in earlier:
        if len(kept) < len(now):
            documents = release.documents()
            kept = {name: documents[old].split for name, old in earlier_names(documents, now).items()} | kept
    return Splits(collection, selection, shares, kept)


def _render_formats(
    collection: Collection, selection: Selection, splits: Splits, shares: str
) -> tuple[Rendering, dict[str, bytes]]:
    """The rendering that the card describes, and the files of all formats."""
    main = render(collection, ExportOptions(tokens=True, split=shares), selection, splits)
    main.check_not_empty(collection)
    files = {f"data/{name}": dataset.uniform_rows(content) for name, content in main.files.items()}
    for format in ("conll", "brat", *["parallel"] * collection.task.is_parallel):
        rendering = render(collection, ExportOptions(format, split=shares), selection, splits)
        files |= {f"{format}/{name}": content for name, content in rendering.files.items()}
    return main, files


def _fingerprints(selection: Selection, splits: Splits) -> dict[str, Fingerprint]:
    found = {}
    for name, selected in selection.documents.items():
        text = selected.state.text
        spans = [(start, end, kind, text[start:end]) for start, end, kind in selected.document.spans]
        found[name] = Fingerprint(selected.id, splits.of(name), digest(text), spans)
    return found


def _card(
    collection: Collection,
    release: Release,
    main: Rendering,
    splits: Splits,
    changed: Sequence[Change],
    folders: Sequence[str],
) -> str:
    facts: Mapping[str, str] = {
        "version": release.version,
        "date": time.strftime("%Y-%m-%d", time.localtime(release.time)),
        "language": release.language or "not stated",
        "licence": release.licence or "not stated",
        "splits": splits.description,
    }
    title, since = f"{collection.name} {release.version}", f"Changes since {markdown.escape(release.previous)}"
    return markdown.page(
        dataset.front_matter(title, release.language, release.licence, release.splits),
        f"# {markdown.escape(title)}\n\nGold data, of done documents. Release format {store.FORMAT}.\n",
        markdown.table("Release", ("what", "value"), facts.items()),
        markdown.table("Files", ("folder", "holds"), ((name, _FOLDERS[name]) for name in folders)),
        *card_sections(collection, main.selection, main.counts),
        markdown.table(since, ("document", "change"), changed) or f"## {since}\n\nNone.\n" * bool(release.previous),
    )
