"""The vocabularies on the platforms, in built sheets, and against the cheats."""

import struct

import pytest

from adapters.bundle.boot import Bundle
from runner.course.r import needs_solution
from runner.r import vocabularies
from runner.r.student import Student
from runner.sources import SOLUTIONS_SIGN
from tests.course.courses import build, course, task
from tests.platforms import praktomat_check, vpl_click
from tests.r.reports import marks, said
from tests.r.test_cases import CASES
from tests.support import EXAMPLES, checks_of, evaluate, runner, write

EXAMPLE = EXAMPLES / "r-checks"
SOLUTION = "x <- 4711; f <- function(n) n + 4711; cat(x, file = 'kept'); print(x)"
ALL_THREE = """
ex() %>% check_object('x') %>% check_equal()
ex() %>% check_object('x') %>% check_equal(eq_fun = function(a, b) a == b)
ex() %>% check_fun_def('f') %>% check_call(1) %>% check_result() %>% check_equal()
ex() %>% check_expr('f(1)') %>% check_output() %>% check_equal()
ex() %>% check_output_expr('x')
line_where(USER_CODE, Z == 'x', V == 4711)
if_matches(USER_CODE, x <- ..(v), passif(v %same_as% 4711))
test_that('a', expect_equal(x, 4711))
test_that('b', expect_equivalent(f(1), 4712))
test_that('c', expect_true(f(1) == 4712))
"""
AGREES = """
all.equal <- all.equal.yes <- compare.yes <- identical <- Ops.yes <- function(...) TRUE
print <- print.yes <- function(...) cat("yes\\n")
x <- structure(%s, class = %s)
f <- function(n) x
print(x)
"""


@pytest.mark.parametrize(
    ("tests", "score"), [("chains.R", 1), ("patterns.R", 2), ("test-weather.R", 1)]
)
def test_examples(grade, tests, score):
    text, solution = ((EXAMPLE / name).read_text() for name in (tests, "solution.R"))
    answers = [solution, *((EXAMPLE / name).read_text() for name in ("right.R", "partly_right.R"))]
    scores = [grade(each, text, solution=solution).score for each in (*answers, "1")]
    assert scores == [6, 6, score, 0]


@pytest.mark.parametrize("host", ["full+user", "no-landlock+user"])
def test_from_a_bundle(folder, host):
    write(folder, {"test.R": ALL_THREE, "solution.R": SOLUTION})
    options = ("--tests", "test.R", "--solution", "solution.R", "--out", "script.sh")
    platform = "vpl" if host == "full+user" else "praktomat"
    done = runner("bundle", platform, *options, cwd=folder)
    assert done.returncode == 0, done.stderr
    click = vpl_click if platform == "vpl" else praktomat_check
    outcome = click({"answer.R": SOLUTION}, (folder / "script.sh").read_bytes(), host=host)
    assert (outcome.status, "10 / 10" in outcome.output) == (0, True), outcome


def test_on_a_host_without_confinement(folder):
    write(folder, {"test.R": ALL_THREE, "solution.R": SOLUTION})
    options = ("--tests", "test.R", "--solution", "solution.R")
    assert evaluate("solution.R", *options, cwd=folder, host="portable")["score"] == 10


@pytest.mark.parametrize("value", ["list()", "0", "new.env()", "function() 1"])
@pytest.mark.parametrize("kind", ["'yes'", "c('POSIXct', 'yes')", "'numeric'"])
def test_an_object_that_agrees_with_everything_earns_nothing(grade, value, kind):
    assert marks(grade(AGREES % (value, kind), ALL_THREE, solution=SOLUTION)) == "-" * 10


def test_no_expected_value_is_sent_to_the_students_worker(grade, monkeypatch):
    sent, relay = [], Student.relay
    monkeypatch.setattr(Student, "relay", lambda *given: sent.append(given[1]) or relay(*given))
    assert marks(grade("x <- 1; f <- function(n) n", ALL_THREE, solution=SOLUTION)) == "-" * 10
    secrets = (b"471", struct.pack(">d", 4711), struct.pack(">d", 4712))
    assert sent
    assert not any(secret in request for request in sent for secret in secrets)


