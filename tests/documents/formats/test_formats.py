import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from documents.errors import Unreadable
from documents.items import Essay, Failure
from documents.read import read_document
from tests.documents.building import ESSAY, FILES, OTHER, W, docx, only, pdf, run, seeded, zipped


def text_of(data, name="file"):
    return read_document(name, data.encode() if isinstance(data, str) else data).text


@pytest.mark.parametrize("ending", ["docx", "odt", "rtf", "pdf", "html"])
def test_libreoffice_files_read_alike_under_a_wrong_name(ending):
    essay = only("work.txt", (FILES / f"essay.{ending}").read_bytes())
    title, first, second, *rest = essay.text.split("\n\n")
    assert essay.heading == "Ana Rivera\nMrs. Okafor\nEnglish 9\n4 March 2026"
    assert title == "Night Ferries"
    assert first == (
        "The town should keep its night ferry. The article says that “two hundred nurses cross the "
        "river after dark”, and most of them have no car. Without the boat they would wait for the "
        "first bus, which doesn’t leave until six."
    )
    assert second.startswith("The café on the pier would suffer too. Its owner, Señora Muñoz,")
    assert "and nobody proposes to close those" in second
    assert second.endswith("with no way home.")
    assert rest == [
        "My claim is in this cell.",
        "My evidence is in that one.",
        "For these reasons the ferry should stay.",
        *([] if ending == "html" else ["This sentence is in a text box."]),
    ]


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (f"<p><moveFrom>{run('Old')}</moveFrom><moveTo>{run('New')}</moveTo></p>", "New"),
        (f"<p><pPr><rPr><del/></rPr></pPr>{run('One ')}</p><p>{run('line')}</p>", "One line"),
        ("<p>" + run("Shown", '<vanish w:val="0"/>') + run("Not", "<vanish/>") + "</p>", "Shown"),
        (f"<p><r><instrText>LINK</instrText></r><hyperlink>{run('Here')}</hyperlink></p>", "Here"),
        ("<p><r><t>a</t><br/><t>b</t><tab/><t>c</t><noBreakHyphen/><t>d</t></r></p>", "a\nb c-d"),
        (
            f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent><p>{run('Click')}</p></sdtContent>"
            f"</sdt><sdt><sdtContent><p>{run('Typed')}</p></sdtContent></sdt>",
            "Typed",
        ),
        (
            f"<p>{run('Hi ')}<r><AlternateContent><Choice><symEx/></Choice>"
            "<Fallback><t>😀</t></Fallback></AlternateContent></r></p>",
            "Hi 😀",
        ),
    ],
)
def test_word_markup(body, text):
    assert text_of(docx(body)) == text


def test_word_for_the_web_names_its_main_part_differently():
    main = f'<document xmlns="{W}"><body><p>{run(ESSAY)}</p></body></document>'
    assert text_of(zipped({"[Content_Types].xml": "<a/>", "word/document2.xml": main})) == ESSAY


def test_a_page_header_names_the_writer_and_stays_out_of_the_text():
    header = f'<hdr xmlns="{W}"><p>{run("Ana Rivera 1")}</p></hdr>'
    essay = only("essay.docx", docx(f"<p>{run(ESSAY)}</p>", {"word/header1.xml": header}))
    assert (essay.text, "Ana Rivera" in essay.hint.guesses) == (ESSAY, True)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            r"{\rtf1\ansi\ansicpg1252 caf\'e9 \u8220\'93hi\u8221? \{x\}\par two}",
            "café “hi” {x}\n\ntwo",
        ),
        ("{\\rtf1\\ansi\\uc0 one\\\ntwo \\u55357 \\u56832 }", "one\n\ntwo 😀"),
        (r"{\rtf1{\fonttbl{\f1\fcharset204 Arial;}}{\f1\'c0\'ed\'ff} \v no\v0 yes}", "Аня yes"),
        (r"{\rtf1\ansi Zoë’s}", "Zoë’s"),
        (r"{\rtf1{\field{\*\fldinst LINK}{\fldrslt shown}}{\pict\bin2 }{}}", "shown"),
    ],
)
def test_rtf(source, text):
    assert text_of(source) == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<p>a &lt; b &amp;\n c<br>d<p>e<script>x()</script>", "a < b & c\nd\n\ne"),
        ("<p hidden>no<p>yes <del>no</del><ins>too</ins><!-- no -->", "yes too"),
        ("<style>.c1{display:none}</style><div>yes<span class='c1'>no</span></div>", "yes"),
        ("<html><head><title>no</title><body><ul><li>a<li>b</ul>", "a\n\nb"),
        ("Typed in Moodle<br />with no wrapper", "Typed in Moodle\nwith no wrapper"),
    ],
)
def test_html(source, text):
    assert text_of(source, "page.html") == text


def test_markdown():
    source = (
        f"# Title\n\n    A **bold** [link](http://example.org) <b>\n\n{textwrap.fill(ESSAY, 60)}"
    )
    assert text_of(source, "a.md") == f"Title\n\nA bold link <b>\n\n{ESSAY}"


def test_markup_in_plain_text_stays_as_typed():
    source = "<script>alert(1)</script> and *stars* & <b>tags</b>"
    assert text_of(source, "a.txt") == source


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac_roman"]
)
def test_encodings(encoding):
    text = f"{ESSAY}\n\nSeñora Muñoz’s café is “naïve” – she doesn’t mind."
    assert text_of(text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("A café.", "cp1252"),
        ("Паром нужен городу, потому что медсёстры ездят на нём каждую ночь.", "cp1251"),
    ],
)
def test_windows_encodings(text, encoding):
    assert text_of(text.encode(encoding)) == text


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize("width", [60, 72, 1000])
def test_plain_text_keeps_paragraphs_and_loses_wrapping(between, width):
    paragraphs = [f"{ESSAY} {OTHER}", f"{OTHER} {ESSAY}"]
    source = between.join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
    assert text_of(source) == "\n\n".join(paragraphs)


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("a.docx", (FILES / "essay.doc").read_bytes(), "Save As"),
        ("a.pages", zipped({"Index/Document.iwa": "x"}), "Export To"),
        ("a.gdoc", '{"doc_id": "1x", "email": "a@example.org"}', "Google Drive"),
        ("a.txt", "https://docs.google.com/document/d/1x/edit\n", "only a link"),
        ("a.url", "[InternetShortcut]\nURL=https://example.org", "only a link"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.pdf", pdf([(72, 700, ESSAY)], encrypt="secret"), "password"),
        ("a.pptx", zipped({"[Content_Types].xml": "", "ppt/a.xml": ""}), "Slides"),
        ("a.docx", (FILES / "essay.docx").read_bytes()[:3000], "damaged"),
        ("a.pdf", b"%PDF-1.7\nnothing", "damaged"),
        ("a.rtf", r"{\rtf1 cut off in the mid", "damaged"),
        ("a.txt", bytes(range(256)) * 4, "not a kind of file"),
        ("a.txt", "", "empty"),
        ("a.docx", docx("<p/>"), "no text"),
        ("a.pdf", pdf([]), "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_what_is_not_read_says_what_to_do(name, data, advice):
    assert advice in only(name, data).message
    with pytest.raises(Unreadable, match=advice):
        text_of(data, name)


@seeded
@given(st.sampled_from(["docx", "odt", "rtf", "html"]), st.integers(0, 8000), st.binary(max_size=9))
def test_a_damaged_file_is_reported_and_never_raises(ending, place, noise):
    data = (FILES / f"essay.{ending}").read_bytes()
    assert isinstance(only("a", data[:place] + noise + data[place + 5 :]), Essay | Failure)
