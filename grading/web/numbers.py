"""Numbers as teachers type them."""

import re

from accounts.errors import Refused

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")


def typed_number(text: str) -> float:
    """Reads a number. A comma before three digits marks thousands; any other is a decimal comma."""
    text = text.strip()
    try:
        return float(text.replace(",", "" if _THOUSANDS.fullmatch(text) else "."))
    except ValueError:
        raise Refused(f"“{text[:40]}” is not a number.") from None
