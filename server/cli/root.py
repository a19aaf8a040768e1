"""What all commands share: the project, messages and progress, and the one place where errors become sentences."""

import errno
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ner.messages import Message, first_few

if TYPE_CHECKING:
    from ner.suggester import Progress
    from server.project import Collection, Project


class _ErrorReportingGroup(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            from server.faults import EXPECTED_ERRORS, explain

            if not isinstance(error, EXPECTED_ERRORS) or (isinstance(error, OSError) and error.errno == errno.EPIPE):
                raise
            raise click.ClickException(str(explain(error))) from error


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))


@click.group(
    cls=_ErrorReportingGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.option("-C", "folder", metavar="DIR", type=Path, default=".", help="The project; by default the current folder.")
@click.version_option(package_name="brat-assist")
def cli(folder: Path) -> None:
    """Suggest names inside Brat, learn from the annotators' corrections, and export the corpus.

    New here? Run `brat-assist demo`.
    """
    # Our matrices are small, so BLAS's threads only cost time, and take the cores that pages need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    log = logging.getLogger("server")
    log.handlers, log.propagate = [_StderrHandler()], False
    log.setLevel(logging.INFO)


def open_project() -> "Project":
    """The project that `-C` names. It is closed when the command ends."""
    from server.annotation.recovery import recover
    from server.project import Project

    context = click.get_current_context()
    project = context.with_resource(Project(context.find_root().params["folder"]))
    recover(project)
    return project


def say(message: str | Message) -> None:
    """Tell the user something that is not the command's result."""
    click.echo(str(message), file=sys.stderr)


def left_out_lines(reasons: dict[str, Message]) -> list[str]:
    """A line for each reason why documents are kept out of the gold data."""
    return [
        f"{first_few([name for name in reasons if reasons[name] == reason], 5)}: {reason}"
        for reason in dict.fromkeys(reasons.values())
    ]


def say_left_out(collection: "Collection") -> None:
    from server.documents import scanning

    for line in left_out_lines(scanning.left_out(collection)):
        say(f"Left out of {collection.name}: {line}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress_bar(title: str) -> Iterator["Progress"]:
    """A bar on a terminal, and nothing elsewhere."""
    if not sys.stderr.isatty():
        yield lambda stage, share: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=1)
        yield lambda stage, share: bar.update(task, description=f"{title}: {stage}", completed=share)
