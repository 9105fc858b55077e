import pytest

from mlcore.task import Trait
from mlcore.traits import propose_trait

NAMES = {
    Trait.OVERALL: ["Overall", "Holistic score", "Writing quality", "Content", "Ideas"],
    Trait.CLAIM: ["Claim", "Thesis statement", "Focus", "Main idea", "Claim and evidence"],
    Trait.EVIDENCE: ["Use of sources", "Textual support", "Supporting details", "Citing the text"],
    Trait.REASONING: ["Analysis", "Elaboration", "Counterclaim", "Development of ideas"],
    Trait.ORGANISATION: ["Organization", "Structure", "Paragraphing", "Introduction"],
    Trait.COHESION: ["Transitions", "Linking words", "Cohesion"],
    Trait.VOCABULARY: ["Word Choice", "Lexical Resource", "Phraseology"],
    Trait.SENTENCE_STRUCTURE: ["Sentence Structure", "Sentence fluency", "Syntax", "Sentences"],
    Trait.GRAMMAR: ["Grammatical range and accuracy", "Usage", "Language"],
    Trait.CONVENTIONS: ["Mechanics", "SPaG", "Spelling & punctuation", "Language conventions"],
    Trait.TASK_COMPLETION: ["Task Achievement", "Answers the prompt", "Completeness"],
    None: ["Handwriting", "Creativity", "Effort", "Voice", "MLA format and citations", "Part B"],
}


@pytest.mark.parametrize("trait", NAMES)
def test_a_name_is_usually_enough(trait):
    assert {name: propose_trait(name) for name in NAMES[trait]} == dict.fromkeys(
        NAMES[trait], trait
    )


@pytest.mark.parametrize(
    ("name", "descriptors", "trait"),
    [
        ("Prove it", ["Two quotations from the text", "No details"], Trait.EVIDENCE),
        ("Polish", ["No spelling slips", "Many missing commas"], Trait.CONVENTIONS),
        ("Language", ["Precise vocabulary", "Weak word choice"], Trait.VOCABULARY),
        ("Style", ["Varied sentence structure", "Choppy sentences"], Trait.SENTENCE_STRUCTURE),
        ("Content", ["Covers every part of the task", "Ignores the task"], Trait.TASK_COMPLETION),
        ("Grammar and mechanics", ["Spelling and capitals are right"], Trait.CONVENTIONS),
        ("Neatness", ["Paragraphs are indented", "No paragraphs"], None),
        ("Wow factor", ["Makes the reader smile"], None),
    ],
)
def test_descriptors_settle_a_vague_name(name, descriptors, trait):
    assert propose_trait(name, descriptors) is trait
