"""From results to the tables and the page, without running any code."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters import class_page, json, spreadsheets
from runner.classes import adjustments, layouts, overview, people
from runner.classes.adjustments import Adjustment
from runner.classes.grading import Result
from runner.classes.log import Log
from runner.classes.marks import Mark
from runner.classes.members import Member
from runner.classes.people import Person, Roster
from runner.course.problems import Problems
from runner.course.roster import Student
from runner.owner import Owner
from runner.report import Check, Report, Task
from tests.adapters.reports import MARKUP, NO_GRADE, Page, saying
from tests.support import write

A, B = "A Student 17 astudent", "B Student 18 bstudent"
MONDAY, TUESDAY = "2026-03-02-10-00-00/t.py", "2026-03-03-10-00-00/t.py"
ROSTER = [
    Student("01001", "Student A", Owner(email="a@example.org", matriculation="01001")),
    Student("01002", "Student B", Owner(email="b@example.org", matriculation="01002")),
    Student("01003", "Student C", Owner(email="c@example.org", matriculation="01003")),
]


def scoring(score, student=None, message="wrong", **details):
    """Out of 4."""
    passed = [Check(f"check {each}", "passed") for each in range(score)]
    missed = [Check(f"check {each}", "failed", message, **details) for each in range(score, 4)]
    return Report((Task("task", (*passed, *missed)),), student=student, file="t.py")


@pytest.fixture
def conclude(tmp_path):
    def run(reports, roster=(), adjusted=(), best=False):
        """`reports` has one for each path in an export, from the oldest file to the newest."""
        listed = [Member(path, 0, age, open) for age, path in enumerate(reports)]
        students, results = Roster(roster), []
        for each in people.introduce(layouts.read(listed, zipped=False).attempts, students):
            [member] = each.members.values()
            results.append(Result(*each[:3], f"reports/{each.path}", reports[member.path]))
        log = Log(tmp_path, json.as_data, json.from_data, {})
        return overview.conclude(results, [], students, adjusted, log, best)

    return run


def rows(table):
    return list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))


def marks_by(column, outcome, out_of=None):
    table = rows(spreadsheets.moodle(outcome.marks, out_of))
    assert len({row[column] for row in table}) == len(table)
    return {row[column]: row["Grade"] for row in table}


def flagged(outcome):
    return {
        title: [text or results[0].path for text, results in findings]
        for title, findings in outcome.flags
    }


def test_the_last_attempt_counts_or_on_request_the_best(conclude):
    reports = {
        f"{A}/{TUESDAY}": scoring(1),
        f"{A}/{MONDAY}": scoring(3),
        f"{B}/{MONDAY}": scoring(0),
    }
    assert marks_by("User ID", conclude(reports)) == {"17": "1", "18": "0"}
    assert marks_by("User ID", conclude(reports, best=True)) == {"17": "3", "18": "0"}
    assert marks_by("User ID", conclude(reports), out_of=10) == {"17": "2.5", "18": "0"}


def test_a_last_attempt_without_a_grade_is_an_empty_mark_with_its_reason(conclude):
    outcome = conclude({f"{A}/{MONDAY}": scoring(3), f"{A}/{TUESDAY}": NO_GRADE})
    [row] = rows(spreadsheets.moodle(outcome.marks, 100))
    assert row["Grade"] == ""
    assert row["Feedback comments"] == "No grade: The test file was not found."


def test_a_header_cannot_take_a_classmates_mark(conclude):
    for mine, theirs in ((f"{A}/{MONDAY}", f"{B}/{TUESDAY}"), ("01001.py", "01002.py")):
        outcome = conclude({mine: scoring(4, "01001"), theirs: scoring(0, "01001")}, ROSTER)
        assert marks_by("ID number", outcome) == {"01001": "4", "01002": "0"}
        assert flagged(outcome) == {
            "Ids used twice": ["01001"],
            "Someone else's id in the header": ["01002 wrote 01001"],
            "Handed in nothing": ["01003 Student C"],
        }


def test_without_a_roster_a_disputed_id_stays_with_the_file_named_for_it(conclude):
    outcome = conclude({"1001.py": scoring(4, "1001"), "other.py": scoring(0, "1001")})
    assert marks_by("ID number", outcome) == {"1001": "4"}
    assert flagged(outcome)["Not in moodle.csv, as the student is not known"] == ["other.py"]


def test_plain_files_with_one_id_are_attempts(conclude):
    outcome = conclude({"second.py": scoring(4, "1001"), "final.py": scoring(2, "1001")})
    assert marks_by("ID number", outcome) == {"1001": "2"}
    assert flagged(outcome) == {"Ids used twice": ["1001"]}


def test_a_name_stands_in_for_a_missing_header_only_where_names_are_ids(conclude):
    assert marks_by("ID number", conclude({"7.py": scoring(4, "7"), "8.pdf": scoring(0)})) == {
        "7": "4",
        "8": "0",
    }
    assert marks_by("ID number", conclude({"a.py": scoring(4, "7"), "b.pdf": scoring(0)})) == {
        "7": "4"
    }


def test_a_folder_may_have_the_students_name(conclude):
    outcome = conclude({"student_b/t.py": scoring(4), "A, Student/t.py": scoring(1)}, ROSTER)
    assert marks_by("ID number", outcome) == {"01001": "1", "01002": "4"}


def test_no_identifier_is_ever_empty(conclude):
    """Moodle would give that row's grade to the student of the row before."""
    outcome = conclude({f"{A}/{MONDAY}": scoring(4, "1001"), f"{B}/{MONDAY}": scoring(0)})
    assert marks_by("ID number", outcome) == {"1001": "4", "unknown": "0"}
    assert spreadsheets.moodle(outcome.marks, None).startswith(b"\xef\xbb\xbfUser ID,ID number,")


