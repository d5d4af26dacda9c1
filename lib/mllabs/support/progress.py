"""A progress bar for long work. Commands switch it on where standard error is a terminal."""

import time
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from operator import length_hint

from mllabs.support.lazy import optional

QUIET_SECONDS = 0.7
bars_wanted = ContextVar("bars_wanted", default=False)  # other threads see the default


def progress[Step](steps: Iterable[Step], title: str, most: int | None = None) -> Iterable[Step]:
    """`most` is how many steps there may be, where they have no length."""
    return _with_bar(steps, title, most) if title and bars_wanted.get() else steps


def _with_bar[Step](steps: Iterable[Step], title: str, most: int | None) -> Iterator[Step]:
    started, most, steps = time.monotonic(), most or length_hint(steps), iter(steps)
    for done, step in enumerate(steps, 1):
        yield step
        if time.monotonic() - started > QUIET_SECONDS and (tqdm := optional("tqdm")):
            yield from tqdm.tqdm(steps, title, most, initial=done, leave=False)
