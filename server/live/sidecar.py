"""Everything that runs under `serve` apart from the web front."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from brat_plugin.host.process import Brat, brat_root
from ner.errors import UserError
from ner.messages import Message
from ner.runtime.files import remove_leftovers
from server.annotation.recovery import recover
from server.faults import EXPECTED_ERRORS, explain
from server.live.runner import Runner
from server.live.watcher import Watcher
from server.locks import Locked, hold_folder
from server.project import Project
from server.training.trainer import WorkerLimits

log = logging.getLogger(__name__)

_UPKEEP_EVERY = 1


class Sidecar:
    """Starts on entering, and leaves no thread or process behind. With `watch_only` it runs no Brat."""

    def __init__(self, project: Project, *, watch_only: bool = False) -> None:
        self.project = project
        checkout = project.root / project.settings.brat if project.settings.brat else None
        self.brat_root: Path | None = None if watch_only else brat_root(checkout)
        self.brat = Brat(self.brat_root, project.data, project.state / "brat") if self.brat_root else None
        self.runners: dict[str, Runner] = {}
        #: What is wrong with the project as a whole, if anything is.
        self.trouble: Message | None = None
        self._watcher = Watcher(project.data, self._on_path_changed)
        self._worker_limits = WorkerLimits()
        self._brat_conf_changed = threading.Event()
        self._folders_changed = threading.Event()
        #: The data directory that is being served, and its descriptor, its lock and its Brat.
        self._data_stat: os.stat_result | None = None
        self._data_resources = ExitStack()
        self._stopping = threading.Event()
        self._syncing = threading.Lock()
        self._pausing = threading.Lock()
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            with self._refusing_second_server():
                stack.enter_context(self.project.locks.hold("serve", wait=False))
            stack.enter_context(self._data_resources)
            stack.callback(self._watcher.stop)
            self._open_data_directory()
            stack.callback(self._stop_runners)
            self._sync_runners()
            upkeep = threading.Thread(target=self._run_upkeep, name="upkeep", daemon=True)
            upkeep.start()
            stack.callback(upkeep.join)
            stack.callback(self._stopping.set)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def runner(self, name: str) -> Runner:
        """The runner of a collection, as the settings now are."""
        self._sync_runners()
        return self.runners[self.project.collection(name).name]

    @contextmanager
    def paused(self, name: str) -> Iterator[None]:
        """Neither suggest nor train in a collection during the block. Its runner then starts afresh."""
        with self._pausing:
            self.runner(name).stop()
            try:
                yield
            finally:
                self._sync_runners(restart=name)

    def _open_data_directory(self) -> None:
        """Lock and watch the folder that is now the data directory, and start Brat on it."""
        data, self._data_stat = self.project.data, None
        self._data_resources.close()
        # While it is open, no later folder can be given its inode number and be mistaken for it.
        descriptor = os.open(data, os.O_RDONLY)
        self._data_resources.callback(os.close, descriptor)
        if self.brat:
            # Another project's Brat would not take our locks. A network drive may be unable to lock a folder.
            with suppress(OSError), self._refusing_second_server():
                self._data_resources.enter_context(hold_folder(data))
            self._data_resources.callback(self.brat.close)
            self.brat.start()
        self._watcher.start()
        self._data_stat = os.fstat(descriptor)

    @contextmanager
    def _refusing_second_server(self) -> Iterator[None]:
        try:
            yield
        except Locked:
            raise UserError(
                "%(folder)s is being served already. Use that server, or stop it first.", folder=self.project.data
            ) from None

    def _follow_folders(self) -> None:
        """Go on when the data directory, or a folder in it, has been replaced by another."""
        if not self.project.data.is_dir():
            raise UserError(
                "The data directory %(folder)s is missing. Put it back; every decision is kept.",
                folder=self.project.data,
            )
        if not (self._data_stat and os.path.samestat(self._data_stat, self.project.data.stat())):
            self._open_data_directory()
        elif self._folders_changed.is_set():
            self._folders_changed.clear()
            self._watcher.start()
        else:
            return
        for runner in self.runners.values():
            runner.rescan()

    def _stop_runners(self) -> None:
        for runner in self.runners.values():
            runner.stop()

    def _sync_runners(self, restart: str = "") -> None:
        with self._syncing:
            collections = self.project.collections
            for name, runner in self.runners.items():
                if name not in collections or name == restart:
                    runner.stop()
                elif runner.collection is not collections[name]:
                    runner.reconfigure(collections[name])
            kept = {name: runner for name, runner in self.runners.items() if name != restart}
            self.runners = {
                name: kept.get(name) or Runner(collection, lambda: self._watcher.is_running, self._worker_limits)
                for name, collection in collections.items()
            }

    def _on_path_changed(self, path: str, is_folder: bool) -> None:
        if is_folder:
            self._folders_changed.set()
        if path.endswith(".conf") or is_folder:
            self._brat_conf_changed.set()
        for name, runner in self.runners.items():
            inside = path.startswith(f"{name}/")
            if is_folder and (inside or f"{name}/".startswith(f"{path}/")):
                runner.rescan()
            elif inside and path.endswith((".txt", ".ann")):
                runner.notice([path[len(name) + 1 : -4]])

    def _run_upkeep(self) -> None:
        """Follow the settings, the folders and Brat's configuration, and back the ledger up. A fault is reported."""
        remove_leftovers(self.project.data)
        while not self._stopping.wait(_UPKEEP_EVERY):
            try:
                self._follow_folders()
                if self._brat_conf_changed.is_set() and self.brat:
                    self._brat_conf_changed.clear()
                    self.brat.restart()
                self.project.ledger.back_up()
                self.project.reload()
                self._sync_runners()
                recover(self.project)  # A command may have been killed.
                self.trouble = None
            except EXPECTED_ERRORS as error:
                if (trouble := explain(error)) != self.trouble:
                    self.trouble = trouble
                    log.warning("%s", self.trouble)
