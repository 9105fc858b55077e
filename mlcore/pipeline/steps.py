"""The steps that an essay goes through, in order. A new kind of finding is one more row."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """A function of `(essays: Sequence[Analysis], models: Models)`, and what it depends on.

    The essays share one task. The function replaces whatever it recorded on an earlier run.
    """

    name: str
    function: str  # named, not imported, so that reading this table loads no torch
    reads: tuple[str, ...] = ()  # earlier steps
    weights: tuple[str, ...] = ()  # files in the weights folder
    pretrained: tuple[str, ...] = ()  # the fields of `ModelSettings` that name its models
    stored: bool = True  # False if its result is not in `Findings`, so is made again when read


STEPS = (
    Step(
        "encoding",
        "mlcore.encoding.encoder:encode",
        weights=("encoder.safetensors", "words.tsv.gz"),
        pretrained=("encoder",),
        stored=False,
    ),
    Step(
        "elements",
        "mlcore.elements.step:find_elements",
        reads=("encoding",),
        weights=("position.safetensors",),
    ),
    Step(
        "evidence",
        "mlcore.evidence.aligner:find_evidence",
        reads=("encoding",),
        weights=("evidence.safetensors",),
    ),
    Step(
        "source_check",
        "mlcore.evidence.checking.step:check_evidence",
        reads=("encoding", "evidence"),
        pretrained=("entailment",),
    ),
    Step(
        "locating",
        "mlcore.locating.step:locate_answers",
        reads=("encoding",),
        weights=("locator.safetensors", "requirement-kinds.safetensors"),
        pretrained=("reader",),
    ),
    Step(
        "requirements",
        "mlcore.requirements.step:check_requirements",
        reads=("elements", "source_check", "locating"),
    ),
    Step(
        "language",
        "mlcore.language.step:mark_language",
        reads=("encoding",),
    ),
    Step(
        "features",
        "mlcore.scoring.step:measure_features",
        reads=("encoding",),
        weights=("network.safetensors", "topic.safetensors"),
    ),
    Step(
        "flags",
        "mlcore.flags.checks:raise_flags",
        reads=("encoding", "features"),
        weights=("word-order.safetensors",),
    ),
    Step(
        "misreading",
        "mlcore.evidence.checking.step:flag_misreading",
        reads=("source_check", "flags"),
    ),
)