def test_an_assignments_participant_number_is_no_user_id(conclude):
    outcome = conclude({"Student B_31_assignsubmission_file/t.py": scoring(2)}, ROSTER)
    [row] = rows(spreadsheets.moodle(outcome.marks, None))
    assert "User ID" not in row
    assert (row["Identifier"], row["Email address"]) == ("Participant 31", "b@example.org")
    assert row["Last modified (grade)"] == ""


def test_namesakes_are_told_apart_by_their_headers(conclude):
    first, second = (f"Student A_{each}_assignsubmission_file/t.py" for each in (31, 32))
    outcome = conclude({first: scoring(1, "01001"), second: scoring(2, "01009")}, ROSTER)
    assert marks_by("ID number", outcome) == {"01001": "1", "01009": "2"}
    assert flagged(outcome)["Not on the roster"] == ["01009 Student A"]


@pytest.mark.parametrize("roster", [ROSTER, []])
def test_praktomats_number_gets_its_leading_zeros_back(conclude, roster):
    outcome = conclude({"Sheet/Someone-1001-7/solution/t.py": scoring(3, "01001")}, roster)
    assert marks_by("ID number", outcome) == {"01001": "3"}


def test_adjustments_are_added_within_the_range(conclude):
    table = [("1001", -1.5), ("01001", 0.25), ("student b", 9), ("c@example.org", 2), ("9", 1)]
    adjusted = [Adjustment(student, points, "why", "row 6") for student, points in table]
    outcome = conclude({"01001.py": scoring(4), "01002.py": scoring(1)}, ROSTER, adjusted)
    assert marks_by("ID number", outcome) == {"01001": "2.75", "01002": "4", "01003": "2"}
    assert outcome.marks[0].remarks == ["Adjusted by -1.5: why", "Adjusted by +0.25: why"]
    assert flagged(outcome)["Adjustments that were not applied"] == ["row 6: '9' fits no student."]


