"""Starting R's binary, bare, and giving it its code over the line."""

import pkgutil
import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from safe_call import host, launch
from safe_call.limits import MIB, HostError, Lost, Sandbox
from safe_call.r.installation import Installation
from safe_call.worker import Worker, starting

SHARED = ("line", "packages", "values")
WORKER = (*SHARED, "session", "worker")

_OPTIONS = ("--vanilla", "--no-echo")
_FILES_WANTED_BY_R = 167
_OUTSIDE_VECTORS = 32 * MIB
_MOST_TO_SCAN = 1 << 15
_CALL_OR_COMMENT = re.compile(rb"#[^\r\n]*|(?<![\w.])([\w.]+)\(")


class Heap(NamedTuple):
    """R collects garbage once it holds this many bytes of `vectors`, or this many `cells`."""

    vectors: int
    cells: int = 350_000

    def variables(self, memory: int) -> dict[str, str]:
        """Left to itself, R lets garbage grow past a small limit before it collects any."""
        for_vectors = max(memory - _OUTSIDE_VECTORS, memory // 2, 8 * MIB)
        at_first = min(self.vectors, for_vectors // 4)
        return {"R_VSIZE": str(at_first), "R_MAX_VSIZE": str(for_vectors)}

    @property
    def options(self) -> list[str]:
        return [*_OPTIONS, f"--min-nsize={self.cells}"]


def start(
    r: Installation,
    program: bytes,
    environment: Mapping[str, str],
    sandbox: Sandbox,
    heap: Heap,
    trusted: bool = False,
) -> Worker:
    """Return while R starts and runs the program's `prepare()`. Then `serve` must follow."""
    command = [r.binary, *heap.options, "-e", boot("new.env(parent = baseenv())")]
    environment = {**environment, **r.environment, **heap.variables(sandbox.limits.memory)}
    worker = launch.program(command, environment, sandbox, trusted, _hide_file_limit)
    _post(worker, program + b"prepare(); obey()")
    return worker


def serve(worker: Worker, script: bytes = b"") -> None:
    """Let it answer requests. A worker first loads what it will need for the calls in `script`."""
    text = script[:_MOST_TO_SCAN].replace(b"\0", b"")  # It may be UTF-16.
    names = b" ".join(sorted(set(_CALL_OR_COMMENT.findall(text))))
    _post(worker, b"preload('%s'); serve()" % names if names else b"serve()")


def boot(place: str) -> str:
    """`boot.R` as one line, to run in the environment that the expression `place` gives."""
    lines = code("safe_call.r", "boot").decode().splitlines()
    statements = "; ".join(line for line in lines if line and not line.startswith("#"))
    return f"local({{{statements}}}, {place})"


@cache
def code(package: str, *names: str) -> bytes:
    return b"".join(pkgutil.get_data(package, f"{name}.R") or b"" for name in names)


def has_few_files() -> bool:
    """As under Praktomat, which allows 128."""
    if not host.has_seccomp():
        return False
    import resource

    return 0 <= resource.getrlimit(resource.RLIMIT_NOFILE)[1] < _FILES_WANTED_BY_R


def _hide_file_limit() -> None:
    """R refuses to start under a low limit, unless it cannot read it. The limit still holds."""
    if has_few_files():
        import resource

        from safe_call import kernel, seccomp

        kernel.prctl(kernel.SET_NO_NEW_PRIVILEGES, 1)
        rule = seccomp.deny_if(1, [resource.RLIMIT_NOFILE])
        seccomp.install(seccomp.assemble({"prlimit64": rule}))


def _post(worker: Worker, message: bytes) -> None:
    try:
        worker.post(message, starting())
    except Lost as lost:
        said = worker.take_output().stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise HostError(f"R could not start ({said or lost.cause})") from None
