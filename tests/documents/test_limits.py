import pytest
from PIL import Image

from documents import limits
from documents.errors import Unreadable
from documents.read import read_document
from documents.uploads import read_upload
from tests.documents.building import ESSAY, docx, only, pdf, run, saved, xlsx, zipped

BLANK = Image.new("L", (2000, 1000), "white")


@pytest.mark.parametrize(
    ("limit", "value", "name", "data", "said"),
    [
        ("MAX_FILE_BYTES", 10, "a.txt", ESSAY, "larger than the limit"),
        ("MAX_UPLOAD_BYTES", 10, "a.zip", zipped({"a": ESSAY}), "larger than the limit"),
        ("MAX_ARCHIVE_MEMBERS", 1, "a.zip", zipped({"a": "x", "b": "x"}), "limit of 1 files"),
        ("MAX_UNPACKED_BYTES", 10, "a.zip", zipped({"a": ESSAY}), "unpacks to more"),
        ("MAX_MARKUP_BYTES", 10, "a.docx", docx(f"<p>{run(ESSAY)}</p>"), "unpacks to more"),
        ("MAX_PAGES", 1, "a.pdf", pdf([], []), "2 pages, past the limit of 1"),
        ("MAX_OCR_PAGES", 0, "a.png", saved(BLANK), "scanned pages, past the limit"),
        ("MAX_PICTURE_PIXELS", 1_000_000, "a.png", saved(BLANK), "limit of 1 megapixels"),
        ("MAX_TABLE_ROWS", 1, "a.csv", "essay\na\nb\n", "limit of 1 rows"),
        ("MAX_TABLE_COLUMNS", 1, "a.xlsx", xlsx(One=[["a", "b"]]), "1 columns"),
    ],
    ids=lambda value: value if str(value).startswith("MAX") else "",
)
def test_past_a_limit_the_file_is_refused_by_name(monkeypatch, limit, value, name, data, said):
    monkeypatch.setattr(limits, limit, value)
    assert said in only(name, data).message


def test_an_essay_is_never_cut_short():
    longest = "a" * limits.MAX_ESSAY_CHARACTERS
    assert only("a.txt", longest).text == longest
    assert "50,001 characters, past the limit of 50,000" in only("a.txt", longest + "a").message
    assert read_document("a.txt", longest.encode() * 2).text == longest * 2
    with pytest.raises(Unreadable, match="limit of 300,000"):
        read_document("a.txt", longest.encode() * 7)


def test_nesting():
    data = zipped({"a.txt": ESSAY})
    for _ in range(limits.MAX_ARCHIVE_DEPTH - 1):
        data = zipped({"a.zip": data})
    assert only("a.zip", data).text == ESSAY
    assert "limit of 3 zips deep" in only("a.zip", zipped({"a.zip": data})).message


def test_an_oversized_member_fails_alone(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    failure, essay = read_upload("a.zip", zipped({"a.txt": ESSAY * 2, "b.txt": ESSAY}))
    assert ("larger than the limit" in failure.message, essay.text) == (True, ESSAY)


def test_the_upload_page_states_the_limits():
    described = " ".join(limits.describe())
    assert all(figure in described for figure in ["50 MB", "5,000 files", "100 pages", "50,000"])
