"""The ways in which a program gives no answer."""


class Fault(Exception):
    """`kind` is equal for two faults that are the same bug, and is what shrinking preserves."""

    def __init__(self, message: str, kind: object = None) -> None:
        super().__init__(message)
        self.kind = kind or message


class TooSlow(Fault):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"It had not finished after {seconds:g} seconds. Does every loop end?")


class Unwritten(Fault):
    """There is nothing to run, so no input is to blame."""
