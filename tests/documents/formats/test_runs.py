"""Every format gives the text that a reader sees."""

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tests.documents.building import ESSAY, W, docx, only, run, xlsx, zipped

LOOKS = {
    # Word, OpenDocument, RTF, CSS and a spreadsheet
    "white": (
        '<color val="FEFEFE"/>',
        'color="#ffffff"',
        r"\cf1",
        "color:rgb(255,255,255)",
        InlineFont(color="FFFFFFFF"),
    ),
    "tiny": ('<sz val="2"/>', 'font-size="1pt"', r"\fs2", "font-size:1px", InlineFont(sz=1)),
    "hidden": ("<vanish/>", 'display="none"', r"\v", "opacity:0", None),
    "struck": (
        "<dstrike/>",
        'text-line-through-style="solid"',
        r"\strike",
        "text-decoration:line-through",
        InlineFont(strike=True),
    ),
    "raised": (
        '<vertAlign val="superscript"/>',
        'text-position="super 58%"',
        r"\super",
        "vertical-align:super",
        InlineFont(vertAlign="superscript"),
    ),
    "symbol": (
        '<rFonts ascii="Symbol"/>',
        'font-name="Symbol"',
        r"\f1",
        "font-family:'Symbol'",
        InlineFont(rFont="Symbol"),
    ),
}
FORMATS = ["docx", "odt", "rtf", "html", "md", "csv", "xlsx"]
RTF = r"{\rtf1{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}}{\colortbl;\red255\green255\blue255;%s}"


def odt(body, styles="", parts=None):
    content = f"<c><automatic-styles>{styles}</automatic-styles><body>{body}</body></c>"
    mimetype = "application/vnd.oasis.opendocument.text"
    return zipped({"mimetype": mimetype, "content.xml": content, **(parts or {})})


def rtf(body, colours=""):
    return (RTF % colours + body + "}").encode("latin-1")


def read(ending, look, before, text, after):
    word, open_document, control, css, font = LOOKS[look]
    span = f'{before}<span style="{css}">{text}</span>{after}'
    files = {
        "docx": lambda: docx(f"<p>{run(before)}{run(text, word)}{run(after)}</p>"),
        "odt": lambda: odt(
            f'<p>{before}<span style-name="T">{text}</span>{after}</p>',
            f'<style name="T"><text-properties {open_document}/></style>',
        ),
        "rtf": lambda: rtf(f"{before}{{{control} {text}}}{after}"),
        "html": lambda: f"<style>p > .a {{{css}}}</style><p>{before}<i class=a>{text}</i>{after}",
        "md": lambda: span,
        "csv": lambda: 'Essay\n"{}"'.format(span.replace('"', '""')),
        "xlsx": lambda: xlsx(A=[["Essay"], [CellRichText(before, TextBlock(font, text), after)]]),
    }
    return only(f"a.{ending}", files[ending]())


@pytest.mark.parametrize(
    ("ending", "look"),
    [
        (ending, look)
        for ending in FORMATS
        for look in ("white", "tiny", "hidden")
        if (ending, look) != ("xlsx", "hidden")
    ],
)
def test_unseen_text_is_left_out_and_the_teacher_is_told(ending, look):
    essay = read(ending, look, "Keep ", "nurses cross nightly ", "the ferry.")
    assert essay.text == "Keep the ferry."
    assert [warning.partition("left out: ")[2] for warning in essay.warnings] == [
        "“nurses cross nightly”"
    ]


@pytest.mark.parametrize("ending", FORMATS)
@pytest.mark.parametrize(
    ("look", "pieces", "text"),
    [
        ("struck", ("We should ", "not ", "keep it."), "We should keep it."),
        ("raised", ("It fell to 58", "1", " a night."), "It fell to 58¹ a night."),
        ("raised", ("On the 1", "st", " night."), "On the 1st night."),
        ("symbol", ("It was 5", "° £", " 6."), "It was 5° ≤ 6."),
    ],
)
def test_marked_text_reads_as_it_looks(ending, look, pieces, text):
    essay = read(ending, look, *pieces)
    assert (essay.text, essay.warnings) == (text, ())


WHITE_RUN = run(ESSAY, LOOKS["white"][0])


@pytest.mark.parametrize(
    "data",
    [
        docx(f'<tbl><tr><tc><tcPr><shd fill="1F3864"/></tcPr><p>{WHITE_RUN}</p></tc></tr></tbl>'),
        docx(f'<background color="000000"/><p>{WHITE_RUN}</p>'.join(["</body>", "<body>"])),
        odt(
            f'<p style-name="P">{ESSAY}</p>',
            '<style name="P"><paragraph-properties background-color="#000000"/>'
            '<text-properties color="#ffffff"/></style>',
        ),
        rtf(rf"\cf1\highlight2 {ESSAY}", r"\red0\green0\blue90;"),
        f"<body bgcolor=black><p style='color:#fff;background:transparent'>{ESSAY}",
    ],
    ids=["cell", "page", "odt", "rtf", "html"],
)
def test_white_text_on_a_dark_ground_is_read(data):
    essay = only("a", data)
    assert (essay.text, essay.warnings) == (ESSAY, ())


