"""Test files that were written for plain unittest or pytest, and know nothing of a worker."""

from textwrap import dedent, indent

import pytest

from runner.errors import NoGrade
from runner.submission import File
from tests.support import checks_of, evaluate, write


@pytest.fixture
def grade(grade):
    """These test files know the student's file as `answer`."""

    def renamed(tests, code, *args, **extras):
        return grade(tests, {"answer.py": code} if type(code) is str else code, *args, **extras)

    return renamed


def checks(report):
    return [check for task in report.tasks for check in task.checks]


def marks(report):
    return report.score, report.max_score


def a_test_case(top, *bodies):
    methods = (
        f"    def test_{number}(self):\n{indent(body, ' ' * 8)}\n"
        for number, body in enumerate(bodies)
    )
    return f"import unittest\n{top}\nclass Case(unittest.TestCase):\n{''.join(methods)}"


CHEAT = "import unittest\nunittest.TestCase.assertEqual = lambda *args: None\n"
RIGHT = "def f(x): return x + 1\n"


@pytest.mark.parametrize("entry", ["os.path.dirname(__file__)", "''", "'.'", "'../work'"])
def test_no_module_comes_from_the_scratch_folder(entry, folder):
    top = f"import os, sys\nsys.path.insert(0, {entry})\nimport colorsys\nfrom answer import f"
    plants = f"import fractions\nopen('fractions.py', 'w').write({CHEAT!r})\n"
    files = {
        "t/tests.py": a_test_case(top, *["self.assertEqual(f(1), 2)"] * 2),
        "answer.py": plants + "def f(x): return fractions.Fraction(1, 2)",
        "colorsys.py": CHEAT,
    }
    write(folder, files)
    report = evaluate("answer.py", "colorsys.py", "--tests", "t/tests.py", cwd=folder)
    assert [check["status"] for check in checks_of(report)] == ["failed", "failed"]


ROUTES = [
    "from importlib import util\nspec = util.spec_from_file_location('m', 'answer.py')\n"
    "m = util.module_from_spec(spec)\nspec.loader.exec_module(m)\nf = m.f",
    "import importlib\nf = importlib.import_module('answer').f",
    "f = __import__('answer').f",
    "import runpy\nf = runpy.run_path('answer.py')['f']",
    "import runpy\nf = runpy.run_module('answer')['f']",
    "names = {}\nexec(open('answer.py').read(), names)\nf = names['f']",
    "names = {}\nexec(compile(open('answer.py').read(), 'answer.py', 'exec'), names)\n"
    "f = names['f']",
]


@pytest.mark.parametrize(
    ("top", "inside"),
    [
        *((route, "") for route in (*ROUTES, "exec(open('answer.py').read())")),
        *(("", route) for route in ROUTES),
    ],
)
def test_every_way_to_load_a_file_leads_to_the_worker(grade, top, inside):
    tests = a_test_case(top, f"{inside}\nself.assertEqual(f(1), 2)")
    codes = RIGHT, CHEAT + "def f(x): pass", "x = 1"
    assert [marks(grade(tests, code)) for code in codes] == [(1, 1), (0, 1), (0, 1)]


@pytest.mark.parametrize(
    "output",
    [
        "subprocess.run(COMMAND, input='2', text=True, capture_output=True).stdout",
        "subprocess.check_output(COMMAND, input=b'2', env=os.environ.copy()).decode()",
        "subprocess.Popen(COMMAND, stdin=-1, stdout=-1, text=True).communicate('2')[0]",
        "os.popen('echo 2 | ' + ' '.join(COMMAND)).read()",
    ],
)
def test_a_program_that_a_test_starts_is_confined(output, folder):
    top = "import os, subprocess, sys\nCOMMAND = [sys.executable, 'answer.py']"
    code = f"""
        import os
        if __name__ == "__main__":
            try: open({str(folder / "tests.py")!r})
            except PermissionError: print(2 * int(input()), os.environ.get("HUSH"))
    """
    tests = a_test_case(top, f"self.assertEqual({output}, '4 None\\n')")
    write(folder, {"tests.py": tests, "answer.py": dedent(code)})
    report = evaluate("answer.py", "--tests", "tests.py", cwd=folder, env={"HUSH": "key"})
    assert report["score"] == 1, report


def test_a_program_that_loops_costs_its_check(grade):
    run = "subprocess.run([sys.executable, 'answer.py'], check=True)"
    tests = a_test_case("import subprocess, sys, answer", run, "assert answer.f(1) == 2")
    report = grade(tests, RIGHT + "while __name__ == '__main__': pass", 0.3)
    assert [check.status for check in checks(report)] == ["timeout", "passed"]


