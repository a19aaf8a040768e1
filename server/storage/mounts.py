"""Telling a network drive from a local disk. SQLite's write-ahead log needs a local one."""

import os
import re
from pathlib import Path

#: Linux's list of mounts, in the format of fstab(5). Other systems have none, and are not checked.
MOUNTS = Path("/proc/self/mounts")
_NETWORK = frozenset(
    {
        *("nfs", "nfs4", "cifs", "smb3", "afs", "ceph", "lustre"),
        *("fuse.ceph-fuse", "fuse.glusterfs", "fuse.rclone", "fuse.s3fs", "fuse.sshfs"),
    }
)


def network_file_system(path: Path) -> str | None:
    """The type of the file system that holds a resolved path, if it is reached over a network."""
    kinds = {}
    for line in MOUNTS.read_bytes().splitlines() if MOUNTS.exists() else ():
        _, escaped, kind, *_ = line.split(b" ")
        point = re.sub(rb"\\([0-7]{3})", lambda octal: bytes([int(octal[1], 8)]), escaped)
        kinds[Path(os.fsdecode(point))] = os.fsdecode(kind)  # A later mount hides an earlier one.
    nearest = next((kinds[folder] for folder in (path, *path.parents) if folder in kinds), None)
    return nearest if nearest in _NETWORK else None
