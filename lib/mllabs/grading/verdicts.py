"""What is said about one file or function."""

from typing import NamedTuple

OPTIONAL = "The handout does not require it."


class Comparison(NamedTuple):
    passed: bool
    message: str
    discreet: str  # the message without the key's values, which a student could paste back
    share: float  # of the rows or runs, that are right


class Verdict(NamedTuple):
    name: str
    passed: bool
    message: str
    causes: tuple[str, ...] = ()

    @property
    def is_excused(self) -> bool:
        """It passes without having been checked, and so earns no credit."""
        return self.message.endswith(OPTIONAL)

    def explained(self) -> str:
        heading = "Reproduced by:" if len(self.causes) == 1 else "Reproduced by each of:"
        causes = [heading, *(f"- {cause}" for cause in self.causes)] if self.causes else []
        return "\n".join([self.message, *causes])


MATCHES = Comparison(True, "matches", "matches", 1)
