"""Feedback as PDF: one file for the class, or a zip with a file for each student."""

import io
import zipfile
from collections.abc import Iterator, Sequence

from accounts.errors import Refused
from assignments.files import read_file
from assignments.models import Assignment
from grading.exports.grades import results
from grading.exports.pdf.sheet import picture_file, sheet_of
from grading.exports.pdf.typesetting import empty_cache, joined, typeset
from grading.intake.roster_match import Roll
from grading.web.filenames import safe_filename

PAPERS = {"a4": "a4", "letter": "us-letter"}  # with Typst's names for them
_PICTURES_A_PART = 8  # each takes 9 MB while it is laid out


class _Handouts:
    """The feedback of each student with a confirmed score. Its PDFs are made as they are taken."""

    students_a_part = 1

    def __init__(
        self,
        assignment: Assignment,
        paper: str = "a4",
        two_sided: bool = False,
        sections: Sequence[Assignment] = (),
    ) -> None:
        if paper not in PAPERS:
            raise Refused("Choose A4 or Letter paper.")
        self.assignment, self.paper, self.two_sided = assignment, paper, two_sided
        every = (r for section in sections or [assignment] for r in results(section, text=True))
        self.due = [(r, r.marking) for r in every if r.marking]
        if not self.due:
            raise Refused("There is no feedback to hand back until you confirm an essay’s score.")
        self._parts = [self.due[:1]]
        for one in self.due[1:]:
            part = [*self._parts[-1], one]
            pictures = sum(len(marking.pages) for _, marking in part)
            one_class = part[0][1].assignment == one[1].assignment
            if one_class and len(part) <= self.students_a_part and pictures <= _PICTURES_A_PART:
                self._parts[-1] = part
            else:
                self._parts.append([one])

    def __len__(self) -> int:
        return len(self._parts)

    def __iter__(self) -> Iterator[bytes]:
        for part in self._parts:
            sheets = [sheet_of(marking.feedback(), result.name) for result, marking in part]
            section = part[0][1].assignment
            job = {
                "subtitle": f"{section.title} · {section.classroom}",
                "paper": PAPERS[self.paper],
                "two_sided": self.two_sided,
                "sheets": sheets,
            }
            pages = (page for _, marking in part for page in marking.submission.pages.all())
            pictures = {picture_file(page.pk): read_file(page.picture) for page in pages}
            pdf = typeset(job, pictures, tagged=self.students_a_part == 1)
            if pictures or part is self._parts[-1]:
                empty_cache()
            yield pdf


class ClassPdf(_Handouts):
    students_a_part = 10  # more take more memory, and fewer embed the fonts more often

    def join(self, parts: Sequence[bytes]) -> bytes:
        return joined(parts, two_sided=self.two_sided)


class FeedbackZip(_Handouts):
    def join(self, parts: Sequence[bytes]) -> bytes:
        buffer, roll, taken = io.BytesIO(), Roll(self.assignment, leavers=True), set()
        with zipfile.ZipFile(buffer, "w") as archive:
            for (result, _), pdf in zip(self.due, parts, strict=True):
                # Moodle splits the name at underscores, and passes over one that starts with "~".
                stem = safe_filename(result.name.replace("_", " ").lstrip("~"))
                if number := roll.moodle_number(result.student.pk):
                    stem = f"{stem}_{number}_assignsubmission_file_Feedback"
                while stem.casefold() in taken:
                    stem = f"{stem} ({result.student.pk})"
                taken.add(stem.casefold())
                archive.writestr(f"{stem}.pdf", pdf)
        return buffer.getvalue()
