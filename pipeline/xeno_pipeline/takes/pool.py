"""Runs one function over many items on several processes, in order and in bounded memory."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")
_AHEAD = 8  # items queued for each process
_MOST_ON_WINDOWS = 61  # processes that it can wait for at once


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def processes(count: int) -> Executor:
    count = min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), initializer=_follow_parent)


def spread(work: Callable[[T], R], lost: Callable[[T], R], items: Iterable[T], width: int) -> Iterator[R]:
    """Over this many processes, as `Pool` does it; or in this one, if one is enough."""
    return Pool(work, lost, lambda: processes(width), width).map(items) if width > 1 else map(work, items)


def _follow_parent() -> None:
    """Ctrl-C is the parent's to handle, and a worker does not outlive a parent that was killed."""

    def leave() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave, daemon=True).start()


class Pool(Generic[T, R]):
    """If a process dies, the items it may have held are tried again one at a time; one that kills its process
    again gets `lost(item)` as its result. `wait` returns when a future is done, or raises if it never will be."""

    def __init__(
        self,
        work: Callable[[T], R],
        lost: Callable[[T], R],
        start: Callable[[], Executor],
        width: int,
        death: type[Exception] = BrokenExecutor,
        wait: Callable[[Future[R]], object] = Future.exception,
    ) -> None:
        self._work, self._lost, self._start, self._width = work, lost, start, width
        self._death, self._wait = death, wait

    def map(self, items: Iterable[T]) -> Iterator[R]:
        self._executor = self._start()
        running: deque[tuple[T, Future[R]]] = deque()
        try:
            for item in items:
                running.append((item, self._submit(item)))
                if len(running) >= _AHEAD * self._width:
                    yield from self._collect(running)
            while running:
                yield from self._collect(running)
        finally:
            for _, future in running:
                future.cancel()
            self._executor.shutdown()

    def _submit(self, item: T) -> Future[R]:
        try:
            return self._executor.submit(self._work, item)
        except BrokenExecutor as error:
            failed: Future[R] = Future()
            failed.set_exception(error)
            return failed

    def _collect(self, running: deque[tuple[T, Future[R]]]) -> Iterator[R]:
        if not self._died(running[0][1]):
            yield running.popleft()[1].result()
            return
        self._restart()
        while running:
            item, future = running.popleft()
            if self._died(future):
                future = self._submit(item)
            if self._died(future):
                self._restart()
                yield self._lost(item)
            else:
                yield future.result()

    def _died(self, future: Future[R]) -> bool:
        self._wait(future)
        return isinstance(future.exception(), self._death)

    def _restart(self) -> None:
        self._executor.shutdown()
        self._executor = self._start()
