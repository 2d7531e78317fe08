"""What a worker gives up before it runs untrusted code. It needs no privileges, and is for good."""

import errno
import os
import resource
from contextlib import suppress
from functools import cache

from safe_call import kernel, landlock, seccomp
from safe_call.limits import MIB, Limits, Sandbox

# Not all of /usr or /etc: applications, and so test files, are put in /usr/src, and keys in /etc.
# fmt: off
_SYSTEM = (
    "/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share",
    "/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/share",
    "/etc/fonts", "/etc/group", "/etc/ld.so.cache", "/etc/localtime", "/etc/matplotlibrc",
    "/etc/mime.types", "/etc/nsswitch.conf", "/etc/papersize", "/etc/passwd", "/etc/R",
    "/etc/timezone", "/etc/hosts", "/etc/resolv.conf", "/etc/ssl/certs", "/etc/ssl/openssl.cnf",
    "/etc/pki/ca-trust", "/var/cache/fontconfig", "/dev/random", "/dev/urandom", "/dev/zero",
    "/proc/cpuinfo", "/proc/meminfo", "/proc/self", "/sys/devices/system/cpu",
)

_DENIED = (
    # Other processes' memory, and their share of the machine.
    "ptrace", "process_vm_readv", "process_vm_writev", "perf_event_open", "setpriority",
    "sched_setattr", "sched_setparam", "sched_setscheduler", "ioprio_set",
    # Leaving the process group, which is how all of a worker's processes are ended at once.
    "setsid", "setpgid", "setns", "unshare",
    # Files that would lead the judge elsewhere, or block it.
    "link", "linkat", "symlink", "symlinkat", "mknod", "mknodat",
    # Memory that no process is charged for, or that outlives the worker.
    "memfd_create", "shmget", "shmat", "semget", "msgget", "mq_open", "add_key", "request_key",
    "keyctl",
    "truncate", "bpf", "userfaultfd",
)
_UNSUPPORTED = (
    "fallocate", "setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr",
    "fremovexattr",
)
# fmt: on

# Landlock does not cover modes and owners, and without Landlock a mode is the only lock there is.
# Copying a file sets its mode, so these pretend to work.
_IGNORED = ("chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat")
_SIGNALLING = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")

_AF_INET, _AF_INET6, _SOCK_STREAM, _SOCKET_TYPE = 2, 10, 1, 0xF
_CLONE_PARENT, _CLONE_NEWUSER = 0x8000, 0x10000000
_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE = 8, 15, 1024
_FIOSETOWN, _SIOCSPGRP, _TIOCSTI, _FS_IOC_SETFLAGS = 0x8901, 0x8902, 0x5412, 0x40086602

_RESERVED_MEMORY = 512 * MIB
"""Room for what R, BLAS and thread stacks reserve and never touch. The supervisor holds the
worker to its real limit; this one makes an absurd allocation fail at once."""


def prepare(sandbox: Sandbox) -> None:
    """Work out, once for all forks of this process, what `confine` will need in each."""
    _readable(sandbox.runtime)
    _rules(sandbox.network)


def confine(sandbox: Sandbox) -> None:
    """Confine this process, which must lead its own session and have a single thread."""
    _set_limits(sandbox.limits)
    kernel.prctl(kernel.SET_CHILD_SUBREAPER, 1)  # Its orphans stay below it, and are counted.
    kernel.prctl(kernel.SET_NO_NEW_PRIVILEGES, 1)
    if version := landlock.version():
        writable = landlock.grants((sandbox.root, os.devnull), landlock.WRITE)
        landlock.restrict([*_readable(sandbox.runtime), *writable])
    kernel.drop_capabilities()
    signals = _signals_to_itself() if version < landlock.SCOPES_SIGNALS else b""
    seccomp.install(_rules(sandbox.network) + signals)


def _set_limits(limits: Limits) -> None:
    wanted = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_DATA: limits.memory + _RESERVED_MEMORY,
        resource.RLIMIT_FSIZE: limits.file_size,
    }
    with suppress(OSError), open("/proc/loadavg", "rb", buffering=0) as load:
        # This limit counts all of the user's threads, which are at most all of the machine's.
        threads = int(load.read().split()[3].partition(b"/")[2])
        wanted[resource.RLIMIT_NPROC] = threads + 4 * limits.processes
    for kind, value in wanted.items():
        _, ceiling = resource.getrlimit(kind)
        allowed = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
        resource.setrlimit(kind, (allowed, allowed))
    with suppress(OSError), open("/proc/self/oom_score_adj", "wb", buffering=0) as score:
        score.write(b"1000")  # A container that runs out of memory ends the worker, not the judge.


@cache
def _readable(runtime: tuple[str, ...]) -> list[landlock.Grant]:
    return landlock.grants((*_SYSTEM, *runtime), landlock.READ)


@cache
def _rules(network: bool) -> bytes:
    emptying_a_read = os.O_TRUNC | os.O_RDONLY  # Landlock overlooks it before its third version.
    rules = {
        **dict.fromkeys(_DENIED, seccomp.answer(errno.EPERM)),
        **dict.fromkeys(_UNSUPPORTED, seccomp.answer(errno.EOPNOTSUPP)),
        **dict.fromkeys(_IGNORED, seccomp.answer(0)),
        "socket": seccomp.allow_if(0, [_AF_INET, _AF_INET6] if network else []),
        "socketpair": seccomp.allow_if(1, [_SOCK_STREAM], _SOCKET_TYPE),
        "clone": seccomp.allow_if(0, [0], _CLONE_PARENT | _CLONE_NEWUSER),
        "prlimit64": seccomp.allow_if(0, [0]),
        "sched_setaffinity": seccomp.allow_if(0, [0]),
        "prctl": seccomp.deny_if(0, [kernel.SET_PARENT_DEATH_SIGNAL, kernel.SET_CHILD_SUBREAPER]),
        "fcntl": seccomp.deny_if(1, [_F_SETOWN, _F_SETOWN_EX, _F_SETLEASE]),
        "ioctl": seccomp.deny_if(1, [_FIOSETOWN, _SIOCSPGRP, _TIOCSTI, _FS_IOC_SETFLAGS]),
        "open": seccomp.deny_if(1, [emptying_a_read], os.O_TRUNC | os.O_ACCMODE),
        "openat": seccomp.deny_if(2, [emptying_a_read], os.O_TRUNC | os.O_ACCMODE),
    }
    return seccomp.assemble(rules)


def _signals_to_itself() -> bytes:
    itself = seccomp.allow_if(0, [0, os.getpid(), -os.getpid()])
    return seccomp.assemble(dict.fromkeys(_SIGNALLING, itself))
