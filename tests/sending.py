"""Builds the files that teachers upload, and sends them through the real reading job."""

import csv
import io
import zipfile
from xml.sax.saxutils import escape

from PIL import Image

from grading.intake.uploads import accept_upload
from tests.making import run_jobs

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def essay(about):
    return f"I think that the beavers should stay, for reason {about}. Their dams cut the floods."


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def docx(text):
    body = "".join(f"<w:p><w:r><w:t>{escape(line)}</w:t></w:r></w:p>" for line in text.split("\n"))
    document = f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document})


def table(*rows, delimiter=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue().encode()


def blank_picture(width=64, colour="white"):
    """OCR finds no typed text in it, as with handwriting. Its width tells it from others."""
    buffer = io.BytesIO()
    Image.new("RGB", (width, 64), colour).save(buffer, "PNG")
    return buffer.getvalue()


def accept(assignment, files, **options):
    pairs = [(name, d.encode() if isinstance(d, str) else d) for name, d in files.items()]
    return accept_upload(assignment=assignment, by=assignment.teacher, files=pairs, **options)


def send(assignment, files, **options):
    upload = accept(assignment, files, **options)
    run_jobs("reading")
    assert upload.finished
    return upload


def outcomes(upload):
    return list(upload.items.values_list("outcome", flat=True))


def counted(assignment):
    """Each student's text that counts, by name."""
    drafts = assignment.submissions.filter(counts=True, student__isnull=False)
    return {draft.student.name: draft.text for draft in drafts}
