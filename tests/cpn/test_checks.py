import re

import pytest

from runner.cpn.checks.intervals import critical_value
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
    subpage,
    transition,
    var,
)

TESTS = (EXAMPLE / "tests.cfg").read_text()
CAUGHT_BY = {
    "changed_declaration": ["its declarations are kept"],
    "changed_customer": ["its pages are kept"],
    "writes_in_the_books": ["no arc is added to a protected element"],
    "puts_an_order_back": ["tokens flow one way through its interface"],
    "loses_returns": ["Reject 10 Orders", "30 Random Orders"],
    "gains_a_van": ["No van is lost or gained"],
    "slow": ["Orders do not pile up"],
}


def test_the_right_answer_gets_full_marks_and_the_handout_none():
    right, handout = grade(RIGHT, TESTS), grade(HANDOUT, TESTS)
    assert (right.score, handout.score, handout.max_score) == (10, 0, 10)
    assert "Customer.Received Packages: 10 tokens" in checks(right)[5].message
    assert grade(RIGHT, TESTS) == right


@pytest.mark.parametrize("path", sorted((EXAMPLE / "wrong").iterdir()), ids=lambda path: path.stem)
def test_each_wrong_answer_is_caught_by_its_own_test(path):
    missed = [check.name for check in checks(grade(path.read_text(), TESTS)) if check.missed]
    assert missed == CAUGHT_BY[path.stem]


def declaring(text):
    return edited(RIGHT, "</globbox>", f"{text}</globbox>")


@pytest.mark.parametrize(
    ("text", "options", "complaint"),
    [
        (edited(RIGHT, "fun pause () = ", "fun  pause()=(* wait *)\n"), "", ""),
        (edited(RIGHT, "<id>order</id>", "<id>other</id><id>order</id>"), "", ""),
        (edited(RIGHT, "<id>order</id>", "<id>other</id>"), "", "'var order : ORDER' is missing"),
        (edited(RIGHT, "<ml>2</ml>", "<ml>9</ml>"), "", "'colset VAN = index van with 1..2' is"),
        (edited(RIGHT, "<ml>2</ml>", "<ml>9</ml>"), "ignore=van", ""),
        (edited(RIGHT, "<ml>15</ml>", "<ml>99</ml>"), "", "globref longestPause = 15"),
        (edited(RIGHT, "<ml>15</ml>", "<ml>99</ml>"), "globref", ""),
        (declaring(ml("longestPause := 99")), "", "can change longestPause"),
        (declaring(ml("longestPause := 99")), "globref", ""),
        (declaring(ml("val (driveTime, pause) = (1, 2)")), "ignore=driveTime", "redefines pause"),
        (RIGHT, "subset", "'var v : VAN' is new"),
        (declaring(ml("fun driveTime _ = 0")), "", "redefines driveTime"),
        (declaring(ml("val (_, discrete) = (0, fn _ => 5)")), "", "redefines discrete"),
        (declaring(ml("val size = 3") + var("VAN", "w")), "", ""),
    ],
    ids=range(14),
)
def test_declaration_preservation(text, options, complaint):
    check = only_check(text, f"declaration-preservation,{options}")
    assert complaint in check.message
    assert check.missed == bool(complaint)


def with_references(*additions, declare=""):
    given = ml(
        "val limit = ref 3; val pair = (ref 1, 2); fun setLimit i = limit := i;"
        "val settings = {most = [ref 4]};"
        "local val last = ref 0 in fun nextId () = (inc last; !last) end"
    )
    guard = "x < !limit + !(#1 pair) + nextId () + !(hd (#most settings))"
    nodes = place("A"), transition("T", {"A": "x"}, guard=guard, code="action inc limit")
    return model(*nodes, *additions, declare=[given, ml("val spare = ref 0"), ml(declare)])


