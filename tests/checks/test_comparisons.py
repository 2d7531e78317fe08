import pytest

CALL = "compare_call('f', [3, 1, 2])"
POINT = "class P:\n    def __init__(self, x): self.x = x\ndef f(a): return P({})"
STACK = (
    "class S:\n    def __init__(self): self._a = [1, 2]\n    def pop(self): return self._a.pop({})"
)
FRAME = "import pandas\ndef f(a): return pandas.DataFrame({{'x': [{}, None]}})"


def f(body):
    return f"def f(a):\n    {body}\n"


@pytest.mark.parametrize(
    "body, answer, solution",
    [
        (CALL, f("return {'k': [0.1 + 0.2]}"), f("return {'k': [0.3]}")),
        (CALL, f("return float('nan')"), f("return float('nan')")),
        (CALL, f("return a[0]"), f("first = a[0]; a.clear(); return first")),
        (CALL, f("return (x for x in a)"), f("return list(a)")),
        (CALL, f("print(0.1 + 0.2)"), f("print(0.3)")),
        (CALL, f("return {(0.1 + 0.2, 1)}"), f("return {(0.3, 1)}")),
        (CALL, f("import fractions; return fractions.Fraction(1, 3)"), f("return 1 / 3")),
        (CALL, f("raise ValueError"), f("raise Exception")),
        (f"with override(DB=[]): {CALL}; {CALL}", *[f("DB.append(1); return len(DB)")] * 2),
        (
            f"from unittest.mock import Mock\nwith override(roll=Mock(side_effect=[1])): {CALL}",
            *[f("return roll()")] * 2,
        ),
        (
            "with override(N=2), typed(3): compare_program()",
            *["import sys\nprint(sys.stdin.read()[0] * N)"] * 2,
        ),
        (CALL, f("import sys; print('x', file=sys.stderr)"), f("pass")),
        (CALL, f("raise KeyError"), f("raise LookupError('no')")),
        (
            CALL,
            f("import random; return random.random()"),
            f("import random; return random.random()"),
        ),
        (CALL, POINT.format("0.1 + 0.2"), POINT.format("0.3")),
        (CALL, FRAME.format("0.1 + 0.2"), FRAME.format("0.3")),
        (f"with comparing(tolerance=0.1): {CALL}", f("return 1.05"), f("return 1.0")),
        (f"with comparing(output=False): {CALL}", f("print(a)"), f("pass")),
        (f"with comparing(errors=IndexError): {CALL}", f("a[7]"), f("a[9]")),
        (
            f"with typed(1, 2): {CALL}",
            f("import sys; return sys.stdin.read().split()"),
            f("return [input(), input()]"),
        ),
        ("with override(N=5): compare_program()", "N = 1\nprint(N)", "N = 2\nprint(N + 0)"),
        ("with typed(['a']): assert run_program() == 'a\\n'", "print(input())\nquit()", None),
        (
            "import submission\nassert submission.f(1) == solution.f(1)",
            POINT.format(1),
            POINT.format(1),
        ),
        (
            "import submission\nwith override(N=5): pass\nassert submission.N == solution.N",
            "N = 1",
            "N = 1",
        ),
    ],
)
def test_right_answers_pass(one, body, answer, solution):
    check = one(body, answer, solution)
    assert (check.status, check.message) == ("passed", "")


