"""Web pages, and essays typed into an LMS."""

import re
from dataclasses import dataclass
from html.parser import HTMLParser

from documents.decoding import decode
from documents.errors import Unreadable
from documents.formats.document import Document
from documents.formats.plain import paragraphs
from documents.kinds import LINK

_BLOCK = re.compile(
    r"p|div|h[1-6]|li|[oud]l|d[td]|t[rdh]|table|caption|blockquote|pre|section|article|main|aside"
    r"|header|footer|figure|figcaption|address|center|hr|body|textarea"
)
_VOID = re.compile(r"br|hr|img|meta|link|input|col|area|base|source|track|wbr|embed|param")
_LEFT_OUT = re.compile(r"title|script|style|template|noscript|del|nav|svg|button|select|xml|rt")
_HIDING = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all|mso-element\s*:\s*comment"
    r"|mso-special-character\s*:\s*comment|mso-list\s*:\s*ignore",
    re.IGNORECASE,
)
_HIDING_CLASSES = {"msoDel", "msocomanchor", "MsoCommentReference", "sr-only", "screenreader-only"}
_REDIRECT_WORDS = 60


def read(data: bytes) -> Document:
    return from_markup(decode(data) or "")


def from_markup(markup: str) -> Document:
    parser = _Parser()
    parser.feed(markup)
    parser.close()
    text = "".join(parser.body)
    if parser.redirects and len(text.split()) < _REDIRECT_WORDS:
        raise Unreadable(LINK)
    return Document(text, margins="".join(parser.margins))


@dataclass(frozen=True)
class _Open:
    """An element that has not ended yet. Its text goes to `output`, if anywhere."""

    tag: str
    output: list[str] | None
    keeps_lines: bool = False


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.body: list[str] = []
        self.margins: list[str] = []
        self.redirects = False
        self._open = [_Open("", self.body)]
        self._hiding_classes = set(_HIDING_CLASSES)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if attributes.get("http-equiv", "").lower() == "refresh":
            self.redirects = True
        last = self._open[-1].tag
        if _BLOCK.fullmatch(tag) and (last == "p" or last == tag in ("li", "td", "th")):
            self._open.pop()
        self._write("\n" if tag == "br" else "\n\n" if _BLOCK.fullmatch(tag) else "")
        if not _VOID.fullmatch(tag):
            keeps_lines = tag in ("pre", "textarea") or bool(
                re.search(r"white-space\s*:\s*pre", attributes.get("style", ""))
            )
            output = self._output(tag, attributes)
            self._open.append(_Open(tag, output, keeps_lines or self._open[-1].keeps_lines))

    def handle_endtag(self, tag: str) -> None:
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag == tag:
                del self._open[depth:]
                break
        if _BLOCK.fullmatch(tag):
            self._write("\n\n")

    def handle_data(self, data: str) -> None:
        if self._open[-1].tag == "style":
            for rule in data.split("}"):
                selector, _, declarations = rule.partition("{")
                plain_class = re.fullmatch(r"\s*\.([\w-]+)\s*", selector)
                if plain_class and "{" not in declarations and _HIDING.search(declarations):
                    self._hiding_classes.add(plain_class[1])
        elif self._open[-1].tag == "pre" and data.count("\n") > 2:
            self._write(paragraphs(data))
        else:
            self._write(data if self._open[-1].keeps_lines else re.sub(r"[\r\n]", " ", data))

    def _output(self, tag: str, attributes: dict[str, str]) -> list[str] | None:
        if (
            _LEFT_OUT.fullmatch(tag)
            or "hidden" in attributes
            or _HIDING.search(attributes.get("style", ""))
            or self._hiding_classes.intersection(attributes.get("class", "").split())
        ):
            return None
        # LibreOffice marks a page's header and footer with a title. <header> often holds the title.
        if tag == "footer" or attributes.get("title") in ("header", "footer"):
            return self.margins
        return self._open[-1].output

    def _write(self, text: str) -> None:
        if (output := self._open[-1].output) is not None:
            output.append(text)
