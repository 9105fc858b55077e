"""Small files of each kind, built in memory."""

import io
import textwrap
import zipfile
from pathlib import Path

from hypothesis import settings
from openpyxl import Workbook
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

from documents.uploads import read_upload

FILES = Path(__file__).parent / "files"
ESSAY = "The town should keep its night ferry, because nurses cross the river after dark."
OTHER = "A bridge would cost less over thirty years, as the article says near its end."
W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def only(name, data, **options):
    (item,) = read_upload(name, data.encode() if isinstance(data, str) else data, **options)
    return item


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def docx(body, parts=None):
    main = f'<document xmlns="{W}" xmlns:w="{W}"><body>{body}</body></document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": main, **(parts or {})})


def xlsx(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def pdf(*pages, **options):
    """Each page is a function that draws on the canvas, or a list of (x, y, text)."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=(612, 792), **options)
    for page in pages:
        if callable(page):
            page(canvas)
        else:
            for x, y, text in page:
                canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def lines(text, *, x=72, y=700, width=80, step=14):
    return [(x, y - step * row, line) for row, line in enumerate(textwrap.wrap(text, width))]


def typed_page(text):
    image = Image.new("RGB", (760, 420), "white")
    font = ImageFont.load_default(26)
    ImageDraw.Draw(image).text((30, 30), textwrap.fill(text, 45), "black", font, spacing=12)
    return image


def saved(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()
