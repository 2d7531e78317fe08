import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner import header
from runner.course import code
from runner.course.sections import DIALECTS
from tests.course.courses import build, course, opened, refusal, task
from tests.support import write


def built(folder, language, *others, **cells):
    tasks = [task("a", "f", **cells), *others]
    counts = {each["competency"]: 1 for each in tasks}
    build(course(folder, tasks, counts, language=language), "--solutions")
    return opened(folder, "001")


@pytest.mark.parametrize(
    ("signature", "standard", "tests", "expected"),
    [
        ("function()", "", "x(res)", "res <- f(); x(res)"),
        ("function(a)", "a=1:3", "x(res)", "a <- 1:3; res <- f(a); x(res)"),
        ("function(a)", "", "x(f(1))", "x(f(1))"),
        ("function()", "", "# @CALL@\nx(res)", "res <- f(); # @CALL@\nx(res)"),
        ("function(a)", "", 'a <- 1\n@CALL@\nx("@FNAME@")', 'a <- 1\nres <- f(a)\nx("f")'),
        (
            "function(a,b)",
            'a=c(x=1, y=max(2, 3)), b="p=q, (r"',
            "@STD_PARAMS@\n@CALL@",
            'a <- c(x=1, y=max(2, 3)); b <- "p=q, (r"\nres <- f(a, b)',
        ),
        (
            "function(a, b)",
            "a == 1, 2",
            "@STD_PARAMS@;@CALL@",
            "a <- a == 1; b <- 2;res <- f(a, b)",
        ),
        (
            "function(a, b = 2, na.rm = TRUE, ...)",
            "",
            "@CALL@\nna.rm = FALSE\n@CALL@",
            "res <- f(a)\nna.rm = FALSE\nres <- f(a, na.rm=na.rm)",
        ),
        ("", "", "@IF_FUN g@\nx\n@ENDIF@\n@CALL@", "\n\n\nres <- f()"),
    ],
)
def test_placeholders_in_r(tmp_path, signature, standard, tests, expected):
    test_file = built(tmp_path, "r", signature=signature, stdparams=standard, tests=tests)
    assert test_file.tasks == (("f", 1, expected, "tests/a/f.R"),)


@pytest.mark.parametrize(
    ("signature", "standard", "tests", "expected"),
    [
        ("function(a)", "a=1", "def t():\n assert res", "def t():\n a = 1; res = F(a); assert res"),
        ("", "", 'def t():\n "é"\n if res: 1', 'def t():\n "é"; res = F()\n if res: 1'),
        ("", "", "class T:\n def t(s): s(res)", "class T:\n def t(s): res = F(); s(res)"),
        ("def f(a: int, *, b) -> int:", "", "@CALL@", "res = F(a, b=b)"),
        ("*a", "1, 2", "@STD_PARAMS@\n@CALL@", "a = [1, 2]\nres = F(*a)"),
        (
            "a, b=max(1, 2)",
            "",
            "def t(b):\n @CALL@\ndef u():\n @CALL@",
            "def t(b):\n res = F(a, b)\ndef u():\n res = F(a)",
        ),
    ],
)
def test_placeholders_in_python(tmp_path, signature, standard, tests, expected):
    test_file = built(tmp_path, "python", signature=signature, stdparams=standard, tests=tests)
    assert test_file.tasks[0].source == expected.replace("F(", "submission.f(")
    ast.parse(test_file.handout)


@pytest.mark.parametrize(
    ("setting", "written", "meant"),
    [
        ("auto", r'"[^\\\\$]\\\\$"', r'"[^\\$]\\$"'),
        ("auto", r'"\\$\n\""', r'"\\$\n\""'),
        ("auto", r'"\\d\\\\"', r'"\\d\\\\"'),
        ("plain", r'"\\\\$"', r'"\\\\$"'),
    ],
)
def test_backslashes(tmp_path, setting, written, meant):
    write(tmp_path, {"runner.toml": f'backslashes = "{setting}"'})
    assert built(tmp_path, "r", tests=f"@CALL@; {written}").tasks[0].source.endswith(f" {meant}")


def test_conditions_nest_and_apply_to_every_file(tmp_path):
    text = "@IF_FUN g@\nwith_g\n  @IF_FUN h@\nwith_h\n  @ENDIF@\nstill_g\n@ENDIF@\nalways"
    files = {"description": text, "solution": text, "gap": text, "has_gap_body": "X"}
    handout = built(tmp_path, "r", task("b", "g"), **files).handout
    body = "f <- function(){\n  with_g\n  still_g\n  always\n}\nf()\n"
    assert "# with_g\n# still_g\n# always\n" in handout
    assert body in handout
    assert body in (tmp_path / "build/sheet/001/solution.R").read_text()


