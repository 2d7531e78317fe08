from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runner.cpn.faults import Mistake, Unsupported
from runner.cpn.net import statespace
from runner.cpn.net.simulator import Simulator
from tests.cpn.nets import (
    RIGHT,
    colset,
    final_marking,
    ids,
    ml,
    model,
    net,
    place,
    subpage,
    transition,
    var,
)


def move(marking, takes, gives, source="INT", target="INT", declare=(), **inscriptions):
    """A model in which T takes from A and gives to B."""
    places = place("A", source, marking), place("B", target)
    moving = transition("T", {"A": takes}, {"B": gives}, **inscriptions)
    return model(*places, moving, declare=declare)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (move("1`1 ++ 2`2", "x", "x + 1"), {"B": "1`2 ++ 2`3"}),
        (move("[1, 2]", "x", "[x, x]", guard="[x > 1, true]"), {"A": "1`1", "B": "2`2"}),
        (move("1`1 ++ 3`2", "2`x", "x"), {"A": "1`1 ++ 1`2", "B": "1`2"}),
        (move("1`1 ++ 1`2", "1`x ++ 1`y", "x * y"), {"B": "1`2"}),
        (move("1", "1`x ++ 1`y", "x"), {"A": "1`1"}),
        (move("1`4 ++ 1`5 ++ 1`9", "1`x ++ 1`(x+1)", "x"), {"A": "1`9", "B": "1`4"}),
        (move("[(1,1), (1,2)]", "(x, x)", "x", "PAIR"), {"A": "1`(1,2)", "B": "1`1"}),
        (move("[(1,2), (3,5)]", "(x, x+1)", "x", "PAIR"), {"A": "1`(3,5)", "B": "1`1"}),
        (move("1`[7] ++ 1`[]", "x::xs", "x", "INTS"), {"A": "1`[]", "B": "1`7"}),
        (move("[]", "xs", "xs", "INTS", "INTS"), {"B": "1`[]"}),
        (move("[1, 2]", "xs", "xs", "INTS"), {"B": "1`1 ++ 1`2"}),
        (move("1", "x", "if x > 1 then 1`[x] else empty", target="INTS"), {}),
        (move("1`3 ++ 1`9", "d", "d"), {"A": "1`9", "B": "1`3"}),
        (move("3", "x", "y", guard="[y = x * x]"), {"B": "1`9"}),
        (move("3", "x", "y", guard="[y > 3, y :: xs = [x + 1]]"), {"B": "1`4"}),
        (move("3", "x", "d", guard="[d = x * x]"), {"A": "1`3"}),
        (move("3", "x", "d", guard="d * d = x + 1"), {"B": "1`2"}),
        (move("3", "x", "y", code="input (x); output (y); action (x + 1);"), {"B": "1`4"}),
        (move("2", "", "3", "UNIT", ""), {"B": "6`()"}),
        (move("1", "x", "[]", target="UNIT"), {}),
        (
            move("1`1 ++ 1`2", "k", "k", declare=[ml("val k = 2")]),
            {"A": "1`1", "B": "1`2"},
        ),
    ],
)
def test_bindings(text, expected):
    assert final_marking(text) == expected


@pytest.mark.parametrize(
    ("marking", "takes", "gives", "time", "expected"),
    [
        ("1@5", "x", "x @+ 2", "@+ 10", "1`1@17"),
        ("1`1@3 +++ 1`1@1", "x", "x", "", "1`1@1 ++ 1`1@3"),
        ("1`1@3 +++ 1`1@1", "2`x", "x", "", "1`1@3"),
        ("1@+4", "x", "1`x ++ 1`2 @+ 1", "", "1`1@5 ++ 1`2@5"),
        ("1", "x", "1`x@+1 +++ 1`2@+2", "", "1`1@1 ++ 1`2@2"),
        ("1", "x", "if x = 1 then 1`x else empty @+ 7", "", "1`1@7"),
        ("1", "x", "case x of 1 => 1`x | _ => empty @+ 7", "", "1`1@7"),
        ("1", "x", "if x = 1 then x@+2 else x@+7", "", "1`1@2"),
        ("1@2", "x", "x@20", "@+5", "1`1@20"),
        ("1@10", "x @+ 4", "x", "", "1`1@6"),
        ("1@2", "x", "IntInf.toInt (time ())", "@++ 0.5", "1`2@2.5"),
    ],
)
def test_time(marking, takes, gives, time, expected):
    assert final_marking(move(marking, takes, gives, "TINT", "TINT", time=time)) == {"B": expected}


def test_a_free_variable_takes_every_value():
    reached = {final_marking(move("1", "x", "d"), seed)["B"] for seed in range(40)}
    assert reached == {f"1`{value}" for value in range(1, 7)}


def test_a_higher_priority_goes_first_but_does_not_hold_up_time():
    text = model(
        place("A", "INT", "3`1"),
        place("Late", "TINT", "1@5"),
        place("B"),
        transition("Low", {"A": "x"}, {"B": "1"}, priority="P_LOW"),
        transition("Normal", {"A": "x"}, {"B": "2"}),
        transition("High", {"A": "x", "Late": "y"}, {"B": "3"}, priority="P_HIGH"),
    )
    assert final_marking(text) == {"Late": "1`1@5", "B": "3`2"}


def test_inhibitor_and_reset_arcs():
    text = model(
        place("Pile", "INT", "1`1 ++ 4`2"),
        place("Once", "UNIT", "()"),
        place("Waiting", "UNIT", "()"),
        place("Done"),
        transition("Sweep", {"Once": ""}, Reset={"Pile": ""}, priority="P_LOW"),
        transition(
            "Go", {"Waiting": ""}, {"Done": "IntInf.toInt (step ())"}, Inhibitor={"Pile": ""}
        ),
    )
    assert final_marking(text) == {"Done": "1`2"}


