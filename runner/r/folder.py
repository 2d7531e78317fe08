"""The files that the judge and the worker both see."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from runner.submission import File, Submission
from safe_call.scratch import Scratch, empty


class Folder:
    def __init__(self, scratch: Scratch, data: Iterable[File]) -> None:
        self.path = scratch.folder
        self._scratch = scratch
        self._data = dict(data)
        self._handed_in: dict[str, bytes] = {}
        self._stamps: dict[str, tuple[int, ...]] = {}

    def hand_in(self, submission: Submission) -> None:
        """Code is written as UTF-8, so that one file can `source()` another."""
        sources = {name: text.encode() for name, text in submission.sources.items()}
        self._handed_in = {**dict(submission.files), **sources}
        empty(self.path)  # Counting the checks may have left files of the teacher's.
        self._fill()

    def reset(self) -> None:
        """Leave no trace of a worker, which must have been stopped."""
        for name in os.listdir(self._scratch.root):
            _remove(os.path.join(self._scratch.root, name))
        ensure(self.path)
        self._fill()

    def _fill(self) -> None:
        for file in self._handed_in.items():
            with suppress(OSError):  # One of the student's names may be the folder of another.
                self._scratch.write([file])
        self._stamps.clear()
        self.restore_data()

    def restore_data(self) -> None:
        """A test may compute what it expects from the teacher's data, so no change to it stays."""
        for name, data in self._data.items():
            path = os.path.join(self.path, name)
            if not _stamp(path) or _stamp(path) != self._stamps.get(name):
                _remove(path)
                with suppress(OSError):
                    self._scratch.write([(name, data)])
                    os.utime(path, (1, 1))  # Any write changes this, however soon it comes.
                self._stamps[name] = _stamp(path)

    def fresh_files(self) -> set[str]:
        """Those that are neither the teacher's data nor left over."""
        given = {os.path.join(self.path, name) for name in self._data}
        return {path for path in _files(self.path) if path not in given and _is_fresh(path)}

    def mark_as_left_over(self, but: Collection[str] = ()) -> None:
        """A test that lists the folder to see what a call wrote overlooks files dated 0."""
        for path in self.fresh_files().difference(but):
            with suppress(OSError):
                os.utime(path, (0, 0))


def ensure(folder: str) -> None:
    """A worker may have removed it, or put a file in its place."""
    if not os.path.isdir(folder):
        _remove(folder)
        os.mkdir(folder)


def _files(top: str) -> Iterator[str]:
    """Unlike `os.walk`, this copes with any depth."""
    pending = [top]
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as scan:
            for entry in scan:
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
                else:
                    yield entry.path


def _is_fresh(path: str) -> bool:
    try:
        return os.stat(path).st_mtime_ns != 0
    except OSError:
        return False


def _stamp(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _remove(path: str) -> None:
    with suppress(OSError):
        if os.path.isdir(path):
            empty(path)
            os.rmdir(path)
        else:
            os.unlink(path)
