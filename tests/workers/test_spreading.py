"""However the work is spread, the answer is the same and no worker is left behind."""

import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from dicewright import DicewrightError, __version__, sweep
from dicewright.loading.python_targets import target_of
from dicewright.study.questions import Question
from dicewright.study.sweeps import run_sweep
from dicewright.workers.spreading import spread

RULES = """
import enum, os, pathlib, time
from collections import namedtuple
from dataclasses import dataclass
from typing import NamedTuple
from dicewright import choose, d, mechanic, roll
from dicewright.basics import progress

class Stance(enum.Enum):
    CALM = 1
    WILD = 2

class Hit(NamedTuple):
    total: int
    stance: Stance

@dataclass(frozen=True)
class Wound:
    depth: int

@mechanic
def hit(dice: int = 1, stance: Stance = Stance.CALM):
    print("rolling")
    return Hit(roll(dice * d(6)).sum(), choose("keep", [stance, Stance.CALM]))

@mechanic
def wound(dice: int = 1):
    return Wound(12 // (3 - dice) + roll(d(4)).sum())

Unfindable = namedtuple("Misnamed", "total")

@mechanic
def homebound(dice: int = 1):
    return Unfindable(roll(dice * d(4)).sum())

@mechanic
def crash(dice: int = 1):
    os._exit(3)

@mechanic
def wait(dice: int = 1, folder: str = ""):
    pathlib.Path(folder, f"pid-{os.getpid()}").touch()
    try:
        while not pathlib.Path(folder, "go").exists():
            progress.tell("naps", 0)
            time.sleep(0.02)
    finally:
        pathlib.Path(folder, f"left-{os.getpid()}").touch()
    return Wound(roll(dice * d(6)).sum())
"""

STUDIES = [
    ("hit", {"parameters": {"dice": "1..5", "stance": "CALM,WILD"}}),
    ("hit", {"parameters": {"dice": "1..2"}, "maximize": "total"}),
    ("hit", {"parameters": {"stance": "WILD"}, "samples": 4500, "seed": 7}),
    ("wound", {"parameters": {"dice": "4..12"}, "samples": 100, "seed": 7}),
]


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "rules.py").write_text(RULES)
    return tmp_path / "rules.py"


def until(condition):
    """Waits for another process. The limit only keeps a broken test from hanging."""
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.02)
    raise AssertionError("it never happened")


def pids(folder, prefix="pid"):
    return [int(path.name.partition("-")[2]) for path in Path(folder).glob(f"{prefix}-*")]


def both_workers(folder):
    return until(lambda: len(pids(folder)) == 2 and pids(folder))


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_same_as_alone(rules, mapper):
    questions = [Question(target_of(f"{rules}:{name}"), **settings) for name, settings in STUDIES]
    failing = Question(target_of(f"{rules}:wound"), {"dice": "1..9"})
    rules.unlink()  # From here on, no worker could read the file.
    for question in questions:
        alone, spread_out = run_sweep(question).results, run_sweep(question, mapper).results
        assert spread_out == alone
        assert [list(result.odds) for result in spread_out] == [list(result.odds) for result in alone]
    errors = []
    for how in (map, mapper):
        with pytest.raises(DicewrightError, match="with dice=3") as caught:
            run_sweep(failing, how)
        errors.append(str(caught.value))
    assert errors[0] == errors[1]


def test_processes_give_the_same_results_and_errors(rules):
    with spread(jobs=2, warn=pytest.fail) as mapper:
        assert_same_as_alone(rules, mapper)
        assert {type(child).__name__ for child in multiprocessing.active_children()} == {"SpawnProcess"}
    assert not multiprocessing.active_children()


def test_work_that_cannot_travel_is_done_here_and_says_so(rules):
    for target, settings in ((f"{rules}:homebound", {}), ("lumen.check", {"show": lambda result: result.highest})):
        with ThreadPoolExecutor(2) as executor, pytest.warns(UserWarning, match="done here"):
            report = sweep(target, {"dice": "1..3"}, executor=executor, **settings)
        assert report.json() == sweep(target, {"dice": "1..3"}, **settings).json()


def test_a_worker_that_dies_is_an_error_and_not_a_hang(rules, run):
    ran = run("odds", f"{rules}:crash", "dice=1..4", "--jobs", 2)
    assert (ran.code, ran.out) == (2, "")
    assert "the workers stopped" in ran.err


def start(*arguments):
    command = [sys.executable, "-m", "dicewright", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True)


def test_what_a_rule_prints_in_a_worker_stays_out_of_the_results(rules, run):
    arguments = "odds", f"{rules}:hit", "dice=1..2", "--format", "csv"
    out, err = start(*arguments, "--jobs", 2).communicate()
    assert out == run(*arguments).out
    assert "rolling" in err


