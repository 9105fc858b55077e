"""Comments that every teacher starts with. Each trait has one of praise, then some advice."""

from collections.abc import Iterable

from assignments.models import Criterion
from mlcore.task import Basis, Trait

COMMENTS = {
    Trait.OVERALL: (
        "You stay with one clear idea from start to finish, so you are easy to follow.",
        "Choose your best point and take it further: what, why, and so what?",
        "You retell the topic here. Tell me what you think about it, and why.",
        "Read this aloud as if you knew nothing about the topic. Add what you would need.",
    ),
    Trait.CLAIM: (
        "Your position is clear from the start, and every paragraph supports it.",
        "Give your answer in one sentence, near the start: “I think … because …”.",
        "Make your position more exact. Say which, for whom, or how much.",
        "Your opening and your ending take different sides. Choose one and keep to it.",
        "What would someone who disagrees say? Try “Some argue …, but …”.",
    ),
    Trait.EVIDENCE: (
        "This detail is specific, and it is just the one that your point needs.",
        "Back this up with a fact, a number or an example.",
        "Say where this came from: “According to …, …”.",
        "These are the source’s words. Put them in quotation marks, or say it your own way.",
        "Reread this part of the source. Does it say what you say it does?",
    ),
    Trait.REASONING: (
        "You explain why this detail matters, and that makes your point convincing.",
        "After your evidence, say what it proves: “This shows … because …”.",
        "This repeats the detail. Tell me why it matters instead.",
        "There is a step missing here. How does the first idea lead to the second?",
    ),
    Trait.ORGANISATION: (
        "Each paragraph has one job, and they come in an order that builds your case.",
        "Start a new paragraph when you start a new idea.",
        "Open this paragraph with a sentence that tells the reader its point.",
        "Add an ending that says what your points add up to, in new words.",
    ),
    Trait.COHESION: (
        "Your linking words show exactly how one idea leads to the next.",
        "Show how these ideas connect. Try “because”, “however” or “as a result”.",
        "Who or what does this word stand for? Name it.",
        "You use the same linking word many times. Swap two for others.",
    ),
    Trait.VOCABULARY: (
        "This word is precise. It says exactly what you mean.",
        "Replace general words such as “thing”, “good” and “a lot” with exact ones.",
        "You repeat this word. Find another way to say it.",
        "This sounds like talking to a friend. Choose words that suit your reader.",
    ),
    Trait.SENTENCE_STRUCTURE: (
        "You mix long and short sentences, which keeps your reader with you.",
        "This is more than one sentence. Read it aloud, and put a full stop where an idea ends.",
        "This is not a whole sentence yet. Who is doing what?",
        "Join these short sentences with “because”, “although” or “which”.",
    ),
    Trait.GRAMMAR: (
        "Your grammar is accurate, even in your longer sentences.",
        "Check that the verb matches its subject: “it shows”, but “they show”.",
        "You change tense here. Choose past or present, and keep to it.",
        "A small word is missing or wrong. Check “a”, “the”, “in” and “to”.",
    ),
    Trait.CONVENTIONS: (
        "You have proofread with care, so nothing gets in the way of your ideas.",
        "Start every sentence and every name with a capital letter.",
        "Check your spelling by reading one sentence at a time, from the last to the first.",
        "Check your commas and apostrophes in this sentence.",
    ),
    Trait.TASK_COMPLETION: (
        "You answer every part of the task, and give each part enough room.",
        "Reread the task and tick off each part. One is still missing.",
        "You mention this part, but only briefly. Add two sentences about it.",
        "This moves away from the question. Link it back, or cut it.",
    ),
}


def starter_comments(rubric: Iterable[Criterion]) -> list[tuple[Criterion, tuple[str, ...]]]:
    """The comments for each criterion. One that matches no trait gets the general ones."""
    unmatched = {Basis.REQUIREMENTS: Trait.TASK_COMPLETION}
    return [
        (criterion, COMMENTS[judged.trait or unmatched.get(judged.basis, Trait.OVERALL)])
        for criterion in rubric
        for judged in [criterion.for_scoring]
    ]
