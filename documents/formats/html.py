"""Web pages, and essays typed into an LMS."""

import re
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import css_inline
from selectolax.lexbor import LexborHTMLParser, LexborNode

from documents.decoding import UNICODE, decode
from documents.errors import Unreadable
from documents.formats.css import styled
from documents.formats.detect import LINK
from documents.formats.document import Document
from documents.formats.equations import on_one_line
from documents.formats.plain import paragraphs
from documents.formats.runs import PARAGRAPH_END, Run, Style, as_seen

_BLOCK = re.compile(
    r"p|div|h[1-6]|li|[oud]l|d[td]|t[rdh]|table|caption|blockquote|pre|section|article|main|aside"
    r"|header|footer|figure|figcaption|address|center|hr|body|textarea"
)
# What is no part of the writing: a site's controls, and Word's and Google's comments and bullets.
_LEFT_OUT = (
    "title, script, template, noscript, nav, svg, button, select, xml, rt, iframe,"
    ".msoDel, .msocomanchor, .MsoCommentReference, .sr-only, .screenreader-only,"
    "div:has(> p > a[href^='#cmnt_ref']), a[href^='#cmnt'], [style*='mso-element:comment'],"
    "[style*='mso-special-character:comment'], [style*='mso-list:ignore' i]"
)
# A <header> often holds the title, and a <footer> inside the text credits a quotation.
_MARGINS = (
    "footer:not(:is(blockquote, figure, article, section, main, aside, td, li) footer),"
    "div[title=header], div[title=footer],"
    "[style*='mso-element:header'], [style*='mso-element:footer']"
)
_TAG_RULES = {
    **dict.fromkeys(["s", "strike", "del"], ("text-decoration", "line-through")),
    **dict.fromkeys(["pre", "textarea"], ("white-space", "pre")),
    "sup": ("vertical-align", "super"),
    "sub": ("vertical-align", "sub"),
    "mark": ("background", "yellow"),
}
_ATTRIBUTE_RULES = {
    "color": "color",
    "text": "color",
    "bgcolor": "background",
    "face": "font-family",
}
_CHARSET = re.compile(rb"<meta[^>]+charset=[\"']?(windows-125[013-8])", re.IGNORECASE)
_REDIRECT_WORDS = 60


@dataclass(frozen=True)
class _Context:
    """What an element hands down to its children."""

    output: list[Run]
    style: Style
    keeps_lines: bool = False


def read(data: bytes) -> Document:
    declared = _CHARSET.search(data[:4096])
    return from_markup(decode(data, (*UNICODE, declared[1].decode())) if declared else decode(data))


def from_markup(markup: str) -> Document:
    page = LexborHTMLParser(markup)
    redirects = page.css_first("meta[http-equiv='refresh' i]")
    for node in reversed(page.css(_LEFT_OUT)):
        node.decompose()
    for node in page.css(_MARGINS):
        node.attrs["data-margin"] = "yes"
    # "remove" keeps linked style sheets from being fetched.
    inlined = css_inline.inline(page.html or "", link_tags="remove", resolve_css_variables=True)
    document = as_seen(*_runs(LexborHTMLParser(inlined).css("html")))
    if redirects and len(document.text.split()) < _REDIRECT_WORDS:
        raise Unreadable(LINK)
    return document


def _runs(roots: list[LexborNode]) -> tuple[list[Run], list[Run]]:
    """The runs of the body and of the margins. Pages nest too deeply for recursion."""
    body: list[Run] = []
    margins: list[Run] = []
    waiting: list[tuple[LexborNode | None, _Context]] = [
        (n, _Context(body, Style())) for n in roots
    ]
    while waiting:
        node, around = waiting.pop()
        if node is None:
            around.output.append(PARAGRAPH_END)
        elif node.is_text_node:
            around.output.append(Run(_text(node.text_content or "", around), around.style))
        elif node.tag == "br":
            around.output.append(Run("\n", around.style))
        elif node.tag == "math":
            around.output.append(Run(on_one_line(_as_element(node)), around.style))
        elif node.is_element_node and node.tag not in ("head", "style"):
            inside = _context(node, around, margins)
            if _BLOCK.fullmatch(node.tag or ""):
                inside.output.append(PARAGRAPH_END)
                waiting.append((None, inside))
            waiting += [(child, inside) for child in node.iter(include_text=True)][::-1]
    return body, margins


def _text(text: str, context: _Context) -> str:
    if not context.keeps_lines:
        return re.sub(r"[\r\n]", " ", text)
    return paragraphs(text) if text.count("\n") > 2 else text


def _context(node: LexborNode, around: _Context, margins: list[Run]) -> _Context:
    attributes = {name: (value or "").lower() for name, value in node.attributes.items()}
    rules = dict([_TAG_RULES[node.tag]] if node.tag in _TAG_RULES else [])
    rules |= {
        rule: attributes[name] for name, rule in _ATTRIBUTE_RULES.items() if name in attributes
    }
    if "hidden" in attributes:
        rules["display"] = "none"
    for declaration in attributes.get("style", "").replace("!important", "").split(";"):
        name, _, value = declaration.partition(":")
        rules[name.strip()] = value.strip()
    return replace(
        around,
        output=margins if "data-margin" in attributes else around.output,
        style=styled(around.style, rules),
        keeps_lines=around.keeps_lines or rules.get("white-space", "").startswith("pre"),
    )


def _as_element(node: LexborNode) -> Element:
    element = Element(
        node.tag or "", {name: value or "" for name, value in node.attributes.items()}
    )
    element.text = node.text(deep=False, strip=True)
    element.extend(_as_element(child) for child in node.iter() if child.is_element_node)
    return element
