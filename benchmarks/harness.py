"""What every benchmark needs: the corpora, the installed command, and one way to print a figure."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from brat_plugin import standoff
from ner.documents import Document

COMMAND = str(Path(sys.executable).with_name("brat-assist"))
#: The command line, once `run_parts` has read it.
options = argparse.Namespace(keep=None)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def corpora() -> Path:
    folder = os.environ.get("BRAT_ASSIST_CORPORA")
    if not folder or not Path(folder).is_dir():
        sys.exit("The benchmarks need the public corpora: set BRAT_ASSIST_CORPORA to their folder.")
    return Path(folder).resolve()


def write_document(folder: Path, document: Document) -> None:
    stem = folder / document.name
    stem.parent.mkdir(parents=True, exist_ok=True)
    lines = (standoff.text_bound(f"T{number}", span, document.text) for number, span in enumerate(document.spans, 1))
    Path(f"{stem}.txt").write_bytes(document.text.encode())
    Path(f"{stem}.ann").write_bytes(standoff.serialise(lines))


def measure(*words: object) -> Cost:
    """Run a program to its end, discarding its output, and return its time and peak memory."""
    started = time.perf_counter()
    process = subprocess.Popen([str(word) for word in words], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{process.args} failed.")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def run_parts(parts: Mapping[str, Callable[[], object]], description: str | None) -> None:
    """Run the parts that the command line names, or all."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep large projects here, and use them again")
    chosen = parser.parse_args(namespace=options).parts or parts
    if unknown := set(chosen) - set(parts):
        parser.error(f"no part is called {min(unknown)}")
    for part in chosen:
        parts[part]()


def report(what: str, ours: str, peer: str = "", target: str = "") -> None:
    """Print one figure beside its peer's and its target."""
    print(f"{what:62} {ours:>16}   {peer:40} {target and 'target ' + target}".rstrip(), flush=True)
