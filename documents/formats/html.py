"""Web pages, and essays typed into an LMS."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser

from documents.decoding import UNICODE, decode
from documents.errors import Unreadable
from documents.formats.detect import LINK
from documents.formats.document import Document
from documents.formats.plain import paragraphs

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
_MARGIN = re.compile(r"mso-element\s*:\s*(?:header|footer)")
_CHARSET = re.compile(rb"<meta[^>]+charset=[\"']?(windows-125[013-8])", re.IGNORECASE)
_SHEET_COMMENT = re.compile(r"<!--|-->|/\*.*?(?:\*/|\Z)", re.DOTALL)
_REDIRECT_WORDS = 60


def read(data: bytes) -> Document:
    declared = _CHARSET.search(data[:4096])
    return from_markup(decode(data, (*UNICODE, declared[1].decode())) if declared else decode(data))


def from_markup(markup: str) -> Document:
    parser = _Parser()
    parser.feed(markup)
    parser.close()
    text = "".join(parser.body)
    if parser.redirects and len(text.split()) < _REDIRECT_WORDS:
        raise Unreadable(LINK)
    return Document(text, margins="".join(parser.margins))


def _hiding_selectors(sheet: str) -> Iterator[str]:
    """Rules inside `@media` hold for some screens only, so they hide nothing."""
    depth, selectors = 0, ""
    for text, brace in re.findall(r"([^{}]*+)([{}]|\Z)", _SHEET_COMMENT.sub("", sheet)):
        if brace == "{" and not depth:
            selectors = text
        elif brace == "}" and depth == 1 and _HIDING.search(text):
            yield from map(str.strip, selectors.split(","))
        depth += 1 if brace == "{" else -1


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
        self._hiding = {f".{name}" for name in _HIDING_CLASSES}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if attributes.get("http-equiv", "").lower() == "refresh":
            self.redirects = True
        last = self._open[-1].tag
        if _BLOCK.fullmatch(tag) and (last == "p" or last == tag in ("li", "td", "th")):
            self._open.pop()
        if re.fullmatch(r"#cmnt_ref\d+", attributes.get("href", "")):
            self._leave_out_comment()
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
            self._hiding.update(_hiding_selectors(data))
        elif self._open[-1].tag == "pre" and data.count("\n") > 2:
            self._write(paragraphs(data))
        else:
            self._write(data if self._open[-1].keeps_lines else re.sub(r"[\r\n]", " ", data))

    def _leave_out_comment(self) -> None:
        """Google Docs puts each comment in a div, which opens with a link back to its place."""
        if [element.tag for element in self._open[-2:]] == ["div", "p"]:
            self._open[-2:] = [_Open("div", None), _Open("p", None)]

    def _output(self, tag: str, attributes: dict[str, str]) -> list[str] | None:
        style = attributes.get("style", "")
        names = [f".{name}" for name in attributes.get("class", "").split()]
        names.append(f"#{attributes.get('id', '')}")
        if (
            _LEFT_OUT.fullmatch(tag)
            or "hidden" in attributes
            or _HIDING.search(style)
            or self._hiding.intersection([*names, *(tag + name for name in names)])
            or re.fullmatch(r"#cmnt\d+", attributes.get("href", ""))
        ):
            return None
        # LibreOffice marks a page's header and footer with a title. <header> often holds the title.
        if (
            tag == "footer"
            or attributes.get("title") in ("header", "footer")
            or _MARGIN.search(style)
        ):
            return self.margins
        return self._open[-1].output

    def _write(self, text: str) -> None:
        if (output := self._open[-1].output) is not None:
            output.append(text)
