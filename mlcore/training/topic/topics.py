"""Each prompt as a task with an article, and a sample of its essays, encoded."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from mlcore.task import Task
from mlcore.text import Doc
from mlcore.text.encoded import DocEncoder, Vectors
from mlcore.text.index import TaskIndex
from mlcore.training.encoder.corpora import Essay, in_sample_order

_ESSAYS = {"long": 150, "short": 60, "arguments": 45}  # of each prompt
_AS_ARTICLE = 3  # essays
# Model-written. These prompts have no article, but they are near neighbours of one another.
_INSTRUCTIONS = {
    "cell-phones-at-school": "Should students be allowed to use cell phones at school?",
    "community-service": "Write to your principal on whether all must do community service.",
    "distance-learning": "Would students benefit from attending classes online from home?",
    "grades-for-extracurricular-activities": "Should students need a B average to play sports?",
    "mandatory-extracurricular-activities": "Must everyone join an extracurricular activity?",
    "phones-and-driving": "Argue whether drivers should be able to use cell phones in a vehicle.",
    "seeking-multiple-opinions": "Explain why asking several people for advice helps in a choice.",
    "summer-projects": "Should summer projects be designed by teachers or by students? Explain.",
}


@dataclass(frozen=True)
class Written:
    doc: Doc
    meanings: Vectors


@dataclass(frozen=True, eq=False)
class Topic:
    name: str
    corpus: str
    fold: int
    index: TaskIndex
    essays: list[Written]


def read_topics(
    essays: Iterable[Essay], tasks: Mapping[str, Task], encoder: DocEncoder
) -> Iterator[Topic]:
    """A prompt that is not among the `tasks` gets some of its essays as its article."""
    for (corpus, name), own in in_sample_order(essays).items():
        if corpus not in _ESSAYS or (corpus == "arguments") == (name in tasks):
            continue
        article = "\n".join(essay.text for essay in own[-_AS_ARTICLE:])
        task = tasks.get(name) or Task(_INSTRUCTIONS[name], (article,))
        docs = [Doc(essay.text) for essay in own[: _ESSAYS[corpus]]]
        encoded = encoder.encode_docs(docs)
        written = [Written(doc, one.meaning) for doc, one in zip(docs, encoded, strict=True)]
        yield Topic(name, corpus, own[0].fold, TaskIndex(task, encoder), written)
