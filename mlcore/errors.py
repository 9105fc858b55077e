"""What can go wrong that a user can put right. Messages are written to be shown."""


class ModelUnavailable(Exception):
    """A pretrained model or a weights file is missing and could not be fetched."""


class CannotTrain(Exception):
    """The scored essays are no basis for training: too few, all alike or off the scale."""