@pytest.mark.parametrize(
    "text",
    [
        with_references(declare="val _ = limit := 9"),
        with_references(declare="setLimit 9"),
        with_references(declare="val _ = #1 pair := 9"),
        with_references(declare="val skipped = nextId ()"),
        with_references(declare="val mine = limit"),
        with_references(declare="fun later () = dec limit"),
        with_references(declare="fun later () = let val ! = inc in !limit end"),
        with_references(declare="fun later f = f ! limit"),
        with_references(transition("U", code="action inc limit")),
        with_references(transition("U", guard="(limit := 9; true)")),
        with_references(transition("U", time="@+ (limit := 9; 1)")),
        with_references(transition("U", priority="(limit := 9; 1)")),
        with_references(transition("U", gives={"A": "(limit := 9; 1)"})),
        with_references(place("B", marking="(limit := 9; 1)", port="In")),
    ],
    ids=range(14),
)
def test_an_addition_may_not_assign_to_a_reference_of_the_handout(text):
    check = only_check(text, "declaration-preservation", with_references())
    assert (check.status, "can change limit" in check.message) == ("failed", True)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (with_references(transition("U", code="action #1 pair := 9")), "pair"),
        (with_references(transition("U", code="action app inc (#most settings)")), "settings"),
        (with_references(declare="fun later () = op := (#1 pair, 9)"), "pair"),
        (
            with_references(transition("U", code="action dec r"), declare="val (r, _) = pair"),
            "pair",
        ),
    ],
    ids=range(4),
)
def test_nor_to_one_inside_another_value(text, name):
    check = only_check(text, "declaration-preservation", with_references())
    assert (check.status, f"can change {name}" in check.message) == ("failed", True)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (with_references(declare="val all = map ! (#most settings); val (_, two) = pair"), ""),
        (with_references(transition("U", code="action spare := !(#1 pair)")), ""),
        (with_references(transition("U", guard="!(limit) > nextId ()")), ""),
        (with_references(declare="val twice = 2 * !limit; fun f limit = limit + 1"), ""),
        (with_references(declare="val mine = ref 0; val _ = (inc mine; inc spare)"), ""),
        (with_references(transition("U", code="action inc limit")), "ignore=limit"),
    ],
    ids=range(6),
)
def test_what_an_addition_may_do_with_references(text, options):
    assert only_check(text, f"declaration-preservation,{options}", with_references()).message == ""


def shop(*additions, guard="x > 0", marking="1", arcs=None, **pages):
    arcs = arcs or {"takes": {"A": "x"}, "gives": {"A": "x", "B": "x"}}
    given = place("A", "INT", marking), place("B"), transition("T", guard=guard, **arcs)
    return model(*given, *additions, **pages)


@pytest.mark.parametrize(
    ("text", "options", "complaint"),
    [
        (shop(guard="x>0").replace("Top:", "other"), "", ""),
        (shop(arcs={"BOTHDIR": {"A": "x"}, "gives": {"B": "x"}}), "", ""),
        (shop(guard="x > 1"), "subset=Top", "the guard must stay 'x > 0', but is 'x > 1'"),
        (shop(guard="x > 1"), "ignore=top", ""),
        (shop(arcs={"BOTHDIR": {"A": "x"}}), "", "the arc from T to B is missing"),
        (shop(marking="2"), "", ""),
        (shop(marking="2"), "initmark", "the initial marking must stay '1'"),
        (shop(place("C")), "", "the place C is new"),
        (shop(place("C")), "subset=Top", ""),
        (shop(More=[place("C")]), "", ""),
        (shop(More=[place("C")]), "addpages=false", "The page More is new"),
        (shop(top=[place("C")]), "", "Two pages are named top"),
        (shop().replace('name="Top"', 'name="Mine"'), "", "The page Top is missing"),
    ],
    ids=range(13),
)
def test_interface_preservation(text, options, complaint):
    check = only_check(text, f"interface-preservation,{options}", shop())
    assert complaint in check.message
    assert check.missed == bool(complaint)


