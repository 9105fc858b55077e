"""Stores evidence, answers, notes and advice as annotations, and whether a release is outdated."""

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


class Migration(migrations.Migration):
    dependencies = [("grading", "0004_lms_ids")]

    operations = [
        migrations.AddField("release", "outdated", models.BooleanField(default=False)),
        migrations.RunPython(convert),
    ]
