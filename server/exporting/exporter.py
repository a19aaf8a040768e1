"""Taking a corpus out, for other tools to train on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from brat_plugin import standoff
from brat_plugin.marks import SUGGESTED, UNSURE
from ner.errors import UserError
from ner.formats import conll, jsonl, spreadsheet, tags
from ner.formats.labelled import Labelled
from ner.gc_pause import gc_paused
from ner.spans import Side, Span
from ner.suggester import Progress, no_progress
from server.exporting import selection
from server.exporting.brat_folder import clean_configuration, clean_document, renumbered
from server.exporting.card import Counts, data_card
from server.exporting.output import Output
from server.exporting.splits import Splits
from server.project import Collection

Format = Literal["jsonl", "conll", "brat", "parallel", "names"]
#: The usual suffix of each format's files. Brat's is a folder.
SUFFIXES: dict[Format, str] = {"jsonl": ".jsonl", "conll": ".conll", "brat": "", "parallel": ".jsonl", "names": ".csv"}
_REPEATED = "segments that another split holds too"


@dataclass(frozen=True)
class ExportOptions:
    format: Format = "jsonl"
    #: Of tags, in CoNLL and with `tokens`.
    scheme: tags.Scheme = "bio2"
    #: JSONL with tokens and tags, as Hugging Face `datasets` loads it.
    tokens: bool = False
    #: Of parallel text, in JSONL and CoNLL.
    side: Side = "target"
    include_pending: bool = False
    #: The percentages of train, dev and test, such as `80/10/10`. The output is then a folder.
    split: str = ""


@dataclass(frozen=True)
class ExportReport:
    #: The file or folder. It differs from the one asked for where `silver` had to be added to its name.
    path: Path
    card: Path
    documents: int
    segments: int
    spans: int
    #: Sentences for the lead about what stayed out.
    notes: list[str]


@gc_paused()
def export(
    collection: Collection, options: ExportOptions, path: Path, progress: Progress = no_progress
) -> ExportReport:
    """Write the done documents to `path` and a data card beside it, or raise `UserError` and write nothing."""
    _check(collection, options)
    splits, silver = Splits(collection.task, options.split), options.include_pending
    output = Output(collection.project, path, silver=silver, folder=options.format == "brat" or bool(options.split))
    chosen = selection.select(collection, silver=silver, progress=progress)
    progress("writing", 1)
    writer = _Writer(collection, options, chosen, splits)
    files = writer.files()
    notes = [f"Skipped {collection.name}/{name}: {why}" for name, why in chosen.skipped.items()]
    notes += [f"Left out {what}: {count:,}." for what, count in sorted((+chosen.left_out).items())]
    counts = {name: writer.counts[name] for name in splits.names if name in writer.counts}
    if not counts:
        advice = f"Mark documents done in Brat, or with `brat-assist done {collection.name}/DOCUMENT`."
        raise UserError(" ".join([f"{collection.name} has nothing to export.", *notes, advice]))
    notes += [f"No document has fallen into the {name} split yet." for name in splits.names if name not in counts]
    card = data_card(collection, chosen, counts, _settings(collection, options), silver=silver)
    output.write(files, card + output.checksums(files))
    totals = ((len(split.documents), split.segments, split.types.total()) for split in counts.values())
    documents, segments, spans = map(sum, zip(*totals, strict=True))
    return ExportReport(output.path, output.card, documents, segments, spans, notes)


def _check(collection: Collection, options: ExportOptions) -> None:
    two_sided = options.format in ("parallel", "names") or options.side == "source"
    refusals = {
        f"{collection.name} is not parallel text, so it has no source side. Export its text as jsonl, conll or brat.": (
            two_sided and not collection.task.is_parallel
        ),
        "Only jsonl and conll hold one side alone. Leave out `--side`.": (
            options.side == "source" and options.format not in ("jsonl", "conll")
        ),
        "Only jsonl takes `--tokens`. Leave it out.": options.tokens and options.format not in ("jsonl", "conll"),
        "The list of names is one file. Leave out `--split`.": options.format == "names" and options.split,
    }
    if refusal := next((message for message, applies in refusals.items() if applies), None):
        raise UserError(refusal)


def _settings(collection: Collection, options: ExportOptions) -> str:
    one_side = collection.task.is_parallel and options.format in ("jsonl", "conll")
    words = (
        options.format,
        f"{options.scheme.upper()} tags" * (options.tokens or options.format == "conll"),
        f"{options.side} side" * one_side,
        options.split and f"split {options.split} by document",
    )
    return ", ".join(filter(None, words))


class _Writer:
    """Renders a selection, and counts what each split holds and what the format could not."""

    def __init__(
        self, collection: Collection, options: ExportOptions, chosen: selection.Selection, splits: Splits
    ) -> None:
        self._collection, self._options, self._chosen, self._splits = collection, options, chosen, splits
        self._left_out, self._silver = chosen.left_out, options.include_pending
        self.counts: defaultdict[str, Counts] = defaultdict(Counts)

    def files(self) -> dict[str, bytes]:
        if self._options.format == "brat":
            return self._brat()
        if self._options.format == "names":
            return {"": self._names().encode()}
        self._count_unwritable()
        lines: defaultdict[str, list[bytes]] = defaultdict(list)
        for split, line in self._parallel() if self._options.format == "parallel" else self._one_side():
            lines[split].append(line)
        suffix = ".silver" * self._silver + SUFFIXES[self._options.format]
        return {split and split + suffix: b"".join(found) for split, found in lines.items()}

    def _one_side(self) -> Iterable[tuple[str, bytes]]:
        options = self._options
        sentences = list(self._chosen.targets()) if options.side == "target" else self._sources()
        self._splits.claim((sentence.document, sentence.text) for sentence in sentences)
        for sentence in sentences:
            if self._is_repeated(sentence):
                continue
            if options.format == "jsonl" and not options.tokens:
                yield self._count(sentence), self._json(jsonl.doccano(sentence), sentence.silver)
                continue
            tagged = tags.encode(sentence, self._collection.task.tokens(sentence.text), options.scheme)
            self._left_out["tags for nested or overlapping spans"] += len(tagged.left_out)
            if options.format == "jsonl":
                yield self._count(sentence), self._json(jsonl.tokenised(sentence, tagged), sentence.silver)
            elif tagged.tokens:
                yield self._count(sentence, tagged.left_out), conll.write(tagged)

    def _sources(self) -> list[Labelled]:
        """Once each, however many translations they have."""
        found = {(each.document, each.reference, each.text): each for each, _ in self._chosen.pairs()}.values()
        kept = [source for source in found if self._silver or not source.silver]
        self._left_out["source verses that nobody reviewed"] += len(found) - len(kept)
        return kept

    def _parallel(self) -> Iterable[tuple[str, bytes]]:
        pairs = list(self._chosen.pairs())
        self._splits.claim((side.document, side.text) for pair in pairs for side in pair)
        for pair in pairs:
            if not self._is_repeated(*pair):
                self._left_out["labels of source verses that nobody reviewed"] += pair.source.silver > self._silver
                record = jsonl.parallel(pair, silver=self._silver)
                yield self._count(pair.target), self._json(record, pair.source.silver or pair.target.silver)

    def _names(self) -> str:
        from server.exporting.name_translations import translations

        pairs = list(self._chosen.pairs())
        if rows := translations(pairs, self._left_out):
            for pair in pairs:
                self._count(pair.target)
        header = ("source", "translation", "type", "verses", "first place", "silver")
        return spreadsheet.write(row if self._silver else row[:-1] for row in (header, *rows))

    def _brat(self) -> dict[str, bytes]:
        documents, splits = self._chosen.documents, self._splits
        splits.claim((name, each.state.text[a:b]) for name, each in documents.items() for a, b, *_ in each.units)
        files: dict[str, bytes] = {}
        for name, chosen in documents.items():
            unsure = set(filter(chosen.is_unsure, chosen.units))
            repeated = {
                unit for unit in chosen.units if splits.repeated(name, chosen.state.text[unit.start : unit.end])
            }
            self._left_out.update({selection.UNSURE: len(unsure), _REPEATED: len(repeated - unsure)})
            if not self._silver:
                self._left_out["source suggestions that nobody reviewed"] += len(chosen.state.annotations.pending)
            text, lines = clean_document(chosen, sorted(unsure | repeated), self._left_out)
            stem, counts = Path(splits.of(name), name), self.counts[splits.of(name)]
            files |= {f"{stem}.txt": text.encode(), f"{stem}.ann": standoff.serialise(renumbered(lines))}
            counts.documents.add(name)
            counts.segments += len(chosen.units) - len(unsure | repeated)
            counts.types.update(line.type for line in lines if line.fragments)
            counts.entities += [(name, line.id) for line in lines if line.fragments]
        for split, counts in self.counts.items():
            configuration = clean_configuration(self._collection, counts.documents, silver=self._silver)
            files |= {str(Path(split, name)): content for name, content in configuration.items()}
        return files

    def _count_unwritable(self) -> None:
        """What only Brat's format holds."""
        found: Counter[str] = self._left_out
        for chosen in self._chosen.documents.values():
            state = chosen.state
            for line in state.annotations.unstamped().lines:
                if len(line.fragments) > 1 and len(line.spans(state.text)) > 1:
                    found["the link between the parts of spans with a gap"] += 1
                elif line.targets and line.type not in (SUGGESTED, UNSURE):
                    found["relations, events, attributes and notes"] += 1
            found["spans outside every segment, as in a title"] += chosen.homes.count(None)

    def _is_repeated(self, *sides: Labelled) -> bool:
        repeated = bool(self._options.split) and any(self._splits.repeated(side.document, side.text) for side in sides)
        self._left_out[_REPEATED] += repeated
        return repeated

    def _count(self, sentence: Labelled, left_out: Sequence[Span] = ()) -> str:
        """Count a segment with the spans that were written, and name its split."""
        counts = self.counts[split := self._splits.of(sentence.document)]
        counts.documents.add(sentence.document)
        counts.segments += 1
        identifiers = self._chosen.documents[sentence.document].entity_ids
        for span, stored in zip(sentence.spans, sentence.stored, strict=True):
            if span not in left_out:
                counts.entities.append((sentence.document, identifiers[stored]))
                counts.types[span.type] += 1
        return split

    def _json(self, record: dict[str, object], silver: bool) -> bytes:
        return jsonl.write(record | {"silver": silver} if self._silver else record)
