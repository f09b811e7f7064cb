"""Warm worker processes, any one of which can be killed without harm to the rest.

A job starts in the quick lane. If it is still running after a second it moves to the slow lane, and a fresh worker
takes its place, so slow jobs never hold up quick ones for long. Both lanes, and the queue, have a size.
"""

import asyncio
import multiprocessing
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from dicewright.basics.errors import DicewrightError, LimitError
from dicewright.basics.limits import OffersSimulation
from dicewright.web.memory import WORKER_BYTES, memory_of
from dicewright.web.worker import STOP, Job, Line, work
from dicewright.workbench.handler import out_of_memory
from dicewright.workbench.refusals import Refusal

_TICK_SECONDS = 0.05
_DIED = object()


@dataclass(frozen=True)
class Allowance:
    """What the pool gives. A `timeout` of 0 is without limit."""

    timeout: float = 60
    memory: int = WORKER_BYTES
    quick_jobs: int = 3
    slow_jobs: int = 4
    waiting_jobs: int = 100
    waiting_seconds: int = 60
    quick_seconds: float = 1
    grace_seconds: float = 0.3


class _Worker:
    def __init__(self, warm_up: Job, memory: int, generation: int) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        self.line: Line = ours
        self.generation = generation
        self.process = context.Process(target=work, args=(theirs, warm_up, memory), daemon=True)
        self.process.start()
        theirs.close()

    def exchange(self, job: Job | None) -> Any:
        """Send the job, if any, and wait for the next message. This blocks, so it runs in a thread."""
        try:
            if job:
                self.line.send(job)
            return self.line.recv()
        except (EOFError, OSError):
            return _DIED


