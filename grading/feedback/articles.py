"""An article as its sentences, for pages that tick or shade them."""

from assignments.models import Article
from mlcore.task import Passage
from mlcore.text import sentences


def sentences_of(article: Article) -> dict[Passage, str]:
    text = article.version.task.articles[article.position]  # without its paragraph numbers
    return {
        Passage(article.position, start, end): text[start:end] for start, end in sentences(text)
    }


def overlaps(one: Passage, other: Passage) -> bool:
    return one.article == other.article and max(one.start, other.start) < min(one.end, other.end)
