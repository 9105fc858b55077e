import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from documents import limits
from documents.errors import Unreadable
from documents.sandbox.isolation import read_document_with_time_limit, read_with_time_limit
from documents.uploads import read_upload
from tests.documents.building import ESSAY, FILES, OTHER, zipped


def readers(parent=None):
    found = []
    for child in psutil.Process(parent).children():
        if child.status() != psutil.STATUS_ZOMBIE and "documents.sandbox.child" in " ".join(
            child.cmdline()
        ):
            found.append(child)
    return found


def text_of(text):
    return read_document_with_time_limit("a.txt", text.encode()).text


def test_gives_the_same_items_as_reading_directly():
    data = zipped({"a.docx": (FILES / "essay.docx").read_bytes(), "b.txt": "", "c.csv": "a,b\n1,2"})
    assert list(read_with_time_limit("a.zip", data)) == list(read_upload("a.zip", data))


def test_one_child_serves_many_files_even_after_a_refusal():
    text_of(ESSAY)
    before = readers()
    with pytest.raises(Unreadable, match="empty"):
        text_of("")
    assert text_of(OTHER) == OTHER
    assert readers() == before != []


def test_a_file_that_takes_too_long_is_stopped_and_the_rest_go_on(monkeypatch):
    slow = "<html>" + "<p>word</p>" * 1_000_000
    items = read_with_time_limit("a.zip", zipped({"slow.html": slow, "b.txt": ESSAY}))
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MAX_FILE_SECONDS", 0.1)
        failure = next(items)
    assert "longer than the limit of 0.1 seconds" in failure.message
    assert failure.original == slow.encode()
    assert next(items).text == ESSAY


def test_a_child_that_died_is_replaced():
    text_of(ESSAY)
    for child in readers():
        child.kill()
        child.wait(30)
    assert text_of(OTHER) == OTHER


def test_the_child_is_given_no_secrets(monkeypatch):
    for name in ("SOURCEMARK_SECRET_KEY", "SOURCEMARK_DATABASE_URL", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "kept back")
    for child in readers():
        child.kill()
        child.wait(30)
    text_of(ESSAY)
    [child] = readers()
    assert "kept back" not in child.environ().values()


def test_threads_get_their_own_answers():
    texts = [f"Essay {number}." for number in range(20)]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(text_of, texts)) == texts


def test_the_child_ends_when_its_parent_is_killed():
    script = (
        "from documents.sandbox.isolation import read_document_with_time_limit as read;"
        "print(read('a', b'Ready').text, flush=True); input()"
    )
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script], cwd=FILES.parents[2], **pipes) as parent:
        assert parent.stdout.readline().strip() == b"Ready"
        assert len(readers(parent.pid)) == 1
        parent.kill()
        # The child shares the parent's standard error, which closes only once both have ended.
        assert parent.communicate(timeout=30) == (b"", b"")
