import pytest
from defusedxml.ElementTree import fromstring

from tests.cpn.nets import (
    EXAMPLE,
    HANDOUT,
    RIGHT,
    checks,
    edited,
    grade,
    ml,
    model,
    only_check,
    place,
    transition,
)
from tests.platforms import praktomat_check, vpl_click
from tests.support import evaluate, runner, write

GRADING = ("--tests", EXAMPLE / "tests.cfg", "--solution", EXAMPLE / "handout.cpn")
TESTS = "1: declaration-preservation\n2: btl,test=--> Accept\n4: signature"
ENTITIES = '<!DOCTYPE w [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><workspaceElements>&b;'


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (RIGHT[:30_000], "model.cpn is cut off or damaged at line"),
        (ENTITIES, "declares XML entities"),
        ('<!DOCTYPE w [<!ENTITY a SYSTEM "tests.cfg">]><w>&a;</w>', "declares XML entities"),
        ("<html><body/></html>", "is not a model"),
        ("my answer", "is not a model"),
        (edited(RIGHT, '<placeend idref="ID', '<placeend idref="X'), "has a loose end"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_model_gets_zero_of_the_same_maximum(text, complaint):
    report = grade(text, TESTS)
    assert (report.score, report.max_score) == (0, 3)
    assert complaint in report.notes[0]


def test_the_doctype_is_never_fetched(server):
    text = edited(RIGHT, "http://cpntools.org", server.url)
    assert (grade(text, TESTS).score, server.requests) == (3, [])


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16"])
def test_a_model_as_people_save_it(encoding):
    text = edited(RIGHT, ">Load<", ">Aufl\xe4dt<").replace("\n", "\r\n").replace('.0" y', ',0" y')
    assert not only_check(text.encode(encoding), "btl,test=--> Aufl\xe4dt").missed


def calling(declaration):
    arcs = {"A": "x"}, {"B": "f x"}
    nodes = place("A", "INT", "1"), place("B"), transition("T", *arcs)
    return model(*nodes, declare=[ml(declaration)])


@pytest.mark.parametrize(
    ("declaration", "complaint"),
    [
        ("fun f i = 1 + f (i + 1)", "Look for a function that never ends"),
        ("fun f i = hd (map f [i])", "Look for a function that never ends"),
        ("fun f i = (while true do (); i)", "Look for a function or loop that never ends"),
    ],
)
def test_an_endless_function_is_named(declaration, complaint):
    check = only_check(calling(declaration), "btl,test=T", None)
    assert check.status == "error"
    assert check.message.startswith("Page Top, arc from T to B, inscription 'f x' with x = 1:")
    assert complaint in check.message


def test_an_endless_function_is_named_within_the_memory_of_a_vpl_click(tmp_path):
    write(tmp_path, {"m.cpn": calling("fun f i = 1 + f i"), "t.cfg": "1: btl,test=T"})
    report = evaluate("m.cpn", "--tests", "t.cfg", "--memory-limit", "64", cwd=tmp_path)
    assert "inscription 'f x'" in report["tasks"][0]["checks"][0]["message"]


def test_deep_recursion_that_ends_is_fine():
    counting = calling("fun count 0 = 0 | count i = 1 + count (i - 1); fun f _ = count 20000")
    assert "Top.B: 1`20000" in only_check(counting, "btl,test=T", None).message


@pytest.mark.parametrize(
    "function",
    [
        "fun g [] = 0 | g (h :: t) = 1 + g t",
        "fun g l = if l = [] then 0 else 1 + g (tl l)",
        "fun r ([], l) = l | r (h :: t, l) = r (t, h :: l); fun g l = length (r (l, []))",
        "fun g [n] = n + 1 | g (m :: n :: t) = g (Int.max (m, n) :: t)",
    ],
)
def test_recursion_over_a_long_list_takes_little_memory(tmp_path, function):
    text = calling(f"{function}; fun f _ = g (List.tabulate (9000, fn i => i))")
    write(tmp_path, {"m.cpn": text, "t.cfg": "1: btl,test=T"})
    report = evaluate("m.cpn", "--tests", "t.cfg", "--memory-limit", "100", cwd=tmp_path)
    assert "Top.B: 1`9000" in report["tasks"][0]["checks"][0]["message"]


def test_a_number_that_keeps_growing_can_be_reported():
    text = model(place("A", "INT", "1"), transition("T", {"A": "x"}, {"A": "x * 9"}))
    assert "1`(a huge number)" in only_check(text, "btl,test=---> true", None).message


def test_a_net_that_never_stops():
    text = model(place("A", "INT", "0"), transition("T", {"A": "x"}, {"A": "x + 1"}))
    check = only_check(text, "btl,test=---> [|A| = 1]", None)
    assert check.status == "failed"
    assert "still running after 10000 steps" in check.message
    assert "10000 Top.T (x = 9999)" in check.message


@pytest.mark.parametrize(
    ("declaration", "limits", "status"),
    [
        ("fun f i = IntInf.pow (7, 99999999) mod 2", ("--time-limit", "0.3"), "timeout"),
        (
            'fun g (0, s) = size s | g (i, s) = g (i - 1, s ^ s); fun f _ = g (40, "a")',
            ("--memory-limit", "100"),
            "error",
        ),
    ],
)
def test_a_lost_worker_costs_one_check(tmp_path, declaration, limits, status):
    write(tmp_path, {"m.cpn": calling(declaration), "t.cfg": "1: btl,test=T\n1: btl,test=[|A|=1]"})
    report = evaluate("m.cpn", "--tests", "t.cfg", *limits, cwd=tmp_path)
    assert [check["status"] for check in report["tasks"][0]["checks"]] == [status, "passed"]


def test_a_broken_inscription_leaves_the_checks_that_need_no_run():
    report = grade(edited(RIGHT, "driveTime order", "driveTme order"), TESTS)
    assert report.score == 1
    assert checks(report)[1].message == (
        "Page System, transition Load, time '@+ driveTme order':\ndriveTme is not declared."
    )


def test_a_misspelt_library_name_is_the_students_error():
    check = only_check(calling("fun f i = List.lenght [i]"), "btl,test=T", None)
    assert (check.status, "List.lenght is not declared" in check.message) == ("error", True)


@pytest.mark.parametrize(
    ("text", "tests", "handout", "complaint"),
    [
        (calling("fun f _ = OS.Process.system 1"), "1: btl,test=T", None, "OS.Process.system"),
        (edited(RIGHT, '"PtoT"', '"Transfer"'), TESTS, HANDOUT, "an arc of the kind 'Transfer'"),
        (RIGHT, TESTS, None, "need the handout"),
        (RIGHT, TESTS, HANDOUT[:999], "The handout is cut off"),
        (RIGHT, "\n1: interface-preservation,subset=Sytsem", HANDOUT, "tests.cfg, line 2"),
        (RIGHT, "1: arc-preservation,protect=Boks", HANDOUT, "the option protect"),
        (RIGHT, "1: flow-preservation,ignore=Boks", HANDOUT, "the option ignore"),
        (RIGHT, "1: declaration-preservation,ignore=puase", HANDOUT, "the option ignore"),
    ],
    ids=range(8),
)
def test_what_is_not_the_students_fault_is_no_grade(text, tests, handout, complaint):
    report = grade(text, tests, handout)
    assert report.score is None
    assert complaint in report.notes[0]


def colours_of(figure):
    texts = fromstring(figure.svg).iter("{http://www.w3.org/2000/svg}text")
    return {text.text: text.get("fill") for text in texts}


def test_figures_dim_the_handout_and_highlight_the_rest():
    text = edited(edited(RIGHT, "(n, item)", "(n, Book)"), ">Load<", ">&lt;b&gt;&amp;&quot;<")
    figures = grade(text, TESTS).figures
    assert [figure.title for figure in figures] == [
        "Page Shop: as handed out",
        "Page Customer: changed in orange",
        "Page System: added in blue",
        "Page Office: as handed out",
    ]
    customer, system = map(colours_of, figures[1:3])
    assert customer["Order"] == system["Free Vans"] == "#8c8c8c"
    assert system['<b>&"'] == system["Deliver"] == "#0b57d0"
    assert customer["(n, Book)"] == "#c2410c"


def test_html_and_pdf_show_the_figures():
    command = "evaluate", EXAMPLE / "right.cpn", *GRADING, "--format"
    assert runner(*command, "html").stdout.count("image/svg+xml") == 4
    assert runner(*command, "pdf", encoding=None).stdout.startswith(b"%PDF")


@pytest.mark.parametrize("host", ["no-landlock+user", "portable"])
def test_on_a_weaker_host(host):
    assert evaluate(EXAMPLE / "right.cpn", *GRADING, host=host)["score"] == 10


def test_through_the_bundles(tmp_path):
    scripts = {platform: tmp_path / f"{platform}.sh" for platform in ("vpl", "praktomat")}
    for platform, path in scripts.items():
        made = runner("bundle", platform, *GRADING, "--out", path)
        assert made.returncode == 0, made.stderr
    wrong = {"model.cpn": (EXAMPLE / "wrong" / "loses_returns.cpn").read_text()}
    click = vpl_click(wrong, scripts["vpl"].read_bytes())
    assert click.grade == 6
    assert "Here |Returns| is 0" in click.comments
    assert praktomat_check({"model.cpn": RIGHT}, scripts["praktomat"].read_bytes()).status == 0


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (("--steps", "2"), 0, "2 @0 System.Load"),
        (("--formula", "Order --> Reject", "--seed", "3"), 0, "The formula holds"),
        (("--formula", "Accept", "--steps", "5"), 1, "This did not hold: Accept"),
        (("--formula", "Order & & Load"), 2, "from '& Load' on"),
        (("--formula", "Odrer"), 2, "no transition named Odrer"),
        (("--state-space",), 2, "The simulator does not support the state space"),
    ],
)
def test_simulate(arguments, status, said):
    done = runner("simulate", EXAMPLE / "right.cpn", *arguments)
    assert done.returncode == status
    assert said in done.stdout + done.stderr


def test_simulate_counts_a_state_space(tmp_path):
    write(tmp_path, {"m.cpn": model(place("A", "INT", "[1, 2]"), transition("T", {"A": "x"}))})
    assert runner("simulate", tmp_path / "m.cpn", "--state-space").stdout == "nodes: 4\narcs: 4\n"
