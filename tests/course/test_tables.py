import csv
import io
import shutil

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.course import roster, tables
from runner.course.problems import Problems
from runner.owner import Owner
from runner.settings import Settings
from tests.course.courses import build, contents, course, links, pool, refusal, task
from tests.support import write

LONG_HEADINGS = {
    "function": "Function Name",
    "stdparams": "Standard Parameters",
    "has_gap_body": "GAP BODY",
    "depends": "Dependency",
    "n_tasks": "Number of Tasks",
    "id": "ID",
}


def as_text(rows, separator, encoding):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
        if row[0].isdigit():
            book.active.cell(book.active.max_row, 1).number_format = "0" * len(row[0])
    book.create_sheet("Notes", 0).append(["nothing here"])
    book.save(data := io.BytesIO())
    return data.getvalue()


def untidy(rows):
    headings = [LONG_HEADINGS.get(cell, cell.title()) for cell in rows[0]]
    body = [[f"{cell} ".replace("1.5", "1,5") for cell in row] for row in rows[1:]]
    return [["Winter term"], [""], headings, [""] * len(headings), *body, [""] * len(headings)]


WAYS = {
    "CSV UTF-8": (".csv", lambda rows: as_text(rows, ",", "utf-8-sig")),
    "German Excel": (".csv", lambda rows: as_text(untidy(rows), ";", "cp1252")),
    "Unicode text": (".txt", lambda rows: as_text(rows, "\t", "utf-16")),
    "separator line": (".CSV", lambda rows: b"sep=;\r\n" + as_text(rows, ";", "utf-8")),
    "old Mac": (".tsv", lambda rows: as_text(rows, "\t", "utf-8").replace(b"\r\n", b"\r")),
    "xlsx": (".xlsx", as_xlsx),
    "untidy xlsx": (".xlsx", lambda rows: as_xlsx(untidy(rows))),
}


@pytest.mark.parametrize("way", WAYS)
def test_tables_saved_in_another_way_build_the_same_sheets(tmp_path, way):
    awkward = {"signature": "function(a, b)", "stdparams": 'a=c(1, 2), b="Größe; x, y"'}
    tasks = [
        *pool("a", 6),
        task("b", "g", 1.5, depends="a", has_gap_body="x", gap="a + ___", **awkward),
    ]
    clean = course(tmp_path / "clean", tasks, {"a": 2, "b": 1}, ["007", "0120", "99"])
    build(clean)
    saved = shutil.copytree(clean, tmp_path / "saved", ignore=shutil.ignore_patterns("build"))
    (saved / "draws" / "sheet.json").unlink()
    suffix, save = WAYS[way]
    for path in list(saved.glob("*.tsv")):
        rows = [line.split("\t") for line in path.read_text().splitlines()]
        path.unlink()
        path.with_suffix(suffix).write_bytes(save(rows))
    for path in saved.glob("*/*/*.*"):
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    build(saved, sheet=f"sheet{suffix}")
    ours, theirs = contents(saved / "build/sheet"), contents(clean / "build/sheet")
    assert ours | {".build.json": b""} == theirs | {".build.json": b""}


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table.csv"


cells = st.text('ab1 \t\n,;"', min_size=1).map(str.strip).filter(bool)


@given(rows=st.lists(st.tuples(cells, cells)), separator=st.sampled_from("\t,;"))
def test_any_cell_survives_any_separator(scratch, rows, separator):
    scratch.write_bytes(as_text([("x", "y"), *rows], separator, "utf-8"))
    read = tables.read(scratch, {"x": (), "y": ()}, ["x", "y"], problems := Problems())
    assert ([(row.get("x"), row.get("y")) for row in read], problems.found) == (rows, [])


def test_quotes_typed_into_a_tsv_stay(scratch):
    scratch.write_text('x\ty\n"a", "b"\t"open\n')
    (row,) = tables.read(scratch, {"x": (), "y": ()}, ["x"], Problems())
    assert row.cells == {"x": '"a", "b"', "y": '"open'}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no row has the headings"),
        (b"x,X\n1,2\n", "row 1: two columns mean 'x'"),
        (b"x,y\n1,2,3\n", "row 2: it has more cells"),
        (b"PK\x03\x04 cut short", "not a readable xlsx"),
        (b"\xd0\xcf\x11\xe0\x00\x00\x81", "not a table"),
        (b"x\n" + b"\n" * tables.MOST_ROWS + b"1", "more than 200000 rows"),
    ],
    ids=range(6),
)
def test_an_unreadable_table_is_named_with_the_cause(scratch, data, cause):
    scratch.write_bytes(data)
    tables.read(scratch, {"x": (), "y": ()}, ["x"], problems := Problems())
    assert problems.found[0].startswith("table.csv")
    assert cause in problems.found[0]


