"""The teacher's list of an essay's language marks."""

from dataclasses import dataclass

from grading.feedback.annotations import LANGUAGE
from grading.feedback.content import Feedback
from grading.feedback.highlights import Mark, marks_of
from grading.feedback.language import NAMES, grouped


@dataclass(frozen=True)
class Group:
    code: str
    name: str
    marks: list[tuple[Mark, bool]]  # each with whether the student sees it


def language_groups(teachers: Feedback, students: Feedback) -> list[Group]:
    mark_of = {mark.annotation: mark for mark in marks_of(teachers, LANGUAGE)}
    seen = {annotation.span for annotation in students.of(LANGUAGE)}
    return [
        Group(code, NAMES[code], [(mark_of[a], a.span in seen) for slip in slips for a in slip])
        for slips in grouped(teachers.of(LANGUAGE), teachers.text)
        for code in [slips[0][0].code]
    ]