@pytest.mark.parametrize(
    ("line", "scores"),
    [
        ("10: interface-preservation,partial=4", [20, 14, 10]),
        ("-10: interface-preservation,partial=-4", [10, 6, 0]),
        ("-10: interface-preservation,partial=0", [10, 10, 0]),
    ],
)
def test_partial_points_for_a_model_that_only_has_too_much(line, scores):
    models = shop(), shop(place("C")), shop(guard="")
    assert [grade(text, f"{line}\n10: btl,test=T", shop()).score for text in models] == scores


def test_rewiring_a_port_is_a_change():
    def wired(socket):
        return shop(subpage("S", "Sub", In=socket), Sub=[place("In", port="In")])

    assert (
        "sockets must stay" in only_check(wired("B"), "interface-preservation", wired("A")).message
    )


def behind_ports(*additions, port="I/O", **pages):
    """T writes B, which the page Mine sees as In."""
    mine = [place("In", port=port), *additions]
    return shop(subpage("S", "Mine", In="B"), Mine=mine, **pages)


READS, WRITES = transition("U", {"In": "x"}), transition("U", gives={"In": "1"})
BELOW = {"Deeper": [place("In", port="I/O"), WRITES]}


@pytest.mark.parametrize(
    ("text", "line", "complaint"),
    [
        (behind_ports(READS), "flow-preservation", ""),
        (behind_ports(WRITES), "flow-preservation", "puts tokens on B"),
        (behind_ports(WRITES), "flow-preservation,ignore=B", ""),
        (
            behind_ports(subpage("D", "Deeper", In="In"), **BELOW),
            "flow-preservation",
            "Page Deeper",
        ),
        (behind_ports(READS), "arc-preservation,protect=Top.B", "touches B"),
        (behind_ports(READS), "arc-preservation,protect=Top", ""),
        (behind_ports(READS), "arc-preservation,protect=A;T", ""),
    ],
    ids=range(7),
)
def test_new_arcs_are_followed_through_ports(text, line, complaint):
    check = only_check(text, line, behind_ports())
    assert complaint in check.message
    assert check.missed == bool(complaint)


def test_a_new_arc_on_a_protected_transition():
    text = shop(place("C"), arcs={"BOTHDIR": {"A": "x"}, "gives": {"B": "x", "C": "x"}})
    assert "touches T" in only_check(text, "arc-preservation,protect=T", shop()).message


def test_a_namesake_on_the_students_own_page_does_not_count():
    text = shop(Mine=[place("B", "INT", "5`1")])
    assert only_check(text, "btl,test=[|B| = 0]", shop()).status == "passed"


COIN = model(place("P", "INT", "1"), transition("A", {"P": "x"}), transition("B", {"P": "x"}))


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ("repeats=20,test=[A]", "failed"),
        ("repeats=20,threshold=3,test=[A]", "passed"),
        ("repeats=20,threshold=18,test=[A]", "failed"),
        ("anti,test=A -> B", "passed"),
        ("anti,test=A", "failed"),
        ("anti,repeats=20,threshold=1,test=[A]", "failed"),
        ("anti,test=Missing", "error"),
        ('anti,test=P := "1 div 0"', "error"),
    ],
)
def test_repeats_threshold_and_anti(options, status):
    assert only_check(COIN, f"btl,{options}", None).status == status


def test_a_hidden_check_does_not_give_away_its_formula():
    check = only_check(COIN, "btl,hidden,test=A -> B", None)
    assert check.missed
    assert "B" not in check.name + check.message


def waiting(delay):
    """One token waits on Queue for the delay, and then for as long again on Rest."""
    places = place("Start", "TINT", "1"), place("Queue", "TINT"), place("Rest", "TINT")
    return model(
        *places,
        transition("A", {"Start": "x"}, {"Queue": "y"}, guard=f"y = {delay}", time="@+y"),
        transition("B", {"Queue": "y"}, {"Rest": "y"}, time="@+y"),
        transition("C", {"Rest": "y"}),
    )


