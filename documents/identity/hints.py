"""What a file says about whose it is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StudentHint:
    """The clues to a file's student.

    `name` comes from an LMS or a name column; `guesses` from file names and headings.

    `lms` is "canvas", "moodle", "blackboard" or "teams". A Moodle `lms_id` holds for one
    assignment only. Canvas runs a name together ("riveraana"): show `matching.display_name`.
    """

    name: str = ""
    email: str = ""
    username: str = ""
    lms: str = ""
    lms_id: str = ""
    late: bool = False
    guesses: tuple[str, ...] = ()

    @property
    def ids(self) -> dict[str, str]:
        """What tells namesakes apart, under "email", "username" or the LMS's name."""
        ids = {self.lms: self.lms_id, "email": self.email, "username": self.username}
        return {kind: value.strip().casefold() for kind, value in ids.items() if value.strip()}

    def contradicts(self, other: "StudentHint") -> bool:
        """Whether the two have different ids of one kind, and so may be two people."""
        return any(other.ids.get(kind, value) != value for kind, value in self.ids.items())
