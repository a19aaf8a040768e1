"""What a network drive cannot do safely is refused, and what it can is asked for in the way that it needs."""

import fcntl
import os

import pytest

from ner.errors import UserError
from server.locks import Locks
from server.project import Project


def test_lock_is_taken_on_a_file_that_is_open_for_writing(tmp_path, monkeypatch):
    modes = []
    monkeypatch.setattr(fcntl, "flock", lambda file, _: modes.append(fcntl.fcntl(file, fcntl.F_GETFL) & os.O_ACCMODE))
    with Locks(tmp_path).hold("document"):
        assert modes == [os.O_RDWR]


def test_state_on_a_network_drive_is_refused_until_it_is_a_link_to_a_local_disk(tmp_path, monkeypatch):
    mounts, root = tmp_path / "mounts", tmp_path / "our share/project"
    mounts.write_text(f"/dev/sda1 / ext4 rw 0 0\nserver:/x {tmp_path}/our\\040share nfs4 rw 0 0\n")
    monkeypatch.setattr("server.storage.mounts.MOUNTS", mounts)
    with pytest.raises(UserError, match=r"network drive \(nfs4\)"):
        Project.create(root)
    assert not root.exists()

    root.mkdir(parents=True)
    (tmp_path / "local").mkdir()
    (root / "state").symlink_to(tmp_path / "local")
    with Project.create(root):
        assert (tmp_path / "local/ledger.sqlite").exists()

    (root / "state").unlink()
    with pytest.raises(UserError, match="network drive"):
        Project(root)
