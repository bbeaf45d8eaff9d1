class InputError(ValueError):
    """Something that a person supplied cannot be used. The message tells them why."""


class NotEnoughLabels(InputError):
    def __init__(self) -> None:
        super().__init__("Not enough labels: a tagger needs at least one labelled span to learn from.")
