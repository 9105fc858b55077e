"""The one normalisation that all text gets on its way in."""

import re
import unicodedata

_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\u2028]")
_SPACES = re.compile("[ \t\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]+")
# The joiners U+200C and U+200D stay: emoji and several scripts are spelt with them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069"
    "\ufeff\ufff9-\ufffc\ufffe\uffff]"
)
_BLANK_LINES = re.compile(r"\n{3,}")
_RESPELLINGS = {
    # Windows punctuation that was once decoded as Latin-1 arrives as control characters.
    **{code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)},
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    0x2029: "\n\n",
}


def clean_text(text: str) -> str:
    """NFC text with single spaces, `\\n` between lines and one blank line between paragraphs."""
    # The round trip joins the halves of surrogate pairs and drops those that stand alone.
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    text = _LINE_BREAK.sub("\n", text.translate(_RESPELLINGS))
    text = _SPACES.sub(" ", _INVISIBLE.sub("", text))
    text = "\n".join(line.strip() for line in text.split("\n"))
    return unicodedata.normalize("NFC", _BLANK_LINES.sub("\n\n", text).strip())


def clean_line(text: str) -> str:
    """`clean_text` for a name or a header, which has no line breaks."""
    return " ".join(clean_text(text).split())
