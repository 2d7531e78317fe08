"""Loading some standard modules at their first use, in a process that grades one submission.

unittest and logging import them for a command line and for messages that a click seldom needs.
"""

import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import LazyLoader

_RARELY_USED = ("argparse", "difflib", "linecache", "pprint", "textwrap")


class _Finder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name in _RARELY_USED else None
        if spec and spec.loader:
            spec.loader = LazyLoader(spec.loader)
        return spec


def start() -> None:
    sys.meta_path.insert(0, _Finder())


def catch_up() -> None:
    """Load them now, while each name that they import still means the standard library's module."""
    for name in _RARELY_USED:
        getattr(sys.modules.get(name), "__file__", None)