@pytest.mark.skipif(os.name == "nt", reason="uses process groups")
@pytest.mark.parametrize("how", ["ctrl-c", "killed"])
def test_stopping_the_command_leaves_no_worker(rules, tmp_path, how):
    with start("odds", f"{rules}:wait", "dice=1..99", f"folder={tmp_path}", "--jobs", 2) as command:
        workers = both_workers(tmp_path)
        if how == "ctrl-c":
            os.killpg(command.pid, signal.SIGINT)
        else:
            command.kill()
        out, err = command.communicate()
    if how == "ctrl-c":
        assert (command.returncode, out, err) == (130, "", "stopped\n")
    assert until(lambda: not any(map(is_running, workers)))


def test_the_timeout_leaves_no_worker(rules, tmp_path, run):
    ran = run("odds", f"{rules}:wait", "dice=1..99", f"folder={tmp_path}", "--jobs", 2, "--timeout", 1.5)
    assert ran.code == 2
    assert "timeout" in ran.err
    assert not multiprocessing.active_children()
    assert not any(map(is_running, pids(tmp_path)))


def test_a_cluster_that_cannot_see_the_file_gives_the_same_results_and_errors(rules, cluster):
    with spread(cluster=cluster, warn=pytest.fail) as mapper:
        assert_same_as_alone(rules, mapper)


@pytest.mark.skipif(os.name == "nt", reason="uses process groups")
def test_ctrl_c_frees_the_clusters_workers(rules, tmp_path, cluster):
    with start("odds", f"{rules}:wait", "dice=1..99", f"folder={tmp_path}", "--cluster", cluster) as command:
        workers = both_workers(tmp_path)
        command.send_signal(signal.SIGINT)
        _, err = command.communicate()
    assert (command.returncode, err) == (130, "stopped\n")
    assert until(lambda: sorted(pids(tmp_path, "left")) == sorted(workers))


def test_a_cluster_survives_losing_a_worker_in_the_middle(rules, tmp_path, cluster, run):
    arguments = "odds", f"{rules}:wait", "dice=1..8", f"folder={tmp_path}", "--samples", 20, "--seed", 3

    def kill_one():
        try:
            victim = psutil.Process(both_workers(tmp_path)[0])
            assert victim in psutil.Process().children(recursive=True)
            victim.kill()
        finally:
            (tmp_path / "go").touch()

    with ThreadPoolExecutor(1) as thread:
        killing = thread.submit(kill_one)
        ran = run(*arguments, "--format", "json", "--cluster", cluster)
        killing.result()
    assert "done here" not in ran.err
    assert ran.json == run(*arguments, "--format", "json").json


@pytest.fixture
def small_cluster(monkeypatch):
    """In this process, with one worker that nothing restarts."""
    import dask
    from distributed import LocalCluster

    monkeypatch.setattr("dicewright.workers.cluster.RESTART_SECONDS", 0)
    settings = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    started = LocalCluster(
        n_workers=1, threads_per_worker=1, processes=False, scheduler_kwargs={"dashboard": False}, **settings
    )
    yield started
    with dask.config.set({"distributed.comm.timeouts.connect": "0.1s"}):  # Its scheduler may be gone.
        started.close()


@pytest.mark.parametrize(
    ("lost", "complaint"), [("worker", "lost its last worker"), ("scheduler", "stopped answering")]
)
def test_losing_the_cluster_is_named(rules, tmp_path, small_cluster, lost, complaint):
    def stop_it():
        until(lambda: pids(tmp_path))
        if lost == "worker":
            small_cluster.sync(small_cluster.workers[0].close, executor_wait=False)
        else:
            small_cluster.sync(small_cluster.scheduler.close)

    settings = {"dice": "1..4", "folder": str(tmp_path)}
    with ThreadPoolExecutor(1) as thread:
        thread.submit(stop_it)
        try:
            with pytest.raises(DicewrightError, match=complaint):
                sweep(f"{rules}:wait", settings, cluster=small_cluster.scheduler_address)
        finally:
            (tmp_path / "go").touch()


def test_a_worker_on_another_version_is_refused(cluster, run, monkeypatch):
    arguments = "odds", "lumen.check", "dice=1..2", "--cluster", cluster
    with spread(cluster=cluster) as mapper:
        monkeypatch.setattr("dicewright.__version__", "0.0.7")  # As if these workers had joined since.
        with pytest.raises(DicewrightError, match=r"a worker has another version.*this is 0\.0\.7"):
            list(mapper(abs, [1, 2]))
    monkeypatch.setattr("dicewright.__version__", __version__)
    monkeypatch.setattr("dicewright.workers.versions._digest", lambda: "changed")
    ran = run(*arguments)
    assert ran.code == 2
    assert "the worker at tcp://127.0.0.1" in ran.err and "has another version" in ran.err


def test_an_address_with_no_scheduler(run, monkeypatch):
    monkeypatch.setattr("dicewright.workers.cluster.PATIENCE_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        for scheme in ("tcp", "nonsense"):
            ran = run("odds", "lumen.check", "dice=1..2", "--cluster", f"{scheme}://127.0.0.1:{ours.getsockname()[1]}")
            assert ran.code == 2
            assert "cannot reach a Dask scheduler" in ran.err


def test_without_dask_the_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "[cluster]" in run("odds", "lumen.check", "dice=1..2", "--cluster", "unused").err
