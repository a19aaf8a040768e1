"""`serve` and `demo`."""

from contextlib import suppress
from pathlib import Path

import click

from server.cli.root import cli, open_project, say

_port = click.option(
    "--port", type=click.IntRange(0, 65535), default=8001, show_default=True, help="0 takes any free one."
)


@cli.command()
@_port
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--watch-only", is_flag=True, help="Run no Brat: work beside one that somebody else runs.")
def serve(port: int, host: str, watch_only: bool) -> None:
    """Serve Brat and the dashboard, and keep suggestions fresh.

    In an empty folder it offers to make a project there.
    """
    from ner.runtime.allocator import return_freed_arrays
    from ner.runtime.gc_pause import never_collect_bulk_data
    from server.team.accounts import Accounts
    from server.web import serving

    _offer_new_project(click.get_current_context().find_root().params["folder"])
    project = open_project()

    def ready(address: str) -> None:
        if lead := Accounts(project).add_first_lead():
            name, password = lead
            say(f"Sign in as `{name}` with the password {password} (it is not shown again).")
        click.echo(address)
        say("Press Ctrl-C to stop.")

    return_freed_arrays()
    never_collect_bulk_data()
    serving.serve(project, host, port, ready, watch_only=watch_only)


@cli.command()
@_port
def demo(port: int) -> None:
    """Serve a sample project, which is thrown away afterwards."""
    import secrets
    import tempfile

    from server.demo import FIRST_DOCUMENT, build_demo
    from server.team.accounts import Accounts
    from server.web import serving
    from server.web.guard import LoginLink

    login_link = LoginLink(secrets.token_urlsafe(16), "demo", FIRST_DOCUMENT)

    def ready(address: str) -> None:
        say("The samples are model-written, and no speaker has checked them. Nothing you do here is kept. Open:")
        click.echo(f"{address}login?token={login_link.token}")
        say("Press Ctrl-C to stop.")

    with tempfile.TemporaryDirectory(prefix="brat-assist-demo-") as folder, build_demo(Path(folder)) as project:
        Accounts(project).add(login_link.account, "lead")
        serving.serve(project, "127.0.0.1", port, ready, login_link=login_link)


def _offer_new_project(folder: Path) -> None:
    """Hidden files, such as `.git` and `.venv`, leave a folder empty. Where nobody answers, nothing is made."""
    from server.project import Project

    if folder.is_dir() and all(path.name.startswith(".") for path in folder.iterdir()):
        with suppress(click.Abort):
            if click.confirm(f"{folder.resolve()} is empty. Make a project here?", default=True, err=True):
                Project.create(folder).ledger.close()
