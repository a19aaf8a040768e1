"""What every benchmark needs: the corpora, the installed command, and one way to print a figure."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

COMMAND = str(Path(sys.executable).with_name("brat-assist"))


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def corpora() -> Path:
    folder = os.environ.get("BRAT_ASSIST_CORPORA")
    if not folder or not Path(folder).is_dir():
        sys.exit("The benchmarks need the public corpora: set BRAT_ASSIST_CORPORA to their folder.")
    return Path(folder).resolve()


def measure(*words: object) -> Cost:
    """Run a program to its end, dropping its results, and say what it took."""
    started = time.perf_counter()
    process = subprocess.Popen([str(word) for word in words], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{process.args} failed.")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def report(what: str, ours: str, peer: str = "", target: str = "") -> None:
    """Print one figure beside its peer's and its target."""
    print(f"{what:62} {ours:>16}   {peer:40} {target and 'target ' + target}".rstrip(), flush=True)
