"""The real `brat-assist serve` in a process of its own, on a free loopback port."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from server.team.accounts import Accounts

COMMAND = str(Path(sys.executable).with_name("brat-assist"))


class Server(NamedTuple):
    url: str
    process: subprocess.Popen
    #: The password of the account `lead`, unless the project had accounts already.
    password: str | None
    log: Path


@contextmanager
def served(workspace, *options):
    with workspace.project() as project:
        password = None if Accounts(project).all() else Accounts(project).add("lead", "lead")
    log = workspace.root / "serve.log"
    with running([COMMAND, "-C", workspace.root, "serve", "--port", "0", *options], log) as (url, process):
        yield Server(url, process, password, log)


@contextmanager
def running(command, log):
    """Run a command until the block ends, and give the address that it prints."""
    with (
        log.open("ab") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            url = process.stdout.readline().strip()
            assert url, log.read_text()
            yield url, process
        finally:
            process.terminate()
            try:
                process.wait(60)
            finally:
                process.kill()


def eventually(condition, seconds=60):
    """Wait for something that a background thread or process brings about, and return it."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result


def caught_up(runner):
    """The documents of a runner that has dealt with every change it knows of; otherwise none."""
    with runner._working:
        busy = runner._noticed or runner._stale or runner._busy or runner._writer is None
        return set() if busy else set(runner._writer.session.documents)
