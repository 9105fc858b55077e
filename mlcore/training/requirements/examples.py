"""Requirements with their kinds, to train and measure the classifier on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from mlcore.requirements.classifier import Aspect
from mlcore.task import RequirementKind
from mlcore.training.reader.corpus import model_written_cases

MODEL_WRITTEN = Path(__file__).parent / "model_written"
# Words that teachers put round a requirement of any kind.
_FRAMES = (
    *("Make sure you {}", "Be sure to {}", "Remember to {}", "Don't forget to {}", "Please {}"),
    *("You must {}", "You need to {}", "Students should {}", "The writer should {}", "I can {}"),
    *("Your essay must {}", "Your response has to {}", "I want you to {}", "Did you {}?"),
    *("In your answer, {}", "{} in your essay", "{} (5 points)", "{} is required", "Try to {}"),
    *("{} when you write about the topic", "There should be {}", "Has {}", "Needs {}"),
    *("I expect to see {}", "{} so that your reader can follow", "{}, as we did in class"),
)
_FRAMED = 3


@dataclass(frozen=True)
class Labelled:
    text: str
    kind: RequirementKind
    aspects: frozenset[Aspect] = frozenset()
    weight: float = 1.0


def read_examples(path: Path) -> Iterator[Labelled]:
    """Read lines of requirements under headings such as "= element position claim"."""
    heading: list[str] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("="):
            heading = line.split()[1:]
        elif line and not line.startswith("#"):
            yield Labelled(line, RequirementKind(heading[0]), frozenset(map(Aspect, heading[1:])))


def written_examples() -> list[Labelled]:
    return [one for path in sorted(MODEL_WRITTEN.glob("*.txt")) for one in read_examples(path)]


def letter_examples() -> list[Labelled]:
    """Return the requirements of the reader's letters and messages, nearly all of them content."""
    cases = (c for c in model_written_cases() if c.task.startswith(("letters", "messages")))
    texts = dict.fromkeys(text for case in cases for text in case.phrasings)
    return [Labelled(text, RequirementKind.CONTENT, weight=0.1) for text in texts]


def framed(examples: list[Labelled]) -> list[Labelled]:
    """Return each example in a few frames, so that a frame is learnt to mean nothing."""
    random = Random(0)
    return [
        replace(one, text=frame.format(one.text), weight=one.weight / _FRAMED)
        for one in examples
        for frame in random.sample(_FRAMES, _FRAMED)
    ]
