"""The scratch folder of one grading, and the workers that run in it."""

import os
from collections.abc import Iterable
from contextlib import suppress

from runner.settings import Settings
from runner.submission import File
from safe_call import scratch
from safe_call.limits import Sandbox
from safe_call.nursery import Nursery
from safe_call.worker import Worker


class Stage:
    def __init__(
        self,
        nursery: Nursery,
        settings: Settings,
        files: Iterable[File],
        data: Iterable[File],
        inside: str = "",
    ) -> None:
        """`data` is the teacher's, and wins over `files`. `inside` is where to make the folder."""
        self.nursery, self.settings = nursery, settings
        self.scratch = scratch.Scratch(inside)
        self._files, self._data = list(files), list(data)
        self._stamps: dict[str, object] = {}
        self._used = False
        self._ahead: Worker | None = None

    def start_ahead(self) -> Worker:
        """Let the next worker confine itself while this process has other things to do."""
        self._ahead = self.worker()
        return self._ahead

    def worker(self) -> Worker:
        """A new worker in a folder as it was at first. The one before must have been stopped."""
        if ahead := self._ahead:
            self._ahead = None
            return ahead
        if self._used:
            os.chdir(self.scratch.root)
            scratch.empty(self.scratch.root)
            os.mkdir(self.scratch.folder)
            os.mkdir(self.scratch.temp)
        self._used = True
        for file in self._files:
            with suppress(OSError):  # A name may be too long, or clash with a folder's.
                self.scratch.write([file])
        self._stamps.clear()
        self.reset()
        root, folder, settings = self.scratch.root, self.scratch.folder, self.settings
        sandbox = Sandbox(root, folder, network=settings.network, limits=settings.limits)
        return self.nursery.worker(sandbox, self.scratch.environment())

    def reset(self) -> None:
        """Go to the folder and put back the data: a test may work out its answers from it.

        Raises `OSError` if a worker has made that impossible.
        """
        os.chdir(self.scratch.folder)
        for file in self._data:
            if self._stamps.get(file.name, False) != _stamp(file.name):
                if os.path.isdir(file.name):
                    scratch.empty(file.name)
                    os.rmdir(file.name)
                self.scratch.write([file])
                os.utime(file.name, (0, 0))  # The clock is too coarse to tell two writes apart.
                self._stamps[file.name] = _stamp(file.name)

    def share(self, file: File) -> None:
        """Make it one of the data files."""
        self._data.append(file)
        self.scratch.write([file])


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
