"""The verdict on "State a thesis", on essays with a position and without one.

The real essays are those that training reaches last, of the prompts that have no scores.
"""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.corpus import parser
from mlcore.findings import Findings
from mlcore.hub import ModelSettings
from mlcore.pipeline.running import Pipeline
from mlcore.requirements.kinds import with_kinds
from mlcore.runtime.models import Models
from mlcore.task import Requirement, Task
from mlcore.training.position.examples import Labelled, cut, marked_essays, pairs, whole

PAIRS = Path(__file__).parent / "model_written/positions.txt"


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--essays", type=int, default=40, help="real ones, of each prompt")
    options = arguments.parse_args()
    pipeline = Pipeline(Models(ModelSettings.from_environment()))
    task = with_kinds(Task("", (), (Requirement("State a thesis."),)))

    def report(name: str, essays: Sequence[Labelled]) -> None:
        found = pipeline.run(task, [Findings(e.doc.text) for e in essays], only=["requirements"])
        answers = [one.answers[0] for one in found]
        shares = (
            fmean(one.answered and not one.unsure for one in answers),
            fmean(one.unsure for one in answers),
            fmean(not (one.answered or one.unsure) for one in answers),
        )
        placed = [
            not essay.stating.isdisjoint(
                range(len(essay.doc.sentences))[essay.doc.sentences_in(answer.places[0])]
            )
            for essay, answer in zip(essays, answers, strict=True)
            if essay.stating and answer.answered and not answer.unsure
        ]
        place = f"{sum(placed):6} of {len(placed)}" if placed else ""
        print(f"{name:28} {len(essays):6}", *(f"{share:10.0%}" for share in shares), place)

    groups = marked_essays(options.data).items()
    real = [e for (corpus, _), own in groups if corpus != "long" for e in own[-options.essays :]]
    taking, avoiding = zip(*pairs(PAIRS), strict=True)
    print(f"{'':28} essays        met check this    missing  met in the right place")
    report("Real, with a position", [one for one in map(whole, real) if one.stating])
    report("Real, with it cut out", list(filter(None, map(cut, real[::2]))))
    report("Model-written, with", taking)
    report("Model-written, without", avoiding)


if __name__ == "__main__":
    main()
