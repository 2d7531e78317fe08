import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.cpn.faults import Mistake, Unsupported
from runner.cpn.ml import blame
from runner.cpn.ml.sequences import NIL, List, Multiset, joined
from runner.cpn.ml.values import show
from tests.cpn.nets import colset, edited, ids, ml, model, net

DECLARATIONS = (
    colset("DAY", f"<enum>{ids('Mon', 'Tue', 'Wed')}</enum>"),
    colset("PH", f"<index>{ml('1')}{ml('1 + 2')}{ids('ph')}</index>"),
    colset("EVEN", f"<subset>{ids('DIE')}<by>{ml('fn i => i mod 2 = 0')}</by></subset>"),
    colset("SOME_DAYS", f"<subset>{ids('DAY')}<with>{ml('[Wed]')}</with></subset>"),
    colset("YN", f"<bool><with>{ids('no', 'yes')}</with></bool>"),
    colset("SLOT", f"<product>{ids('DAY', 'BOOL')}</product>"),
    colset("SHORT", f"<list><with>{ml('1')}{ml('2')}</with>{ids('INT')}</list>"),
    colset(
        "WORD",
        "<string><with>{}{}<and>{}{}</and></with></string>".format(
            *map(ml, ('"a"', '"z"', "2", "3"))
        ),
    ),
    colset(
        "JOB",
        f"<record><recordfield>{ids('no', 'INT')}</recordfield>"
        f"<recordfield>{ids('day', 'DAY')}</recordfield></record>",
    ),
    colset(
        "MESSAGE",
        f"<union><unionfield>{ids('Data')}<type>{ids('DIE')}</type></unionfield>"
        f"<unionfield>{ids('Ack')}</unionfield></union>",
    ),
    colset("TASK", f"<alias>{ids('JOB')}</alias>"),
    colset("LOST", f"<alias>{ids('NOWHERE')}</alias>"),
    f"<globref>{ids('counter')}{ml('5')}</globref>",
    ml("fun even 0 = true | even n = odd (n-1) and odd 0 = false | odd n = even (n-1);"),
    ml("fun add (a : int) (c : int) : int = a + c; val two = add 1 1"),
    ml("datatype 'a tree = Leaf | Node of 'a tree * 'a * 'a tree; exception Late of int"),
    ml("fun depth Leaf = 0 | depth (Node (l, _, r)) = 1 + Int.max (depth l, depth r)"),
    ml("local val hidden = 7 in fun shown () = hidden end type pair = int * int"),
    ml("fun log text = TextIO.output (TextIO.stdOut, text)"),
    ml("fun unfinished z = z +"),
)


def evaluate(text, declarations=DECLARATIONS):
    program = net(model(declare=declarations)).program
    with blame.at("here"):
        return program.evaluate(text)