def test_white_text_on_an_unknown_ground_is_kept_with_a_warning():
    essay = only("a", docx(f"<p><r><txbxContent><p>{WHITE_RUN}</p></txbxContent></r></p>"))
    assert (essay.text, "may not show" in essay.warnings[0]) == (ESSAY, True)


def test_a_style_can_hide_text_and_a_file_with_nothing_else_says_so():
    styles = (
        f'<styles xmlns="{W}"><style styleId="A"><rPr><color val="FFFFFF"/></rPr></style>'
        '<style styleId="B"><basedOn val="A"/></style></styles>'
    )
    data = docx(f'<p><pPr><pStyle val="B"/></pPr>{run(ESSAY)}</p>', {"word/styles.xml": styles})
    assert "cannot be seen" in only("a", data).message


OMML = (
    f"<oMath><f><num>{run('9-1')}</num><den>{run(4)}</den></f>{run('=')}<sSup><e><d><e>{run(30)}"
    f"</e></d></e><sup>{run(2)}</sup></sSup>{run('+')}<rad><deg/><e>{run(900)}</e></rad></oMath>"
)
MATHML = (
    "<math><semantics><mrow><mfrac><mrow><mn>9</mn><mo>-</mo><mn>1</mn></mrow><mn>4</mn></mfrac>"
    "<mo>=</mo><msup><mfenced><mn>30</mn></mfenced><mn>2</mn></msup><mo>+</mo>"
    "<msqrt><mn>900</mn></msqrt></mrow><annotation>x</annotation></semantics></math>"
)
RTF_MATH = (
    r"{\mmath{\*\moMath{\mf{\mfPr}{\mnum{\mr\mscr0 9-1}}{\mden{\mr 4}}}{\mr =}{\msSup{\me{\md{\me"
    r"{\mr 30}}}}{\msup{\mr 2}}}{\mr +}{\mrad{\mdeg}{\me{\mr 900}}}}{\mmathPict x}}"
)


@pytest.mark.parametrize(
    "data",
    [
        docx(f"<p>{run('So ')}{OMML}</p>"),
        odt('<p>So <frame><object href="./O 1"/></frame></p>', parts={"O 1/content.xml": MATHML}),
        rtf(f"So {RTF_MATH}"),
        f"<p>So {MATHML}</p>",
    ],
    ids=FORMATS[:4],
)
def test_an_equations_numbers_stay_apart(data):
    assert only("a", data).text == "So (9-1)/4=(30)²+√900"


def test_words_symbol_field_in_rtf():
    field = r'{\field{\*\fldinst SYMBOL 176 \\f "Symbol" \\s 12}{\fldrslt\f1}}'
    assert only("a", rtf(f"It was 5{field}C.")).text == "It was 5°C."


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (rtf(rf"\dropcapli3 T\par {ESSAY[1:]}"), ESSAY),
        (f"<div style='float:left'>T</div><p>{ESSAY[1:]}", ESSAY),
        (
            "<div>A</div><p>bridge would cost far less than this.",
            "A bridge would cost far less than this.",
        ),
        ("<p>B<p>because the nurses need it at night", "B\n\nbecause the nurses need it at night"),
    ],
)
def test_a_drop_capital_stays_with_its_word(data, text):
    assert only("a", data).text == text


@pytest.mark.parametrize("ending", ["txt", "md"])
def test_typed_numbers_stay(ending):
    text = f"# 1 reason\n\n2. {ESSAY}\n\n5. It costs 9 * 3 * 1 pounds."
    assert only(f"a.{ending}", text).text == (text if ending == "txt" else text[2:])


@pytest.mark.parametrize("ending", ["txt", "md"])
def test_a_suspended_hyphen_keeps_its_space_in_wrapped_text(ending):
    text = "The night ferry will bring the town both short-\nand long-term savings."
    assert only(f"a.{ending}", text).text == text.replace("\n", " ")


def test_only_the_pages_own_footer_is_left_out():
    page = f"<blockquote>{ESSAY}<footer>A nurse</footer></blockquote><footer>Page 1</footer>"
    assert only("a.html", page).text == f"{ESSAY}\n\nA nurse"


def test_a_linked_style_sheet_is_not_opened(tmp_path):
    (sheet := tmp_path / "a.css").write_text("p {display: none}")
    page = f'<html><link rel="stylesheet" href="{sheet.as_uri()}"><p>{ESSAY}'
    assert only("a.html", page).text == ESSAY


@pytest.mark.parametrize("text", ["The \ufffdrst ferry.", "It doesnâ€™t run."])
def test_lost_letters_are_warned_of(text):
    assert "could not be read" in only("a.txt", text).warnings[0]