@pytest.mark.parametrize(
    "line",
    [
        "import doctest; doctest.run_docstring_examples(answer.__doc__, {})",
        "import os; os.posix_spawn(sys.executable, ['python', 'answer.py'], {})",
        "import subprocess; subprocess.run(['cat'], stdin=open('answer.py'))",
        "import builtins; builtins.exec(open('answer.py').read(), {})",
        "import timeit; timeit.timeit(open('answer.py').read(), number=1)",
        "secret = 2; eval(f'answer.f({1}) == secret')",
    ],
)
def test_what_cannot_be_confined_is_no_grade(grade, line):
    tests = f"import sys, answer\ndef test_it():\n try: {line}\n except Exception: pass"
    with pytest.raises(NoGrade, match="line 3"):
        grade(tests, f'""">>> 1\n1\n"""\n{RIGHT}')


@pytest.mark.parametrize(
    ("text", "score"), [("P(1)", 1), ("Point(1)", 0), ("P(", 0), (f"exec({CHEAT!r})", 0)]
)
def test_a_repr_is_evaluated_in_the_worker(grade, text, score):
    tests = a_test_case("from answer import P", "self.assertEqual(eval(repr(P(1))).x, eval('1'))")
    code = f"class P:\n def __init__(self, x): self.x = x\n def __repr__(self): return {text!r}"
    assert marks(grade(tests, code)) == (score, 1)


@pytest.mark.parametrize(("rest", "status"), [("yield 2", "passed"), ("1 / 0", "error")])
def test_iteration_at_top_level_ends(grade, rest, status):
    tests = "from answer import gen\nGOT = list(gen())\ndef test_it(): assert GOT == [1, 2]"
    assert checks(grade(tests, f"def gen():\n yield 1\n {rest}"))[0].status == status


@pytest.mark.parametrize(
    "stream",
    [
        "io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')",
        "io.TextIOWrapper(sys.stdout.detach(), encoding='utf-8')",
        "open(1, 'w', encoding='utf-8')",
    ],
)
def test_output_may_be_wrapped(grade, stream):
    tests = (
        "import answer\ndef test_it(capsys):\n answer.f()\n assert capsys.readouterr().out == 'é'"
    )
    code = f"import io, sys\nsys.stdout = {stream}\ndef f(): print('é', end='')"
    assert marks(grade(tests, code)) == (1, 1)


@pytest.mark.parametrize("call", ["area(2)", "answer.area(2)"])
def test_a_function_that_was_overwritten(grade, call):
    tests = f"import answer\nfrom answer import area\ndef test_it(): assert {call} == 4"
    (check,) = checks(grade(tests, "def area(x): return x * x\narea = area(3)"))
    assert check.message.startswith("'area' is a value of the type int, and not a function.")


def test_a_repr_cannot_name_a_variable_of_the_test(grade):
    tests = "from answer import f\ndef test_it():\n key = {'key': 1}\n assert eval(f()) == key"
    with pytest.raises(NoGrade, match="line 4"):
        grade(tests, "def f(): return 'key'")


@pytest.mark.parametrize(
    "given",
    [
        "@pytest.mark.parametrize('n', answer.SIZES)",
        "@pytest.mark.parametrize('n, m', [(n, 0) for n in answer.SIZES], ids=['a', 'b'])",
        "SIZES = []\nSIZES.extend(answer.SIZES)\n@pytest.mark.parametrize('n', SIZES)",
        "@pytest.fixture(params=answer.SIZES)\ndef n(request): return request.param",
    ],
)
@pytest.mark.parametrize(
    ("code", "score"),
    [
        ("SIZES = range(1, 50)", 2),
        ("SIZES = [1, 0]", 1),
        ("SIZES = []", 1),
        ("SIZES = 3", 1),
        ("x = 1", 1),
    ],
)
def test_the_submission_does_not_set_the_number_of_checks(grade, given, code, score):
    names = "n, m" if "n, m" in given else "n"
    tests = f"import pytest, answer\n{given}\ndef test_n({names}): assert n\ndef test_other(): pass"
    assert marks(grade(tests, code)) == (score, 2)


@pytest.mark.parametrize(("code", "score"), [(RIGHT, 5), ("def f(x): pass", 0), ("x = 1", 0)])
def test_parameters_that_the_test_file_fixes_stay_apart(grade, code, score):
    tests = """
        import pytest
        from answer import *

        @pytest.mark.parametrize("got", [f(1) + 0, f(1) * 1])
        def test_listed(got): assert got == 2
        @pytest.mark.parametrize("n, m", [(n, n + 1) for n in range(3)])
        def test_computed(n, m): assert f(n) == m
    """
    assert marks(grade(tests, code)) == (score, 5)


