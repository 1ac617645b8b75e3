"""`museum queue`, through real processes, since it must outlast them."""

import json
import os
import sqlite3
import subprocess
import sys
import time

import pytest

import museum
from museum.debugger import queue
from museum.model import File
from museum.runner.batch import Limits

LONG = """BEGIN PE REAL T; CU INTEGER I; T := PEN * PEN;
  LOOP I := 1, 1, 20 DO BEGIN THRU 40000 DO T := (RTL(1,, T) + T) / 2 + 1; PRINT(I, GRABONE(T, 3)) END END"""
COMMAND = [sys.executable, "-m", "museum", "queue"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("MUSEUM_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


def command(*arguments):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, text=True)


def test_a_killed_worker_loses_nothing(tmp_path):
    (tmp_path / "long.gly").write_text(LONG)
    assert command("add", "--machine", "illiac4", "long.gly").stdout == "1\n"
    assert command("add", "tws-calculator").stdout == "2\n"
    (tmp_path / "long.gly").unlink()
    reached = 0
    for ending in ("kill", "terminate"):
        with subprocess.Popen([*COMMAND, "work", "--save-every", "0"], stderr=subprocess.DEVNULL) as worker:
            try:
                while queue.job(1).steps <= reached and worker.poll() is None:
                    time.sleep(0.01)
                assert os.getpriority(os.PRIO_PROCESS, worker.pid) == 19
                with pytest.raises(museum.MuseumError, match="Another worker"):
                    next(queue.work(None, lambda: False, 1))
            finally:
                getattr(worker, ending)()
        assert queue.job(1).status == "begun" and queue.job(1).steps > reached
        reached = queue.job(1).steps
    assert command("show", "1").returncode == 1
    assert command("work").returncode == 0
    direct = museum.run(machine="illiac4", files=File("long.gly", LONG.encode()))
    queued = json.loads(command("show", "1", "--json").stdout)
    assert queued["output"] == direct.output and queued["metrics"]["clocks"] == direct.metrics["clocks"]
    shown = command("show", "2", "--save", "two.run")
    assert (shown.returncode, shown.stdout) == (0, museum.run("tws-calculator").output)
    assert "Wrote two.run" in shown.stderr
    assert [check["passed"] for check in queue.report(2)["checks"]] == [True]


def test_a_job_that_faults_or_is_damaged_does_not_hold_up_the_rest(home):
    for exhibit, most in (("tws-repair", 1000), ("tws-sum", 1000), ("tws-sum", 9), ("tws-sum", 1000)):
        queue.add(museum.open(exhibit).request, exhibit, Limits(most))
    with sqlite3.connect(home / "queue" / "jobs.sqlite") as database:
        database.execute("UPDATE jobs SET run = x'00' WHERE number = 2")
    command("work")
    assert [job["status"] for job in json.loads(command("list", "--json").stdout)] == [
        "fault",
        "failed",
        "limit",
        "finished",
    ]
    assert command("remove", "2").returncode == 0
    assert "no job 2" in command("show", "2").stderr
    assert command("add", "no-such-exhibit").returncode == 2 and len(queue.jobs()) == 3
