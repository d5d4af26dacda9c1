"""Work in blocks of rows on a pool of threads.

Blocks are cut by size alone and their results come back in order, so the thread count changes
no sum and no answer.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from mllabs.support.lazy import optional
from mllabs.support.progress import progress

BLOCK_CELLS = 2**17  # a block of float64 stays in a core's own cache
_WORKER = "mllabs-worker"
_limits: list[Any] = []  # an entry for each caller inside one_blas_thread
_limiting = threading.Lock()


def thread_count() -> int:
    """OMP_NUM_THREADS, as for the linear algebra below us, or else every core that we may use."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal() and int(asked):
        return int(asked)
    return os.process_cpu_count() or 1


def row_blocks(rows: int, width: int, cells: int = BLOCK_CELLS) -> list[slice]:
    """Slices that cover the rows, each with about `cells` cells of the given width."""
    step = max(cells // max(width, 1), 1)
    return [slice(start, min(start + step, rows)) for start in range(0, max(rows, 1), step)]


def in_parallel[Job, Outcome](
    work: Callable[[Job], Outcome], jobs: Sequence[Job], title: str = ""
) -> list[Outcome]:
    """work(job) for each job, in order. With a title, long work shows a progress bar."""
    if len(jobs) == 1:
        return [work(jobs[0])]
    # Without threadpoolctl our threads would compete with those of the BLAS library.
    if _in_worker() or thread_count() == 1 or not optional("threadpoolctl"):
        return [work(job) for job in progress(jobs, title)]
    pool = _pool(os.getpid(), thread_count())
    with one_blas_thread():
        futures = [pool.submit(work, job) for job in jobs]
        try:
            return [future.result() for future in progress(futures, title)]
        finally:
            for future in futures:
                future.cancel()


def over_blocks[Outcome](
    work: Callable[[slice], Outcome], rows: int, width: int, cells: int = BLOCK_CELLS
) -> list[Outcome]:
    """work(block) for each block of rows. A thread takes a run of blocks at a time."""
    if rows * width <= cells:
        return [work(slice(0, rows))]
    blocks = row_blocks(rows, width, cells)
    if len(blocks) < 4:
        return [work(block) for block in blocks]
    length = -(-len(blocks) // (2 * thread_count()))
    runs = [blocks[start : start + length] for start in range(0, len(blocks), length)]
    done = in_parallel(lambda run: [work(block) for block in run], runs)
    return [outcome for run in done for outcome in run]


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep BLAS on the calling thread: its idle threads spin, and would starve the pool.

    The setting is the whole process's, so the first caller in sets it and the last out undoes it.
    """
    if _in_worker() or not optional("threadpoolctl"):
        yield
        return
    with _limiting:
        _limits.append(_limits[0] if _limits else _blas().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _limiting:
            limit = _limits.pop()
            if not _limits:
                limit.restore_original_limits()


def _in_worker() -> bool:
    return threading.current_thread().name.startswith(_WORKER)


@cache
def _pool(process: int, threads: int) -> Any:
    """Cached by process id, because a forked child inherits the pool but not its threads."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(threads, thread_name_prefix=_WORKER)


@cache
def _blas() -> Any:
    return optional("threadpoolctl").ThreadpoolController()