def test_neither_a_description_nor_a_gap_body_can_start_a_task(tmp_path):
    cells = {"has_gap_body": "x", "no_surrounding_function": "x", "gap": "# Task 3: plot it"}
    handout = built(tmp_path, "r", description="See\nTask 2: again\nEnd of Task 1", **cells).handout
    _, (task_number, text), _ = header.sections(handout)
    assert task_number == 1
    assert "# - Task 2: again\n# - End of Task 1\n# - Task 3: plot it\n" in text


@pytest.mark.parametrize(
    ("language", "tests", "carried"),
    [
        ("r", 'ex() %>% check_object("x") %>% check_equal()', True),
        ("r", 'ex() %>% check_object("x")', False),
        ("r", 'checkTrue(regex(), "ex()") # ex()', False),
        ("python", "def t():\n    assert submission.f() == solution.f()", True),
        ("python", "def t():\n    assert submission.solution(resolution=1)", False),
        ("python", 'def test_solution():\n    "the solution"\n    compare_all(res)', False),
    ],
)
def test_only_tests_that_compare_with_the_solution_carry_it(tmp_path, language, tests, carried):
    assert bool(built(tmp_path, language, tests=tests).solution) == carried


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"tests": "x = 1\nassert (\n"}, "line 2 of tests/a/f.py is not Python"),
        ({"solution": "\n\nreturn 1 +\n"}, "line 3 of solutions/a/f is not Python"),
        ({"solution": "@IF_FUN g@\n"}, "in solutions/a/f, @IF_FUN g@ has no @ENDIF@"),
        ({"tests": "\n@ENDIF@"}, "@ENDIF@ in line 2 has no @IF_FUN@"),
        ({"stdparams": "a=[1, 2"}, "a bracket or a quote is not matched"),
        ({"signature": "a b"}, "'a b' in the signature is not a parameter"),
        ({"tests": "@CALL@", "no_surrounding_function": "x"}, "the task has no function"),
        ({"tests": "def t():\n    for x in res: pass"}, "t needs a @CALL@"),
        ({"solution": "import os\ndef f():\n    return 1"}, "solutions/a/f holds the whole"),
        ({"gap": "def f():\n    ___", "has_gap_body": "x"}, "gap_bodies/a/f holds the whole"),
        ({"solution": "# later", "tests": "compare_call('f')"}, "solutions/a/f, which is empty"),
        ({"tests": "\n"}, "tests/a/f.py has no checks"),
    ],
)
def test_a_mistake_in_a_task_is_reported_with_its_row(tmp_path, cells, message):
    output = refusal(course(tmp_path, [task("a", "f", **cells)], {"a": 1}, language="python"))
    assert "task_db.tsv, row 2: " in output
    assert message in output


@pytest.mark.parametrize(
    ("language", "body", "whole"),
    [
        ("r", "# Mine\nf <- function(n) {\n  n\n}\n", True),
        ("r", "f = function(n) n", True),
        ("r", "f <- function(n) {\n  n\n}\nf(1)", False),
        ("r", "f <- function(n) n; f(1)", False),
        ("r", "g <- function(n) n", False),
        ("python", "def f(n):\n    return n\nreturn f(1)", False),
        ("python", "def fill(n):\n    print(n)\nfill(1)", False),
    ],
)
def test_an_inner_function_is_not_taken_for_the_whole_one(language, body, whole):
    assert DIALECTS[language].is_whole_function("f", body) == whole


def test_a_condition_on_no_known_task_is_pointed_out(tmp_path):
    tasks = [
        task("a", "f", description="@IF_FUN g@\n@IF_FUN gg@\n@ENDIF@\n@ENDIF@"),
        task("b", "g"),
    ]
    output = build(course(tmp_path, tasks, {"a": 1}))
    assert "@IF_FUN gg@ in a/f never apply" in output
    assert "@IF_FUN g@" not in output


values = st.recursive(st.integers() | st.text(), lambda inner: st.lists(inner) | st.tuples(inner))


@given(st.lists(values.map(repr)))
def test_arguments_split_where_python_splits_them(arguments):
    assert code.split(", ".join(arguments)) == arguments


@given(st.text("a \n#'"))
def test_indenting_changes_no_string(text):
    body = f'# it\'s\nx = """{text}"""\ny = x'
    names = {}
    exec(f"if True:\n{code.indent(body, '  ')}", names)
    assert names["y"] == text
