"""Two teachers and a student act in a seeded random order, often from pages that are out of date.

Everything that they write holds a word of its own, such as "zq17". After each action:
- a word that was saved is still there, unless whoever removed it had been shown it;
- a release holds no word that its sender had not been shown;
- a grade is exported only under an id that its student's essay came with or a teacher set.
"""

import json
import random
import re
from collections import Counter
from dataclasses import dataclass
from itertools import count

import pytest
from django.test import Client
from django.urls import reverse

from assignments.models import Submission, WorkingDraft
from grading.exports.lms.canvas import canvas_rows
from grading.intake.matching import unmatched
from grading.intake.roster_match import Roll
from grading.models import Release, Review, Score
from tests.making import make_assignment, make_class, student_user
from tests.sending import essay, send

pytestmark = pytest.mark.services

SEED, ACTIONS = 0, 100


def words(*things):
    return set(re.findall(r"zq\d+", str(things)))


@dataclass
class Page:
    """What a page was drawn with, and the words that its reader can be held to have seen."""

    context: dict
    seen: set


class School:
    def __init__(self, assignment, teachers, seed):
        self.assignment, self.dice, self.numbers = assignment, random.Random(seed), count(1)
        self.students = list(assignment.classroom.students.all())
        self.key = assignment.version.rubric[0].key
        self.browsers = {who: Client() for who in ("first", "second", "phone", "laptop")}
        pupil = student_user(self.students[0])
        for browser, user in zip(self.browsers.values(), [*teachers, pupil, pupil], strict=True):
            browser.force_login(user)
        self.pages, self.came_with, self.set_by_teacher, self.outcomes = {}, {}, {}, Counter()

    def word(self):
        return f"zq{next(self.numbers)}"

    def stored(self, **essays):
        """The words in essays and reviews, and each confirmed score."""
        found = Submission.objects.filter(**essays)
        scores = Score.objects.filter(review__submission__in=found).values_list("pk", "value")
        edits = Review.objects.filter(submission__in=found).values_list("edits")
        return words(*found.values_list("revision__text"), *edits) | set(scores)

    def everything(self):
        waiting = [item.held for item in unmatched(self.assignment)]
        return self.stored() | words(waiting, *WorkingDraft.objects.values_list("text"))

    def page(self, who, route, pk, **covers):
        """The page as it was last opened, or more rarely as it is now."""
        if (who, route, pk) not in self.pages or self.dice.random() < 0.4:
            reply = self.browsers[who].get(reverse(route, args=[pk]))
            if reply.status_code != 200:
                return None
            seen = words(reply.text) | (self.stored(**covers) if covers else set())
            self.pages[who, route, pk] = Page(reply.context, seen)
        return self.pages[who, route, pk]

    def essay_page(self, who, route):
        """Of one of the few newest essays, so that people collide. It may have been deleted."""
        ids = {*Submission.objects.values_list("pk", flat=True)}
        ids |= {pk for _, opened, pk in self.pages if opened == route}
        pk = self.dice.choice(sorted(ids)[-3:] or [0])
        return pk, self.page(who, route, pk, pk__exact=pk)

    def post(self, who, route, pk, data, **options):
        reply = self.browsers[who].post(reverse(route, args=[pk]), data, **options)
        self.outcomes[route, reply.status_code] += 1
        return reply

    # Each action returns what its sender had seen.

    def upload(self, who):
        word, number = self.word(), str(self.dice.randint(7, 9))
        name = self.dice.choice(["riveraana", "leesam", "nobody"])
        self.came_with[word] = number
        send(self.assignment, {f"{name}_{number}_{word[2:]}_a.txt": essay(word)})

    def match(self, who):
        page = self.page(who, "match", self.assignment.pk)
        chosen = {
            f"student-{r.item.pk}": self.dice.choice(self.students).pk for r in page.context["rows"]
        }
        self.post(who, "match", self.assignment.pk, chosen)

    def set_id(self, who):
        student, number = self.dice.choice(self.students), str(self.dice.randint(20, 22))
        self.set_by_teacher.setdefault(student.pk, set()).add(number)
        self.post(who, "lms-ids", self.assignment.pk, {f"canvas-{student.pk}": number})

    def text_page(self, who):
        pk, page = self.essay_page(who, "submission-text")
        if not page:
            return None
        action = self.dice.choice(["move", "move", "correct", "delete"])
        revision = page.context["submission"].revision_id
        form = {"student": self.dice.choice(self.students).pk, "text": essay(self.word())}
        form["version"] = revision if action == "correct" else page.context["version"]
        self.post(who, "submission-text", pk, {"action": action, **form})
        return page.seen

    def review(self, who):
        pk, page = self.essay_page(who, "review")
        if not page:
            return None
        word, marking = self.word(), page.context["marking"]
        step = self.dice.choice(page.context["steps"]).topic
        body = self.dice.choice(
            [
                {"changes": [{"change": "Comment", "value": word}]},
                {"changes": [{"change": "Note", "start": 0, "end": 7, "value": word}]},
                {"changes": [{"change": "Step", "key": step, "value": word}]},
                {"confirm": {"scores": {self.key: self.dice.randint(0, 4)}}},
                {"confirm": {"scores": {self.key: self.dice.randint(0, 4)}}},
            ]
        )
        body |= {"version": marking.version, "revision": marking.submission.revision_id}
        seen, options = page.seen, {"content_type": "application/json"}
        reply = self.post(who, "review-save", pk, json.dumps(body), **options)
        if reply.status_code == 409 and "changes" in body:  # "Save my changes on top of theirs"
            seen, body["version"] = seen | words(reply.json()["replaced"]), reply.json()["version"]
            reply = self.post(who, "review-save", pk, json.dumps(body), **options)
        if reply.status_code == 200 and "changes" in body:
            assert word in self.everything()
        return seen

    def release(self, who):
        pk, page = self.essay_page(who, "review")
        if page:
            route = self.dice.choice(["release", "release", "withdraw"])
            self.post(who, route, pk, {"version": page.context["marking"].version})
        return page and page.seen

    def release_all(self, who):
        page = self.page(who, "assignment", self.assignment.pk, assignment=self.assignment)
        self.post(who, "release-all", self.assignment.pk, {"offers": page.context["offers"]})
        return page.seen

    def write(self, who):
        page = self.page(who, "my-writing", self.assignment.pk)
        word, hand_in = self.word(), self.dice.random() < 0.25
        form = {"text": essay(word), "version": page.context["version"]}
        form["used"] = page.context["drafts_used"]
        reply = self.post(who, "my-writing" if hand_in else "my-autosave", self.assignment.pk, form)
        if reply.status_code == (302 if hand_in else 200):
            assert word in self.everything()
        return page.seen

    def act(self):
        odds = {self.review: 10, self.write: 5, self.release: 4, self.text_page: 3}
        odds |= {self.release_all: 2, self.upload: 2, self.match: 2, self.set_id: 1}
        [action] = self.dice.choices(list(odds), list(odds.values()))
        who = self.dice.choice(["phone", "laptop"] if action == self.write else ["first", "second"])
        before, released = self.everything(), set(Release.objects.values_list("pk", "released_at"))
        seen = action(who) or set()
        assert before - self.everything() <= seen, action.__name__
        for release in Release.objects.all():
            if (release.pk, release.released_at) not in released:
                self.outcomes["released"] += 1
                assert words(release.snapshot) <= seen, action.__name__
        if action not in (self.write, self.release, self.release_all):
            self.check_ids()

    def check_ids(self):
        names = {name: pk for pk, name in Roll(self.assignment).names.items()}
        for name, number, *_ in canvas_rows(self.assignment, 100)[2:]:
            theirs = Submission.objects.filter(student=names[name]).values_list("revisions__text")
            allowed = {self.came_with.get(word) for word in words(*theirs)}
            assert not number or number in allowed | self.set_by_teacher.get(names[name], set())
            self.outcomes["exported id"] += bool(number)


def test_nothing_is_lost_sent_or_exported_unseen(teacher, outsider):
    classroom = make_class(teacher, ["Ana Rivera", "Sam Lee", "Sam Lee"])
    classroom.teachers.add(outsider)
    school = School(make_assignment(classroom, student_drafts=50), [teacher, outsider], SEED)
    for _ in range(ACTIONS):
        school.act()
    stale = [("review-save", 409), ("my-autosave", 409), ("submission-text", 400)]
    assert all(school.outcomes[outcome] for outcome in [*stale, "released", "exported id"])
