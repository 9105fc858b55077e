"""Bytes to text, whatever encoding the file was saved in."""

import codecs
import re
from contextlib import suppress

from charset_normalizer import from_bytes

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LEGACY = [*(f"cp{page}" for page in range(1250, 1259)), "mac_roman", "cp932", "gbk", "cp949"]
_CONTROL = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f]")
# What other code pages look like when read as Western: odd signs inside words, or runs of accents.
_NOT_WESTERN = re.compile(
    r"[A-Za-z][\x80-\x9f¡-¬®-³µ¶¸-¿ƒ†‡ˆ‰‹›˜Ÿ][a-z]|[a-z][ŽÕÒÓ‚]|[À-ÿ]{4}|[\ufffd]"
)
_PLAINLY_WESTERN = re.compile("[\0-\x7fà-öø-üßÉ“”‘’–—…£°]*")


def decode(data: bytes, declared: str = "") -> str | None:
    """The text in `data`, or None if it is not text. `declared` counts if it is not Unicode."""
    text = _decode(data, declared)
    sample = text[:4096].rstrip("\0")
    junk = len(_CONTROL.findall(sample)) + sample.count("\0")
    return None if junk > max(2, len(sample) // 50) else text


def _decode(data: bytes, declared: str) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    for encoding, high_bytes in (("utf-16-le", data[1:2000:2]), ("utf-16-be", data[:2000:2])):
        if high_bytes.count(0) > len(high_bytes) * 0.6 and data[:2000].count(0) < 1100:
            return data.decode(encoding, "replace")
    with suppress(UnicodeDecodeError):
        return data.decode()
    if declared:
        return data.decode(declared, "replace")
    # UTF-8 with a few bytes pasted in from a Windows program.
    mixed = data.decode("utf-8", "surrogateescape")
    stray = len(re.findall("[\udc80-\udcff]", mixed))
    if len(re.findall("[^\0-\x7f\udc80-\udcff]", mixed)) >= stray:
        return mixed.translate({0xDC00 + byte: byte for byte in range(0x80, 0x100)})
    # Detection is unreliable on English with one accent, so it is asked only if need be.
    western = data.decode("cp1252", "replace")
    if not _NOT_WESTERN.search(western):
        return western
    # Excel's "CSV (Macintosh)" and "CSV (MS-DOS)" hold too few accents to be detected.
    for encoding in ("mac_roman", "cp850"):
        if _PLAINLY_WESTERN.fullmatch(text := data.decode(encoding)):
            return text
    best = from_bytes(data, cp_isolation=_LEGACY).best()
    return str(best) if best else western
