"""Words for the notes that say what was counted or is lacking."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def share(count: int, wanted: int, noun: str) -> str:
    """Return "2 of 3 details" where some are lacking, and otherwise "4 details"."""
    if count >= wanted:
        return counted(count, noun)
    return f"{count} of {counted(wanted, noun)}" if wanted > 1 else f"I found no {noun}"


def listed(items: Sequence[str], joiner: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)
