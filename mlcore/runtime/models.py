"""The models that one process has loaded."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from mlcore.hub import ModelSettings

_Model = TypeVar("_Model")


class Models:
    """Loads each model when it is first asked for, so that steps share one copy of it."""

    def __init__(self, settings: ModelSettings) -> None:
        self.settings = settings
        self._loaded: dict[Callable[[ModelSettings], Any], Any] = {}
        self._loading = threading.RLock()  # two threads cannot load pretrained models at once

    def get(self, load: Callable[[ModelSettings], _Model]) -> _Model:
        """Return `load(settings)`, called only once. It may raise ModelUnavailable."""
        if load not in self._loaded:
            with self._loading:
                if load not in self._loaded:
                    self._loaded[load] = load(self.settings)
        model: _Model = self._loaded[load]
        return model

    def put(self, load: Callable[[ModelSettings], _Model], model: _Model) -> None:
        """Use a model that is already loaded in place of `load(settings)`."""
        self._loaded[load] = model
