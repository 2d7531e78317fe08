"""The folder that a judge and its workers share."""

import os
from collections.abc import Iterable

from safe_call.limits import Limits


class Scratch:
    """`folder` is where the code runs; `temp` takes the home and temporary files of its runtime."""

    def __init__(self, inside: str = "") -> None:
        # Importing `tempfile` would hold up every worker's start by longer than the start takes.
        temporary = inside or os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"
        self.root = os.path.join(os.path.realpath(temporary), f"runner-{os.urandom(8).hex()}")
        self.folder = os.path.join(self.root, "work")
        self.temp = os.path.join(self.root, "tmp")
        os.mkdir(self.root, 0o700)
        os.mkdir(self.folder)
        os.mkdir(self.temp)

    def write(self, files: Iterable[tuple[str, bytes]]) -> None:
        """Put files in `folder`. The caller vouches that their names stay inside it."""
        for name, data in files:
            path = os.path.join(self.folder, name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(data)

    def environment(self) -> dict[str, str]:
        """A worker's whole environment: it inherits only what finds and starts its runtime."""
        inherited = ("PATH", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "SYSTEMROOT")
        return {
            **{name: os.environ[name] for name in inherited if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), self.temp),
            **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
            "LANG": "C.UTF-8",
            "TZ": "UTC",
        }

    def remove(self) -> None:
        """Remove it all. Its workers must have been stopped."""
        if os.path.isdir(self.root):
            empty(self.root)
            os.rmdir(self.root)


def empty(folder: str) -> None:
    """Empty a folder. Unlike `shutil.rmtree`, this copes with any depth and any mode."""
    pending = [folder]
    while pending:
        current = pending.pop()
        with os.scandir(current) as scan:
            entries = list(scan)
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                os.chmod(entry.path, 0o700)
                pending.append(entry.path if current == folder else _moved(entry.path, folder))
            else:
                os.unlink(entry.path)
        if current != folder:
            os.rmdir(current)


def _moved(path: str, folder: str) -> str:
    """Up into the folder, so that no path grows too long."""
    os.rename(path, moved := os.path.join(folder, os.urandom(8).hex()))
    return moved


def overflows(root: str, limits: Limits) -> bool:
    """Whether the folder holds too much, or is nested too deeply to tell."""
    size = count = 0
    pending = [root]
    while pending:
        try:
            with os.scandir(pending.pop()) as scan:
                for entry in scan:
                    count += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if size > limits.disk or count > limits.files:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return False