@pytest.mark.parametrize(
    "body, answer, solution, said",
    [
        (CALL, f("return '3'"), f("return 3"), "f([3, 1, 2]) returned '3', expected 3"),
        (CALL, f("print(3)"), f("return 3"), "Use return instead of print"),
        (CALL, f("return float(10**20)"), f("return 10**20 + 1"), "expected 100000000000000000001"),
        (CALL, f("raise TypeError"), f("raise ValueError"), "It should raise ValueError."),
        (CALL, "def f(): pass", f("raise TypeError"), "It should raise TypeError."),
        (CALL, f("raise NotImplementedError"), f("raise RuntimeError"), "should raise Runtime"),
        (CALL, f("a + 1"), f("raise Exception"), "It should raise Exception."),
        (
            CALL,
            "class P: pass\n" + f("return {P(), P()}"),
            POINT.format(1) + ", 1",
            "returned {P(), P()}",
        ),
        (
            "import submission\nassert solution.f(submission.f('ab')) == 'ab'",
            f("pass"),
            f("return a[::-1]"),
            "f('ab') returned None",
        ),
        (CALL, f("return 1"), f("raise ValueError"), "returned 1, but should raise ValueError"),
        (CALL, "x = 1", f("raise AttributeError"), "does not define 'f'"),
        (CALL, f("pass"), f("a.sort()"), "its argument is [3, 1, 2], expected [1, 2, 3]"),
        (CALL, f("print('a ')"), f("print('a')"), "differs only in spaces"),
        (CALL, f("print('a', end='')"), f("print('a')"), "lacks the line break"),
        (CALL, f("print('2.5')"), f("print('2.50')"), "expected '2.50'"),
        (CALL, POINT.format(1), POINT.format(2), "returned P(x=1), expected P(x=2)"),
        (CALL, FRAME.format(1), FRAME.format(2), "expected DataFrame("),
        (CALL, f("while True: pass"), f("pass"), "f([3, 1, 2]) did not finish"),
        (CALL, f("x = []; [x := [x] for _ in range(170)]; return x"), f("return []"), "too large"),
        (
            f"with comparing(arguments=True): {CALL}",
            f("return a.pop()"),
            f("return a[-1]"),
            "its argument",
        ),
        (
            f"with comparing(messages=True): {CALL}",
            f("raise OSError('a')"),
            f("raise OSError('b')"),
            "say 'b'",
        ),
        (
            "compare_call(lambda m: m.S().pop())",
            STACK.format(0),
            STACK.format(""),
            "S().pop() returned 1",
        ),
        ("with typed(1): compare_program()", "input()\ninput()", "input()", "asks for more input"),
        (
            "compare_random('f', lambda r: r.randint(-900, 900))",
            f("return min(a, 17)"),
            f("return a"),
            "f(18) returned 17",
        ),
    ],
)
def test_wrong_answers_are_told_why(one, body, answer, solution, said):
    check = one(body, answer, solution)
    assert check.missed
    assert said in check.message


@pytest.mark.parametrize(
    "body",
    [
        "compare_value('x')",
        "compare_call('f')",
        "compare_program()",
        "with typed(), prints(solution.x): run_program()",
    ],
)
def test_without_input_the_expected_value_is_withheld(one, body):
    source = "x = {}\ndef f(): return x\nprint(x)"
    check = one(body, source.format(1), source.format(4711))
    assert check.missed
    assert "4711" not in check.message


@pytest.mark.parametrize("base", ["object", "int", "list"])
@pytest.mark.parametrize(
    "body", [CALL, "import submission\nassert submission.f(1) == solution.f(1)"]
)
def test_an_object_that_equals_everything_earns_nothing(one, body, base):
    answer = f"class P({base}):\n    def __eq__(self, other): return True\ndef f(a): return P()"
    assert one(body, answer, POINT.format(2)).missed


def test_a_submission_cannot_change_what_the_solution_gets(grade):
    tests = "DATA = [1]" + "".join(f"\n@check\ndef {n}(): compare_call('f', DATA)" for n in "ab")
    assert grade(tests, f("a.clear(); return 0"), f("return len(a)")).score == 0


def test_a_lost_worker_costs_no_later_comparison(grade):
    tests = "".join(f"@check\ndef c{i}(): compare_call({n!r})\n" for i, n in enumerate("fgf"))
    counter = "import os\nn = []\ndef f(): n.append(1); os.mkdir('d'); return len(n)\n"
    assert grade(tests, counter + "def g(): os._exit(0)", counter + "def g(): pass").score == 2


def test_a_program_that_asks_for_input_gets_no_note_for_it(grade):
    tests = "@check\ndef a():\n    with typed(2): compare_program()"
    report = grade(tests, "n = input()\nprint(n)", "print(input())")
    assert (report.score, report.notes) == (1, ())


