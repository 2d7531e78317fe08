import os
import subprocess

from tests.support import EXAMPLES, RUNNER, run, runner


def test_a_teachers_command_does_not_send_them_to_their_teacher(folder):
    done = runner("bundle", "vpl", "--tests", "missing.py", cwd=folder)
    assert (done.returncode, done.stderr) == (2, "Error: The test file was not found.\n")


def test_a_reader_that_stops_early_causes_no_complaint():
    read, write = os.pipe()
    os.close(read)
    command = [RUNNER, "simulate", EXAMPLES / "cpn" / "right.cpn", "--steps", 5]
    done = run(command, capture_output=False, stdout=write, stderr=subprocess.PIPE)
    os.close(write)
    assert done.stderr == ""
