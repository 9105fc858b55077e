"""The pipeline's steps that mark evidence which disagrees with its source, and flag much of it."""

from collections.abc import Sequence
from dataclasses import replace

from mlcore.analysis import Analysis
from mlcore.evidence.aligner import Aligner, evidence_at
from mlcore.evidence.checking.verdicts import mismatches
from mlcore.findings import Flag
from mlcore.runtime.entailment import Entailment
from mlcore.runtime.models import Models

MISREADS_SOURCE = "misreads_source"
# Two mismatches must be a third of an essay's evidence, and three or more a fifth.
_SHARE_OF_TWO, _SHARE_OF_MORE = 1 / 3, 1 / 5


def check_evidence(essays: Sequence[Analysis], models: Models) -> None:
    aligner = models.get(Aligner)
    for essay in essays:
        compared = essay.comparison
        # Aligned again, since the stored evidence may hold an earlier check's results.
        evidence = {one.start: one for one in aligner.align(compared)}
        found = mismatches(compared, lambda pairs: models.get(Entailment).judge(pairs))
        for number, (source, reason) in found.items():
            # An altered sentence may have too little of the article left to have been marked.
            one = evidence.get(compared.sentences[number].span.start)
            one = one or evidence_at(compared, number, 0.5)
            passage = essay.index.passages[source]
            evidence[one.start] = replace(
                one, source=passage, mismatch=True, mismatch_reason=reason
            )
        essay.record(evidence=tuple(evidence[start] for start in sorted(evidence)))


def flag_misreading(essays: Sequence[Analysis], models: Models) -> None:
    for essay in essays:
        evidence = essay.findings.evidence
        flags = [flag for flag in essay.findings.flags if flag.code != MISREADS_SOURCE]
        wrong = sum(one.mismatch for one in evidence)
        if wrong >= max(2, len(evidence) * (_SHARE_OF_MORE if wrong > 2 else _SHARE_OF_TWO)):
            reason = f"{wrong} of {len(evidence)} pieces of evidence disagree with the article."
            flags.append(Flag(MISREADS_SOURCE, f"{reason} Please compare them with their sources."))
        essay.record(flags=tuple(flags))
