"""From one student's text to an `Essay`."""

from collections.abc import Iterable
from dataclasses import replace

from documents import limits
from documents.errors import Unreadable
from documents.formats.document import Document
from documents.headings import names_in_margins, split_heading
from documents.items import Essay, Failure
from documents.names import looks_like_name, name_words
from documents.reading import require_writing

_PROSE_WORDS = 8


def make_essay(blank: Essay, document: Document) -> Essay | Failure:
    """Fill in `blank`, which says where the document came from, with its text and heading."""
    lines = document.text[: limits.MAX_ESSAY_CHARACTERS].split("\n")
    subject = set(name_words(" ".join(line for line in lines if line.count(" ") > _PROSE_WORDS)))
    from_file = _demote_titles(blank.hint.guesses, subject)
    heading = split_heading(
        document.text, blank.hint.name, list(filter(looks_like_name, from_file))
    )
    guesses = [
        *heading.writer,
        *from_file,
        *_demote_titles([*names_in_margins(document.margins), *heading.possible], subject),
    ]
    hint = replace(blank.hint, guesses=tuple(dict.fromkeys(guesses)))
    try:
        require_writing(heading.body, limits.MAX_ESSAY_CHARACTERS)
    except Unreadable as error:
        return Failure(blank.name, blank.id, str(error), hint, blank.original, blank.filename)
    return replace(blank, text=heading.body, hint=hint, heading=heading.lines, ocr=document.ocr)


def _demote_titles(guesses: Iterable[str], subject: set[str]) -> list[str]:
    """Put in lower case what the essay is about, so that no new student is named after it."""

    def is_title(words: list[str]) -> bool:
        return sum(word in subject for word in words) * 2 >= len(words)

    return [guess.lower() if is_title(name_words(guess)) else guess for guess in guesses]
