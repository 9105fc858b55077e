"""The processor time of the class PDF, for marked essays of about 430 words.

    python -m benchmarks.class_pdf [--essays 300]

The essays are the demo's sentences in random order, and the findings are placed at random: seven
requirements, of which five are answered, and six uses of the article. No model is loaded.
"""

import argparse
import os
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

import django

from mlcore.findings import Answer, Evidence, Findings, Use
from mlcore.task import Passage
from mlcore.text import sentences

WORDS = 430
SAMPLES = Path(__file__).parent.parent / "sourcemark" / "samples"
ARTICLE = (SAMPLES / "dark-sky-article.txt").read_text("utf-8").strip()


def findings(chance: random.Random, stock: list[str]) -> Findings:
    text = ""
    while len(text.split()) < WORDS:
        text += f"{' '.join(chance.sample(stock, 3))}\n\n"
    spans = sentences(text := text.strip())
    answers = [Answer(True, 0.9, *span) for span in chance.sample(spans, 5)]
    evidence = tuple(
        Evidence(*span, Passage(0, *chance.choice(sentences(ARTICLE))), Use.PARAPHRASE, 0.9)
        for span in sorted(chance.sample(spans, 6))
    )
    return Findings(text, evidence, (*answers, Answer(False, 0.1), Answer(False, 0.1)))


def measure(essays: int) -> None:
    from django.core.management import call_command
    from django.test import Client
    from django.urls import reverse

    from accounts.models import User
    from assignments.prompts import (
        ArticleSpec,
        PromptSpec,
        RequirementSpec,
        create_prompt,
    )
    from assignments.rubrics.criteria import CriterionSpec
    from grading.models import Assessment, Job
    from grading.review.services import confirm_scores
    from grading.setup.assigning import assign
    from grading.submissions.services import Work, hand_in

    call_command("migrate", verbosity=0, skip_checks=True)
    teacher = User.objects.create(username="teacher")
    classroom = teacher.classrooms.create(name="Class")
    requirements = tuple(RequirementSpec(f"Give reason number {n} for your view") for n in range(7))
    spec = PromptSpec(
        "Dark skies",
        "Argue.",
        (CriterionSpec("Score", 0, 4),),
        (ArticleSpec(ARTICLE),),
        requirements,
    )
    prompt = create_prompt(owner=teacher, spec=spec)
    assignment = assign(classroom=classroom, prompt=prompt, by=teacher)
    samples = [path.read_text("utf-8") for path in sorted(SAMPLES.glob("dark-sky-essays/*"))]
    stock = [text[start:end] for text in samples for start, end in sentences(text)]
    chance = random.Random(0)
    for number in range(essays):
        student, found = (
            classroom.students.create(name=f"Student {number}"),
            findings(chance, stock),
        )
        essay = hand_in(assignment=assignment, student=student, work=Work(found.text))
        Assessment.objects.create(
            revision=essay.revisions.get(),
            version=assignment.version,
            current_for=essay,
            **Assessment.fields_of(found),
        )
        confirm_scores(submission=essay, by=teacher, scores={assignment.version.rubric[0].key: 3})
    Job.objects.all().delete()

    client = Client(SERVER_NAME="localhost")
    client.force_login(teacher)
    client.get(reverse("hand-back", args=[assignment.pk]))
    started = time.process_time()
    pdf = client.get(reverse("feedback-pdf", args=[assignment.pk])).content
    seconds, peak = (
        time.process_time() - started,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    )
    if not pdf.startswith(b"%PDF"):
        raise SystemExit("No PDF was made.")
    peak //= 2**20 if sys.platform == "darwin" else 2**10
    print(f"{essays} essays: {seconds:.1f} CPU s, {len(pdf) / 2**20:.1f} MB, peak memory {peak} MB")


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--essays", type=int, default=300)
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"SOURCEMARK_DATA_DIR": folder, "DATABASE_URL": "", "REDIS_URL": ""}
        os.environ["DJANGO_SETTINGS_MODULE"] = "sourcemark.settings"
        django.setup()
        measure(options.essays)