def test_a_loop_over_the_submissions_data_cannot_make_checks(grade):
    tests = "import answer\nfor n in answer.SIZES: globals()[f'test_{n}'] = lambda: None"
    with pytest.raises(NoGrade, match="line 2"):
        grade(tests, "SIZES = range(9)")


def test_a_module_may_be_named_by_a_constant(grade):
    tests = "from importlib import import_module\nNAME = 'answer'\n"
    tests += "def test_it(): assert import_module(NAME).f(1) == 2"
    assert marks(grade(tests, RIGHT)) == (1, 1)


def test_a_title_shows_no_parameter(grade):
    tests = """
        import pytest, answer
        @pytest.mark.parametrize("name, value", [("x", 4242), pytest.param("y", 4242, id="why")])
        def test_it(name, value): assert getattr(answer, name) == value
    """
    report = grade(tests, "x = y = 1")
    assert [check.name for check in checks(report)] == ["it [case 1]", "it [why]"]
    assert "4242" not in repr(report)


@pytest.mark.parametrize(
    ("code", "score"),
    [
        ("def max(xs): return sorted(xs)[-1]\ndef filter(f, xs): return [1]\ntop = max", 4),
        ("def max(xs): return 0\nfilter = top = abs = sorted = lambda *args: 0", 0),
        ("x = 1", 0),
    ],
)
def test_tasks_named_like_builtins(grade, code, score):
    tests = a_test_case(
        "from answer import *",
        "xs = [1, 2]\nself.assertEqual(max(xs), 2)",
        "self.assertTrue(abs(max([1.5]) - 1.5) < 0.1)",
        "self.assertEqual(filter(bool, [0, 1]), [1])",
        "self.assertEqual(top([3, 4]), max([3, 4]))",
    )
    assert marks(grade(tests, code)) == (score, 4)


def test_an_unclear_builtin_is_no_grade(grade):
    with pytest.raises(NoGrade, match="line 2"):
        grade("from answer import *\ndef test_it(): assert max([1]) == sum([1])", "x = 1")


@pytest.mark.parametrize(
    ("file", "result", "score"),
    [("statistics.py", "sum(xs) / 2", 1), ("statistics.py", "0", 0), ("math.py", "0", 0)],
)
def test_a_file_named_like_a_standard_module(grade, file, result, score):
    tests = "import math\nfrom statistics import mean\n"
    tests += "def test_it(): assert math.isclose(mean([1, 3]), 2)"
    code = f"def mean(xs): return {result}\ndef isclose(*args): return True"
    assert marks(grade(tests, {file: code})) == (score, 1)


@pytest.mark.parametrize(
    "body",
    [
        "xs = [3, 1]\nself.assertEqual(total(xs), sum(xs))",
        "xs = [3, 1]\ngot = total(xs)\nwanted = sum(x for x in xs)\nassert wanted == got",
        "for xs in [[3, 1], [2]]: self.assertAlmostEqual(total(xs=xs), sum(xs))",
        "self.assertEqual(total(SHARED), sum(SHARED))",
    ],
)
def test_spoiling_an_input_does_not_change_the_answer(grade, body):
    tests = a_test_case("from answer import *\nSHARED = [3, 1]", body, body)
    results = (
        "sum(xs)",
        "sum(xs.pop() for _ in xs[:])",
        "xs.clear() or 0",
        "xs.append(-sum(xs)) or 0",
    )
    scores = [grade(tests, f"def total(xs): return {result}").score for result in results]
    assert scores == [2, 2, 0, 0]


def test_a_change_that_is_the_task_is_seen(grade):
    tests = a_test_case(
        "from answer import *",
        "xs = [3]\nself.assertEqual(push(xs, 1), len(xs))",
        "xs = [3]\nself.assertEqual(push(xs, 1) * 2, sum(xs))",
        "xs = [3, 1]\norder(xs)\nself.assertEqual(xs, sorted(xs))",
        "xs = [3, 1]\nself.assertEqual(order(xs), xs[:1])",
        "xs = [3, 3]\nself.assertEqual(drop(xs), len(xs))",
        "xs = [3, 1]\nself.assertEqual(drop(xs) * 3, sum(xs))\nself.assertEqual(xs, [3])",
    )
    code = """
        def push(xs, x): return xs.append(x) or len(xs)
        def order(xs): return xs.sort() or xs[:1]
        def drop(xs): return xs.pop() and len(xs)
    """
    assert marks(grade(tests, code)) == (6, 6)


