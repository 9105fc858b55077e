"""The Unicode characters for symbol fonts' signs, and for raised and lowered figures."""

import re

# Adobe's Symbol encoding, from 0x20 and from 0xA0. The rest are pieces of tall brackets.
_SYMBOL = dict(
    enumerate(
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾"
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0x20,
    )
) | dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑", 0xA0))
# Bullets, ticks, and what AutoCorrect makes of "-->" and ":)".
_WINGDINGS = dict(
    zip(b"JKLlno\xa7\xa8\xd8\xdf\xe0\xe7\xe8\xfb\xfc\xfd\xfe", "☺😐☹●■□▪◻➢←→←→✗✓☒☑", strict=True)
)
# Word stores a symbol font's character either as it is or moved up to the private-use area.
_PRIVATE = 0xF000
_FONTS = {
    name: signs | {_PRIVATE + code: sign for code, sign in signs.items()}
    for name, signs in (("symbol", _SYMBOL), ("wingdings", _WINGDINGS))
}
_FONT_NAME = re.compile(r"(?:\w{6}\+)?(symbol|wingdings)(?: ?mt|-regular|\d)?", re.IGNORECASE)
_RAISED = str.maketrans("0123456789+-−=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MOST_RAISED_WORDS = 4


def in_unicode(text: str, font: str) -> str:
    known = _FONT_NAME.fullmatch(font)
    return text.translate(_FONTS[known[1].lower()]) if known else text


def raised(text: str) -> str:
    """Raise a power or a footnote mark. The "st" of "1st" and whole sentences stay as they are."""
    is_mark = any(map(str.isdigit, text)) and len(text.split()) <= _MOST_RAISED_WORDS
    return text.translate(_RAISED) if is_mark else text


def lowered(text: str) -> str:
    return text.translate(_LOWERED)
