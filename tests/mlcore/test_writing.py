import pytest

from mlcore.task import Requirement, Task, Writing
from mlcore.writing import propose_writing, writing_of

WORDINGS = {
    Writing.ESSAY: [
        "Write a well-organised, persuasive essay about school uniforms.",
        "Write a letter to the mayor arguing for or against the new road.",
        "Should zoos close? Answer in 400-500 words.",
        "Explain the causes of the flood in four paragraphs.",
        "Say why bees matter. Include an introduction, two examples and a conclusion.",
        "Write an article for the school magazine. Quote at least two sentences.",
        "Do you agree or disagree that homework helps? Give reasons.",
        "Write a five-paragraph response.",
    ],
    Writing.PARAGRAPH: [
        "Explain how the storm changes the narrator. Use examples from the essay.",
        "Read the last three paragraphs. Why does the writer end this way? Support your answer.",
        "Write an email to your friend Sam about the trip. Write about 100 words.",
        "In one paragraph, argue for the best plan.",
        "Summarise the article “Write an Essay in 900 Words”.",
        "Explain how the author argues that bats are useful.",
        "Write a short essay of 120 to 150 words.",
        "Write a short argument about the ferry.",
        "",
    ],
    Writing.SHORT_ANSWER: [
        "Why did the dam fail? Answer in two or three sentences.",
        "Name two animals that live in the reef.",
        "Write a note to Alex. Write 25 words or more.",
        "Briefly explain what a glacier is.",
    ],
}


@pytest.mark.parametrize(
    ("kind", "wording"), [(kind, wording) for kind in WORDINGS for wording in WORDINGS[kind]]
)
def test_the_wording_says_how_much_is_expected(kind, wording):
    assert propose_writing(wording) is kind


def test_requirements_count_and_the_teachers_choice_wins():
    long = (Requirement("Write at least 300 words"),)
    assert writing_of(Task("Why do bees matter?", (), long)) is Writing.ESSAY
    assert writing_of(Task("Why?", (), long, Writing.SHORT_ANSWER)) is Writing.SHORT_ANSWER
