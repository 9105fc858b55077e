"""Rich Text Format. Libraries for it keep deleted and hidden text, and drop text boxes."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from documents.formats.document import Document

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|\\'(?P<byte>[0-9a-fA-F]{2})|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)|[\r\n]+",
    re.DOTALL,
)
_LEFT_OUT = re.compile(
    r"colortbl|stylesheet|info|pict|object|fldinst|listtext|pntext|annotation|atn\w+|sp|shprslt"
    r"|nonshppict|nonesttables|xe|tc|listtable|listoverridetable|revtbl|NeXTGraphic"
)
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
    **{204: "cp1251", 222: "cp874", 238: "cp1250"},
}


@dataclass
class _Group:
    """The settings between a pair of braces. `output` is where its text goes."""

    output: list[str] = field(default_factory=list)
    left_out: bool = False
    in_fonts: bool = False
    hidden: bool = False
    deleted: bool = False
    superseded: bool = False
    font: int = 0
    fallback_length: int = 1


def read(data: bytes) -> Document:
    reader = _Reader()
    reader.feed(data[data.index(b"{") :])
    text = "".join([*reader.body, "\n\n", *reader.boxes, "\n\n", *reader.notes])
    return Document(text, margins="".join(reader.margins))


class _Reader:
    def __init__(self) -> None:
        self.body: list[str] = []
        self.boxes: list[str] = []
        self.notes: list[str] = []
        self.margins: list[str] = []
        self._groups = [_Group(self.body)]
        self._encoding = "cp1252"
        self._font_encodings: dict[int, str] = {}
        self._bytes = bytearray()
        self._fallback_left = 0
        self._starred = False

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
                    self._groups.pop()
                    if len(self._groups) == 1:
                        return
                else:
                    word = (token["word"] or token["symbol"]).decode("latin-1")
                    self._control(word, int(token["number"] or 1))
        raise ValueError("The document ends before its last brace.")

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
            group.output = self.boxes
        elif word == "footnote":
            group.output = self.notes
            self._write("\n\n")
        elif _MARGIN.fullmatch(word):
            group.output = self.margins
            self._write("\n")
        elif _LEFT_OUT.fullmatch(word) or (starred and word not in ("shpinst", "do")):
            group.left_out = True
        else:
            self._setting(group, word, number)

    def _setting(self, group: _Group, word: str, number: int) -> None:
        match word:
            case "fonttbl":
                group.left_out = group.in_fonts = True
            case "f":
                group.font = number
            case "fcharset" if group.in_fonts and number in _CHARSETS:
                self._font_encodings[group.font] = _CHARSETS[number]
            case "mac":
                self._encoding = "mac_roman"
            case "ansicpg":
                with suppress(LookupError):
                    self._encoding = codecs.lookup(f"cp{number}").name
            case "uc":
                group.fallback_length = number
            case "v":
                group.hidden = number != 0
            case "deleted":
                group.deleted = number != 0
            case "plain":
                group.hidden = group.deleted = False

    def _flush(self) -> None:
        """Bytes are decoded in runs, since one character may take two."""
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
        if not text or group.left_out or group.hidden or group.deleted or group.superseded:
            return
        group.output.append(text)
        # A text box follows the paragraph it is anchored in, so that it splits no sentence.
        if text == "\n\n" and group.output is self.body and self.boxes:
            self.body += [*self.boxes, "\n\n"]
            self.boxes.clear()
