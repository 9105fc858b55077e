"""A teacher's own comments, kept to use again."""

from accounts.errors import Refused
from accounts.models import User
from grading.review.validation import checked_comment


def keep_comment(*, teacher: User, text: str) -> None:
    text = checked_comment(text)
    if not text:
        raise Refused("Type a comment first.")
    if not teacher.saved_comments.filter(text=text).exists():
        teacher.saved_comments.create(text=text)


def forget_comment(*, teacher: User, text: str) -> None:
    teacher.saved_comments.filter(text=checked_comment(text)).delete()
