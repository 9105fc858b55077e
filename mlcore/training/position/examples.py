"""Essays with a position and without one: real ones, real ones cut, and model-written pairs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from mlcore.text import Doc
from mlcore.text.encoded import ELEMENTS
from mlcore.training.encoder.alterations import ALTERATIONS
from mlcore.training.encoder.corpora import Essay, in_sample_order, read_essays
from mlcore.training.encoder.words import join, split

MODEL_WRITTEN = Path(__file__).parent / "model_written"
_WITH, _WITHOUT = re.compile(r"\[\+(.*?)\+\]", re.S), re.compile(r"\[-(.*?)-\]", re.S)
_FEWEST_ESSAYS = 100  # of a prompt in a corpus; a few strays of the scored prompts are unscored


@dataclass(frozen=True)
class Labelled:
    doc: Doc
    stating: frozenset[int] = frozenset()  # the sentences that state the position
    restating: frozenset[int] = frozenset()  # those that may state it again


def marked_essays(data: Path) -> dict[tuple[str, str], list[Essay]]:
    """Return the essays whose parts are marked, by corpus and prompt, in sampling order."""
    groups = in_sample_order(read_essays(data)).items()
    marked = {key: [one for one in essays if one.elements] for key, essays in groups}
    return {key: essays for key, essays in marked.items() if len(essays) >= _FEWEST_ESSAYS}


def whole(essay: Essay) -> Labelled:
    doc = Doc(essay.text)

    def sentences_of(part: str) -> frozenset[int]:
        spans = [(a, b) for label, a, b in essay.elements or () if ELEMENTS[label] == part]
        numbered = enumerate(doc.sentences)
        return frozenset(n for n, s in numbered if any(a < s.end and s.start < b for a, b in spans))

    return Labelled(doc, sentences_of("position"), sentences_of("conclusion"))


def cut(essay: Essay) -> Labelled | None:
    """Return the essay without its position and conclusion, if enough of it is left."""
    altered = ALTERATIONS["no position"](split(essay.text, essay.elements), [], Random(0))
    return Labelled(Doc(join(altered.words)[0])) if altered else None


def pairs(path: Path) -> Iterator[tuple[Labelled, Labelled]]:
    """Yield each essay of a file with its [+position+], and with [-what stands in for it-]."""
    for text in re.split(r"(?m)^=== .*\n", path.read_text(encoding="utf-8"))[1:]:
        taking, avoiding = _version(text, _WITH, _WITHOUT), _version(text, _WITHOUT, _WITH)
        numbered = enumerate(taking.sentences)
        stating = frozenset(n for n, span in numbered if taking[span] not in avoiding.text)
        yield Labelled(taking, stating), Labelled(avoiding)


def _version(text: str, kept: re.Pattern[str], dropped: re.Pattern[str]) -> Doc:
    return Doc(re.sub(" +", " ", kept.sub(r"\1", dropped.sub("", text))).strip())
