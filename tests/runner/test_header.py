import pytest

from runner import header
from runner.errors import Refused
from runner.header import Header
from runner.settings import Settings


@pytest.mark.parametrize(
    "text",
    [
        "# id: 007\n# task: one\nx = 1",
        "\n\n####\n# DO NOT MODIFY\n#ID:007\n\n  #  Task :  one  \n# task: later\n",
        "#!/usr/bin/python\n## Id:\t007 ##\n#' TASK: one",
        "#\xa0id:\xa0007\xa0\n# task: one",
    ],
)
def test_a_header_in_any_spelling(text):
    assert header.parse(text) == Header("007", "one")


def test_only_the_opening_comments_count():
    assert header.parse("# Task 1:\nx = 1\n# id: 7") == Header()


@pytest.mark.parametrize("student", [None, "", "../7", "a b", "-7", "7" * 65, "$(id)", "7\n"])
def test_a_bad_id_is_refused_with_the_right_header(student):
    with pytest.raises(Refused, match="# id: YOUR-ID\n# task: one"):
        header.identify(Header(student), Settings(sheet="one"), id_needed=True)


def test_no_id_is_needed_where_all_have_the_same_tests():
    assert header.identify(Header("not valid"), Settings(), id_needed=False) == Header()


def test_the_teachers_pattern_replaces_the_default():
    settings = Settings(id_pattern=r"\d{3}")
    assert header.identify(Header("007"), settings, id_needed=True).id == "007"
    with pytest.raises(Refused):
        header.identify(Header("0070"), settings, id_needed=True)


def test_another_sheet_is_refused():
    assert header.identify(Header("7", "ONE"), Settings(sheet="one"), True) == Header("7", "one")
    with pytest.raises(Refused, match=r"(?s)'two', not 'one'.*# id: 7\n# task: one"):
        header.identify(Header("7", "two"), Settings(sheet="one"), id_needed=False)


def test_on_a_platform_the_header_never_chooses_the_sheet():
    assert header.identify(Header("7", "easy"), Settings(), True).task == "easy"
    assert (
        header.identify(Header("7", "easy"), Settings(click_folder="/home/p1"), True).task is None
    )


@pytest.mark.parametrize(
    ("line", "tasks"),
    [
        ("# Task 2:", [1, 2]),
        ("# Task 2", [1, 2]),
        ("##task  02 : my answer", [1, 2]),
        ("# End of Task 1", [1, None]),
        ("# Task 1: my answer", [1]),
        ("# Task 2 needs this too", [1]),
        ("# Task 2b:", [1]),
        ("# task: 2", [1]),
        ("    # Task 2:", [1]),
        ("x = 1  # Task 2:", [1]),
    ],
)
def test_which_lines_start_a_section(line, tasks):
    text = f"# Task 1:\na = 1\n{line}\nb = 2"
    numbers, parts = zip(*header.sections(text), strict=True)
    assert numbers == (None, *tasks)
    assert "".join(parts) == text
    assert len(header.sections(header.without_markers(text))) == 1