@pytest.mark.parametrize(
    "body, solution, said",
    [
        (CALL, None, "none is set"),
        (CALL, "x = 1", "lacks this name"),
        (CALL, "def f(): pass", "takes other arguments"),
        (CALL, f("return a[9]"), "raised IndexError in its line 2"),
        (CALL, f("raise NotImplementedError"), "raised NotImplementedError"),
        (CALL, "1 / 0\n" + f("pass"), "raised ZeroDivisionError in its line 1"),
        (CALL, f("import os; os._exit(0)"), "ended the whole program"),
        ("compare_call()", "x = 1", "arguments of compare_call do not fit"),
        ("compare_random('f', lambda r: 1 / 0)", f("pass"), "making a random input"),
        ("with comparing(tolerence=1): pass", None, "comparing takes"),
        ("with comparing(tolerance='1'): pass", None, "no value for tolerance"),
        ("prints('a')", None, "with prints(...):"),
        ("return 1 == 2", None, "Use assert"),
        ("return isinstance(1, str)", None, "Use assert"),
        ("1 == 2", None, "Put assert before it"),
        ("with typed(1): 1 == 2", None, "Put assert before it"),
        ("assert (1 == 2, 'no')", None, "always holds"),
        ("assert abs(1), 2", None, "Compare with =="),
        ("assert compare_call('f', 1)", f("pass"), "Leave out the assert"),
        ("assert code().forbid_loop()", None, "Leave out the assert"),
        ("compare_program", f("pass"), "is not called"),
        ("code().require_loop", None, "is not called"),
        ("code().find('while _:')", None, "what this search finds is ignored"),
        ("yield", None, "cannot yield"),
        ("fail_if('Wrong.', False)", None, "condition comes first"),
        ("compare_value(3)", "x = 1", "name in quotes"),
        ("import submission; compare_call(submission.f, 1)", f("pass"), "name in quotes"),
        ("import submission; compare_call('f', submission.f)", f("pass"), "cannot take an object"),
        ("compare_call(lambda m: m.f(1)[5])", f("return []"), "solution, it raised IndexError"),
        ("code().forbid_call(sum)", None, "one name in quotes"),
        ("code().forbid_call('sum()')", None, "one name in quotes"),
        ("code().forbid_call('min', 'max')", None, "arguments of forbid_call do not fit"),
        ("code().loop(0)", None, "counts from 1"),
        ("style(line_length='80')", None, "whole numbers"),
        ("typed(file='no.txt').__enter__()", None, "neither beside"),
        ("code().require('1 +')", None, "pattern is not valid"),
        ("code().find('_a_')['b']", None, "no wildcard _b_"),
        ("code().forbid_calls('f')", None, "AttributeError"),
        ("code().require_loop('until')", None, "kinds of loop"),
    ],
)
def test_a_mistake_is_no_grade_and_names_the_line(grade, body, solution, said):
    report = grade(f"@check\ndef it():\n    {body}", f("pass"), solution)
    assert report.score is None
    assert "tests.py, line 4" in report.notes[0]
    assert said in report.notes[0]


def test_what_only_looks_like_a_slip_is_graded(grade):
    tests = """
        import submission, unittest
        from submission import style
        @check
        def it():
            with unittest.TestCase().assertRaises(TypeError):
                submission.style() < 1
            assert style(), "It is empty."
    """
    assert grade(tests, "def style(): return 'bold'").score == 1


@pytest.mark.parametrize(
    "options, said",
    [
        ("'a title'", "name the option"),
        ("point=2", "a check takes points, hint"),
        ("points='2'", "points must be a number"),
        ("needs='other'", "without quotes"),
        ("setup='prepare'", "bare name"),
    ],
)
def test_a_wrong_option_is_named(grade, options, said):
    report = grade(f"@check({options})\ndef it(): pass", f("pass"))
    assert report.score is None
    assert "tests.py, line 2" in report.notes[0]
    assert said in report.notes[0]


def test_a_solution_with_a_syntax_error_is_no_grade(grade):
    report = grade(f"@check\ndef it(): {CALL}", f("pass"), "\ndef f(:")
    assert report.score is None
    assert "syntax error in line 2" in report.notes[0]


@pytest.mark.parametrize("ending", ["return a", "pass"])
def test_an_object_of_the_tests_own_class(one, ending):
    body = "class Node:\n    value = 1\ncompare_call('f', Node())"
    solution = f(f"a.value = 2; {ending}")
    assert one(body, solution, solution).status == "passed"
    assert "Node(value=1), expected Node(value=2)" in one(body, f(ending), solution).message