def test_performance_reports_means_with_their_intervals():
    line = "performance,repeats=200,measure=time;average |Queue|"
    check = only_check(waiting("discrete (1, 9)"), line, None)
    mean, margin = map(float, re.search(r"time: (\S+) \+/- (\S+)", check.message).groups())
    assert abs(mean - 10) < margin == pytest.approx(1.972 * 2 * (80 / 12 / 200) ** 0.5, rel=0.15)
    assert "average |Queue|: 0.5 +/- 0" in check.message


@pytest.mark.parametrize(
    ("options", "said", "status"),
    [
        ("max=8", "time: 8 +/- 0", "passed"),
        ("max=7", "must be at most 7", "failed"),
        ("min=9", "must be at least 9", "failed"),
        ("maxtime=5,measure=average |Queue|", "0.8 +/- 0", "passed"),
        ("maxsteps=2", "still running after 2 steps", "failed"),
        ("measure=1/|Rest|,max=1", "no value", "failed"),
    ],
)
def test_performance_limits(options, said, status):
    check = only_check(waiting("4"), f"performance,{options}", None)
    assert said in check.message
    assert check.status == status


@pytest.mark.parametrize(
    ("confidence", "freedom", "tabled"),
    [(0.95, 1, 12.706), (0.95, 2, 4.303), (0.95, 9, 2.262), (0.99, 30, 2.750), (0.9, 120, 1.658)],
)
def test_critical_values_agree_with_the_tables(confidence, freedom, tabled):
    assert critical_value(confidence, freedom) == pytest.approx(tabled, abs=0.001)


def test_a_weighted_sum_is_preserved():
    pairing = model(
        place("One", "INT", "6`1"), place("Two"), transition("T", {"One": "2`x"}, {"Two": "x"})
    )
    assert not only_check(pairing, "token-preservation,sum=|One| + 2*|Two|", None).missed
    check = only_check(pairing, "token-preservation,sum=|One| + |Two|", None)
    assert "changed from 6 to 5 when Top.T fired" in check.message


DRAWING = place("A", "INT", "1"), transition("T", {"A": "x"}, {"A": "Int.max (n, DIE.ran ())"})
FIRST, SECOND = ml("val n = 1"), ml("val n = 2")


@pytest.mark.parametrize(
    ("declarations", "complaint"),
    [
        ([FIRST, SECOND, ml("fun DIE.ran () = 6")], "redefines DIE.ran"),
        ([FIRST, SECOND, ml("val Int.max = fn _ => 6")], "redefines Int.max"),
        ([SECOND, FIRST], "of n must keep their order"),
        ([FIRST, SECOND, FIRST], "of n must keep their order"),
    ],
)
def test_the_handouts_names_keep_their_meaning(declarations, complaint):
    handout = model(*DRAWING, declare=[FIRST, SECOND])
    answer = model(*DRAWING, declare=declarations)
    assert complaint in only_check(answer, "declaration-preservation", handout).message


def test_a_place_cannot_leave_its_fusion_set_by_a_letters_case():
    handout, answer = (
        model(place("A", fusion="Pool"), place("B", fusion=name)) for name in ("Pool", "pool")
    )
    assert "fusion set must stay" in only_check(answer, "interface-preservation", handout).message


def test_a_students_place_with_a_like_name_is_not_counted():
    handout = model(place("Done", "INT", "1"))
    answer = model(place("Done", "INT", "1"), place("Done'", "INT", "3`1"))
    assert not only_check(answer, "btl,test=[|done| = 1]", handout).missed


def test_a_hidden_sum_is_not_in_its_title():
    assert (
        only_check(RIGHT, "token-preservation,hidden,sum=|Orders|").name == "a sum stays the same"
    )


def test_an_option_that_is_given_twice_is_a_mistake():
    report = grade(RIGHT, "1: btl,test=--> Accept,test=true")
    assert (report.score, "test is given twice" in report.notes[0]) == (None, True)
