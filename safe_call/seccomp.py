"""Seccomp: a filter that the kernel runs on each system call of a process.

The filter is assembled here because libseccomp is compiled code: it cannot travel in a bundle,
and a jail need not have it.
"""

import ctypes
import errno
import os
import struct
from collections.abc import Iterable, Mapping

from safe_call import kernel

Rule = list[bytes]
"""Instructions that decide on one system call. Every path through them returns a verdict."""

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER, _PROCESSOR, _ARGUMENTS = 0, 4, 16
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_FILTER_MODE = 2
_WORD = 0xFFFFFFFF
_INSTRUCTION = struct.Struct("=HBBI")

# Each processor's name in a filter, and its column in `_NUMBERS`.
_PROCESSORS = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1), "riscv64": (0xC00000F3, 1)}

# fmt: off
_NUMBERS: dict[str, tuple[int, int | None]] = {
    "add_key": (248, 217), "bpf": (321, 280), "chmod": (90, None), "chown": (92, None),
    "clone": (56, 220), "fallocate": (285, 47), "fchmod": (91, 52), "fchmodat": (268, 53),
    "fchown": (93, 55), "fchownat": (260, 54), "fcntl": (72, 25), "fremovexattr": (199, 16),
    "fsetxattr": (190, 7), "ioctl": (16, 29), "ioprio_set": (251, 30), "keyctl": (250, 219),
    "kill": (62, 129), "lchown": (94, None), "link": (86, None), "linkat": (265, 37),
    "lremovexattr": (198, 15), "lsetxattr": (189, 6), "memfd_create": (319, 279),
    "mknod": (133, None), "mknodat": (259, 33), "mq_open": (240, 180), "msgget": (68, 186),
    "open": (2, None), "openat": (257, 56), "perf_event_open": (298, 241), "prctl": (157, 167),
    "prlimit64": (302, 261), "process_vm_readv": (310, 270), "process_vm_writev": (311, 271),
    "ptrace": (101, 117), "removexattr": (197, 14), "request_key": (249, 218),
    "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240),
    "sched_setaffinity": (203, 122), "sched_setattr": (314, 274), "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119), "semget": (64, 190), "setns": (308, 268),
    "setpgid": (109, 154), "setpriority": (141, 140), "setsid": (112, 157), "setxattr": (188, 5),
    "shmat": (30, 196), "shmget": (29, 194), "socket": (41, 198), "socketpair": (53, 199),
    "symlink": (88, None), "symlinkat": (266, 36), "tgkill": (234, 131), "tkill": (200, 130),
    "truncate": (76, 45), "unshare": (272, 97), "userfaultfd": (323, 282),
}
# fmt: on

_FIRST_RECENT_CALL = 424
"""Calls from Linux 5.1 on (io_uring, pidfds, clone3) would bypass the rules for the older ones.
They seem not to exist, so that the C library uses the older ones."""
_CLOSE_RANGE = 436
"""The one exception. Without it `posix_spawn` needs a part of /proc that a worker cannot read."""


def available() -> bool:
    if os.uname().machine not in _PROCESSORS or struct.calcsize("P") != 8:
        return False
    try:
        kernel.prctl(kernel.SET_SECCOMP, _FILTER_MODE)
    except OSError as error:
        return error.errno == errno.EFAULT  # It got as far as looking for the filter.
    return False


def answer(error: int) -> Rule:
    """Skip the call and report this error number; 0 reports success."""
    return [_instruction(_RETURN, _ERRNO | error)]


def allow_if(argument: int, values: Iterable[int], mask: int = _WORD) -> Rule:
    return _on_argument(argument, list(values), mask, _ALLOW, _ERRNO | errno.EPERM)


def deny_if(argument: int, values: Iterable[int], mask: int = _WORD) -> Rule:
    return _on_argument(argument, list(values), mask, _ERRNO | errno.EPERM, _ALLOW)


def assemble(rules: Mapping[str, Rule]) -> bytes:
    _, column = _PROCESSORS[os.uname().machine]
    program = []
    for name, rule in rules.items():
        if (number := _NUMBERS[name][column]) is not None:
            program += [_instruction(_IF_EQUAL, number, skip_if_false=len(rule)), *rule]
    return b"".join(program)


def install(rules: bytes) -> None:
    """Bind this process and its children to the rules. Older calls without one are allowed."""
    processor, _ = _PROCESSORS[os.uname().machine]
    opening = [
        _instruction(_LOAD, _PROCESSOR),
        _instruction(_IF_EQUAL, processor, skip_if_true=1),
        *answer(errno.ENOSYS),
        _instruction(_LOAD, _NUMBER),
        _instruction(_IF_EQUAL, _CLOSE_RANGE, skip_if_true=2),
        _instruction(_IF_AT_LEAST, _FIRST_RECENT_CALL, skip_if_false=1),
        *answer(errno.ENOSYS),
    ]
    program = b"".join([*opening, rules, _instruction(_RETURN, _ALLOW)])
    address = ctypes.c_void_p.from_buffer(ctypes.c_char_p(program)).value
    header = struct.pack("HP", len(program) // _INSTRUCTION.size, address)
    kernel.prctl(kernel.SET_SECCOMP, _FILTER_MODE, header)


def _on_argument(argument: int, values: list[int], mask: int, match: int, other: int) -> Rule:
    """Only the argument's low half is compared: the kernel reads each of these as an `int`."""
    return [
        _instruction(_LOAD, _ARGUMENTS + 8 * argument),
        _instruction(_AND, mask),
        *(
            _instruction(_IF_EQUAL, value & _WORD, skip_if_true=len(values) - index)
            for index, value in enumerate(values)
        ),
        _instruction(_RETURN, other),
        _instruction(_RETURN, match),
    ]


def _instruction(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return _INSTRUCTION.pack(code, skip_if_true, skip_if_false, value)