VALUES = r"""
1 + 2 * 3 - 4                                                  ==> 3
10 - 3 - 2                                                     ==> 5
(~7 div 2, ~7 mod 2, Int.quot (~7, 2), Int.rem (~7, 2))        ==> (~4,1,~3,~1)
(1.0 / 4.0, 1.5E2, 2.0E~1, 0x1F, ~ 3, abs ~3)                  ==> (0.25,150.0,0.2,31,~3,3)
(floor ~1.5, ceil 1.2, round 2.5, trunc ~1.5, real 2)          ==> (~2,2,2,~1,2.0)
(Real.toString 3.0, Int.toString ~3, IntInf.toInt (time ()))   ==> ("3.0","~3",0)
(Int.fromString "12x", Real.fromString "x", Math.sqrt 9.0)     ==> (SOME(12),NONE,3.0)
Real.toLargeInt IEEEReal.TO_POSINF 1.2                         ==> 2
true orelse false andalso false                                ==> true
false andalso 1 div 0 = 1                                      ==> false
not (1 < 2) = false                                            ==> true
if true then 1 else 2 + 3                                      ==> 1
"a(*" ^ (* one (* two *) *) "\"b\065"                          ==> "a(*\"bA"
(size "abc", substring ("hello", 1, 3), explode "ab")          ==> (3,"ell",[#"a",#"b"])
String.tokens Char.isSpace " a  b"                             ==> ["a","b"]
String.fields (fn c => c = #",") "a,,b"                        ==> ["a","","b"]
String.concatWith "-" (map Int.toString [1, 2])                ==> "1-2"
1 :: 2 :: [3] ^^ [4] @ nil                                     ==> [1,2,3,4]
(foldl op- 0 [1, 2, 3], foldr (op ::) [] [1, 2])               ==> (2,[1,2])
(List.nth ([5, 6], 1), List.take ([1, 2], 1), rev [1, 2])      ==> (6,[1],[2,1])
List.partition even (List.tabulate (4, fn i => i))             ==> ([0,2],[1,3])
(List.find odd [2, 3], List.exists odd [], valOf (SOME 1))     ==> (SOME(3),false,1)
(mem [1] 1, rm 1 [1, 2, 1], rmall 1 [1, 2, 1], ins [1] 2)      ==> (true,[2,1],[2],[1,2])
(listsub [1, 2, 1] [1], contains [1] [1, 1], remdupl [2, 2])   ==> ([2,1],true,[2])
sort INT.lt [3, 1, 2]                                          ==> [1,2,3]
(hd o tl) [1, 2]                                               ==> 2
map (add two) [1]                                              ==> [3]
let val a = 1 val f = fn () => a val a = 2 in (f (), a) end    ==> (1,2)
let val a = 1 in let val a = 2 and c = a in c end end          ==> 1
let val rec f = fn 0 => 1 | n => n * f (n - 1) in f 5 end      ==> 120
case [1, 2] of [] => [] | [_] => [] | l as h :: _ => h :: l    ==> [1,1,2]
case (1, Mon) of (1, Tue) => "a" | (_, Mon) => "b"             ==> "b"
(#2 (1, 2), #day {no = 1, day = Tue}, {u = 1, v = 2} = {v = 2, u = 1})  ==> (2,Tue,true)
(fn {day, ...} : JOB => day) {no = 1, day = Wed}               ==> Wed
JOB.set_no {no = 1, day = Wed} 2                               ==> {day=Wed,no=2}
TASK.set_no {no = 1, day = Wed} 2                              ==> {day=Wed,no=2}
(case Data 3 of Ack => 0 | Data i => i, MESSAGE.of_Ack Ack)    ==> (3,true)
depth (Node (Node (Leaf, 1, Leaf), 2, Leaf))                   ==> 2
(raise Late 3) handle Div => 0 | Late i => i                   ==> 3
(hd [] handle Empty => 1, 1 div 0 handle Div => 2)             ==> (1,2)
(counter := !counter + 1; inc counter; !counter)               ==> 7
let val r = ref 0 in while !r < 5 do r := !r + 2; !r end       ==> 6
shown ()                                                       ==> 7
2`1+1 ++ 1`3 ++ ~1`4                                           ==> 2`2 ++ 1`3
DAY.all () -- 1`Tue                                            ==> 1`Mon ++ 1`Wed
(1`1 ++ 1`2 == 1`2 ++ 1`1, 1`1 << 2`1, 2`1 <<= 1`1)            ==> (true,true,false)
(size (2 ** 3`()), cf (1, 2`1), ms_to_col (1`5))               ==> (6,2,5)
PH.all ()                                                      ==> 1`ph(1) ++ 1`ph(2) ++ 1`ph(3)
(EVEN.all (), SOME_DAYS.ran ())                                ==> (1`2 ++ 1`4 ++ 1`6,Wed)
(SLOT.size (), MESSAGE.size (), DAY.ord Wed, DAY.col 1)        ==> (6,7,2,Tue)
SLOT.mult (1`Mon, BOOL.all ())                                 ==> 1`(Mon,false) ++ 1`(Mon,true)
(DIE.legal 7, SHORT.legal [], WORD.legal "ab", WORD.legal "a") ==> (false,false,true,false)
(if yes then PH.mkstr (ph 1) else "", Mon < Wed)               ==> ("ph(1)",true)
"""


@pytest.mark.parametrize("line", VALUES.strip().split("\n"))
def test_an_expression_has_its_value(line):
    text, expected = line.split("==>")
    assert show(evaluate(text)) == expected.strip()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("1 +", "ends too early"),
        ("if 1 else 2", "from 'else 2' on"),
        ("nowhere", "nowhere is not declared"),
        ("List.lenght [1]", "List.lenght is not declared"),
        ("List.contains [1]", "List.contains is not declared"),
        ("Integer.toString 1", "Integer.toString is not declared"),
        ("DAY.al ()", "DAY.al is not declared"),
        ("DAYS.all ()", "DAYS.all is not declared"),
        ("JOB.set_dya", "JOB.set_dya is not declared"),
        ("LOST.size ()", "the colour set NOWHERE is not declared"),
        ("x'y", "x'y is not declared"),
        ("hidden", "hidden is not declared"),
        ("unfinished 1", "the declaration 'fun unfinished z = z \\+'"),
        ("1 div 0", "raised Div: a division by zero"),
        ("case 1 of 2 => 3", "raised Match"),
        ("1`1 -- 1`2", "raised Subtract"),
        ("1 ++ 2", "1 is not a multiset"),
        ('1 + "a"', "does not have the type"),
        ("x", "the variable x has no value"),
        ("discrete (2, 1)", "raised Discrete"),
        ("1000000000`()", "more than 1,000,000 elements"),
        ("__import__", "cannot be read|is not declared"),
    ],
)
def test_a_mistake_is_explained(text, complaint):
    with pytest.raises(Mistake, match=complaint):
        evaluate(text)


