from mlcore.flags.copies import near_copies
from tests.mlcore.samples import ARTICLE, FAIR, OFF_TOPIC, STRONG, TASK, WEAK


def pairs(essays):
    return [(copy.first, copy.second) for copy in near_copies(TASK, essays)]


def test_a_lightly_changed_copy_is_noticed():
    changed = STRONG.replace("children", "kids").replace("shows", "proves").upper()
    (copy,) = near_copies(TASK, [FAIR, STRONG, WEAK, changed, "", ""])
    assert (copy.first, copy.second) == (1, 3)
    assert 0.8 < copy.share < 1


def test_many_copies_of_one_essay_are_not_taken_for_a_frame():
    assert len(pairs([FAIR] * 6)) == 15


def test_shared_quotations_are_ignored():
    assert pairs([f"{WEAK} {ARTICLE}", f"{FAIR} {ARTICLE}"]) == []
    assert pairs([f"{WEAK} “{OFF_TOPIC}”", f"{FAIR} “{OFF_TOPIC}”"]) == []


def test_a_frame_that_the_class_was_given_is_ignored():
    frame = "In my opinion the most important thing that they do is {}, and I know this because {}."
    fills = ["searching", "weighing", "dimming lamps", "carrying boxes", "staying up"]
    assert pairs([frame.format(fill, f"{fill} saves lives") for fill in fills]) == []


def test_a_copy_with_few_words_of_its_own_is_noticed():
    essay = f"My favourite bit is this: “{OFF_TOPIC}”"
    assert pairs([essay, FAIR, essay]) == [(0, 2)]
    assert pairs([essay, f"Here comes a good quote: “{OFF_TOPIC}”"]) == []
