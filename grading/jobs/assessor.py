from functools import cache

from grading.models import ArticleIndex
from mlcore.assessor import Assessor
from mlcore.hub import ModelSettings


@cache
def assessor() -> Assessor:
    """The worker's models, loaded once for the process and only when first needed."""
    return Assessor(ModelSettings.from_environment(), stored_article=stored_article)


def stored_article(text: str) -> bytes | None:
    """The present encoder's index of this text, from any prompt that has it as an article."""
    digest, encoder = ArticleIndex.digest_of(text), assessor().encoding_version
    found = ArticleIndex.objects.filter(digest=digest, encoder=encoder).first()
    return bytes(found.data) if found else None
