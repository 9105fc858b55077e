"""Reads the text of a file that was chosen in the prompt editor."""

from django.db import transaction

from documents.errors import Unreadable
from documents.sandbox.isolation import read_document_with_time_limit
from grading.models import ArticleFile, Job
from grading.queue import claiming


def run(jobs: list[Job]) -> None:
    files = ArticleFile.objects.filter(pk=jobs[0].subject)
    file = files.first()
    if file is None:
        return
    try:
        document = read_document_with_time_limit(file.name, bytes(file.data))
        outcome = {"text": document.numbered or document.text, "ocr": document.ocr}
    except Unreadable as error:
        outcome = {"error": str(error)}
    with transaction.atomic():
        if claiming.finish(jobs[0]):
            files.update(data=b"", **outcome)
