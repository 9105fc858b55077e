import pytest

from mlcore.hub import ModelSettings
from tests.mlcore.samples import TASK, class_essays


@pytest.fixture(scope="session")
def encoder():
    from mlcore.encoding.encoder import Encoder

    return Encoder(ModelSettings())


@pytest.fixture(scope="session")
def new_assessor(encoder):
    """Makes assessors that share the loaded encoder."""
    from mlcore.assessor import Assessor

    def make(**settings):
        assessor = Assessor(ModelSettings(**settings))
        assessor.models.put(type(encoder), encoder)
        return assessor

    return make


@pytest.fixture(scope="session")
def real_assessor(new_assessor):
    return new_assessor()


@pytest.fixture(scope="session")
def assess(real_assessor):
    return lambda essay, task=TASK: real_assessor.assess(task, [essay])[0]


@pytest.fixture(scope="session")
def class_findings(real_assessor):
    return real_assessor.assess(TASK, class_essays(120))
