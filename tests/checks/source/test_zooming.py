import pytest

HELPER = "def g(a): return sorted(a)\n"


@pytest.mark.parametrize(
    "pattern, answer, matches",
    [
        ("15 * math.sin(_)", "import math as m\nx = (15)*((m.sin( 1 )))", True),
        ("math.sin(_)", "from math import sin as s\ns(1)", True),
        ("math.sin(_)", "from math import *\nsin(1)", True),
        ("sin(_)", "from math import cos as sin\nsin(1)", False),
        ("round(_, 2)", "round(ndigits=2, number=1.5)", True),
        ("round(_, ndigits=2)", "round(1.5, 2)", True),
        ("round(_)", "round(1.5, ndigits=2)", False),
        ("round(...)", "round(1.5, ndigits=2)", True),
        ("f(1, b=2)", "def f(a, b): pass\nf(b=2, a=1)", True),
        ("f(1, 2)", "def f(a, b): pass\nf(b=1, a=2)", False),
        ("_.split(',')", "'a'.split(sep=',')", True),
        ("print(..., _key_='')", "print(1, 2, end='')", True),
        ("_x_ = _x_ + 1", "a = 0\na = a + 1", True),
        ("_x_ = _x_ + 1", "a = 0\nb = a + 1", False),
        ("x = 1", "x: int = 1", True),
        ("x = 1", "x = True", False),
        ("x = 1", "# x = 1\n'x = 1'\nif False:\n    x = 1", False),
        ("for _ in range(len(_)):", "for i in range(len('a')):\n    i\n    i", True),
        ("_t_ = 0\n...\nfor _ in _:\n    _t_ += _", "t = 0\nu = 1\nfor i in []:\n    t += i", True),
        ("def _(*_):\n    ...\n    return _", "def f(a: int, b):\n    'doc'\n    return a", True),
        ("import os", "from os import path", True),
    ],
)
def test_patterns(one, pattern, answer, matches):
    check = one(f"code().require({pattern!r})", answer)
    assert check.status == ("passed" if matches else "failed")


