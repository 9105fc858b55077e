"""A short task on one article, with the sample essays that the manual's example grades."""

from assignments.prompts import ArticleSpec, PromptSpec, RequirementSpec
from assignments.rubrics.shipped import RUBRICS
from sourcemark.samples.demo import FOLDER

ARTICLE_FILE = FOLDER / "dark-sky-article.txt"
ESSAYS = sorted((FOLDER / "dark-sky-essays").glob("*.txt"))
DARK_SKY = PromptSpec(
    title="Should towns dim their lights?",
    instructions=(
        "Should other towns change their street lights as Port Averly did? Write a short "
        "argument, and support it with details from the article."
    ),
    articles=(ArticleSpec(ARTICLE_FILE.read_text(encoding="utf-8")),),
    requirements=(
        RequirementSpec("State your opinion"),
        RequirementSpec("Give a counterargument"),
        RequirementSpec("Suggest something that a town could do"),
    ),
    criteria=RUBRICS["evidence"].criteria,
)
