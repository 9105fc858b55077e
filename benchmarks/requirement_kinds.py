"""The kinds proposed for model-written requirements that the classifier was not trained on."""

from pathlib import Path

from sklearn.metrics import classification_report

from mlcore.requirements.kinds import aspects_of, propose_kind
from mlcore.training.requirements.examples import read_examples

EXAMPLES = Path(__file__).parent / "model_written/requirement-kinds.txt"


def main() -> None:
    examples = list(read_examples(EXAMPLES))
    proposed = [propose_kind(one.text) for one in examples]
    print(classification_report([one.kind for one in examples], proposed, digits=3))
    detailed = [one for one in examples if one.aspects]
    right = sum(set(aspects_of(one.text, one.kind)) == one.aspects for one in detailed)
    print(f"Given its kind, what it asks for is right in {right} of {len(detailed)}.\n")
    for one, kind in zip(examples, proposed, strict=True):
        if kind is not one.kind:
            print(f"{one.kind} taken for {kind}: {one.text}")


if __name__ == "__main__":
    main()
