"""Normalises what a teacher typed into a prompt, and refuses what is empty or too long."""

from accounts.errors import Refused
from documents.cleaning import clean_text


def checked_text(text: str, what: str, limit: int, *, required: bool = True) -> str:
    text = clean_text(text)
    if required and not text:
        raise Refused(f"{what} cannot be empty.")
    if len(text) > limit:
        raise Refused(f"{what} can have at most {limit:,} characters, not {len(text):,}.")
    return text


def checked_line(text: str, what: str, limit: int, *, required: bool = True) -> str:
    return checked_text(" ".join(text.split()), what, limit, required=required)
