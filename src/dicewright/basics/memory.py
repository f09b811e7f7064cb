"""How much memory the process may take, and how often Python looks for garbage in it."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

_SELDOM = 30_000


def room() -> int | None:
    """The bytes that `ulimit -d` and `ulimit -v` leave for work; None if neither is set. Only Linux enforces them."""
    left = []
    if sys.platform == "linux":
        import resource

        for kind, column in ((resource.RLIMIT_AS, 0), (resource.RLIMIT_DATA, 5)):
            if (most := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                left.append(max(0, most - _pages_at_first(column) * resource.getpagesize()))
    return min(left, default=None)


@cache
def _pages_at_first(column: int) -> int:
    """Asked later, the system would count the table under way too, and freed memory that can be used again."""
    with suppress(OSError), open("/proc/self/statm", "rb") as pages:
        return int(pages.read().split()[column])
    return 0


@contextmanager
def few_collections() -> Iterator[None]:
    """Keeps the cycle collector from going over a large graph again and again while it is built."""
    first, *others = gc.get_threshold()
    if not 0 < first < _SELDOM:
        yield
        return
    gc.set_threshold(_SELDOM, *others)
    try:
        yield
    finally:
        gc.set_threshold(first, *others)
