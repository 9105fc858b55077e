"""Converts what 0.1.0 stored: Moodle numbers, feedback (to annotations), authors and scans."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db import migrations, models

Json = dict[str, Any]
Requirements = Iterable[tuple[str, str]]  # key and text

# How 0.1.0 began a step about a requirement, whose words it then quoted.
OPENINGS = ("this part: “", "This part is missing: “")


def annotation(kind: str, stored: Json, **fields: Any) -> Json:
    return {"kind": kind, "start": stored.get("start"), "end": stored.get("end"), **fields}


def evidence(span: Json, quote: str = "") -> Json:
    faults = {"vague": "specific", "unexplained": "explained"}
    tags = [tag for tag, merit in faults.items() if not span.get(merit, True)]
    code = span.get("use", "paraphrase")
    return annotation("evidence", span, code=code, source=span.get("source"), quote=quote, tags=tags)


def steps(stored: Iterable[Json], requirements: Requirements) -> Iterator[Json]:
    """Each gets a topic of its own: the requirement that it quotes, or else its number."""
    unquoted = dict(requirements)
    for number, step in enumerate(stored, 1):
        topic = {"about": str(number)}
        for key, text in unquoted.items():
            if any(f"{opening}{text.rstrip('.')}”" in step["text"] for opening in OPENINGS):
                topic = {"code": "meet_requirement", "about": key}
                del unquoted[key]
                break
        yield annotation("step", step, text=step["text"], **topic)


def remarks(stored: Json, requirements: Requirements) -> Iterator[Json]:
    yield from (annotation("note", note, text=note["text"]) for note in stored.get("notes", ()))
    if (praise := stored.get("strength")) and praise["text"]:
        yield annotation("strength", praise, text=praise["text"])
    yield from steps(stored.get("steps") or (), requirements)


def answers(by_key: Json) -> list[Json]:
    located = {key: one for key, one in by_key.items() if one.get("start") is not None}
    return [annotation("answer", one, about=key) for key, one in located.items()]


def edits(stored: Json, requirements: Requirements) -> Json:
    verdicts = stored.get("verdicts", {})
    spans = [evidence(span) for span in stored.get("evidence") or ()]
    kinds = {"evidence": "evidence", "steps": "step", "strength": "strength"}
    annotations = [*answers(verdicts), *spans, *remarks(stored, requirements)]
    return {
        "comment": stored.get("comment", ""),
        "annotations": sorted(annotations, key=lambda one: one["kind"]),
        "replaces": [kind for name, kind in kinds.items() if stored.get(name) is not None],
        "verdicts": {key: verdict["met"] for key, verdict in verdicts.items()},
        "pending_scores": stored.get("pending_scores", {}),
    }


def feedback(stored: Json) -> Json:
    lines = [line | {"key": line["key"] or str(line["number"])} for line in stored["requirements"]]
    sources = stored["sources"] or [""] * len(stored["evidence"])
    return {
        **{name: stored[name] for name in ("text", "levels", "comment")},
        "annotations": [
            *answers({line["key"]: line for line in lines}),
            *map(evidence, stored["evidence"], sources),
            *remarks(stored, [(line["key"], line["text"]) for line in lines]),
        ],
        "requirements": [
            {name: line[name] for name in ("number", "key", "text", "met", "confidence")}
            for line in lines
        ],
    }


def convert(apps: Any, schema_editor: Any) -> None:
    # `update` leaves the times of the last change and of the release as they were.
    reviews, releases, trials = (
        apps.get_model("grading", name).objects for name in ("Review", "Release", "Trial")
    )
    requirements = apps.get_model("assignments", "Requirement").objects
    for pk, version in list(reviews.values_list("pk", "submission__assignment__version")):
        row = reviews.filter(pk=pk)
        asked = requirements.filter(version=version).values_list("key", "text")
        row.update(edits=edits(row.get().edits, asked))
    for pk, version in list(releases.values_list("pk", "submission__review__version")):
        row = releases.filter(pk=pk)
        old = row.get()
        row.update(snapshot=feedback(old.snapshot), outdated=(version or 0) > old.review_version)
    for trial in trials.filter(result__has_key="feedback"):
        trial.result["feedback"] = feedback(trial.result["feedback"])
        trial.save()


def keep_numbers(apps: Any, schema_editor: Any) -> None:
    """A number that no essay came with was learnt from a worksheet."""
    numbered = apps.get_model("assignments", "Submission").objects.exclude(moodle_id="")
    for essay in numbered.exclude(student=None).iterator():
        if not essay.upload_items.filter(stored_hint__lms_id=essay.moodle_id).exists():
            apps.get_model("grading", "MoodleNumber").objects.update_or_create(
                assignment_id=essay.assignment_id,
                student_id=essay.student_id,
                defaults={"number": essay.moodle_id, "from_worksheet": True},
            )


def credit_last_editors(apps: Any, schema_editor: Any) -> None:
    reviews = apps.get_model("grading", "Review").objects
    for pk in set(reviews.exclude(updated_by=None).values_list("updated_by", flat=True)):
        reviews.filter(updated_by=pk).update(authors={"*": [pk]})


def request_pictures(apps: Any, schema_editor: Any) -> None:
    """Has a worker make the pictures of the essays on paper that are already here."""
    on_paper = models.Q(revision=None) | models.Q(revisions__ocr=True)
    essays = apps.get_model("assignments", "Submission").objects.filter(on_paper).exclude(original=None)
    Job = apps.get_model("grading", "Job")
    Job.objects.bulk_create(
        Job(kind="pages", subject=pk, lane="reading", priority=3)  # in spare time
        for pk in sorted(set(essays.values_list("pk", flat=True)))
    )


class Migration(migrations.Migration):
    dependencies = [("grading", "0002_additions")]

    operations = [
        migrations.RunPython(keep_numbers),
        migrations.RunPython(convert),
        migrations.RunPython(credit_last_editors),
        migrations.RunPython(request_pictures),
    ]
