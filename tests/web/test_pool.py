"""Workers: their limits, their lanes, and that none is left behind."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import psutil
import pytest

from dicewright.basics.errors import DicewrightError, LimitError
from dicewright.loading.targets import Target
from dicewright.study.answering import answer
from dicewright.study.questions import Question
from dicewright.web import pool as pool_module
from dicewright.web.pool import Allowance, Pool
from dicewright.web.server import listen
from dicewright.workbench.refusals import Refusal

ENDLESS = partial(time.sleep, 600)


def with_pool(scenario, **allowance):
    async def run():
        pool = Pool(int, Allowance(**{"quick_jobs": 1, "timeout": 0, "quick_seconds": 600} | allowance))
        try:
            async with asyncio.timeout(120):
                await scenario(pool)
        finally:
            pool.close()

    asyncio.run(run())


def gone(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def test_a_worker_stays_warm_through_an_error():
    async def scenario(pool):
        first = await pool.run(os.getpid)
        with pytest.raises(DicewrightError, match="no built-in"):
            await pool.run(partial(answer, Question(Target("built_in", "nothing"))))
        assert await pool.run(os.getpid) == first != os.getpid()

    with_pool(scenario)


def test_a_job_past_the_timeout_is_killed(eventually):
    async def scenario(pool):
        first = await pool.run(os.getpid, timed=False)
        with pytest.raises(LimitError, match="limit on time"):
            await pool.run(ENDLESS)
        assert await pool.run(os.getpid, timed=False) != first
        eventually(lambda: gone(first))

    with_pool(scenario, timeout=0.2)


def test_a_cancelled_job_that_reports_progress_stops_and_leaves_its_worker_warm():
    async def scenario(pool):
        first = await pool.run(os.getpid)
        job = asyncio.create_task(pool.run(partial(answer, Question(Target("notation", "d6"), samples=10**12))))
        await asyncio.sleep(0.2)
        assert job.cancel()
        assert await pool.run(os.getpid) == first

    with_pool(scenario, grace_seconds=600)


def test_a_worker_that_dies_is_replaced():
    async def scenario(pool):
        with pytest.raises(LimitError, match="worker ended"):
            await pool.run(partial(os._exit, 1))
        assert await pool.run(partial(abs, -2)) == 2

    with_pool(scenario)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the cap")
def test_a_job_cannot_take_more_than_its_memory():
    async def scenario(pool):
        with pytest.raises(LimitError, match="memory"):
            await pool.run(partial(eval, "len(bytearray(700_000_000))"))

    with_pool(scenario, memory=500_000_000)


def test_without_a_cap_the_server_watches_the_memory(monkeypatch):
    assert pool_module.memory_of(os.getpid()) > 1_000_000
    monkeypatch.setattr(pool_module, "memory_of", lambda pid: 10**12)

    async def scenario(pool):
        with pytest.raises(LimitError, match="memory"):
            await pool.run(ENDLESS)

    with_pool(scenario)


def test_slow_jobs_make_way_until_their_lane_is_full():
    async def scenario(pool):
        jobs = [asyncio.create_task(pool.run(ENDLESS)) for _ in range(2)]
        with pytest.raises(Refusal) as refusal:
            await jobs[1]  # With one quick worker, it starts only because the first has made way.
        assert refusal.value.status == 503
        assert not jobs[0].done()

    with_pool(scenario, quick_seconds=0.1, slow_jobs=1)


def test_a_full_queue_is_a_429():
    async def scenario(pool):
        answers = await asyncio.gather(*(pool.run(partial(abs, -n)) for n in range(3)), return_exceptions=True)
        assert (*answers[:2], answers[2].status) == (0, 1, 429)

    with_pool(scenario, waiting_jobs=2)


def runaway_in(server, flag):
    return {"target": "rules.py:runaway", "parameters": {"flag": str(server.folder / flag)}}


def test_others_are_answered_beside_a_runaway_and_hanging_up_ends_it(server, eventually):
    request = server.client.build_request("POST", "/api/odds", json=runaway_in(server, "running"))
    head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
    with socket.create_connection((request.url.host, request.url.port)) as line:
        line.sendall(f"POST /api/odds HTTP/1.1\r\n{head}\r\n".encode() + request.content)
        eventually((server.folder / "running").exists)
        pid = int((server.folder / "running").read_text())
        assert len(server.results("/api/odds", target="2d6")[0]["outcomes"]) == 11
        assert not gone(pid)
    eventually(lambda: gone(pid))


@pytest.mark.parametrize("how", ["interrupt", "kill"])
def test_stopping_the_server_leaves_no_child(start_server, eventually, how):
    if how == "interrupt" and sys.platform == "win32":
        pytest.skip("Ctrl-C cannot be sent to one process")
    server = start_server()
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(server.post, "/api/odds", **runaway_in(server, "running"))
        eventually((server.folder / "running").exists)
        children = [child.pid for child in psutil.Process(server.process.pid).children(recursive=True)]
        assert int((server.folder / "running").read_text()) in children
        if how == "kill":
            server.process.kill()
        else:
            server.process.send_signal(signal.SIGINT)
            assert (waiting.result().status_code, server.process.wait()) == (503, 0)
    eventually(lambda: all(map(gone, children)))


def test_a_taken_port_is_an_error_only_if_it_was_named():
    with listen(0) as taken:
        host, port = taken.getsockname()
        assert host == "127.0.0.1"
        with listen(None, usual=port) as other:
            assert other.getsockname()[1] != port
        with pytest.raises(DicewrightError, match=f"port {port}: another program"):
            listen(port)
    with listen(None, usual=port) as again:
        assert again.getsockname()[1] == port


def test_a_missing_file_is_told_before_anything_starts(tmp_path):
    command = [sys.executable, "-m", "dicewright", "serve", "rules.py", "--no-browser", "--port", "0"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert "there is no file rules.py" in ended.stderr
