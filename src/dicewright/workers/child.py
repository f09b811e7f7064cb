"""What runs inside each process of the pool."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any, Protocol

from dicewright.basics import progress

Job = Callable[[], Any]
"""Must be picklable, and so must what it returns. It gives its errors as results: one that raises ends its worker."""

_LISTEN_SECONDS = 0.02


class Line(Protocol):
    """One end of a pipe, whose class differs between Windows and the rest."""

    def send(self, message: Any, /) -> None: ...
    def recv(self) -> Any: ...
    def poll(self) -> bool: ...
    def close(self) -> None: ...


class _Stopped(BaseException):
    """Nobody wants the answer any more. It passes through the rule, whose fault it is not."""


_stops: Line


def start(stops: Line, preload: str | None, prepare: Job | None) -> None:
    """The pool sends the number of a job down `stops` to call it off."""
    global _stops
    _stops = stops
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # Pebble's own handler could not run during a long FLINT call.
    sys.stdout = sys.stderr  # What a rule prints must stay out of the results.
    _end_with_parent()
    if preload:
        import_module(preload)
    if prepare:
        prepare()


def work(number: int, job: Job) -> Any:
    """The job's result, or None if it is called off when it next tells its progress."""
    heard = time.monotonic()

    def listen(*_: Any) -> None:
        nonlocal heard
        if time.monotonic() - heard > _LISTEN_SECONDS:
            heard = time.monotonic()
            while _stops.poll():
                if _stops.recv() == number:  # The stop for an earlier job may have crossed with its answer.
                    raise _Stopped

    try:
        with progress.listening(listen):
            return job()
    except _Stopped:
        return None


def _end_with_parent() -> None:
    """Even if that is killed outright."""
    parent = multiprocessing.parent_process()
    assert parent
    if sys.platform == "linux":
        import fcntl

        # The thread below cannot run during a long FLINT call. So the kernel sends SIGIO when the parent's pipe closes.
        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)

    def wait() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