class Pool:
    """Make it, use it and close it in one event loop."""

    def __init__(self, warm_up: Job, allowance: Allowance) -> None:
        self._warm_up, self._allowance = warm_up, allowance
        self._workers: set[_Worker] = set()
        self._slow: set[_Worker] = set()
        self._dying: list[_Worker] = []
        # Last in, first out: one user keeps meeting the worker that has their results cached.
        self._idle: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()
        self._threads = ThreadPoolExecutor(2 * (allowance.quick_jobs + allowance.slow_jobs))
        self._tasks: set[asyncio.Task[Any]] = set()
        self._waiting = self._generation = 0
        self._closed = False
        self._top_up()

    async def run(self, job: Job, *, timed: bool = True) -> Any:
        """The job's result; its error is raised here. Cancelling this frees the worker."""
        worker = await self._take()
        unwanted = asyncio.Event()
        try:
            result = await asyncio.shield(self._spin_off(self._supervise(worker, job, timed, unwanted)))
        finally:
            unwanted.set()
        if isinstance(result, DicewrightError):
            raise result
        return result

    def renew(self) -> None:
        """Replace every worker, so that no later job meets a module that an earlier one imported."""
        self._generation += 1
        while not self._idle.empty():
            self._retire(self._idle.get_nowait())

    def close(self) -> None:
        self._closed = True
        for worker in list(self._workers):
            worker.process.kill()
        for worker in [*self._workers, *self._dying]:
            worker.process.join()
        self._threads.shutdown(wait=False)

    async def _take(self) -> _Worker:
        if self._waiting >= self._allowance.waiting_jobs:
            raise Refusal("too many requests are waiting", 429, hint="send fewer at once, and try this one again")
        self._waiting += 1
        try:
            for _ in range(self._allowance.waiting_seconds):
                if self._closed:
                    raise _stopping()
                self._top_up()
                with suppress(TimeoutError):
                    async with asyncio.timeout(1):
                        worker = await self._idle.get()
                    if worker.process.is_alive() and worker.generation == self._generation:
                        return worker
                    self._retire(worker)
        finally:
            self._waiting -= 1
        raise Refusal("no worker came free", 503, hint="try again; if it goes on, see what the server printed")

    async def _supervise(self, worker: _Worker, job: Job, timed: bool, unwanted: asyncio.Event) -> Any:
        """The result or the error. Afterwards the worker is idle, or gone."""
        answer, started = self._exchange(worker, job), time.monotonic()
        while not (await asyncio.wait([answer], timeout=_TICK_SECONDS))[0]:
            if unwanted.is_set():
                await self._call_off(worker, answer)
                return None
            if error := self._overstepped(worker, time.monotonic() - started, timed):
                self._retire(worker)
                return error
        if answer.result() is _DIED:
            self._retire(worker)
            hint = "it may have run out of memory: use fewer or smaller dice, or estimate the odds by simulation"
            return _stopping() if self._closed else LimitError("the worker ended before it had an answer", hint=hint)
        self._release(worker)
        return answer.result()

    async def _call_off(self, worker: _Worker, answer: "asyncio.Future[Any]") -> None:
        """Ask first: a worker that stops by itself stays warm."""
        with suppress(OSError):
            worker.line.send(STOP)
        await asyncio.wait([answer], timeout=self._allowance.grace_seconds)
        if answer.done() and answer.result() is not _DIED:
            self._release(worker)
        else:
            self._retire(worker)

    def _overstepped(self, worker: _Worker, seconds: float, timed: bool) -> DicewrightError | None:
        allowance = self._allowance
        if timed and allowance.timeout and seconds > allowance.timeout:
            return LimitError(
                f"over the limit on time: stopped at the timeout of {allowance.timeout:g} s",
                hint=OffersSimulation(
                    "estimate the odds with --samples 10000, or start the server with a longer --timeout"
                ),
            )
        if memory_of(worker.process.pid or 0) > allowance.memory:
            return out_of_memory()
        if seconds > allowance.quick_seconds and worker not in self._slow:
            if len(self._slow) >= allowance.slow_jobs:
                return Refusal("too many slow requests are running", 503, hint="try again when one of them has ended")
            self._slow.add(worker)
            self._top_up()
        return None

    def _release(self, worker: _Worker) -> None:
        self._slow.discard(worker)
        if len(self._workers) - len(self._slow) > self._allowance.quick_jobs:
            # One too many. This one has just done slow work, which is worth keeping if another can go.
            spare = worker if self._idle.empty() else self._idle.get_nowait()
            self._retire(spare)
            if spare is worker:
                return
        self._idle.put_nowait(worker)

    def _retire(self, worker: _Worker) -> None:
        worker.process.kill()
        self._dying.append(worker)
        asyncio.get_running_loop().call_later(1, self._reap)
        self._workers.discard(worker)
        self._slow.discard(worker)
        self._top_up()

    def _reap(self) -> None:
        self._dying = [worker for worker in self._dying if worker.process.is_alive()]

    def _top_up(self) -> None:
        while not self._closed and len(self._workers) - len(self._slow) < self._allowance.quick_jobs:
            worker = _Worker(self._warm_up, self._allowance.memory, self._generation)
            self._workers.add(worker)
            self._spin_off(self._await_ready(worker, self._exchange(worker, None)))

    async def _await_ready(self, worker: _Worker, ready: "asyncio.Future[Any]") -> None:
        if await ready is _DIED:
            self._workers.discard(worker)  # The next request tries again, so this cannot spin.
        else:
            self._idle.put_nowait(worker)

    def _exchange(self, worker: _Worker, job: Job | None) -> "asyncio.Future[Any]":
        return asyncio.get_running_loop().run_in_executor(self._threads, worker.exchange, job)

    def _spin_off(self, work: Any) -> "asyncio.Task[Any]":
        task = asyncio.create_task(work)
        self._tasks.add(task)  # The loop itself holds tasks only weakly.
        task.add_done_callback(self._tasks.discard)
        return task


def _stopping() -> Refusal:
    return Refusal("the server is stopping", 503, hint="start it again with `dicewright serve`")
