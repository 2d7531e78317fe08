"""The code that a bundle carries: the part of the runner that a click uses, and its libraries."""

import marshal
import re
import subprocess
from collections.abc import Iterable, Mapping
from fnmatch import fnmatch
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from runner.errors import NoGrade
from runner.storage import CARRIED

LIB = f"{CARRIED}lib/"

# fmt: off
_ALWAYS = (
    "runner/*.py", "safe_call/*.py", "charset_normalizer/*.py", "adapters/__init__.py",
    "adapters/platform.py", "adapters/praktomat.py", "adapters/text.py", "adapters/vpl.py",
)
_FOR = {
    "python": ("runner/python/**/*", "runner/checks/**/*", "safe_call/python/**/*"),
    "r": ("runner/r/**/*", "safe_call/r/**/*"),
    "cpn": ("runner/cpn/**/*", "lark/**/*", "defusedxml/*.py"),
    "download": ("requests/*.py", "urllib3/**/*.py", "idna/*.py"),
    "pycodestyle": ("pycodestyle.py", "pyflakes/*.py"),
    "pytest": (
        "pytest/*.py", "_pytest/**/*.py", "py.py", "pluggy/*.py", "iniconfig/*.py",
        "packaging/*.py", "exceptiongroup/*.py", "tomli/*.py", "typing_extensions.py",
        "pygments/*.py", "pygments/*/__init__.py", "pygments/*/_mapping.py",
        "pygments/formatters/terminal.py", "pygments/lexers/diff.py", "pygments/lexers/python.py",
    ),
}
_UNUSED = (
    "*.pyc", "*.typed", "safe_call/portable.py", "charset_normalizer/__main__.py",
    "idna/uts46data.py", "urllib3/contrib/emscripten/*", "urllib3/contrib/pyopenssl.py",
    "lark/__pyinstaller/*", "lark/tools/*", "lark/ast_utils.py", "lark/reconstruct.py",
    "lark/tree_*.py", "lark/grammars/*", "lark/indenter.py", "runner/cpn/course.py",
    "defusedxml/cElementTree.py", "defusedxml/expat*.py", "defusedxml/*dom.py",
    "defusedxml/lxml.py", "defusedxml/sax.py", "defusedxml/xmlrpc.py",
)
# fmt: on
_OURS = ("runner", "safe_call", "adapters")
_LICENCE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)[^/]*$", re.IGNORECASE)

# Run by the Python that the bytecode is for.
_COMPILE = """
import importlib.util, marshal, sys
sources = marshal.loads(sys.stdin.buffer.read())
suffix = "." + importlib.util.MAGIC_NUMBER.hex()
sys.stdout.buffer.write(marshal.dumps({
    name + suffix: marshal.dumps(compile(source, name, "exec", optimize=2))
    for name, source in sources.items()
} if sys.version_info >= (3, 10) else None, 4))
"""


def collect(needs: Iterable[str]) -> dict[str, bytes]:
    """Sources and their data files by location. A need is a language, or a key of `_FOR`."""
    files = {}
    for pattern in (*_ALWAYS, *(each for need in needs for each in _FOR[need])):
        folder = _installed_in(_package(pattern))
        for path in sorted(folder.glob(pattern)):
            name = path.relative_to(folder).as_posix()
            if path.is_file() and not any(fnmatch(name, unused) for unused in _UNUSED):
                files[LIB + name] = path.read_bytes()
    if f"{LIB}requests/__init__.py" in files:
        files[f"{LIB}certifi.py"] = Path(__file__).with_name("certificates.py").read_bytes()
    return files


def bytecode(files: Mapping[str, bytes], python: str) -> dict[str, bytes]:
    """With it a click takes half the time, where the server has that Python's minor version."""
    sources = {name: data for name, data in files.items() if name.endswith(".py")}
    command = [python, "-I", "-X", "no_debug_ranges", "-c", _COMPILE]  # Columns take much room.
    try:
        done = subprocess.run(command, input=marshal.dumps(sources, 2), capture_output=True)
    except OSError as error:
        raise NoGrade(f"{python} cannot be run: {error.strerror}.") from None
    compiled: dict[str, bytes] | None = None if done.returncode else marshal.loads(done.stdout)
    if compiled is None:
        raise NoGrade(f"{python} is not a Python of version 3.10 or newer.")
    return compiled


def notices(files: Iterable[str]) -> str:
    """The licences of the libraries among these files."""
    packages = {_package(name.removeprefix(LIB)) for name in files} - {*_OURS, "certifi", "py"}
    texts = []
    for name in sorted({package.lstrip("_") for package in packages}):
        distribution = metadata.distribution(name)
        texts.append(f"This file includes {name} {distribution.version}, under these terms:")
        licences = (file for file in distribution.files or () if _LICENCE.search(str(file)))
        texts += [file.read_text(encoding="utf-8").strip() for file in licences]
    return "\n\n".join(texts)


def _package(name: str) -> str:
    return name.partition("/")[0].removesuffix(".py")


def _installed_in(package: str) -> Path:
    spec = find_spec(package)
    if not (spec and spec.origin):
        raise NoGrade(f"The package {package} is not installed, and the bundle needs it.")
    return Path(spec.origin).parents[1 if spec.submodule_search_locations else 0]