@pytest.mark.parametrize(
    "demand, answer, passes",
    [
        ("forbid_call('sorted')", HELPER + "def f(a): return g(a)", False),
        ("forbid_call('sorted')", HELPER + "def f(a): return a", True),
        ("forbid_call('sorted')", "s = sorted\ndef f(a): return s(a)", False),
        ("forbid_call('sorted')", "def f(a, sorted=sorted): return sorted(a)", False),
        ("forbid_call('sorted')", "from builtins import sorted as s\ndef f(a): return s(a)", False),
        ("forbid_call('sorted')", "def f(a): return eval('sor' + 'ted')(a)", False),
        ("forbid_call('sorted')", "from other import g\ndef f(a): return g(a)", False),
        ("forbid_call('sum')", "def f(a):\n    sum = 0\n    return sum", True),
        ("forbid_call('sum')", "def sum(a): return 0\ndef f(a): return sum(a)", True),
        ("forbid_call('sum')", "def f(a): return 0\nf = sum", False),
        ("forbid_call('sum')", "def f(a): return 0\nif 1 < 2:\n def f(a): return sum(a)", False),
        ("forbid_call('sum')", "s: object = sum\ndef f(a): return s(a)", False),
        ("forbid_call('sum')", "for s in [sum]: pass\ndef f(a): return s(a)", False),
        ("forbid_call('sum')", "if __name__ != '__main__': s = sum\ndef f(a): return s(a)", False),
        ("forbid_call('sum')", "d = []\nd.append(sum)\ndef f(a): return d[0](a)", False),
        ("forbid_call('sum')", "def g():\n global s\n s = sum\ndef f(a): return s(a)", False),
        ("forbid_call('sum')", "def f(a):\n t = a.t\n return t\nt = sum([1])", True),
        ("forbid_call('count')", "def f(a):\n a.count = 0\n return a.count", True),
        ("forbid_call('sort')", "def f(a): a.sort()", False),
        ("forbid_call('sort')", "def sort(a): a.sort()\ndef f(a): sort(a)", False),
        ("forbid_call('sort')", "def f(a): s = a.sort; s()", False),
        ("forbid_call('pop')", "class f:\n def pop(self): return self.items.pop()", False),
        ("forbid_call('pop')", "class f:\n def pop(self): pass\n def g(self): self.pop()", True),
        ("require_recursion()", "f = lambda n: n and f(n - 1)", True),
        ("require_recursion()", "def f(n): return f(n)\nf = abs", False),
        ("require_recursion()", "def f(n): return f(n)\nfrom other import g as f", False),
        ("loop()", "def g(a):\n for x in a: pass\nf = g", True),
        ("loop()", "import functools\ndef f(a):\n for x in a: pass\nf = functools.cache(f)", True),
        ("forbid_import('os')", "def f(): return __import__('os')", False),
        ("require_call('math.sqrt')", "def sqrt(a): pass\ndef f(a): return sqrt(a)", False),
        ("require_import('math')", "from math import pi\ndef f(): return pi", True),
        ("require_loop()", "def f(a):\n    return 1\n    for x in a: pass", False),
        ("require_loop('while')", "def f(a):\n    for x in a: pass", False),
        ("forbid_loop()", "def f(a): return [x for x in a]", False),
        ("require_recursion()", "def g(n): return f(n)\ndef f(n): return g(n)", True),
        ("require_recursion()", "def f(n): return f(n)\ndef f(n): return 1", False),
        ("forbid_recursion()", "def g(): pass\ndef f(): g(); g()", True),
        (
            "loop().loop().condition.require('b')",
            "def f():\n for x in a:\n  for y in b: pass",
            True,
        ),
        ("branch().otherwise.require('2')", "def f():\n if a: 2\n else: 1", False),
        ("call('round').argument(2).require('3')", "def f(): round(1, ndigits=3)", True),
        ("call('round').argument('ndigits')", "def f(): round(1)", False),
    ],
)
def test_demands(one, demand, answer, passes):
    check = one(f"code().function('f').{demand}", answer, other=HELPER)
    assert check.status == ("passed" if passes else "failed"), check.message


@pytest.mark.parametrize(
    "answer, said",
    [("c = ___(9)", "The blank ___ is not filled in"), ("c = abs(8)", "leave the code around")],
)
def test_blanks(one, answer, said):
    assert said in one("code().blanks('c = ___(9)')", answer).message


def test_what_was_matched_goes_into_the_message_as_it_is(one):
    body = "m = code().find('x = _v_')\nfail_if(m, f\"{m['v']} is {m['v'].value}\", 'braces')"
    check = one(body, "y = 2\nx = '{0} %s {v}' * y")
    assert check.message.startswith("'{0} %s {v}' * y is {0} %s {v}{0} %s {v}\nanswer.py:2:")
    assert (check.line, check.misconception) == (2, "braces")


def test_a_value_is_worked_out_in_the_worker(one):
    body = "import os\nassert code().find('x = _').value != os.getpid()"
    assert one(body, "import os\nx = os.getpid()").status == "passed"


@pytest.mark.parametrize(
    "body, answer, said",
    [
        ("code()", "x = 1" + " + 1" * 300, "too deeply nested"),
        ("style()", "x = 1\n#" + "y" * 200_000, "too long to check"),
        ("code().forbid('[..., 1, ..., 1, ..., 2]')", f"x = {[1] * 900}", "too repetitive"),
        ("style()", "x=1  # noqa\n", "answer.py:1: missing whitespace around operator (E225)"),
        ("style(line_length=5)", "x = 100\n", "line too long"),
    ],
    ids=range(5),
)
def test_limits_and_style(one, body, answer, said):
    check = one(body, answer)
    assert check.status == "failed"
    assert said in check.message


@pytest.mark.parametrize("options", ["ignore='E2, UnusedImport'", "allowed=2"])
def test_style_may_be_lenient(one, options):
    assert one(f"style({options})", "import os\nx=1\n").status == "passed"
