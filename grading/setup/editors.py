"""Who last changed each of an assignment's settings, for writes that name no version."""

from collections.abc import Mapping

from accounts.models import User
from assignments.models import Assignment


def credit(present: Assignment, by: User, settings: Mapping[str, object]) -> None:
    """Call it with the assignment locked, and before the settings are changed on it."""
    present.edited_by |= dict.fromkeys(_differing(present, settings), by.pk)
    present.save(update_fields=["edited_by"])


def replaces_a_colleagues(present: Assignment, by: User, settings: Mapping[str, object]) -> bool:
    return any(
        present.edited_by.get(name, by.pk) != by.pk for name in _differing(present, settings)
    )


def _differing(present: Assignment, settings: Mapping[str, object]) -> list[str]:
    return [name for name, value in settings.items() if getattr(present, name) != value]
