"""Who edited what, from the log that `Annotation-log` in tools.conf makes a stock Brat keep."""

import json
import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from brat_plugin.config.conf import annotation_log
from brat_plugin.host.process import EDITING_ACTIONS
from brat_plugin.standoff import Line
from ner.errors import UserError

#: Only the end of a log is read, in bytes: some 20,000 edits.
_TAIL = 4_000_000


class Edit(NamedTuple):
    user: str
    #: Without white space, since Brat logs offsets as the client wrote them.
    arguments: tuple[str, ...]

    def concerns(self, line: Line) -> bool:
        """Whether it names this entity, by its ID or its offsets."""
        return line.id in self.arguments or json.dumps(line.fragments, separators=(",", ":")) in self.arguments


def logged_edits(data: Path, document: str, since: float) -> list[Edit]:
    """The edits of a document, given by its path in the data directory, oldest first. None without a readable log."""
    folder, _, name = document.rpartition("/")
    needle, edits = os.fsencode(f"\t/{folder}/\t{name}\tFINISH\t"), []
    log = _read_log_tail(data, data / folder)
    end = 0
    while (at := log.find(needle, end)) >= 0 and (end := log.find(b"\n", at)) >= 0:
        with suppress(ValueError):
            when, user, _, _, _, action, *arguments = log[log.rfind(b"\n", 0, at) + 1 : end].decode().split("\t")
            if action in EDITING_ACTIONS and datetime.fromisoformat(when).timestamp() > since and user != "anonymous":
                edits.append(Edit(user, tuple("".join(each.split()) for each in arguments)))
    return edits


def _read_log_tail(data: Path, folder: Path) -> bytes:
    with suppress(OSError, UserError):
        if (path := annotation_log(data, folder)) and path.is_file():
            with path.open("rb") as file:
                file.seek(max(0, path.stat().st_size - _TAIL))
                return file.read()
    return b""
