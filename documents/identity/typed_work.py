"""Essays typed into Canvas or Blackboard, which arrive wrapped in the LMS's own words."""

import re
from dataclasses import dataclass, replace
from html import unescape

from documents import limits
from documents.decoding import decode
from documents.errors import Unreadable
from documents.formats.archives import File
from documents.formats.detect import LINK
from documents.formats.document import Document
from documents.formats.plain import paragraphs
from documents.identity.hints import StudentHint
from documents.identity.lms import BLACKBOARD
from documents.read import finished

_CANVAS_PAGE = re.compile(r"_(text|link)(?:-\d+| \(\d+\))?\.html$")
_MARKUP = re.compile(
    r"</(?:p|div|span|li|[biusa]|em|strong|del|ins|strike|su[pb]|font|mark|math)>|<br ?/?>", re.I
)
_BLOCKS = re.compile(r"<(?:p|div|br|li)\b", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
_RECEIPT_NAME = re.compile(r"Name: *(.*?) *\(([^()]*)\) *$", re.MULTILINE)
_NO_TEXT = re.compile(r"There is no student submission text data|There is no submission text")


@dataclass(frozen=True)
class Receipt:
    """Blackboard's note of one attempt. `attempt` opens the names of that attempt's files."""

    attempt: str
    hint: StudentHint
    typed: str
    has_files: bool


def typed_document(typed: str) -> Document:
    """What was typed into an LMS's box, which exports it as HTML or as it is."""
    if not _MARKUP.search(typed):
        return finished(Document(paragraphs(_ENTITY.sub(lambda found: unescape(found[0]), typed))))
    from documents.formats.html import from_markup

    markup = typed if _BLOCKS.search(typed) else paragraphs(typed).replace("\n", "<br>")
    return finished(from_markup(markup))


def read_receipt(file: File) -> Receipt | None:
    named = BLACKBOARD.fullmatch(file.filename)
    if not named or not named["receipt"] or len(file.data) > limits.MEGABYTE:
        return None
    try:
        text = "\n".join(decode(file.data).splitlines())
    except Unreadable:
        return None  # reading it as an essay reports the cause
    student = _RECEIPT_NAME.match(text)
    if not student:
        return None
    # The last of each label is Blackboard's: an essay may have a line "Comments:" of its own.
    rest = text.partition("\nSubmission Field:")[2]
    for label in ("\nFiles:", "\nComments:"):
        rest = rest.rpartition(label)[0] if label in rest else rest
    return Receipt(
        attempt=named["attempt"],
        hint=replace(file.hint, name=student[1], username=student[2]),
        typed="" if _NO_TEXT.match(rest.strip()) else rest.strip(),
        has_files="No files were attached" not in text and "\nFiles:" in text,
    )


def unwrap_canvas(file: File, document: Document) -> tuple[StudentHint, Document]:
    """Take Canvas's "Assignment: Name" off a typed essay, and keep the name."""
    page = _CANVAS_PAGE.search(file.filename) if file.hint.lms == "canvas" else None
    if not page or re.search(rf"_{file.hint.lms_id}_\d+_", file.filename):
        return file.hint, document
    if page[1] == "link":
        raise Unreadable(LINK)
    title, _, essay = document.text.partition("\n")
    if ": " not in title or b"<h1" not in file.data:
        return file.hint, document
    name = title.rpartition(": ")[2]
    hint = replace(file.hint, name=name) if file.hint.lms_id else file.hint
    return hint, replace(document, text=essay.strip())
