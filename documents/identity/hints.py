"""What a file says about whose it is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StudentHint:
    """`name` comes from an LMS or a name column; `guesses` from file names and headings.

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
