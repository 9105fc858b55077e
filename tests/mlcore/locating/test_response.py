import numpy as np
import pytest

from mlcore.locating.response import respond
from mlcore.locating.verification import Reading, RearVerifier
from mlcore.text import Span
from mlcore.training.reader.calibration import fit_verifier

CLAUSES = [Span(0, 20), Span(21, 40), Span(41, 60)]
VERIFIER = RearVerifier(beta1=0.5, beta2=0.5, zeta=0, sure_no=0.2, sure_yes=0.8)


def reading(start, end, front=0.0):
    return Reading(np.array(start, dtype=float), np.array(end, dtype=float), front)


def test_equation_3():
    found = reading([0.1, 0.6, 0.1], [0.4, 0.1, 0.2], front=1.0)
    difference = np.log(0.2 * 0.3) - np.log(0.6 * 0.2)  # the likeliest end is before the start
    assert found.difference == pytest.approx(difference)
    assert VERIFIER.confidence(found) == pytest.approx(1 / (1 + np.exp(difference / 2 + 0.5)))


def test_a_sure_answer_runs_from_start_to_end():
    answer = respond([reading([0.01, 0.95, 0.01], [0.01, 0.01, 0.95])], CLAUSES, VERIFIER)
    assert (answer.answered, answer.unsure, answer.start, answer.end) == (True, False, 21, 60)


def test_pointing_outside_the_essay_is_no_answer():
    answer = respond([reading([0.01] * 3, [0.01] * 3)], CLAUSES, VERIFIER)
    assert (answer.answered, answer.unsure, answer.start) == (False, False, None)


@pytest.mark.parametrize(("front", "answered"), [(-1, True), (1, False)])
def test_near_the_threshold_it_decides_but_asks_for_a_check(front, answered):
    answer = respond([reading([0.5, 0, 0], [0.5, 0, 0], front)], CLAUSES, VERIFIER)
    assert (answer.answered, answer.unsure, answer.start, answer.end) == (answered, True, 0, 20)


def test_a_start_after_the_end_is_no_answer_but_asks_for_a_check():
    answer = respond([reading([0.1, 0, 0.89], [0.89, 0, 0.1])], CLAUSES, VERIFIER)
    assert (answer.answered, answer.unsure) == (False, True)


def test_the_surest_window_wins():
    windows = [reading([0.3, 0.1, 0], [0.3, 0.1, 0]), reading([0, 0.01, 0.9], [0, 0.01, 0.9])]
    assert respond(windows, CLAUSES, VERIFIER).start == 41


def test_an_answer_in_two_places_has_both_spans():
    [answer, single] = [
        respond([reading(chances, chances, front=-5)], CLAUSES, VERIFIER)
        for chances in ([0.35, 0.01, 0.6], [0.05, 0.01, 0.9])
    ]
    assert answer.places == [(41, 60), (0, 20)]
    assert single.places == [(41, 60)]


def test_a_span_does_not_cross_what_the_reader_skipped():
    clauses = [Span(at, at + 9) for at in range(0, 60, 10)]
    found = reading([0.9, 0, 0.01, 0, 0, 0.01], [0.01, 0, 0.1, 0, 0, 0.8])
    assert respond([found], clauses, VERIFIER).places == [(0, 29), (50, 59)]


def test_fitting_recovers_the_weights_and_keeps_wrong_noes_rare():
    random = np.random.default_rng(0)
    truth = RearVerifier(beta1=0.3, beta2=0.8, zeta=0.5)
    readings = [
        reading([p], [p], front)
        for p, front in zip(random.uniform(0, 1, 40_000), random.normal(0, 3, 40_000), strict=True)
    ]
    answered = np.array([random.random() < truth.confidence(found) for found in readings])
    fitted = fit_verifier(readings[:20_000], answered[:20_000])
    assert (fitted.beta1, fitted.beta2, fitted.zeta) == pytest.approx((0.3, 0.8, 0.5), abs=0.12)
    sure_no = np.array([fitted.confidence(found) <= fitted.sure_no for found in readings[20_000:]])
    assert sure_no.mean() > 0.1
    assert answered[20_000:][sure_no].mean() < 0.08
