import pytest

from tests.course.courses import command
from tests.support import runner, write

FILES = {
    "tests.py": "from runner.checks import *\n@check\ndef it(): compare_value('x')",
    "model.py": "x = 1",
}


@pytest.mark.parametrize("out", FILES)
def test_a_bundle_never_replaces_what_it_is_made_from(tmp_path, out):
    tests, solution = (write(tmp_path, FILES) / name for name in FILES)
    done = command(
        "bundle", "vpl", "--tests", tests, "--solution", solution, "--out", tmp_path / out
    )
    assert done.exit_code == 2
    assert (tmp_path / out).read_text() == FILES[out]


def test_a_bundle_is_private_and_says_when_its_tests_give_no_grade(tmp_path):
    done = runner("bundle", "praktomat", "--tests", "tests.py", cwd=write(tmp_path, FILES))
    assert "none is set with --solution" in done.stdout
    assert (tmp_path / "build/praktomat_task.zip").stat().st_mode & 0o077 == 0
