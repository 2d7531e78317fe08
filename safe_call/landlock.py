"""Landlock: the kernel's list of the files that a process may touch."""

import os
import stat
import struct
from collections.abc import Iterable
from contextlib import suppress

from safe_call import kernel

Grant = tuple[str, int]
"""A path, and the rights on all that is beneath it."""

# These have the same number on every processor.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 0, 1 << 1, 1 << 2, 1 << 3
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_MOVE, _TRUNCATE = 1 << 13, 1 << 14

READ = _EXECUTE | _READ_FILE | _READ_DIR
WRITE = READ | _WRITE_FILE | _TRUNCATE | _MOVE
WRITE |= _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE
_ON_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE

_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}
_SOCKETS_AND_SIGNALS = 0b11
SCOPES_SIGNALS = 6
"""From this version on, a process can signal only those that it started."""


def version() -> int:
    """The kernel's version of Landlock, or 0 where it has none."""
    try:
        return kernel.call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def grants(paths: Iterable[str], rights: int) -> list[Grant]:
    """One for each of these that exists, however many names it has."""
    found = {}
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)
            allowed = rights if stat.S_ISDIR(status.st_mode) else rights & _ON_FILES
            found[status.st_dev, status.st_ino] = path, allowed
    return list(found.values())


def restrict(granted: Iterable[Grant]) -> None:
    """Leave this process and its children only these."""
    known = (1 << _RIGHTS_BY_VERSION.get(version(), 16)) - 1
    scopes = _SOCKETS_AND_SIGNALS if version() >= SCOPES_SIGNALS else 0
    attributes = struct.pack("=QQQ", known, 0, scopes)
    ruleset = kernel.call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
    for path, rights in granted:
        _allow(ruleset, path, rights & known)
    kernel.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except OSError:
        return
    rule = struct.pack("=Qi", rights, descriptor)
    kernel.call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
    os.close(descriptor)
