import pytest

from mlcore.hub import ModelSettings
from tests.mlcore.samples import TASK, class_essays


@pytest.fixture(scope="session")
def encoder():
    from mlcore.scoring.encoder import Encoder

    return Encoder(ModelSettings())


@pytest.fixture(scope="session")
def real_assessor(encoder):
    from mlcore.assessor import Assessor

    return Assessor(ModelSettings(), encoder)


@pytest.fixture(scope="session")
def assess(real_assessor):
    return lambda essay, task=TASK: real_assessor.assess(task, [essay])[0]


@pytest.fixture(scope="session")
def class_findings(real_assessor):
    return real_assessor.assess(TASK, class_essays(120))
