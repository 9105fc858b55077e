"""Stores what the encoder makes of a prompt's articles, so that no worker reads them again."""

from contextlib import suppress

from django.db import transaction

from accounts.versions import Gone
from assignments.locks import lock_prompt
from assignments.models import Prompt, PromptVersion
from grading.jobs.assessor import assessor, stored_article
from grading.models import ArticleIndex, Job


def run(jobs: list[Job]) -> None:
    prompt = Prompt.objects.filter(pk=jobs[0].subject).first()
    if prompt is None:
        return
    index_articles(prompt.latest)
    versions = prompt.versions.prefetch_related("articles", "requirements")
    in_use = {ArticleIndex.digest_of(text) for one in versions for text in one.task.articles}
    prompt.indexes.exclude(digest__in=in_use).delete()


def index_articles(version: PromptVersion) -> None:
    """Stores each index that is missing, as after an import, a restore or an upgrade."""
    key = {"prompt_id": version.prompt_id, "encoder": assessor().encoding_version}
    for text in version.task.articles:
        digest = ArticleIndex.digest_of(text)
        if not ArticleIndex.objects.filter(**key, digest=digest).exists():
            data = stored_article(text) or assessor().read_article(text)  # a copy has its own
            with suppress(Gone), transaction.atomic():
                lock_prompt(version.prompt_id)
                ArticleIndex.objects.get_or_create(**key, digest=digest, defaults={"data": data})
