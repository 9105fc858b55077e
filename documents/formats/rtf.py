"""Rich Text Format. Libraries for it keep deleted and hidden text, and drop text boxes."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element, SubElement

from documents.formats.document import Document
from documents.formats.equations import on_one_line
from documents.formats.runs import BLACK, PARAGRAPH_END, WHITE, Colour, Run, Style, as_seen

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|\\'(?P<byte>[0-9a-fA-F]{2})|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)|[\r\n]+",
    re.DOTALL,
)
_LEFT_OUT = re.compile(
    r"stylesheet|info|pict|object|mmathPict|listtext|pntext|annotation|atn\w+|sp|shprslt"
    r"|nonshppict|nonesttables|xe|tc|listtable|listoverridetable|revtbl|NeXTGraphic"
)
_SYMBOL_FIELD = re.compile(r'SYMBOL (\d{2,3}) .*?\\f "([^"]+)"')
_MARGIN = re.compile(r"(?:header|footer)[lrf]?")
_CHARACTERS = {
    **dict.fromkeys(["par", "sect", "cell", "nestcell", "page", "\n", "\r"], "\n\n"),
    **dict.fromkeys(["tab", "~", "emspace", "enspace", "qmspace"], " "),
    **{"line": "\n", "emdash": "—", "endash": "–", "bullet": "•", "_": "-"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
    **{"zwj": "\u200d", "zwnj": "\u200c", "\\": "\\", "{": "{", "}": "}"},
}
_CHARSETS = {
    **{77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950", 161: "cp1253"},
    **{162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257"},
    **{2: "latin-1", 204: "cp1251", 222: "cp874", 238: "cp1250"},
}


@dataclass
class _Group:
    """The settings between a pair of braces.

    Its text goes to `output`, unless it is part of an `equation` or is a `table` of the file's.
    """

    output: list[Run] = field(default_factory=list)
    style: Style = field(default_factory=Style)
    highlight: Colour | None = None
    shading: Colour | None = None
    equation: Element | None = None
    table: str = ""
    left_out: bool = False
    deleted: bool = False
    superseded: bool = False
    font: int = 0
    fallback_length: int = 1


def read(data: bytes) -> Document:
    reader = _Reader()
    reader.feed(data[data.index(b"{") :])
    runs = [*reader.body, PARAGRAPH_END, *reader.boxes, PARAGRAPH_END, *reader.notes]
    return as_seen(runs, reader.margins)


class _Reader:
    def __init__(self) -> None:
        self.body: list[Run] = []
        self.boxes: list[Run] = []
        self.notes: list[Run] = []
        self.margins: list[Run] = []
        self._colours: list[Colour | None] = [None]
        self._font_names: dict[int, str] = {}
        self._paper: Colour | None = WHITE
        self._in_shaded_row = False
        self._groups = [_Group(self.body)]
        self._encoding = "cp1252"
        self._font_encodings: dict[int, str] = {}
        self._bytes = bytearray()
        self._fallback_left = 0
        self._starred = False
        self._field = ""

    def feed(self, data: bytes) -> None:
        position = 0
        while token := _TOKEN.match(data, position):
            position = token.end()
            if token["text"] or token["byte"]:
                raw = token["text"] or bytes.fromhex(token["byte"].decode())
                self._bytes += raw[self._fallback_left :]
                self._fallback_left = max(0, self._fallback_left - len(raw))
            elif token["word"] == b"bin":
                position += max(0, int(token["number"] or 0))
            elif token.lastgroup:
                self._flush()
                if token["brace"] == b"{":
                    self._groups.append(replace(self._groups[-1]))
                elif token["brace"]:
                    self._close(self._groups.pop())
                    if len(self._groups) == 1:
                        return
                else:
                    word = (token["word"] or token["symbol"]).decode("latin-1")
                    self._control(word, int(token["number"] or 1))
        raise ValueError("The document ends before its last brace.")

    def _close(self, group: _Group) -> None:
        if group.equation is not None and self._groups[-1].equation is None:
            self._write(on_one_line(group.equation))

    def _control(self, word: str, number: int) -> None:
        group = self._groups[-1]
        starred, self._starred = self._starred, word == "*"
        if word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word == "u":
            self._write(chr(number % 0x10000))
            self._fallback_left = group.fallback_length
        elif word in ("upr", "ud"):
            # The same text twice: first for old readers, then in Unicode.
            group.superseded = word == "upr"
        elif word in ("shptxt", "dptxbxtext") and group.output is self.body:
            group.output, group.style = self.boxes, Style(background=None)
        elif word in ("fonttbl", "colortbl", "fldinst"):
            group.table = word
        elif word == "moMath" or (group.equation is not None and re.fullmatch(r"m\w+", word)):
            self._open_equation(group, word[1:])
        elif word == "footnote":
            group.left_out |= group.style.hidden or group.style.struck
            group.output, group.style = self.notes, Style()
            self._write("\n\n")
        elif _MARGIN.fullmatch(word):
            group.output = self.margins
            self._write("\n")
        elif _LEFT_OUT.fullmatch(word) or (starred and word not in ("shpinst", "do", "moMathPara")):
            group.left_out = True
            self._paper = None if word == "background" else self._paper
        else:
            self._setting(group, word, number)
            group.style = self._restyled(group.style, word, number)

    def _open_equation(self, group: _Group, tag: str) -> None:
        """The control words of an equation are Word's tags with an "m" before them."""
        if group.equation is None:
            group.equation = Element(tag)
        elif group.equation is self._groups[-2].equation:  # the group's first word names it
            group.equation = SubElement(group.equation, tag)

    def _setting(self, group: _Group, word: str, number: int) -> None:
        match word:
            case "f":
                group.font = number
            case "fcharset" if group.table == "fonttbl" and number in _CHARSETS:
                self._font_encodings[group.font] = _CHARSETS[number]
            case "red" | "green" | "blue":
                mixed = dict(zip(("red", "green", "blue"), self._colours[-1] or BLACK, strict=True))
                red, green, blue = (mixed | {word: number}).values()
                self._colours[-1] = red, green, blue
            case "highlight" | "cb" | "chcbpat":
                group.highlight = self._colour(number)
            case "cbpat":
                group.shading = self._colour(number)
            case "pard":
                group.shading = None
            case "clcbpat" | "row":
                self._in_shaded_row = word == "clcbpat"
            case "mac":
                self._encoding = "mac_roman"
            case "ansicpg":
                with suppress(LookupError):
                    self._encoding = codecs.lookup(f"cp{number}").name
            case "uc":
                group.fallback_length = number
            case "deleted":
                group.deleted = number != 0
            case "plain":
                group.deleted, group.highlight, group.font = False, None, 0

    def _restyled(self, style: Style, word: str, number: int) -> Style:
        match word:
            case "v":
                return replace(style, hidden=number != 0)
            case "strike" | "striked":
                return replace(style, struck=number != 0)
            case "super" | "sub" | "nosupersub" | "up":
                raised = word in ("super", "up") and number != 0
                return replace(style, raised=raised, lowered=word == "sub")
            case "fs":
                return replace(style, size=number / 2)
            case "cf":
                return replace(style, colour=self._colour(number))
            case "plain":
                return Style(background=style.background)
        return style

    def _colour(self, number: int) -> Colour | None:
        return self._colours[number] if 0 <= number < len(self._colours) else None

    def _flush(self) -> None:
        """Decode and write the waiting bytes.

        Bytes are decoded in runs, since one character may take two.
        """
        encoding = self._font_encodings.get(self._groups[-1].font, self._encoding)
        # Some programs write UTF-8 whatever they declare, and Western text is never valid UTF-8.
        with suppress(UnicodeDecodeError):
            if encoding == "cp1252" and self._bytes.decode():
                encoding = "utf-8"
        self._write(self._bytes.decode(encoding, "replace"))
        self._bytes.clear()
        self._fallback_left = 0

    def _write(self, text: str) -> None:
        group = self._groups[-1]
        if not text or group.left_out or group.deleted or group.superseded:
            return
        if group.table:
            self._define(group, text)
        elif group.equation is not None:
            SubElement(group.equation, "t").text = text
        else:
            self._add(group, text, self._font_names.get(group.font, ""))

    def _define(self, group: _Group, text: str) -> None:
        if group.table == "fonttbl":
            self._font_names.setdefault(group.font, text.strip("; "))
        elif group.table == "colortbl":
            self._colours += [None] * text.count(";")
        elif symbol := _SYMBOL_FIELD.search(self._instruction(text)):
            self._add(group, chr(int(symbol[1])), symbol[2])
            self._field = ""

    def _instruction(self, text: str) -> str:
        """The end of what fields have said so far, since an instruction arrives in pieces."""
        self._field = self._field[-100:] + text
        return self._field

    def _add(self, group: _Group, text: str, font: str) -> None:
        paper = None if self._in_shaded_row else group.style.background and self._paper
        style = replace(
            group.style, font=font, background=group.highlight or group.shading or paper
        )
        group.output.append(PARAGRAPH_END if text == "\n\n" else Run(text, style))
        # A text box follows the paragraph it is anchored in, so that it splits no sentence.
        if text == "\n\n" and group.output is self.body and self.boxes:
            self.body += [*self.boxes, PARAGRAPH_END]
            self.boxes.clear()
