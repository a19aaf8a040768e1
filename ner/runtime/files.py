"""Reading users' text, and replacing files so that no reader ever sees half of one."""

import contextlib
import os
import secrets
import stat
import time
from collections.abc import Callable
from pathlib import Path

from ner.errors import UserError
from ner.messages import Message, Value

_TEMPORARY = ".brat-assist-tmp"
_SAVE_AS_UTF8 = Message("Save it as UTF-8.")


def decode(content: bytes, label: Value, encoding: str = "utf-8", advice: Value = _SAVE_AS_UTF8) -> str:
    """The exact text, with its line ends and any byte-order mark. `label` names the file in the error."""
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise UserError(
            "%(file)s, line %(line)d, is not %(encoding)s text. %(advice)s",
            file=label,
            line=line,
            encoding=encoding.upper(),
            advice=advice,
        ) from None


def write_atomically(
    path: Path,
    content: bytes,
    *,
    like: Path | None = None,
    mode: int = 0o666,
    check: Callable[[], None] | None = None,
    sync: bool = True,
) -> None:
    """Replace or create a file in one step that survives a crash.

    The file keeps its owner, group and mode as far as this user may set them. A new one takes those of `like`, or else
    `mode` less the umask. `check` is called at the last moment, and may raise to leave the file as it is. Without
    `sync` it does not wait for the disk, and a power cut may leave the file empty.
    """
    # Brat and the watcher both pass over names that start with a dot.
    temporary = path.with_name(f".{secrets.token_hex(6)}{_TEMPORARY}")
    try:
        with os.fdopen(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(content)
            file.flush()
            if pattern := next((other for other in (path, like) if other and other.exists()), None):
                _copy_access(pattern.stat(), file.fileno())
            if sync:
                os.fsync(file.fileno())
        if check:
            check()
        temporary.replace(path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise


def remove_leftovers(folder: Path) -> None:
    """Delete the temporary files that killed processes left in a tree. One from the last minute may be in use."""
    with contextlib.suppress(OSError):
        for path in folder.rglob(f".*{_TEMPORARY}"):
            if time.time() - path.stat().st_mtime > 60:
                path.unlink()


def _copy_access(pattern: os.stat_result, descriptor: int) -> None:
    mode = stat.S_IMODE(pattern.st_mode) & (0o666 if stat.S_ISDIR(pattern.st_mode) else 0o7777)
    with contextlib.suppress(PermissionError):
        os.fchown(descriptor, -1, pattern.st_gid)
    try:
        os.fchown(descriptor, pattern.st_uid, -1)
    except PermissionError:
        # The old owner, who may be Brat's user, can now reach the file only through its group.
        mode |= (mode & stat.S_IRWXU) >> 3
    os.fchmod(descriptor, mode)
