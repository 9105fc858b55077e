"""Evidence sentences and their links against model-made labels, cross-validated by prompt."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from rapidfuzz import fuzz
from safetensors.numpy import save_file
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

from benchmarks.corpus import parser
from mlcore.assessor import Assessor
from mlcore.encoding.encoder import Encoder
from mlcore.evidence import aligner
from mlcore.findings import Evidence, Findings
from mlcore.hub import ModelSettings
from mlcore.training.evidence import Label, fit_aligner, load_labels
from mlcore.training.prompts import load_prompts


def marked(label: Label, findings: Findings) -> Evidence | None:
    start = label.essay.sentences[label.index].span.start
    return next((found for found in findings.evidence if found.start == start), None)


def links_to_quote(label: Label, evidence: Evidence) -> bool:
    """Whether the linked sentence overlaps the place in the article that the label quotes."""
    place = fuzz.partial_ratio_alignment(label.quote or "", label.essay.index.task.articles[0])
    source = evidence.source
    return place is not None and place.dest_start < source.end and source.start < place.dest_end


def report(name: str, results: Sequence[tuple[Label, Findings]]) -> None:
    truth = [label.evidence for label, _ in results]
    found = [(label, marked(label, findings)) for label, findings in results]
    precision, recall, f1, _ = precision_recall_fscore_support(
        truth, [evidence is not None for _, evidence in found], average="binary"
    )
    links = [
        links_to_quote(label, evidence) for label, evidence in found if evidence and label.quote
    ]
    # Attention sums to 1 in an essay, so it is measured against an even share.
    attention = [one.attention[label.index] * len(one.attention) for label, one in results]
    print(
        f"{name:8} {len(results):9} {precision:9.3f} {recall:6.3f} {f1:5.3f} "
        f"{sum(links) / len(links):10.3f} {roc_auc_score(truth, attention):13.3f}"
    )


def main() -> None:
    options = parser(__doc__).parse_args()
    encoder = Encoder(ModelSettings.from_environment())
    labels = load_labels(options.data, load_prompts(options.data), encoder)
    print("prompt   sentences precision recall    F1 link right attention AUC")
    everything = []
    for name in sorted({label.prompt for label in labels}):
        with TemporaryDirectory() as folder:
            others = [label for label in labels if label.prompt != name]
            save_file(fit_aligner(others), Path(folder) / aligner.WEIGHTS_FILE)
            assessor = Assessor(ModelSettings(weights=Path(folder)))
            assessor.models.put(Encoder, encoder)
            results = [
                (label, assessor.assess(label.essay.index.task, [label.essay.doc.text])[0])
                for label in labels
                if label.prompt == name
            ]
        report(name, results)
        everything += results
    report("all", everything)


if __name__ == "__main__":
    main()
