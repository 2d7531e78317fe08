"""A clean Python process from which workers are forked.

It is started by an exec with an empty environment, so it has never held a test or a key. Its own
modules reach it over a socket: a worker cannot read this package's folder, and a bundle has none.
"""

import marshal
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.util import find_spec

from safe_call import host, launch
from safe_call.limits import HostError, Sandbox
from safe_call.worker import Worker

_BOOT = """
import marshal, sys
from _frozen_importlib import ModuleSpec
sys.path[:], modules, entry = marshal.loads(open({source!r}, "rb", closefd={close}).read())

class Carried:
    def find_spec(name, path, target=None):
        return ModuleSpec(name, Carried, is_package=True) if name in modules else None
    def create_module(spec):
        return None
    def exec_module(module):
        exec(modules[module.__name__], vars(module))

sys.meta_path.insert(0, Carried)
__import__(entry, fromlist=["main"]).main()
"""
_CONTROL = 3  # As in `forks`, which only a nursery imports.
_FORKING = ("child", "confinement", "forks", "kernel", "landlock", "limits", "seccomp")
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1"}


class Nursery:
    """Starts workers that run `main()` of the module `entry`.

    `modules` names all of this project that they import, packages too, besides `safe_call.line`.
    """

    def __init__(self, entry: str, modules: Sequence[str]) -> None:
        self._entry = entry
        self._modules = ["safe_call", "safe_call.line", entry, *modules]
        self._pid = 0
        if host.has_seccomp():
            self._start()

    def tell(self, order: bytes) -> None:
        """Send a packet that `entry` reads from `forks.CONTROL` while it is being imported."""
        self._control.send(order)

    def worker(self, sandbox: Sandbox, environment: Mapping[str, str]) -> Worker:
        """A new worker, which may read Python and its packages besides what the sandbox names.

        Each `environment` must set the same variables: a worker keeps those of the first.
        """
        prefixes = host.runtime_under(sys.prefix, sys.base_prefix)
        sandbox = sandbox._replace(runtime=(*sandbox.runtime, *prefixes, *_search_path()))
        environment = {**environment, **_ENVIRONMENT}
        if self._pid:
            return launch.over_pipes(partial(self._fork, sandbox, environment), sandbox)
        code = os.path.join(sandbox.root, "worker.code")
        with open(code, "wb") as file:
            file.write(_carry(self._modules, self._entry))
        return launch.program(_command(code), environment, sandbox)

    def close(self) -> None:
        """Its workers must have been stopped."""
        if self._pid:
            os.kill(self._pid, 9)
            os.waitpid(self._pid, 0)
            self._control.close()
            self._pid = 0

    def _start(self) -> None:
        import _socket  # `socket` takes as long to import as a whole worker does to start.

        self._control, theirs = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        code, ours = _socket.socketpair()
        inherited = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
        self._pid = os.posix_spawn(
            sys.executable,
            [*_command(0), self._entry],
            {**inherited, **_ENVIRONMENT, "LANG": "C.UTF-8", "TZ": "UTC"},
            file_actions=[
                (os.POSIX_SPAWN_DUP2, code.fileno(), 0),
                (os.POSIX_SPAWN_DUP2, theirs.fileno(), _CONTROL),
                (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
                (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
            ],
        )
        theirs.close()
        code.close()
        forking = [f"safe_call.{name}" for name in _FORKING]
        ours.sendall(_carry([*self._modules, *forking], "safe_call.forks"))
        ours.close()

    def _fork(
        self, sandbox: Sandbox, environment: Mapping[str, str], pipes: Sequence[int]
    ) -> tuple[int, Callable[[], int]]:
        plain = (*sandbox[:-1], tuple(sandbox.limits))
        pid = self._ask((plain, dict(environment)), pipes)
        return pid, partial(self._ask, pid)

    def _ask(self, request: object, descriptors: Sequence[int] = ()) -> int:
        from _socket import SCM_RIGHTS, SOL_SOCKET

        rights = b"".join(each.to_bytes(4, sys.byteorder) for each in descriptors)
        try:
            message = marshal.dumps(request)  # type: ignore[arg-type]
            self._control.sendmsg([message], [(SOL_SOCKET, SCM_RIGHTS, rights)])
            return int(self._control.recv(32))
        except (OSError, ValueError) as error:
            raise HostError("Python could not start a worker") from error


def _command(source: int | str) -> list[str]:
    boot = _BOOT.format(source=source, close=source != 0)
    return [sys.executable, "-S", "-c", boot]


def _search_path() -> list[str]:
    """The standard library and installed packages, but no folder that may hold a course."""
    library = os.path.dirname(os.__file__)
    return [
        path
        for path in sys.path
        if os.path.basename(path) in ("site-packages", "dist-packages", "lib-dynload", "DLLs")
        or path == library
    ]


def _carry(modules: Sequence[str], entry: str) -> bytes:
    specs = filter(None, map(find_spec, modules))
    code = {spec.name: spec.loader.get_code(spec.name) for spec in specs}  # type: ignore[union-attr]
    return marshal.dumps((_search_path(), code, entry))
