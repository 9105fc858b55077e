"""What a criterion judges, as the one choice that a teacher sees."""

from dataclasses import replace

from assignments.rubrics.criteria import CriterionSpec
from mlcore.task import Basis, Trait
from mlcore.traits import propose_trait

CHOICES: dict[str, str] = {
    Trait.OVERALL: "Overall quality",
    Trait.CLAIM: "Claim",
    Trait.EVIDENCE: "Evidence",
    Trait.REASONING: "Reasoning",
    Trait.ORGANISATION: "Organisation",
    Trait.COHESION: "Cohesion",
    Trait.VOCABULARY: "Vocabulary",
    Trait.SENTENCE_STRUCTURE: "Sentence structure",
    Trait.GRAMMAR: "Grammar",
    Trait.CONVENTIONS: "Spelling, punctuation and capitals",
    Trait.TASK_COMPLETION: "Task completion",
    Basis.REQUIREMENTS: "Share of requirements met",
    Basis.OTHER: "Something else: waits for your scores",
}


def choice_of(basis: str, trait: str | None) -> str:
    return trait or (Trait.OVERALL if basis == Basis.CONTENT else basis)


def with_choice(criterion: CriterionSpec, choice: str) -> CriterionSpec:
    if choice in list(Basis):
        return replace(criterion, basis=Basis(choice), trait=None)
    return replace(criterion, trait=Trait(choice))


def with_proposal(criterion: CriterionSpec, otherwise: Basis = Basis.OTHER) -> CriterionSpec:
    """With the trait that its wording suggests. By default one that matches none waits."""
    wording = [criterion.description, *(text for _, text in criterion.levels)]
    return with_choice(criterion, propose_trait(criterion.name, wording) or otherwise)
