"""Markdown, read as the page that it describes."""

import re
from dataclasses import replace

from markdown_it import MarkdownIt

from documents.cleaning import clean_text
from documents.decoding import decode
from documents.formats.document import Document
from documents.formats.html import from_markup

# Students indent paragraphs, which is not code. A tag that is never closed is their own word.
_RENDERERS = {
    tagged: MarkdownIt("js-default", {"breaks": True, "html": tagged}).disable("code")
    for tagged in (False, True)
}
_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n)+)---\n")
_WRAPPED_LINE = re.compile(r"^(.{45,132})\n(?=.)", re.MULTILINE)


def read(data: bytes) -> Document:
    source = clean_text(decode(data))
    front = _FRONT_MATTER.match(source)
    source = re.sub(r"<!--.*?-->", "", source[front.end() if front else 0 :], flags=re.DOTALL)
    # A footnote, or "[1]: Rosenthal", would be taken for the unseen address of a link.
    source = re.sub(r"^(?=\[\^|\[.+\]: (?!<?https?:))", r"\\", source, flags=re.MULTILINE)
    source = re.sub(r"(?<=\d)\*(?=\d)", r"\\*", source)
    source = re.sub(r"<br ?/?>\n?", "\n", source)
    # A list would lose the numbers that were typed.
    source = re.sub(r"^(\d+)([.)] )", r"\n\1\\\2", source, flags=re.MULTILINE)
    page = from_markup(_RENDERERS[bool(re.search(r"</[a-z]+>", source))].render(source))
    margins = front[1].replace("author:", "Name:").replace('"', "") if front else ""
    return replace(page, text=_WRAPPED_LINE.sub(r"\1 ", clean_text(page.text)), margins=margins)
