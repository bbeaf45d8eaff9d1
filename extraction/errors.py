class InputError(ValueError):
    """Something that a person supplied cannot be used. The message tells them why."""


class Unclear(InputError):
    """A file can be read once the person has set this option."""

    def __init__(self, option: str, message: str) -> None:
        super().__init__(message)
        self.option = option

    def __reduce__(self) -> tuple[type, tuple[str, str]]:
        return Unclear, (self.option, str(self))


class Unavailable(InputError):
    """A pretrained model cannot be had now."""


class NotEnoughLabels(InputError):
    def __init__(self) -> None:
        super().__init__("Not enough labels: a tagger needs at least one labelled span to learn from.")