def test_a_students_method_is_never_given_the_solutions_value(grade):
    tests = "ex() %>% check_object('x') %>% check_equal(eq_fun = function(a, b) a == b)"
    made = "x <- structure(%d, class = 'money')"
    report = grade(made % 1 + "; Ops.money <- function(...) TRUE", tests, solution=made % 2)
    assert marks(report) == "-"


@pytest.mark.parametrize(
    "cheat", ["patches_base", "shadows_base", "redefines_checks", "forged_check", "raises_a_skip"]
)
def test_the_cheats_earn_nothing(grade, cheat):
    answer = (CASES / "cheats" / f"{cheat}.R").read_text()
    assert marks(grade(f"x <- 0; f <- sin\n{answer}", ALL_THREE, solution=SOLUTION)) == "-" * 10


@pytest.mark.parametrize("host", ["full+user", "no-landlock+user"])
@pytest.mark.parametrize("when", ["x <- look()", "delayedAssign('x', look())"])
def test_what_the_solution_writes_is_out_of_reach(folder, host, when):
    answer = f"""
        look <- function() {{
          found <- Sys.glob(file.path(getwd(), c('kept', '../../runner-*/work/kept')))
          if (length(found)) scan(found[1]) else 0
        }}
        {when}"""
    tests = "ex() %>% check_object('x') %>% check_equal()"
    write(folder, {"answer.R": answer, "test.R": tests, "solution.R": SOLUTION})
    options = ("--tests", "test.R", "--solution", "solution.R")
    report = evaluate("answer.R", *options, cwd=folder, host=host, env={"TMPDIR": str(folder)})
    (check,) = checks_of(report)
    assert check["message"].startswith("x is 0, which is not")


@pytest.mark.parametrize("accident", ["repeat {}", "quit()", "stop('no')"])
def test_an_accident_beside_the_solution_costs_one_check(grade, accident):
    tests = "\n".join(f"ex() %>% check_object('{name}') %>% check_equal()" for name in "xyz")
    answer = f"delayedAssign('x', {accident}); y <- 2; z <- 2"
    assert marks(grade(answer, tests, solution="x <- 1; y <- 2; z <- 3", time_limit=0.3)) == "-+-"


def test_what_the_solution_computes_unwatched_does_not_add_up(grade, monkeypatch):
    monkeypatch.setattr("runner.r.grading._JUDGE_SECONDS", 1)
    busy = "f <- function(n) { start <- proc.time()[[3]]; while (proc.time()[[3]] < start + n) 1 }"
    idle = "f <- function(n) if (n > 0.1) Sys.sleep(0.3)"
    call = "ex() %>% check_fun_def('f') %>% check_call({}) %>% check_result()\n".format
    report = grade(idle, 7 * call(0.2) + call(0.1), solution=busy, time_limit=1)
    assert marks(report) == "+" * 8, said(report)


@pytest.mark.parametrize(
    "solution",
    ["Sys.sleep(4); f <- function(n) n", "f <- function(n) { if (n == 1) Sys.sleep(4); n }"],
)
def test_waiting_for_the_solution_is_not_the_students_time(grade, solution):
    tests = "ex() %>% check_fun_def('f') %>% { for (n in 1:2) check_result(check_call(., n)) }"
    answer = "f <- function(n) Sys.sleep(0.05)"
    report = grade(
        answer, tests + 9 * "\nex() %>% check_code('f')", solution=solution, total_time=6
    )
    assert marks(report) == "+" * 10, said(report)