def test_adjustments_are_read_as_a_spreadsheet_saves_them(tmp_path):
    table = "Sheet 1\r\nStudent;Points;Reason\r\n1001;-0,5;zu spät\r\n;;\r\n1002;many;\r\n"
    write(tmp_path, {"Adjustments.CSV": table.encode("cp1252")})
    problems = Problems()
    found = adjustments.read(adjustments.tables_in(tmp_path), problems)
    assert found == [Adjustment("1001", -0.5, "zu spät", "Adjustments.CSV, row 3")]
    assert [problem.split(":")[0] for problem in problems.found] == ["Adjustments.CSV, row 5"]


def test_a_change_is_told_against_the_last_mark_that_was_given(conclude):
    assert conclude({"1.py": scoring(2), "2.py": scoring(2)}).changes == []
    assert conclude({"1.py": NO_GRADE, "2.py": NO_GRADE}).changes == []
    [change] = conclude({"1.py": scoring(3), "2.py": scoring(2)}).changes
    assert change[1:] == ("1", 2, 3, ["task: check 2 no longer fails"])
    again = conclude({"1.py": scoring(3), "2.py": scoring(2)})
    assert (again.changes, again.history) == ([], [change])


def test_a_change_is_noticed_though_the_file_was_renamed(conclude):
    conclude({"final.py": scoring(2, "1001")})
    [change] = conclude({"1001.py": scoring(1, "1001")}).changes
    assert change.causes == ["another attempt counts", "task: check 1 now fails"]


def test_mistakes_count_students_over_all_attempts_and_pass_rates_the_one_that_counts(conclude):
    outcome = conclude(
        {
            f"{A}/{MONDAY}": scoring(
                3, message="f() failed\nt.py:3: a = b", misconception="off by one"
            ),
            f"{A}/{TUESDAY}": scoring(4),
            f"{B}/{MONDAY}": scoring(3, message="f() failed at t.py:7", misconception="off by one"),
            f"{B}/{TUESDAY}": scoring(3, message="t.py:9: f() failed"),
        }
    )
    [answer], [misconception] = outcome.mistakes
    assert answer[:4] == ("task", "check 3", "f() failed", 2)
    assert (misconception.text, misconception.students) == ("off by one", 2)
    assert [(rate.passed, rate.students) for rate in outcome.pass_rates] == [(2, 2)] * 3 + [(1, 2)]
    assert "reports/A%20Student%2017%20astudent/2026-03-02-10-00-00.html" in Page(
        class_page.render(outcome, "sheet")
    ).values("href")


def test_markup_stays_text_on_the_class_page(conclude):
    def page(text):
        name = text.replace("/", "")
        reports = {f"{name} {each} user/{MONDAY}": saying(text)[0] for each in (17, 18)}
        return Page(class_page.render(conclude(reports), text))

    shown = page(MARKUP)
    assert shown.structure() == page("word").structure()
    assert shown.texts("h1") == [MARKUP]
    assert MARKUP in shown.texts("pre")


@given(st.text("=+-@;,\"' \t\r\na1\\", max_size=8))
def test_no_cell_can_act_as_a_formula(text):
    report = Report((Task(text, (Check("c", "failed", points=-1),)),), notes=(text,))
    result = Result(text, layouts.Sender(), ("", 0), "reports/x", report)
    marks = [
        Mark(
            Person("key", text or "1", text, results=(result,)), result, (), result.report.score, 1
        )
    ]
    for table in (spreadsheets.grades(marks), spreadsheets.moodle(marks, None)):
        for separator in ",;":
            lines = io.StringIO(table.decode("utf-8-sig"), newline="")
            cells = [cell for row in csv.reader(lines, delimiter=separator) for cell in row]
            risky = [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]
            assert risky in ([], ["-1"])


def test_a_task_cannot_take_the_name_of_a_column(conclude):
    report = Report(
        (Task("score", (Check("c", "passed"),)), Task("other", (Check("c", "passed"),)))
    )
    [row] = rows(spreadsheets.grades(conclude({"1.py": report}).marks))
    assert (row["score"], row["task score"], row["other"]) == ("2", "1", "1")
