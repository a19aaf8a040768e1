"""`train`, `tag` and `models`."""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from server.cli.root import cli, open_project, progress_bar, say, say_left_out

if TYPE_CHECKING:
    from ner.suggester import Suggester
    from ner.task import Task

#: In bytes. A larger file for `tag` must be UTF-8, since converting it takes the whole into memory.
_MOST_CONVERTED = 20_000_000


@cli.command()
@click.argument("name")
@click.option("--full", is_flag=True, help="Start afresh instead of going on from the model in service.")
def train(name: str, full: bool) -> None:
    """Learn from the done documents now."""
    from server.suggestions.session import SuggesterSession
    from server.training import train
    from server.training.registry import training_outcome

    collection = open_project().collection(name)
    try:
        with progress_bar(name) as progress:
            session = SuggesterSession(collection, only_learns=True)
            model = train.train(session, full=full, asked=True, progress=progress)
    finally:
        say_left_out(collection)
    say(f"{name}: {training_outcome(model) if model else 'the model in service has learnt everything that is done.'}")
    if model and model.refusal:
        raise SystemExit(1)


@cli.command()
@click.argument("name")
@click.argument("file", type=click.File("rb"))
@click.option("--confidence", is_flag=True, help="Add `confidence`, a number for each label.")
def tag(name: str, file: BinaryIO, confidence: bool) -> None:
    """Label plain text: a line of JSON for each line of FILE.

    NAME is a collection, or a tagger file, which needs no project. FILE's encoding is detected;
    `-` is standard input, in UTF-8.
    """
    from ner.runtime.cores import map_with_fork
    from ner.tagging import batches

    task, suggester = _tagger_named(name)
    encode = json.JSONEncoder(ensure_ascii=False).encode

    def tagged(lines: list[str]) -> bytes:
        records = []
        for line, found in zip(lines, suggester.tag(lines), strict=True):
            record: dict[str, object] = {"text": line, "label": [each.span for each in found]}
            if confidence:
                record["confidence"] = [round(each.confidence, 3) for each in found]
            records.append(f"{encode(record)}\n")
        return "".join(records).encode()

    for output in map_with_fork(tagged, batches(map(task.to_unicode, _read_lines(_as_utf8(file))))):
        sys.stdout.buffer.write(output)


def _tagger_named(name: str) -> "tuple[Task, Suggester]":
    """A collection comes before a file of the same name."""
    from server.settings import FILE_NAME
    from server.tagger.file import SUFFIX, TaggerFile

    in_project = (click.get_current_context().find_root().params["folder"] / FILE_NAME).is_file()
    is_file = Path(name).is_file() or name.endswith(SUFFIX)
    if is_file and not (in_project and name in open_project().collections):
        file = TaggerFile.read(Path(name))
        return file.task, file.suggester()
    from server.suggestions.passes import tagging_session

    collection = open_project().collection(name)
    return collection.task, tagging_session(collection).suggester


def _as_utf8(file: BinaryIO) -> BinaryIO:
    """A file in another encoding is read as an import would read it. UTF-8 and pipes stay streams."""
    import codecs
    import io
    from functools import partial

    from ner.runtime import user_text

    if not file.seekable():
        return file
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    if size > _MOST_CONVERTED:
        return file
    try:
        is_utf8 = not any("\0" in part for part in codecs.iterdecode(iter(partial(file.read, 1 << 20), b""), "utf-8"))
    except UnicodeDecodeError:
        is_utf8 = False
    file.seek(0)
    if is_utf8:
        return file
    text, encoding = user_text.read_text(file.read(), file.name)
    say(user_text.encoding_note(encoding, [file.name]))
    converted = io.BytesIO(text.encode())
    converted.name = file.name
    return converted


def _read_lines(file: BinaryIO) -> Iterator[str]:
    import io

    from brat_plugin.standoff.documents import MAX_SIZE

    try:
        text = io.TextIOWrapper(file, encoding="utf-8-sig")
        while line := text.readline(MAX_SIZE):
            if len(line) == MAX_SIZE:
                raise click.ClickException(
                    f"{file.name} has a line of {MAX_SIZE:,} characters or more. Split it into sentences."
                )
            yield line.removesuffix("\n")
    except UnicodeDecodeError:
        raise click.ClickException(f"{file.name} is not UTF-8 text. Save it as UTF-8.") from None


@cli.command()
@click.argument("name")
@click.option("--use", "version", type=int, metavar="VERSION", help="Put this model into service. A roll-back holds.")
@click.option("--lift", is_flag=True, help="End a roll-back, so that the next model goes into service.")
@click.option("--pause/--resume", default=None, help="Stop or start training whenever a document is done.")
@click.option("--start-from", "tagger", type=click.File("rb"), metavar="FILE", help="Start from this tagger file.")
def models(name: str, version: int | None, lift: bool, pause: bool | None, tagger: BinaryIO | None) -> None:
    """List a collection's models, roll back, pause automatic training, or start from a tagger file.

    F1 is what a model scored on the documents that were finished while it served, before they were learnt. With a
    pinned test set, the notes give each model's F1 on that.
    """
    from ner.evaluation.scores import total
    from server.tagger.starting import start_from_tagger
    from server.training import held_out
    from server.training.registry import ModelRegistry

    project = open_project()
    if tagger:
        for note in start_from_tagger(project.collection(name), tagger.read(), tagger.name):
            say(note)
        return
    registry = ModelRegistry(project.collection(name))
    if version is not None:
        say(registry.put_in_service(version))
    if lift:
        registry.lift_roll_back()
        say("The next model that is trained goes into service.")
    if pause is not None:
        project.configure(project.collection(name).name, auto_train=not pause)
        say(f"Automatic training is {'paused' if pause else 'on'}.")
    held_out.score_models(project.collection(name))
    scores, test_scores = registry.scores(), held_out.scores(project.collection(name))
    click.echo(f"{'version':>7}  {'trained':16}  {'done':>6}  {'seconds':>7}  {'F1':>5}")
    for each in registry.versions():
        f1 = f"{total(scores[each.version]).f1:.1f}" if each.version in scores else "-"
        state = "in service" if each.in_service else f"refused: {each.refusal}" if each.refusal else ""
        marks = ["full" * each.full, state, "rolled back" * each.is_pinned, "best" * each.is_best]
        marks += [f"test F1 {total(test_scores[each.version]).f1:.1f}"] if each.version in test_scores else []
        notes = ", ".join(filter(None, [*marks, "" if registry.is_kept(each.version) else "not kept"]))
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(each.time))
        click.echo(f"{each.version:7}  {when}  {each.documents:6}  {each.seconds:7.1f}  {f1:>5}  {notes}".rstrip())
    if unread := registry.unread():
        say(f"These seem to be marked done without their names: {', '.join(unread)}. `done --undo` reopens them.")