@pytest.mark.parametrize(
    "headings",
    [
        '"First name","Last name","ID number","Email address",Groups',
        "Vorname,Nachname,ID-Nummer,E-Mail-Adresse,Gruppen",
    ],
)
def test_moodles_export_is_a_roster(scratch, headings):
    scratch.write_text(f"\ufeff{headings}\nStudent,A,007,a@example.org,\nTutor,B,,b@example.org,\n")
    students = roster.read(scratch, Settings().id_pattern, Problems())
    assert [student[:3] for student in students] == [
        ("007", "Student A", Owner("", "a@example.org", "007")),
        ("b", "Tutor B", Owner("", "b@example.org", "")),
    ]


def test_moodles_export_is_found_by_its_own_name_and_no_name_becomes_a_formula(tmp_path):
    course(tmp_path, pool("a", 1), {"a": 1})
    (tmp_path / "students.tsv").unlink()
    (tmp_path / "courseid_12_participants.csv").write_text("First name,ID number\n=1+1,007\n")
    build(tmp_path)
    assert links(tmp_path)["007"]["name"] == "'=1+1"


def test_two_rosters_are_one_too_many(tmp_path):
    course(tmp_path, pool("a", 1), {"a": 1})
    (tmp_path / "students.csv").write_text("id\n9\n")
    assert "students.csv: there is also students.tsv" in refusal(tmp_path)
    build(tmp_path, "--roster", tmp_path / "students.csv")
    assert list(links(tmp_path)) == ["9"]


def test_written_numbers_stay_numbers_and_text_stays_text():
    written = tables.as_csv([[-0.5, None, "-1", "a;=b", "\t@c"]])
    assert written.decode() == "\ufeff-0.5,,'-1,a;'=b,' @c\r\n"


def test_a_starters_roster_does_not_hide_moodles(tmp_path):
    course(tmp_path, pool("a", 1), {"a": 1})
    (tmp_path / "courseid_12_participants.csv").write_text("ID number\n007\n")
    assert "there is also courseid_12_participants.csv" in refusal(tmp_path)


def test_any_login_makes_an_id_and_only_moodles_id_binds_a_sheet(scratch):
    scratch.write_text("Username,Email,User ID\na@example.org,,17\n,o'b+x@example.org,ab1\n")
    students = roster.read(scratch, Settings().id_pattern, problems := Problems())
    assert [(each.id, each.owner.moodle_id) for each in students] == [("a", ""), ("obx", "")]
    assert problems.found == []


def test_a_database_without_tasks_is_refused(tmp_path):
    assert "task_db.tsv: it lists no tasks" in refusal(course(tmp_path, [], {"a": 1}))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("a=\u201cx\u201d,\xa0b=\u201ay\u2018", "a=\"x\", b='y'"), ('"it\u2019s", 1',) * 2],
)
def test_a_spreadsheets_typography_does_not_reach_the_code(tmp_path, typed, meant):
    build(course(tmp_path, [task("a", "f", signature="(a, b)", stdparams=typed)], {"a": 1}))
    assert f"f({meant})" in (tmp_path / "build/sheet/001/task.R").read_text()


def test_a_mistake_in_a_row_is_not_laid_on_the_tests(tmp_path):
    tasks = [task("a", "f", signature="(a)", stdparams="a=1 2", tests="@STD_PARAMS@")]
    assert "made from this row" in refusal(course(tmp_path, tasks, {"a": 1}, language="python"))


def test_a_pasted_name_has_plain_spaces(tmp_path):
    table = write(tmp_path, {"students.tsv": "id\tname\n1\tStudent\xa0 A\n"}) / "students.tsv"
    assert roster.read(table, r"\d", Problems())[0].name == "Student A"
