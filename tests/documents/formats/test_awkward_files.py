"""Text that a program keeps in an unusual place, or that only looks like the essay."""

import pytest

from sourcemark.commands.grade.inputs import read_task
from tests.documents.building import ESSAY, OTHER, docx, lines, only, pdf, run

BOTH = f"{ESSAY}\n\n{OTHER}"
FIRST = f"<p>{run(ESSAY)}</p>"
WEB_ARCHIVE = (
    "MIME-Version: 1.0\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
    f"<p class=3D'a'>{OTHER[:9]}=\n{OTHER[9:]}</p>"
)


@pytest.mark.parametrize(
    ("body", "part"),
    [
        ('<altChunk id="r1"/>', f"<p>{OTHER}</p>"),
        ('<altChunk id="r1"/>', WEB_ARCHIVE),
        ('<p><r><relIds dm="r1"/></r></p>', f"<dataModel><t><p>{run(OTHER)}</p></t></dataModel>"),
        (f'<p><r><pict><textpath string="{OTHER}"/></pict></r></p>', ""),
        (f'<p><pPr><framePr dropCap="drop"/></pPr>{run("A")}</p><p>{run(OTHER[1:])}</p>', ""),
    ],
    ids=["imported page", "imported web archive", "SmartArt", "WordArt", "drop cap"],
)
def test_word_keeps_some_text_apart(body, part):
    links = '<Relationships><Relationship Id="r1" Target="../part"/></Relationships>'
    parts = {"word/_rels/document.xml.rels": links, "part": part}
    assert only("a.docx", docx(FIRST + body, parts)).text == BOTH


def test_words_fractions_and_arrows():
    fraction = f"<oMath><f><num>{run(1)}</num><den>{run(2)}</den></f></oMath>"
    assert only("a.docx", docx(f'<p>{fraction}<r><sym char="F0E0"/></r></p>')).text == "1/2→"


def test_a_deleted_footnote_goes_with_its_mark():
    marks = '<r><footnoteReference id="2"/></r><del><r><footnoteReference id="3"/></r></del>'
    notes = f'<f><n id="2"><p>{run(OTHER)}</p></n><n id="3"><p>{run("Gone.")}</p></n></f>'
    data = docx(f"<p>{run(ESSAY)}{marks}</p>", {"word/footnotes.xml": notes})
    assert only("a.docx", data).text == BOTH


@pytest.mark.parametrize(
    "unseen",
    [
        "<style><!-- span.a, #b {display:none} --></style><span class=a>x</span><i id=b>y</i>",
        "<style>@media print {.a {display:none} .shown {display:none}}</style>",
        "<div style='mso-element:header'><p>Rivera 1</p></div>",
        '<a href="#cmnt1">[a]</a><div><p><a href="#cmnt_ref1">[a]</a>Good!</p><p>More.</p></div>',
    ],
)
def test_what_a_page_does_not_show(unseen):
    assert only("a.html", f"<p>{ESSAY}</p>{unseen}<p class=shown>{OTHER}</p>").text == BOTH


def test_a_pages_declared_code_page():
    page = f'<meta charset="windows-1251"><p>Да. {ESSAY}'
    assert only("a.html", page.encode("cp1251")).text == f"Да. {ESSAY}"


@pytest.mark.parametrize("text", ["Yes.[^1]\n\n[^1]: Okafor", "[1]: Okafor", "2*3 and 4*5"])
def test_markdown_keeps_notes_and_sums(text):
    assert only("a.md", text).text == text


def test_rtf_in_older_forms():
    data = rb"{\rtf1 {\upr{b?}{\*\ud{b\u1078?}}}{\*\do\dptxbx{\dptxbxtext Box}}\par}"
    assert only("a.rtf", data).text == "bж\n\nBox"


def test_a_link_with_a_note_is_still_only_a_link():
    note = "Here is my essay: https://docs.google.com/document/d/abc/edit"
    assert "only a link" in only("a.txt", note).message
    assert only("a.txt", f"{ESSAY} {note}").text.startswith(ESSAY)


def test_blackboards_plain_typed_essay_keeps_its_paragraphs():
    receipt = f"Name: Ana Rivera (ar)\nSubmission Field:\n{BOTH} R&amp;D\nComments:\nNone"
    assert only("Essay_ar_attempt_2026-03-04-14-22-05.txt", receipt).text == f"{BOTH} R&D"


def test_pdf_columns_drawn_a_row_at_a_time():
    left, right = " ".join([ESSAY] * 3), " ".join([OTHER] * 3)
    rows = sorted(lines(left, width=40) + lines(right, x=320, width=40), key=lambda at: -at[1])
    assert only("a.pdf", pdf(rows)).text.split() == f"{left} {right}".split()


@pytest.mark.parametrize(("top", "kept"), [("Question", True), ("Rivera", False)])
def test_a_numbered_line_at_the_top_of_each_pdf_page(top, kept):
    pages = [[(72, 720, f"{top} {n}"), *lines(BOTH, y=706 - 20 * kept)] for n in (1, 2)]
    assert only("a.pdf", pdf(*pages)).text.count(top) == 2 * kept


def test_a_pdfs_footnote_does_not_split_a_sentence():
    *first, (_, _, rest) = lines(text := " ".join([ESSAY, OTHER, ESSAY, OTHER]), y=200, width=70)

    def page(canvas):
        for line in first:
            canvas.drawString(*line)
        canvas.setFontSize(9)
        canvas.drawString(72, 110, "1 Okafor wrote it.")

    assert only("a.pdf", pdf(page, lines(rest))).text == f"{text}\n\n1 Okafor wrote it."


@pytest.mark.parametrize(("name", "top"), [("a.txt", ""), ("a.md", "# Requirements\n\n")])
def test_long_requirements_are_not_joined_as_wrapped_lines(tmp_path, name, top):
    wanted = [ESSAY.rstrip("."), OTHER.rstrip("."), "Name one objection"]
    (path := tmp_path / name).write_text(top + "\n".join(wanted))
    assert [each.text for each in read_task(path, [], path).requirements] == wanted
