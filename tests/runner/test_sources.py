import gzip
import socket
import time
from contextlib import suppress

import pytest

from runner import sources, storage
from runner.errors import NoGrade
from runner.header import Header
from runner.settings import Settings
from tests.support import write

TESTS = b"import unittest\n"
WHO = Header("007", "one")


def get(url, **more):
    return sources.get(Settings(tests=url + "/private/{task}/{id}", token="t0ken", **more), WHO)


def failure(url, **more):
    with pytest.raises(NoGrade) as raised:
        get(url, **more)
    message = str(raised.value)
    assert not any(secret in message for secret in ("127.0.0.1", "private", "t0ken"))
    return message


def test_a_download_sends_the_token_and_tells_the_language(server, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(write(tmp_path, {".netrc": "default login a password b"})))
    server.pages["/private/one/007"] = TESTS
    assert get(server.url)[:3] == ("python", "test file", TESTS.decode())
    assert server.requests[0][1]["Authorization"] == "Bearer t0ken"


def test_a_404_asks_the_student_to_check_their_id(server):
    assert "check the id" in failure(server.url)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (b'{"error": "no such file"}', "error message"),
        (b"\xef\xbb\xbf\n<!DOCTYPE html><form>", "logging in"),
        (b"", "empty"),
        (lambda request: request.reply(403), "status 403"),
        (lambda request: request.reply(302, Location="/private/one/007"), "redirects too often"),
        (lambda request: request.reply(200, b"import", **{"Content-Length": 99}), "not answer"),
    ],
)
def test_a_wrong_reply_is_the_teachers_to_mend(server, page, cause):
    server.pages["/private/one/007"] = page
    message = failure(server.url)
    assert cause in message
    assert "tell your teacher" in message


def test_a_passing_failure_is_tried_again_but_not_for_ever(server):
    statuses = iter([503, 200, 503, 503, 503])
    server.pages["/private/one/007"] = lambda request: request.reply(next(statuses), TESTS)
    assert get(server.url).language == "python"
    assert "status 503" in failure(server.url)
    assert len(server.requests) == 5


def test_a_dead_server():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        assert "does not answer" in failure(f"http://127.0.0.1:{unanswered.getsockname()[1]}")


def test_a_server_that_drips_is_given_up(server):
    def drip(request):
        request.reply(200, **{"Content-Length": 1000})
        with suppress(OSError):
            for _ in range(100):
                request.wfile.write(b"#")
                time.sleep(0.05)

    server.pages["/private/one/007"] = drip
    assert "too slow" in failure(server.url, total_time=1.5)


def test_the_size_cap_holds_after_decompression(server):
    bomb = gzip.compress(b"#" * (storage.LARGEST_FILE + 1), 1)
    headers = {"Content-Encoding": "gzip"}
    server.pages["/private/one/007"] = lambda request: request.reply(200, bomb, **headers)
    assert "too large" in failure(server.url)


def test_plain_http_is_refused_before_anything_is_sent(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)  # If the guard failed, only this would be asked.
    monkeypatch.setenv("no_proxy", "")
    assert "HTTPS" in failure("http://tests.invalid")
    assert "HTTPS" in failure("http://tests.invalid\\@127.0.0.1")
    assert not server.requests
    server.pages["/private/one/007"] = lambda it: it.reply(302, Location="http://tests.invalid/")
    assert "HTTPS" in failure(server.url)
    assert [path for path, _ in server.requests] == ["/private/one/007"]


def test_the_token_does_not_follow_a_redirect_to_another_host(server):
    elsewhere = server.url.replace("127.0.0.1", "localhost") + "/moved"
    server.pages["/private/one/007"] = lambda request: request.reply(302, Location=elsewhere)
    server.pages["/moved"] = TESTS
    assert get(server.url).language == "python"
    assert "Authorization" not in server.requests[1][1]


def test_an_id_cannot_lead_to_another_folder(tmp_path):
    write(tmp_path, {"sheet/7/test.R": "x", "test.R": "x"})
    settings = Settings(tests=str(tmp_path / "sheet"))
    assert sources.get(settings, Header("7")).language == "r"
    with pytest.raises(NoGrade, match="no tests for the id"):
        sources.get(settings, Header(".."))


def test_data_may_be_files_and_folders(tmp_path):
    write(tmp_path, {"t.py": TESTS, "in/a.csv": "a", "more/deep/b.csv": "b"})
    data = (str(tmp_path / "in/a.csv"), str(tmp_path / "more"))
    test_file = sources.get(Settings(tests=str(tmp_path / "t.py"), data=data), WHO)
    assert test_file.data == (("a.csv", b"a"), ("more/deep/b.csv", b"b"))


def test_a_net_as_the_test_file_is_named_as_such(tmp_path):
    write(tmp_path, {"Model.CPN": "<?xml version='1.0'?><workspaceElements/>"})
    with pytest.raises(NoGrade, match=r"must be the \.cfg"):
        sources.get(Settings(tests=str(tmp_path / "Model.CPN")), WHO)
