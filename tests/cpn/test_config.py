import pytest

from runner.cpn.checks import config
from runner.errors import NoGrade

PLAIN = """[matcher]
-5: signature,threshold=50
[tests]
0.5: btl,repeats=2,name="One, two",test=(--> A) & ---> [|P| = 1]
"""


def read(text):
    return [
        test._replace(line=0, options=dict(test.options)) for test in config.read(text, "t.cfg")
    ]


def test_a_line_gives_points_a_kind_and_options():
    signature, scenario = read(PLAIN)
    assert (signature.points, signature.options["threshold"]) == (-5, 50)
    assert (scenario.points, scenario.name, scenario.options["repeats"]) == (0.5, "One, two", 2)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[matcher]\n", "[MATCHER] "),
        ("btl,repeats=2", " BTL , Repeat = 2, max-steps=10000 "),
        ("0.5:", "+0,5 :"),
        (" & ", " &\n\n# why\n+ "),
        (" & ", " & \\\n "),
        ("=50", "=50 // ids"),
        ("(--> A) & ---> [|P| = 1]", '"(--> A) & ---> [|P| = 1]"'),
        ("(--> A) & --->", "(\u2013> A) & \u2014>"),
        ('"One, two"', "\u201dOne, two\u201d"),
    ],
)
def test_other_ways_to_write_the_same(old, new):
    assert read(PLAIN.replace(old, new)) == read(PLAIN)


def test_a_marking_may_hold_commas_and_comment_signs():
    (test,) = read('1: btl, test=P := "1`(#1 (1,2), \\"a//b\\")" # set it')
    assert test.options["test"].value == '1`(#1 (1,2), "a//b")'


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("btl,test=A", "POINTS: test"),
        ("[extras]", "POINTS: test"),
        ("1: secret", "not a test"),
        ("1: btl", "test is missing"),
        ("1: btl,secret=1,test=A", "option is unknown"),
        ("1: btl,repeats=0,test=A", "repeats, a whole number"),
        ("1: btl,threshold=2,test=A", "larger than repeats"),
        ("1: btl,test=secret ->", "ends too early"),
        ("1: btl,test=A & & secret", "character 5"),
        ("1: btl,test=---> |secret| = 1", "in square brackets"),
        ("1: interface-preservation,subset=A,secret", "Lists use ;"),
        ("1: performance,repeats=1", "at least 2"),
        ("1: interface-preservation,partial=2", "between 0 and"),
    ],
)
def test_a_mistake_has_its_line_and_is_not_quoted(line, complaint):
    with pytest.raises(NoGrade, match=f"t.cfg, line 3.*{complaint}") as caught:
        read(f"[tests]\n\n{line}")
    assert "secret" not in str(caught.value)


def test_a_forgotten_plus_is_named():
    with pytest.raises(NoGrade, match=r"line 2.*start with \+"):
        read("1: btl,test=A &\n  B")