@pytest.mark.parametrize(
    ("text", "declarations", "named"),
    [
        ('log "a"', DECLARATIONS, "TextIO.output"),
        ("Array.array (1, 0)", (), "Array.array"),
        ("List.getItem [1]", (), "List.getItem"),
        ("ListPair.foldlEq", (), "ListPair.foldlEq"),
        ("IntInf.~>> (8, 1)", (), "IntInf.~>>"),
        ("Real.Math.pi", (), "Real.Math.pi"),
        ("INT.cmp (1, 2)", (), "INT.cmp"),
        ("Mark.Top'A 1", (), "Mark.Top'A"),
        ("sort_ms", (), "sort_ms"),
        ("INT.all ()", (), "infinite colour set INT"),
        ("f 1", [f"<use>{ml(chr(34) + 'f.sml' + chr(34))}</use>"], "use"),
        ("f 1", [ml("structure S = struct end; open S")], "keyword 'open'"),
    ],
)
def test_what_is_not_supported_is_named(text, declarations, named):
    with pytest.raises(Unsupported, match=named):
        evaluate(text, declarations)


def test_the_functions_of_a_monitor_are_not_supported():
    block = (
        '<monitorblock><monitorblock><monitor name="Queue Delay"/></monitorblock></monitorblock>'
    )
    program = net(edited(model(), "</cpnet>", f"{block}</cpnet>")).program
    with pytest.raises(Unsupported, match="monitor Queue Delay"):
        program.evaluate("Queue_Delay.max ()")


@pytest.mark.parametrize(
    ("draw", "mean", "variance"),
    [
        ("bernoulli 0.25", 0.25, 0.1875),
        ("beta (2.0, 2.0)", 0.5, 0.05),
        ("binomial (10, 0.5)", 5, 2.5),
        ("chisq 4", 4, 8),
        ("discrete (1, 6)", 3.5, 35 / 12),
        ("erlang (3, 2.0)", 1.5, 0.75),
        ("exponential 0.5", 2, 4),
        ("normal (5.0, 4.0)", 5, 4),
        ("poisson 3.0", 3, 3),
        ("uniform (2.0, 8.0)", 5, 3),
        ("DIE.ran ()", 3.5, 35 / 12),
    ],
)
def test_a_distribution_has_its_mean_and_variance(draw, mean, variance):
    values = evaluate(f"List.tabulate (5000, fn _ => {draw})", ())
    assert sum(values) / len(values) == pytest.approx(mean, rel=0.08)
    assert sum((v - mean) ** 2 for v in values) / len(values) == pytest.approx(variance, rel=0.12)


PROGRAM = net(model()).program
DATA = st.recursive(
    st.integers() | st.booleans() | st.text(),
    lambda inner: st.lists(inner).map(List) | st.tuples(inner, inner),
    max_leaves=8,
)
WORDS = (
    "( ) [ ] { } , ; | => = + :: ` ++ @+ fn case of if then else let val in end hd x 1 _ #a : ..."
)


@given(DATA)
def test_a_value_reads_back_as_it_is_written(value):
    assert PROGRAM.evaluate(show(value)) == value


@given(st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join))
def test_any_text_is_a_value_or_a_mistake(text):
    try:
        with blame.at("here"):
            assert show(PROGRAM.evaluate(text))
    except Mistake as mistake:
        assert str(mistake).startswith("here:\n")


@given(st.lists(st.lists(st.integers(0, 2))), st.integers(0, 5), st.lists(st.integers(0, 2)))
def test_a_list_is_its_items_however_it_was_put_together(pieces, dropped, other):
    whole, items = NIL, [item for piece in pieces for item in piece]
    for piece in reversed(pieces):
        whole = joined(piece, whole)
    for _ in items[:dropped]:
        head, whole = whole.split()
        assert head == items.pop(0)
    assert (list(whole), len(whole)) == (items, len(items))
    assert len({whole, List(items), Multiset(items)}) == 1
    assert (whole < List(other), whole == Multiset(other)) == (items < other, items == other)
