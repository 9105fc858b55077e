"""From one student's text to an `Essay`."""

from dataclasses import replace

from documents import limits
from documents.errors import Unreadable
from documents.formats.document import Document
from documents.identity.headings import names_in_margins, split_heading
from documents.identity.names import Subject
from documents.items import Essay, Failure
from documents.read import require_writing


def make_essay(blank: Essay, document: Document) -> Essay | Failure:
    """Fill in `blank`, which says where the document came from, with its text and heading."""
    subject = Subject(document.text[: limits.MAX_ESSAY_CHARACTERS])
    heading = split_heading(document.text, blank.hint, subject)
    weak = [*blank.hint.guesses, *names_in_margins(document.margins), *heading.possible]
    # In lower case a title can still match a roster, but no new student is named after it.
    weak = [guess.lower() if subject.share(guess) == 1 else guess for guess in weak]
    hint = replace(blank.hint, guesses=tuple(dict.fromkeys([*heading.writer, *weak])))
    try:
        require_writing(heading.body, limits.MAX_ESSAY_CHARACTERS)
    except Unreadable as error:
        message = " ".join([str(error), *blank.warnings, *document.warnings])
        pictures = () if heading.body else document.pictures  # handwriting under a typed heading
        return Failure(
            blank.name, blank.id, message, hint, blank.original, blank.filename, pictures
        )
    return replace(
        blank,
        text=heading.body,
        hint=hint,
        heading=heading.lines,
        ocr=document.ocr,
        pictures=document.pictures,
        warnings=blank.warnings + document.warnings,
    )
