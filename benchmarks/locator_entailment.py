"""Would an entailment model help as a second verifier? Tried on the slice that tuning held out.

python -m benchmarks.locator_entailment --data DIR
"""

from itertools import accumulate

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GroupKFold, cross_val_predict
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks import corpus
from mlcore.hub import ModelSettings, fetch_model
from mlcore.locating.corpus import Case
from mlcore.locating.holdout import hold_out
from mlcore.locating.locator import Locator
from mlcore.locating.pronouns import switch_pronouns
from mlcore.locating.response import best_span
from mlcore.locating.tuning import gather, read_cases
from mlcore.locating.verification import Reading
from mlcore.text import Span

MODEL = "cross-encoder/nli-deberta-v3-xsmall"


def premise(case: Case, reading: Reading) -> str:
    """The span that the reader would mark if it had to."""
    ends = accumulate(len(clause) + 1 for clause in case.clauses)
    spans = [Span(end - len(c) - 1, end - 1) for c, end in zip(case.clauses, ends, strict=True)]
    return " ".join(case.clauses)[slice(*best_span(reading, spans))]


def hypothesis(case: Case) -> str:
    """For example, "I apologise for being late" or "I say where do I live"."""
    text = switch_pronouns(case.phrasings[0])
    return f"I {'say ' * text.endswith('?')}{text[0].lower()}{text[1:].rstrip(' .?')}."


@torch.inference_mode()
def main() -> None:
    _, cases = hold_out(gather([], corpus.parser(__doc__).parse_args().data))
    readings = read_cases(Locator(ModelSettings.from_environment()).reader, cases)
    tokenizer = AutoTokenizer.from_pretrained(fetch_model(MODEL))
    model = AutoModelForSequenceClassification.from_pretrained(fetch_model(MODEL)).eval()
    rows = []
    for case, reading in zip(cases, readings, strict=True):
        pair = tokenizer(premise(case, reading), hypothesis(case), return_tensors="pt")
        rows.append([reading.difference, reading.front, *model(**pair).logits[0].tolist()])
    scores, answered = np.array(rows), np.array([bool(case.answer) for case in cases])
    print(f"{len(cases)} cases, five folds by task")
    for name, columns in (
        ("reader", slice(2)),
        ("entailment", slice(2, None)),
        ("both", slice(None)),
    ):
        confidence = cross_val_predict(
            LogisticRegression(C=0.3),
            scores[:, columns],
            answered,
            groups=[case.task for case in cases],
            cv=GroupKFold(5),
            method="predict_proba",
        )[:, 1]
        accuracy = ((confidence > 0.5) == answered).mean()
        print(f"{name:11} accuracy {accuracy:.3f}  log loss {log_loss(answered, confidence):.3f}")


if __name__ == "__main__":
    main()