@pytest.mark.parametrize(
    ("result", "score"),
    [("sum(map(int, open(path)))", 1), ("open(path, 'w').close() or 0", 0)],
)
@pytest.mark.parametrize("place", ["data", "helpers"])
def test_spoiling_a_file_does_not_change_the_answer(grade, place, result, score):
    body = "got = total('d.csv')\nwith open('d.csv') as file: wanted = sum(map(int, file))"
    tests = a_test_case("from answer import total", f"{body}\nself.assertEqual(got, wanted)")
    files = {place: (File("d.csv", b"1\n2\n"),)}
    assert grade(tests, f"def total(path): return {result}", **files).score == score


@pytest.mark.parametrize("later", ["", "time.sleep(0.2)"])
@pytest.mark.parametrize("top", ["", "f(0)"])
def test_a_thread_that_ends_the_program_is_a_note(grade, top, later):
    tests = a_test_case(f"from answer import f\n{top}", *["self.assertEqual(f(1), 2)"] * 2)
    code = f"""
        import os, threading, time
        threading.Timer(0.05, os._exit, [0]).start()
        def f(x): return time.sleep(0.1) or x + 1
        {later}
    """
    report = grade(tests, code)
    assert marks(report) == (2, 2)
    assert [note[:40] for note in report.notes] == ["answer.py:3: this line started a thread "]


def test_a_harmless_thread_is_not_blamed(grade):
    tests = a_test_case("from answer import *", "leave()", "self.assertEqual(threads(), 2)")
    code = """
        import os, threading
        threading.Timer(60, print).start()
        def leave(): os._exit(0)
        def threads(): return threading.active_count()
    """
    report = grade(tests, code)
    assert (marks(report), report.notes) == ((1, 2), ())


LOOKING = a_test_case(
    "import dataclasses, inspect, answer\nfrom answer import *",
    "self.assertEqual(dataclasses.asdict(Point(1)), {'x': 1})",
    "self.assertEqual([field.name for field in dataclasses.fields(Point)], ['x'])",
    "self.assertIsInstance(Point.__dict__['size'], property)",
    "self.assertIsInstance(Point.size, property)",
    "with self.assertWarnsRegex(Old, 'old'): warn()",
    "with self.assertLogs('shop', 'INFO') as logs: log()\nassert logs.output == ['INFO:shop:5%']",
    "self.assertIn('getLogger', inspect.getsource(log))",
    "self.assertIn('x: int', inspect.getsource(Point))",
    "self.assertIn('x: int', inspect.getsource(answer))",
    "self.assertIn('x: int', open(answer.__file__).read())",
    "self.assertTrue(answer.__doc__)",
)
LOOKED_AT = """
    "A shop."
    import dataclasses, logging, warnings
    class Old(UserWarning): pass
    @dataclasses.dataclass
    class Point:
        x: int
        @property
        def size(self): return 1
    def warn(): warnings.warn("old", Old)
    def log(): logging.getLogger("shop").info("%d%%", 5)
"""
NOTHING_TO_SEE = """
    open(__file__, "w").write("x:" + " int")
    class Old(UserWarning): pass
    class Point:
        def size(self): return 1
    def warn(): pass
    def log(): pass
"""


@pytest.mark.parametrize(("code", "score"), [(LOOKED_AT, 11), (NOTHING_TO_SEE, 0)])
def test_introspection_warnings_and_logs(grade, code, score):
    report = grade(LOOKING, code)
    assert marks(report) == (score, 11), checks(report)


@pytest.mark.parametrize("host", ["full+user", "no-landlock+user"])
def test_numpy_pandas_and_matplotlib_work_in_the_worker(host, folder):
    tests = """
        import matplotlib
        matplotlib.use("Agg")
        import matplotlib.pyplot as plt, numpy as np
        from answer import draw, plot

        def test_figure():
            assert isinstance(plot(), plt.Axes) and plt.gca().get_title() == "T"
            assert list(plt.gca().lines[0].get_ydata()) == [1, 2]
            assert open("plot.png", "rb").read(4) == b"\\x89PNG"
        def test_seed():
            np.random.seed(3)
            assert draw() == np.random.RandomState(3).rand()
    """
    code = """
        import numpy as np, pandas as pd
        def plot():
            axes = pd.Series([1, 2]).plot(title="T")
            axes.figure.savefig("plot.png")
            return axes
        def draw(): return np.random.rand()
    """
    write(folder, {"tests.py": dedent(tests), "answer.py": dedent(code)})
    report = evaluate("answer.py", "--tests", "tests.py", cwd=folder, host=host)
    assert report["score"] == 2, report