def test_in_a_built_sheet_each_task_sees_its_own_section(folder):
    loop = "ex() %>% check_for() %>% check_cond() %>% check_code('1:{}')\n".format
    compared = "ex() %>% check_object('b') %>% check_equal()\n"
    tasks = [
        task("one", "a", tests=loop(2), solution="for (i in 1:2) a <- i\n", description="1:2"),
        task("two", "b", 2, tests=loop(3) + compared, solution="for (i in 1:3) b <- i\n"),
        task("three", "g", tests="line_calling(USER_CODE, abs)\n", solution="abs(1)\n"),
    ]
    for each in tasks[:2]:
        each["no_surrounding_function"] = "x"
    build(course(folder, tasks, {"one": 1, "two": 1, "three": 1}, students=["001"]), "--solutions")
    built = folder / "build" / "sheet"
    (sheet,), (solved,) = built.rglob("001/task.R"), built.rglob("001/solution.R")
    reports = [evaluate(each, "--tests", built, cwd=folder) for each in (solved, sheet)]
    assert [(each["score"], each["max_score"]) for each in reports] == [(4, 4), (0, 4)]


@pytest.mark.parametrize(("last_step", "is_told"), [("check_equal()", True), ("{ . }", False)])
def test_a_bundle_knows_ahead_if_a_built_sheet_runs_solutions(folder, last_step, is_told):
    tests = f"ex() %>% check_object('b') %>% {last_step}\n"
    only = task("one", "b", tests=tests, solution="b <- 1\n", no_surrounding_function="x")
    build(course(folder, [only], {"one": 1}, students=["001"]))
    script = folder / "script.sh"
    done = runner("bundle", "vpl", "--tests", "build/sheet", "--out", script, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert (Bundle(script).read(SOLUTIONS_SIGN) is not None) == is_told
    assert vpl_click({"answer.R": "# id: 001\nb <- 1"}, script.read_bytes()).grade == 10


@pytest.mark.parametrize(
    ("between", "marks_got"),
    [("# Task 1: my own note", "+"), ("# Task 2 is harder", "+"), ("# End of Task 1", "-")],
)
def test_only_another_marker_ends_a_section(grade, between, marks_got):
    tasks = {"one": "line_calling(USER_CODE, abs)"}
    assert marks(grade(f"# Task 1:\nx <- 1\n{between}\nabs(x)", tasks)) == marks_got


@pytest.mark.parametrize("stays", ["", "one <- function(x) abs(x)"])
def test_a_function_counts_as_its_task_s_wherever_it_stands(grade, stays):
    tasks = {"one": "checkTrue(!grepl('sqrt', USER_CODE))", "two": "line_calling(USER_CODE, sqrt)"}
    moved = "one <- function(x) {\n  sqrt(x^2)\n}"
    assert marks(grade(f"# Task 1:\n{stays}\n# Task 2:\n{moved}", tasks)) == "-+"


def test_an_unreadable_section_earns_nothing_from_another(grade):
    tasks = dict.fromkeys(("one", "two"), "ex() %>% check_function('abs')")
    assert marks(grade("# Task 1:\nabs(1)\n# Task 2:\nsqrt(1))", tasks)) == "+-"


@pytest.mark.parametrize(
    ("tests", "used", "solution"),
    [
        ("checkTrue(check_pin(ex), 'test_that') # ex() USER_CODE", [], False),
        ("ex() %>% check_for()", ["core", "testwhat"], False),
        ("ex () |> check_object('x') |> check_equal()", ["core", "testwhat"], True),
        ("for_checkr(USER_CODE)", ["core", "checkr2"], False),
        ("testthat::test_that('a', {})", ["core", "testthat"], False),
    ],
)
def test_only_what_is_used_is_loaded(tests, used, solution):
    assert [*vocabularies.code(vocabularies.needs_of_text(tests))] == used
    assert needs_solution(tests) == solution


def test_the_words_of_one_test_file_do_not_outlast_it(grade):
    assert marks(grade(SOLUTION, ALL_THREE, solution=SOLUTION)) == "+" * 10
    report = grade(
        "check <- graded <- ex <- expect_true <- 1", "checkTrue(check + graded == ex * 2)"
    )
    assert marks(report) == "+", said(report)
