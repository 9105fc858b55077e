import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from mlcore.scoring.adaptation import CONTENT_SPREADS, Correction, Points
from mlcore.scoring.contents import Contents


def essays(count, random):
    prior = random.uniform(0.2, 0.8, count)
    return Points(
        prior=prior,
        trends=prior[:, None],
        measures=random.normal(size=(count, 20)),
        contents=Contents(
            summaries=np.repeat(prior[:, None], 8, 1),
            meanings=normalize(random.normal(size=(count, 6))),
            wordings=sparse.csr_matrix(normalize(random.random((count, 50)) < 0.2)),
        ),
    )


def test_hundreds_of_scores_that_only_scatter_round_the_prior_leave_it_be():
    random = np.random.default_rng(0)
    known, new = essays(300, random), essays(200, random)
    adapter = Correction(known, known.prior + random.normal(0, 0.15, 300), 0.08, CONTENT_SPREADS)
    means, doubts = adapter.predict(new)
    assert np.std(means - new.prior) < 0.04
    assert 0.15 <= doubts.mean() < 0.2


def test_hundreds_of_scores_teach_which_ideas_earn_marks():
    random = np.random.default_rng(0)
    known, new = essays(300, random), essays(200, random)
    scores = known.prior + 0.3 * known.contents.meanings[:, 0] + random.normal(0, 0.1, 300)
    means, _ = Correction(known, scores, 0.08, CONTENT_SPREADS).predict(new)
    assert np.corrcoef(means - new.prior, new.contents.meanings[:, 0])[0, 1] > 0.8
