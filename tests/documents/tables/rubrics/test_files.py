"""One rubric with merged cells, in each kind of file."""

import io

import pytest
from openpyxl import Workbook
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import SimpleDocTemplate, Table

from documents.errors import Unreadable
from documents.tables.rubrics.contents import read_contents
from documents.tables.rubrics.understanding import understand
from mlcore.traits import propose_trait
from tests.documents.building import docx, pdf, run

ROWS = [
    ["Criterion", "Performance", "", ""],
    ["", "3", "2", "1"],
    ["Claim", "Sharp and\nbold", "Vague", "Absent"],
    ["", "Early", "Late", ""],
    ["Grammar", "Clean", "Some slips", ""],
]
MERGED = [((0, 0), (0, 1)), ((1, 0), (3, 0)), ((0, 2), (0, 3)), ((2, 4), (3, 4))]  # column, row


def as_word():
    def cell(text, properties=""):
        lines = "".join(f"<p>{run(line)}</p>" for line in text.split("\n"))
        return f"<tc><tcPr>{properties}</tcPr>{lines}</tc>"

    top, below = '<vMerge val="restart"/>', cell("", "<vMerge/>")
    rows = [
        [cell("Criterion", top), cell("Performance", '<gridSpan val="3"/>')],
        [below, *map(cell, ROWS[1][1:])],
        [cell("Claim", top), *map(cell, ROWS[2][1:])],
        [below, *map(cell, ROWS[3][1:])],
        [cell("Grammar"), cell("Clean"), cell("Some slips", '<gridSpan val="2"/>')],
    ]
    return docx(f"<tbl>{''.join('<tr>' + ''.join(row) + '</tr>' for row in rows)}</tbl>")


def as_excel():
    book, buffer = Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    for (left, top), (right, bottom) in MERGED:
        book.active.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    book.save(buffer)
    return buffer.getvalue()


def printed(*tables):
    buffer = io.BytesIO()
    SimpleDocTemplate(buffer).build(list(tables))
    return buffer.getvalue()


def as_pdf():
    lines = ("GRID", (0, 0), (-1, -1), 0.5, "black")
    return printed(Table(ROWS, style=[lines, *(("SPAN", *span) for span in MERGED)]))


def read(data):
    rubric = understand(read_contents("rubric", data), {}, lambda name: bool(propose_trait(name)))
    return rubric, {criterion.name: dict(criterion.levels) for criterion in rubric.criteria}


@pytest.mark.parametrize("make", [as_word, as_excel, as_pdf])
def test_merged_cells(make):
    rubric, levels = read(make())
    assert levels == {
        "Claim": {1: "Absent", 2: "Vague\nLate", 3: "Sharp and bold\nEarly"},
        "Grammar": {1: "Some slips", 2: "Some slips", 3: "Clean"},
    }
    assert (rubric.questions, rubric.left_out) == ((), ("Performance",))


@pytest.mark.parametrize("lines", [[], [("GRID", (0, 0), (-1, -1), 0.5, "black")]])
def test_a_pdf_s_table_may_have_no_lines_and_run_over_pages(lines):
    rows = [["Criterion", "2", "1"], ["Word\nchoice", "Exact and\nvaried", "Flat"]]
    rows += [["Claim", "Sharp", "Vague"], ["Grammar", "Clean", "Many\nslips"]]
    style = [*lines, ("VALIGN", (0, 0), (-1, -1), "TOP")]
    _, levels = read(
        printed(Table(rows, rowHeights=[40, 300, 300, 300], style=style, repeatRows=1))
    )
    assert levels == {
        "Word choice": {1: "Flat", 2: "Exact and varied"},
        "Claim": {1: "Vague", 2: "Sharp"},
        "Grammar": {1: "Many slips", 2: "Clean"},
    }


@pytest.mark.parametrize("ruled", [True, False])
def test_the_shading_behind_a_pdf_s_text_is_no_cell(ruled):
    """Word fills a shaded cell, and then each of its lines again, inside the cell's margins."""
    rows = [["Criterion", "2", "1"], ["Word\nchoice", "Exact and\nvaried", "Flat"]]
    rows += [["Claim", "Sharp", "Vague"]]
    canvas = Canvas(buffer := io.BytesIO())
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            left, bottom = 50 + 120 * across, 700 - 40 * down
            lines = list(zip((bottom + 26, bottom + 12), cell.split("\n"), strict=False))
            canvas.setFillGray(0.9)
            if not (down and across and ruled):
                canvas.rect(left, bottom, 120, 40, stroke=0, fill=1)
                for base, _ in lines:
                    canvas.rect(left + 5.4, base, 109.2, 14, stroke=0, fill=1)
            canvas.setFillGray(0)
            for base, line in lines:
                canvas.drawString(left + 5.4, base + 3, line)
            for far in (0, 1) if ruled else ():
                canvas.rect(left, bottom + 40 * far, 120, 0.5, stroke=0, fill=1)
                canvas.rect(left + 120 * far, bottom, 0.5, 40, stroke=0, fill=1)
    canvas.save()
    assert read(buffer.getvalue())[1] == {
        "Word choice": {1: "Flat", 2: "Exact and varied"},
        "Claim": {1: "Vague", 2: "Sharp"},
    }


def test_a_pdf_with_no_text_is_refused():
    with pytest.raises(Unreadable, match="is a picture"):
        read(pdf([]))
