from functools import cache

from mlcore.assessor import Assessor
from mlcore.hub import ModelSettings


@cache
def assessor() -> Assessor:
    """The worker's models, loaded once for the process and only when first needed."""
    return Assessor(ModelSettings.from_environment())
