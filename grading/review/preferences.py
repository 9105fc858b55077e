"""How a teacher likes to mark. It is kept in a cookie, so it outlasts signing out."""

from dataclasses import asdict, dataclass, fields

from django.http import HttpRequest, HttpResponse

from assignments.models import Submission

COOKIE = "marking"
_A_YEAR = 365 * 24 * 3600


@dataclass(frozen=True)
class Preferences:
    hide_names: bool = False
    hide_suggestions: bool = False
    no_shortcuts: bool = False

    @classmethod
    def of(cls, request: HttpRequest) -> "Preferences":
        chosen = request.COOKIES.get(COOKIE, "").split(".")
        return cls(**{field.name: field.name in chosen for field in fields(cls)})

    def store(self, response: HttpResponse, *, secure: bool) -> None:
        chosen = ".".join(name for name, on in asdict(self).items() if on)
        response.set_cookie(COOKIE, chosen, _A_YEAR, secure=secure, httponly=True, samesite="Lax")

    def name(self, student_id: int, name: str) -> str:
        # Multiplying by a prime keeps the numbers distinct and hides the roster's order.
        return f"Student {student_id * 5563 % 9000 + 1000}" if self.hide_names else name

    def author(self, submission: Submission) -> str:
        if submission.student is None:
            return anchor_name(submission.pk)
        return self.name(submission.student.pk, submission.student.name)


def anchor_name(submission_id: int) -> str:
    return f"Anchor essay {submission_id}"
