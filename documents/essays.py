"""From one student's text to an `Essay`."""

from dataclasses import replace

from documents import limits
from documents.errors import Unreadable
from documents.formats.document import Document
from documents.headings import names_in_margins, split_heading
from documents.hints import StudentHint
from documents.items import Essay, Failure
from documents.names import looks_like_name, name_words
from documents.reading import require_writing


def make_essay(blank: Essay, document: Document) -> Essay | Failure:
    """Fill in `blank`, which says where the document came from, with its text and heading."""
    hint = _without_titles(blank.hint, document.text)
    heading = split_heading(document.text, [hint.name, *filter(looks_like_name, hint.guesses)])
    found = (*heading.guesses, *names_in_margins(document.margins))
    if heading.lines:
        guesses = (*found, *hint.guesses)
    else:
        guesses = (
            *hint.guesses,
            *_without_titles(StudentHint(guesses=found), heading.body).guesses,
        )
    hint = replace(hint, guesses=tuple(dict.fromkeys(guesses)))
    try:
        require_writing(heading.body, limits.MAX_ESSAY_CHARACTERS)
    except Unreadable as error:
        return Failure(blank.name, blank.id, str(error), hint, blank.original, blank.filename)
    return replace(blank, text=heading.body, hint=hint, heading=heading.lines, ocr=document.ocr)


def _without_titles(hint: StudentHint, text: str) -> StudentHint:
    """Put in lower case the guesses that are the essay's subject, so nobody is named after them."""
    prose = " ".join(line for line in text.split("\n") if len(line.split()) > 8)
    words = set(name_words(prose[: limits.MAX_ESSAY_CHARACTERS]))

    def is_subject(guess: str) -> bool:
        return sum(word in words for word in name_words(guess)) * 2 >= len(name_words(guess))

    return replace(hint, guesses=tuple(g.lower() if is_subject(g) else g for g in hint.guesses))
