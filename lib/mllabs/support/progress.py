"""A progress bar for long work. Commands switch it on where standard error is a terminal."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

from mllabs.support.optional import optional

Step = TypeVar("Step")

QUIET_SECONDS = 0.7
bars_wanted = ContextVar("bars_wanted", default=False)  # other threads see the default


def progress(steps: Sequence[Step], title: str | None) -> Iterable[Step]:
    return _with_bar(steps, title) if title and bars_wanted.get() else steps


def _with_bar(steps: Sequence[Step], title: str) -> Iterator[Step]:
    started = time.monotonic()
    for done, step in enumerate(steps):
        if time.monotonic() - started > QUIET_SECONDS and (tqdm := optional("tqdm")):
            yield from tqdm.tqdm(steps[done:], title, len(steps), initial=done, leave=False)
            return
        yield step
