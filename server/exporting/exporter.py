"""Taking a corpus out, for other tools to train on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import TypeVar

from brat_plugin import standoff
from brat_plugin.standoff.annotations import SUGGESTED, UNSURE
from ner.errors import UserError
from ner.formats import tags
from ner.formats.format import Format
from ner.formats.labelled import Labelled, Pair
from ner.formats.writing import WriteContext
from ner.messages import Message, joined
from ner.runtime.gc_pause import gc_paused
from ner.spans import Side, Span
from ner.suggester import Progress, no_progress
from server.exporting import selection
from server.exporting.brat_folder import clean_configuration, clean_document, renumber
from server.exporting.card import Counts, data_card
from server.exporting.output import Output
from server.exporting.splits import Splits, parse_shares
from server.formats import EXPORT_FORMATS, left_out_notes
from server.project import Collection

_Item = TypeVar("_Item", Labelled, Pair)
_REPEATED = Message("segments that another split holds too")


@dataclass(frozen=True)
class ExportOptions:
    #: A key of `EXPORT_FORMATS`, or `tagger`.
    format: str = "jsonl"
    #: Of tags, in CoNLL and with `tokens`.
    scheme: tags.Scheme = "bio2"
    #: JSONL with tokens and tags, as Hugging Face `datasets` loads it.
    tokens: bool = False
    #: Of parallel text, in JSONL and CoNLL.
    side: Side = "target"
    include_pending: bool = False
    #: The percentages of train, dev and test, such as `80/10/10`. The output is then a folder.
    split: str = ""

    def is_tagger(self) -> bool:
        """Whether the model is asked for, and not the corpus."""
        if self.format == "tagger" and self != ExportOptions("tagger"):
            raise UserError("A tagger holds the model and no corpus, so it takes no other option.")
        return self.format == "tagger"

    def file_format(self) -> Format:
        if self.format not in EXPORT_FORMATS:
            raise UserError("The option `format` is wrong. Choose from: %(formats)s.", formats=[*EXPORT_FORMATS])
        return EXPORT_FORMATS[self.format]


@dataclass(frozen=True)
class ExportReport:
    #: The file or folder. It differs from the one asked for where `silver` had to be added to its name.
    path: Path
    card: Path
    documents: int
    segments: int
    spans: int
    #: What stayed out.
    notes: list[Message]


@dataclass(frozen=True)
class Rendering:
    """A selection in one format."""

    #: With all that this format left out.
    selection: selection.Selection
    #: The content of each file, by its name as `Output.write` takes it.
    files: dict[str, bytes]
    #: Of each split that got anything.
    counts: dict[str, Counts]
    notes: list[Message]

    def check_not_empty(self, collection: Collection) -> None:
        if not self.counts:
            nothing = Message("%(collection)s has nothing to export.", collection=collection.name)
            command = f"`brat-assist done {collection.name}/DOCUMENT` does that too."
            advice = Message("Mark documents done in Brat.", terminal=command)
            raise UserError(joined([nothing, *self.notes, advice]))


@gc_paused()
def export(
    collection: Collection, options: ExportOptions, path: Path, progress: Progress = no_progress
) -> ExportReport:
    """Write the done documents to `path` and a data card beside it, or raise `UserError` and write nothing."""
    _check(collection, options)
    silver = options.include_pending
    is_folder = options.file_format().exports == "documents" or bool(options.split)
    output = Output(collection.project, path, silver=silver, folder=is_folder)
    selected = selection.select(collection, silver=silver, progress=progress)
    progress(Message("writing"), 1)
    splits = Splits(collection, selected, options.split)
    rendering = render(collection, options, selected, splits)
    rendering.check_not_empty(collection)
    files, counts = rendering.files, rendering.counts
    card = data_card(collection, rendering.selection, counts, _settings(collection, options, splits), silver=silver)
    output.write(files, card + output.checksums(files))
    totals = ((len(split.documents), split.segments, split.types.total()) for split in counts.values())
    documents, segments, spans = map(sum, zip(*totals, strict=True))
    return ExportReport(output.path, output.card, documents, segments, spans, rendering.notes)


def render(collection: Collection, options: ExportOptions, selected: selection.Selection, splits: Splits) -> Rendering:
    """The selection is left as it is, so that it can be rendered in another format too."""
    selected = replace(selected, left_out=selected.left_out.copy())
    writer = _Writer(collection, options, selected, splits)
    files = writer.files()
    notes = [
        Message("Skipped %(document)s: %(reason)s", document=f"{collection.name}/{name}", reason=reason)
        for name, reason in selected.skipped.items()
    ]
    notes += left_out_notes(selected.sorted_left_out())
    counts = {name: writer.counts[name] for name in splits.names if name in writer.counts}
    empty = (name for name in splits.names if counts and name not in counts)
    notes += [Message("No document has fallen into the %(split)s split yet.", split=name) for name in empty]
    if shared := splits.count_shared():
        notes.append(Message("Segments that stay in two splits, as they were imported: %(count)s.", count=shared))
    return Rendering(selected, files, counts, notes)


def _check(collection: Collection, options: ExportOptions) -> None:
    format = options.file_format()
    if (format.needs_parallel_text or options.side == "source") and not collection.task.is_parallel:
        raise UserError(
            "%(collection)s is not parallel text, so it has no source side. Export its text as one of: %(formats)s.",
            collection=collection.name,
            formats=[name for name, each in EXPORT_FORMATS.items() if not each.needs_parallel_text],
        )
    if options.side == "source" and "side" not in format.options:
        raise UserError(
            "Only these formats hold one side alone: %(formats)s.",
            formats=_formats_with("side"),
            terminal="Leave out `--side`.",
        )
    if options.tokens and "scheme" not in format.options:
        raise UserError(
            "Only these formats hold tokens: %(formats)s.",
            formats=_formats_with("scheme"),
            terminal="Leave out `--tokens`.",
        )
    if options.split and "split" not in format.options:
        raise UserError("The format %(format)s is one file.", format=format.name, terminal="Leave out `--split`.")
    parse_shares(options.split)


def _formats_with(option: str) -> list[str]:
    return [name for name, each in EXPORT_FORMATS.items() if option in each.options]


def _settings(collection: Collection, options: ExportOptions, splits: Splits) -> str:
    applicable = options.file_format().options
    one_side = collection.task.is_parallel and "side" in applicable
    has_tags = options.tokens or options.file_format().always_has_tags
    words = (
        options.format,
        f"{options.scheme.upper()} tags" * has_tags,
        f"{options.side} side" * one_side,
        options.split and f"split {splits.description}",
    )
    return ", ".join(filter(None, words))


class _Writer:
    """Renders a selection, and counts what each split holds and what the format could not."""

    def __init__(
        self, collection: Collection, options: ExportOptions, selected: selection.Selection, splits: Splits
    ) -> None:
        self._collection, self._options, self._selected, self._splits = collection, options, selected, splits
        self._left_out, self._silver = selected.left_out, options.include_pending
        self.counts: defaultdict[str, Counts] = defaultdict(Counts)

    def files(self) -> dict[str, bytes]:
        """The content of each file, by its name as `Output.write` takes it."""
        format = self._options.file_format()
        if format.is_corpus:
            self._count_imported(format)
        if format.exports == "documents":
            return self._brat()
        if format.is_corpus:
            self._count_unwritable()
        if format.exports == "pairs":
            return self._write(format, list(self._selected.pairs()), lambda pair: pair, list)
        segments = list(self._selected.targets()) if self._options.side == "target" else self._sources()
        join = self._selected.whole_records if format.holds_records else list
        return self._write(format, segments, lambda segment: (segment,), join)

    def _write(
        self,
        format: Format,
        items: list[_Item],
        sides_of: Callable[[_Item], Sequence[Labelled]],
        join: Callable[[list[_Item]], Iterable[_Item]],
    ) -> dict[str, bytes]:
        """A file for each split that gets anything. An item goes with its last side, which is the translation."""
        splits, options = self._splits, self._options
        splits.register((side.document, side.text) for item in items for side in sides_of(item))
        by_split: defaultdict[str, list[_Item]] = defaultdict(list)
        for item in items:
            sides = sides_of(item)
            if options.split and any(splits.repeated(side.document, side.text) for side in sides):
                self._left_out[_REPEATED] += 1
            else:
                by_split[splits.of(sides[-1].document)].append(item)
        tokenise = self._collection.task.tokens
        context = WriteContext(self._silver, options.tokens, options.scheme, tokenise, self._count, self._left_out)
        write: Callable[[list[_Item], WriteContext], bytes] = resolve_name(format.writer)
        contents = {split: write(list(join(group)), context) for split, group in by_split.items()}
        suffix = ".silver" * self._silver + format.export_suffix
        return {split and split + suffix: content for split, content in contents.items() if split in self.counts}

    def _sources(self) -> list[Labelled]:
        """Once each, however many translations they have."""
        found = {(each.document, each.reference, each.text): each for each, _ in self._selected.pairs()}.values()
        kept = [source for source in found if self._silver or not source.silver]
        self._left_out[Message("source verses that nobody reviewed")] += len(found) - len(kept)
        return kept

    def _brat(self) -> dict[str, bytes]:
        documents, splits = self._selected.documents, self._splits
        splits.register((name, each.state.text[a:b]) for name, each in documents.items() for a, b, *_ in each.units)
        files: dict[str, bytes] = {}
        for name, selected in documents.items():
            unsure = set(filter(selected.is_unsure, selected.units))
            repeated = {
                unit for unit in selected.units if splits.repeated(name, selected.state.text[unit.start : unit.end])
            }
            self._left_out.update({selection.UNSURE: len(unsure), _REPEATED: len(repeated - unsure)})
            if not self._silver:
                self._left_out[Message("source suggestions that nobody reviewed")] += len(
                    selected.state.annotations.pending
                )
            text, lines = clean_document(selected, sorted(unsure | repeated), self._left_out)
            stem, counts = Path(splits.of(name), name), self.counts[splits.of(name)]
            files |= {f"{stem}.txt": text.encode(), f"{stem}.ann": standoff.serialise(renumber(lines))}
            counts.documents.add(name)
            counts.segments += len(selected.units) - len(unsure | repeated)
            counts.types.update(line.type for line in lines if line.fragments)
            counts.entities += [(name, line.id) for line in lines if line.fragments]
        for split, counts in self.counts.items():
            configuration = clean_configuration(self._collection, counts.documents, silver=self._silver)
            files |= {str(Path(split, name)): content for name, content in configuration.items()}
        return files

    def _count_imported(self, format: Format) -> None:
        """Count what the import could not keep, and what of the rest this format has no place for."""
        for record in (record for selected in self._selected.documents.values() for record in selected.records):
            for what, count in record.left_out.items():
                self._left_out[Message("%(what)s, at import", what=Message(what))] += count
            if not format.holds_records:
                self._left_out[Message("fields of imported records, such as `id`")] += len(record.fields)
            if record.tokens and not (self._options.tokens or format.always_has_tags):
                self._left_out[Message("the tokenisation of imported sentences")] += 1

    def _count_unwritable(self) -> None:
        """Count what only Brat's format holds."""
        found = self._left_out
        for selected in self._selected.documents.values():
            state = selected.state
            for line in state.annotations.unstamped().lines:
                if len(line.fragments) > 1 and len(line.spans(state.text)) > 1:
                    found[Message("the link between the parts of spans with a gap")] += 1
                elif line.targets and line.type not in (SUGGESTED, UNSURE):
                    found[Message("relations, events, attributes and notes")] += 1
            found[Message("suffixes at the end of names")] += selected.count_trimmed()
            found[Message("spans outside every segment, as in a title")] += selected.span_segments.count(None)

    def _count(self, sentence: Labelled, left_out: Sequence[Span]) -> None:
        """Count a segment with the spans that were written."""
        counts = self.counts[self._splits.of(sentence.document)]
        counts.documents.add(sentence.document)
        counts.segments += 1
        identifiers = self._selected.documents[sentence.document].entity_ids
        for span, stored in zip(sentence.spans, sentence.stored, strict=True):
            if span not in left_out:
                counts.entities.append((sentence.document, identifiers[stored]))
                counts.types[span.type] += 1