def test_a_guard_sees_a_reference_change():
    text = model(
        place("A", "INT", "1"),
        place("B", "INT", "1"),
        transition("Wait", {"A": "x"}, guard="!open_", priority="P_HIGH"),
        transition("Open", {"B": "x"}, code="action open_ := true"),
        declare=[f"<globref>{ids('open_')}{ml('false')}</globref>"],
    )
    assert final_marking(text) == {}


@pytest.mark.parametrize("holder", ["(ref 0, 1)", "(fn () => (ref 0, 1)) ()"])
def test_each_run_starts_with_the_references_as_they_were_declared(holder):
    declared = ml(f"val held = {holder}; fun next () = (inc (#1 held); !(#1 held))")
    simulator = Simulator(net(move("1", "x", "next ()", declare=[declared])))
    for _ in range(2):
        simulator.reset(1)
        simulator.step(simulator.fire)
        assert simulator.net.stores[1].terms() == ["1`1"]


def test_subpages_have_places_of_their_own_but_share_ports_and_fusion_sets():
    text = model(
        place("A", "INT", "1"),
        place("B"),
        place("C"),
        subpage("First", "Double", In="A", Out="B"),
        subpage("Second", "Double", In="B", Out="C"),
        Double=[
            place("In", "INT", "99", port="In"),
            place("Out", port="Out"),
            place("Own"),
            place("Log", "INT", "0", fusion="All"),
            transition("T", {"In": "x"}, {"Out": "2 * x", "Own": "x", "Log": "x"}),
        ],
    )
    assert final_marking(text) == {
        "C": "1`4",
        "Double(1).Own": "1`1",
        "Double(2).Own": "1`2",
        "Double(1).Log": "1`0 ++ 1`1 ++ 1`2",
    }


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (move("1", "x", "z"), "page Top, arc from T to B, inscription 'z':\nz is not declared"),
        (move("0", "x", "1 div x"), "inscription '1 div x' with x = 0:\nit raised Div"),
        (move("6", "x", "x + 1", target="DIE"), "7 is not in the colour set DIE"),
        (move("1", "x", '"a"'), '"a" is not in the colour set INT'),
        (move("", "b", "1"), "b is of the colour set BOOL, but INT is needed"),
        (move("", "(x, y)", "1"), "not a token of the colour set INT"),
        (move("1", "x", "y"), "transition T:\nthe variable y gets no value"),
        (move("1", "", "1"), "arc from A to T:\nit has no inscription"),
        (move("x", "x", "x"), "place A, initial marking 'x':\nthe variable x has no value"),
        (move("1", "x", "x", "NUMBER"), "the colour set NUMBER is not declared"),
        (move("1", "x", "x", guard="x"), "guard 'x' with x = 1:\nit gives 1, not true or false"),
        (move("1", "x", "x", time="5"), "time '5':\nit must start with @\\+"),
        (move("1", "x", "x", code="x + 1"), "code segment 'x \\+ 1':\nit must have the form"),
        (model(subpage("S", "Sub"), Sub=[subpage("Again", "Sub")]), "contains itself"),
        (model(subpage("S", "Top")), "contains itself"),
        (model(place("A", fusion="F"), place("B", "BOOL", fusion="F")), "one with the place Top.A"),
    ],
)
def test_a_mistake_names_its_page_element_and_inscription(text, complaint):
    with pytest.raises(Mistake, match=complaint):
        final_marking(text)


def test_a_seed_decides_a_run():
    assert final_marking(RIGHT, 3) == final_marking(RIGHT, 3) != final_marking(RIGHT, 4)


def philosophers(count):
    declarations = (
        colset("SEAT", f"<int><with>{ml('0')}{ml(str(count - 1))}</with></int>"),
        var("SEAT", "p"),
        ml(f"fun forks i = 1`i ++ 1`((i + 1) mod {count})"),
    )
    return model(
        place("Think", "SEAT", "SEAT.all ()"),
        place("Forks", "SEAT", "SEAT.all ()"),
        place("Eat", "SEAT"),
        transition("Take", {"Think": "p", "Forks": "forks p"}, {"Eat": "p"}),
        transition("Put", {"Eat": "p"}, {"Think": "p", "Forks": "forks p"}),
        declare=declarations,
    )


@pytest.mark.parametrize(("count", "nodes", "arcs"), [(3, 4, 6), (5, 11, 30), (10, 123, 680)])
def test_the_state_space_of_the_dining_philosophers(count, nodes, arcs):
    assert statespace.size(net(philosophers(count))) == (nodes, arcs, True)


@settings(max_examples=15)
@given(st.integers(2, 4), st.integers(1, 4))
def test_tokens_on_a_ring_spread_in_every_way(places, tokens):
    ring = [place(f"P{i}", "UNIT", "" if i else f"{tokens}`()") for i in range(places)]
    ring += (
        transition(f"T{i}", {f"P{i}": ""}, {f"P{(i + 1) % places}": ""}) for i in range(places)
    )
    nodes, arcs = comb(tokens + places - 1, tokens), places * comb(tokens + places - 2, tokens - 1)
    assert statespace.size(net(model(*ring))) == (nodes, arcs, True)


def test_an_endless_state_space_is_cut_off(monkeypatch):
    monkeypatch.setattr(statespace, "MOST_NODES", 50)
    counter = model(place("A", "INT", "0"), transition("T", {"A": "x"}, {"A": "x + 1"}))
    assert statespace.size(net(counter)) == (50, 49, False)


def test_random_draws_have_no_state_space():
    with pytest.raises(Unsupported, match="random draws"):
        statespace.size(net(RIGHT))
