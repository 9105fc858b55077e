"""An article is read once, with the real encoder."""

from dataclasses import replace

import pytest

from assignments.library import copy_prompt, delete_prompt
from assignments.prompts import ArticleSpec
from grading.jobs.assessor import assessor
from grading.models import ArticleIndex
from grading.setup.assigning import assign
from grading.setup.prompts import add_prompt, revise_prompt
from grading.submissions.regrading import regrade_outdated
from mlcore.encoding.encoder import Encoder
from mlcore.text.index import task_index
from sourcemark.backups.layout import backed_up_tables
from sourcemark.install.schema import applied_migrations
from tests.making import ARTICLE, ESSAY, SPEC, run_jobs

pytestmark = pytest.mark.services

UNCHECKED = replace(SPEC, requirements=())  # spares loading the reader


@pytest.fixture
def read(monkeypatch):
    """Every text that the encoder reads."""
    texts, encode = [], Encoder.encode_docs

    def noting(self, docs):
        texts.extend(doc.text for doc in docs)
        return encode(self, docs)

    monkeypatch.setattr(Encoder, "encode_docs", noting)
    return texts


@pytest.fixture
def prompt(teacher, read):
    saved = add_prompt(owner=teacher, spec=UNCHECKED)
    run_jobs()
    return saved


def test_a_saved_article_is_not_read_again_and_gives_the_same_findings(prompt, read):
    def as_a_new_worker():
        task_index.cache_clear()
        return assessor().assess(prompt.latest.task, [ESSAY])

    assert read == [ARTICLE]
    from_the_index = as_a_new_worker()
    assert read.count(ARTICLE) == 1

    ArticleIndex.objects.update(encoder="older")
    assert as_a_new_worker() == from_the_index
    assert read.count(ARTICLE) == 2
    regrade_outdated()
    assert not ArticleIndex.objects.exists()


def test_only_an_edit_of_the_article_has_it_read_again(prompt, read, teacher):
    longer = f"{ARTICLE} Otters followed."
    for change in ({"instructions": "Argue."}, {"articles": (ArticleSpec(longer),)}):
        revise_prompt(prompt=prompt, spec=replace(UNCHECKED, **change), by=teacher)
        run_jobs()
    assert read == [ARTICLE, longer]
    assert ArticleIndex.objects.get().digest == ArticleIndex.digest_of(longer)


def test_a_copy_keeps_its_own_index_when_the_first_is_deleted(prompt, read, teacher, classroom):
    copy = copy_prompt(version=prompt.latest, owner=teacher)
    assign(classroom=classroom, prompt=copy, by=teacher)
    run_jobs()
    delete_prompt(prompt=prompt)
    assert (read.count(ARTICLE), ArticleIndex.objects.get().prompt) == (1, copy)


def test_backups_leave_the_indexes_out(db):
    assert ArticleIndex._meta.db_table not in backed_up_tables(applied_migrations())
